"""What a campaign can teach Shadowrun 2."""

from engine.core.errors import RuleError
from engine.core.text import quote
from engine.kit.compendium import Compendium, Modifiers, Rows, armor_pair
from engine.kit.sheet_text import Notes
from engine.systems.sr2 import modifiers, spells, weapon_text
from engine.systems.sr2.gear import PIECES, Piece, Weapon
from engine.systems.sr2.sheet_reader import Reader
from engine.systems.sr2.spells import SPELLS, Spell

__all__ = ["COMPENDIUM"]

_SPELL = "spell Stun Bolt (mana, damage S, stun, drain -1 M)"


def _read_armor(text: str, notes: Notes) -> tuple[str, Piece]:
    name, ballistic, impact, more = armor_pair(text, "Ballistic and Impact, like `5/3` or `+1/+1`")
    unknown = (words for words in more if words not in ("+", "heavy"))
    notes.warnings += (f"{quote(words)} on the {name} was not understood." for words in unknown)
    piece = Piece(name=name.lower(), ballistic=ballistic, impact=impact)
    return name, piece.but(adds="+" in more, heavy="heavy" in more)


def _write_armor(name: str, piece: Piece) -> str:
    sign, heavy = "+" if piece.adds else "", ", heavy" if piece.heavy else ""
    return f"armor {name} ({sign}{piece.ballistic}/{sign}{piece.impact}{heavy})"


def _read_spell(text: str, notes: Notes) -> tuple[str, Spell]:
    spell = spells.read(f"spell {text}", read := Notes(), sheet=Reader.blank)
    if spell is None or spell.force or not text.endswith(")"):
        raise RuleError(f"A spell needs its details, and has no Force yet: `{_SPELL}`.")
    notes.warnings += read.warnings
    notes.assumed += (words for words in read.assumed if not words.startswith("any Force"))
    if spell.level not in (None, spell.drain[1]):
        notes.assumed.append(
            f"{spell.name} deals the level of its drain, {spell.drain[1].letter}, unless the "
            "switch `spell_level` is `own`"
        )
    return spell.name, spell


COMPENDIUM = Compendium(
    Reader,
    Modifiers(modifiers.NAMED, modifiers.new_value, modifiers.override, "modifier cover +3"),
    weapon=(Weapon, weapon_text.entry, "weapon Ares Thunder (10M, SA/BF, heavy pistol, ammo 20)"),
    armor=Rows(PIECES, Piece, _read_armor, _write_armor, "armor Duster (5/3)"),
    spell=Rows(
        SPELLS, Spell, _read_spell, lambda _, spell: f"spell {spells.described(spell)}", _SPELL
    ),
)
