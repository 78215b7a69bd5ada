"""A few lines on a turn's ping for a player who has been gone a while."""

from collections.abc import Iterable, Mapping

from engine.core import timeline
from engine.core.cards import bold
from engine.core.commands import Auto, Command, Declare, Join, Queueable, Summon
from engine.core.encounter import AnyEncounter
from engine.core.fighters import View
from engine.core.text import listing
from engine.core.trace import Mark, Trace
from engine.core.waiting import LastTurn
from engine.services.history.recap import seen_marks
from engine.store import log
from engine.systems import game_of
from engine.table import CommandContext, Outcome

__all__ = ["GAP", "last_turns", "news"]

GAP = 1800
"""Seconds since a player's last turn after which their ping says what they missed."""
_MOST_LINES, _MOST_STEPS = 5, 300


def last_turns(
    scene: CommandContext,
    command: Command,
    before: AnyEncounter,
    after: AnyEncounter,
    entry: int,
    now: int,
) -> Mapping[int, LastTurn]:
    """Note a player's own turn or orders. An undo does not take back what they have seen."""
    took_a_turn = isinstance(command, Queueable | Auto | Declare | Summon | Join)
    player, mark = scene.call.user if took_a_turn else None, LastTurn(now, entry)
    return {
        i: mark if fighter.owner == player else before.last_turns.get(i, mark)
        for i, fighter in after.fighters.items()
        if fighter.owner is not None
    }


async def news(scene: CommandContext, outcome: Outcome, entry: int, now: int) -> tuple[str, ...]:
    before, after = outcome.before, outcome.after
    if not (before and after and after.open and after.moment != before.moment):
        return ()
    gone = {i: last for i, last in after.last_turns.items() if now - last.at >= GAP}
    game = game_of(after.system)
    if not gone or not game.round(before) or game.by_post(after) or not outcome.traced:
        return ()
    if not (called := [fighter for fighter in game.up(after) if fighter.id in gone]):
        return ()
    since = min(gone[fighter.id].entry for fighter in called)
    steps = [
        *await log.traces_after(scene.sql, after.id, since, _MOST_STEPS),
        (entry, outcome.traced),
    ]
    traces = (trace for i, trace in timeline.standing(steps).items() if i > since)
    lines = _lines(traces, {fighter.id for fighter in called})
    return bold("Since your last turn"), *(lines or ["Nobody has been hurt."])


def _lines(traces: Iterable[Trace], own: set[int]) -> list[str]:
    """Say who was hurt, by whom, and how they stand. One's own come first, then the fallen."""
    last: dict[int, Mark] = {}
    hurt_by: dict[int, dict[str, None]] = {}
    for trace in traces:
        for mark, view in seen_marks(trace, View()):
            # Whoever only joined, or changed their name, is no news.
            if mark.who.id in last or mark.taken or mark.fell or mark.vigour < 1:
                last[mark.who.id] = mark
            if mark.taken > 0:
                hurt_by.setdefault(mark.who.id, {}).update(
                    {view.name(by): None for by, _ in mark.dealt}
                )
    marks = sorted(last.values(), key=lambda m: (m.who.id not in own, m.status == "up", m.who.npc))
    lines = []
    for mark in marks[:_MOST_LINES]:
        by = listing(hurt_by.get(mark.who.id, ()), most=3)
        lines.append(f"{mark.who.name} {by and f'was hit by {by}, and '}is {mark.health}.")
    more = len(marks) - _MOST_LINES
    return [*lines, f"`/log show` tells of {more} more."] if more > 0 else lines
