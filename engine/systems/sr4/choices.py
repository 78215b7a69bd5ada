"""What autocomplete offers."""

from typing import get_args

from engine.core.cards import Choice
from engine.core.content import PACKAGED, Content
from engine.core.text import dotted, plural
from engine.kit import options
from engine.systems.sr4 import attack, edge, fields, rolls
from engine.systems.sr4.gear import BULLETS, RANGE_DICE, USUAL_BULLETS, Mode, Weapon
from engine.systems.sr4.gear import TABLE as GEAR
from engine.systems.sr4.modifiers import NAMED, READY_MADE, SIGHTS, SITUATIONS, VISIBILITY
from engine.systems.sr4.sheet_reader import SPIRITS
from engine.systems.sr4.state import ContestKind, Fight, Fighter, Typing


def mods(
    fighter: Fighter | None, *, attacks: bool, defence: bool = False, content: Content = PACKAGED
) -> list[Choice]:
    rows = (
        Choice(name, f"{row.dice:+}" if row.dice else f"defence {row.defence:+}")
        for name, row in content[SITUATIONS].listed.items()
        if attacks or defence or row.dice
    )
    seen = (
        Choice(n, f"{row.seen_by(fighter.sheet) if fighter else row.dice[0]:+}")
        for n, row in content[VISIBILITY].rows.items()
    )
    more = (
        "unaware",
        "defence -2",
        *(f"through {name}" for name in GEAR.barriers),
        *GEAR.ammunition,
    )
    own = (Choice(*each) for each in content[NAMED].listed.items() if each[0] not in SIGHTS)
    return [Choice("+2"), Choice("-2"), *own, *rows, *seen, *map(Choice, more if attacks else ())]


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
        for w in dict.fromkeys((*fighter.sheet.weapons, *more, fighter.sheet.bare_hands))
        if w.name not in fighter.dropped
    ]


def bands(weapon: Weapon) -> list[Choice]:
    return [] if weapon.melee else [Choice(band, f"{n:+}") for band, n in RANGE_DICE.items()]


def _about_mode(mode: Mode) -> str:
    usual, most = USUAL_BULLETS[mode], BULLETS[mode]
    return plural(usual, "bullet") + (f", or up to {most} with rounds" if most > usual else "")


def _weapon(typing: Typing) -> Weapon:
    more = attack.mounted(typing.fight, typing.subject)
    return options.weapon(typing, lambda name: typing.subject.weapon(name, more))


def _modes(weapon: Weapon) -> list[Choice]:
    suppress = [Choice("suppress", "20 bullets")] if "FA" in weapon.modes else []
    return [*(Choice(mode, _about_mode(mode)) for mode in weapon.modes), *suppress]


def _weapons(typing: Typing) -> list[Choice]:
    return weapons(typing.fight, typing.subject)


def _mods(typing: Typing) -> list[Choice]:
    return mods(typing.fighter, attacks=typing.command == "attack", content=typing.fight.content)


def _effects(typing: Typing) -> list[str]:
    content = typing.fight.content
    own = (name for name in content[NAMED].listed if name not in SIGHTS)
    return [*own, *content[VISIBILITY].rows, *READY_MADE]


def _edge(typing: Typing) -> list[Choice]:
    return [Choice("1", "a point of Edge")] if typing.subject.edge else []


def _rulings(typing: Typing) -> list[Choice]:
    waiting = typing.view.gm and typing.fight.waiting_for(None)
    return [Choice("blast", "who is how far off")] if waiting else []


def _people(typing: Typing) -> list[Choice]:
    things = {fighter.name for fighter in typing.fight.fighters.values() if not fighter.person}
    return [choice for choice in options.opponents(typing) if choice.value not in things]


OPTIONS: options.Options[Typing] = {
    "init roll": {"surprised": ()},
    "init set": {"field": lambda typing: fields.setters(typing.subject)},
    "attack": {
        "weapon": _weapons,
        "mode": lambda typing: _modes(_weapon(typing)),
        "rounds": (),
        "range": lambda typing: bands(_weapon(typing)),
        "pool": _edge,
        "mods": _mods,
        "times": (),
    },
    "action": {"name": _rulings, "weapon": _weapons, "ammunition": lambda _: GEAR.ammunition},
    "cast": {
        "spell": lambda typing: (spell.name for spell in typing.subject.sheet.spells),
        **dict.fromkeys(("pool", "drain_pool"), _edge),
        "mods": _mods,
    },
    "summon": {
        "spirit": lambda typing: typing.fight.content[SPIRITS].listed,
        **dict.fromkeys(("pool", "drain_pool"), _edge),
        "mods": _mods,
    },
    "soak": {"pool": _edge, "mods": ("full defence", "edge on soak", "+2", "-2", "soak +2")},
    "spend": {"what": [Choice(name, about) for name, (about, _) in edge.USES.items()]},
    "damage": {
        "resist": (),
        "armor": ("impact", "ballistic", "none"),
        "amount": (
            *("1", "3", "3 stun", "6P", "8S(e)", "6P fire", "6P acid", "6P cold"),
            *("fall 5", "crash", "crash 6", "crash 18"),
        ),
    },
    "heal": {
        "method": ("first aid", "stabilise", "rest"),
        "time": ("1 hour", "8 hours", "1 day", "1 week"),
        "mods": ("edge", "+2", "-2"),
        "amount": ("all", "all stun", "1", "3", "3 stun", "edge", "armor"),
    },
    "roll": {
        "what": lambda typing: rolls.rollable(typing.subject),
        "tn": ("1", "2", "3", "4"),
        "pool": _edge,
        "mods": _mods,
        "vs": _people,
    },
    "effect add": {"name": _effects},
    "pass": {"to": ("pass", "turn")},
    "contest start": {
        "kind": get_args(ContestKind),
        "mods": ("faster", "better handling", "slower", "worse handling"),
    },
    "contest roll": {"pool": _edge, "mods": _mods},
}
