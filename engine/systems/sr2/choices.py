"""What autocomplete offers."""

from collections.abc import Mapping, Sequence

from engine.core.cards import Choice
from engine.core.errors import RuleError
from engine.core.text import dotted
from engine.systems.sr2 import actions, fields, modifiers, ranges, rolls, skills
from engine.systems.sr2.gear import MODE_NAMES, Weapon
from engine.systems.sr2.modifiers import Row, Visibility
from engine.systems.sr2.state import Fighter, Typing

_FIXED = {
    ("damage", "amount"): ("1", "3", "6", "3 stun", "6M", "9M", "9S", "10D", "6S stun", "1d6"),
    ("damage", "armor"): ("ballistic", "impact", "half impact", "none"),
    ("heal", "amount"): ("all", "all stun", "all physical", "1", "3", "6", "3 stun"),
    ("roll", "tn"): ("2", "3", "4", "5", "6", "8", "10", "open"),
    ("soak", "mods"): ("+1", "+2", "-1", "-2"),
    ("pass", "to"): ("phase", "turn"),
}


def choices(typing: Typing) -> Sequence[Choice] | None:
    command, option, fighter, filled = typing.command, typing.option, typing.fighter, typing.filled
    if fixed := _FIXED.get((command, option)):
        return [Choice(value) for value in fixed]
    match command, option:
        case _, "mods":
            rows = [r for r in modifiers.ROWS if command == "attack" or r.kind in rolls.MOD_KINDS]
            return [Choice(row.name, _effect(row, fighter)) for row in rows]
        case "action", "name":
            return [
                Choice(a.name, dotted(a.cost if a.name != "reload" else None, a.about))
                for a in actions.ALL
            ]
        case "action", "target":
            return _action_targets(fighter, filled.get("name", ""))
    return _from_sheet(command, option, fighter, filled) if fighter else []


def _from_sheet(
    command: str, option: str, fighter: Fighter, filled: Mapping[str, str]
) -> list[Choice]:
    gun = _gun(fighter, filled.get("weapon"))
    match option:
        case "weapon":
            return _guns(fighter)
        case "mode" if gun:
            return _modes(gun)
        case "range" if gun:
            bands = zip(ranges.BANDS.items(), gun.weapon_class.bands, strict=True)
            return [Choice(band, f"TN {tn} · up to {metres} m") for (band, tn), metres in bands]
        case "pool":
            most = fighter.pool
            if command == "attack" and gun:
                most = min(most, fighter.sheet.skills.get(fighter.sheet.skill_for(gun), 0))
            return [Choice(str(n), f"leaves {fighter.pool - n}") for n in range(1, most + 1)]
        case "what":
            return [Choice(name) for name in skills.rollable(fighter.sheet)]
        case "field":
            return [Choice(name) for name in fields.setters(fighter)]
    return []


def _action_targets(fighter: Fighter | None, name: str) -> list[Choice] | None:
    action = actions.ACTIONS.exact(name)
    if action is None or action.name == "aim":
        return None
    if fighter and fighter.in_hand and action.name == "change mode":
        return _modes(fighter.in_hand)
    on_a_gun = action.name in ("reload", "ready weapon", "insert clip", "remove clip")
    return _guns(fighter) if fighter and on_a_gun else []


def _gun(fighter: Fighter, name: str | None) -> Weapon | None:
    try:
        return fighter.gun(name)
    except RuleError:
        return fighter.in_hand


def _guns(fighter: Fighter) -> list[Choice]:
    return [
        Choice(gun.name, f"{gun.damage} · {fighter.loaded(gun)}/{gun.ammo}")
        for gun in fighter.sheet.weapons
    ]


def _modes(gun: Weapon) -> list[Choice]:
    return [Choice(mode, MODE_NAMES[mode]) for mode in gun.modes]


def _effect(row: Row, fighter: Fighter | None) -> str:
    if isinstance(row, Visibility):
        return f"{row.seen_with(fighter.sheet.eyes if fighter else ()):+}"
    if row.kind == "compensation":
        return f"recoil -{row.value}"
    return f"{row.value:+}" if row.kind in ("situation", "sight") else ""
