"""Reading a sheet from text, and showing one."""

from pydantic import JsonValue

from engine.core.game import Reading
from engine.core.names import key
from engine.core.text import dotted, some_of
from engine.systems.sr4 import weapon_text
from engine.systems.sr4.sheet import (
    SPECIALISED,
    STATS,
    TRAITS,
    Sheet,
)
from engine.systems.sr4.sheet_reader import Reader, spell_entry
from engine.systems.sr4.state import Fighter

STOCK = Reader.stock


def read(text: str, base: Sheet | None = None) -> Reading:
    """Read sheet text with the packaged tables."""
    return Reader.parse(text, base)


def lines(fighter: Fighter) -> tuple[str, ...]:
    sheet = fighter.sheet
    armor, weapons = "Armor {}/{}".format(*sheet.total_armor), map(weapon_text.write, sheet.weapons)
    if sheet.kind == "barrier":
        return (f"Barrier, rating {sheet.structure}",)
    if sheet.kind == "vehicle":
        return (
            dotted("Vehicle", f"Body {sheet.body}", armor, *STATS.shown(sheet)),
            *weapons,
            *sheet.extra_lines(),
        )
    skills = (
        f"{name.title()} {rating}"
        + (f" {n:+}" if (n := sheet.bonus_dice.get(name)) else "")
        + (f" ({s.title()} +{SPECIALISED})" if (s := sheet.specialisations.get(name)) else "")
        for name, rating in sheet.skills.items()
    )
    short = {
        name: name.title() if key(name) == "edge" else name[:3].title()
        for name in TRAITS.attributes
    }
    return some_of(
        dotted(*(f"{label} {sheet.attribute(name)}" for name, label in short.items())),
        dotted(f"Initiative {sheet.initiative}", f"Passes {sheet.passes}", armor),
        dotted(*skills),
        dotted(
            sheet.metatype != "human" and sheet.metatype,
            sheet.smartlink and "smartlink",
            *sorted(sheet.eyes),
            *STATS.shown(sheet),
        ),
        dotted(
            bool(sheet.force) and f"Force {sheet.force} spirit, immune to normal weapons",
            sheet.essence != 6 and f"Essence {sheet.essence:g}",
            bool(sheet.magic) and f"Magic {sheet.magic}",
            *_gifts(sheet),
        ),
        bool(sheet.spells) and "Spells: " + ", ".join(map(spell_entry, sheet.spells)),
        *weapons,
        *sheet.extra_lines(),
    )


def _gifts(sheet: Sheet) -> tuple[str, ...]:
    return some_of(sheet.tradition, sheet.rigger and "rigger", sheet.critter and "critter")


def write(sheet: Sheet) -> list[str]:
    sheet = sheet.before_traits()

    def skill(name: str, rating: int) -> str:
        bonus, linked = sheet.bonus_dice.get(name), sheet.own_skills.get(name)
        return f"{name} {rating}" + f" +{bonus}" * bool(bonus) + f" ({linked})" * bool(linked)

    return [
        *some_of(
            sheet.kind == "vehicle" and "vehicle",
            sheet.kind == "barrier" and f"barrier {sheet.structure}",
        ),
        *STATS.write(sheet),
        *some_of(sheet.metatype, sheet.smartlink and "smartlink"),
        *sheet.vision,
        *_gifts(sheet),
        *(f"spell {spell_entry(spell)}" for spell in sheet.spells),
        *(skill(*each) for each in sheet.skills.items()),
        *(f"specialisation {skill} ({name})" for skill, name in sheet.specialisations.items()),
        "armor {}/{}".format(*sheet.armor),
        *map(weapon_text.entry, sheet.weapons),
        *sheet.extra_entries(),
    ]


def facts(fighter: Fighter) -> dict[str, JsonValue]:
    sheet = fighter.sheet
    harms = ((weapon, weapon.harm(sheet.attribute("strength"))) for weapon in sheet.weapons)
    counted = (
        *some_of(sheet.smartlink and "smartlink"),
        *sorted(sheet.eyes),
        *STATS.shown(sheet),
        *_gifts(sheet),
        *(f"{skill} ({name}) +{SPECIALISED}" for skill, name in sheet.specialisations.items()),
    )
    return {
        "attributes": {name: sheet.attribute(name) for name in TRAITS.attributes},
        "skills": dict(sheet.skills),
        "weapons": [
            {
                "name": w.name,
                "damage": harm.code,
                "ap": harm.ap,
                "mode": "/".join(w.modes),
                "ammo": w.ammo,
                "loaded": None if w.loaded_with == "regular" else w.loaded_with,
                "compensation": w.compensation,
                "skill": w.uses,
            }
            for w, harm in harms
        ],
        "initiative": sheet.initiative,
        "passes": sheet.passes,
        "armor": list(sheet.total_armor),
        "soak": sheet.body + sheet.soak_dice,
        "essence": sheet.essence,
        "magic": sheet.magic,
        **sheet.extra_facts(counted, map(spell_entry, sheet.spells)),
    }
