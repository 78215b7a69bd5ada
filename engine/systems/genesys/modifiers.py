"""`mods`: dice, upgrades and the situations that the bot cannot know of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from engine.core.content import PACKAGED, Content, Table
from engine.core.encounter import Effect
from engine.core.errors import RuleError, UnknownName
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names
from engine.core.text import counted, items, number, quote
from engine.kit import tables
from engine.kit.compendium import Override
from engine.systems.genesys import pool_text
from engine.systems.genesys.dice import DICE, Change, Term, term

Situation = Literal[
    "aim",
    "aim at location",
    "cover",
    "prone target",
    "ally in melee",
    "hurt limb",
    "no kit",
    "story point",
]
ANY_CHECK: tuple[Situation, ...] = ("story point", "hurt limb")
ATTACK: tuple[Situation, ...] = (
    "aim",
    "aim at location",
    "cover",
    "prone target",
    "ally in melee",
    *ANY_CHECK,
)
MEDICINE: tuple[Situation, ...] = ("no kit", *ANY_CHECK)


class _Row(Frozen):
    about: str
    aliases: tuple[str, ...]


class _Table(Frozen):
    situations: dict[Situation, _Row]
    changes: dict[Change, tuple[str, ...]]
    surroundings: dict[str, int]


TABLE = tables.lazy("genesys", "modifiers", _Table)
SURROUNDINGS = Table("modifier", lambda: TABLE.surroundings)
NAMED = Table[str]("modifier", dict)
"""A campaign's own modifiers, and its values for the situations below, as `mods` gives them."""
_REPLACEABLE = ("cover", "prone target", "ally in melee", "no kit")


@lru_cache(maxsize=64)
def _names(content: Content) -> Names[str]:
    situations = ((name, row.aliases) for name, row in TABLE.situations.items())
    surroundings = ((name, ()) for name in content[SURROUNDINGS].rows)
    own = content[NAMED]
    stock = dict((*situations, *TABLE.changes.items(), *surroundings))
    names = Names.words("modifier", {**dict.fromkeys(own.listed, ()), **stock})
    for name in own.unlisted:
        names.add_unlisted(name, name)
    return names


def own_modifiers(content: Content) -> dict[str, str]:
    """Return the campaign's new modifiers that may be offered, with their values."""
    return {n: value for n, value in content[NAMED].listed.items() if n not in _REPLACEABLE}


def _terms(name: str, value: str) -> list[Term]:
    mods = read(value, ())
    return [each.but(label=name) for each in (*mods.terms, *mods.surroundings)]


def house_rule(situation: Situation, label: str, usual: Change, content: Content) -> list[Term]:
    """Return a situation's dice: the campaign's own, or else one of the usual kind."""
    value = content[NAMED].rows.get(situation)
    return _terms(label, value) if value else list(term(label, usual))


def cover_defence(content: Content) -> int:
    return _setback(content[NAMED].rows.get("cover", "1"))


@dataclass
class Mods:
    terms: list[Term] = field(default_factory=list)
    surroundings: list[Term] = field(default_factory=list)
    situations: list[Situation] = field(default_factory=list)


def read(
    text: str | None,
    allowed: tuple[Situation, ...],
    pool: str | None = None,
    content: Content = PACKAGED,
) -> Mods:
    """`pool:1` is the same as naming a Story Point."""
    mods = Mods()
    for entry in items(text, "mods"):
        _read_entry(entry, allowed, mods, content)
    if pool and number(pool, "`pool`, the Story Points on one check,", 0, 1):
        mods.situations.append("story point")
    if mods.situations.count("story point") > 1:
        raise RuleError("Each side may spend one Story Point on a check.")
    return mods


def _read_entry(entry: str, allowed: tuple[Situation, ...], mods: Mods, content: Content) -> None:
    if re.fullmatch(r"[+-]? ?[0-9]+", entry):
        added = number(entry, "A change of difficulty", -MAX_RATING, MAX_RATING)
        mods.terms += term("difficulty, as given", "difficulty", added)
        return
    words = re.sub(r"^remove ([0-9]+) (.+)", r"remove \2 \1", entry.lower())
    words, count = (words, 1) if content[NAMED].exact(words) else counted(words, MAX_RATING)
    name = _names(content).exact(words.removeprefix("+"))
    if name is None and count > 0:
        try:
            mods.terms.append(Term(label="as given", dice=pool_text.read(entry)))
        except pool_text.NoPool:
            name = _names(content).find(words)
        else:
            return
    if name in DICE and count < 0 and f"remove {name}" in TABLE.changes:
        name, count = f"remove {name}", -count
    if name is None or count < 0:
        raise UnknownName(f"{quote(entry)} is no modifier. Try `2 boost` or `remove setback`.")
    _add(name, count, allowed, mods, content)


def _add(
    name: str, count: int, allowed: tuple[Situation, ...], mods: Mods, content: Content
) -> None:
    if change := next((change for change in TABLE.changes if change == name), None):
        mods.terms += term("as given", change, count)
    elif name in content[NAMED].rows and name not in _REPLACEABLE:
        mods.terms += _terms(name, content[NAMED].rows[name]) * min(count, 20)
    elif name in content[SURROUNDINGS].rows:
        mods.surroundings += term(name, "setback", content[SURROUNDINGS].rows[name] * count)
    elif situation := next((each for each in allowed if each == name), None):
        mods.situations += [situation] * count
    else:
        raise RuleError(f"{quote(name)} does not apply to this check. Leave it out.")


def read_effect(effect: Effect, content: Content = PACKAGED) -> Effect:
    if (
        not effect.mods
        and (name := _names(content).exact(effect.name)) in content[SURROUNDINGS].rows
    ):
        return effect.but(mods=name)
    read(effect.mods, (), content=content)
    return effect


def of_effects(effects: Iterable[Effect], content: Content = PACKAGED) -> Mods:
    found = Mods()
    for effect in effects:
        mods = read(effect.mods, (), content=content)
        found.terms += (each.but(label=effect.name) for each in mods.terms)
        found.surroundings += mods.surroundings
    return found


def new_value(value: str) -> str:
    """Check the value of a campaign's new modifier."""
    read(value, ())
    return value


def _setback(value: str) -> int:
    """Read a number of setback dice. A penalty is often written with a minus."""
    if not (found := re.fullmatch(r"[+-]?([0-9]+)(?: (?:setbacks?|black|defen[cs]e))?", value)):
        raise RuleError(f"{quote(value)} is no number of setback dice. Write it like `2 setback`.")
    return number(found[1], "The setback dice", 0, 10)


def override(typed: str, value: str) -> Override | None:
    """Return the row that gives a stock modifier another value, if that is one's name."""
    if (name := _names(PACKAGED).exact(typed)) is None:
        return None
    if name in SURROUNDINGS.rows:
        told = f"{name} is {_setback(value)} setback, not {SURROUNDINGS.rows[name]}"
        return Override(SURROUNDINGS, name, _setback(value), told)
    if name == "cover":
        return Override(NAMED, name, value, f"cover gives ranged defence {_setback(value)}, not 1")
    if name not in _REPLACEABLE:
        raise RuleError(f"{quote(name)} is more than a number of dice, so it cannot be replaced.")
    shots = " against shots" if name == "prone target" else ""
    return Override(NAMED, name, new_value(value), f"{name} is {value}{shots}")
