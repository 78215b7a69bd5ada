"""Chummer's saves for Shadowrun 4."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from engine.core.text import quote, some_of
from engine.sheets.draft import Draft, NotASheet, label, whole, words
from engine.systems.sr4.gear import CLASSES, MODES
from engine.systems.sr4.sheet import ATTRIBUTE_NAMES, SKILL_NAMES, TRAITS

MAX_DEPTH = 60
# The parser copies a namespace into the name of every element in it.
_LONG_NAMESPACE = re.compile(r"""xmlns(?::[^\s=:]*+)?\s*+=\s*+(?:"[^"]{200}|'[^']{200})""")
_CLASSES = {
    "holdouts": "hold-out",
    "sports rifles": "sport rifle",
    "battle rifles": "assault rifle",
    "submachine guns": "SMG",
    "assault cannons": "cannon",
    "bows": "bow",
    "crossbows": "bow",
    "throwing weapons": "thrown",
}


def _text(node: Element, path: str) -> str:
    return words(node.findtext(path))


def _number(node: Element, path: str) -> int:
    return whole(_text(node, path)) or 0


def _on(node: Element, path: str) -> bool:
    """What is not said to be off is on."""
    return _text(node, path).lower() != "false"


def _parsed(text: str) -> Element:
    if _LONG_NAMESPACE.search(text):
        raise NotASheet("That XML is no Chummer character: it declares too long a namespace.")
    try:
        root = fromstring(re.sub(r"^<\?xml.*?\?>", "", text, flags=re.DOTALL), forbid_dtd=True)
    except DefusedXmlException:
        raise NotASheet(
            "That XML declares entities or a document type, which is not allowed."
        ) from None
    except (ParseError, ValueError) as error:
        raise NotASheet(f"That XML is cut short or damaged: {error}.") from None
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node]
        for node in level:
            node.tag = node.tag.lower()
    if level:
        raise NotASheet("That file is nested too deeply to be a character.")
    return root


def read(text: str) -> Draft:
    root = _parsed(text)
    rated = {
        _text(a, "name").upper(): whole(_text(a, "totalvalue"))
        for a in root.iterfind("attributes/attribute")
    }
    edition = _text(root, "gameedition").upper()
    if edition not in ("", "SR4", "SR4A") or root.find("newskills") is not None:
        raise NotASheet(
            f"That is a save for another edition ({edition[:10] or 'SR5'}). "
            "The bot reads Chummer for SR4."
        )
    if root.tag.lower() != "character" or rated.get("BOD") is None:
        raise NotASheet("That XML is no Chummer character: it has no attributes.")
    draft = Draft("sr4", _text(root, "name") or _text(root, "alias"))
    for short, rating in rated.items():
        if name := ATTRIBUTE_NAMES.exact(short):
            draft.rate(name, rating, low=int(name != "edge"))
    _traits(root, draft, rated)
    for skill in root.iterfind("skills/skill"):
        _skill(skill, draft, rated)
    gear = {_text(item, "guid"): _weapon_bonus(item) for item in root.iter("gear")}
    for weapon in root.iterfind("weapons/weapon"):
        _weapon(weapon, gear.get(_text(weapon, "ammoloaded")), draft, rated.get("STR") or 3)
    draft.taken = {
        "physical": _number(root, "physicalcmfilled"),
        "stun": _number(root, "stuncmfilled"),
    }
    return draft


def _improved(root: Element, *kinds: str) -> int:
    """Of the improvements that share a `unique`, only the highest counts."""
    best: dict[object, int] = {}
    for each in root.iterfind("improvements/improvement"):
        if (kind := _text(each, "improvementttype")) in kinds and _on(each, "enabled"):
            value = _number(each, "val") * (_number(each, "rating") or 1)
            shared = (kind, _text(each, "unique") or id(each))
            best[shared] = max(value, best.get(shared, value))
    return sum(best.values())


def _traits(root: Element, draft: Draft, rated: dict[str, int | None]) -> None:
    passes = 1 + _improved(root, "InitiativePass", "InitiativePassAdd")
    if passes > 4:
        draft.warnings.append(f"The file gives {passes} passes, and 4 is the most.")
    draft.rate("passes", min(4, passes), low=1)
    if bonus := _improved(root, "Initiative"):
        draft.rate("initiative", (rated.get("REA") or 0) + (rated.get("INT") or 0) + bonus, low=1)
    draft.rate("extra boxes", _improved(root, "PhysicalCM"))
    draft.entries.append(
        f"armor {_armor(root, 'b', 'BallisticArmor')}/{_armor(root, 'i', 'ImpactArmor')}"
    )
    kinds = {_text(each, "improvementttype") for each in root.iterfind("improvements/improvement")}
    parts = " ".join(
        _text(node, "name") for tag in ("cyberware", "gear", "quality") for node in root.iter(tag)
    ).lower()
    metatype = _text(root, "metatype").lower()
    draft.entries += some_of(
        metatype in TRAITS.metatypes and metatype,
        "Smartlink" in kinds and "smartlink",
        bool(re.search("low.light", parts)) and "low-light",
        "thermographic" in parts and "thermographic",
    )


def _armor(root: Element, side: str, improvement: str) -> int:
    """The best piece and all that add. Clothing that adds is summed apart, as one piece."""
    best, added, clothing = 0, 0, 0
    for piece in (each for each in root.iterfind("armors/armor") if _on(each, "equipped")):
        mods = (mod for mod in piece.iterfind("armormods/armormod") if _on(mod, "equipped"))
        rating = _number(piece, side) + sum(_number(mod, side) for mod in mods)
        if not _text(piece, side).startswith("+"):
            best = max(best, rating)
        elif _text(piece, "category") == "Clothing":
            clothing += rating
        else:
            added += rating
    return max(0, max(best, clothing) + added + _improved(root, improvement))


def _skill(skill: Element, draft: Draft, rated: dict[str, int | None]) -> None:
    rating, linked = _number(skill, "rating"), _text(skill, "attribute").upper()
    if rating <= 0 or _text(skill, "knowledge").lower() == "true":
        return
    name, attribute = (
        re.sub("[0-9/]", " ", label(_text(skill, "name"))).lower(),
        ATTRIBUTE_NAMES.exact(linked),
    )
    bonus = _number(skill, "totalvalue") - rating - (rated.get(linked) or 0)
    entry = f"{name} {rating}" + f" +{bonus}" * (bonus > 0)
    if SKILL_NAMES.exact(name):
        draft.entries.append(entry)
    elif attribute:
        draft.extras.append(f"{entry} ({attribute})")
    else:
        draft.warnings.append(
            f"The skill {quote(name)} is skipped: it rolls {linked or 'no attribute'}."
        )


def _damage(text: str, strength: int) -> tuple[str, int, str] | None:
    """`Str/2` or nothing, the number, and `P`, `S` or `S(e)`."""
    plain = text.upper().replace(" ", "")
    found = re.match(
        r"\(?(?:\(?(STR/2)\)?|MIN\(STR,([0-9]{1,2})\)|(STR))?([+-]?[0-9]{1,2})?\)?([PS])(\(E\))?",
        plain,
    )
    if not found or not any(found.groups()[:4]):
        return None
    base = min(strength, int(found[2])) if found[2] else strength * bool(found[3])
    return "Str/2" if found[1] else "", base + int(found[4] or 0), found[5] + "(e)" * bool(found[6])


def _weapon_bonus(ammo: Element) -> dict[str, str]:
    """Read what ammunition changes, once for all the weapons that are loaded with it."""
    bonus = ammo.find("weaponbonus")
    return {} if bonus is None else {node.tag: words(node.text) for node in reversed(bonus)}


def _weapon(weapon: Element, bonus: dict[str, str] | None, draft: Draft, strength: int) -> None:
    name, code = label(_text(weapon, "name")), _text(weapon, "damage")
    if (damage := _damage(code, strength)) is None:
        draft.warnings.append(f"{quote(name)} is skipped: its damage is {quote(code)}.")
        return
    by_strength, dv, track = damage
    ap = whole(_text(weapon, "ap").split("/")[0]) or 0
    if bonus:
        dv, ap = dv + (whole(bonus.get("damage")) or 0), ap + (whole(bonus.get("ap")) or 0)
        track = bonus.get("damagetype") or track
        if replaced := _damage(bonus.get("damagereplace", ""), strength):
            (_, dv, track), ap = replaced, whole(bonus.get("apreplace")) or 0
    details = (
        f"Str/2{dv:+} {track}" if by_strength else f"{dv}{track}",
        f"AP {ap:+}",
        *_details(weapon, name, code, draft),
    )
    draft.extras.append(f"weapon {name} ({', '.join(details)})")


def _details(weapon: Element, name: str, code: str, draft: Draft) -> Iterator[str]:
    category = _text(weapon, "category").lower()
    melee = _text(weapon, "type").lower() == "melee"
    kind = (
        _CLASSES.get(category)
        or CLASSES.exact(category)
        or ("LMG" if "machine gun" in category else None)
    )
    if falloff := re.search(r"\((-[0-9]+/m)\)", code):
        yield falloff[1]
    if falloff or "grenade" in name.lower():
        kind = "grenade"
    if kind or melee:
        yield kind or "blade"
    if melee:
        yield f"reach {max(0, _number(weapon, 'reach'))}"
    if skill := SKILL_NAMES.exact(_text(weapon, "useskill")):
        yield skill
    if modes := [mode for each in _text(weapon, "mode").split("/") if (mode := MODES.exact(each))]:
        yield "/".join(modes)
        yield from _gun(weapon, name, draft)


def _gun(weapon: Element, name: str, draft: Draft) -> Iterator[str]:
    """An old save's `rc` holds the built-in accessories. Brackets mark an unfolded stock."""
    if ammo := re.match(r"([0-9]+)(?:\(\w+\))?(?:x([0-9]+))?", _text(weapon, "ammo")):
        yield f"ammo {int(ammo[1]) * int(ammo[2] or 1)}"
    parts = [
        p
        for path in ("accessories/accessory", "weaponmods/weaponmod")
        for p in weapon.iterfind(path)
        if _on(p, "installed")
    ]
    own = _text(weapon, "rc")
    counted = (p for p in parts if own in ("", "0") or _text(p, "included").lower() != "true")
    ratings = [own, *(_text(part, "rc") for part in counted)]
    yield f"compensation {max(0, sum(whole(each.split('(')[0]) or 0 for each in ratings))}"
    if any("(" in each for each in ratings):
        draft.warnings.append(f"The {name}'s recoil compensation in brackets is not counted.")
    fitted = " ".join((name, *(_text(part, "name") for part in parts))).lower()
    yield from some_of("smartgun" in fitted and "smartgun", "laser sight" in fitted and "laser")
