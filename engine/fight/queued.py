"""Queued orders: checking them when they are given and when they are due, and playing them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from engine.core.cards import Card
from engine.core.commands import Act, Attack, Cast, Command, Pass, Queueable
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, UnknownName
from engine.core.events import Event
from engine.core.fighters import Fighter, View, Who
from engine.core.game import AnyGame
from engine.core.notes import First
from engine.core.panels import ATTACK
from engine.core.step import AnyStep, Step
from engine.core.veils import veil
from engine.core.waiting import Queue, QueuedOrder
from engine.fight import queue_text, selection
from engine.fight.outcomes import outcome
from engine.kit import attacks

__all__ = ["MOST_ORDERS", "Misfit", "give", "is_due", "is_for_now", "play"]

Run = Callable[[AnyGame, AnyStep, Command], None]
Make = Callable[[Command, Fighter], None]
MOST_ORDERS = 8
_MOST_TURNS_EACH = 10
_KINDS: dict[str, type[Command]] = {kind.slash: kind for kind in (Attack, Act, Cast)}
_NOT_KEPT = {"queue", "repeat", "otherwise", "actor", "ticket"}


class Misfit(Event):
    """Queued orders that could not be played when they were due."""

    who: Who
    why: str
    begun: bool = False

    def calls(self) -> Sequence[int | None]:
        return [self.who.owner]

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        orders = f"The rest of {self.who.name}'s" if self.begun else f"{self.who.name}'s"
        why = (self.why,) if view.knows(self.who) else ()
        spent = "The turn waits." if self.begun else "Nothing was spent, and the turn waits."
        return Card(title=f"📨 {orders} orders no longer fit", lines=(*why, spent), tone="waiting")


class _Blanks:
    """Dice that miss, so that a trial drops nobody and finds only what no roll could change."""

    def face(self, sides: int) -> int:
        return sides if sides == 20 else 1


def _trial(fight: AnyEncounter) -> AnyStep:
    step = Step(fight, Dice(_Blanks()), 0, gm=True)
    step.watched = False
    return step


def is_due(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> bool:
    """Tell whether one who is up has orders to play. They wait while a hit does."""
    queue = queue_text.standing(game, fight, fighter)
    if queue is None or queue.not_at == fight.moment or fighter.status != "up":
        return False
    return not fight.waiting_for(fighter.id) and not game.actions_spent(fight)


def is_for_now(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> bool:
    """Tell whether new orders are for the turn under way, in which they have yet to attack."""
    attacked = fighter.last_attack is not None and fighter.last_attack.number > fight.moment
    up = any(each.id == fighter.id for each in game.up(fight))
    return up and not attacked and ATTACK in game.doable(fight.but(decisions=()), fighter)


def give(game: AnyGame, step: AnyStep, command: Queueable, run: Run) -> None:
    if not step.fight.open:
        raise RuleError("There is no turn to wait for between fights. Leave `queue` out.")
    if isinstance(command, Pass) and command.to:
        raise RuleError("`to` moves the turn at once. Leave it or `queue` out.")
    named = selection.actors(game, step, vars(command).get("actor"))
    actors = step.acting(list({b.id: b for b in map(step.fight.body_of, named)}.values()))
    now = [fighter.id for fighter in actors if is_for_now(game, step.fight, fighter)]
    for fighter, order in _orders(step, actors, command):
        fighter.check_standing()
        if fighter.away:
            raise RuleError(f"{fighter.name} is away, and is skipped. My fighter has I am back.")
        earlier = _still_to_play(game, step.fight, fighter) or Queue()
        repeats = earlier.repeats if command.repeat is None else command.repeat
        queue = Queue(
            orders=(*(o for o in earlier.orders if o.slash != Pass.slash), order),
            repeats=repeats,
            round=earlier.round if repeats else 0,
            not_at=0 if fighter.id in now else step.fight.moment * _is_active(game, step, fighter),
        )
        _check(game, step, fighter.but(queue=queue), run, now=fighter.id in now)
        step.put(fighter.but(queue=queue))
    if len(now) < len(actors) or any(map(step.fight.waiting_for, now)):
        step.discreet = True
        queue_text.tell(game, step, actors)


def _still_to_play(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> Queue | None:
    """Return a fighter's queue, unless it repeats in a round that has no turn left for them."""
    queue = queue_text.standing(game, fight, fighter)
    if queue is None or not queue.round:
        return queue
    trial = _trial(fight)
    with suppress(RuleError):
        for _ in range(_MOST_TURNS_EACH * len(fight.fighters)):
            if game.round(trial.fight) != queue.round:
                return None
            if trial.fight.moment != queue.not_at and _is_active(game, trial, fighter):
                break
            trial.fight = trial.fight.but(decisions=())
            game.pass_turn(trial, None)
    return queue


def _is_active(game: AnyGame, step: AnyStep, fighter: Fighter) -> bool:
    return any(each.id == fighter.id for each in game.up(step.fight))


def _orders(
    step: AnyStep, actors: Sequence[Fighter], command: Queueable
) -> Iterator[tuple[Fighter, QueuedOrder]]:
    """Yield each actor's order. A group shares the targets out, and only its first speaks."""
    options = command.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_KEPT)
    targets: list[Fighter] = []
    if isinstance(command, Attack | Cast):
        with suppress(UnknownName):  # It may be no fighter at all, and the trial will tell.
            targets = attacks.targets(step, command.target, groups=True)
    shares = attacks.shares(actors, targets)
    for actor in actors:
        own = shares[actor.id]
        otherwise = attacks.second_choices(step, actor, vars(command).get("otherwise"))
        # Without a second choice, whoever names the fallen means to finish them.
        foes = (t for t in own if t.side != actor.side and (otherwise or t.status == "up"))
        order = QueuedOrder(
            slash=command.slash,
            options=options,
            targets=tuple(target.id for target in own),
            foes=tuple(foe.id for foe in foes),
            otherwise=otherwise,
        )
        if order.otherwise and not order.foes:
            raise RuleError("`otherwise` takes the place of a foe who falls. Name one as `target`.")
        yield actor, order
        options = {name: value for name, value in options.items() if name != "say"}


def _check(game: AnyGame, step: AnyStep, fighter: Fighter, run: Run, *, now: bool) -> None:
    """Refuse orders that would fit the fighter's next turn neither in this round nor the next."""
    assert fighter.queue is not None
    orders = fighter.queue.orders
    if len(orders) > MOST_ORDERS:
        raise RuleError(f"A turn takes at most {MOST_ORDERS} orders. `/declare` shows yours.")
    fight, refusals = step.fight.as_known_to(step.view).but(decisions=()), []
    for then in [fight] if now else _next_turns(game, fight, fighter):
        try:
            return _rehearse(game, then, fighter.id, orders, run)
        except RuleError as refusal:
            refusals.append(refusal)
    why = refusals[0] if refusals else RuleError(f"{fighter.name} takes no turns.")
    if len(orders) == 1:
        raise type(why)(f"That would not fit {fighter.name}'s turn. {why}")
    raise type(why)(
        f"That would not fit beside what {fighter.name} has queued. {why} "
        "`/declare` shows those orders, and drops them."
    )


def _next_turns(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> Iterator[AnyEncounter]:
    """Yield the fight with a fresh turn for the fighter: in this round, and then in the next."""
    if not game.round(fight):
        begun = Step(fight, Dice(FairSource()), 0, gm=True)
        game.begin(begun, [])
        fight = begun.fight
    for jumps in ([fighter.name], ["turn", fighter.name]):
        trial = _trial(fight)
        try:
            for to in jumps:
                game.pass_turn(trial, to)
        except RuleError:
            continue
        yield trial.fight.but(decisions=())


def _rehearse(
    game: AnyGame, fight: AnyEncounter, fighter_id: int, orders: Sequence[QueuedOrder], run: Run
) -> None:
    trial = _trial(fight)

    def make(command: Command, fighter: Fighter) -> None:
        with trial.given_by(fighter.owner):
            run(game, trial, command)

    for order in _one_by_one(orders):
        if trial.fight.moment != fight.moment and order.slash in _KINDS:
            raise RuleError("The order before it ends the turn.")
        trial.fight = trial.fight.but(decisions=())
        _make(trial, fighter_id, order, make)


def _one_by_one(orders: Sequence[QueuedOrder]) -> Iterator[QueuedOrder]:
    """Split several shots at one target, so that each can turn to the second choice."""
    for order in orders:
        times, single = order.options.get("times"), _without(order, "times")
        listed = any("," in str(order.options.get(name)) for name in ("pool", "range", "rounds"))
        alike = order.otherwise and len(order.targets) == 1 and not listed
        if alike and isinstance(times, int) and 1 < times <= MOST_ORDERS:
            yield from (single, *[_without(single, "say")] * (times - 1))
        else:
            yield order


def _without(order: QueuedOrder, option: str) -> QueuedOrder:
    return order.but(options={n: value for n, value in order.options.items() if n != option})


def _make(step: AnyStep, fighter_id: int, order: QueuedOrder, make: Make) -> None:
    fighter = step.fighter(fighter_id)
    if order.slash in _KINDS and fighter.status == "up":
        options = order.options | {"actor": fighter.name}
        aimed = map(partial(_target, step.fight, fighter, order), order.targets)
        options |= {"target": ", ".join(aimed)} if order.targets else {}
        make(_KINDS[order.slash].model_validate(options), fighter)


def _target(fight: AnyEncounter, fighter: Fighter, order: QueuedOrder, first: int) -> str:
    """Name that target, or the second choice if they are down or out of sight."""
    view, hostile = fight.view(gm=fighter.npc), first in order.foes
    others = attacks.stand_ins(fight, fighter, order.otherwise) if hostile else []
    for target in (fight.fighters.get(first), *others):
        fit = target and (not hostile or (target.status == "up" and target.side != fighter.side))
        if target and fit and view.sees(target):
            return target.name
    gone = fight.fighters.get(first)
    why = "The target is no longer there"
    if gone and view.sees(gone):
        why = f"{gone.name} {'has changed sides' if gone.status == 'up' else 'is already down'}"
    raise RuleError(why + (", and no second choice is left." if order.otherwise else "."))


def play(game: AnyGame, step: AnyStep, fighter: Fighter, run: Run, make: Make) -> bool:
    """Play a fighter's orders. False if they no longer fit, which drops them."""
    assert fighter.queue is not None
    fight, queue, begun = step.fight, fighter.queue, False
    step.put(fighter.but(queue=_once_played(game, fight, queue)))
    try:
        known = fight.as_known_to(fight.view(gm=fighter.npc))
        _rehearse(game, known, fighter.id, queue.orders, run)
        acts = any(order.slash in _KINDS for order in queue.orders)
        step.emit(First(who=fighter.who, how=f"{'acts' if acts else 'passes'} on queued orders"))
        for order in _one_by_one(queue.orders):
            same_turn = step.fight.moment == fight.moment or game.by_post(fight)
            if same_turn and outcome(step.fight) == outcome(fight):
                _make(step, fighter.id, order, make)
            begun = True
    except RuleError as refusal:
        step.put(step.fighter(fighter.id).but(queue=None))
        why = veil(str(refusal), fight.fighters.values(), fight.view(gm=fighter.npc))
        step.emit(Misfit(who=fighter.who, why=why, begun=begun))
        step.played_on = True
        return False
    return True


def _once_played(game: AnyGame, fight: AnyEncounter, queue: Queue) -> Queue | None:
    if not (queue.repeats and game.turns_recur):
        return None
    silent = (_without(order, "say") for order in queue.orders)
    return queue.but(orders=tuple(silent), round=game.round(fight), not_at=fight.moment)
