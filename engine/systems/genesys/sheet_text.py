"""Reading a sheet from text, with its defaults and warnings, and showing one."""

from collections.abc import Iterator

from pydantic import JsonValue

from engine.core.game import Reading
from engine.core.text import dotted, listing, some_of, split
from engine.kit import sheet_text
from engine.systems.genesys import weapon_text
from engine.systems.genesys.sheet import AVERAGE, Sheet
from engine.systems.genesys.sheet_reader import Reader
from engine.systems.genesys.skills import CHARACTERISTICS
from engine.systems.genesys.state import Fighter

EXAMPLE = "agility 3, ranged light 2, soak 3, wounds 12, weapon Heavy pistol"
STOCK = sheet_text.load_stock("genesys")


def read(text: str, base: Sheet | None = None, *, player: bool = False) -> Reading:
    """A stock fighter's name replaces `base`, and the other entries change it."""
    stock, entries = sheet_text.entries(text, STOCK, keep_whole=weapon_text.is_weapon)
    if stock:
        ready = Reader(Sheet()).read(split(stock.stats))
        base = ready.but(size=base.size) if base else ready
    reader = Reader(base or Sheet())
    sheet = reader.finish(entries, EXAMPLE, on_stock=stock is not None)
    sheet_text.check_size(weapons=sheet.weapons, skills=sheet.skills | sheet.own_skills)
    assumed = (*([] if base else _defaults(reader)), *reader.notes.assumed)
    if player and sheet != sheet.as_player():
        unused = "A player character is no minion, rival or nemesis, so that is left out."
        return Reading(sheet.as_player(), assumed, (*reader.notes.warnings, unused))
    return Reading(sheet, assumed, (*reader.notes.warnings, *_doubts(reader)))


def _defaults(reader: Reader) -> tuple[str, ...]:
    sheet = reader.sheet
    missing = [name.title() for name in CHARACTERISTICS if name not in sheet.characteristics]
    has_strain = sheet.kind in (None, "nemesis")
    return some_of(
        bool(missing) and f"{listing(missing)} {AVERAGE}",
        sheet.stated_wounds is None and f"wound threshold {sheet.wound_threshold}",
        has_strain and not sheet.stated_strain and f"strain threshold {sheet.strain_threshold}",
        sheet.stated_soak is None and not sheet.armor and f"no armor, so soak {sheet.soak}",
        not sheet.skills and "no skills",
        not sheet.weapons and "no weapon",
    )


def _doubts(reader: Reader) -> Iterator[str]:
    """Entries that were understood, and may not do what was meant."""
    sheet, stated = reader.sheet, reader.stated
    if reader.unranked and sheet.kind != "minion":
        yield f"{listing(map(str.title, reader.unranked))} had no rank, and got 1."
    if sheet.kind in ("minion", "rival") and "stated_strain" in stated:
        yield f"A {sheet.kind} takes strain as wounds, so the strain threshold is not used."
    if sheet.kind != "minion" and "size" in stated:
        yield "`minions` counts only on a sheet that says `minion`."
    if sheet.stated_soak is not None and "armor" in stated and "stated_soak" not in stated:
        yield f"Soak stays {sheet.soak}, as stated. Give `soak` anew to change it."


def lines(fighter: Fighter) -> tuple[str, ...]:
    sheet, minion = fighter.sheet, fighter.kind == "minion"
    ranked = (name.title() + ("" if minion else f" {n}") for name, n in sheet.skills.items())
    return some_of(
        dotted(
            fighter.npc and fighter.kind.title(),
            minion and f"group of {sheet.size}",
            sheet.adversary > 0 and f"Adversary {sheet.adversary}",
            sheet.silhouette != 1 and f"Silhouette {sheet.silhouette}",
        ),
        dotted(*(f"{name.title()} {fighter.characteristic(name)}" for name in CHARACTERISTICS)),
        dotted(
            f"Soak {fighter.soak}",
            f"Wounds {sheet.wound_threshold}" + (" each" if minion else ""),
            fighter.has_strain and f"Strain {sheet.strain_threshold}",
            f"Defence {sheet.defence(melee=True)}/{sheet.defence(melee=False)}",
            sheet.armor.name if sheet.armor else None,
        ),
        dotted(*ranked),
        *map(weapon_text.write, sheet.weapons),
    )


def write(sheet: Sheet) -> list[str]:
    stated = {
        "minions": sheet.size if sheet.size > 1 else None,
        "soak": sheet.stated_soak,
        "wounds": sheet.stated_wounds,
        "strain": sheet.stated_strain,
        "melee defence": sheet.stated_melee_defence,
        "ranged defence": sheet.stated_ranged_defence,
        "adversary": sheet.adversary or None,
        "silhouette": sheet.silhouette if sheet.silhouette != 1 else None,
    }
    armor, own = sheet.armor, sheet.own_skills
    worn = (
        armor
        and f"armor {armor.name} {armor.defence}/{armor.soak}{' reinforced' * armor.reinforced}"
    )
    return [
        *some_of(sheet.kind),
        *(f"{name} {rating}" for name, rating in sheet.characteristics.items()),
        *(f"{name} {value}" for name, value in stated.items() if value is not None),
        *(
            f"{name} ({own[name]}) {n}" if name in own else f"{name} {n}"
            for name, n in sheet.skills.items()
        ),
        *([worn] if worn else []),
        *(f"weapon {weapon_text.write(weapon)}" for weapon in sheet.weapons),
    ]


def facts(fighter: Fighter) -> dict[str, JsonValue]:
    sheet, brawn = fighter.sheet, fighter.characteristic("brawn")
    return {
        "type": sheet.kind or "character",
        "attributes": {name: sheet.characteristic(name) for name in CHARACTERISTICS},
        "skills": dict(sheet.skills),
        "weapons": [
            {
                "name": w.name,
                "damage": w.damage + brawn * w.adds_brawn,
                "critical": w.crit,
                "range": w.range,
            }
            for w in sheet.weapons
        ],
        "soak": sheet.soak,
        "wound_threshold": sheet.wound_threshold,
        "strain_threshold": sheet.strain_threshold if sheet.kind in (None, "nemesis") else None,
        "defence": [sheet.defence(melee=True), sheet.defence(melee=False)],
        "adversary": sheet.adversary,
        "group_size": sheet.size,
    }
