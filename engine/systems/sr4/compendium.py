"""What a campaign can teach Shadowrun 4."""

from engine.core.errors import RuleError
from engine.core.text import quote
from engine.kit.compendium import Compendium, Modifiers, Rows, armor_pair
from engine.kit.sheet_text import Notes
from engine.systems.sr4 import modifiers, spells, weapon_text
from engine.systems.sr4.gear import PIECES, Piece, Weapon
from engine.systems.sr4.sheet_reader import SPELLS, Reader
from engine.systems.sr4.spells import Spell

__all__ = ["COMPENDIUM"]


def _read_armor(text: str, notes: Notes) -> tuple[str, Piece]:
    name, ballistic, impact, more = armor_pair(text, "Ballistic and Impact, like `8/6` or `+1/+2`")
    notes.warnings += (f"{quote(w)} on the {name} was not understood." for w in more if w != "+")
    return name, Piece(ballistic, impact, adds="+" in more)


def _write_armor(name: str, piece: Piece) -> str:
    sign = "+" if piece.adds else ""
    return f"armor {name} ({sign}{piece.ballistic}/{sign}{piece.impact})"


_SPELL = "spell Zap (indirect, physical, damage P, electricity, drain +3)"


def _read_spell(text: str, notes: Notes) -> tuple[str, Spell]:
    if not text.endswith(")") or (spell := spells.read(text, SPELLS, Reader.blank)) is None:
        raise RuleError(f"A spell needs its details, with its drain: `{_SPELL}`.")
    return spell.name, spell


COMPENDIUM = Compendium(
    Reader,
    Modifiers(modifiers.NAMED, modifiers.new_value, modifiers.override, "modifier cover -3"),
    weapon=(
        Weapon,
        weapon_text.entry,
        "weapon Ares Thunder (6P, AP -2, SA/BF, heavy pistol, ammo 20)",
    ),
    armor=Rows(PIECES, Piece, _read_armor, _write_armor, "armor Duster (5/3)"),
    spell=Rows(
        SPELLS, Spell, _read_spell, lambda _, spell: f"spell {spells.described(spell)}", _SPELL
    ),
)
