"""What autocomplete offers."""

from collections.abc import Iterable

from engine.core.cards import Choice
from engine.core.content import PACKAGED, Content
from engine.core.errors import RuleError
from engine.core.text import dotted
from engine.kit import options
from engine.systems.genesys import attack, attack_pool, fields, modifiers, skills, spending, story
from engine.systems.genesys.dice import DIFFICULTIES
from engine.systems.genesys.gear import BANDS, UNARMED, Weapon
from engine.systems.genesys.state import Fighter, Typing

_SITUATIONS = {"attack": modifiers.ATTACK, "heal": modifiers.MEDICINE}


def mods(command: str, content: Content = PACKAGED) -> list[Choice]:
    situations = _SITUATIONS.get(command, modifiers.ANY_CHECK)
    twice = [Choice("aim twice", "two manoeuvres: 2 boost")] if command == "attack" else []
    about = {name: row.about for name, row in modifiers.TABLE.situations.items()}
    named = [Choice(n, content[modifiers.NAMED].rows.get(n) or about[n]) for n in situations]
    common = ("boost", "setback", "upgrade", "upgrade difficulty", "difficulty")
    return [
        *named[:1],
        *twice,
        *named[1:],
        *map(Choice, common),
        *_surroundings(content),
        *(Choice(name) for name in modifiers.TABLE.changes if name not in common),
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


def weapons(fighter: Fighter) -> list[Choice]:
    light = [each.name for each in fighter.sheet.weapons if not each.two_handed]
    both = [Choice(" + ".join(light[:2]), "two weapons")] if len(light) > 1 else []
    return [*(Choice(each.name, _about(each)) for each in (*fighter.sheet.weapons, UNARMED)), *both]


def modes(weapon: Weapon) -> list[Choice]:
    return [Choice(mode) for mode in attack.modes_of(weapon)]


def bands(weapon: Weapon) -> list[Choice]:
    reached = BANDS[weapon.skill == "gunnery" : BANDS.index(weapon.range) + 1]
    return [Choice(b, f"{attack_pool.range_difficulty(weapon, b)[0]} purple") for b in reached]


def _about(weapon: Weapon) -> str:
    damage = f"{'+' if weapon.adds_brawn else ''}{weapon.damage}"
    return dotted(f"damage {damage}", f"crit {weapon.crit or '-'}", weapon.range)


def _mods(typing: Typing) -> list[Choice]:
    return mods(typing.command, typing.fight.content)


def _weapon(typing: Typing) -> Weapon:
    return options.weapon(typing, lambda name: attack.weapons_named(typing.subject, name)[0])


def _rollable(typing: Typing) -> Iterable[str]:
    own = typing.subject.sheet.skills
    return dict.fromkeys((*own, *sorted(skills.GOVERNS), *skills.CHARACTERISTICS))


def _fields(typing: Typing) -> list[str]:
    return ["story points", *(fields.setters(typing.fighter) if typing.fighter else ())]


def _surroundings(content: Content) -> list[Choice]:
    rows = content[modifiers.SURROUNDINGS].rows
    own = (Choice(*each) for each in modifiers.own_modifiers(content).items())
    return [*own, *(Choice(name, f"{n} setback") for name, n in rows.items())]


_STORY_POINT = [Choice("1", "a Story Point: upgrade the check")]
OPTIONS: options.Options[Typing] = {
    "init roll": {"surprised": ()},
    "init set": {"who": ("players", "gm"), "field": _fields},
    "attack": {
        "weapon": lambda typing: weapons(typing.subject),
        "mode": lambda typing: modes(_weapon(typing)),
        "range": lambda typing: bands(_weapon(typing)),
        "pool": _STORY_POINT,
        "mods": _mods,
    },
    "action": {"weapon": lambda typing: (weapon.name for weapon in typing.subject.sheet.weapons)},
    "soak": {"mods": ("+1", "-1", "pierce 2")},
    "spend": {"what": _spends},
    "damage": {
        "resist": (),
        "armor": ("pierce 1", "pierce 2", "breach 1", "+1"),
        "amount": ("1", "3", "5", "10", "2 strain", "6 stun", "1d6", "critical"),
    },
    "heal": {
        "amount": _amounts,
        "method": ("medicine", "painkiller", "rest"),
        "time": ("1 night", "3 days", "1 week", "2 weeks"),
        "mods": _mods,
    },
    "roll": {
        "what": _rollable,
        "tn": [Choice(name, f"{n} purple") for n, name in enumerate(DIFFICULTIES)],
        "pool": _STORY_POINT,
        "mods": _mods,
        "vs": options.opponents,
    },
    "effect add": {"name": lambda typing: _surroundings(typing.fight.content)},
    "pass": {"to": ("turn",)},
}
