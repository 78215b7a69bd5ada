"""A weapon in sheet text: `AK-97 (APDS)`, or `Zip Gun (4P, AP -1, SS, light pistol, ammo 1)`."""

import re
from typing import Any

from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names, valid_name
from engine.core.text import listing, number, quote, some_of, split
from engine.kit.sheet_text import Notes
from engine.systems.sr4.gear import AMMUNITION, CLASSES, MODES, TABLE, Weapon
from engine.systems.sr4.sheet import SKILL_NAMES

_SAYS_WEAPON = re.compile(r"weapons?\b ?[:=]? ?(.+)", re.IGNORECASE)
_DAMAGE = re.compile(
    r"(?:dv:?|damage:?)?(?:\(?(str/2)(?:\)?([+-][0-9]+))?\)?|([0-9]+))([ps])(\(e\))?(?:\(f\))?"
)
_RATED = {
    "ap": re.compile(r"ap:? ?([+-]?[0-9]+)"),
    "ammo": re.compile(r"(?:ammo:? ?|x)([0-9]+)(?: ?\(\w+\))?|([0-9]+) ?\((?:c|cy|m|ml|b|belt)\)"),
    "compensation": re.compile(r"(?:recoil )?(?:compensation|comp|rc):? ?\(?([0-9]+)\)?"),
    "reach": re.compile(r"reach:? ?\+?([0-9]+)"),
    "falloff": re.compile(r"(?:blast:? ?)?-([0-9]+) ?/ ?m"),
}


def is_weapon(entry: str) -> bool:
    coded = re.match(r"[^(\[]*[(\[].*\b(?:[0-9]+ ?[ps]\b|str ?/ ?2)", entry, re.IGNORECASE)
    return bool(_SAYS_WEAPON.fullmatch(entry) or coded or WEAPONS.exact(entry.split("(")[0]))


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


def read(entry: str, notes: Notes, stock: Names[Weapon] | None = None) -> Weapon | None:
    said, stock = _SAYS_WEAPON.fullmatch(entry), stock or WEAPONS
    typed, *rest = re.split(r"[(\[]", said[1] if said else entry, maxsplit=1)
    name, stated = valid_name(typed), dict[str, Any]()
    for detail in split(re.sub(r"[)\]]$", "", "".join(rest))):
        if not _state(detail.lower(), stated):
            notes.warnings.append(f"{quote(detail)} on the {name} was not understood.")
    try:
        base = stock.exact(name) if "dv" in stated else stock.find(name)
    except RuleError as error:
        notes.warnings.append(f"{error} Or describe it: `(5P, AP -1, SA, heavy pistol, ammo 15)`")
        return None
    return (
        base.but(**stated, **({"name": name} if "dv" in stated else {}))
        if base
        else _described(name, stated, notes)
    )


def _state(detail: str, stated: dict[str, Any]) -> bool:
    modes = [MODES.exact(each) for each in detail.split("/")]
    for field, pattern in _RATED.items():
        if found := pattern.fullmatch(detail):
            rating = next(group for group in found.groups() if group)
            stated[field] = number(rating, f"A weapon's {field}", -MAX_RATING, 9999)
            return True
    if damage := read_damage(detail):
        stated |= damage
    elif all(modes):
        stated["modes"] = tuple(dict.fromkeys((*stated.get("modes", ()), *modes)))
    elif kind := CLASSES.exact(detail):
        stated["kind"] = kind
    elif ammunition := AMMUNITION.exact(detail):
        stated["loaded_with"] = ammunition
    elif sight := re.fullmatch(r"(laser|smart)(?: ?sight| ?gun| ?link)?", detail):
        stated["laser" if sight[1] == "laser" else "smartgun"] = True
    elif skill := SKILL_NAMES.exact(detail):
        stated["skill"] = skill
    else:
        return bool(re.fullmatch(r"ap:? ?(-|-?half)", detail))
    return True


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
    return Weapon(name=name, **(defaults | stated))


def write(weapon: Weapon) -> str:
    stock = WEAPONS.exact(weapon.name)
    dv = f"(Str/2{weapon.dv:+})" if weapon.by_strength else weapon.dv
    details = some_of(
        f"{dv}{'S' if weapon.stun else 'P'}{'(e)' * weapon.electric}",
        (bool(weapon.ap) or bool(stock and stock.ap)) and f"AP {weapon.ap:+}",
        "/".join(weapon.modes),
        weapon.kind,
        weapon.skill,
        bool(weapon.ammo) and f"ammo {weapon.ammo}",
        weapon.loaded_with != "regular" and weapon.loaded_with,
        bool(weapon.compensation or (stock and stock.compensation))
        and f"compensation {weapon.compensation}",
        weapon.smartgun and "smartgun",
        weapon.laser and "laser",
        bool(weapon.reach or (stock and stock.reach)) and f"reach {weapon.reach}",
        bool(weapon.falloff) and f"-{weapon.falloff}/m",
    )
    return f"{weapon.name} ({', '.join(details)})"


WEAPONS: Names[Weapon] = Names("stock weapon", any_word=True)
for _text in TABLE.weapons:
    _weapon = read(_text, Notes(), Names("weapon"))
    assert _weapon is not None
    WEAPONS.add(_weapon.name, _weapon, [_weapon.name.removesuffix(" grenade")])
WEAPONS.add("Fragmentation grenade", WEAPONS.find("Fragm"), ["frag grenade", "grenade"])
WEAPONS.add("High explosive grenade", WEAPONS.find("High"), ["HE grenade"])
