"""Spells, and a spell in sheet text: `Manabolt`, or `Zap (indirect, damage P, drain +3)`."""

import re
from typing import Literal

from engine.core.content import Table
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.names import valid_name
from engine.core.text import number, quote, some_of, split
from engine.kit.buffs import Buff
from engine.kit.entries import name_and_details
from engine.kit.sheets import BaseSheet

__all__ = ["Spell", "described", "read"]

_FLAGS = ("area", "touch", "sustained", "heals")
_ELEMENTS = ("fire", "acid", "electricity")


class Spell(Frozen):
    name: str
    attack: Literal["", "direct", "indirect"] = ""
    mana: bool = True
    stun: bool = False
    area: bool = False
    touch: bool = False
    sustained: bool = False
    heals: bool = False
    element: str = ""
    drain: int = 0
    buff: Buff = Buff()
    words: tuple[str, ...] = ()
    """What else describes it, for the GM."""

    @property
    def is_buff(self) -> bool:
        return self.sustained and not (self.attack or self.heals)


def read(text: str, known: Table[Spell] | None, sheet: BaseSheet) -> Spell | None:
    """Read a spell. One that is not known needs its drain, and is None without it."""
    name, details = name_and_details(text)
    stock = known and (known.exact(name) or known.exact(re.sub(r" [0-9]+$", "", name)))
    spell, drains = stock or Spell(name=valid_name(name)), stock is not None
    for words in split(details.lower()):
        plain = re.sub(r"[() ]|f ?[/÷] ?2", "", words)
        if found := re.fullmatch(r"(?:drain|dv):?(damagevalue)?([+-]?[0-9]+)?", plain):
            if found[1] and not spell.heals:
                raise RuleError(
                    f"{quote(words)} is a drain by the wound, which only Heal has here."
                )
            spell, drains = (
                spell.but(drain=number(found[2] or 0, "A drain modifier", -20, 20)),
                True,
            )
        else:
            spell = _with_detail(spell, words, sheet)
    return spell if drains else None


def _with_detail(spell: Spell, words: str, sheet: BaseSheet) -> Spell:
    if words in ("direct", "indirect"):
        return spell.but(attack=words)
    if words in ("mana", "physical"):
        return spell.but(mana=words == "mana")
    if words in _FLAGS:
        return spell.but(**{words: True})
    if words in _ELEMENTS:
        return spell.but(element=words)
    if found := re.fullmatch(r"(?:damage )?(p|s|stun)", words):
        return spell.but(stun=found[1] != "p")
    if buff := spell.buff.with_detail(words, sheet):
        return spell.but(buff=buff, sustained=True)
    return (
        spell if words == "sight" else spell.but(words=tuple(dict.fromkeys((*spell.words, words))))
    )


def described(spell: Spell) -> str:
    details = some_of(
        spell.attack,
        "mana" if spell.mana else "physical",
        spell.attack and f"damage {'S' if spell.stun else 'P'}",
        spell.element,
        *(flag for flag in _FLAGS if getattr(spell, flag)),
        f"drain {spell.drain:+}",
        *spell.buff.details(),
        *spell.words,
    )
    return f"{spell.name} ({', '.join(details)})"
