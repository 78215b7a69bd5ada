"""Story Points: two pools that the campaign shares. A spent point ends up in the other."""

from engine.core.commands import SetField
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Side
from engine.core.limits import MAX_RATING
from engine.core.names import key
from engine.core.text import number, quote, some_of
from engine.systems.genesys.events import StoryPoints, StoryPointsPassed
from engine.systems.genesys.state import Effect, Fight, Fighter, Step

POOLS: dict[Side, str] = {"ally": "players", "enemy": "gm"}
OTHER: dict[Side, Side] = {"ally": "enemy", "enemy": "ally"}
FOR, AGAINST = "Story Point", "Story Point against"
NAMES = ("storypoint", "storypoints", "story", "sp", "destiny")
_DEALT = "dealt"
_OWNERS: dict[Side, str] = {"ally": "The players", "enemy": "The GM"}


def points(fight: Fight) -> tuple[int, int]:
    """The players', and the GM's."""
    return fight.pools.get(POOLS["ally"], 0), fight.pools.get(POOLS["enemy"], 0)


def _add(step: Step, side: Side, count: int) -> None:
    step.set_pool(POOLS[side], step.pool(POOLS[side]) + count)


def _players(fight: Fight) -> int:
    return len({fighter.owner for fighter in fight.fighters.values() if not fighter.npc})


def deal(step: Step) -> None:
    """One for the GM and one for each player, the first time that the table is this large."""
    dealt, due = step.pool(_DEALT), 1 + _players(step.fight)
    if due > dealt:
        _add(step, "enemy", int(not dealt))
        _add(step, "ally", due - max(1, dealt))
        step.set_pool(_DEALT, due)


def take(step: Step, side: Side) -> None:
    if side == "enemy" and not step.gm:
        raise NotAllowed("Only a GM can spend the GM's Story Points.")
    if not step.pool(POOLS[side]):
        have = "have" if side == "ally" else "has"
        raise RuleError(f"{_OWNERS[side]} {have} no Story Point to spend.")
    _add(step, side, -1)


def hand_over(step: Step, *spenders: Side) -> None:
    for side in spenders:
        _add(step, OTHER[side], 1)
    if spenders:
        step.emit(StoryPointsPassed(points=points(step.fight)))


def give_back(step: Step, *spenders: Side) -> None:
    """Return the points that waited for a check which will not come."""
    for side in spenders:
        _add(step, side, 1)
    if spenders:
        step.emit(StoryPoints(how="An unused Story Point goes back", points=points(step.fight)))


def lose(step: Step, side: Side) -> None:
    if step.pool(POOLS[side]):
        _add(step, side, -1)
        hand_over(step, side)


def staked(fighter: Fighter) -> list[Side]:
    """The sides that have a point on this fighter's next check."""
    stakes = (e for e in fighter.stance.effects if e.name in (FOR, AGAINST))
    return ["enemy" if effect.amount else "ally" for effect in stakes]


def stake(step: Step, side: Side, fighter: Fighter) -> None:
    if side in staked(fighter):
        raise RuleError(
            f"That side already has a Story Point on {fighter.name}'s next check. One is the most."
        )
    take(step, side)
    effect = Effect(name=FOR if side == fighter.side else AGAINST, amount=int(side == "enemy"))
    step.put(fighter.with_stance(effects=(*fighter.stance.effects, effect)))


def spend(step: Step, side: Side, on: Fighter | None, words: str) -> None:
    """On a fighter's next check, or at once for something that the table narrates."""
    how = f"{_OWNERS[side]} {'spend' if side == 'ally' else 'spends'} a Story Point"
    if on:
        if on.status != "up":
            raise RuleError(f"{on.name} is {on.health}, and makes no check. Name another `target`.")
        stake(step, side, on)
    elif words:
        take(step, side)
        _add(step, OTHER[side], 1)
    else:
        check = (
            "Name whose check it changes as `target`" if step.fight.open else "Roll with `pool:1`"
        )
        raise RuleError(
            f"That Story Point would be spent on nothing. {check}, "
            "or say what it buys: `story point: I brought a rope`."
        )
    step.emit(
        StoryPoints(
            how=how,
            lines=some_of(words),
            points=points(step.fight),
            on=on.who if on else None,
            upgraded="next check" if on and side == on.side else "next difficulty",
        )
    )


def set_pool(step: Step, command: SetField) -> bool:
    """`who` is `players`, `gm`, or any fighter of that side."""
    if key(command.field) not in NAMES:
        return False
    if key(command.value) == "reset":
        step.set_pool(POOLS["ally"], _players(step.fight))
        step.set_pool(POOLS["enemy"], 1)
    else:
        total = number(command.value, "Story Points, unless `reset`,", 0, MAX_RATING)
        step.set_pool(POOLS[_side(step, command.who)], total)
    step.set_pool(_DEALT, max(step.pool(_DEALT), 1 + _players(step.fight)))
    step.emit(StoryPoints(how="The GM sets the Story Points", points=points(step.fight)))
    return True


def _side(step: Step, who: str) -> Side:
    if key(who) in ("players", "party", "pc", "pcs", "ally", "allies"):
        return "ally"
    if key(who) in ("gm", "npc", "npcs", "enemy", "enemies"):
        return "enemy"
    try:
        return step.find(who).side
    except RuleError:
        raise RuleError(f"Story Points belong to `players` or `gm`, not {quote(who)}.") from None
