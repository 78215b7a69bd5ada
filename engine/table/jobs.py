"""One try at a command: its work, its log entry and its reply."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from engine.core import trace
from engine.core.cards import Reply
from engine.core.commands import Call, Command
from engine.core.dice import Dice, Replay
from engine.core.events import tell
from engine.core.fighters import View
from engine.core.results import StepNote
from engine.store import encounters, log, outbox, snapshots
from engine.table.context import Answer, CommandContext, Outcome, Receipt, Work


class Job(NamedTuple):
    call: Call
    command: Command
    work: Work
    answer: Answer
    source: Replay

    async def do(self, scene: CommandContext, entry: int) -> tuple[Outcome, Reply]:
        """Do the work and note its writes. If the reply cannot be made, nothing is stored."""
        dice = Dice(self.source.rewind(), entry=entry)
        outcome = await self.work(scene, dice)
        reply = self.answer(
            self.call, self.command, _store(scene, entry, self.command, outcome, dice)
        )
        if outcome.post_at is not None and outcome.after and reply.public:
            outbox.put(scene.sql, entry, outcome.after.id, outcome.post_at, reply)
            reply = replace(reply, kept_as=entry)
        if outcome.undone or outcome.traced:
            reply = reply.but(step=_note(entry, outcome))
        return outcome, reply


def _note(entry: int, outcome: Outcome) -> StepNote:
    traced = outcome.traced or trace.Trace()
    tests = (*traced.tests, *(n for _, each in traced.replayed for n in each.tests))
    reworked = traced.rework.test if traced.rework else 0
    return StepNote(entry, tests, outcome.undone, traced.fixed, reworked)


@lru_cache(maxsize=256)
def _views(user: int, open_table: bool) -> tuple[View, View, View]:
    return View(open_table=open_table), View(user, open_table=open_table), View(gm=True)


def _store(
    scene: CommandContext, entry: int, command: Command, outcome: Outcome, dice: Dice
) -> Receipt:
    sql, call = scene.sql, scene.call
    tellings = tell(outcome.events, *_views(call.user, outcome.open_table))
    before, after = outcome.before, outcome.after
    # An undo leaves no trace: those of the steps that it took back no longer count.
    traced = outcome.traced or (
        trace.of(before, after, outcome.events) if outcome.undoable else trace.Trace()
    )
    record = log.Record.of(call, command, dice.thrown, tellings, traced, outcome.plays)
    campaign = outcome.campaign.id if outcome.campaign else None
    log.append(sql, entry, call, campaign, after.id if after else None, record)
    if before and after:
        changed = encounters.changed_fighters(before, after)
        if outcome.undoable:
            snapshots.push(sql, entry, before, after, changed, outcome.characters)
        encounters.save(sql, before, after, changed)
    return Receipt(outcome, entry, tellings, bool(dice.thrown))
