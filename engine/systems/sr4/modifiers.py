"""`mods`, and the effects that are read like them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from engine.core.content import PACKAGED, Content, Table
from engine.core.encounter import Effect
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names
from engine.core.text import counted, items, number, quote, split
from engine.kit import tables
from engine.kit.compendium import Override, one_number
from engine.systems.sr4.dice import Term
from engine.systems.sr4.gear import AMMUNITION
from engine.systems.sr4.sheet import Sheet
from engine.systems.sr4.sheet_reader import structure


class Situation(Frozen):
    dice: int = 0
    defence: int = 0
    aliases: tuple[str, ...] = ()


class Visibility(Frozen):
    dice: tuple[int, int, int]
    haze: bool = False
    aliases: tuple[str, ...] = ()

    def seen_by(self, sheet: Sheet) -> int:
        able = (True, "low-light" in sheet.eyes, "thermographic" in sheet.eyes)
        return max(dice for dice, has in zip(self.dice, able, strict=True) if has)


class _Table(Frozen):
    situations: dict[str, Situation]
    visibility: dict[str, Visibility]


TABLE = tables.lazy("sr4", "modifiers", _Table)
SITUATIONS = Table("modifier", lambda: TABLE.situations)
VISIBILITY = Table("modifier", lambda: TABLE.visibility)
NAMED = Table[str]("modifier", dict)
"""A campaign's own modifiers, and its values for the sights."""
SIGHTS = {"smartlink": 2, "laser": 1}
_RATED = re.compile(r"(defen[cs]e|defender|soak)? ?([+-]? ?[0-9]+)(?: (defen[cs]e|soak))?")
FLAGS = {
    "unaware": ["unaware target", "target unaware", "surprised", "unnoticed"],
    "laser": ["laser sight"],
    "smartlink": [],
    "full defence": ["full defense", "dodge"],
    "edge on soak": ["edge soak"],
    "edge": [],
}
_ELSEWHERE = {"edge": "`pool:1`", "range": "the option `range`", "aim": "`/action name:aim`"}
READY_MADE = {
    "electricity": Effect(name="electricity", mods="-2"),
    "fire": Effect(name="fire", damage="4P"),
    "acid": Effect(name="acid", damage="4P", turns=2),
}


@lru_cache(maxsize=64)
def _names(content: Content) -> Names[str]:
    rows = dict(content[SITUATIONS].rows) | dict(content[VISIBILITY].rows)
    spellings = {name: row.aliases for name, row in rows.items()}
    own = content[NAMED]
    names = Names.words("modifier", {**dict.fromkeys(own.listed, ()), **spellings, **FLAGS})
    for name in own.unlisted:
        names.add_unlisted(name, name)
    return names


def sight_dice(sight: str, content: Content) -> int:
    return int(content[NAMED].rows.get(sight, SIGHTS[sight]))


@dataclass
class Mods:
    terms: list[Term] = field(default_factory=list)
    defence: list[Term] = field(default_factory=list)
    soak: list[Term] = field(default_factory=list)
    visibility: list[str] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    ammunition: str | None = None
    barrier: int = 0

    def only(self, *allowed: str) -> "Mods":
        """Refuses what has no meaning for this roll. Dice and visibility always have one."""
        given = {
            **dict.fromkeys(self.flags, True),
            "defence": self.defence,
            "soak": self.soak,
            "ammunition": self.ammunition,
            "barrier": self.barrier,
        }
        if wrong := [name for name, value in given.items() if value and name not in allowed]:
            way = "Use `pool:1`" if wrong[0] == "edge" else "Leave it out"
            raise RuleError(f"A modifier for {quote(wrong[0])} does not apply here. {way}.")
        return self


def read(text: str | None, label: str = "as given", *, content: Content = PACKAGED) -> Mods:
    mods, spaced = Mods(), text and re.sub(r"(?<=[0-9]) (?=[+-][0-9])", ", ", text)
    for entry in map(str.lower, items(spaced, "mods")):
        if _RATED.fullmatch(entry):
            _rated(entry, label, mods)
        elif barrier := re.fullmatch(r"(?:through(?: barrier)?|barrier) (.+?)(?: barrier)?", entry):
            mods.barrier = structure(barrier[1])
        elif ammunition := AMMUNITION.exact(entry):
            mods.ammunition = ammunition
        else:
            _named(entry, mods, content)
    return mods


def _rated(entry: str, label: str, mods: Mods, times: int = 1) -> None:
    if not (rated := _RATED.fullmatch(entry)):
        raise RuleError(f"{quote(entry)} is no value. Write `-2`, `defence +2` or `soak +1`.")
    terms = {"d": mods.defence, "s": mods.soak, "": mods.terms}[(rated[1] or rated[3] or "")[:1]]
    terms.append(Term(label, times * number(rated[2], "A modifier", -MAX_RATING, MAX_RATING), True))


def _named(entry: str, mods: Mods, content: Content) -> None:
    """A signed number is the value itself, as the cards print it; `cover x2` stacks."""
    own = content[NAMED]
    words, count = (entry, 1) if own.exact(entry) else counted(entry, 20)
    if entry != "edge" and not own.exact(words) and (hint := _ELSEWHERE.get(words.split()[-1])):
        raise RuleError(f"{quote(entry)} does not go in `mods`. Use {hint}.")
    name, value = _names(content).find(words), count if re.search("[+-] ?[0-9]", entry) else None
    if name in own.rows and name not in SIGHTS:
        for each in split(own.rows[name] if value is None else str(value)):
            _rated(each, name, mods, count if value is None else 1)
    elif row := content[SITUATIONS].rows.get(name):
        terms = mods.terms if row.dice else mods.defence
        terms.append(
            Term(name, (row.dice or row.defence) * count if value is None else value, True)
        )
    elif name in content[VISIBILITY].rows and value is not None:
        mods.terms.append(Term(name, value, True))
    elif name in content[VISIBILITY].rows:
        mods.visibility.append(name)
    else:
        mods.flags.add(name)


def read_effect(effect: Effect, content: Content = PACKAGED) -> Effect:
    if ready := READY_MADE.get(effect.name.lower()):
        fields = ("mods", "damage", "turns")
        effect = effect.but(**{f: getattr(effect, f) or getattr(ready, f) for f in fields})
    elif (
        not effect.mods and (name := _names(content).exact(effect.name)) in content[VISIBILITY].rows
    ):
        effect = effect.but(mods=name)
    elif not effect.mods and effect.name.lower().endswith(("cover", "prone")):
        raise RuleError("Cover and prone are fields of `/init set`, and actions. Use one of those.")
    read(effect.mods, content=content).only()
    return effect


def new_value(value: str) -> str:
    """Check the value of a campaign's new modifier, and return it with its signs."""
    mods = Mods()
    for each in split(value):
        _rated(each, "", mods)
    parts = {"": mods.terms, "defence ": mods.defence, "soak ": mods.soak}
    return ", ".join(f"{on}{term.dice:+}" for on, terms in parts.items() for term in terms)


def override(typed: str, value: str) -> Override | None:
    """Return the row that gives a stock modifier another value, if that is one's name."""
    if (name := _names(PACKAGED).exact(typed)) is None:
        if AMMUNITION.exact(typed) or typed.startswith(("through ", "barrier ")):
            raise RuleError(f"{quote(typed)} means something else in `mods`. Give another name.")
        return None
    dice = one_number(re.sub(r"defen[cs]e", "", value).strip())
    if row := SITUATIONS.rows.get(name):
        on = "defence" if row.defence else "dice"
        told = f"{name} is {dice:+} {'on the defence' if row.defence else on}"
        changed = row.but(dice=0, defence=dice) if row.defence else row.but(dice=dice)
        return Override(SITUATIONS, name, changed, f"{told}, not {row.dice or row.defence:+}")
    if seen := VISIBILITY.rows.get(name):
        # Vision that was no help is still none, and any other is still no worse.
        dice_by_eyes = tuple(dice if n == seen.dice[0] else max(n, dice) for n in seen.dice)
        told = f"{name} is {dice:+} dice with normal eyes, not {seen.dice[0]:+}"
        return Override(VISIBILITY, name, seen.but(dice=dice_by_eyes), told)
    if name in SIGHTS:
        return Override(NAMED, name, str(dice), f"{name} is {dice:+} dice, not {SIGHTS[name]:+}")
    raise RuleError(f"{quote(name)} is more than a number, so it cannot be replaced.")
