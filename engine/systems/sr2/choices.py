"""What autocomplete offers."""

from collections.abc import Mapping, Sequence

from engine.core.cards import Choice
from engine.core.errors import RuleError
from engine.systems.sr2 import actions, fields, karma, melee, modifiers, pool, ranges, rolls, skills
from engine.systems.sr2.gear import MODE_NAMES, UNARMED, Weapon
from engine.systems.sr2.modifiers import Row, Visibility
from engine.systems.sr2.state import Fighter, Typing

# The options that the game has a use for, each with any values that are always suggested.
OPTIONS: dict[str, dict[str, Sequence[str]]] = {
    "init roll": {"surprised": ()},
    "attack": {"mode": (), "rounds": (), "range": (), "pool": (), "mods": (), "times": ()},
    "soak": {"pool": (), "mods": ("+1", "+2", "-1", "-2", "full defence", "karma 1")},
    "damage": {
        "resist": (),
        "armor": ("ballistic", "impact", "half impact", "fall", "none"),
        "amount": (
            *("1", "3", "6", "3 stun", "6M", "9M", "9S", "10D", "6S stun", "1d6"),
            *("4L fall", "6M fall", "9S fall", "12D fall"),
        ),
    },
    "roll": {"tn": ("2", "3", "4", "5", "6", "8", "10", "open"), "pool": (), "mods": (), "vs": ()},
    "heal": {
        "method": ("first aid", "rest", "bleed"),
        "time": ("10 minutes", "1 hour", "8 hours", "1 day", "10 days", "30 days"),
        "mods": ("no medkit", "karma 1", "+2"),
        "amount": ("all", "all stun", "all physical", "1", "3", "6", "3 stun", "karma"),
    },
    "init set": {"who": ("team",)},
    "pass": {"to": ("phase", "turn")},
}


def choices(typing: Typing) -> Sequence[Choice] | None:
    command, option, fighter, filled = typing.command, typing.option, typing.fighter, typing.filled
    if always := OPTIONS.get(command, {}).get(option):
        return [Choice(value) for value in always]
    match command, option:
        case _, "mods":
            kinds = modifiers.SHOOTING if command == "attack" else rolls.MOD_KINDS
            if command == "attack" and fighter and _weapon(fighter, filled.get("weapon")).melee:
                kinds = melee.KINDS
            rows = [row for row in modifiers.MODIFIERS if row.kind in kinds]
            return [Choice(row.name, effect(row, fighter)) for row in rows]
        case "effect add", _:
            return [Choice(row.name) for row in modifiers.MODIFIERS if isinstance(row, Visibility)]
        case "spend", _:
            return [Choice(name, about) for name, (about, _) in karma.USES.items()]
        case _, "vs":
            return [
                Choice(f.name, "and add their skill") for f in typing.fight.visible(typing.view)
            ]
        case "cast", _:
            return _casting(typing, fighter) if fighter else []
        case "action", "name":
            rulings = [
                Choice("knockdown", "the target tests"),
                Choice("blast", "who is how far off"),
            ]
            return rulings[: 2 * typing.view.gm] + [
                Choice(a.name, actions.hint(a)) for a in actions.ALL
            ]
        case "action", "target":
            return _action_targets(fighter, filled.get("name", ""))
    return _from_sheet(command, option, fighter, filled) if fighter else []


def _casting(typing: Typing, caster: Fighter) -> list[Choice]:
    if typing.option == "spell":
        return [
            Choice(spell.name, f"Force {spell.force or 'any'}") for spell in caster.sheet.spells
        ]
    left = pool.left(caster, "magic", typing.fight.rules)
    return [Choice(str(n), f"of {left}") for n in range(left + 1)]


def _from_sheet(
    command: str, option: str, fighter: Fighter, filled: Mapping[str, str]
) -> list[Choice]:
    gun = _weapon(fighter, filled.get("weapon"))
    match option:
        case "weapon":
            return weapons(fighter)
        case "mode":
            return _modes(gun)
        case "range":
            return bands(fighter, gun)
        case "pool":
            most = fighter.pool
            if command == "attack":
                most = min(most, fighter.sheet.skills.get(fighter.sheet.skill_for(gun), 0))
            return [Choice(str(n), f"leaves {fighter.pool - n}") for n in range(1, most + 1)]
        case "what":
            return [Choice(name) for name in skills.rollable(fighter.sheet)]
        case "field":
            return [Choice(name) for name in fields.fields_of(fighter)]
    return []


def weapons(fighter: Fighter) -> list[Choice]:
    close = (w for w in (*fighter.sheet.weapons, UNARMED) if w.melee)
    return _guns(fighter) + [Choice(w.name, str(w.code(fighter.sheet.strength))) for w in close]


def bands(fighter: Fighter, gun: Weapon) -> list[Choice]:
    scale = fighter.sheet.strength if gun.weapon_class.by_strength else 1
    both = zip(ranges.BANDS.items(), gun.weapon_class.bands, strict=False)
    return [Choice(band, f"TN {tn} · up to {metres * scale} m") for (band, tn), metres in both]


def _action_targets(fighter: Fighter | None, name: str) -> list[Choice] | None:
    action = actions.ACTIONS.exact(name)
    if action is None or action.name == "aim":
        return None
    if fighter and fighter.in_hand and action.name == "change mode":
        return _modes(fighter.in_hand)
    on_a_gun = action.name in ("reload", "ready weapon", "insert clip", "remove clip")
    return _guns(fighter) if fighter and on_a_gun else []


def _weapon(fighter: Fighter, name: str | None) -> Weapon:
    try:
        return fighter.weapon(name)
    except RuleError:
        return fighter.held


def _guns(fighter: Fighter) -> list[Choice]:
    return [
        Choice(gun.name, f"{gun.damage} · {fighter.loaded(gun)}/{gun.ammo}") for gun in fighter.guns
    ]


def _modes(gun: Weapon) -> list[Choice]:
    return [Choice(mode, MODE_NAMES[mode]) for mode in gun.modes]


def effect(row: Row, fighter: Fighter | None) -> str:
    if isinstance(row, Visibility):
        return f"{row.seen_with(fighter.sheet.eyes if fighter else ()):+}"
    if row.kind == "compensation":
        return f"{'recoil and movement' if row.excludes == 'gyro' else 'recoil'} -{row.value}"
    return f"{row.value:+}" if row.kind in ("situation", "sight", "melee") else ""
