"""Reading a sheet from text, with its defaults and warnings, and showing one."""

from pydantic import JsonValue

from engine.core.game import Reading
from engine.core.text import dotted, some_of
from engine.systems.genesys import weapon_text
from engine.systems.genesys.sheet import STATS, Sheet
from engine.systems.genesys.sheet_reader import Reader
from engine.systems.genesys.skills import CHARACTERISTICS, GOVERNS
from engine.systems.genesys.state import Fighter

STOCK = Reader.stock


def read(text: str, base: Sheet | None = None, *, player: bool = False) -> Reading:
    """Read sheet text with the packaged tables."""
    reading = Reader.parse(text, base)
    return for_a_player(reading) if player else reading


def for_a_player(reading: Reading) -> Reading:
    sheet = reading.sheet
    assert isinstance(sheet, Sheet)
    if sheet == sheet.as_player():
        return reading
    unused = "A player character is no minion, rival or nemesis, so that is left out."
    return Reading(sheet.as_player(), reading.assumed, (*reading.warnings, unused))


def lines(fighter: Fighter) -> tuple[str, ...]:
    sheet, minion = fighter.sheet, fighter.kind == "minion"
    unusual = {s: c for s, c in sheet.own_skills.items() if c != GOVERNS.get(s.split()[0])}
    ranked = (
        name.title()
        + (f" ({unusual[name].title()})" if name in unusual else "")
        + ("" if minion else f" {n}")
        for name, n in sheet.skills.items()
    )
    return some_of(
        dotted(
            fighter.npc and fighter.kind.title(),
            minion and f"group of {sheet.size}",
            *map(str.capitalize, STATS.shown(sheet)),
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
        *sheet.extra_lines(),
    )


def write(sheet: Sheet) -> list[str]:
    sheet = sheet.before_traits()
    armor, own = sheet.armor, sheet.own_skills
    worn = (
        armor
        and f"armor {armor.name} {armor.defence}/{armor.soak}{' reinforced' * armor.reinforced}"
    )
    return [
        *some_of(sheet.kind),
        *STATS.write(sheet),
        *(
            f"{name} ({own[name]}) {n}" if name in own else f"{name} {n}"
            for name, n in (sheet.skills | {s: 0 for s in own if s not in sheet.skills}).items()
        ),
        *([worn] if worn else []),
        *map(weapon_text.entry, sheet.weapons),
        *sheet.extra_entries(),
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
                "skill": w.skill,
                "qualities": {str(name): rating for name, rating in w.qualities.items()},
                "loaded": None,
            }
            for w in sheet.weapons
        ],
        "soak": sheet.soak,
        "wound_threshold": sheet.wound_threshold,
        "strain_threshold": sheet.strain_threshold if sheet.kind in (None, "nemesis") else None,
        "defence": [sheet.defence(melee=True), sheet.defence(melee=False)],
        "adversary": sheet.adversary,
        "group_size": sheet.size,
        **sheet.extra_facts(STATS.shown(sheet)),
    }
