"""Chummer's saves for Shadowrun 4."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from engine.core.text import quote, some_of
from engine.sheets import chummer_spells, chummer_weapons, elements
from engine.sheets.chummer_weapons import Bearer
from engine.sheets.draft import Draft, NotASheet, label, whole
from engine.sheets.elements import is_on, number_of, text_of
from engine.systems.sr4.sheet import ATTRIBUTE_NAMES, SKILL_NAMES, TRAITS

# The entries of sheet text that one kind of improvement gives outright.
_IMPROVED = {
    "PhysicalCM": "extra boxes",
    "StunCM": "extra stun boxes",
    "CMOverflow": "extra overflow",
    "DamageResistance": "soak dice",
}
# Improvements that bear on a fight, and that the bot does not run.
_NOTED = {
    "DrainResistance": "Drain resistance",
    "MovementPercent": "Movement in percent",
    "SpellCategory": "Dice for spells",
    "ThrowRange": "Strength for throwing range",
    "Composure": "Composure",
}
_FEATURES = {
    "qualities/quality": "",
    "powers/power": "",
    "critterpowers/critterpower": "",
    "cyberwares//cyberware": "",
    "martialarts/martialart": "",
    "martialarts//martialartadvantage": "",
    "martialartmaneuvers/martialartmaneuver": "",
    "metamagics/metamagic": "",
    "spirits/spirit": "spirit",
    "foci/focus": "",
    "vehicles/vehicle": "vehicle",
    "vehicles//weapon": "mounted",
}
_FIGHTING_GEAR = re.compile(
    r"ammo|ammunition|drug|toxin|chemical|compound|patch|foci|focus|explosive|medkit|biotech"
    r"|flare comp|magnification|ultrasound|radar",
    re.IGNORECASE,
)
_IDLE = ("contacts", "lifestyles", "techprograms", "description", "background", "notes")


class _Improvements:
    """What a save's implants, powers and qualities change, by kind."""

    def __init__(self, root: Element) -> None:
        self._by_kind: dict[str, list[Element]] = {}
        for each in root.iterfind("improvements/improvement"):
            if is_on(each, "enabled"):
                self._by_kind.setdefault(text_of(each, "improvementttype"), []).append(each)

    def of(self, kind: str) -> list[Element]:
        return self._by_kind.get(kind, [])

    def total(self, kind: str, but_from: frozenset[str] = frozenset()) -> int:
        """Add a kind up. Of those that share a `unique`, only the highest counts."""
        best: dict[object, int] = {}
        for each in self.of(kind):
            if text_of(each, "sourcename") not in but_from:
                value = number_of(each, "val") * (number_of(each, "rating") or 1)
                shared = text_of(each, "unique") or id(each)
                best[shared] = max(value, best.get(shared, value))
        return sum(best.values())

    def to_attributes(self, source: str) -> int:
        chosen = (i for i in self.of("Attribute") if text_of(i, "improvementsource") == source)
        return min((number_of(each, "aug") for each in chosen), default=0)


def read(text: str) -> Draft:
    root = elements.parse(text)
    rated = {
        text_of(a, "name").upper(): whole(text_of(a, "totalvalue"))
        for a in root.iterfind("attributes/attribute")
    }
    _check_edition(root, has_body=rated.get("BOD") is not None)
    draft, improved = (
        Draft("sr4", text_of(root, "name") or text_of(root, "alias")),
        _Improvements(root),
    )
    draft.taken = {
        "physical": number_of(root, "physicalcmfilled"),
        "stun": number_of(root, "stuncmfilled"),
    }
    _attributes(root, draft, rated, improved)
    _magic(root, draft, rated.get("MAG"))
    _toughness(root, draft, improved)
    _armor(root, draft, improved)
    exotic = _skills(root, draft, rated, improved)
    chummer_weapons.arm(root, draft, _bearer(root, rated, improved, exotic))
    _notes(root, draft, improved)
    return draft


def _check_edition(root: Element, *, has_body: bool) -> None:
    edition = text_of(root, "gameedition").upper()
    if edition not in ("", "SR4", "SR4A") or root.find("newskills") is not None:
        raise NotASheet(
            f"That is a save for another edition ({edition[:10] or 'SR5'}). "
            "The bot reads Chummer for SR4."
        )
    if root.tag == "chummer":
        raise NotASheet("That is one of Chummer's tables. A GM can `/compendium import` it.")
    if root.tag != "character" or not has_body:
        raise NotASheet("That XML is no Chummer character: it has no attributes.")


def _attributes(
    root: Element, draft: Draft, rated: dict[str, int | None], improved: _Improvements
) -> None:
    # Chummer takes spent Edge off the attribute itself.
    if (spent := improved.to_attributes("EdgeUse")) < 0 and (left := rated.get("EDG")) is not None:
        rated["EDG"] = left - spent
        draft.warnings.append(f"{-spent} Edge is spent in the file, and is back here.")
    for short, rating in rated.items():
        if name := ATTRIBUTE_NAMES.exact(short):
            draft.rate(name, rating, low=int(name != "edge"))
    if burden := improved.to_attributes("ArmorEncumbrance"):
        draft.warnings.append(
            f"Agility and Reaction hold Chummer's {burden} for heavy armor. The house rules have "
            "their own penalty, so you may want them back."
        )
    passes = 1 + improved.total("InitiativePass") + improved.total("InitiativePassAdd")
    if passes > 4:
        draft.warnings.append(f"The file gives {passes} passes, and 4 is the most.")
    draft.rate("passes", min(4, passes), low=1)
    if bonus := improved.total("Initiative"):
        draft.rate("initiative", (rated.get("REA") or 0) + (rated.get("INT") or 0) + bonus, low=1)
    metatype, senses = text_of(root, "metatype").lower(), " ".join(_senses(root)).lower()
    draft.entries += some_of(
        metatype in TRAITS.metatypes and metatype,
        bool(improved.of("Smartlink") or "smartlink" in senses) and "smartlink",
        bool(re.search("low.light", senses)) and "low-light",
        "thermographic" in senses and "thermographic",
    )
    draft.rate("extra reach", max(0, improved.total("Reach") - (metatype == "troll")))
    if metatype not in TRAITS.metatypes:
        draft.note(text_of(root, "metatype"))
    if text_of(root, "resenabled").lower() == "true":
        draft.note("Resonance", rated.get("RES"))


def _magic(root: Element, draft: Draft, rating: int | None) -> None:
    if text_of(root, "magenabled").lower() == "true":
        draft.rate("magic", rating)
    if (essence := text_of(root, "totaless").replace(",", ".")) not in ("", "6"):
        draft.extras.append(f"essence {essence[:6]}")
    if (tradition := text_of(root, "tradition").lower()) in ("hermetic", "shamanic"):
        draft.entries.append(tradition)
    elif tradition:
        draft.note("Tradition", text_of(root, "tradition"))
    draft.extras += map(chummer_spells.entry, root.iterfind("spells/spell"))


def _senses(root: Element) -> Iterator[str]:
    for part in (each for each in root if each.tag != "vehicles"):
        for node in part.iter():
            if node.tag in ("cyberware", "gear", "quality", "power", "critterpower"):
                yield f"{text_of(node, 'name')} {text_of(node, 'extra')}"


def _toughness(root: Element, draft: Draft, improved: _Improvements) -> None:
    for kind, entry in _IMPROVED.items():
        # Even a 0 is stated, so that a trait of the same name does not add to it.
        total = improved.total(kind)
        draft.rate(entry, total, low=min(0, total) if kind == "DamageResistance" else 0)
    step, offset = improved.total("CMThreshold"), improved.total("CMThresholdOffset")
    names = (text_of(node, "name") for node in root.iterfind("qualities/quality"))
    # Old saves keep High Pain Tolerance as a longer step.
    if step > 0 and not offset and any("Pain Tolerance" in name for name in names):
        step, offset = 0, step
    draft.rate("pain tolerance", offset)
    draft.rate("wound step", 3 + step, low=1)


def _armor(root: Element, draft: Draft, improved: _Improvements) -> None:
    powers = list(root.iterfind("critterpowers/critterpower"))
    hardened = [each for each in powers if text_of(each, "name").startswith("Hardened Armor")]
    ratings = {
        int(n) for each in hardened for n in re.findall("[0-9]{1,3}", text_of(each, "extra"))
    }
    if ratings:
        draft.rate("hardened armor", min(ratings))
    if hardened and len(ratings) != 1:
        taken = f"is read as {min(ratings)}" if ratings else "is not counted"
        draft.warnings.append(f"Hardened Armor has no single rating in the file, and {taken}.")
    counted = frozenset(filter(None, (text_of(each, "guid") for each in hardened if ratings)))
    ballistic, impact = (improved.total(f"{s}Armor", counted) for s in ("Ballistic", "Impact"))
    draft.entries.append(f"armor {_worn(root, 'b')}/{_worn(root, 'i')}")
    if ballistic or impact:
        draft.entries.append(f"trait Built-in armor (armor {ballistic:+}/{impact:+})")
    for piece in root.iterfind("armors/armor"):
        draft.note(text_of(piece, "name"), "" if is_on(piece, "equipped") else "(not worn)")
        for mod in piece.iterfind("armormods/armormod"):
            draft.note(text_of(mod, "name"), _rank(mod))


def _worn(root: Element, side: str) -> int:
    """Count the best piece and all that add. Clothing that adds is summed apart, as one piece."""
    best, added, clothing = 0, 0, 0
    for piece in (each for each in root.iterfind("armors/armor") if is_on(each, "equipped")):
        mods = (mod for mod in piece.iterfind("armormods/armormod") if is_on(mod, "equipped"))
        rating = number_of(piece, side) + sum(number_of(mod, side) for mod in mods)
        if not text_of(piece, side).startswith("+"):
            best = max(best, rating)
        elif text_of(piece, "category") == "Clothing":
            clothing += rating
        else:
            added += rating
    return max(0, max(best, clothing) + added)


def _skill_name(text: str) -> str:
    return " ".join(re.sub(r"[0-9/+]", " ", label(text)).lower().split())


def _skills(
    root: Element, draft: Draft, rated: dict[str, int | None], improved: _Improvements
) -> dict[str, str]:
    """Add the skills. Return the exotic ones, by the name of the weapon that each is for."""
    exotic, wounds = {}, improved.total("ConditionMonitor")
    for skill in (each for each in root.iterfind("skills/skill") if number_of(each, "rating") > 0):
        typed, spec, rating = (
            text_of(skill, "name"),
            text_of(skill, "spec"),
            number_of(skill, "rating"),
        )
        name, linked = _skill_name(typed), text_of(skill, "attribute").upper()
        if name.startswith("exotic") and spec:
            name = exotic[label(spec).lower()] = f"exotic {_skill_name(spec)}"
            spec = ""
        attribute, pool = ATTRIBUTE_NAMES.exact(linked), whole(text_of(skill, "totalvalue"))
        if text_of(skill, "knowledge").lower() == "true":
            draft.unused.append("knowledge skills")
        elif not (SKILL_NAMES.exact(name) or attribute):
            draft.note(typed, rating, spec and f"({spec})")
        else:
            counted = attribute or linked == "MAG"
            bonus = 0 if pool is None or not counted else pool - rating - (rated.get(linked) or 0)
            if bonus < min(0, wounds):
                draft.warnings.append(f"{quote(typed)} has {bonus} dice in the file, but not here.")
            entry = f"{name} {rating} +{bonus}" if bonus > 0 else f"{name} {rating}"
            draft.extras.append(entry if SKILL_NAMES.exact(name) else f"{entry} ({attribute})")
            draft.extras += some_of(label(spec) and f"specialisation {name} ({label(spec)})")
    return exotic


def _bearer(
    root: Element, rated: dict[str, int | None], improved: _Improvements, exotic: dict[str, str]
) -> Bearer:
    by_category: dict[str, int] = {}
    for each in improved.of("WeaponCategoryDV"):
        category = text_of(each, "improvedname")
        by_category[category] = by_category.get(category, 0) + number_of(each, "val")
    return Bearer(
        strength=rated.get("STR") or 3,
        unarmed_dv=improved.total("UnarmedDV"),
        unarmed_ap=improved.total("UnarmedAP"),
        killing_hands=bool(improved.of("UnarmedDVPhysical")),
        throwing_strength=improved.total("ThrowSTR"),
        dv_by_category=by_category,
        exotic_skills=exotic,
        loads={text_of(item, "guid"): text_of(item, "name") for item in root.iter("gear")},
        stocks={text_of(item, "name"): number_of(item, "qty") for item in root.iter("gear")},
    )


def _rank(node: Element) -> int:
    """Return a rating that says something. Chummer gives 1 to what has no levels."""
    rating = number_of(node, "rating") or number_of(node, "force")
    levelled = is_on(node, "levels") and text_of(node, "maxrating") not in ("0", "1")
    return rating if levelled else 0


def _notes(root: Element, draft: Draft, improved: _Improvements) -> None:
    for path, kind in _FEATURES.items():
        for node in root.iterfind(path):
            extra = text_of(node, "extra")
            draft.note(kind, text_of(node, "name"), _rank(node), extra and f"({extra})")
    for kind, name in _NOTED.items():
        if total := improved.total(kind):
            draft.note(name, f"{total:+}")
    for each in root.iterfind("improvements/improvement"):
        draft.note(text_of(each, "customname"))
    draft.unused += (
        name.removeprefix("tech")
        for name in _IDLE
        if (held := root.find(name)) is not None and (len(held) or text_of(root, name))
    )
    weapons = {text_of(each, "name") for each in root.iter("weapon")}
    top = set(root.iterfind("gears/gear"))
    for item in (each for part in root if part.tag != "vehicles" for each in part.iter("gear")):
        name = text_of(item, "name")
        if name not in weapons and _FIGHTING_GEAR.search(f"{name} {text_of(item, 'category')}"):
            draft.note(name, _rank(item))
        elif item in top and name not in weapons:
            draft.unused.append(name)
