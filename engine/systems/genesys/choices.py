"""What autocomplete offers."""

from collections.abc import Sequence

from engine.core.cards import Choice
from engine.core.errors import RuleError
from engine.core.text import dotted
from engine.systems.genesys import (
    actions,
    attack,
    attack_pool,
    fields,
    modifiers,
    skills,
    spending,
    story,
)
from engine.systems.genesys.dice import DIFFICULTIES
from engine.systems.genesys.gear import BANDS, UNARMED, Weapon
from engine.systems.genesys.state import Fighter, Typing

# The options that the game has a use for, each with any values that are always suggested.
OPTIONS: dict[str, dict[str, Sequence[str]]] = {
    "init roll": {"surprised": ()},
    "attack": {"mode": (), "range": (), "pool": (), "mods": ()},
    "soak": {"mods": ("+1", "-1", "pierce 2")},
    "damage": {
        "resist": (),
        "armor": ("pierce 1", "pierce 2", "breach 1", "+1"),
        "amount": ("1", "3", "5", "10", "2 strain", "6 stun", "1d6", "critical"),
    },
    "heal": {
        "method": ("medicine", "painkiller", "rest"),
        "time": ("1 night", "3 days", "1 week", "2 weeks"),
        "mods": (),
    },
    "roll": {"tn": (), "pool": (), "mods": (), "vs": ()},
    "pass": {"to": ("turn",)},
    "init set": {"who": ("players", "gm")},
}
_SITUATIONS = {"attack": modifiers.ATTACK, "heal": modifiers.MEDICINE}


def choices(typing: Typing) -> Sequence[Choice] | None:
    command, option, fighter = typing.command, typing.option, typing.fighter
    if always := OPTIONS.get(command, {}).get(option):
        return [Choice(value) for value in always]
    match command, option:
        case "effect add", _:
            return [Choice(name, f"{n} setback") for name, n in modifiers.SURROUNDINGS.items()]
        case _, "mods":
            return mods(command)
        case _, "pool":
            return [Choice("1", "a Story Point: upgrade the check")]
        case _, "tn":
            return [Choice(name, f"{n} purple") for n, name in enumerate(DIFFICULTIES)]
        case _, "vs":
            others = (f for f in typing.fight.visible(typing.view) if f is not fighter)
            return [Choice(other.name, "or add their skill") for other in others]
        case "spend", _:
            return _spends(typing)
        case "heal", _:
            return _amounts(typing)
        case "action", _:
            return _actions(typing)
        case "init set", _:
            return [
                Choice(name)
                for name in ("story points", *(fields.setters(fighter) if fighter else ()))
            ]
    return from_sheet(option, fighter, typing.filled.get("weapon")) if fighter else []


def mods(command: str) -> list[Choice]:
    situations = _SITUATIONS.get(command, modifiers.ANY_CHECK)
    twice = [Choice("aim twice", "two manoeuvres: 2 boost")] if command == "attack" else []
    named = [Choice(name, modifiers.SITUATIONS[name][0]) for name in situations]
    common = ("boost", "setback", "upgrade", "upgrade difficulty", "difficulty")
    return [
        *named[:1],
        *twice,
        *named[1:],
        *map(Choice, common),
        *(Choice(name, f"{n} setback") for name, n in modifiers.SURROUNDINGS.items()),
        *(Choice(name) for name in modifiers.CHANGES if name not in common),
    ]


def _spends(typing: Typing) -> list[Choice]:
    fight, view = typing.fight, typing.view
    named = typing.filled.get("as")
    found = [
        Choice(option.value, option.label.removeprefix(option.value.capitalize()).strip(" ()"))
        for holder in ([fight.find(named, view)] if named else spending.holders(fight, view))
        for symbols in (spending.GOOD, spending.BAD)
        if spending.may_spend(fight, view, holder, symbols[0])
        for option in spending.options(fight, holder, symbols, view)
        if ":" not in option.value
    ]
    points = story.points(fight)[view.gm]
    return [*found[:24], Choice("story point", f"{points} left"), *found[24:]]


def _amounts(typing: Typing) -> list[Choice]:
    try:
        patient = typing.fight.find(typing.filled.get("target", ""), typing.view)
        injuries = patient.condition.injuries if typing.view.knows(patient) else ()
    except RuleError:
        injuries = ()
    named = [Choice(injury.name, f"severity {injury.row.severity}") for injury in injuries]
    if typing.filled.get("method") or not typing.view.gm:
        return [Choice("critical", "the worst"), *named]
    outright = ("1", "3", "5", "2 strain", "all strain", "criticals", "everything")
    return [Choice("all", "wounds and strain"), *map(Choice, outright), *named]


def _actions(typing: Typing) -> list[Choice] | None:
    if typing.option == "name":
        offered = (a for a in actions.ALL if typing.fight.open or a.between_fights)
        return [Choice(action.name, action.about.replace("`", "")) for action in offered]
    action = actions.ACTIONS.exact(typing.filled.get("name", ""))
    if action is None or action.takes == "fighter":
        return None
    if action.takes == "weapon" and typing.fighter:
        return [Choice(weapon.name) for weapon in typing.fighter.sheet.weapons]
    words = {"put out fire": ["soft ground"], "recover": ["discipline", "cool"]}
    return [Choice(each) for each in words.get(action.name, [])]


def from_sheet(option: str, fighter: Fighter, named: str | None) -> list[Choice]:
    try:
        weapon = attack.weapons_named(fighter, named)[0]
    except RuleError:
        weapon = UNARMED
    match option:
        case "weapon":
            weapons = (*fighter.sheet.weapons, UNARMED)
            light = [each.name for each in fighter.sheet.weapons if not each.two_handed]
            both = [Choice(" + ".join(light[:2]), "two weapons")] if len(light) > 1 else []
            return [*(Choice(each.name, _about(each)) for each in weapons), *both]
        case "mode":
            return [Choice(mode) for mode in attack.modes_of(weapon)]
        case "range":
            bands = BANDS[weapon.skill == "gunnery" : BANDS.index(weapon.range) + 1]
            return [
                Choice(b, f"{attack_pool.range_difficulty(weapon, b)[0]} purple") for b in bands
            ]
        case "what":
            every = (*fighter.sheet.skills, *sorted(skills.GOVERNS), *skills.CHARACTERISTICS)
            return [Choice(name) for name in dict.fromkeys(every)]
    return []


def _about(weapon: Weapon) -> str:
    damage = f"{'+' if weapon.adds_brawn else ''}{weapon.damage}"
    return dotted(f"damage {damage}", f"crit {weapon.crit or '-'}", weapon.range)
