"""Seeing, changing and dropping queued orders with `/declare`."""

import re
from collections.abc import Sequence

from engine.core.cards import Card, bold
from engine.core.commands import Declare
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.core.events import Event
from engine.core.fighters import Fighter, View, Who
from engine.core.game import AnyGame
from engine.core.model import Frozen
from engine.core.step import AnyStep
from engine.core.text import listing, number, shorten, some_of
from engine.core.waiting import Queue, QueuedOrder
from engine.fight import selection
from engine.kit import attacks

__all__ = ["NOTHING", "Queued", "change", "holders", "is_a_change", "lines", "standing", "tell"]

NOTHING = "Nothing is queued. Press Attack before your turn, or add `queue:true` to a command."
_CHANGE = re.compile(
    r"(?P<none>none|clear|drop|cancel)|(?P<repeat>repeat)|once|drop (?P<drop>[0-9]+)"
    r"|otherwise:? ?(?P<otherwise>.+)",
    re.IGNORECASE,
)
_IN_THE_HEAD = ("target", "name", "spell", "say")


class _Plan(Frozen):
    who: Who
    lines: tuple[str, ...]


class Queued(Event):
    """For a fighter's player and the GMs alone."""

    plans: tuple[_Plan, ...]

    def tell(self, view: View) -> Card | None:
        if not (plans := [plan for plan in self.plans if view.controls(plan.who)]):
            return None
        names = listing((plan.who.name for plan in plans), most=4)
        if not any(plan.lines for plan in plans):
            return Card(title=f"Nothing is queued for {names}")
        heads = len(plans) > 1
        told = (some_of(heads and bold(plan.who.name), *plan.lines) for plan in plans)
        return Card(title=f"📨 Queued for {names}", lines=sum(told, ()), tone="turn")


def standing(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> Queue | None:
    """Return a fighter's queue, unless it has ended with its round."""
    queue = fighter.queue
    return queue if queue and queue.round in (0, game.round(fight)) else None


def _names(fight: AnyEncounter, view: View, ids: Sequence[int], joiner: str) -> str:
    if attacks.ANYONE in ids:
        return "any foe"
    there = (f for f in map(fight.fighters.get, ids) if f and view.sees(f))
    return listing((fighter.name for fighter in there), joiner, most=3) or "someone who is gone"


def _written(fight: AnyEncounter, view: View, order: QueuedOrder) -> str:
    given = {name: str(value) for name, value in order.options.items()}
    whom = _names(fight, view, order.targets, "and") if order.targets else given.get("target", "")
    what = {"cast": f"cast {given.get('spell')}{whom and ' on'}", "action": given.get("name")}
    details = ", ".join(f"{n}: {value}" for n, value in given.items() if n not in _IN_THE_HEAD)
    second = [i for i in order.otherwise if i not in order.targets]
    parts = some_of(
        (head := what.get(order.slash) or order.slash)[:1].upper() + head[1:],
        whom,
        details and f"({details})",
        bool(second) and f"or else {_names(fight, view, second, 'or')}",
        "say" in given and f"💬 {shorten(given['say'], 60)}",
    )
    return " ".join(parts)


def lines(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> tuple[str, ...]:
    """Write a fighter's orders, as their own player may know them."""
    if (queue := standing(game, fight, fighter)) is None:
        return ()
    view, when = fight.view(gm=fighter.npc), "Done when the turn comes, which then passes."
    if queue.repeats and game.turns_recur:
        when = f"Done on each turn of {'this' if queue.round else 'that'} {game.round_name}."
    orders = (f"`{n}` {_written(fight, view, o)}" for n, o in enumerate(queue.orders, start=1))
    return (*orders, *some_of(when, _holding_up(game, fight, fighter, queue)))


def _holding_up(game: AnyGame, fight: AnyEncounter, fighter: Fighter, queue: Queue) -> str:
    """Say why the orders of one who is up are not being played."""
    if all(each.id != fighter.id for each in game.up(fight)):
        return ""
    if queue.not_at == fight.moment:
        return "They are for the next turn. This one is still open, and `/pass` ends it."
    return "They wait until the hit is answered: `/soak`." if fight.waiting_for(fighter.id) else ""


def tell(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter]) -> None:
    plans = (_Plan(who=f.who, lines=lines(game, step.fight, step.fighter(f.id))) for f in fighters)
    step.emit(Queued(plans=tuple(plans)))


def holders(game: AnyGame, step: AnyStep, name: str | None) -> list[Fighter]:
    """Return those whom `as` names, or else all whom the caller runs, if they have orders."""
    named = selection.actors(game, step, name) if name else step.fight.fighters.values()
    bodies = {body.id: body for body in map(step.fight.body_of, named)}.values()
    return [f for f in bodies if step.view.controls(f) and standing(game, step.fight, f)]


def is_a_change(game: AnyGame, step: AnyStep, command: Declare) -> bool:
    """Tell whether it is about a queue, and not a game's own orders."""
    if game.by_post(step.fight) or not _CHANGE.fullmatch(command.orders or ""):
        return False
    return not game.takes_orders or bool(holders(game, step, command.actor))


def change(game: AnyGame, step: AnyStep, command: Declare) -> None:
    if command.say:
        raise RuleError("`say` goes with the order itself. Give it to `/attack` or `/action`.")
    fighters = holders(game, step, command.actor)
    if command.fighter is not None:
        fighters = [fighter for fighter in fighters if fighter.id == command.fighter]
    elif step.gm and not command.actor:  # A GM changes a player's orders only by name.
        fighters = [fighter for fighter in fighters if fighter.owner in (None, step.user)]
    if not fighters:
        raise (Stale if command.fighter else RuleError)(NOTHING)
    words = _CHANGE.fullmatch(command.orders or "")
    assert words is not None
    for fighter in step.acting(fighters):
        step.put(fighter.but(queue=_changed(step, fighter, words)))
    step.discreet = True
    tell(game, step, fighters)


def _changed(step: AnyStep, fighter: Fighter, words: re.Match[str]) -> Queue | None:
    queue = fighter.queue
    if queue is None or words["none"]:
        return None
    if words["drop"]:
        gone = number(words["drop"], "The order to drop", 1, len(queue.orders))
        orders = queue.orders[: gone - 1] + queue.orders[gone:]
        return queue.but(orders=orders) if orders else None
    if whom := words["otherwise"]:
        if not any(order.foes for order in queue.orders):
            raise RuleError(
                "None of those orders is aimed at a foe, so none takes a second choice."
            )
        ids = () if whom.lower() == "nobody" else attacks.second_choices(step, fighter, whom)
        return queue.but(orders=tuple(o.but(otherwise=ids) if o.foes else o for o in queue.orders))
    return queue.but(repeats=True) if words["repeat"] else queue.but(repeats=False, round=0)
