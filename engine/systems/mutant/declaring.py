"""Giving orders: whole with `/declare`, or one at a time with `/attack` and `/action`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, cycle, islice, repeat

from engine.core.commands import Act, Attack, Declare
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.limits import MAX_LIST
from engine.core.names import key
from engine.core.notes import Then
from engine.core.text import items, listing, number
from engine.kit import attacks
from engine.systems.mutant import form_answers, initiative, order_text, orders, rounds
from engine.systems.mutant.dice import NAMED, read_modifiers
from engine.systems.mutant.events import Declared, Plan
from engine.systems.mutant.order_text import Draft
from engine.systems.mutant.state import Aimed, Fighter, Order, Step

MOST_ORDERS = 40
Drafts = Callable[[Fighter], Sequence[Draft | Order]]


def declare(step: Step, actors: Sequence[Fighter], command: Declare) -> None:
    if command.ticket not in (None, step.turn.ticket):
        raise Stale("That form was for an earlier round. Open a new one with `/declare`.")
    if command.answers is not None:
        answers = form_answers.read(step, actors, command.answers)
        _give(step, actors, partial(answers.drafts, step), anew=True, picked=answers.expected)
        return
    text = command.orders or ""

    def drafts(actor: Fighter) -> Sequence[Draft | Order]:
        if key(text) in ("same", "again", "repeat"):
            return orders.of_last_round(actor)
        return [] if key(text) in ("none", "clear") else order_text.read(step, actor, text)

    _give(step, actors, drafts, anew=True)


def attack(step: Step, actors: Sequence[Fighter], command: Attack) -> None:
    draft = _draft(step, command)

    def drafts(actor: Fighter) -> list[Draft]:
        return [replace(draft, otherwise=attacks.second_choices(step, actor, command.otherwise))]

    _give(step, actors, drafts, anew=False)


def ordered(step: Step, actor: Fighter, command: Attack) -> list[Order]:
    """The orders that an attack stands for, without giving them."""
    return _orders(step, actor, [_draft(step, command)], 0)


def _draft(step: Step, command: Attack) -> Draft:
    draft = Draft(
        "attack",
        weapon=command.weapon,
        targets=tuple(target.id for target in attacks.targets(step, command.target, groups=True)),
        bands=tuple(map(order_text.band, items(command.range, "range"))),
        shots=tuple(number(n, "`rounds`", 1, 20) for n in items(command.rounds, "rounds")),
        times=number(1 if command.times is None else command.times, "`times`", 1, MAX_LIST),
    )
    draft = order_text.with_options(draft, command.mode, "mode")
    return order_text.with_options(draft, command.mods, "mods", step.fight.content[NAMED])


def modify_orders(step: Step, fighter: Fighter, mods: str) -> None:
    terms = read_modifiers(mods, named=step.fight.content[NAMED])
    given, modifier = fighter.stance.orders, sum(term.value for term in terms)
    if not any(order.kind == "attack" for order in given):
        raise RuleError(f"{fighter.name} made no attack in that round.")
    step.put(fighter.with_stance(correction=modifier))


def act(step: Step, actor: Fighter, command: Act) -> None:
    text = f"{command.name} {command.target or ''}".strip()
    actor = step.fighter(actor.id)
    if not step.turn.number and key(command.name) == "reload":
        [order] = _orders(step, actor, order_text.read(step, actor, text)[:1], 0)
        rounds.carry_out(step, actor.id, [order], granted=1)
        step.put(step.fighter(actor.id).with_stance(done=()))
        return
    _give(step, [actor], lambda fighter: order_text.read(step, fighter, text), anew=False)


def _give(
    step: Step, actors: Sequence[Fighter], drafts: Drafts, *, anew: bool, picked: Sequence[int] = ()
) -> None:
    """Give orders to all or to none, and name the `picked` targets that nobody attacks."""
    orders.check_begun(step.fight)
    live, asked = step.rules.resolve == "live", step.watched and _awaited_in_sight(step)
    step.discreet |= not live
    plans, attacked = [], set[int]()
    # The hidden take their share of the targets last, so that they shift nobody else's.
    for n, actor in enumerate(step.fighter(f.id) for f in sorted(actors, key=lambda f: f.hidden)):
        actor.check_standing()
        if not live and actor.id in step.turn.acted:
            raise RuleError(f"{actor.name} has had their turn in this round, in live play.")
        kept = actor.stance.done if live else () if anew else actor.stance.orders
        try:
            given = drafts(actor)
            new: Sequence[Order] = actor.stance.orders
            # Orders that stand are not judged again: the GM may have allowed more than the rules.
            if live or not anew or tuple(given) != actor.stance.orders:
                new = _orders(step, actor, given, n, kept)
                (_carry_out_now if live else _keep)(step, actor, kept, new)
        except RuleError as error:
            whose = f"{actor.name}: " if len(actors) > 1 else ""
            stand = " The earlier orders stand." if actor.stance.orders and not live else ""
            raise type(error)(f"{whose}{error}{stand}") from None
        attacked.update(at.target for order in new for at in order.at)
        if step.watched:
            plans.append(_plan(step, step.fighter(actor.id), new=not actor.stance.orders))
    spared = tuple(step.fighter(i).who for i in picked if i not in attacked)
    if live:
        for who in spared:
            if not who.hidden:
                step.emit(Then(who=who, how="was picked, but not attacked"))
        return
    step.emit(Declared(plans=tuple(plans), spared=spared))
    if asked and asked.isdisjoint(_awaited_in_sight(step)):
        step.new_moment()


def _awaited_in_sight(step: Step) -> set[int]:
    return {f.id for f in initiative.in_sight(step.fight, initiative.awaited(step.fight))}


def _keep(step: Step, actor: Fighter, kept: Sequence[Order], new: Sequence[Order]) -> None:
    every = (*kept, *new)
    orders.check(actor, (), every, gm=step.overrules and _overrules(actor, kept))
    granted = max(0, orders.total(every, actor) - actor.actions)
    step.put(actor.with_stance(orders=every, granted=granted))


def _overrules(actor: Fighter, kept: Sequence[Order]) -> bool:
    """A GM's slip is caught like anyone's. To go past the limit they add to a full list."""
    return bool(kept) and orders.total(kept, actor) >= actor.actions


def _carry_out_now(step: Step, actor: Fighter, done: Sequence[Order], new: Sequence[Order]) -> None:
    in_turn = actor.id in (fighter.id for fighter in initiative.up(step.fight))
    if not in_turn and not step.overrules:
        raise NotAllowed(f"It is not {actor.name}'s turn. Up now: {rounds.whose_turn(step.fight)}.")
    if not new:
        raise RuleError(
            "In live play each action is made at once, so there is nothing to withdraw."
        )
    done = done if in_turn else ()
    orders.check(actor, done, new, gm=step.overrules)
    step.put(actor.with_stance(done=tuple(done)))
    rounds.carry_out(step, actor.id, new, granted=MOST_ORDERS * 2 * step.overrules)


def _plan(step: Step, fighter: Fighter, *, new: bool) -> Plan:
    given = fighter.stance.orders
    return Plan(
        who=fighter.who,
        orders=tuple(orders.write(step.fight, order) for order in given),
        used=orders.total(given, fighter),
        actions=fighter.actions,
        open=initiative.in_the_open(step.fight, fighter),
        new=new and bool(given),
        line=fighter.line,
    )


def _orders(
    step: Step,
    actor: Fighter,
    drafts: Sequence[Draft | Order],
    index: int,
    kept: Sequence[Order] = (),
) -> list[Order]:
    """`index` is the actor's place in a group, which shares the targets out."""
    found: list[Order] = []
    for draft in drafts:
        if isinstance(draft, Order):
            found.append(repeated := orders.redirected(step.fight, actor, draft))
            _check_targets(step, actor, repeated)
            continue
        order = _order(
            step, orders.remembering(actor, (*kept, *found)), draft, index if actor.npc else None
        )
        each = [Order(kind="aim"), order] if draft.aimed else [order]
        room = actor.actions - orders.total((*kept, *found), actor)
        found += each * (draft.times or max(1, room // max(1, orders.total(each, actor))))
    if len(kept) + len(found) > MOST_ORDERS:
        raise RuleError(f"A fighter takes at most {MOST_ORDERS} orders in a round.")
    return found


def _order(step: Step, actor: Fighter, draft: Draft, share: int | None) -> Order:
    if draft.kind == "reload":
        guns = [weapon for weapon in (actor.weapon(), *actor.sheet.weapons) if weapon.ammo]
        weapon = actor.weapon(draft.weapon) if draft.weapon or not guns else guns[0]
        return Order(kind="reload", weapon=weapon.name)
    if draft.kind != "attack":
        return Order(kind=draft.kind, distance=draft.distance, words=draft.words)
    weapon = draft.weapon_of(actor)
    if weapon.melee and not draft.bands:
        # The range of an earlier shot says nothing of a blow.
        draft = replace(draft, bands=("short",))
    remembered = actor.stance.modes.get(weapon.name)
    mode = draft.mode or (remembered if remembered in weapon.modes else None) or weapon.modes[0]
    if draft.shots and not draft.mode:
        mode = "single" if draft.shots == (1,) else "volley"
    if draft.otherwise and (draft.finish or mode == "spray"):
        what = "`finish`" if draft.finish else "A spray"
        raise RuleError(f"{what} also hits a target who is down, so it takes no second choice.")
    order = Order(
        kind="attack",
        style=draft.style,
        weapon=weapon.name,
        mode=mode,
        at=_aimed(step, actor, replace(draft, mode=mode), share),
        modifier=draft.modifier,
        named=draft.named,
        finish=draft.finish,
        otherwise=draft.otherwise,
    )
    orders.check_attack(order, weapon)
    _check_targets(step, actor, order)
    return order


def _aimed(step: Step, actor: Fighter, draft: Draft, share: int | None) -> tuple[Aimed, ...]:
    targets, bands = draft.targets, draft.bands
    if not targets:
        foes = step.fight.foes(actor.side, step.view)
        raise RuleError(
            f"Say whom to attack: {listing((f.name for f in foes), 'or') or 'nobody is left'}."
        )
    if len(bands) not in (0, 1, len(targets)):
        raise RuleError(f"Give one range, or one for each of the {len(targets)} targets.")
    known = (actor.stance.ranges.get(target, "short") for target in targets)
    at = [Aimed(*each) for each in zip(targets, cycle(bands) if bands else known, strict=False)]
    if draft.mode != "volley":
        if draft.shots and draft.shots != (orders.ROUNDS[draft.mode or "single"],):
            raise RuleError("Only a rapid volley lets you choose the number of rounds.")
        shared = share is not None and draft.mode != "spray"
        return (at[(share or 0) % len(at)],) if shared else tuple(dict.fromkeys(at))
    if len(draft.shots) > 1 and len(draft.shots) == len(at):
        return tuple(chain.from_iterable(map(repeat, at, draft.shots)))
    count = draft.shots[0] if draft.shots else max(2, len(at))
    if len(draft.shots) > 1 or count < len(at):
        raise RuleError(
            "Give the volley's shots in all, at least one a target; or a number for each."
        )
    return tuple(islice(cycle(at), count))


def _check_targets(step: Step, actor: Fighter, order: Order) -> None:
    for target in (step.fight.fighters.get(i) for i, _ in order.at):
        if target is None or not step.view.sees(target):
            raise RuleError("A target of those orders is no longer there. Give new ones.")
        step.involve(target)
        if target.id == actor.id or target.status == "dead":
            raise RuleError(
                f"{target.name} is {'the attacker' if target.id == actor.id else 'dead'}."
            )
        if target.status == "out" and not order.finish and order.mode != "spray":
            raise RuleError(f"{target.name} is already down. To attack anyway, add `finish`.")
        if order.style == "ambush" and not target.stance.surprised and not step.overrules:
            raise RuleError(
                f"An ambush needs a surprised target, and {target.name} is not. Ask the GM."
            )
