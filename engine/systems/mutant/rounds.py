"""Carrying orders out: a whole round as a report, or turn by turn in live play."""

from collections.abc import Sequence

from engine.core import effects
from engine.core.errors import RuleError
from engine.core.names import key
from engine.core.text import listing, plural
from engine.systems.mutant import attacks, initiative, orders, wounds
from engine.systems.mutant.events import Carried, Report, SpokeInTurn, Turn
from engine.systems.mutant.orders import COVER, Written
from engine.systems.mutant.state import Fight, Fighter, Order, Round, Step


def begin(step: Step, surprised: Sequence[Fighter]) -> None:
    """Used again, it rolls the order anew and leaves the round as it is."""
    again, caught = bool(step.turn.number), {fighter.id for fighter in surprised}
    for fighter in list(step.fight.fighters.values()):
        kept = () if again else fighter.stance.initiative
        is_surprised = fighter.id in caught or fighter.stance.surprised
        step.put(fighter.with_stance(initiative=kept, surprised=is_surprised))
    initiative.roll(step, list(step.fight.fighters.values()))
    if again:
        step.new_moment()
    else:
        _open_round(step)


def joined(step: Step, fighters: Sequence[Fighter]) -> None:
    if step.turn.number:
        initiative.roll(step, fighters)


def left(step: Step, fighters: Sequence[Fighter]) -> None:
    gone, active = {fighter.id for fighter in fighters}, step.turn.active
    step.set_turn(step.turn.but(active=tuple(i for i in active if i not in gone)))
    if active and not step.turn.active and step.rules.resolve == "live":
        _next_turn(step)


def _open_round(step: Step) -> None:
    step.set_turn(Round(number=step.turn.number + 1, ticket=step.new_id()))
    if step.rules.resolve == "live":
        _start_turn(step, initiative.next_unit(step.fight))
    else:
        step.new_moment()


def _close_round(step: Step) -> None:
    effects.end_turn(step, wounds.damage)
    live = step.rules.resolve == "live"
    for fighter in list(step.fight.fighters.values()):
        stance = fighter.stance
        after = fighter.with_stance(
            orders=(),
            done=(),
            correction=None,
            last_orders=stance.orders or stance.done or stance.last_orders,
            surprised=False,
            covered=stance.covered and live,
        )
        if after != fighter:
            step.put(after)
    _open_round(step)


def rounds_played(fight: Fight) -> int:
    """Count the open round only once someone has acted in it. Giving orders is not acting."""
    acted = any(f.stance.done for f in fight.fighters.values())
    passed = any(f.id in fight.turn.acted for f in fight.visible(fight.view()))
    return fight.turn.number if acted or passed else max(0, fight.turn.number - 1)


def passing(step: Step) -> list[Fighter]:
    if step.rules.resolve == "live":
        return initiative.up(step.fight)
    return [f for f in _still_to_act(step.fight) if initiative.can_act(f)]


def _still_to_act(fight: Fight) -> list[Fighter]:
    return [fighter for fighter in initiative.order(fight) if fighter.id not in fight.turn.acted]


def pass_turn(step: Step, to: str | None) -> None:
    whole_round = to is not None and key(to) in ("turn", "round")
    if step.rules.resolve == "report":
        if to and not whole_round:
            raise RuleError("A round is resolved whole, with `/pass to:turn`. No one is up alone.")
        _report(step)
        return
    named = [] if not to or whole_round else step.find_all(to)
    if named and not (named := [fighter for fighter in named if fighter.status == "up"]):
        raise RuleError("They are down, and cannot act until healed.")
    _end_turn(step)
    if whole_round:
        for fighter in _still_to_act(step.fight):
            if fighter.stance.orders:
                carry_out(step, fighter.id, fighter.stance.orders)
        _close_round(step)
    elif named:
        _start_turn(step, named)
    else:
        _next_turn(step)


def _start_turn(step: Step, unit: Sequence[Fighter]) -> None:
    step.set_turn(step.turn.but(active=tuple(fighter.id for fighter in unit)))
    for fighter in unit:
        step.put(step.fighter(fighter.id).with_stance(covered=False, done=()))
    step.new_moment()


def _end_turn(step: Step) -> None:
    """Orders that were given before the table went live are carried out now."""
    unit = initiative.up(step.fight)
    for fighter in unit:
        if fighter.stance.orders:
            carry_out(step, fighter.id, fighter.stance.orders)
        step.put(step.fighter(fighter.id).with_stance(defences=0, orders=()))
    step.set_turn(step.turn.but(active=(), acted=(*step.turn.acted, *(f.id for f in unit))))


def _next_turn(step: Step) -> None:
    if unit := initiative.next_unit(step.fight):
        _start_turn(step, unit)
    else:
        _close_round(step)


def _report(step: Step) -> None:
    """Cover holds for the whole round. Whoever declared nothing takes it."""
    step.emit(Report(round=step.turn.number))
    acting = [f for f in _still_to_act(step.fight) if f.status == "up" or f.stance.orders]
    for fighter in acting:
        step.put(fighter.with_stance(covered=COVER in (fighter.stance.orders or [COVER])))
    for fighter in acting:
        carry_out(step, fighter.id, fighter.stance.orders or [COVER], granted=_granted(fighter))
        step.put(step.fighter(fighter.id).with_stance(defences=0))
    _close_round(step)


def _granted(fighter: Fighter) -> int:
    return fighter.stance.granted if fighter.stance.orders else 0


def carry_out(step: Step, i: int, due: Sequence[Order], granted: int = 0) -> None:
    """`granted` is how many actions the GM has given beyond the fighter's own."""
    fighter = step.fighter(i)
    heading = Turn(who=fighter.who, score=initiative.shown(step.fight, fighter), attacks=False)
    start = len(step.events)
    step.emit(heading)
    if fighter.line:
        step.put(fighter.but(line=""))
    if fighter.line and fighter.status == "up":
        step.emit(SpokeInTurn(who=fighter.who, words=fighter.line))
    if fighter.status != "up":
        lost = Written(text=f"is {fighter.health}, and loses the orders", targets=())
        step.emit(Carried(who=fighter.who, order=lost))
        return
    if (modifier := fighter.stance.correction) is not None:
        due = [o.but(modifier=modifier, named=()) if o.kind == "attack" else o for o in due]
    for order in due:
        fighter = step.fighter(i)
        done = fighter.stance.done
        made = _what_can_be_made(step.fight, orders.redirected(step.fight, fighter, order))
        try:
            if orders.total((*done, order), fighter) > fighter.actions + granted:
                raise RuleError("No action is left for it.")
            if order.kind == "attack" and not made.at:
                raise RuleError(_down(step.fight, order))
            orders.check_able(fighter, made.but(distance=None))
        except RuleError as reason:
            _not_made(step, fighter, order, str(reason))
        else:
            _do(step, fighter, made, aimed=bool(done) and done[-1].kind == "aim")
        step.put(step.fighter(i).with_stance(done=(*done, order)))
    # Only an attack that was made shows that a hidden fighter is there.
    if any(isinstance(event, Carried) and event.attack for event in step.events[start:]):
        step.events[start] = heading.but(attacks=True)


def _seen_to_attack(step: Step, order: Order) -> bool:
    targets = (step.fight.fighters.get(i) for i, _ in order.at)
    return any(target and not target.hidden for target in targets)


def _what_can_be_made(fight: Fight, order: Order) -> Order:
    """No attack is made on someone who is already down, unless it was meant to finish them."""
    able = ("up", "out") if order.finish or order.mode == "spray" else ("up",)
    at = (
        a
        for a in order.at
        if a.target in fight.fighters and fight.fighters[a.target].status in able
    )
    return order.but(at=tuple(at), otherwise=())


def _down(fight: Fight, order: Order) -> str:
    return "The target is " + ("down." if order.at[0].target in fight.fighters else "gone.")


def _not_made(step: Step, fighter: Fighter, order: Order, reason: str) -> None:
    plain = reason.startswith(("The target", "No action"))
    step.emit(
        Carried(
            who=fighter.who,
            order=orders.write(step.fight, order),
            note=f"not made. {reason}" if plain else "not made",
            secret_note=f"not made. {reason}",
        )
    )


def _do(step: Step, fighter: Fighter, order: Order, *, aimed: bool) -> None:
    after, note, secret = orders.after(orders.remembering(fighter, [order]), order), "", ""
    if order.kind == "cover":
        after = after.with_stance(covered=True)
        note = (
            "" if fighter.stance.orders or step.rules.resolve == "live" else "no orders were given"
        )
    elif order.kind == "move":
        if (order.distance or 0) > fighter.movement:
            order = order.but(distance=fighter.movement)
        secret = "" if order.distance else f"up to {fighter.movement}"
    elif order.weapon and (left := after.loaded(after.weapon(order.weapon))) is not None:
        secret = f"{plural(left, 'round')} left"
    step.put(after)
    attack = order.kind == "attack"
    if step.watched:
        written, seen = orders.write(step.fight, order), _seen_to_attack(step, order)
        step.emit(
            Carried(who=fighter.who, order=written, attack=seen, note=note, secret_note=secret)
        )
    if attack:
        attacks.attack(step, after, order, aimed=aimed)


def actions_spent(fight: Fight) -> bool:
    """Tell whether all actions are declared or, in live play, made. The idle hidden don't count."""

    def full(fighter: Fighter, given: Sequence[Order]) -> bool:
        waits = any(order.kind == "wait" for order in given)
        return bool(given) and (waits or orders.total(given, fighter) >= fighter.actions)

    table = fight.view()
    if fight.rules.resolve == "live":
        up = initiative.up(fight)
        up = [f for f in up if table.sees(f) or f.stance.done] if any(map(table.sees, up)) else up
        return bool(up) and all(full(f, f.stance.done) or f.status != "up" for f in up)
    able = [
        f
        for f in _still_to_act(fight)
        if initiative.can_act(f) and (table.sees(f) or f.stance.orders)
    ]
    return bool(fight.turn.number and able) and all(full(f, f.stance.orders) for f in able)


def whose_turn(fight: Fight) -> str:
    return listing(fight.view().names(initiative.up(fight))) or "nobody"
