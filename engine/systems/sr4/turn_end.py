"""The wait for grenades between one Combat Turn and the next."""

from engine.core.commands import Act, Soak
from engine.systems.sr4 import answers, areas, exchanges, initiative
from engine.systems.sr4.state import Blast, Blow, Decision, Fighter, Step

__all__ = ["answer", "resume", "ruling"]


def ruling(step: Step, command: Act) -> bool:
    placed = areas.ruling(step, command)
    if placed:
        _resume_or_offer_pass(step)
    return placed


def answer(step: Step, decision: Decision, command: Soak) -> None:
    answers.answer(step, decision, command)
    if isinstance(decision.payload.about, Blast) or not _soaks_wait(step):
        _resume_or_offer_pass(step)


def resume(step: Step) -> None:
    """Begin the next Combat Turn once every blast is placed and soaked.

    Rolling initiative would close a player's soak to Edge, so one that Edge could still improve
    waits for the GM's Pass.
    """
    if not _all_placed(step) or _soaks_wait(step):
        return
    if not any(_may_spend_edge(step, fighter) for fighter in step.fight.fighters.values()):
        step.dice.of("initiative")
        initiative.advance(step)


def _resume_or_offer_pass(step: Step) -> None:
    resume(step)
    if _all_placed(step):
        step.new_moment()


def _all_placed(step: Step) -> bool:
    return step.turn.closing and not step.turn.up and not step.fight.waiting_for(None)


def _soaks_wait(step: Step) -> bool:
    return any(_from_a_blast(decision.payload.about) for decision in step.fight.decisions)


def _from_a_blast(what: object) -> bool:
    return isinstance(what, Blow) and what.cause == areas.BLAST


def _may_spend_edge(step: Step, fighter: Fighter) -> bool:
    if fighter.npc or not fighter.edge or step.answers_at_once(fighter):
        return False
    exchange = exchanges.open_exchange(step.fight, fighter)
    if exchange is None or not _from_a_blast(exchange.what):
        return False
    return exchanges.helps(step.fight, exchange, "soak", "dice")
