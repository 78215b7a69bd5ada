"""A weapon in sheet text: `Sword`, or `Sabre (melee, +2, crit 2, engaged, defensive 1)`."""

import re
from typing import Any, NamedTuple

from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names, valid_name
from engine.core.text import listing, number, quote, split
from engine.systems.genesys import gear, skills
from engine.systems.genesys.gear import BAND_NAMES, QUALITIES, UNRATED, Weapon

_SAYS_WEAPON = re.compile(r"weapons?\b ?[:=]? ?(.+)", re.IGNORECASE)
_DAMAGE = re.compile(r"(?:(?:damage|dmg|dam) ?)?((?:brawn ?)?\+)? ?([0-9]+)(?: damage)?")
_CRIT = re.compile(r"crit(?:ical)?(?: rating)? ?([0-9]+|-)")
_HANDS = re.compile(r"(one|two|1|2)[ -]?hand(?:ed|s)?")
_TWO_HANDED = ("melee heavy", "ranged heavy", "gunnery")


class ReadWeapon(NamedTuple):
    weapon: Weapon | None
    assumed: list[str]
    warnings: list[str]


def is_weapon(entry: str) -> bool:
    """It says `weapon`, has a damage or crit rating in brackets, or is a stock weapon's name."""
    rated = re.match(r"[^(]*\(.*\b(?:crit|critical|damage)\b", entry, re.IGNORECASE)
    return bool(_SAYS_WEAPON.fullmatch(entry) or rated or WEAPONS.exact(entry.split("(")[0]))


def read(entry: str, stock: Names[Weapon] | None = None) -> ReadWeapon:
    stock = stock or WEAPONS
    said = _SAYS_WEAPON.fullmatch(entry)
    typed, _, details = (said[1] if said else entry).partition("(")
    name = valid_name(typed)
    stated: dict[str, Any] = {"qualities": {}}
    warnings = [
        f"{quote(detail)} on the {name} was not understood, and is left out."
        for detail in split(details.removesuffix(")"))
        if not _state(skills.plain(detail), stated)
    ]
    try:
        base = stock.exact(name) if "damage" in stated else stock.find(name)
    except RuleError as error:
        example = "(ranged light, damage 6, crit 3, medium, pierce 1)"
        return ReadWeapon(None, [], [f"{error} Or describe it: `{example}`"])
    if base and {"damage", "skill", "crit", "range"} <= stated.keys():
        # Fully described, it owes the stock weapon of that name nothing but its grip.
        stated.setdefault(
            "two_handed",
            base.two_handed if stated["skill"] == base.skill else stated["skill"] in _TWO_HANDED,
        )
    elif base:
        stated["qualities"] = base.qualities | stated["qualities"]
        if "skill" in stated and stated["skill"] != base.skill:
            stated.setdefault("two_handed", stated["skill"] in _TWO_HANDED)
        return ReadWeapon(base.but(**stated), [], warnings)
    assumed = _fill_in(stated)
    notes = [f"{listing(assumed)} for the {name}"] if assumed else []
    return ReadWeapon(Weapon(name=name, **stated), notes, warnings)


def _state(detail: str, stated: dict[str, Any]) -> bool:
    rated = re.fullmatch(r"(.+?) ?([0-9]+)?", detail)
    if skill := skills.SKILL_NAMES.exact(detail.removeprefix("skill ")):
        stated["skill"] = skill
    elif damage := _DAMAGE.fullmatch(detail):
        stated["damage"] = number(damage[2], "A weapon's damage", 0, MAX_RATING)
        stated["adds_brawn"] = bool(damage[1])
    elif crit := _CRIT.fullmatch(detail):
        rating = 0 if crit[1] == "-" else number(crit[1], "A crit rating", 0, MAX_RATING)
        stated["crit"] = rating or None
    elif band := BAND_NAMES.exact(re.sub(r"^range | range$", "", detail)):
        stated["range"] = band
    elif hands := _HANDS.fullmatch(detail):
        stated["two_handed"] = hands[1] in ("two", "2")
    elif rated and (quality := QUALITIES.exact(rated[1])):
        if not rated[2] and quality not in UNRATED:
            raise RuleError(f"{quality.title()} needs a rating, like `{quality} 2`.")
        stated["qualities"][quality] = number(rated[2] or 1, quality.title(), 1, MAX_RATING)
    else:
        return False
    return True


def _fill_in(stated: dict[str, Any]) -> list[str]:
    close = stated["adds_brawn"] or stated.get("range") == "engaged"
    skill = stated.get("skill", "melee" if close else "ranged")
    band = "engaged" if skill in skills.CLOSE_COMBAT else "medium"
    defaults = {"skill": (skill, skill.title()), "crit": (3, "crit 3"), "range": (band, band)}
    missing = {field: each for field, each in defaults.items() if field not in stated}
    stated |= {field: value for field, (value, _) in missing.items()}
    stated.setdefault("two_handed", skill in _TWO_HANDED)
    return [words for _, words in missing.values()]


def write(weapon: Weapon) -> str:
    details = [
        weapon.skill,
        f"damage {'+' if weapon.adds_brawn else ''}{weapon.damage}",
        f"crit {weapon.crit or '-'}",
        weapon.range,
    ]
    if weapon.two_handed != (weapon.skill in _TWO_HANDED):
        details.append("two-handed" if weapon.two_handed else "one-handed")
    details += (q if q in UNRATED else f"{q} {n}" for q, n in weapon.qualities.items())
    return f"{weapon.name} ({', '.join(details)})"


WEAPONS: Names[Weapon] = Names("stock weapon", any_word=True)
for _text in gear.STOCK.weapons:
    _weapon = read(_text, Names("weapon")).weapon
    assert _weapon is not None
    WEAPONS.add(_weapon.name, _weapon)
