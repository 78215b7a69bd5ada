"""Spells, and a spell in sheet text: `Mana Bolt 5`, or `Armor 4 (physical, sustained, +2 M)`."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import valid_name
from engine.core.text import number, quote, some_of, split
from engine.kit import tables
from engine.kit.buffs import Buff
from engine.kit.sheet_text import Notes
from engine.kit.sheets import BaseSheet
from engine.systems.sr2.damage import Level

Lettered = Annotated[Level, BeforeValidator(lambda v: Level.read(v) if isinstance(v, str) else v)]


class Spell(Frozen):
    name: str
    force: int = 0
    mana: bool = True
    level: Lettered | None = None
    """None for one that deals no damage."""
    stun: bool = False
    area: bool = False
    heals: bool = False
    sustained: bool = False
    drain: tuple[int, Lettered] = (0, Level.MODERATE)
    buff: Buff = Buff()
    tn: int = 4
    """For one that neither harms nor heals."""
    personal: bool = False
    quickens: bool = False
    """Its target number is twice the target's Reaction, and it fails on cybered reflexes."""


class _Table(Frozen):
    spells: tuple[Spell, ...]


SPELLS = Table("spell", lambda: by_name(tables.load("sr2", "spells", _Table).spells))


def read(
    entry: str, notes: Notes, content: Content = PACKAGED, sheet: BaseSheet | None = None
) -> Spell | None:
    """Read a spell's entry. `sheet` says which ratings it can change."""
    found = re.fullmatch(
        r"spells?:? (.+?)(?::? \(?(?:force |f)?([0-9]+)\)?)?(?: \((.*)\))?", entry, re.IGNORECASE
    )
    if not found:
        return None
    # One that is fully described owes nothing to a campaign's spell of that name.
    whole = re.match(r"(?:mana|physical), .*drain [+-]", found[3] or "")
    stock = (SPELLS if whole else content[SPELLS]).exact(found[1])
    spell = stock or Spell(name=valid_name(found[1]))
    described = False
    for detail in split((found[3] or "").lower()):
        plain = re.sub(r"\(?f ?[/÷] ?2\)?|[\[\]() ]", "", detail)  # Books print `[(F/2)+1]S`.
        drain = re.fullmatch(r"(?:drain:?)?([+-][0-9]+)?([lmsd])", plain)
        if detail == "heals":
            spell = spell.but(heals=True)
        elif detail in ("mana", "physical"):
            spell = spell.but(mana=detail == "mana")
        elif detail in ("sustained", "area", "stun", "personal", "quickens"):
            spell = spell.but(**{detail: True})
        elif damage := re.fullmatch(r"damage ([lmsd])", detail):
            spell = spell.but(level=Level.read(damage[1]))
        elif tn := re.fullmatch(r"tn ([0-9]+)", detail):
            spell = spell.but(tn=number(tn[1], "A target number", 2, MAX_RATING))
        elif drain:
            modifier = number(drain[1] or 0, "A drain modifier", -MAX_RATING, MAX_RATING)
            spell, described = spell.but(drain=(modifier, Level.read(drain[2]))), True
        elif sheet and (buff := spell.buff.with_detail(detail, sheet)):
            spell = spell.but(buff=buff, sustained=True)
        else:
            notes.warnings.append(f"{quote(detail)} on {spell.name} was not understood.")
    if not stock and not described:
        hint = content[SPELLS].names.close_to(spell.name)
        notes.assumed.append(f"drain +0 M and no damage for {spell.name}.{hint}".rstrip("."))
    if not found[2]:
        notes.assumed.append(f"any Force for {spell.name}")
    return spell.but(force=number(found[2] or 0, "A spell's Force", 0, MAX_RATING))


def write(spell: Spell) -> str:
    stock = SPELLS.exact(spell.name) == spell.but(force=0)
    return described(spell).partition(" (")[0] if stock else described(spell)


def described(spell: Spell) -> str:
    name = f"{spell.name} {spell.force or ''}".strip()
    details = some_of(
        "mana" if spell.mana else "physical",
        spell.level is not None and f"damage {spell.level.letter}",
        spell.stun and "stun",
        spell.area and "area",
        spell.heals and "heals",
        spell.sustained and "sustained",
        f"drain {spell.drain[0]:+} {spell.drain[1].letter}",
        spell.tn != Spell(name="").tn and f"TN {spell.tn}",
        spell.personal and "personal",
        spell.quickens and "quickens",
        *spell.buff.details(),
    )
    return f"{name} ({', '.join(details)})"
