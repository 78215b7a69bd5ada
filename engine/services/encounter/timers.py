"""Timers in the store: keeping them with each step, firing them, and posting what they did."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from engine.core.cards import Reply
from engine.core.commands import Command, TimeUp
from engine.core.dice import Dice
from engine.core.encounter import AnyEncounter
from engine.core.errors import Stale
from engine.core.waiting import Timer, due_of
from engine.fight import timers
from engine.services.encounter import catching_up, lifecycle, remote_end
from engine.services.ui import long_replies
from engine.store import encounters, outbox
from engine.store.outbox import Post
from engine.store.sql import Sql
from engine.systems import game_of
from engine.table import CommandContext, Outcome, Table

__all__ = ["Post", "Timers"]

REPLY_PATIENCE = 60
"""Seconds that a command's reply has to tell what the bot played, before that is posted."""
_PAGE = 50
_FIRST_RETRY, _LONGEST_RETRY = 5, 3600
_AFTER_A_FAULT = 600


class Timers:
    """The bot calls `due`, `fire` and `posts` whenever `wait` returns."""

    def __init__(self, table: Table, now: Callable[[], float]) -> None:
        self._table = table
        self._database = table.database
        self.clock = now
        self._alarm = asyncio.Event()
        self._wakes_at = 0.0
        table.on_commit = self._after

    @property
    def now(self) -> int:
        return int(self.clock())

    async def keep(
        self, scene: CommandContext, command: Command, outcome: Outcome, entry: int
    ) -> Outcome:
        """Add to a step all that depends on the time of day."""
        before, after, now = outcome.before, outcome.after, self.now
        if before is None or after is None:
            return outcome
        timer = timers.after(game_of(after.system), before, after, command, now)
        last_turns = catching_up.last_turns(scene, command, before, after, entry, now)
        after = after.but(timer=timer, last_turns=last_turns)
        wait = 0 if isinstance(command, TimeUp) else REPLY_PATIENCE
        post_at = now + wait if outcome.played_on else None
        outcome = outcome.but(after=after, post_at=post_at)
        news = await catching_up.news(scene, outcome, entry, now)
        return replace(outcome, news=news) if news else outcome

    async def follow_rules(self, sql: Sql, fights: tuple[int, ...]) -> None:
        """Start, change or stop the timers of these open fights, whose rules have just changed."""
        for encounter in fights:
            _, fight = await encounters.stamped(sql, encounter)
            self._store(
                sql, fight, timers.after(game_of(fight.system), fight, fight, None, self.now)
            )

    def _store(self, sql: Sql, fight: AnyEncounter, timer: Timer | None) -> None:
        if timer != fight.timer:
            encounters.save(sql, fight, fight.but(timer=timer), ())

    def _after(self, outcome: Outcome) -> None:
        self._expect(due_of(outcome.after.timer) if outcome.after else None, outcome.post_at)
        if outcome.trackers:  # A change of rules can start the timers of several fights.
            self._alarm.set()

    def _expect(self, *times: int | None) -> None:
        if any(at is not None and at < self._wakes_at for at in times):
            self._alarm.set()

    async def next_due(self) -> int | None:
        """Return when there is next a timer to fire, or something to post."""
        sql = self._database.reads
        times = [at for at, *_ in await encounters.soonest(sql, 1)]
        return min(
            (at for at in (*times, await outbox.next_due(sql)) if at is not None), default=None
        )

    async def wait(self, longest: float) -> None:
        """Sleep until something may be due. A step that brings that nearer cuts it short."""
        self._alarm.clear()
        self._wakes_at = self.clock() + longest
        if (due := await self.next_due()) is not None:
            self._wakes_at = min(self._wakes_at, due)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._alarm.wait(), self._wakes_at - self.clock())

    async def due(self) -> list[tuple[int, int]]:
        """List some of the encounters whose timers are due, each with its revision."""
        found = await encounters.soonest(self._database.reads, _PAGE)
        return [(encounter, revision) for at, encounter, revision in found if at <= self.now]

    async def fire(self, encounter: int, revision: int) -> Reply:
        """Do what the timer calls for, and leave it in the outbox. It may be `Stale`."""
        if (venue := await encounters.venue(self._database.reads, encounter)) is None:
            raise Stale("That fight is over.")
        call = remote_end.own_call(venue, self.now, self._table.clock())
        call = replace(call, id=call.id - (revision << 32), user=0, user_name="the timer")

        async def work(scene: CommandContext, dice: Dice) -> Outcome:
            fight = scene.fight
            timer = fight.timer if fight and fight.id == encounter else None
            if not (fight and timer and timer.due and timer.due <= self.now):
                raise Stale("The turn has moved on.")
            if self.now < timer.deadline or _only_reminds(fight):
                return self._reminder(scene, fight, timer)
            command = TimeUp(plays=fight.rules.on_timeout == "auto")
            outcome = await lifecycle.take_step(scene, dice, command)
            return await self.keep(scene, command, outcome, dice.entry)

        return await self._table.run(call, TimeUp(), work, long_replies.reply)

    def _reminder(self, scene: CommandContext, fight: AnyEncounter, timer: Timer) -> Outcome:
        """Make a reminder, which is no step, so that `/undo` reaches past it."""
        over = self.now >= timer.deadline
        event = timers.Reminded(
            awaited=timers.awaited(game_of(fight.system), fight),
            deadline=0 if over else timer.deadline,
            then=_what_follows(fight),
        )
        after = fight.but(timer=timer.but(stage="expired" if over else "reminded"))
        table = fight.view().open_table
        return Outcome(
            scene.campaign,
            [event],
            fight,
            after,
            undoable=False,
            open_table=table,
            post_at=self.now,
        )

    async def set_aside(self, encounter: int) -> None:
        """Put off a timer that could not be fired, so that it holds up no other."""
        async with self._database.transaction() as sql:
            encounters.set_due(sql, encounter, self.now + _AFTER_A_FAULT)

    async def posts(self) -> list[Post]:
        return await outbox.due(self._database.reads, self.now, _PAGE)

    async def post_all_now(self) -> None:
        """After a restart, no reply is on its way any more."""
        if await outbox.next_due(self._database.reads) is not None:
            async with self._database.transaction() as sql:
                outbox.hurry(sql)

    async def not_posted(self, post: Post, sent: int) -> None:
        pause = min(_LONGEST_RETRY, _FIRST_RETRY * 2 ** min(post.tries, 20))
        async with self._database.transaction() as sql:
            outbox.postpone(sql, post.id, self.now + pause, post.tries + 1, sent)

    async def posted(self, entry: int, late_for: int | None = None) -> None:
        """Forget what has been seen. A turn whose time ran out unseen gets that time anew."""
        async with self._database.transaction() as sql:
            outbox.remove(sql, entry)
            if late_for and await encounters.is_due(sql, late_for, self.now):
                _, fight = await encounters.stamped(sql, late_for)
                if (timer := fight.timer) and timer.due and timer.deadline <= self.now:
                    self._store(sql, fight, timer.but(since=self.now, stage="running"))
                    self._table.changed_elsewhere()
        self._alarm.set()


def _what_follows(fight: AnyEncounter) -> str:
    if _only_reminds(fight):
        return ""
    if fight.rules.on_timeout == "auto":
        return ", and then the bot plays"
    by_post = game_of(fight.system).by_post(fight)
    return f", and then {'whoever has no orders takes cover' if by_post else 'the turn passes'}"


def _only_reminds(fight: AnyEncounter) -> bool:
    """Tell whether the deadline moves nothing. It never takes a turn that the GM has kept."""
    up = game_of(fight.system).up(fight)
    return fight.rules.on_timeout == "remind" or (bool(up) and all(f.manual for f in up))
