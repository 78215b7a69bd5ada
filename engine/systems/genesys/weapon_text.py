"""A weapon in sheet text: `Sword`, or `Sabre (melee, +2, crit 2, engaged, defensive 1)`."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.text import listing, number
from engine.kit import weapons
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Notes
from engine.kit.weapons import SAYS_WEAPON, Detail, Stated
from engine.systems.genesys import gear, skills
from engine.systems.genesys.gear import BAND_NAMES, QUALITIES, UNRATED, Weapon

_DAMAGE = re.compile(r"(?:(?:damage|dmg|dam) ?)?((?:brawn ?)?\+)? ?([0-9]+)(?: damage)?")
_CRIT = re.compile(r"crit(?:ical)?(?: rating)? ?([0-9]+|-)")
_TWO_HANDED = ("melee heavy", "ranged heavy", "gunnery")


class ReadWeapon(NamedTuple):
    weapon: Weapon | None
    assumed: list[str]
    warnings: list[str]


def is_weapon(entry: str, content: Content = PACKAGED) -> bool:
    """It says `weapon`, has a damage or crit rating in brackets, or is a stock weapon's name."""
    rated = re.match(r"[^(\[]*[(\[].*\b(?:crit|critical|damage)\b", entry, re.IGNORECASE)
    return bool(
        SAYS_WEAPON.fullmatch(entry) or rated or content[WEAPONS].exact(name_and_details(entry)[0])
    )


def read(
    entry: str, stock: Names[Weapon] | None = None, own_skills: Iterable[str] = ()
) -> ReadWeapon:
    stock = stock or WEAPONS.names
    own = weapons.skill(skills.SKILL_NAMES.exact, (*own_skills, *skills.OTHER_SKILLS))
    name, stated = weapons.parse(entry, (*_DETAILS, own), found := Notes(), skills.plain)
    warnings = found.warnings
    if stated.pop("custom", False) and "damage" in stated:
        stock = Names("")
    elif {"damage", "skill", "crit", "range"} <= stated.keys() and stock.exact(name):
        stock = WEAPONS.names
    stated.setdefault("qualities", {})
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


def _damage(words: str, _: Stated) -> Stated | None:
    if not (found := _DAMAGE.fullmatch(words)):
        return None
    damage = number(found[2], "A weapon's damage", 0, MAX_RATING)
    return {"damage": damage, "adds_brawn": bool(found[1])}


def _crit(words: str, _: Stated) -> Stated | None:
    if not (found := _CRIT.fullmatch(words)):
        return None
    return {"crit": number(found[1].replace("-", "0"), "A crit rating", 0, MAX_RATING) or None}


def _quality(words: str, stated: Stated) -> Stated | None:
    rated = re.fullmatch(r"(.+?) ?([0-9]+)?", words)
    if not rated or not (quality := QUALITIES.exact(rated[1])):
        return None
    if not rated[2] and quality not in UNRATED:
        raise RuleError(f"{quality.title()} needs a rating, like `{quality} 2`.")
    rating = number(rated[2] or 1, quality.title(), 1, MAX_RATING)
    return {"qualities": stated.get("qualities", {}) | {quality: rating}}


def _note(words: str, stated: Stated) -> Stated | None:
    said = words.startswith("note ")
    return {"notes": (*stated.get("notes", ()), words.removeprefix("note "))} if said else None


def _qualities(weapon: Weapon) -> str:
    return ", ".join(q if q in UNRATED else f"{q} {n}" for q, n in weapon.qualities.items())


_DETAILS = (
    weapons.skill(skills.SKILL_NAMES.exact),
    Detail(_damage, lambda w: f"damage {'+' if w.adds_brawn else ''}{w.damage}"),
    Detail(_crit, lambda w: f"crit {w.crit or '-'}"),
    weapons.named("range", lambda words: BAND_NAMES.exact(re.sub(r"^range | range$", "", words))),
    weapons.hands(lambda w: w.skill in _TWO_HANDED),
    Detail(_quality, _qualities),
    Detail(_note, lambda weapon: ", ".join(f"note {note}" for note in weapon.notes)),
)


def _fill_in(stated: dict[str, Any]) -> list[str]:
    close = stated["adds_brawn"] or stated.get("range") == "engaged"
    skill = stated.get("skill", "melee" if close else "ranged")
    band = "engaged" if skill in (*skills.CLOSE_COMBAT, "lightsaber") else "medium"
    defaults = {"skill": (skill, skill.title()), "crit": (3, "crit 3"), "range": (band, band)}
    missing = {field: each for field, each in defaults.items() if field not in stated}
    stated |= {field: value for field, (value, _) in missing.items()}
    stated.setdefault("two_handed", skill in _TWO_HANDED)
    return [words for _, words in missing.values()]


def write(weapon: Weapon) -> str:
    return weapons.write(weapon, _DETAILS)


def entry(weapon: Weapon) -> str:
    text = write(weapon)
    return weapons.entry(weapon, text, read(text).weapon if WEAPONS.exact(weapon.name) else weapon)


WEAPONS: Table[Weapon] = Table(
    "stock weapon",
    lambda: by_name(filter(None, (read(each, Names("")).weapon for each in gear.STOCK.weapons))),
    any_word=True,
)
