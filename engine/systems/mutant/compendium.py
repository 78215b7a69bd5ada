"""What a campaign can teach Mutant Chronicles."""

import re

from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import valid_name
from engine.core.text import number, quote, split
from engine.kit.compendium import Compendium, Modifiers, Override, Rows, one_number
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Notes
from engine.systems.mutant import order_text, weapon_text
from engine.systems.mutant.body import PART_SETS
from engine.systems.mutant.dice import NAMED
from engine.systems.mutant.sheet import Weapon
from engine.systems.mutant.sheet_text import ARMORS, Reader

__all__ = ["COMPENDIUM"]

_ARMOR = "armor Duster (chest 3, stomach 3, arms 1)"


def _read_armor(text: str, notes: Notes) -> tuple[str, dict[str, int]]:
    (name, details), values = name_and_details(text), {}
    for words in split(details.lower()) or [""]:
        found = re.fullmatch(r"(?:av:? )?(\D*?):? ?([0-9]+)", words)
        if not found or PART_SETS.exact(found[1]) is None:
            raise RuleError(f"Armor needs an AV for each part that it covers: `{_ARMOR}`.")
        values[found[1] or "all"] = number(found[2], "AV", 0, MAX_RATING)
    return valid_name(name), values


def _write_armor(name: str, values: dict[str, int]) -> str:
    return f"armor {name} ({', '.join(f'{part} {av}' for part, av in values.items())})"


def _override(name: str, value: str) -> Override | None:
    if order_text.is_our_word(name):
        raise RuleError(f"{quote(name)} means something else in an order. Give another name.")
    told = f"cover is {one_number(value):+}, whatever the switch `cover_penalty` says"
    return Override(NAMED, name, f"{one_number(value):+}", told) if name == "cover" else None


COMPENDIUM = Compendium(
    Reader,
    Modifiers(NAMED, lambda value: f"{one_number(value):+}", _override, "modifier fog -3"),
    weapon=(Weapon, weapon_text.entry, "weapon Thunder (1d6+2, handguns, ammo 20, single, burst)"),
    armor=Rows(ARMORS, dict[str, int], _read_armor, _write_armor, _ARMOR),
)
