"""Chummer's weapons, as its saves and its table of weapons hold them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from engine.core.text import quote, some_of
from engine.sheets.draft import Draft, label, whole
from engine.sheets.elements import is_on, number_of, text_of
from engine.systems.sr4.gear import AMMUNITION, CLASSES, MODES, TABLE
from engine.systems.sr4.sheet import SKILL_NAMES

__all__ = ["Bearer", "add", "arm"]

# Chummer's categories of range, where they are not the names of our classes.
_SAME_RANGES = {
    "battle rifles": "assault rifle",
    "throwing weapons": "thrown",
    "thrown knife": "thrown",
    "exotic melee weapons": "blade",
}
_NEAREST_RANGES = {
    "machine gun": "LMG",
    "crossbow": "bow",
    "shuriken": "thrown",
    "launcher": "cannon",
    "mortar": "cannon",
    "vehicle": "cannon",
}
_HEAVY = re.compile("machine gun|launcher|cannon|mortar")
_COUNTED_PARTS = re.compile("smartgun|laser sight", re.IGNORECASE)
_DAMAGE = re.compile(
    r"\(?(?:\(?(STR/2)\)?|MIN\(STR,([0-9]{1,2})\)|(STR))?([+-]?[0-9]{1,2})?\)?([PS])(\(E\))?(\(F\))?"
)


@dataclass(frozen=True)
class Bearer:
    """What a character changes about their weapons. A table's weapons have no bearer."""

    strength: int | None = None
    unarmed_dv: int = 0
    unarmed_ap: int = 0
    killing_hands: bool = False
    throwing_strength: int = 0
    dv_by_category: Mapping[str, int] = field(default_factory=dict)
    exotic_skills: Mapping[str, str] = field(default_factory=dict)
    loads: Mapping[str, str] = field(default_factory=dict)
    """The names of their gear, by the id that a loaded gun gives."""
    stocks: Mapping[str, int] = field(default_factory=dict)
    """How many they have of each piece of gear, by name."""


class _Damage(NamedTuple):
    by_strength: bool
    dv: int
    track: str
    flechette: bool
    rest: str

    def __str__(self) -> str:
        return f"Str/2{self.dv:+} {self.track}" if self.by_strength else f"{self.dv}{self.track}"


def _damage(text: str, strength: int | None) -> _Damage | None:
    plain = text.upper().replace(" ", "")
    found = _DAMAGE.match(plain)
    if not found or not any(found.groups()[:4]) or ((found[2] or found[3]) and strength is None):
        return None
    base = min(strength or 0, int(found[2] or 999)) if found[2] or found[3] else 0
    track = found[5] + ("(e)" if found[6] else "")
    return _Damage(
        bool(found[1]), base + int(found[4] or 0), track, bool(found[7]), plain[found.end() :]
    )


def arm(root: Element, draft: Draft, bearer: Bearer) -> None:
    """Add all the weapons of a save: those carried, those under their barrels, and natural ones."""
    carried = [
        *root.iterfind("weapons/weapon"),
        *root.iterfind("weapons/weapon/underbarrel/weapon"),
    ]
    names = Counter(text_of(weapon, "name") for weapon in carried)
    for weapon in carried:
        paths = ("accessories/accessory", "weaponmods/weaponmod")
        parts = [p for path in paths for p in weapon.iterfind(path) if is_on(p, "installed")]
        add(weapon, parts, draft, bearer)
        name, left = text_of(weapon, "name"), number_of(weapon, "ammoremaining")
        # No rounds left mostly means that it was never loaded.
        if 0 < left < _capacity(weapon, parts) and names[name] == 1:
            draft.taken[f"ammo {label(name)}"] = left
        for part in parts:
            counted = text_of(part, "rc") or number_of(part, "ammobonus")
            if not counted and not _COUNTED_PARTS.search(text_of(part, "name")):
                draft.note(text_of(part, "name"))
    for power in root.iterfind("critterpowers/critterpower"):
        if text_of(power, "name").startswith("Natural Weapon"):
            for attack in text_of(power, "extra").split(";"):
                _natural(attack.strip(), draft, bearer)
    if "Unarmed Attack" not in names and (
        bearer.unarmed_dv or bearer.unarmed_ap or bearer.killing_hands
    ):
        add(_bare_hands(), (), draft, bearer)


def _bare_hands() -> Element:
    hands = Element("weapon")
    fields = {
        "name": "Unarmed Attack",
        "category": "Unarmed",
        "type": "Melee",
        "damage": "(STR/2)S",
    }
    for tag, text in fields.items():
        SubElement(hands, tag).text = text
    return hands


def _natural(text: str, draft: Draft, bearer: Bearer) -> None:
    """Add a critter's attack, which is written like `Bite: DV 5P, AP -1, Reach 1`."""
    found = re.match(r"(?i)(.*?)[:,( ]*(?:\bDV:? ?|(?=\(?STR|[0-9]+[PS]\b))([^,]*)", text)
    if not found or (damage := _damage(found[2], bearer.strength)) is None:
        draft.warnings.append(f"The natural weapon {quote(text)} is skipped: it has no damage.")
        return
    ap = re.search(r"(?i)\bAP:? ?([+-]?[0-9]{1,2})", text)
    reach = re.search(r"(?i)\breach:? ?\+?([0-9])|\+([0-9]) reach", text)
    details = f"{damage}, AP {ap[1] if ap else 0}, reach {(reach[1] or reach[2]) if reach else 0}"
    draft.extras.append(
        f"weapon {label(found[1]) or 'Natural weapon'} ({details}, unarmed, custom)"
    )


def add(weapon: Element, parts: Sequence[Element], draft: Draft, bearer: Bearer) -> None:
    """Add one weapon with its fitted parts, or say why it is left out."""
    name, code = label(text_of(weapon, "name")), text_of(weapon, "damage")
    if (damage := _damage(code, bearer.strength)) is None:
        draft.warnings.append(f"{quote(name)} is skipped: its damage is {quote(code)}.")
        draft.note(name, code and f"({code.strip('()')})" if bearer.strength else "")
        return
    falloff = re.fullmatch(r"\((-[0-9]+)/M\)", damage.rest)
    kind = _class(weapon, name, draft, blast=bool(falloff))
    if damage.rest and not falloff:
        draft.warnings.append(f"The {name}'s damage is {quote(code)}, and only {damage} counts.")
    damage, ap = (
        _improved(weapon, parts, damage, kind, bearer),
        _piercing(weapon, name, damage, draft),
    )
    ap += sum(number_of(part, "apbonus") for part in parts)
    ap += bearer.unarmed_ap if name == "Unarmed Attack" else 0
    modes = "/".join((text_of(weapon, "mode"), *(text_of(part, "addmode") for part in parts)))
    modes = "/".join(dict.fromkeys(filter(None, map(MODES.exact, modes.split("/")))))
    load = _load(weapon, name, draft, bearer) if modes else None
    if damage.flechette and modes and kind != "grenade":
        # Such a gun's numbers hold its flechettes, which the bot adds as ammunition.
        load, shot = "flechette", TABLE.ammunition["flechette"]
        damage, ap = damage._replace(dv=damage.dv - shot.dv), ap - shot.ap
    stock = bearer.stocks.get(text_of(weapon, "name"), 0) if kind == "grenade" else 0
    details = some_of(
        f"{damage}, AP {ap:+}, {kind}",
        falloff is not None and f"{falloff[1]}/m",
        not TABLE.classes[kind].bands and f"reach {max(0, number_of(weapon, 'reach'))}",
        _skill(weapon, name, bearer),
        *(f"one of {label(s)}" for s in (text_of(weapon, "spec"), text_of(weapon, "spec2")) if s),
        *([modes, *_gun(weapon, parts, name, draft)] if modes else [stock > 0 and f"ammo {stock}"]),
        load,
    )
    draft.extras.append(f"weapon {name} ({', '.join(details)}, custom)")


def _class(weapon: Element, name: str, draft: Draft, *, blast: bool) -> str:
    """Return the class. Where none has the weapon's ranges, say which stands in."""
    category = text_of(weapon, "category").lower().removeprefix("cyberware ")
    ranges, skill = text_of(weapon, "range").lower() or category, text_of(weapon, "useskill")
    kind = CLASSES.exact(ranges) or _SAME_RANGES.get(ranges)
    if text_of(weapon, "type").lower() == "melee":
        if kind and not TABLE.classes[kind].bands:
            return kind
        unarmed = skill == "Unarmed Combat" or re.search("(?i)shock hand|bone|unarmed", name)
        return "unarmed" if unarmed else "blade"
    if blast or "grenade" in name.lower():
        thrown = ranges in ("grenades", "gear") and skill in ("", "Throwing Weapons")
        kind, nearest = "grenade" if thrown else None, "grenade"
    else:
        hurled = "thrown" if "STR" in text_of(weapon, "damage") else "grenade"
        usual = "heavy pistol" if MODES.exact(text_of(weapon, "mode")[:2]) else hurled
        nearest = next((k for words, k in _NEAREST_RANGES.items() if words in ranges), usual)
    if kind is None:
        draft.warnings.append(
            f"The {name} is of no class that the bot has, and gets the ranges of: {nearest}. "
            "A detail like `ranges 10/40/80/150` gives it its own."
        )
    return kind or nearest


def _skill(weapon: Element, name: str, bearer: Bearer) -> str | None:
    """Return the skill, where the weapon's class may not tell it."""
    if exotic := bearer.exotic_skills.get(name.lower()):
        return f"skill {exotic}"
    category = text_of(weapon, "category").lower().removeprefix("cyberware ")
    by_class = CLASSES.exact(category)
    return (
        SKILL_NAMES.exact(text_of(weapon, "useskill"))
        or (TABLE.classes[by_class].skill if by_class and text_of(weapon, "range") else None)
        or SKILL_NAMES.exact(category.removesuffix("s") if "exotic" in category else "")
        or ("exotic ranged weapon" if re.search("flame|laser|special", category) else None)
        or ("gunnery" if category == "vehicle weapons" else None)
        or ("heavy weapons" if _HEAVY.search(category) and not by_class else None)
    )


def _improved(
    weapon: Element, parts: Sequence[Element], damage: _Damage, kind: str, bearer: Bearer
) -> _Damage:
    category, skill = text_of(weapon, "category"), text_of(weapon, "useskill")
    kinds = {category, category.removeprefix("Cyberware "), skill} - {""}
    dv = damage.dv + sum(bearer.dv_by_category.get(each, 0) for each in kinds)
    dv += sum(number_of(part, "dvbonus") for part in parts)
    if kind == "thrown" and damage.by_strength and bearer.strength:
        dv += ceil((bearer.strength + bearer.throwing_strength) / 2) - ceil(bearer.strength / 2)
    if text_of(weapon, "name") != "Unarmed Attack":
        return damage._replace(dv=dv)
    track = "P" if bearer.killing_hands else damage.track
    return damage._replace(dv=dv + bearer.unarmed_dv, track=track)


def _piercing(weapon: Element, name: str, damage: _Damage, draft: Draft) -> int:
    text = text_of(weapon, "ap")
    ap = whole(text.split("/")[0]) or 0
    # The house rules give electricity the full armor, so its `-half` needs no word.
    if whole(text) is None and text not in ("", "-") and "(e)" not in damage.track:
        draft.warnings.append(f"The {name}'s AP is {quote(text)}, and counts as {ap}.")
    return ap


def _load(weapon: Element, name: str, draft: Draft, bearer: Bearer) -> str | None:
    if not (loaded := text_of(weapon, "ammoloaded")) or not (ammo := bearer.loads.get(loaded)):
        return None
    if (kind := AMMUNITION.exact(ammo.removeprefix("Ammo: "))) is None:
        kind = AMMUNITION.exact(re.sub("^Ammo: | (?:Rounds|Ammo)$", "", ammo))
    if kind is None and not re.search("(?i)taser|dart|arrow|bolt|cannon", ammo):
        draft.warnings.append(
            f"The {name} is loaded with {quote(ammo)}, which the bot does not run. It fires as "
            "regular ammunition does."
        )
    return kind


def _capacity(weapon: Element, parts: Sequence[Element]) -> int:
    """Count the rounds of `24(c)`, `2x10(c)` or `10(ml)x4`, with any larger clip."""
    text = next(filter(None, (text_of(p, "ammoreplace") for p in parts)), text_of(weapon, "ammo"))
    if not (found := re.match(r"(?:([0-9])x ?)?([0-9]{1,4})(?: ?\(\w+\))?(?:x([0-9]))?", text)):
        return 0
    rounds = int(found[2])
    rounds += ceil(rounds * sum(number_of(part, "ammobonus") for part in parts) / 100)
    added = (p for p in parts if text_of(p, "included").lower() != "true")
    second = any(text_of(part, "name").startswith("Additional Clip") for part in added)
    return max(0, rounds) * (int(found[1] or found[3] or 1) + second)


def _gun(weapon: Element, parts: Sequence[Element], name: str, draft: Draft) -> Iterator[str]:
    yield f"ammo {_capacity(weapon, parts)}"
    own = text_of(weapon, "rc")
    # An old save, which has no `rcgroup`, holds the built-in parts in the weapon's own rating.
    final = own not in ("", "0") and not own.startswith("-")
    fitted = [
        part
        for part in parts
        if text_of(part, "included").lower() != "true"
        or not final
        or part.find("rcgroup") is not None
    ]
    yield f"compensation {max(0, _fixed(own) + _compensation(fitted))}"
    if any("(" in each for each in (own, *(text_of(part, "rc") for part in fitted))):
        draft.warnings.append(
            f"The {name}'s recoil compensation in brackets (a stock or a mount) is not counted."
        )
    names = " ".join((name, *(text_of(part, "name") for part in parts))).lower()
    yield from some_of("smartgun" in names and "smartgun", "laser sight" in names and "laser")


def _fixed(rating: str) -> int:
    return whole(rating.split("(")[0]) or 0


def _compensation(parts: Sequence[Element]) -> int:
    """Add the parts up. Only the best of a group counts, but a sling does with a foregrip."""
    best: dict[object, int] = {}
    for part in parts:
        group, rating = number_of(part, "rcgroup") or id(part), _fixed(text_of(part, "rc"))
        best[group] = max(rating, best.get(group, rating))
    if 1 in best and {"Sling", "Foregrip"} <= {text_of(part, "name") for part in parts}:
        best[1] = max(2, best[1])
    return sum(best.values())
