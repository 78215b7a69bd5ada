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


@lru_cache(maxsize=64)
def _names(content: Content) -> Names[str]:
    situations = ((name, row.aliases) for name, row in TABLE.situations.items())
    surroundings = ((name, ()) for name in content[SURROUNDINGS].rows)
    return Names.words("modifier", dict((*situations, *TABLE.changes.items(), *surroundings)))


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
    words, count = counted(words, MAX_RATING)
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
