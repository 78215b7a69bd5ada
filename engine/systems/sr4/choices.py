"""What autocomplete offers."""

from collections.abc import Sequence
from typing import get_args

from engine.core.cards import Choice
from engine.core.errors import RuleError
from engine.core.text import dotted, plural
from engine.systems.sr4 import actions, attack, edge, fields, rolls
from engine.systems.sr4.gear import BULLETS, RANGE_DICE, UNARMED, USUAL_BULLETS, Mode, Weapon
from engine.systems.sr4.gear import TABLE as GEAR
from engine.systems.sr4.modifiers import READY_MADE, TABLE
from engine.systems.sr4.state import ContestKind, Fight, Fighter, Typing

# The options that the game has a use for, each with any values that are always suggested.
OPTIONS: dict[str, dict[str, Sequence[str]]] = {
    "init roll": {"surprised": ()},
    "attack": {"mode": (), "rounds": (), "range": (), "pool": (), "mods": (), "times": ()},
    "soak": {"pool": (), "mods": ("full defence", "edge on soak", "+2", "-2", "soak +2")},
    "damage": {
        "resist": (),
        "armor": ("impact", "ballistic", "none"),
        "amount": (
            "1",
            "3",
            "3 stun",
            "6P",
            "8S(e)",
            "6P fire",
            "6P acid",
            "6P cold",
            "fall 5",
            "crash",
            "crash 6",
            "crash 18",
        ),
    },
    "heal": {
        "method": ("first aid", "stabilise", "rest"),
        "time": ("1 hour", "8 hours", "1 day", "1 week"),
        "mods": ("edge", "+2", "-2"),
        "amount": ("all", "all stun", "1", "3", "3 stun", "edge", "armor"),
    },
    "roll": {"tn": ("1", "2", "3", "4"), "pool": (), "mods": (), "vs": ()},
    "pass": {"to": ("pass", "turn")},
    "contest start": {
        "kind": get_args(ContestKind),
        "mods": ("faster", "better handling", "slower", "worse handling"),
    },
}


def choices(typing: Typing) -> Sequence[Choice] | None:
    command, option, fighter = typing.command, typing.option, typing.fighter
    if always := OPTIONS.get(command, {}).get(option):
        return [Choice(value) for value in always]
    match command, option:
        case "effect add", "name":
            return [Choice(name) for name in (*TABLE.visibility, *READY_MADE)]
        case _, "mods":
            return mods(fighter, attacks=command == "attack")
        case _, "pool":
            return [Choice("1", "a point of Edge")] if fighter and fighter.edge else []
        case _, "vs":
            return [
                Choice(f.name, "and add their skill")
                for f in typing.fight.visible(typing.view)
                if f.person
            ]
        case "spend", _:
            return [Choice(name, about) for name, (about, _) in edge.USES.items()]
        case "action", "name":
            blast = (
                [Choice("blast", "who is how far off")]
                if typing.view.gm and typing.fight.waiting_for(None)
                else []
            )
            return [*blast, *(Choice(action.name, action.about) for action in actions.ALL)]
        case "action", _:
            name = typing.filled.get("name")
            if name == "reload":
                return [Choice(kind) for kind in GEAR.ammunition]
            return _from_sheet(typing, fighter, "weapon") if name == "ready" and fighter else None
    return _from_sheet(typing, fighter, option) if fighter else []


def mods(fighter: Fighter | None, *, attacks: bool, defence: bool = False) -> list[Choice]:
    rows = (
        Choice(name, f"{row.dice:+}" if row.dice else f"defence {row.defence:+}")
        for name, row in TABLE.situations.items()
        if attacks or defence or row.dice
    )
    seen = (
        Choice(n, f"{row.seen_by(fighter.sheet) if fighter else row.dice[0]:+}")
        for n, row in TABLE.visibility.items()
    )
    more = (
        "unaware",
        "defence -2",
        *(f"through {name}" for name in GEAR.barriers),
        *GEAR.ammunition,
    )
    return [Choice("+2"), Choice("-2"), *rows, *seen, *map(Choice, more if attacks else ())]


def weapons(fight: Fight, fighter: Fighter) -> list[Choice]:
    more, strength = attack.mounted(fight, fighter), fighter.sheet.attribute("strength")
    return [
        Choice(
            w.name,
            dotted(
                w.harm(strength).code,
                bool(w.ammo) and w not in more and f"{fighter.loaded(w)} left",
            ),
        )
        for w in (*fighter.sheet.weapons, *more, UNARMED)
    ]


def bands(weapon: Weapon) -> list[Choice]:
    return [] if weapon.melee else [Choice(band, f"{n:+}") for band, n in RANGE_DICE.items()]


def _about_mode(mode: Mode) -> str:
    usual, most = USUAL_BULLETS[mode], BULLETS[mode]
    return plural(usual, "bullet") + (f", or up to {most} with rounds" if most > usual else "")


def _from_sheet(typing: Typing, fighter: Fighter, option: str) -> list[Choice]:
    more = attack.mounted(typing.fight, fighter)
    try:
        weapon = fighter.weapon(typing.filled.get("weapon"), more)
    except RuleError:
        weapon = fighter.weapon()
    match option:
        case "weapon":
            return weapons(typing.fight, fighter)
        case "mode":
            suppress = [Choice("suppress", "20 bullets")] if "FA" in weapon.modes else []
            return [*(Choice(m, _about_mode(m)) for m in weapon.modes), *suppress]
        case "range":
            return bands(weapon)
        case "what":
            return [Choice(name) for name in rolls.rollable(fighter)]
        case "field":
            return [Choice(name) for name in fields.setters(fighter)]
    return []
