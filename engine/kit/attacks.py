"""Reading the parts of `/attack` that every game has: targets, lists and a pair of weapons."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from engine.core.encounter import Encounter, F, P, R, T
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.names import key
from engine.core.notes import Did
from engine.core.step import Step
from engine.core.text import items, listing

__all__ = [
    "check_target",
    "each",
    "name_spared",
    "no_target",
    "one_or_two",
    "second_choices",
    "shares",
    "stand_ins",
    "targets",
]

V = TypeVar("V")
ANYONE = 0
"""Among second choices, it stands for every foe."""
_ANYONE = ("anyone", "anybody", "any", "anyfoe")


def targets(step: Step[F, T, P, R], text: str | None, *, groups: bool = False) -> list[F]:
    """Return the fighters who are named. With `groups`, a group's name means all its members."""
    names = step.fight.names_in(text, step.view) if text else []
    return [f for name in names for f in (step.find_all(name) if groups else [step.find(name)])]


def second_choices(step: Step[F, T, P, R], attacker: F, text: str | None) -> tuple[int, ...]:
    """Read `otherwise`: fighters or groups, or `anyone` for any foe who is in sight by then."""
    if key(text or "") in _ANYONE and not step.fight.exactly(text or "", step.view):
        return (ANYONE,)
    found = targets(step, text, groups=True)
    for target in found:
        check_target(attacker, target)
    return tuple(dict.fromkeys(target.id for target in found))


def stand_ins(fight: Encounter[F, T, P, R], attacker: F, choices: Sequence[int]) -> list[F]:
    """Return those of the second choices who can be attacked now, best first."""
    if ANYONE in choices:
        return fight.foes(attacker.side, fight.view())
    there, view = map(fight.fighters.get, choices), fight.view(gm=attacker.npc)
    return [each for each in there if each and each.status == "up" and view.sees(each)]


def no_target(step: Step[F, T, P, R], attacker: F) -> RuleError:
    foes = (foe.name for foe in step.fight.foes(attacker.side, step.view))
    return RuleError(f"Name a `target`: {listing(foes, 'or') or 'no foe is standing'}.")


def check_target(attacker: Fighter, target: Fighter) -> None:
    if target.id == attacker.id or target.status == "dead":
        why = "the attacker" if target.id == attacker.id else "already dead"
        raise RuleError(f"{target.name} is {why}. Name another `target`.")


def each(text: str | None, option: str, count: int, read: Callable[[str], V]) -> list[V | None]:
    """Read an option for `count` shots. One value serves all, and a list gives each its own."""
    values: list[V | None] = [read(value) for value in items(text, option)] or [None]
    if len(values) not in (1, count):
        raise RuleError(
            f"`{option}` lists {len(values)} values. Give one, or one for each shot or target."
        )
    return values * (count // len(values))


def shares(attackers: Sequence[Fighter], things: Sequence[V]) -> dict[int, list[V]]:
    """Deal targets out to a group's members in turn, by their ids. A lone attacker gets all."""
    if len(attackers) == 1 or not things:
        return {attacker.id: list(things) for attacker in attackers}
    return {attacker.id: [things[n % len(things)]] for n, attacker in enumerate(attackers)}


def name_spared(step: Step[F, T, P, R], attackers: int, targets: Sequence[F]) -> None:
    """Name the targets for whom a group of that many had no member left."""
    attacked = {target.id for target in targets[:attackers]}
    for target in targets[attackers:] if attackers > 1 else ():
        if target.id not in attacked:
            step.emit(Did(who=target.who, how="was named, but not attacked"))


def one_or_two(text: str, carried: Collection[str], find: Callable[[str], str]) -> list[str]:
    """Return the names that `Uzi + Knife` means. `Uzi + Uzi` means the Uzi and `Uzi 2`."""
    whole = key(text) in map(key, carried)
    typed = [text] if whole else re.split(r" ?[,+&] ?| and ", text)
    if len(typed) > 2:
        raise RuleError("An attack takes one weapon, or two.")
    first, *other = names = list(map(find, typed))
    if other != [first] or first == "Unarmed":
        return names
    if f"{first} 2" not in carried:
        raise RuleError(f"There is only one {first} on the sheet.")
    return [first, f"{first} 2"]
