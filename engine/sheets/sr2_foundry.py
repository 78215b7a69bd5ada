"""Foundry's Shadowrun 2 actors. A player character's stored totals are stale."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.names import key
from engine.core.text import quote, some_of
from engine.sheets.draft import Draft, at, count, label, pairs, rows, term, whole, words
from engine.sheets.sr2 import (
    ATTRIBUTES,
    add_attributes,
    add_skill,
    add_spell,
    add_traits,
    add_weapon,
    class_of,
    skill_name,
)
from engine.systems.sr2.gear import CLASSES, WeaponClass
from engine.systems.sr2.modifiers import MODIFIERS

__all__ = ["foundry"]

_RACES = {
    "dwarf": (1, -1, 2, 0, 0, 1),
    "elf": (0, 1, 0, 2, 0, 0),
    "ork": (3, 0, 2, -1, -1, 0),
    "troll": (5, -1, 4, -2, -2, -1),
}
_IMPLANTS = ("cyberware", "bioware", "adept_power")
_IDLE = ("contact", "lifestyle", "program", "tradition")
_FIGHTING_GEAR = re.compile("medkit|patch|drug|explosive|goggles|accessor|skillsoft|grenade")
_WEAPON_SKILLS = (
    "firearms",
    "gunnery",
    "armed combat",
    "unarmed combat",
    "projectile weapons",
    "throwing weapons",
)
_SIDES = ("Ballistic", "Impact")


class _Item(NamedTuple):
    kind: str
    name: str
    data: object

    @property
    def working(self) -> bool:
        """Tell whether it is an implant or a power that is in, and switched on."""
        off = at(self.data, "triggered") and not at(self.data, "active")
        return self.kind in _IMPLANTS and at(self.data, "installed") is not False and not off

    @property
    def times(self) -> int:
        field = {"bioware": "rating", "adept_power": "level"}.get(self.kind)
        return (count(self.data, field) if field else 0) or 1


def foundry(actor: object) -> Draft:
    system, draft = at(actor, "system"), Draft("sr2", words(at(actor, "name")))
    items = [
        _Item(term(each, "type"), words(at(each, "name")), at(each, "system"))
        for each in rows(at(actor, "items"))
    ]
    implants, kind = [item for item in items if item.working], term(actor, "type")
    npc = kind in ("npc", "spirit")
    if npc:
        _stat_block(draft, system, spirit=kind == "spirit")
    else:
        _player(draft, system, implants)
    add_traits(draft, term(system, "race"), [label(item.name) for item in implants])
    _armor(draft, system, items, [] if npc else implants)
    skills = _skills(draft, items, [] if npc else implants)
    for item in items:
        _item(draft, item, skills)
    _hands(draft, implants)
    _notes(draft, actor)
    boxes = at(system, "conditionMonitor")
    overflow = count(boxes, "overflow") or count(boxes, "physical", "overflow")
    draft.taken |= {
        "physical": count(boxes, "physical", "value") + overflow,
        "stun": count(boxes, "stun", "value"),
    }
    return draft


def _stat_block(draft: Draft, system: object, *, spirit: bool) -> None:
    """Read an NPC, whose numbers already hold its race and its implants."""
    force = count(system, "force") if spirit else 0
    rated = {n: (force or count(system, n, "base")) + count(system, n, "mod") for n in ATTRIBUTES}
    natural = (rated["quickness"] + rated["intelligence"]) // 2
    bonus = count(system, "reaction", "mod") + (force - natural if force else 0)
    add_attributes(draft, rated, bonus, count(system, "initiative", "dice") or 1)
    if (stored := count(system, "reaction", "value")) > natural + bonus and not spirit:
        draft.warnings.append(
            f"Reaction is stored as {stored}, and works out to {natural + bonus}, as in Foundry."
        )
    essence = at(system, "essence", "value")
    if isinstance(essence, int | float) and 0 <= essence < 6:
        draft.entries.append(f"essence {round(essence, 2):g}")
    _magic(draft, system)


def _player(draft: Draft, system: object, implants: Sequence[_Item]) -> None:
    mods, slow = Counter[str](), 0
    for item in implants:
        changes = {
            n: (whole(v) or 0) * item.times for n, v in pairs(at(item.data, "attributeMods"))
        }
        mods.update(changes)
        slow += changes.get("quickness", 0) if at(item.data, "noReactionBonus") else 0
    racial = dict(zip(ATTRIBUTES, _RACES.get(term(system, "race"), (0,) * 6), strict=True))
    rated = {
        n: count(system, n, "base") + count(system, n, "mod") + racial[n] + mods[n]
        for n in ATTRIBUTES
    }
    quick = rated["quickness"] + rated["intelligence"]
    reaction = (
        mods["reaction"] + count(system, "reaction", "mod") + (quick - slow) // 2 - quick // 2
    )
    dice = 1 + mods["initiativeDice"] + count(system, "initiative", "mod")
    add_attributes(draft, rated, reaction, dice)
    costs = (at(item.data, "essenceCost") for item in implants if item.kind == "cyberware")
    essence = max(0.0, 6.0 - sum(c for c in costs if isinstance(c, int | float) and 0 <= c <= 6))
    draft.entries.append(f"essence {round(essence, 2):g}")
    _magic(draft, system)


def _magic(draft: Draft, system: object) -> None:
    kind, magic = term(system, "magic", "type"), count(system, "magic", "value")
    if kind == "physical_adept":
        draft.note("Physical adept with Magic", magic)
    elif kind not in ("", "none") or magic:
        draft.rate("magic", at(system, "magic", "value"))
    draft.rate("karma", at(system, "karma", "pool"))
    draft.rate("mpcp", at(system, "cyberdeck", "mpcp"))


def _armor(draft: Draft, system: object, items: Sequence[_Item], implants: Sequence[_Item]) -> None:
    worn = [item.data for item in items if item.kind == "armor" and at(item.data, "equipped")]
    from_items = [
        max((count(p, side) for p in worn if not at(p, "isLayered")), default=0)
        + sum(count(p, side) for p in worn if at(p, "isLayered"))
        + sum(count(item.data, f"armor{side}") for item in implants)
        for side in _SIDES
    ]
    stored = [count(system, "armor", side) for side in _SIDES]
    ballistic, impact = from_items if any(from_items) else stored
    suits = (item for item in items if item.kind == "armor" and at(item.data, "equipped"))
    heavy = any(at(s.data, "heavyArmor") or "heavy armor" in s.name.lower() for s in suits)
    draft.entries.append(f"{'heavy ' if heavy else ''}armor {max(0, ballistic)}/{max(0, impact)}")
    if any(stored) and stored != [ballistic, impact]:
        draft.warnings.append(
            f"Armor is {ballistic}/{impact} from what is worn. The file also stores "
            f"{stored[0]}/{stored[1]}, which is not added."
        )


def _skills(draft: Draft, items: Sequence[_Item], implants: Sequence[_Item]) -> dict[str, str]:
    """Add the skills. Return those that weapons may roll, each with the concentration it is."""
    improved = Counter[str]()
    for item in implants:
        improved[skill_name(at(item.data, "improvedSkill"))] += count(item.data, "level")
    to_all = sum(count(item.data, "activeSkillDice") for item in implants)
    names, found = {skill_name(item.name) for item in items if item.kind == "skill"}, {}
    for _, name, data in (item for item in items if item.kind == "skill"):
        if term(data, "category") not in ("", "active", "special"):
            draft.unused.append("knowledge skills")
            continue
        rating, general = count(data, "rating"), skill_name(name.partition("(")[0])
        bonus = improved[skill_name(name)] + to_all
        fights = general in _WEAPON_SKILLS
        add_skill(draft, general if fights and general not in names else name, rating, bonus)
        found[skill_name(name)] = ""
        for more, field in enumerate(("concentration", "specialization"), start=1):
            narrow, ranks = words(at(data, field, "name")), count(data, field, "rating")
            if narrow and fights:
                add_skill(
                    draft, own := skill_name(f"{general} {narrow}"), ranks or rating + more, bonus
                )
                found[own] = narrow
            elif narrow and narrow not in name:
                draft.note(name, f"({narrow})", ranks or rating + more)
    return found


def _item(draft: Draft, item: _Item, skills: dict[str, str]) -> None:
    kind, name, data = item
    if kind == "spell":
        add_spell(draft, name, count(data, "force"), at(data, "drainCode"), _spell(data))
    elif kind == "weapon" or (at(data, "isWeapon") and item.working):
        stun = term(data, "damageType") == "stun"
        add_weapon(draft, name, at(data, "damageCode"), _weapon(draft, item, skills), stun=stun)
    elif kind in _IDLE or (kind == "gear" and not _FIGHTING_GEAR.search(_about(item))):
        draft.unused.append(name if kind == "gear" else f"{kind}s")
    elif kind != "skill":
        idle = (
            not at(data, "equipped") if kind == "armor" else kind in _IMPLANTS and not item.working
        )
        rank = count(data, "level") or count(data, "rating") or count(data, "force")
        draft.note(name, rank if rank > 1 and str(rank) not in name else 0, "(not in use)" * idle)


def _about(item: _Item) -> str:
    return f"{item.name.lower()} {term(item.data, 'category')}"


def _spell(data: object) -> tuple[str, ...]:
    damage = re.fullmatch(r"(?:\(?f\)? ?)?([lmsd])\b(.*)", term(data, "damageCode"))
    return some_of(
        "mana" if term(data, "type") == "mana" else "physical",
        term(data, "duration") == "sustained" and "sustained",
        damage is not None and f"damage {damage[1]}",
        damage is not None and "stun" in damage[2] and "stun",
        bool(at(data, "isAreaEffect") or term(data, "range") == "area") and "area",
    )


def _weapon(draft: Draft, item: _Item, skills: dict[str, str]) -> list[str]:
    data, skill = item.data, skill_name(at(item.data, "skill"))
    for part in rows(at(data, "accessories")):
        draft.note(at(part, "name") or words(part), f"on the {item.name}")
    if term(data, "weaponType") == "melee":
        kind = "unarmed" if "unarmed" in skill else "melee"
        details = [f"reach {count(data, 'reach')}", kind]
    else:
        bands = tuple(count(data, "ranges", b) for b in ("short", "medium", "long", "extreme"))
        kind = class_of(
            item.name, f"{term(data, 'weaponType')} {term(data, 'ammo', 'type')}", bands
        )
        details = [kind, *_gun(draft, item, CLASSES.exact(kind), bands)]
    usual = found.skill if (found := CLASSES.exact(kind)) else "firearms"
    narrow = [
        own for own, words in skills.items() if own.startswith(usual) and _is_one(item, kind, words)
    ]
    own = narrow[-1] if narrow else skill if skill in skills and skill != usual else ""
    return [*details, *some_of(own and f"skill {own}")]


def _is_one(weapon: _Item, kind: str, concentration: str) -> bool:
    wanted = key(concentration).removesuffix("s")
    by_class = CLASSES.exact(wanted)
    return bool(wanted) and (
        wanted in key(f"{weapon.name} {kind}") or by_class == CLASSES.find(kind or "melee")
    )


def _gun(
    draft: Draft, item: _Item, kind: WeaponClass | None, bands: tuple[int, ...]
) -> Iterator[str]:
    data = item.data
    yield "/".join(label(mode).upper() for mode, has in pairs(at(data, "firingModes")) if has)
    rising = bands[0] > 0 and list(bands) == sorted(set(bands))
    if rising and not (kind and (kind.by_strength or kind.bands == bands)):
        yield f"ranges {'/'.join(map(str, bands))}"
    if (ammo := count(data, "ammo", "max")) > 0:
        yield f"ammo {ammo}"
    if 0 < (left := count(data, "ammo", "current")) < ammo:
        draft.taken[f"ammo {label(item.name)}"] = left
    if (recoil := count(data, "recoilComp")) > 0:
        yield f"compensation {recoil}"
    loaded = words(at(data, "ammo", "loadedName"))
    row = MODIFIERS.exact(re.sub("(?i) (?:ammo|rounds)$", "", loaded or term(data, "ammo", "type")))
    if row and row.kind == "ammunition":
        yield row.name
    elif loaded:
        draft.warnings.append(
            f"The {label(item.name)} is loaded with {quote(loaded)}, which fires as regular here."
        )


def _hands(draft: Draft, implants: Sequence[_Item]) -> None:
    """Add what bone lacing and Killing Hands make of bare hands."""
    if power := max((count(item.data, "unarmedPowerBonus") for item in implants), default=0):
        draft.extras = [e for e in draft.extras if not e.startswith("weapon Unarmed Strike (")]
        draft.extras.append(f"weapon Unarmed Strike ((Str+{power})M stun, unarmed)")
    for item in implants:
        if found := re.fullmatch(r"Killing Hands \(([LMSD])\w*\)", item.name):
            draft.extras.append(f"weapon Killing Hands ((Str){found[1]}, unarmed)")


def _notes(draft: Draft, actor: object) -> None:
    system = at(actor, "system")
    for name, field in (("Threat Rating", "threatRating"), ("Professional", "professionalRating")):
        if rating := count(system, field):
            draft.note(name, rating)
    for power in (*rows(at(system, "powers")), *rows(at(system, "weaknesses"))):
        draft.note(at(power, "name") or words(power))
    for effect in (each for each in rows(at(actor, "effects")) if not at(each, "disabled")):
        name = words(at(effect, "name") or at(effect, "label"))
        draft.warnings.append(f"The effect {quote(name)} is on in Foundry, and is not counted.")
    draft.unused += (name for name in ("biography", "nuyen") if at(system, name))
