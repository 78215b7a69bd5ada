"""The narrative dice: building a pool, rolling it, and reading the symbols."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from engine.core.dice import Dice, check_count
from engine.core.model import Frozen, derived

Die = Literal["proficiency", "ability", "boost", "challenge", "difficulty", "setback", "force"]
Change = Literal[
    Die,
    "upgrade",
    "upgrade difficulty",
    "downgrade",
    "downgrade difficulty",
    "remove ability",
    "remove boost",
    "remove difficulty",
    "remove setback",
    "success",
    "advantage",
    "failure",
    "threat",
]
Symbol = Literal["advantage", "triumph", "threat", "despair"]
DICE: tuple[Die, ...] = get_args(Die)
"""In the order in which they are rolled."""

# S success, A advantage, T Triumph, F failure, H threat, D Despair; L a light pip, K a dark.
FACES: dict[Die, tuple[str, ...]] = {
    "proficiency": ("", "S", "S", "SS", "SS", "A", "SA", "SA", "SA", "AA", "AA", "T"),
    "ability": ("", "S", "S", "SS", "A", "A", "SA", "AA"),
    "boost": ("", "", "S", "SA", "AA", "A"),
    "challenge": ("", "F", "F", "FF", "FF", "H", "H", "FH", "FH", "HH", "HH", "D"),
    "difficulty": ("", "F", "FF", "H", "H", "H", "HH", "FH"),
    "setback": ("", "", "F", "F", "H", "H"),
    "force": ("K", "K", "K", "K", "K", "K", "KK", "L", "L", "LL", "LL", "LL"),
}
LETTERS: dict[Die, str] = dict(zip(DICE, "ygbrpkw", strict=True))
DIFFICULTIES = ("simple", "easy", "average", "hard", "daunting", "formidable")
_AUTOMATIC: dict[Change, str] = {"success": "S", "advantage": "A", "failure": "F", "threat": "H"}
_REMOVALS: dict[Change, Die] = {
    "remove ability": "ability",
    "remove boost": "boost",
    "remove difficulty": "difficulty",
    "remove setback": "setback",
}


class Term(Frozen):
    """One source of dice."""

    label: str
    dice: dict[Change, int]
    veiled: str | None = None
    """The label for those who may not know the numbers in it."""


def term(label: str, change: Change, count: int = 1) -> list[Term]:
    return [Term(label=label, dice={change: count})] if count else []


class Pool(NamedTuple):
    dice: tuple[Die, ...]
    automatic: str = ""
    """Symbols that are added without a roll."""

    @property
    def short(self) -> str:
        """As it can be typed again."""
        if len(self.dice) > 20:
            return " ".join(f"{n}{LETTERS[die]}" for die, n in Counter(self.dice).items())
        return "".join(LETTERS[die] for die in self.dice)


class Result(NamedTuple):
    """Successes and advantages are net, so failures and threats are below zero."""

    successes: int
    advantages: int
    triumphs: int
    despairs: int

    @property
    def passed(self) -> bool:
        return self.successes >= 1


def skill_dice(characteristic: int, ranks: int) -> dict[Change, int]:
    low, high = sorted((characteristic, ranks))
    return {"proficiency": low, "ability": high - low}


def opposing(dice: dict[Change, int]) -> dict[Change, int]:
    return {"challenge": dice.get("proficiency", 0), "difficulty": dice.get("ability", 0)}


def build(terms: Iterable[Term]) -> Pool:
    """Base and added dice, then upgrades, then downgrades, then removals."""
    total = defaultdict[Change, int](int)
    for each in terms:
        for change, n in each.dice.items():
            total[change] += n
    count = {die: max(0, total[die]) for die in DICE}
    _shift(count, "ability", "proficiency", total["upgrade"], total["downgrade"])
    _shift(
        count, "difficulty", "challenge", total["upgrade difficulty"], total["downgrade difficulty"]
    )
    for change, die in _REMOVALS.items():
        count[die] = max(0, count[die] - total[change])
    check_count(sum(count.values()))
    return Pool(
        tuple(die for die in DICE for _ in range(count[die])),
        "".join(symbol * total[change] for change, symbol in _AUTOMATIC.items()),
    )


def _shift(count: dict[Die, int], lesser: Die, greater: Die, ups: int, downs: int) -> None:
    """An upgrade with no lesser die to turn adds one. A downgrade with none to turn is lost."""
    for _ in range(ups):
        if count[lesser]:
            count[lesser] -= 1
            count[greater] += 1
        else:
            count[lesser] += 1
    turned = min(downs, count[greater])
    count[greater] -= turned
    count[lesser] += turned


def result_of(symbols: str) -> Result:
    """A Triumph is also a success and a Despair also a failure; the two never cancel."""
    n = Counter(symbols)
    return Result(n["S"] + n["T"] - n["F"] - n["D"], n["A"] - n["H"], n["T"], n["D"])


class Check(Frozen):
    terms: tuple[Term, ...]
    pool: Pool
    faces: tuple[int, ...]

    @property
    def shown(self) -> list[tuple[Die, str]]:
        return [(d, FACES[d][face - 1]) for d, face in zip(self.pool.dice, self.faces, strict=True)]

    @property
    def pips(self) -> tuple[int, int]:
        """Return the Force dice's light pips and dark pips, which cancel nothing."""
        shown = "".join(symbols for _, symbols in self.shown)
        return shown.count("L"), shown.count("K")

    @derived
    def result(self) -> Result:
        return result_of("".join(symbols for _, symbols in self.shown) + self.pool.automatic)


def roll(dice: Dice, terms: Iterable[Term], pool: Pool | None = None) -> Check:
    """The pool is built from the terms, unless an earlier one is being rolled again."""
    terms = tuple(terms)
    pool = pool or build(terms)
    counts = ((die, pool.dice.count(die)) for die in DICE if die in pool.dice)
    faces = (face for die, n in counts for face in dice.of(die).roll(n, len(FACES[die])))
    return Check(terms=terms, pool=pool, faces=tuple(faces))
