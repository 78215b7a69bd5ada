"""A weapon in sheet text: `Ares Predator`, or `Zip Gun (6L, SS, light pistol, ammo 1)`."""

import re
from typing import NamedTuple

from engine.core.errors import RuleError
from engine.core.names import valid_name
from engine.core.text import listing, number, quote, split
from engine.systems.sr2 import modifiers
from engine.systems.sr2.damage import DamageCode
from engine.systems.sr2.gear import CLASSES, MODES, WEAPONS, Weapon

_DEFAULTS: dict[str, tuple[object, str]] = {
    "kind": ("heavy pistol", "heavy pistol ranges"),
    "modes": (("SA",), "SA"),
    "ammo": (10, "ammo 10"),
}
_GRENADE_DEFAULTS: dict[str, tuple[object, str]] = {
    "modes": (("SA",), "SA"),
    "ammo": (3, "ammo 3"),
}
_CLIPLESS = ("cylinder", "cy", "magazine", "m", "break", "b", "no clip")
_AMMO = re.compile(r"(?:ammo|ammunition|clip)?:? ?([0-9]+) ?(?:rounds)? ?(?:\(([a-z]+)\))?")
_LOOKS_LIKE_DAMAGE = re.compile(r"(?:damage|dmg):? ?(.+)|([0-9]+ ?[a-z].*)")


_SAYS_WEAPON = re.compile(r"(?:weapons?|guns?)\b ?[:=]? ?(.+)", re.IGNORECASE)
_CODE = re.compile(r"(?<=[ (\[:])[0-9]+[LMSD]\b|\(str\b", re.IGNORECASE)
_BY_STRENGTH = re.compile(r"\(?str(?: ?\+ ?([0-9]+))?\)? ?([lmsd](?: stun)?)")


class ReadGun(NamedTuple):
    gun: Weapon | None
    assumed: list[str]
    warnings: list[str]


def is_gun(entry: str) -> bool:
    """It says `weapon`, has a damage code, or is a stock gun's name."""
    return bool(
        _SAYS_WEAPON.fullmatch(entry) or _CODE.search(entry) or WEAPONS.exact(entry.split("(")[0])
    )


def read(entry: str) -> ReadGun:
    name, details = _name_and_details(entry)
    stated: dict[str, object] = {}
    mods, warnings = modifiers.Mods(), []
    for detail in details:
        if not _state(detail.lower(), stated) and not _fit(detail, mods):
            warnings.append(f"{quote(detail)} on the {name} was not understood, and is left out.")
    try:
        stock: Weapon | None = WEAPONS.find(name)
    except RuleError as error:
        if "damage" not in stated:
            return ReadGun(None, [], [f"{error} Or describe it: `(9M, SA, heavy pistol, ammo 15)`"])
        stock = None
    if stock and not WEAPONS.exact(name) and "damage" in stated:
        # Part of a name is a gun of the user's own, on the stock gun's values if the damage agrees.
        stock = stock.but(name=name) if stated["damage"] == stock.damage else None
    if not stock and ("reach" in stated or "by_strength" in stated) and "modes" not in stated:
        stated.setdefault("kind", "melee")
    missing = {} if stock else {k: v for k, v in _defaults(name, stated).items() if k not in stated}
    base = stock.model_dump() if stock else {"name": name} | {k: v[0] for k, v in missing.items()}
    gun = Weapon.model_validate(base | stated)
    guesses = [words for _, words in missing.values()]
    if gun.blast_falloff and not gun.falloff:
        gun = gun.but(falloff=gun.blast_falloff)
        guesses.append(f"-{gun.falloff} Power a metre")
    if gun.falloff and not gun.firearm:
        gun = gun.but(clip=False)
    assumed = [f"{listing(guesses)} for the {name}"] if guesses else []
    return ReadGun(_with_accessories(gun, mods), assumed, warnings)


def _defaults(name: str, stated: dict[str, object]) -> dict[str, tuple[object, str]]:
    """Return each value that a weapon of one's own takes unless it is stated, with its words."""
    kind = stated.get("kind") or _grenade_class(name, stated)
    if not kind:
        return _DEFAULTS
    weapon_class = CLASSES.find(str(kind))
    if weapon_class.scatter[0]:
        return {"kind": (kind, f"{kind} ranges"), **_GRENADE_DEFAULTS}
    return _DEFAULTS if weapon_class.bands else {}


def _grenade_class(name: str, stated: dict[str, object]) -> str | None:
    """Recognise a grenade that has no class, by its name or by its blast."""
    if "falloff" not in stated and "grenade" not in name.lower():
        return None
    return "grenade launcher" if "launcher" in name.lower() else "grenade"


def _name_and_details(entry: str) -> tuple[str, list[str]]:
    text = said[1] if (said := _SAYS_WEAPON.fullmatch(entry)) else entry
    found = re.fullmatch(r"([^(\[]+?):? ([0-9]+[LMSD](?:\(f\))?(?: stun)?)", text, re.IGNORECASE)
    if found := found or re.fullmatch(r"([^(\[]+)[(\[](.*?)[)\]]?", text):
        return valid_name(found[1]), split(found[2])
    return valid_name(text), []


def _state(detail: str, stated: dict[str, object]) -> bool:
    modes = [MODES.exact(mode) for mode in detail.split("/")]
    if all(modes):
        earlier = stated.get("modes")
        stated["modes"] = tuple(
            dict.fromkeys((*(earlier if isinstance(earlier, tuple) else ()), *modes))
        )
    elif kind := CLASSES.exact(detail):
        stated["kind"] = kind.name
    elif strong := _BY_STRENGTH.fullmatch(detail):
        code = DamageCode.read(f"1{strong[2]}").but(power=number(strong[1] or 0, "Power"))
        stated |= {"damage": code, "by_strength": True}
    elif rated := re.fullmatch(r"reach \+?([0-9]+)|-([0-9]+) ?/ ?m", detail):
        stated["reach" if rated[1] else "falloff"] = number(rated[1] or rated[2], "That", 0, 20)
    elif detail in ("shock", "half impact"):
        stated["halves_armor"] = True
    elif detail in _CLIPLESS:
        stated["clip"] = False
    elif ammo := _AMMO.fullmatch(detail):
        if "ammo" in stated:
            return False
        stated["ammo"] = number(ammo[1], "A gun's ammunition", 1)
        if ammo[2]:
            stated["clip"] = ammo[2] not in _CLIPLESS
    elif damage := _LOOKS_LIKE_DAMAGE.fullmatch(detail):
        stated["damage"] = DamageCode.read((damage[1] or damage[2]).upper())
    else:
        return False
    return True


def _fit(detail: str, mods: modifiers.Mods) -> bool:
    try:
        row, count = modifiers.named(detail)
    except RuleError:
        return False
    if detail.isdigit() or row.kind not in ("sight", "magnification", "compensation", "ammunition"):
        return False
    mods.add(row, count)
    return True


def _with_accessories(gun: Weapon, mods: modifiers.Mods) -> Weapon:
    """Accessories add to what is built in, but `compensation 2` states the built-in total."""
    built_in = 0 if mods.count("compensation") else gun.compensation
    sight = min(mods.of("sight"), key=lambda row: row.value, default=None)
    return gun.but(
        compensation=built_in + mods.compensation,
        gyro=mods.gyro,
        magnification=mods.total("magnification") or gun.magnification,
        sight=sight.name if sight else gun.sight,
        loaded_with=next((row.name for row in mods.of("ammunition")), gun.loaded_with),
    )


def write(gun: Weapon) -> str:
    details = [
        re.sub("^([0-9]+)", r"(Str+\1)", str(gun.damage)) if gun.by_strength else str(gun.damage),
        "/".join(gun.modes),
        gun.kind,
        f"ammo {gun.ammo}" if gun.ammo else "",
        gun.loaded_with if gun.loaded_with != "regular" else "",
        f"reach {gun.reach}" if gun.reach else "",
        "half impact" if gun.halves_armor else "",
        f"-{gun.blast_falloff}/m" if gun.blast_falloff else "",
        "" if gun.clip else "no clip",
        f"compensation {gun.compensation}" if gun.compensation else "",
        f"gyro mount {gun.gyro}" if gun.gyro else "",
        gun.sight or "",
        f"magnification {gun.magnification}" if gun.magnification else "",
    ]
    return f"{gun.name} ({', '.join(filter(None, details))})"
