"""Answering hits: `/soak`, standing answers, and the GM's Resolve all."""

from engine.core.commands import Soak
from engine.core.encounter import Decision
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.game import AnyGame
from engine.core.model import Frozen
from engine.core.names import key
from engine.core.panels import SPEND_NOTHING
from engine.core.step import AnyStep
from engine.core.text import listing
from engine.fight import selection

SETTLED = "That is already settled. `/soak` answers any hit that still waits."


def soak(game: AnyGame, step: AnyStep, command: Soak) -> None:
    if command.everyone or _means_everyone(step, command.actor or ""):
        _resolve_all(game, step, command)
        return
    if not (found := _own_instead(step, command) or _decisions(step, command)):
        _soak_afterwards(game, step, command)
        return
    last = found[0]
    about = [step.fighter(last.fighter)] if last.fighter else []
    if not step.gm and last.answerer != step.user:
        whom = listing(map(step.view.name, about)) or "the GM"
        raise NotAllowed(f"That waits for {whom}, so it is not yours to answer.")
    if command.pool or command.mods:
        step.typed_numbers_of(*about)
    queue = step.fight.waiting_for(last.fighter)
    for decision in queue[: queue.index(last) + 1] if command.everything else [last]:
        _answer(game, step, decision, command)


def _answer(game: AnyGame, step: AnyStep, decision: Decision[Frozen], command: Soak) -> None:
    step.dice.answering(decision.origin)
    step.answered += (decision,)
    game.answer(step, decision, command)


def _own_instead(step: AnyStep, command: Soak) -> list[Decision[Frozen]]:
    """Return a player's own newest hit, since Soak all on any victim's card means their own."""
    if step.gm or not command.everything:
        return []
    newest = max(command.ticket or 0, command.newest)
    return [d for d in step.fight.decisions if d.answerer == step.user and d.id <= newest][-1:]


def _decisions(step: AnyStep, command: Soak) -> list[Decision[Frozen]]:
    waiting = step.fight.decisions
    if command.ticket is not None:
        if found := [decision for decision in waiting if decision.id == command.ticket]:
            return found
        raise Stale(SETTLED)
    if command.actor:
        named = step.find_all(command.actor)
        selection.check_control(step, named)
        return [d for d in waiting if any(d.fighter == f.id for f in named)]
    return [d for d in waiting if step.gm or d.answerer == step.user]


def _soak_afterwards(game: AnyGame, step: AnyStep, command: Soak) -> None:
    if command.actor:
        fighters = step.find_all(command.actor)
        refusal = f"No hit is waiting for {fighters[0].name}, so there is nothing to soak."
    else:
        fighters = list(step.fight.fighters.values()) if step.gm else step.fight.owned_by(step.user)
        whom = "anyone" if step.gm else "you"
        refusal = f"No hit is waiting for {whom}. For other harm, use `/damage` with `resist`."
    if not game.soak_afterwards(step, fighters, command):
        raise RuleError(refusal)


def _means_everyone(step: AnyStep, name: str) -> bool:
    return key(name) in ("all", "everyone") and not step.fight.exactly(name, step.view)


def _resolve_all(game: AnyGame, step: AnyStep, command: Soak) -> None:
    """Give every waiting hit its default answer, except those that came after the button."""
    if not step.gm:
        raise NotAllowed("Only a GM can resolve everyone's hits. Soak all answers your own.")
    if command.pool or command.mods:
        raise RuleError("Resolving all spends nothing, so it takes no `pool` or `mods`.")
    newest = command.ticket or step.fight.counter
    if not (due := [d for d in step.fight.decisions if d.fighter and d.id <= newest]):
        raise Stale(SETTLED if command.ticket else "No hit is waiting for anyone.")
    for decision in due:
        _answer(game, step, decision, Soak())


def give_standing_answers(game: AnyGame, step: AnyStep) -> None:
    """Answer each waiting hit whose victim has answered in advance."""
    for decision in step.fight.decisions:
        victim = step.fight.fighters.get(decision.fighter or 0)
        if victim and victim.standing == SPEND_NOTHING:
            _answer(game, step, decision, Soak())
        elif victim and victim.standing and game.standing_answers:
            _answer(
                game, step, decision, game.standing_answer(step.fight, decision, victim.standing)
            )
