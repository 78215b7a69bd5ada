"""What autocomplete offers."""

from engine.core.cards import Choice
from engine.core.content import PACKAGED, Content
from engine.core.text import dotted, plural
from engine.kit import actions, options
from engine.systems.mutant import fields, healing, orders
from engine.systems.mutant.body import PARTS
from engine.systems.mutant.dice import NAMED
from engine.systems.mutant.order_text import METRES
from engine.systems.mutant.sheet import UNARMED, Weapon
from engine.systems.mutant.state import Fight, Fighter, Typing

ACTIONS = actions.table("mutant", actions.Action)


def _actions(*names: str) -> list[Choice]:
    return [Choice(name, ACTIONS.rows[name].about) for name in names]


def _own(content: Content) -> list[Choice]:
    return [Choice(*each) for each in content[NAMED].listed.items()]


def mods(content: Content = PACKAGED) -> list[Choice]:
    return [
        Choice("controlled", "2 actions; less range penalty"),
        Choice("aim", "1 more action; higher location"),
        *_actions("charge", "focus", "ambush"),
        Choice("finish", "on someone who is down"),
        *_own(content),
        Choice("-2"),
        Choice("+2"),
    ]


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
        *_actions("aim", "move", "reload", "take cover", "wait"),
        *(Choice(f"{verb} {foe}") for verb in verbs for foe in foes[8 * (verb == "attack") :]),
        Choice("none", "withdraw the orders"),
    ]


def weapons(fighter: Fighter) -> list[Choice]:
    return [
        Choice(w.name, dotted(str(w.damage), bool(w.ammo) and f"{fighter.loaded(w)}/{w.ammo}"))
        for w in (*fighter.sheet.weapons, UNARMED)
    ]


def modes(weapon: Weapon) -> list[Choice]:
    rounds = {mode: orders.ROUNDS.get(mode) for mode in weapon.modes}
    return [Choice(m, plural(n, "round") if n else "2 to 5 rounds") for m, n in rounds.items()]


def _ratings(typing: Typing) -> list[Choice]:
    return [Choice(name, str(rating)) for name, rating in fields.ratings(typing.subject).items()]


OPTIONS: options.Options[Typing] = {
    "init roll": {"surprised": ()},
    "init set": {"field": lambda typing: fields.fields_of(typing.subject)},
    "attack": {
        "weapon": lambda typing: weapons(typing.subject),
        "mode": lambda typing: modes(options.weapon(typing, typing.subject.weapon)),
        "rounds": (),
        "range": lambda typing: bands(typing.fight),
        "mods": lambda typing: mods(typing.fight.content),
        "times": (),
    },
    "declare": {"orders": _whole_orders},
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
    "roll": {
        "what": _ratings,
        "tn": (),
        "mods": lambda typing: ["+3", "-3", "-5", *_own(typing.fight.content)],
    },
    "pass": {"to": ("turn",)},
}
