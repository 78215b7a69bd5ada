"""Reading a sheet from text, with its defaults and warnings, and showing one."""

from collections.abc import Iterator

from pydantic import JsonValue

from engine.core.game import Reading
from engine.core.text import dotted, listing, some_of, split
from engine.kit import sheet_text
from engine.systems.sr2 import spells, weapon_text
from engine.systems.sr2.sheet import TRAITS, Sheet
from engine.systems.sr2.sheet_reader import Reader
from engine.systems.sr2.state import Fighter

EXAMPLE = "body 5, firearms 4, armor 5/3, weapon Ares Predator"
STOCK = sheet_text.load_stock("sr2")
_BLANK = Sheet(skills={}, bonus_dice={})


def read(text: str, base: Sheet | None = None) -> Reading:
    """A stock fighter's name replaces `base`, and the other entries change it."""
    stock, entries = sheet_text.entries(text, STOCK, keep_whole=weapon_text.is_gun)
    if stock:
        base = Reader(_BLANK).read(split(stock.stats))
    reader = Reader(base or _BLANK)
    sheet = reader.finish(entries, EXAMPLE, on_stock=stock is not None)
    sheet_text.check_size(
        spells=sheet.spells,
        guns=sheet.weapons,
        skills=sheet.skills | sheet.bonus_dice,
        notes=sheet.notes,
    )
    assumed = (*([] if base else _defaults(reader)), *reader.notes.assumed)
    return Reading(sheet, assumed, (*reader.notes.warnings, *_doubts(reader)))


def _defaults(reader: Reader) -> list[str]:
    missing = [name.title() for name in TRAITS.attributes if name not in reader.stated]
    defaults = {
        f"{listing(missing)} 3": missing,
        "one initiative die": not reader.stated & {"stated_dice", "wired_reflexes"},
        "no skills": not reader.sheet.skills,
        "no armor": "armor" not in reader.stated,
        "no gun": not reader.weapons,
    }
    return [text for text, applies in defaults.items() if applies]


def _doubts(reader: Reader) -> Iterator[str]:
    """Entries that were understood, and may not do what was meant."""
    sheet, stated = reader.sheet, reader.stated
    moved = stated & {"quickness", "intelligence"} and "stated_reaction" not in stated
    if sheet.stated_reaction is not None and (moved or "wired_reflexes" in stated):
        yield f"Reaction stays {sheet.reaction}, as stated. Give `reaction` anew to change it."
    if sheet.stated_dice is not None and "wired_reflexes" in stated:
        yield f"Initiative dice stay {sheet.stated_dice}, as stated."
    if sheet.stated_pool is not None and "armor" in stated and sheet.but(stated_pool=None).burden:
        yield f"Combat Pool stays {sheet.stated_pool}, as stated: heavy armor takes nothing off."
    if "body" in reader.augmented and sheet.dermal_plating:
        yield f"Dermal plating is added to Body {sheet.body}. Leave it out if that holds it."
    if "firearms" in {sheet.skill_for(gun) for gun in reader.weapons} - sheet.skills.keys():
        yield "Without Firearms, shots roll Quickness at +4. Add it like `firearms 4`."


def _armor(sheet: Sheet) -> str:
    armor = sheet.armor
    return f"{'heavy armor' if armor.heavy else 'armor'} {armor.ballistic}/{armor.impact}"


def _rating(sheet: Sheet, attribute: str) -> str:
    if attribute == "body" and sheet.natural_body:
        return f"{sheet.natural_body} ({sheet.body})"
    return str(sheet.attribute(attribute))


def lines(sheet: Sheet) -> tuple[str, ...]:
    attributes = (f"{name[:3].title()} {sheet.attribute(name)}" for name in TRAITS.attributes)
    skills = (
        f"{name.title()} {rating}" + (f" +{n}" if (n := sheet.bonus_dice.get(name)) else "")
        for name, rating in sheet.skills.items()
    )
    found = (
        dotted(*attributes),
        dotted(
            f"Initiative {sheet.reaction}+{sheet.initiative_dice}D6",
            f"Combat Pool {sheet.combat_pool}"
            + (f" (heavy armor -{sheet.burden})" if sheet.burden else ""),
            _armor(sheet).capitalize(),
        ),
        dotted(*skills),
        dotted(
            sheet.metatype if sheet.metatype != "human" else None,
            sheet.sight,
            *sheet.eyes,
            f"wired reflexes {sheet.wired_reflexes}" if sheet.wired_reflexes else None,
            f"dermal plating {sheet.dermal_plating}" if sheet.dermal_plating else None,
        ),
        dotted(
            sheet.essence != 6 and f"Essence {sheet.essence:g}",
            bool(sheet.magic) and f"Magic {sheet.magic}",
            bool(sheet.mpcp) and f"MPCP {sheet.mpcp}",
            sheet.rigger and "rigger",
            sheet.never_surprised and "never surprised",
        ),
        "Spells: " + ", ".join(map(spells.write, sheet.spells)) if sheet.spells else "",
        *map(weapon_text.write, sheet.weapons),
        f"Noted, with no effect here: {', '.join(sheet.notes)}" if sheet.notes else "",
    )
    return tuple(line for line in found if line)


def write(sheet: Sheet) -> list[str]:
    stated = {
        "reaction": sheet.stated_reaction,
        "initiative dice": sheet.stated_dice,
        "wired reflexes": sheet.wired_reflexes or None,
        "dermal plating": sheet.dermal_plating or None,
        "combat pool": sheet.stated_pool,
        "magic": sheet.stated_magic,
        "karma": sheet.stated_karma,
        "mpcp": sheet.mpcp or None,
        "magic pool": sheet.stated_magic_pool,
        "hacking pool": sheet.stated_hacking_pool,
        "control pool": sheet.stated_control_pool,
        "essence": f"{sheet.essence:g}" if sheet.essence != 6 else None,
    }
    return [
        *(f"{name} {_rating(sheet, name)}" for name in TRAITS.attributes),
        *(f"{name} {value}" for name, value in stated.items() if value is not None),
        *some_of(bool(sheet.reaction_bonus) and f"reaction +{sheet.reaction_bonus}"),
        *(f"{name} {rating}" for name, rating in sheet.skills.items()),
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
        *(f"weapon {weapon_text.write(weapon)}" for weapon in sheet.weapons),
        *sheet.notes,
    ]


def facts(fighter: Fighter) -> dict[str, JsonValue]:
    sheet = fighter.sheet
    return {
        "attributes": {name: sheet.attribute(name) for name in (*TRAITS.attributes, "reaction")},
        "skills": dict(sheet.skills),
        "weapons": [
            {
                "name": w.name,
                "damage": str(w.code(sheet.strength)),
                "mode": "/".join(w.modes),
                "ammo": w.ammo,
            }
            for w in sheet.weapons
        ],
        "initiative": sheet.reaction,
        "initiative_dice": sheet.initiative_dice,
        "combat_pool": sheet.combat_pool,
        "armor": [sheet.armor.ballistic, sheet.armor.impact],
    }
