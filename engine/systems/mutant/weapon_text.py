"""A weapon in sheet text: `Assault rifle`, or `Pistol (1d6, handguns, ammo 12)`."""

import re
from typing import Any

from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.names import Names, valid_name
from engine.core.text import listing, number, quote, split
from engine.kit import tables
from engine.kit.sheet_text import Notes
from engine.systems.mutant.sheet import MODE_NAMES, MODES, Weapon

_CLOSE = re.compile(r"melee|brawl|close|unarmed|sword|blade|kni[fv]e|club|axe|fenc|martial")
_MISSILE = re.compile(r"gun|pistol|rifle|weapons$|throw|bow|missile|launch|auto|firearm|shoot")
_TWO_HANDED = re.compile(r"rifle|heavy|shotgun|bow|launch")
_SAYS_WEAPON = re.compile(r"weapons?\b ?[:=]? ?(?!hand\b|skill)(.+)", re.IGNORECASE)


class _Gear(Frozen):
    weapons: tuple[str, ...]
    armor: dict[str, dict[str, int]]


GEAR = tables.load("mutant", "gear", _Gear)


def is_weapon(entry: str) -> bool:
    dice = re.match(r"[^(]*\(.*d[0-9]", entry, re.IGNORECASE)
    said = _SAYS_WEAPON.fullmatch(entry) and not re.match(r"weapons? ?[:=]? ?hand\b", entry.lower())
    return bool(said or dice or WEAPONS.exact(entry.split("(")[0]))


def read(entry: str, notes: Notes, stock: Names[Weapon] | None = None) -> Weapon | None:
    said = _SAYS_WEAPON.fullmatch(entry)
    typed, _, details = (said[1] if said else entry).partition("(")
    name, stated = valid_name(typed), dict[str, Any]()
    for detail in split(details.removesuffix(")").lower().replace("/", ",")):
        if not _state(detail, stated):
            notes.warnings.append(f"{quote(detail)} on the {name} was not understood.")
    if "damage" in stated:
        return _described(name, stated, notes)
    try:
        return (stock or WEAPONS).find(name).but(**stated)
    except RuleError as error:
        notes.warnings.append(f"{error} Or describe it: `(1d6, handguns, ammo 12)`")
        return None


def _state(detail: str, stated: dict[str, Any]) -> bool:
    if dice := Sum.read(re.sub(r"^(damage|dmg):? ?", "", detail)):
        stated["damage"] = dice
    elif ammo := re.fullmatch(r"(?:ammo|ammunition|magazine|mag):? ?([0-9]+)", detail):
        stated["ammo"] = number(ammo[1], "Ammunition", 1)
    elif mode := MODE_NAMES.exact(detail):
        stated["modes"] = tuple(dict.fromkeys((*stated.get("modes", ()), mode)))
    elif hands := re.fullmatch(r"(one|two|1|2)[ -]?hand(?:ed|s)?", detail):
        stated["two_handed"] = hands[1] in ("two", "2")
    elif detail == "missile" or (detail in ("melee", "close combat") and "skill" in stated):
        stated["melee"] = detail != "missile"
    elif re.fullmatch(r"[^\W\d_][^\d()]*", detail) and stated.get("skill", "melee") == "melee":
        if "skill" in stated:
            stated["melee"] = True
        stated["skill"] = detail.removeprefix("skill ")
    else:
        return False
    return True


def _described(name: str, stated: dict[str, Any], notes: Notes) -> Weapon:
    fires = "ammo" in stated or "modes" in stated
    skill = stated.get("skill", "handguns" if fires else "melee")
    melee = stated.get(
        "melee", not fires and (bool(_CLOSE.search(skill)) or not _MISSILE.search(skill))
    )
    defaults = {
        "skill": skill,
        "melee": melee,
        "two_handed": bool(_TWO_HANDED.search(skill)),
        "modes": MODES if "ammo" in stated else ("single",),
    }
    weapon = Weapon(name=name, **(defaults | stated))
    assumed = {
        f"the skill {skill.title()}": "skill" not in stated,
        "two hands": weapon.two_handed and "two_handed" not in stated,
        "every fire mode": weapon.modes == MODES and "modes" not in stated,
        "close combat": melee and not _CLOSE.search(skill) and "melee" not in stated,
    }
    if words := listing(text for text, applies in assumed.items() if applies):
        notes.assumed.append(f"{words} for the {name}")
    return weapon


def write(weapon: Weapon) -> str:
    details = [str(weapon.damage).lower(), weapon.skill]
    if weapon.melee != bool(_CLOSE.search(weapon.skill)) and not weapon.ammo:
        details.append("melee" if weapon.melee else "missile")
    if weapon.two_handed != bool(_TWO_HANDED.search(weapon.skill)):
        details.append("two-handed" if weapon.two_handed else "one-handed")
    if weapon.ammo:
        details += (f"ammo {weapon.ammo}", *weapon.modes)
    return f"{weapon.name} ({', '.join(details)})"


WEAPONS: Names[Weapon] = Names("stock weapon", any_word=True)
for _text in GEAR.weapons:
    _weapon = read(_text, Notes(), Names("weapon"))
    assert _weapon is not None
    WEAPONS.add(_weapon.name, _weapon)
