"""Foundry's Shadowrun 2 actors, and the Shadowrun Character Generator. Their totals are stale."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.core.text import quote, some_of
from engine.sheets.draft import Draft, NotASheet, at, count, label, pairs, rows, term, whole, words
from engine.systems.sr2.gear import GEAR, WEAPONS
from engine.systems.sr2.sheet import TRAITS

_ORDER = ("body", "quickness", "strength", "charisma", "intelligence", "willpower")
_RACES = {
    "dwarf": (1, -1, 2, 0, 0, 1),
    "elf": (0, 1, 0, 2, 0, 0),
    "ork": (3, 0, 2, -1, -1, 0),
    "troll": (5, -1, 4, -2, -2, -1),
}
_IMPLANTS = ("cyberware", "bioware", "adept_power")
_CLASS_WORDS = {
    "smg": "SMG",
    "pistol": "heavy pistol",
    "shotgun": "shotgun",
    "rifle": "assault rifle",
    "bow": "bow",
    "throwing": "thrown",
}
_BY_NAME = {
    "smartlink": r"smart ?(?:gun )?link",
    "cybernetic low-light": "low.light",
    "cybernetic thermographic": "thermo",
    "combat sense": "(?:combat|sixth) sense",
    "rigger": "vehicle control rig",
}


def _attributes(draft: Draft, rated: dict[str, int], reaction: int, dice: int) -> None:
    for name in _ORDER:
        draft.rate(name, rated[name], low=1)
    total = max(0, (rated["quickness"] + rated["intelligence"]) // 2 + reaction)
    if not total:
        draft.warnings.append("Reaction works out to 0, so this character gets no actions.")
    draft.rate("reaction", total)
    draft.rate("initiative dice", dice, low=1)


def _traits(draft: Draft, race: str, implants: Sequence[str]) -> None:
    draft.entries += [race] if race in TRAITS.metatypes else []
    names = " ".join(implants).lower()
    draft.entries += (trait for trait, pattern in _BY_NAME.items() if re.search(pattern, names))


def _skill(draft: Draft, name: object, rating: int, bonus: int = 0) -> None:
    if rating > 0 and (text := re.sub("[0-9/]", " ", label(name)).strip()):
        draft.extras.append(f"{text} {rating}" + f" +{bonus}" * (bonus > 0))


def _spell(
    draft: Draft, name: object, force: int, drain: object, *, mana: bool, sustained: bool
) -> None:
    code = re.search(
        r"([+-] ?[0-9]+)?[\])]{0,9} ?([LMSD])\b", words(drain).split("2", 1)[-1].upper()
    )
    details = some_of(
        "mana" if mana else "physical",
        sustained and "sustained",
        code is not None and f"{(code[1] or '+0').replace(' ', '')} {code[2]}",
    )
    draft.extras.append(f"spell {label(name)} {force} ({', '.join(details)})")


def _weapon(
    draft: Draft, name: object, code: object, details: Sequence[str], *, stun: bool = False
) -> None:
    found = re.match(r"(\(?str(?: ?\+ ?[0-9]+)?\)?|[0-9]+) ?([lmsd])\b(.*)", words(code).lower())
    if not found:
        draft.warnings.append(
            f"{quote(label(name))} is skipped: its damage is {quote(words(code))}."
        )
        return
    damage = (
        found[1] + found[2] + "(f)" * ("(f)" in found[3]) + " stun" * (stun or "stun" in found[3])
    )
    draft.extras.append(f"weapon {label(name)} ({', '.join(some_of(damage, *details))})")


def _class(name: object, hint: str, bands: tuple[int, ...] = ()) -> str:
    """By a stock weapon's name, by its range bands, or by a word in its type."""
    if stock := WEAPONS.exact(label(name)):
        return stock.kind
    by_bands = (each.name for each in GEAR.classes if bands and each.bands == bands)
    by_name = (each.name for each in GEAR.classes if each.name.lower() in hint.lower())
    by_word = (kind for word, kind in _CLASS_WORDS.items() if word in hint.lower())
    return next(by_bands, None) or next(by_name, None) or next(by_word, "")


def foundry(actor: object) -> Draft:
    system, draft = at(actor, "system"), Draft("sr2", words(at(actor, "name")))
    items = [(term(i, "type"), at(i, "name"), at(i, "system")) for i in rows(at(actor, "items"))]
    implants = [
        (kind, name, data)
        for kind, name, data in items
        if kind in _IMPLANTS
        and at(data, "installed") is not False
        and not (at(data, "triggered") and not at(data, "active"))
    ]
    mods: Counter[str] = Counter()
    for kind, _, data in implants:
        times = {"bioware": count(data, "rating"), "adept_power": count(data, "level")}.get(
            kind
        ) or 1
        mods.update({n: (whole(v) or 0) * times for n, v in pairs(at(data, "attributeMods"))})
        mods.update({side: count(data, f"armor{side}") for side in ("Ballistic", "Impact")})
    race = words(at(system, "race")).lower()
    racial = dict(zip(_ORDER, _RACES.get(race, (0,) * 6), strict=True))
    rated = {
        n: count(system, n, "base") + count(system, n, "mod") + racial[n] + mods[n] for n in _ORDER
    }
    _attributes(
        draft,
        rated,
        mods["reaction"] + count(system, "reaction", "mod"),
        1 + mods["initiativeDice"],
    )
    _traits(draft, race, [label(name) for _, name, _ in implants])
    _foundry_magic(draft, system, [data for kind, _, data in implants if kind == "cyberware"])
    worn = [data for kind, _, data in items if kind == "armor" and at(data, "equipped")]
    ballistic, impact = (
        max((count(p, side) for p in worn if not at(p, "isLayered")), default=0)
        + sum(count(p, side) for p in worn if at(p, "isLayered"))
        + (mods[side] if worn or mods[side] else count(system, "armor", side))
        for side in ("Ballistic", "Impact")
    )
    draft.entries.append(f"armor {max(0, ballistic)}/{max(0, impact)}")
    improved = {label(at(d, "improvedSkill")).lower(): count(d, "level") for _, _, d in implants}
    for kind, name, data in items:
        _foundry_item(draft, kind, name, data, improved)
    boxes = at(system, "conditionMonitor")
    overflow = count(boxes, "overflow") or count(boxes, "physical", "overflow")
    draft.taken = {
        "physical": count(boxes, "physical", "value") + overflow,
        "stun": count(boxes, "stun", "value"),
    }
    return draft


def _foundry_magic(draft: Draft, system: object, cyberware: Sequence[object]) -> None:
    costs = (at(each, "essenceCost") for each in cyberware)
    essence = max(0.0, 6.0 - sum(c for c in costs if isinstance(c, int | float) and 0 <= c <= 6))
    draft.entries.append(f"essence {round(essence, 2):g}")
    if term(system, "magic", "type") not in ("", "none", "physical_adept"):
        draft.rate("magic", at(system, "magic", "value"))
    draft.rate("karma", at(system, "karma", "pool"))
    draft.rate("mpcp", at(system, "cyberdeck", "mpcp"))


def _foundry_item(
    draft: Draft, kind: str, name: object, data: object, improved: dict[str, int]
) -> None:
    if kind == "skill" and words(at(data, "category")) in ("", "active", "special"):
        _skill(draft, name, count(data, "rating"), improved.get(label(name).lower(), 0))
    elif kind == "spell":
        mana, lasts = term(data, "type") == "mana", term(data, "duration")
        _spell(
            draft,
            name,
            count(data, "force"),
            at(data, "drainCode"),
            mana=mana,
            sustained=lasts == "sustained",
        )
    elif kind == "weapon" or at(data, "isWeapon"):
        details = [
            f"reach {count(data, 'reach')}",
            "unarmed" if "unarmed" in words(at(data, "skill")) else "melee",
        ]
        if (sort := words(at(data, "weaponType"))) != "melee":
            bands = tuple(
                count(data, "ranges", band) for band in ("short", "medium", "long", "extreme")
            )
            modes = "/".join(
                label(mode).upper() for mode, has in pairs(at(data, "firingModes")) if has
            )
            ammo, hint = count(data, "ammo", "max"), f"{sort} {words(at(data, 'ammo', 'type'))}"
            recoil = count(data, "recoilComp")
            details = [
                *some_of(
                    modes,
                    _class(name, hint, bands),
                    ammo > 0 and f"ammo {ammo}",
                    recoil > 0 and f"compensation {recoil}",
                )
            ]
        _weapon(draft, name, at(data, "damageCode"), details, stun=at(data, "damageType") == "stun")


def _is_helmet(item: object) -> bool:
    return "helmet" in label(at(item, "name")).lower()


def generator(data: object) -> Draft:
    if (edition := words(at(data, "edition")).upper()) != "SR2":
        raise NotASheet(
            f"That is a character for another edition ({edition[:10]}). The bot reads SR2."
        )
    draft = Draft("sr2", words(at(data, "name")) or words(at(data, "street_name")))
    bonuses = ("raceBonuses", "cyberAttributeBonuses", "magicalAttributeBonuses")

    def added(*names: str) -> int:
        return sum(count(data, group, name) for group in bonuses for name in names)

    rated = {name: count(data, "attributes", name) + added(name) for name in _ORDER}
    _attributes(draft, rated, added("reaction"), 1 + added("Initative", "Initiative"))
    implants = [*rows(at(data, "cyberware")), *rows(at(data, "bioware")), *rows(at(data, "powers"))]
    _traits(draft, words(at(data, "race")).lower(), [label(at(each, "name")) for each in implants])
    draft.rate("karma", at(data, "karmaPool"))
    if rows(at(data, "spells")):
        draft.rate("magic", at(data, "attributes", "magic"))
    gear = [*rows(at(data, "weapons")), *rows(at(data, "gear"))]
    helmets = [each for each in gear if _is_helmet(each)]
    others = [each for each in gear if not _is_helmet(each)]
    ballistic, impact = (
        max((count(each, side) for each in others), default=0)
        + max((count(each, side) for each in helmets), default=0)
        + added(*spellings)
        for side, spellings in (("Ballistic", ("Ballastic", "Ballistic")), ("Impact", ("Impact",)))
    )
    draft.entries.append(f"armor {max(0, ballistic)}/{max(0, impact)}")
    for skill in (
        each for each in rows(at(data, "skills")) if term(each, "type") in ("", "active")
    ):
        _skill(draft, at(skill, "name"), count(skill, "rating"))
    for spell in rows(at(data, "spells")):
        mana, sustained = term(spell, "type") == "m", term(spell, "duration") == "s"
        _spell(
            draft,
            at(spell, "name"),
            count(spell, "rating"),
            at(spell, "drain"),
            mana=mana,
            sustained=sustained,
        )
    for weapon in (each for each in gear if at(each, "damage")):
        details = [f"reach {count(weapon, 'reach')}", "melee"]
        if at(weapon, "reach") is None:
            ammo = re.match("[0-9]+", words(str(at(weapon, "ammunition") or at(weapon, "ammo"))))
            kind = _class(at(weapon, "name"), label(at(weapon, "type")))
            details = [
                *some_of(label(at(weapon, "mode")), kind, ammo is not None and f"ammo {ammo[0]}")
            ]
        _weapon(draft, at(weapon, "name"), at(weapon, "damage"), details)
    return draft
