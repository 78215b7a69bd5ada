"""Reading a sheet from text, with its defaults and warnings, and showing one."""

from collections.abc import Iterator

from engine.core import sheet_text
from engine.core.game import Reading
from engine.core.text import dotted, listing, some_of, split
from engine.systems.genesys import weapon_text
from engine.systems.genesys.sheet import AVERAGE, Sheet
from engine.systems.genesys.sheet_reader import Reader
from engine.systems.genesys.skills import CHARACTERISTICS
from engine.systems.genesys.state import Fighter

EXAMPLE = "agility 3, ranged light 2, soak 3, wounds 12, weapon Heavy pistol"
STOCK = sheet_text.load_stock("genesys")


def read(text: str, base: Sheet | None = None) -> Reading:
    """A stock fighter's name replaces `base`, and the other entries change it."""
    stock, entries = sheet_text.entries(text, STOCK, keep_whole=weapon_text.is_weapon)
    if stock:
        ready = Reader(Sheet()).read(split(stock.stats))
        base = ready.but(size=base.size) if base else ready
    reader = Reader(base or Sheet())
    sheet = reader.finish(entries, EXAMPLE, on_stock=stock is not None)
    sheet_text.check_size(weapons=sheet.weapons, skills=sheet.skills | sheet.own_skills)
    assumed = (*([] if base else _defaults(reader)), *reader.notes.assumed)
    return Reading(sheet, assumed, (*reader.notes.warnings, *_doubts(reader)))


def _defaults(reader: Reader) -> tuple[str, ...]:
    sheet = reader.sheet
    missing = [name.title() for name in CHARACTERISTICS if name not in sheet.characteristics]
    has_strain = sheet.kind in (None, "nemesis")
    return some_of(
        bool(missing) and f"{listing(missing)} {AVERAGE}",
        not sheet.stated_wounds and f"wound threshold {sheet.wound_threshold}",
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
