"""What autocomplete offers."""

from engine.core.cards import Choice
from engine.kit import options
from engine.systems.sr2 import fields, karma, melee, modifiers, pool, ranges, rolls, skills
from engine.systems.sr2.gear import MODE_NAMES, Weapon
from engine.systems.sr2.modifiers import MODIFIERS, Row, Visibility
from engine.systems.sr2.sheet_reader import SPIRITS
from engine.systems.sr2.state import Fight, Fighter, Typing


def weapons(fighter: Fighter) -> list[Choice]:
    close = (w for w in fighter.sheet.arms if w.melee and w.name not in fighter.dropped)
    return _guns(fighter) + [Choice(w.name, str(w.code(fighter.sheet.strength))) for w in close]


def bands(fighter: Fighter, gun: Weapon) -> list[Choice]:
    both = zip(ranges.BANDS.items(), gun.ranges(fighter.sheet.strength), strict=False)
    return [Choice(band, f"TN {tn} · up to {metres} m") for (band, tn), metres in both]


def _guns(fighter: Fighter) -> list[Choice]:
    return [
        Choice(gun.name, f"{gun.damage} · {fighter.loaded(gun)}/{gun.ammo}")
        for gun in fighter.guns
        if gun.name not in fighter.dropped
    ]


def _modes(gun: Weapon) -> list[Choice]:
    return [Choice(mode, MODE_NAMES[mode]) for mode in gun.modes]


def effect(row: Row, fighter: Fighter | None) -> str:
    if isinstance(row, Visibility):
        return f"{row.seen_with(fighter.sheet.eyes if fighter else ()):+}"
    if row.kind == "compensation":
        return f"{'recoil and movement' if row.excludes == 'gyro' else 'recoil'} -{row.value}"
    return f"{row.value:+}" if row.kind in ("situation", "sight", "melee") else ""


def _weapon(typing: Typing) -> Weapon:
    return options.weapon(typing, typing.subject.weapon)


def own_mods(fight: Fight) -> list[Choice]:
    return [Choice(*each) for each in fight.content[modifiers.NAMED].listed.items()]


def _mods(typing: Typing) -> list[Choice]:
    kinds = modifiers.SHOOTING if typing.command == "attack" else rolls.MOD_KINDS
    if typing.command == "attack" and typing.fighter and _weapon(typing).melee:
        kinds = melee.KINDS
    rows = (row for row in typing.fight.content[MODIFIERS] if row.kind in kinds)
    return [*own_mods(typing.fight), *(Choice(r.name, effect(r, typing.fighter)) for r in rows)]


def _combat_pool(typing: Typing) -> list[Choice]:
    fighter = typing.subject
    most = fighter.pool
    if typing.command == "attack":
        most = min(most, fighter.sheet.skills.get(fighter.sheet.skill_for(_weapon(typing)), 0))
    return [Choice(str(n), f"leaves {fighter.pool - n}") for n in range(1, most + 1)]


def _magic_pool(typing: Typing) -> list[Choice]:
    left = pool.left(typing.subject, "magic", typing.fight.rules)
    return [Choice(str(n), f"of {left}") for n in range(left + 1)]


def _spells(typing: Typing) -> list[Choice]:
    return [Choice(s.name, f"Force {s.force or 'any'}") for s in typing.subject.sheet.spells]


def _surroundings(typing: Typing) -> list[str]:
    seen = (row.name for row in typing.fight.content[MODIFIERS] if isinstance(row, Visibility))
    return [*(choice.value for choice in own_mods(typing.fight)), *seen]


_RULINGS = (Choice("knockdown", "the target tests"), Choice("blast", "who is how far off"))
OPTIONS: options.Options[Typing] = {
    "init roll": {"surprised": ()},
    "init set": {"who": ("team",), "field": lambda typing: fields.fields_of(typing.subject)},
    "attack": {
        "weapon": lambda typing: weapons(typing.subject),
        "mode": lambda typing: _modes(_weapon(typing)),
        "rounds": (),
        "range": lambda typing: bands(typing.subject, _weapon(typing)),
        "pool": _combat_pool,
        "mods": _mods,
        "times": (),
    },
    "action": {
        "name": lambda typing: _RULINGS if typing.view.gm and typing.fight.open else (),
        "weapon": lambda typing: weapons(typing.subject),
        "gun": lambda typing: _guns(typing.subject),
        "mode": lambda typing: _modes(typing.subject.gun(None)),
    },
    "cast": {"spell": _spells, "pool": _magic_pool, "drain_pool": _magic_pool, "mods": _mods},
    "summon": {
        "spirit": lambda typing: typing.fight.content[SPIRITS].listed,
        "pool": _magic_pool,
        "drain_pool": _magic_pool,
        "mods": _mods,
    },
    "soak": {"pool": _combat_pool, "mods": ("+1", "+2", "-1", "-2", "full defence", "karma 1")},
    "spend": {"what": [Choice(name, about) for name, (about, _) in karma.USES.items()]},
    "damage": {
        "resist": (),
        "armor": ("ballistic", "impact", "half impact", "fall", "none"),
        "amount": (
            *("1", "3", "6", "3 stun", "6M", "9M", "9S", "10D", "6S stun", "1d6"),
            *("4L fall", "6M fall", "9S fall", "12D fall"),
        ),
    },
    "roll": {
        "what": lambda typing: skills.rollable(typing.subject.sheet),
        "tn": ("2", "3", "4", "5", "6", "8", "10", "open"),
        "pool": _combat_pool,
        "mods": _mods,
        "vs": options.opponents,
    },
    "heal": {
        "method": ("first aid", "rest", "bleed"),
        "time": ("10 minutes", "1 hour", "8 hours", "1 day", "10 days", "30 days"),
        "mods": ("no medkit", "karma 1", "+2"),
        "amount": ("all", "all stun", "all physical", "1", "3", "6", "3 stun", "karma"),
    },
    "effect add": {"name": _surroundings},
    "pass": {"to": ("phase", "turn")},
}
