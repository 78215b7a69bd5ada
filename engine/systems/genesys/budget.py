"""What a turn holds: one action, a free manoeuvre, and a second at a price. Never a third."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.core.errors import NotAllowed, RuleError
from engine.core.notes import First, Then
from engine.core.text import listing, some_of
from engine.systems.genesys import harm, initiative, slots
from engine.systems.genesys.events import SIDES
from engine.systems.genesys.state import Budget, Fighter, Step

MOST_MANOEUVRES = 2
STRAIN = 2


class Dropped(Exception):
    """The fighter fell before they could do it. What felled them stands."""


def free_manoeuvres(fighter: Fighter) -> int:
    budget = fighter.stance.budget
    return int(not fighter.has("no free manoeuvre")) + budget.free_gained - budget.free_used


def can_strain(fighter: Fighter) -> bool:
    unable = fighter.kind == "minion" or fighter.has("no strain")
    return not unable and not fighter.stance.budget.strained


def has_action(fighter: Fighter) -> bool:
    return not fighter.stance.budget.action and not fighter.has("staggered")


def may_manoeuvre(fighter: Fighter) -> bool:
    return fighter.stance.budget.manoeuvres < MOST_MANOEUVRES and not fighter.has("immobilised")


def spent(fighter: Fighter) -> bool:
    free = may_manoeuvre(fighter) and free_manoeuvres(fighter) > 0
    return fighter.status != "up" or not (has_action(fighter) or free)


def left(fighter: Fighter) -> str:
    moves = may_manoeuvre(fighter)
    free = moves and free_manoeuvres(fighter) > 0
    parts = some_of(
        has_action(fighter) and "an action",
        free and ("a free manoeuvre" if free_manoeuvres(fighter) == 1 else "two free manoeuvres"),
        moves and not free and can_strain(fighter) and f"a manoeuvre for {STRAIN} strain",
    )
    return f"{listing(parts) or 'no action or manoeuvre'} left"


def check_up(fighter: Fighter) -> None:
    fighter.check_standing()


def _still_up(step: Step, fighter_id: int) -> None:
    if step.fighter(fighter_id).status != "up":
        raise Dropped


def take_turn(step: Step, fighter_id: int) -> bool:
    """Claims the open slot if need be. False if the GM has them act outside a turn."""
    fighter = step.fighter(fighter_id)
    check_up(fighter)
    if fighter_id in step.turn.active:
        return True
    if initiative.claim(step, fighter):
        _still_up(step, fighter_id)
        return True
    if step.overrules:
        return False
    raise NotAllowed(why_not(step, fighter))


def why_not(step: Step, fighter: Fighter) -> str:
    order, slot = step.turn, slots.open_slot(step.fight)
    if not order.round:
        return "Initiative has not been rolled. Wait for the GM's `/init roll`."
    if fighter.id in order.late:
        return f"{fighter.name} joined in this round, and acts from the next."
    if fighter.id in order.acted:
        return f"{fighter.name} has had a turn in this round. Wait for the next."
    if fighter.away:
        return f"{fighter.name} is away. Come back with `/init set`, field `away`, value false."
    if (up := slots.up(step.fight)) and not any(map(step.view.sees, up)):
        return f"It is not {fighter.name}'s turn: someone else is up. You will be pinged."
    if slot and slot.side == fighter.side:
        return f"{fighter.name} must wait for the side's last slot, after a critical injury."
    names = listing(step.view.names(slots.active(step.fight)))
    now = f"this is an {SIDES[slot.side]} slot" if slot else f"the slot is {names or 'nobody'}'s"
    return f"It is not {fighter.name}'s turn: {now.replace('an PC', 'a PC')}. You will be pinged."


def overrule(step: Step, fighter: Fighter, rule: str, although: str) -> None:
    """A limit that holds for a player, and is only noted for a GM."""
    if not step.overrules:
        raise RuleError(rule)
    step.emit(First(who=fighter.who, how=f"{although}: ⚠️ the GM's call"))


def _outside_a_turn(step: Step, fighter: Fighter) -> None:
    note = First(who=fighter.who, how="acts out of turn: the GM's call")
    if step.turn.round and note not in step.events:
        step.emit(note)


@contextmanager
def action(step: Step, fighter_id: int) -> Iterator[None]:
    if take_turn(step, fighter_id):
        fighter = step.fighter(fighter_id)
        if fighter.has("staggered"):
            overrule(
                step,
                fighter,
                f"{fighter.name} is staggered, and can take no action.",
                "acts although staggered",
            )
        elif fighter.stance.budget.action:
            overrule(
                step,
                fighter,
                f"A turn holds one action, and {fighter.name}'s is used: {left(fighter)}. "
                "End the turn with `/pass`.",
                "takes a second action",
            )
        _charge(step, fighter, fighter.stance.budget.but(action=True))
    else:
        _outside_a_turn(step, step.fighter(fighter_id))
    step.put(step.fighter(fighter_id).with_stance(action_unrolled=True))
    yield
    if (fighter := step.fighter(fighter_id)).has("costly actions"):
        step.emit(Then(who=fighter.who, how=f"pays {STRAIN} strain for the action"))
        harm.land(step, fighter_id, STRAIN, as_strain=True)


def _charge(step: Step, fighter: Fighter, budget: Budget) -> None:
    step.put(fighter.with_stance(budget=budget, parryable=()))


def manoeuvre(step: Step, fighter_id: int, *, only_if_free: str = "") -> None:
    """Pay for one. `only_if_free` is the refusal for a manoeuvre that nobody asked for by name."""
    fighter = step.fighter(fighter_id)
    check_up(fighter)
    if not step.turn.round:
        return
    if fighter.effect("opening") and fighter_id not in step.turn.active:
        step.put(fighter.without("opening"))
        return
    if not take_turn(step, fighter_id):
        _outside_a_turn(step, fighter)
        return
    fighter = step.fighter(fighter_id)
    budget = fighter.stance.budget.but(manoeuvres=fighter.stance.budget.manoeuvres + 1)
    if fighter.has("immobilised"):
        overrule(
            step,
            fighter,
            f"{fighter.name} is immobilised, and can make no manoeuvre.",
            "manoeuvres although immobilised",
        )
    elif not may_manoeuvre(fighter):
        overrule(
            step,
            fighter,
            f"{fighter.name} has made two manoeuvres. There is never a third.",
            "makes a third manoeuvre",
        )
    elif fighter.effect("opening"):
        _charge(step, fighter.without("opening"), budget)
    elif free_manoeuvres(fighter) > 0:
        _charge(step, fighter, budget.but(free_used=budget.free_used + 1))
    elif only_if_free and not step.overrules:
        raise RuleError(only_if_free)
    else:
        _at_a_price(step, fighter, budget)


def _at_a_price(step: Step, fighter: Fighter, budget: Budget) -> None:
    if can_strain(fighter):
        _charge(step, fighter, budget.but(strained=True))
        fighter = harm.suffered(step.fighter(fighter.id), STRAIN, as_strain=True)
        step.emit(First(who=fighter.who, how=f"pays {STRAIN} strain for a manoeuvre"))
        if fighter.status == "up":
            step.put(fighter)
        else:
            harm.land(step, fighter.id, STRAIN, as_strain=True)
            raise Dropped
    elif has_action(fighter):
        _charge(step, fighter, budget.but(action=True))
        step.emit(First(who=fighter.who, how="gives up the action for a manoeuvre"))
    else:
        rule = (
            f"{fighter.name} has no free manoeuvre, and neither strain nor an action to pay with."
        )
        overrule(step, fighter, rule, "makes a manoeuvre that is not paid for")
        _charge(step, fighter, budget)


def gain_manoeuvre(fighter: Fighter) -> Fighter:
    budget = fighter.stance.budget
    if fighter.has("immobilised"):
        raise RuleError(f"{fighter.name} is immobilised, and can make no manoeuvre.")
    if budget.manoeuvres + max(0, free_manoeuvres(fighter)) >= MOST_MANOEUVRES:
        raise RuleError(f"That would be {fighter.name}'s third manoeuvre. Two is the most.")
    return fighter.with_stance(budget=budget.but(free_gained=budget.free_gained + 1))
