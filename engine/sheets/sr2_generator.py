"""The Shadowrun Character Generator's files. Their stored Reaction is stale."""

import re

from engine.core.text import some_of
from engine.sheets.draft import Draft, NotASheet, at, count, label, rows, term, words
from engine.sheets.sr2 import (
    ATTRIBUTES,
    add_attributes,
    add_skill,
    add_spell,
    add_traits,
    add_weapon,
    class_of,
)
from engine.systems.sr2.spells import SPELLS

__all__ = ["generator"]

_NOTED = ("cyberware", "bioware", "powers", "foci", "edges", "flaws", "vehicles", "drones")
_FIGHTING_GEAR = re.compile("ammo|ammunition|accessor|explosive|biotech|drug|patch|armor|vision")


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

    rated = {name: count(data, "attributes", name) + added(name) for name in ATTRIBUTES}
    add_attributes(draft, rated, added("reaction"), 1 + added("Initative", "Initiative"))
    implants = [*rows(at(data, "cyberware")), *rows(at(data, "bioware")), *rows(at(data, "powers"))]
    add_traits(
        draft, words(at(data, "race")).lower(), [label(at(each, "name")) for each in implants]
    )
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
    _skills_and_spells(data, draft)
    for item in (each for group in _NOTED for each in rows(at(data, group))):
        draft.note(at(item, "name"), count(item, "rating"))
    for item in (each for each in gear if not at(each, "damage")):
        if _FIGHTING_GEAR.search(term(item, "type")):
            draft.note(at(item, "name"))
        else:
            draft.unused.append(words(at(item, "name")))
    draft.unused += (name for name in ("contacts", "decks", "description") if at(data, name))
    for weapon in (each for each in gear if at(each, "damage")):
        details = [f"reach {count(weapon, 'reach')}", "melee"]
        if at(weapon, "reach") is None:
            ammo = re.match("[0-9]+", words(str(at(weapon, "ammunition") or at(weapon, "ammo"))))
            kind = class_of(at(weapon, "name"), label(at(weapon, "type")))
            details = [
                *some_of(label(at(weapon, "mode")), kind, ammo is not None and f"ammo {ammo[0]}")
            ]
        add_weapon(draft, at(weapon, "name"), at(weapon, "damage"), details)
    return draft


def _skills_and_spells(data: object, draft: Draft) -> None:
    for skill in rows(at(data, "skills")):
        if term(skill, "type") not in ("", "active"):
            draft.unused.append("knowledge skills")
            continue
        add_skill(draft, at(skill, "name"), count(skill, "rating"))
        for chosen in rows(at(skill, "selectedConcentrations")):
            draft.note(at(skill, "name"), f"({label(at(chosen, 'name'))})", count(chosen, "rating"))
    for spell in rows(at(data, "spells")):
        details = some_of(
            "mana" if term(spell, "type") == "m" else "physical",
            term(spell, "duration") == "s" and "sustained",
        )
        name = label(at(spell, "name"))
        add_spell(draft, name, count(spell, "rating"), at(spell, "drain"), details)
        if term(spell, "class") == "c" and not SPELLS.exact(name):
            draft.warnings.append(
                f"The file gives {name} no damage. Add it like `spell {name} 5 (damage S)`, or to "
                "the compendium."
            )
