"""A weapon in sheet text: `Ares Predator`, or `Zip Gun (6L, SS, light pistol, ammo 1)`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.core.content import PACKAGED, Content
from engine.core.errors import RuleError
from engine.core.text import listing, number, some_of
from engine.kit import weapons
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Notes
from engine.kit.weapons import Detail, Stated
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
_AMMO = re.compile(
    r"(?:ammo|ammunition|clip)?:? ?([0-9]+) ?(?:rounds)? ?"
    r"(?:\(([a-z]+)\)|(c|cy|clip|cylinder|magazine|belt))?"
)
_LOOKS_LIKE_DAMAGE = re.compile(r"(?:damage|dmg):? ?(.+)|([0-9]+ ?[a-z].*)")


_SAYS_WEAPON = re.compile(r"(?:weapons?|guns?)\b ?[:=]? ?(.+)", re.IGNORECASE)
_CODE = re.compile(r"(?<=[ (\[:])[0-9]+[LMSD]\b|\(str\b", re.IGNORECASE)
_BY_STRENGTH = re.compile(r"(?:damage:? ?)?\(?str(?: ?\+ ?([0-9]+))?\)? ?([lmsd](?: stun)?)")


class ReadGun(NamedTuple):
    gun: Weapon | None
    assumed: list[str]
    warnings: list[str]


def is_gun(entry: str, content: Content = PACKAGED) -> bool:
    """It says `weapon`, has a damage code, or is a stock gun's name."""
    return bool(
        _SAYS_WEAPON.fullmatch(entry)
        or _CODE.search(entry)
        or content[WEAPONS].exact(name_and_details(entry)[0])
    )


def read(entry: str, content: Content = PACKAGED, skills: Iterable[str] = ()) -> ReadGun:
    text = said[1] if (said := _SAYS_WEAPON.fullmatch(entry)) else entry
    text = re.sub(r"(?i)^([^(\[]+?):? ([0-9]+[LMSD](?:\(f\))?(?: stun)?)$", r"\1 (\2)", text)
    details = (*_DETAILS, weapons.skill(lambda _: None, skills)) if skills else _DETAILS
    name, stated = weapons.parse(f"weapon {text}", details, notes := Notes())
    mods, warnings = stated.pop("accessories", modifiers.Mods()), notes.warnings
    # One that is fully described owes nothing to a campaign's weapon of that name.
    known = WEAPONS if {"damage", "kind"} <= stated.keys() else content[WEAPONS]
    custom = stated.pop("custom", False) and "damage" in stated
    try:
        stock = known.names.match(name) if "damage" in stated else known.find(name)
    except RuleError as error:
        return ReadGun(None, [], [f"{error} Or describe it: `(9M, SA, heavy pistol, ammo 15)`"])
    if custom:
        stock = None
    elif stock and not known.exact(name) and "damage" in stated:
        # Part of a name is a gun of the user's own, on the stock gun's values if the damage agrees.
        stock = stock.but(name=name) if stated["damage"] == stock.damage else None
    if not stock and ("reach" in stated or "by_strength" in stated) and "modes" not in stated:
        stated.setdefault("kind", "melee")
    missing = {} if stock else {k: v for k, v in _defaults(name, stated).items() if k not in stated}
    base = stock.model_dump() if stock else {"name": name} | {k: v[0] for k, v in missing.items()}
    gun = Weapon.model_validate(base | stated)
    guesses = [words for k, (_, words) in missing.items() if k != "kind" or not gun.bands]
    if gun.bands and gun.melee:
        raise RuleError(f"The {name} is a melee weapon, and has no `ranges`.")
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
    if weapon_class.name == "power":
        return {"modes": (("SS",), "SS")}
    if weapon_class.scatter[0]:
        return {"kind": (kind, f"{kind} ranges"), **_GRENADE_DEFAULTS}
    return _DEFAULTS if weapon_class.bands else {}


def _grenade_class(name: str, stated: dict[str, object]) -> str | None:
    """Recognise a grenade that has no class, by its name or by its blast."""
    if "falloff" not in stated and "grenade" not in name.lower():
        return None
    return "grenade launcher" if "launcher" in name.lower() else "grenade"


def _damage(words: str, _: Stated) -> Stated | None:
    if strong := _BY_STRENGTH.fullmatch(words):
        code = DamageCode.read(f"1{strong[2]}").but(power=number(strong[1] or 0, "Power"))
        return {"damage": code, "by_strength": True}
    found = not _AMMO.fullmatch(words) and _LOOKS_LIKE_DAMAGE.fullmatch(words)
    return {"damage": DamageCode.read((found[1] or found[2]).upper())} if found else None


def _code(gun: Weapon) -> str:
    return re.sub("^([0-9]+)", r"(Str+\1)", str(gun.damage)) if gun.by_strength else str(gun.damage)


def _ammo(words: str, stated: Stated) -> Stated | None:
    if "ammo" in stated or not (found := _AMMO.fullmatch(words)):
        return None
    clip = {"clip": feed not in _CLIPLESS} if (feed := found[2] or found[3]) else {}
    return {"ammo": number(found[1], "A gun's ammunition", 1), **clip}


def _accessory(words: str, stated: Stated) -> Stated | None:
    try:
        row, count = modifiers.named(words)
    except RuleError:
        return None
    if words.isdigit() or row.kind not in ("sight", "magnification", "compensation", "ammunition"):
        return None
    stated.setdefault("accessories", modifiers.Mods()).add(row, count)
    return {}


def _accessories(gun: Weapon) -> str:
    return ", ".join(
        some_of(
            gun.loaded_with != "regular" and gun.loaded_with,
            bool(gun.compensation) and f"compensation {gun.compensation}",
            bool(gun.gyro) and f"gyro mount {gun.gyro}",
            gun.sight,
            bool(gun.magnification) and f"magnification {gun.magnification}",
        )
    )


_DETAILS = (
    Detail(_damage, _code, last=True),
    weapons.modes(MODES),
    weapons.named("kind", lambda words: kind.name if (kind := CLASSES.exact(words)) else None),
    weapons.RANGES,
    weapons.skill(lambda _: None),
    Detail(_ammo, lambda gun: gun.ammo and f"ammo {gun.ammo}"),
    weapons.rated("reach", r"reach \+?([0-9]+)", "reach {}", 0, 20),
    weapons.flag("halves_armor", "shock|half impact", "half impact"),
    weapons.flag("magical", "magical|(?:weapon )?focus", "magical"),
    weapons.rated("reaches", r"reaches ([0-9]+) ?m?", "reaches {} m"),
    weapons.rated("falloff", r"-([0-9]+) ?/ ?m", "-{}/m", 0, 20),
    weapons.flag("clip", "|".join(_CLIPLESS), "no clip", value=False),
    Detail(_accessory, _accessories, last=True),
)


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
    return weapons.write(gun.but(falloff=gun.blast_falloff), _DETAILS)


def entry(gun: Weapon) -> str:
    text = write(gun)
    return weapons.entry(gun, text, read(text).gun if WEAPONS.names.match(gun.name) else gun)
