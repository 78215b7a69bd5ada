"""What `mods` means, and the tables for sights and visibility."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, get_args

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.encounter import Effect
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names, key
from engine.core.text import counted, items, number, quote, shorten
from engine.kit import tables
from engine.kit.compendium import Override, one_number
from engine.systems.sr2.dice import Term
from engine.systems.sr2.gear import Faces
from engine.systems.sr2.sheet import Vision
from engine.systems.sr2.state import Fight, Step

Kind = Literal[
    "situation",
    "sight",
    "magnification",
    "compensation",
    "visibility",
    "vision",
    "ammunition",
    "walk",
    "melee",
    "aid",
    "karma",
]
SHOOTING: tuple[Kind, ...] = tuple(kind for kind in get_args(Kind) if kind not in ("melee", "aid"))
COVER, SUSTAINING = "partial cover", "sustaining"


class Row(Frozen):
    name: str
    kind: Kind
    value: int = 0
    aliases: tuple[str, ...] = ()
    excludes: str | None = None
    most: int = 1
    faces: Faces | None = None
    """With the three below, what ammunition does. `floors` tests knockdown at the full Power."""
    stuns: bool = False
    floors: bool = False
    flechette: bool = False

    @property
    def of_target(self) -> bool:
        """It describes whoever is attacked."""
        return self.name == COVER or self.excludes == "target"


class Visibility(Row):
    kind: Kind = "visibility"
    normal: int
    low_light: tuple[int, int]
    thermographic: tuple[int, int]

    def seen_with(self, eyes: Collection[str]) -> int:
        """Whoever has several kinds of vision uses the best."""
        by_vision = {
            "cybernetic low-light": self.low_light[0],
            "natural low-light": self.low_light[1],
            "cybernetic thermographic": self.thermographic[0],
            "natural thermographic": self.thermographic[1],
        }
        return min((by_vision.get(vision, self.normal) for vision in eyes), default=self.normal)


class _Tables(Frozen):
    modifiers: tuple[Row, ...]
    visibility: tuple[Visibility, ...]


def _rows() -> dict[str, Row]:
    loaded = tables.load("sr2", "modifiers", _Tables)
    eyes = (Row(name=name, kind="vision") for name in ("normal vision", *get_args(Vision)))
    return by_name((*loaded.modifiers, *loaded.visibility, *eyes))


MODIFIERS = Table("modifier", _rows, lambda _, row: row.aliases, any_word=True)
NAMED = Table[str]("modifier", dict)
"""A campaign's own modifiers, each with its number."""
_REPLACEABLE = ("situation", "sight", "visibility", "aid", "ammunition")
ONLY_KARMA: tuple[Kind, ...] = ("karma",)
_LASTING: tuple[Kind, ...] = ("situation", "visibility")
_MORE_THAN_A_NUMBER = ("called shot", "two guns")


@dataclass
class Mods:
    """What was typed: named rows with their counts, and plain numbers."""

    rows: dict[Row, int] = field(default_factory=dict)
    numbers: list[Term] = field(default_factory=list)
    table: Table[Row] = MODIFIERS

    def add(self, row: Row, count: int) -> None:
        for other in self.rows:
            if other == row or (row.excludes and other.excludes == row.excludes):
                clash = "twice" if other == row else f"together with {other.name}"
                raise RuleError(f"`mods` cannot hold {row.name} {clash}. Keep one.")
        self.rows[row] = count

    def count(self, name: str) -> int:
        return self.rows.get(self.table.find(name), 0) if self.rows else 0

    def value(self, name: str) -> int:
        return self.table.find(name).value

    def stock_rows(self) -> str:
        """Write out the game's own rows, which will still be known whenever they are read again."""
        return ", ".join(f"{r.name} {n}" if r.most > 1 else r.name for r, n in self.rows.items())

    def of(self, kind: Kind) -> list[Row]:
        return [row for row in self.rows if row.kind == kind] if self.rows else []

    def total(self, kind: Kind) -> int:
        return sum(row.value * self.rows[row] for row in self.of(kind)) if self.rows else 0

    @property
    def gyro(self) -> int:
        return sum(row.value for row in self.rows if row.excludes == "gyro")

    @property
    def compensation(self) -> int:
        """Return the recoil compensation from everything but a gyro mount."""
        return self.total("compensation") - self.gyro

    @property
    def movement(self) -> int:
        """Return what the shooter's own movement adds to the target number."""
        return sum(row.value for row in self.rows if row.excludes == "shooter")

    @property
    def washes_out_laser(self) -> bool:
        """Mist, smoke, fog and rain."""
        return any(row.excludes == "air" for row in self.rows)

    def terms(self, eyes: Collection[str]) -> list[Term]:
        eyes = [row.name for row in self.of("vision")] or eyes
        terms = [
            Term(label=row.name, value=row.value * self.rows[row], plain_to_see=True)
            for row in self.of("situation")
        ]
        terms += (
            Term(label=row.name, value=row.seen_with(eyes))
            for row in self.rows
            if isinstance(row, Visibility)
        )
        return terms + self.numbers


def read(
    text: str | None,
    kinds: Collection[Kind] = SHOOTING,
    veil: Callable[[str], str] = str,
    table: Table[Row] = MODIFIERS,
    own: Table[str] = NAMED,
) -> Mods:
    """Read `mods`. The reason beside a plain number is shown on cards, as `veil` returns it."""
    mods = Mods(table=table)
    for typed in items(text, "mods"):
        entry = re.sub(
            r"(?i)^(?:\+(?=[0-9]+ ?karma))?([0-9]+) ?"
            r"(karma|friends?|foes?|m(?:et(?:re|er)s?)? apart)",
            _count_last,
            typed,
        )
        term = _own(entry, own, table) or _plain_number(entry)
        row = table.exact(term.label) if term else None
        if term and row and row.value == term.value and row.kind in ("situation", "sight"):
            count = 1  # As a card prints it: `called shot +4`.
        elif term and row and (row.kind != "situation" or row.name in _MORE_THAN_A_NUMBER):
            raise RuleError(f"Give either {row.name} or a plain number, not {quote(entry)}.")
        elif term:
            mods.numbers.append(term.but(label=shorten(veil(term.label), 30)))
            continue
        else:
            row, count = named(entry, table)
        if row.kind not in kinds:
            raise RuleError(f"{quote(entry)} does not bear on this roll. Give a number, like `+2`.")
        mods.add(row, count)
    return mods


def typed_in(step: Step, text: str | None, kinds: Collection[Kind] = SHOOTING) -> Mods:
    """Read a command's `mods` with the fight's own table."""
    return in_fight(step.fight, text, kinds, step.for_the_table)


def in_fight(
    fight: Fight, text: str | None, kinds: Collection[Kind], veil: Callable[[str], str] = str
) -> Mods:
    return read(text, kinds, veil, fight.content[MODIFIERS], fight.content[NAMED])


def _own(entry: str, own: Table[str], table: Table[Row]) -> Term | None:
    """Return one of the campaign's own modifiers as the number that it stands for."""
    if not own.rows or re.search("[+-] ?[0-9]", entry):
        return None
    name, count = (entry, 1) if own.exact(entry) else counted(entry)
    if own.exact(name) is None and not table.names.match(name):
        name = Names.of("", ((each, each) for each in own.listed)).match(name) or name
    if (value := own.exact(name)) is None:
        return None
    times = number(count, f"The number after {name}", 1, 20)
    return Term(label=name.lower(), value=int(value) * times, plain_to_see=True)


def _count_last(found: re.Match[str]) -> str:
    return f"{'apart' if found[2].lower().endswith('apart') else found[2]} {found[1]}"


def read_effect(effect: Effect, content: Content = PACKAGED) -> Effect:
    if not effect.mods and effect.name.lower() in ("smoke", "fog", "rain"):
        return effect.but(mods="light smoke")
    if (
        not effect.mods
        and (row := content[MODIFIERS].exact(effect.name))
        and (row.kind == "visibility" or row.of_target)
    ):
        return effect.but(mods=row.name)
    for term in read(effect.mods, _LASTING, table=content[MODIFIERS]).numbers:
        reasons = ("other", "tn", "targetnumber", key(shorten(effect.name, 30)))
        if key(term.label) not in reasons and not content[MODIFIERS].exact(term.label):
            raise RuleError(
                f"{quote(term.label)} is no rating and no modifier. `+2` alone adds to target "
                "numbers, and `armor +2` or `reaction +1` changes a rating. "
                "A reason goes in `name`."
            )
    return effect


def with_effects(
    given: Mods, effects: Iterable[Effect], *, sees: bool = True, shoots: bool = False
) -> Mods:
    """What is typed outranks an effect that it clashes with. `sees`: the roll needs eyes."""
    mods = Mods(dict(given.rows), list(given.numbers), given.table)
    for effect in effects:
        laid = read(effect.mods, _LASTING, table=given.table)
        mods.numbers += (term.but(label=effect.name) for term in laid.numbers)
        for row, count in laid.rows.items():
            bears = sees if row.kind == "visibility" else shoots or row.name == SUSTAINING
            if bears and not row.of_target:
                with suppress(RuleError):
                    mods.add(row, count)
    return mods


def against(given: Mods, targets_effects: Iterable[Effect], *, only_cover: bool = False) -> Mods:
    """Cover and movement that lie on the target count for whoever attacks it."""
    mods = Mods(dict(given.rows), list(given.numbers), given.table)
    for effect in targets_effects:
        for row in read(effect.mods, _LASTING, table=given.table).rows:
            if row.name == COVER or (row.of_target and not only_cover):
                with suppress(RuleError):
                    mods.add(row, 1)
    return mods


def named(entry: str, table: Table[Row] = MODIFIERS) -> tuple[Row, int]:
    """`cover`, or with a count, `in melee 2`."""
    counted = re.fullmatch(r"(.*?[a-z]) ?(?: x)? ?([0-9]+)", entry, re.IGNORECASE)
    if key(counted[1] if counted else entry) == "recoil":
        raise RuleError("Recoil is counted for you. Give `compensation 2`, or a number like `+2`.")
    if table.exact(entry) or not counted:
        return table.find(entry), 1
    row = table.find(counted[1])
    if row.most == 1:
        raise RuleError(f"{quote(row.name)} takes no number. Add your own instead, like `+2`.")
    return row, number(counted[2], f"The number after {row.name}", 1, row.most)


def _plain_number(entry: str) -> Term | None:
    """`+1`, or with a reason, `wind +1` and `+1 wind`."""
    found = re.fullmatch(r"(?P<value>[+-] ?[0-9]+|[0-9]+$)(?P<why> .*)?", entry) or re.fullmatch(
        r"(?P<why>.* )\(?(?P<value>[+-][0-9]+)\)?", entry
    )
    if not found:
        return None
    value = number(found["value"], "A modifier", -MAX_RATING, MAX_RATING)
    why = (found["why"] or "").strip()
    return Term(label=why or "other", value=value, plain_to_see=True)


def new_value(value: str) -> str:
    return f"{one_number(value):+}"


def override(typed: str, value: str) -> Override | None:
    """Return the row that gives a stock modifier another value, if that is one's name."""
    if (row := MODIFIERS.exact(typed)) is None:
        return None
    if row.kind not in _REPLACEABLE and row.name not in ("superior position", "opponent prone"):
        raise RuleError(f"{quote(row.name)} is more than a number, so it cannot be replaced.")
    new, old = one_number(value), row.normal if isinstance(row, Visibility) else row.value
    changed = row.but(value=new)
    if isinstance(row, Visibility):
        # Vision that was no help is still none, and any other is still no worse.
        def seen(pair: tuple[int, int]) -> tuple[int, ...]:
            return tuple(n - old + new if n >= old else min(n, new) for n in pair)

        changed = row.but(
            normal=new, low_light=seen(row.low_light), thermographic=seen(row.thermographic)
        )
    told = f"{row.name} is {new:+} to the {'Power' if row.kind == 'ammunition' else 'TN'}"
    turned = ", and so works the other way round" if new * old < 0 else ""
    return Override(MODIFIERS, row.name, changed, f"{told}, not {old:+}{turned}")
