"""What a campaign can teach Genesys."""

import re

from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import valid_name
from engine.core.text import number, quote, split
from engine.kit.compendium import Compendium, Modifiers, Rows
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Notes
from engine.systems.genesys import modifiers, weapon_text
from engine.systems.genesys.gear import ARMORS, Armor, Weapon
from engine.systems.genesys.sheet import MAX_RANK
from engine.systems.genesys.sheet_reader import Reader

__all__ = ["COMPENDIUM"]

_ARMOR = "armor Duster (defence 1, soak 2)"
_RATED = re.compile(r"(defen[cs]e|soak):? ?\+?([0-9]+)|\+?([0-9]+) (defen[cs]e|soak)")


def _read_armor(text: str, notes: Notes) -> tuple[str, Armor]:
    pair = r"[(\[ ]([0-9]+) ?/ ?\+?([0-9]+)"
    name, details = name_and_details(re.sub(pair, r"(defence \1, soak \2", text, count=1))
    ratings, words = {}, split(details.lower())
    for each in words:
        if found := _RATED.fullmatch(each):
            ratings[(found[1] or found[4])[0]] = found[2] or found[3]
        elif each != "reinforced":
            notes.warnings.append(f"{quote(each)} on the {name} was not understood.")
    if not ratings:
        raise RuleError(f"Armor needs its defence and its soak: `{_ARMOR}`.")
    return valid_name(name), Armor(
        name=valid_name(name),
        defence=number(ratings.get("d", 0), "Armor's defence", 0, MAX_RANK),
        soak=number(ratings.get("s", 0), "Armor's soak", 0, MAX_RATING),
        reinforced="reinforced" in words,
    )


def _write_armor(name: str, armor: Armor) -> str:
    reinforced = ", reinforced" if armor.reinforced else ""
    return f"armor {name} (defence {armor.defence}, soak {armor.soak}{reinforced})"


COMPENDIUM = Compendium(
    Reader,
    Modifiers(
        modifiers.NAMED, modifiers.new_value, modifiers.override, "modifier gale (2 setback)"
    ),
    weapon=(
        Weapon,
        weapon_text.entry,
        "weapon Arc pistol (ranged light, damage 6, crit 3, medium, pierce 1)",
    ),
    armor=Rows(ARMORS, Armor, _read_armor, _write_armor, _ARMOR),
    trait_example="trait Tough Hide (soak +2)",
)
