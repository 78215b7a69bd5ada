"""What an action holds: one Free Action, and two Simple or one Complex."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.core.errors import NotAllowed, RuleError
from engine.core.text import listing, plural
from engine.systems.sr2.state import Budget, Fighter, Step

Cost = Literal["Free", "Simple", "Complex"]
SIMPLE_ACTIONS = 2


class Deed(NamedTuple):
    name: str
    cost: Cost


def paid(budget: Budget, cost: Cost) -> Budget:
    """A second Free Action takes the place of a Simple one."""
    if cost == "Free" and not budget.free:
        return budget.but(free=1)
    return budget.but(simple=budget.simple + (SIMPLE_ACTIONS if cost == "Complex" else 1))


def spent(budget: Budget) -> bool:
    return budget.simple >= SIMPLE_ACTIONS


def left(budget: Budget) -> str:
    if not spent(budget):
        return f"{plural(SIMPLE_ACTIONS - budget.simple, 'Simple Action')} left"
    return "no actions left" if budget.free else "only a Free Action left"


def check_ready(step: Step, fighter: Fighter) -> None:
    fighter.check_standing()
    if step.fight.waiting_for(fighter.id) and not step.overrules:
        raise RuleError(f"A hit is waiting for {fighter.name}. Resist it first with `/soak`.")


def check_begun(step: Step) -> None:
    if not step.fight.open and not step.overrules:
        raise NotAllowed("That needs a fight, and none is open. A GM opens one with `/init start`.")
    if not step.turn.number and not step.overrules:
        raise NotAllowed("Initiative has not been rolled. Wait for the GM's `/init roll`.")


def check_turn(step: Step, fighter: Fighter) -> None:
    if step.overrules or fighter.id in step.turn.up:
        return
    check_begun(step)
    up = step.view.names(map(step.fighter, step.turn.up))
    raise NotAllowed(
        f"It is not {fighter.name}'s turn: {listing(up) or 'nobody'} "
        f"{'are' if len(up) > 1 else 'is'} up. You will be pinged when it comes."
    )


def pay(step: Step, fighter: Fighter, deeds: Sequence[Deed]) -> tuple[Fighter, str | None]:
    """Charge the deeds. The text names the limit, if the GM went past one."""
    if not step.turn.number:
        return fighter, None
    before = after = fighter.stance.budget
    for deed in deeds:
        after = paid(after, deed.cost)
    if fighter.id not in step.turn.up and not _free_out_of_turn(step, fighter, after):
        check_turn(step, fighter)
        return fighter, "out of turn"
    overspent = after.simple > max(SIMPLE_ACTIONS, before.simple)
    if overspent and not step.overrules:
        raise RuleError(
            f"That takes {listing(f'a {d.cost} Action ({d.name})' for d in deeds)}, and "
            f"{fighter.name} has {left(before)}. An action holds one Free, and two Simple or one "
            f"Complex. {'End it with' if spent(before) else 'Do less, or'} `/pass`."
        )
    return fighter.with_stance(budget=after), "past the action limit" if overspent else None


def _free_out_of_turn(step: Step, fighter: Fighter, after: Budget) -> bool:
    """An unused Free Action can be taken later, but not before the turn's first action."""
    before = fighter.stance.budget
    return before.turn == step.turn.number and after.simple == before.simple
