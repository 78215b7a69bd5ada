"""The order of combat: rolled once, with roll-offs between the tied."""

from collections.abc import Iterable, Sequence

from engine.core.model import remembered
from engine.systems.mutant.events import InitiativeRolled, Place
from engine.systems.mutant.state import Fight, Fighter, Step

Unit = list[Fighter]


def can_act(fighter: Fighter) -> bool:
    return fighter.status == "up" and not fighter.away


def units(fighters: Iterable[Fighter]) -> list[Unit]:
    """A group that entered together shares one initiative."""
    found: dict[object, Unit] = {}
    for fighter in fighters:
        found.setdefault((fighter.group or fighter.id, fighter.stance.initiative), []).append(
            fighter
        )
    return list(found.values())


def order(fight: Fight) -> list[Fighter]:
    return sorted(fight.fighters.values(), key=_rank)


@remembered
def _rank(fighter: Fighter) -> list[int]:
    return [-n for n in fighter.stance.initiative]


def _give(step: Step, unit: Unit, initiative: tuple[int, ...]) -> None:
    for fighter in unit:
        step.put(step.fighter(fighter.id).with_stance(initiative=initiative))


def roll(step: Step, fighters: Sequence[Fighter]) -> None:
    """For those of them who have no total yet."""
    for unit in units(
        step.fighter(f.id) for f in fighters if not step.fighter(f.id).stance.initiative
    ):
        bonus = max(fighter.sheet.initiative for fighter in unit)
        dice = max(0, 1 + step.fight.initiative_dice(unit[0].id))
        _give(step, unit, (sum(step.dice.roll(dice, 10)) + bonus,))
    roll_off(step)
    ids = {fighter.id for fighter in fighters}
    places = (
        Place(who=f.who, score=shown(step.fight, f)) for f in order(step.fight) if f.id in ids
    )
    step.emit(InitiativeRolled(places=tuple(places)))


def roll_off(step: Step) -> None:
    """Whoever cannot yet be told from another rolls one more d10."""
    while True:
        every = [(unit, unit[0].stance.initiative) for unit in units(step.fight.fighters.values())]
        tied = [
            (unit, score)
            for unit, score in every
            if any(other is not unit and theirs[: len(score)] == score for other, theirs in every)
        ]
        if not tied:
            return
        rolled = [(unit, (*score, *step.dice.roll(1, 10))) for unit, score in tied]
        for unit, score in rolled:
            _give(step, unit, score)


def shown(fight: Fight, fighter: Fighter) -> tuple[int, ...]:
    """Return the total, with only the roll-offs that tell it from someone whom the table sees."""
    own, length = fighter.stance.initiative, 1
    others = {f.stance.initiative for f in fight.visible(fight.view())} - {own}
    while length < len(own) and any(other[:length] == own[:length] for other in others):
        length += 1
    return own[:length]


def in_sight(fight: Fight, fighters: Iterable[Fighter]) -> list[Fighter]:
    """Return those of the fighters whom the table sees."""
    return list(filter(fight.view().sees, fighters))


def opponents_first(fight: Fight) -> bool:
    """Tell whether a player character leads those in sight, so the opponents declare openly."""
    standing = (f for f in fight.visible(fight.view()) if f.status == "up")
    first = min(standing, key=_rank, default=None)
    return bool(fight.turn.number) and first is not None and not first.npc


def in_the_open(fight: Fight, fighter: Fighter) -> bool:
    return fighter.npc and fighter.side == "enemy" and opponents_first(fight)


def awaited(fight: Fight) -> list[Fighter]:
    """Who is being asked for orders. Players are asked once they have seen the opponents'."""
    silent = [
        f
        for f in order(fight)
        if can_act(f) and not f.stance.orders and f.id not in fight.turn.acted
    ]
    foes = [fighter for fighter in silent if fighter.npc and fighter.side == "enemy"]
    opponents = foes if foes and opponents_first(fight) else []
    asked = opponents if in_sight(fight, opponents) else silent
    seen = in_sight(fight, asked)
    # A call on the GM for the hidden alone would tell that they are there.
    return asked if any(fighter.npc for fighter in seen) else seen


def next_unit(fight: Fight) -> Unit:
    waiting = (f for f in order(fight) if can_act(f) and f.id not in fight.turn.acted)
    return next(iter(units(waiting)), [])


def up(fight: Fight) -> list[Fighter]:
    if not fight.turn.number:
        return []
    if fight.rules.resolve == "report":
        return awaited(fight)
    return [fight.fighters[i] for i in fight.turn.active] or next_unit(fight)
