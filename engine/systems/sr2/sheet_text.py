"""Reading a sheet from text, with its defaults and warnings, and showing one."""

from pydantic import JsonValue

from engine.core.game import Reading
from engine.core.text import dotted, some_of
from engine.systems.sr2 import spells, weapon_text
from engine.systems.sr2.sheet import STATS, TRAITS, Sheet
from engine.systems.sr2.sheet_reader import Reader
from engine.systems.sr2.state import Fighter

STOCK = Reader.stock


def read(text: str, base: Sheet | None = None) -> Reading:
    """Read sheet text with the packaged tables."""
    return Reader.parse(text, base)


def _armor(sheet: Sheet) -> str:
    armor = sheet.armor
    return f"{'heavy armor' if armor.heavy else 'armor'} {armor.ballistic}/{armor.impact}"


def lines(sheet: Sheet) -> tuple[str, ...]:
    attributes = (f"{name[:3].title()} {sheet.attribute(name)}" for name in TRAITS.attributes)
    skills = (
        f"{name.title()} {rating}" + (f" {n:+}" if (n := sheet.bonus_dice.get(name)) else "")
        for name, rating in sheet.skills.items()
    )
    found = (
        dotted("Vehicle", f"Body {sheet.body}") if sheet.vehicle else dotted(*attributes),
        dotted(
            f"Initiative {sheet.reaction + sheet.initiative_bonus}+{sheet.initiative_dice}D6",
            not sheet.vehicle
            and f"Combat Pool {sheet.combat_pool}"
            + (f" (heavy armor -{sheet.burden})" if sheet.burden else ""),
            _armor(sheet).capitalize(),
        ),
        dotted(*skills),
        dotted(
            sheet.metatype if sheet.metatype != "human" else None,
            sheet.sight,
            *sheet.eyes,
            *STATS.shown(sheet),
        ),
        dotted(
            bool(sheet.force) and f"Force {sheet.force} spirit, immune to normal weapons",
            sheet.kind == "critter" and "critter",
            sheet.essence != 6 and f"Essence {sheet.essence:g}",
            bool(sheet.magic) and f"Magic {sheet.magic}",
            bool(sheet.mpcp) and f"MPCP {sheet.mpcp}",
            sheet.rigger and "rigger",
            sheet.never_surprised and "never surprised",
        ),
        "Spells: " + ", ".join(map(spells.write, sheet.spells)) if sheet.spells else "",
        *map(weapon_text.write, sheet.weapons),
        *sheet.extra_lines(),
    )
    return tuple(line for line in found if line)


def write(sheet: Sheet) -> list[str]:
    sheet = sheet.before_traits()
    body, *others = STATS.write(sheet)
    return [
        *some_of(sheet.kind != "person" and sheet.kind),
        f"body {sheet.natural_body} ({sheet.body})" if sheet.natural_body else body,
        *others,
        *some_of(bool(sheet.reaction_bonus) and f"reaction +{sheet.reaction_bonus}"),
        *(f"{s} {n}" if s in TRAITS.skills else f"skill {s} {n}" for s, n in sheet.skills.items()),
        *(f"{name} +{dice}" for name, dice in sheet.bonus_dice.items()),
        _armor(sheet),
        *some_of(
            sheet.metatype,
            sheet.sight,
            sheet.rigger and "rigger",
            sheet.never_surprised and "combat sense",
        ),
        *sheet.vision,
        *(f"spell {spells.write(spell)}" for spell in sheet.spells),
        *map(weapon_text.entry, sheet.weapons),
        *sheet.extra_entries(),
    ]


def facts(fighter: Fighter) -> dict[str, JsonValue]:
    sheet = fighter.sheet
    counted = some_of(
        sheet.sight,
        *sheet.eyes,
        *STATS.shown(sheet),
        sheet.rigger and "rigger",
        sheet.never_surprised and "combat sense",
    )
    return {
        "attributes": {name: sheet.attribute(name) for name in (*TRAITS.attributes, "reaction")},
        "skills": dict(sheet.skills),
        "weapons": [
            {
                "name": w.name,
                "damage": str(w.code(sheet.strength)),
                "mode": "/".join(w.modes),
                "ammo": w.ammo,
                "loaded": None if w.loaded_with == "regular" else w.loaded_with,
                "ranges": list(w.ranges(sheet.strength)),
                "skill": sheet.skill_for(w),
            }
            for w in sheet.weapons
        ],
        "initiative": sheet.reaction + sheet.initiative_bonus,
        "essence": sheet.essence,
        "magic": sheet.magic,
        "initiative_dice": sheet.initiative_dice,
        "combat_pool": sheet.combat_pool,
        "armor": [sheet.armor.ballistic, sheet.armor.impact],
        **sheet.extra_facts(counted, map(spells.write, sheet.spells)),
    }
