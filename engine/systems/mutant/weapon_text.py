"""A weapon in sheet text: `Assault rifle`, or `Pistol (1d6, handguns, ammo 12)`."""

import re
from typing import Any

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.names import Names
from engine.core.text import listing
from engine.kit import tables, weapons
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Notes
from engine.kit.weapons import Detail, Stated
from engine.systems.mutant.sheet import MODE_NAMES, MODES, Weapon

_CLOSE = re.compile(r"melee|brawl|close|unarmed|sword|blade|kni[fv]e|club|axe|fenc|martial")
_MISSILE = re.compile(r"gun|pistol|rifle|weapons$|throw|bow|missile|launch|auto|firearm|shoot")
_TWO_HANDED = re.compile(r"rifle|heavy|shotgun|bow|launch")
_SAYS_WEAPON = re.compile(r"weapons?\b ?[:=]? ?(?!hand\b|skill)(.+)", re.IGNORECASE)


class _Gear(Frozen):
    weapons: tuple[str, ...]
    armor: dict[str, dict[str, int]]


GEAR = tables.lazy("mutant", "gear", _Gear)


def is_weapon(entry: str, content: Content = PACKAGED) -> bool:
    dice = re.match(r"[^(]*\(.*d[0-9]", entry, re.IGNORECASE)
    said = _SAYS_WEAPON.fullmatch(entry) and not re.match(r"weapons? ?[:=]? ?hand\b", entry.lower())
    return bool(said or dice or content[WEAPONS].exact(name_and_details(entry)[0]))


def read(entry: str, notes: Notes, stock: Names[Weapon] | None = None) -> Weapon | None:
    name, bracket, details = entry.partition("(")
    name, stated = weapons.parse(name + bracket + details.replace("/", ","), _DETAILS, notes)
    stated.pop("custom", None)
    if "damage" in stated:
        return _described(name, stated, notes)
    try:
        return (stock or WEAPONS.names).find(name).but(**stated)
    except RuleError as error:
        notes.warnings.append(f"{error} Or describe it: `(1d6, handguns, ammo 12)`")
        return None


def _damage(words: str, _: Stated) -> Stated | None:
    return {"damage": dice} if (dice := Sum.read(re.sub(r"^(damage|dmg):? ?", "", words))) else None


def _skill(words: str, stated: Stated) -> Stated | None:
    """Read any words as the skill. `melee` before them turns out to have meant close combat."""
    if not re.fullmatch(r"[^\W\d_][^\d()]*", words) or stated.get("skill", "melee") != "melee":
        return None
    return {"skill": words.removeprefix("skill "), **({"melee": True} if "skill" in stated else {})}


def _kind(words: str, stated: Stated) -> Stated | None:
    said = words == "missile" or (words in ("melee", "close combat") and "skill" in stated)
    return {"melee": words != "missile"} if said else None


def _unusual_kind(weapon: Weapon) -> str | bool:
    unusual = weapon.melee != bool(_CLOSE.search(weapon.skill)) and not weapon.ammo
    return unusual and ("melee" if weapon.melee else "missile")


_DETAILS = (
    Detail(_damage, lambda weapon: str(weapon.damage).lower()),
    Detail(_skill, lambda weapon: weapon.skill, last=True),
    Detail(_kind, _unusual_kind),
    weapons.hands(lambda weapon: _TWO_HANDED.search(weapon.skill)),
    weapons.rated("ammo", r"(?:ammo|ammunition|magazine|mag):? ?([0-9]+)", "ammo {}", 1),
    weapons.modes(MODE_NAMES)._replace(show=lambda w: bool(w.ammo) and ", ".join(w.modes)),
)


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
    return weapons.write(weapon, _DETAILS)


def entry(weapon: Weapon) -> str:
    return f"weapon {write(weapon)}"


WEAPONS: Table[Weapon] = Table(
    "stock weapon",
    lambda: by_name(filter(None, (read(each, Notes(), Names("")) for each in GEAR.weapons))),
    any_word=True,
)
