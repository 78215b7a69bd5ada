"""A weapon in sheet text: `AK-97 (APDS)`, or `Zip Gun (4P, AP -1, SS, light pistol, ammo 1)`."""

import re
from collections.abc import Iterable
from typing import Any

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.text import listing, number
from engine.kit import weapons
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Notes
from engine.kit.weapons import SAYS_WEAPON, Detail
from engine.systems.sr4.gear import AMMUNITION, CLASSES, MODES, TABLE, Weapon
from engine.systems.sr4.sheet import SKILL_NAMES

_DAMAGE = re.compile(
    r"(?:dv:?|damage:?)?(?:\(?(str/2)(?:\)?([+-][0-9]+))?\)?|([0-9]+))([ps])(\(e\))?(?:\(f\))?"
)


def is_weapon(entry: str, content: Content = PACKAGED) -> bool:
    coded = re.match(r"[^(\[]*[(\[].*\b(?:[0-9]+ ?[ps]\b|str ?/ ?2)", entry, re.IGNORECASE)
    return bool(
        SAYS_WEAPON.fullmatch(entry) or coded or content[WEAPONS].exact(name_and_details(entry)[0])
    )


def read_damage(text: str) -> dict[str, Any] | None:
    """`6P`, `8S(e)`, `(Str/2+3)P`."""
    if not (found := _DAMAGE.fullmatch(text.lower().replace(" ", ""))):
        return None
    return {
        "dv": number(found[3] or found[2] or 0, "A weapon's DV", -10, MAX_RATING),
        "by_strength": bool(found[1]),
        "stun": found[4] == "s",
        "electric": bool(found[5]),
    }


def read(
    entry: str, notes: Notes, stock: Names[Weapon] | None = None, own_skills: Iterable[str] = ()
) -> Weapon | None:
    stock = stock or WEAPONS.names
    details = (*_DETAILS, weapons.skill(SKILL_NAMES.exact, own_skills)) if own_skills else _DETAILS
    name, stated = weapons.parse(entry, details, notes)
    custom = stated.pop("custom", False)
    if "dv" not in stated:
        try:
            return stock.find(name).but(**stated)
        except RuleError as error:
            example = "(5P, AP -1, SA, heavy pistol, ammo 15)"
            notes.warnings.append(f"{error} Or describe it: `{example}`")
            return None
    # One that is fully described owes nothing to a campaign's weapon of that name.
    known = WEAPONS.names if "kind" in stated and stock.exact(name) else stock
    base = None if custom else known.exact(name)
    return base.but(**stated, name=name) if base else _described(name, stated, notes)


def _described(name: str, stated: dict[str, Any], notes: Notes) -> Weapon:
    close = (stated["by_strength"] or "reach" in stated) and "modes" not in stated
    skilled = (k for k, each in TABLE.classes.items() if each.skill == stated.get("skill"))
    by_skill = next(skilled, None) if stated.get("skill") != "pistols" else None
    kind = stated.get("kind") or by_skill or ("blade" if close else "heavy pistol")
    gun = bool(TABLE.classes[kind].bands) and not TABLE.classes[kind].by_strength
    defaults: dict[str, Any] = {"kind": kind} | ({"modes": ("SA",), "ammo": 10} if gun else {})
    words = {"kind": f"the class {kind}", "modes": "SA", "ammo": "ammo 10"}
    if assumed := listing(words[field] for field in defaults if field not in stated):
        notes.assumed.append(f"{assumed} for the {name}")
    if "bands" in stated and not TABLE.classes[kind].bands:
        raise RuleError(f"The {name} is a melee weapon, and has no `ranges`.")
    return Weapon(name=name, **(defaults | stated))


def _code(weapon: Weapon) -> str:
    dv = f"(Str/2{weapon.dv:+})" if weapon.by_strength else weapon.dv
    return f"{dv}{'S' if weapon.stun else 'P'}{'(e)' * weapon.electric}"


def _rated(field: str, pattern: str, shown: str) -> Detail:
    """A 0 is shown where the stock weapon of that name has more, or that would be read back."""

    def show(weapon: Weapon) -> str | bool:
        rated = getattr(weapon, field) or getattr(WEAPONS.exact(weapon.name), field, 0)
        return bool(rated) and shown.format(getattr(weapon, field))

    return weapons.rated(field, pattern, shown, -MAX_RATING, 9999)._replace(show=show)


def _type(words: str, stated: dict[str, Any]) -> dict[str, Any] | None:
    found = re.fullmatch(r"one of ([\w -]{1,40})", words)
    return {"types": (*stated.get("types", ()), found[1])} if found else None


_AMMO = (
    r"(?:ammo:? ?|x)([0-9]+)(?: ?\(\w+\))?"
    r"|([0-9]+) ?\(?(?:c|cy|b|d|ml|belt|clip|rounds|m(?=\)))\)?"
)
_DETAILS = (
    Detail(lambda words, _: read_damage(words), _code),
    _rated("ap", r"ap:? ?([+-]?[0-9]+)", "AP {:+}"),
    Detail(lambda words, _: {} if re.fullmatch(r"ap:? ?(-|-?half)", words) else None),
    weapons.modes(MODES),
    weapons.named("kind", CLASSES.exact),
    weapons.RANGES,
    weapons.skill(SKILL_NAMES.exact),
    Detail(_type, lambda weapon: ", ".join(f"one of {each}" for each in weapon.types)),
    weapons.rated("ammo", _AMMO, "", 0, 9999)._replace(
        show=lambda weapon: bool(weapon.ammo or weapon.modes) and f"ammo {weapon.ammo}"
    ),
    weapons.named("loaded_with", AMMUNITION.exact, "regular"),
    _rated(
        "compensation", r"(?:recoil )?(?:compensation|comp|rc):? ?\(?([0-9]+)\)?", "compensation {}"
    ),
    weapons.flag("smartgun", r"smart(?: ?sight| ?gun| ?link)?", "smartgun"),
    weapons.flag("laser", r"laser(?: ?sight| ?gun| ?link)?", "laser"),
    weapons.flag("magical", "magical|(?:weapon )?focus", "magical"),
    _rated("reach", r"reach:? ?\+?([0-9]+)", "reach {}"),
    weapons.rated("falloff", r"(?:blast:? ?)?-([0-9]+) ?/ ?m", "-{}/m", 0, 9999),
)


def write(weapon: Weapon) -> str:
    return weapons.write(weapon, _DETAILS)


def entry(weapon: Weapon) -> str:
    text = write(weapon)
    return weapons.entry(
        weapon, text, read(text, Notes()) if WEAPONS.exact(weapon.name) else weapon
    )


_OTHER_NAMES = {
    "Fragmentation grenade": ["frag grenade", "grenade"],
    "High explosive grenade": ["HE grenade"],
}
WEAPONS: Table[Weapon] = Table(
    "stock weapon",
    lambda: by_name(filter(None, (read(each, Notes(), Names("")) for each in TABLE.weapons))),
    lambda name, _: [name.removesuffix(" grenade"), *_OTHER_NAMES.get(name, ())],
    any_word=True,
)
