"""Rolling for slots, taking them, and moving from one to the next."""

from collections.abc import Sequence

from engine.core.errors import RuleError
from engine.core.fighters import Side
from engine.core.names import key
from engine.core.notes import First
from engine.systems.genesys import checks, slots, story, upkeep
from engine.systems.genesys.dice import term
from engine.systems.genesys.events import SIDES, InitiativeRolled, Rolled, RoundEnded
from engine.systems.genesys.slots import Unit
from engine.systems.genesys.state import Budget, Fighter, Order, Slot, Step


def _leader(unit: Unit) -> Fighter:
    """Return the member who stands for a group: the first who is not hidden, if there is one."""
    return min(unit, key=lambda fighter: fighter.hidden)


def _roll(
    step: Step, units: Sequence[Unit], surprised: Sequence[Fighter] = (), *, late: bool = False
) -> list[Slot]:
    """A Simple check on Cool, or on Vigilance for whoever did not expect trouble."""
    rolls = []
    for unit in units:
        fighter = _leader(unit)
        skill = "vigilance" if any(f.id == fighter.id for f in surprised) else "cool"
        extra = step.fight.initiative_dice(fighter.id)
        quick = term("effects", "boost" if extra > 0 else "setback", abs(extra))
        given = fighter.stance.initiative
        check = (
            None if given else checks.make(step, fighter.id, [skill], quick, for_initiative=True)
        )
        successes, advantages = check.result[:2] if check else given or (0, 0)
        rolls.append(
            Rolled(
                who=fighter.who.but(name=fighter.group or fighter.name),
                side=fighter.side,
                skill=skill,
                successes=successes,
                advantages=advantages,
                check=check,
            )
        )
    rolls.sort(key=lambda roll: (-roll.successes, -roll.advantages, roll.side != "ally"))
    if rolls:
        step.emit(InitiativeRolled(rolls=tuple(rolls), late=late))
    for roll in rolls:
        if roll.check:
            checks.settle(step, roll.who.id)
    return [Slot(roll.side, roll.successes, roll.advantages, roll.who.id) for roll in rolls]


def _standing(step: Step) -> list[Unit]:
    return slots.units(f for f in step.fight.fighters.values() if f.status == "up")


def begin(step: Step, surprised: Sequence[Fighter]) -> None:
    rolled = _roll(step, _standing(step), surprised)
    step.set_turn(step.turn.but(round=1, slots=slots.ranked(rolled)))
    for fighter in list(step.fight.fighters.values()):
        if fighter.condition.may_recover:
            step.put(fighter.with_condition(may_recover=False))
    _open_next(step)


def joined(step: Step, fighters: Sequence[Fighter]) -> None:
    story.deal(step)
    for fighter in fighters:
        if not fighter.npc:
            step.put(fighter.with_new_encounter())
    if (order := step.turn).round:
        entered = [step.fighter(fighter.id) for fighter in fighters]
        rolled = _roll(step, slots.units(f for f in entered if f.status == "up"), late=True)
        late = (*order.late, *(fighter.id for fighter in fighters))
        step.set_turn(step.turn.but(late=late, late_slots=(*order.late_slots, *rolled)))


def left(step: Step, fighters: Sequence[Fighter]) -> None:
    gone = [fighter for fighter in fighters if fighter.id not in step.fight.fighters]
    story.give_back(step, *(side for fighter in gone for side in story.staked(fighter)))
    if unseen := [fighter.id for fighter in gone if not step.fight.view().sees(fighter)]:
        step.set_turn(step.turn.but(left_hidden=(*step.turn.left_hidden, *unseen)))
    for decision in step.fight.decisions:
        if decision.payload.victim not in step.fight.fighters:
            step.settle(decision)
    order, ids = step.turn, {fighter.id for fighter in fighters}
    if staying := tuple(i for i in order.active if i not in ids):
        step.set_turn(order.but(active=staying))
    elif order.active or (
        slots.open_slot(step.fight) and order.at not in slots.to_come(step.fight)
    ):
        _end_turn(step)
        _move_on(step)


def claim(step: Step, fighter: Fighter, *, quietly: bool = False) -> bool:
    """Take the open slot, if they may."""
    if step.gm:
        _reopen_for_hidden(step, fighter)
    units = slots.claimants(step.fight) if step.gm else slots.candidates(step.fight)
    unit = next((u for u in units if fighter.id in (f.id for f in u)), None)
    if unit is None:
        return False
    order = step.turn
    step.set_turn(order.but(taken=order.taken | {order.at: _leader(unit).id}))
    if not quietly:
        who = fighter.who.but(name=fighter.group or fighter.name)
        step.emit(First(who=who, how=f"takes the {SIDES[fighter.side]} slot"))
    _start_turn(step, unit)
    return True


def _reopen_for_hidden(step: Step, fighter: Fighter) -> None:
    """Take a slot back from the only NPC in sight, who got it unasked and has not used it."""
    order, holders = step.turn, slots.active(step.fight)
    if not fighter.hidden or not holders or order.slotless:
        return
    untouched = all(f.npc and f.stance.budget == Budget() for f in holders)
    others = slots.waiting(step.fight, fighter.side)
    if not untouched or not all(slots.is_hidden(step.fight, unit) for unit in others):
        return
    reopened = order.but(
        active=(),
        acted=tuple(i for i in order.acted if i not in order.active),
        taken={n: taker for n, taker in order.taken.items() if n != order.at},
        begun=(*order.begun, *order.active),
    )
    units = slots.claimants(step.fight.but(turn=reopened))
    if any(fighter.id == member.id for unit in units for member in unit):
        step.set_turn(reopened)


def _start_turn(step: Step, unit: Unit) -> None:
    ids, order = tuple(fighter.id for fighter in unit), step.turn
    acted = tuple(dict.fromkeys((*order.acted, *ids)))
    begun = tuple(i for i in order.begun if i not in ids)
    step.set_turn(order.but(active=ids, acted=acted, begun=begun))
    for i in ids:
        if i not in order.begun:
            upkeep.start_turn(step, i)


def _end_turn(step: Step) -> None:
    for i in step.turn.active:
        if i in step.fight.fighters:
            upkeep.end_turn(step, i)
    step.set_turn(step.turn.but(active=(), slotless=False))


def passing(step: Step) -> Unit:
    """A pass in an open slot gives up the caller's own turn, or that of the only one it can be."""
    if step.turn.active:
        return slots.active(step.fight)
    units = slots.candidates(step.fight)
    own = [unit for unit in units if unit[0].owner == step.user]
    return next(iter(own or (units if len(units) == 1 else ())), [])


def pass_turn(step: Step, to: str | None) -> None:
    if to:
        _jump(step, to)
        return
    if not step.turn.active:
        if unit := passing(step):
            claim(step, unit[0], quietly=True)
        elif slots.candidates(step.fight):
            step.set_turn(step.turn.but(taken=step.turn.taken | {step.turn.at: None}))
    _end_turn(step)
    _move_on(step)


def _jump(step: Step, to: str) -> None:
    if key(to) in ("turn", "round"):
        _end_turn(step)
        _new_round(step)
        return
    named = step.find_all(to)
    if not (unit := [fighter for fighter in named if fighter.status == "up"]):
        named[0].check_standing()
    _end_turn(step)
    if not _claim_next(step, _leader(unit)):
        step.set_turn(step.turn.but(slotless=True))
        _start_turn(step, unit)
    step.new_moment()


def _claim_next(step: Step, fighter: Fighter) -> bool:
    """Take the next slot, if they may. For one in sight it is the next that the table knows of."""
    coming = slots.allotted(step.fight)
    order = step.turn.but(at=min(coming, default=step.turn.at))
    reordered = list(order.slots)
    if coming.get(order.at) and step.fight.view().sees(fighter):
        seen = [n for n, hidden in coming.items() if not hidden]
        if seen:
            reordered.insert(order.at, reordered.pop(seen[0]))
    step.set_turn(order.but(slots=tuple(reordered)))
    if claim(step, fighter, quietly=True):
        return True
    step.set_turn(order)
    return False


def _move_on(step: Step) -> None:
    if slots.to_come(step.fight):
        _open_next(step)
    else:
        _new_round(step)


def _open_next(step: Step) -> None:
    """Open the next slot. One in sight who alone is due it gets it at once, whoever is hiding."""
    coming = slots.to_come(step.fight)
    step.set_turn(step.turn.but(at=coming[0] if coming else len(step.turn.slots)))
    step.new_moment()
    units = slots.candidates(step.fight)
    if units and slots.is_hidden(step.fight, units[0]):
        units = slots.claimants(step.fight)
    if len(units) == 1:
        claim(step, units[0][0], quietly=True)
        standing = tuple(f.id for f in slots.active(step.fight) if f.status == "up")
        if standing:
            step.set_turn(step.turn.but(active=standing))
        else:
            _end_turn(step)
            _move_on(step)


def _new_round(step: Step) -> None:
    upkeep.end_round(step)
    order = step.turn
    step.emit(RoundEnded(number=order.round))
    kept = [
        slot
        for side in slots.BOTH_SIDES
        for hidden in (False, True)
        for slot in _slots_of(step, side, hidden=hidden)
    ]
    step.set_turn(
        Order(
            round=order.round + 1,
            slots=slots.ranked(kept),
            left_hidden=tuple(slot.roller for slot in kept if slot.roller in order.left_hidden),
            boosts=step.turn.boosts,
        )
    )
    _open_next(step)


def _slots_of(step: Step, side: Side, *, hidden: bool) -> list[Slot]:
    """The fallen keep theirs, in case they are healed. Whoever was down at the start rolls now."""
    fight, unseen = step.fight, slots.hidden_rollers(step.fight)
    every = slots.units(fighter for fighter in fight.fighters.values() if fighter.side == side)
    units = [unit for unit in every if slots.is_hidden(fight, unit) == hidden]
    rolled = slots.ranked((*fight.turn.slots, *fight.turn.late_slots))
    own = [s for s in rolled if s.side == side and (s.roller in unseen) == hidden][: len(units)]
    standing = slots.units(f for unit in units for f in unit if f.status == "up")
    rollers = {slot.roller for slot in own}
    without = [unit for unit in standing if rollers.isdisjoint(f.id for f in unit)]
    return own + _roll(step, without[: max(0, len(standing) - len(own))])


def set_score(step: Step, fighter: Fighter, successes: int, advantages: int) -> None:
    """A slot that this round has passed moves only in the next."""
    order = step.turn
    if not order.round:
        step.put(fighter.with_stance(initiative=(successes, advantages)))
        return
    if all(slot.roller != fighter.id for slot in (*order.slots, *order.late_slots)):
        raise RuleError(f"{fighter.name} rolled none of the slots. `/pass to` gives them a turn.")

    def scored(each: Sequence[Slot]) -> tuple[Slot, ...]:
        new = Slot(fighter.side, successes, advantages, fighter.id)
        return tuple(new._replace(side=s.side) if s.roller == fighter.id else s for s in each)

    every, passed = scored(order.slots), order.at + 1
    ordered = (*every[:passed], *slots.ranked(every[passed:]))
    step.set_turn(order.but(slots=ordered, late_slots=scored(order.late_slots)))
