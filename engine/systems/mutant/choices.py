"""What autocomplete offers."""

from collections.abc import Sequence

from engine.core.cards import Choice
from engine.core.errors import RuleError
from engine.core.text import dotted, plural
from engine.systems.mutant import fields, healing, orders
from engine.systems.mutant.body import PARTS
from engine.systems.mutant.order_text import METRES
from engine.systems.mutant.sheet import UNARMED
from engine.systems.mutant.state import Fight, Fighter, Typing

# The options that the game has a use for, each with any values that are always suggested.
OPTIONS: dict[str, dict[str, Sequence[str]]] = {
    "init roll": {"surprised": ()},
    "attack": {"mode": (), "rounds": (), "range": (), "mods": (), "times": ()},
    "damage": {
        "resist": (),
        "armor": (),
        "location": (*PARTS, "missile", "melee"),
        "amount": ("1", "2", "3", "5", "1d4", "1d6", "2d6"),
    },
    "heal": {
        "method": tuple(healing.QUARTERS_A_DAY),
        "time": ("1 day", "3 days", "1 week", "2 weeks", "1 hour", "30 minutes"),
        "amount": ("all", "1", "3", *(f"all {part}" for part in PARTS), "armor", "everything"),
    },
    "roll": {"tn": (), "mods": ("+3", "-3", "-5")},
    "pass": {"to": ("turn",)},
}
ACTIONS = {
    "aim": "1 action; then attack",
    "move": "1 action",
    "reload": "1 action",
    "take cover": "all actions",
    "charge": "1 action: move and attack at half skill",
    "focus": "2 actions, in close combat",
    "ambush": "2 actions, on the surprised",
    "switch hands": "1 action",
    "special": "1 action; say what as the target",
    "wait": "do nothing",
}
_MODS = {
    "controlled": "2 actions; less range penalty",
    "aim": "1 more action; higher location",
    **{name: ACTIONS[name] for name in ("charge", "focus", "ambush")},
    "finish": "on someone who is down",
    "-2": "",
    "+2": "",
}
MODS = [Choice(*each) for each in _MODS.items()]


def choices(typing: Typing) -> Sequence[Choice] | None:
    command, option, fighter = typing.command, typing.option, typing.fighter
    if always := OPTIONS.get(command, {}).get(option):
        return [Choice(value) for value in always]
    match command, option:
        case "action", "name":
            return [Choice(*each) for each in ACTIONS.items()]
        case "action", "target":
            return None if typing.filled.get("name") in ("charge", "focus", "ambush") else []
        case "attack", "mods":
            return MODS
        case "attack", "range":
            return bands(typing.fight)
        case "effect add", _:
            return []
        case "declare", _:
            return _whole_orders(typing)
    return from_sheet(option, fighter, typing.filled.get("weapon")) if fighter else []


def bands(fight: Fight) -> list[Choice]:
    tables = (fight.rules.uncontrolled_range.split("/"), fight.rules.controlled_range.split("/"))
    return [
        Choice(band, f"{a}, controlled {b}") for band, a, b in zip(METRES, *tables, strict=True)
    ]


def _whole_orders(typing: Typing) -> list[Choice]:
    fighter = typing.fighter
    side = fighter.side if fighter else "enemy" if typing.view.gm else "ally"
    foes = [f.name for f in typing.fight.foes(side, typing.view)]
    verbs = [
        "attack",
        "controlled attack",
        *(fighter.weapon().modes[1:] if fighter else ()),
        "charge",
    ]
    return [
        Choice("same", "last round's orders"),
        *(Choice(f"attack {foe}", "1 action") for foe in foes[:8]),
        *(Choice(name, ACTIONS[name]) for name in ("aim", "move", "reload", "take cover", "wait")),
        *(Choice(f"{verb} {foe}") for verb in verbs for foe in foes[8 * (verb == "attack") :]),
        Choice("none", "withdraw the orders"),
    ]


def from_sheet(option: str, fighter: Fighter, named: str | None) -> list[Choice]:
    try:
        weapon = fighter.weapon(named)
    except RuleError:
        weapon = fighter.weapon()
    match option:
        case "weapon":
            return [
                Choice(
                    w.name, dotted(str(w.damage), bool(w.ammo) and f"{fighter.loaded(w)}/{w.ammo}")
                )
                for w in (*fighter.sheet.weapons, UNARMED)
            ]
        case "mode":
            rounds = (orders.ROUNDS.get(mode) for mode in weapon.modes)
            return [
                Choice(mode, plural(n, "round") if n else "2 to 5 rounds")
                for mode, n in zip(weapon.modes, rounds, strict=True)
            ]
        case "what":
            return [Choice(name, str(rating)) for name, rating in fields.ratings(fighter).items()]
        case "field":
            return [Choice(name) for name in fields.fields_of(fighter)]
    return []
