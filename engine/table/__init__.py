"""One command, one transaction: lock, load, apply, commit."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from engine.core import effort
from engine.core.cards import Reply
from engine.core.commands import Call, Command
from engine.core.deadline import PATIENCE, Deadline
from engine.core.dice import Replay, Source
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.store import log, places
from engine.store.compendium import Contents
from engine.store.database import Database
from engine.store.drafts import Conflict, Draft
from engine.store.places import Place
from engine.store.recent import MOST, Recent
from engine.store.sql import Sql
from engine.systems import game_of, is_loaded
from engine.table import reading
from engine.table.context import Answer, CommandContext, Outcome, Receipt, Work
from engine.table.jobs import Job

__all__ = [
    "HEAD_START",
    "PATIENCE",
    "SMALL",
    "Answer",
    "CommandContext",
    "Outcome",
    "Receipt",
    "Shown",
    "Table",
    "Work",
]

# Under overload, work that began with less time than this would only be rolled back.
HEAD_START = 0.2
SMALL = 400
"""The most `effort` that a command may take under the write lock: some 20 ms."""
_DRAFTS = 2
T = TypeVar("T")


class Shown(NamedTuple):
    """A fight as it was last committed."""

    channel: int
    revision: int
    fight: AnyEncounter


class Table:
    """Runs a small command under the write lock, and a large one as a draft in a thread."""

    def __init__(self, database: Database, source: Source, clock: Callable[[], float]) -> None:
        self.database = database
        self.clock = clock
        self.recent = Recent(clock)
        self.committed: dict[int, Shown] = {}
        """By encounter: what its last step left, until its tracker has been drawn."""
        self.on_commit: Callable[[Outcome], None] = lambda _: None
        self._contents = Contents()
        self._known = places.Known(self.recent)
        database.writes.on_loss = self._forget
        self._source = source
        self._busy = WeakValueDictionary[tuple[int, int], asyncio.Lock]()
        """By server and channel, with its threads: the queue behind a large command."""
        self._reserved: set[int] = set()
        """The log entries of drafts that are under way."""

    def _forget(self) -> None:
        self.recent.clear()
        self._contents.clear()
        self.changed_elsewhere()

    def changed_elsewhere(self) -> None:
        """Make the next command in each channel ask the database how things stand."""
        self._known.clear()
        self.committed.clear()

    async def look(self, call: Call) -> CommandContext:
        """Return the context for reading only, without taking a lock."""
        sql = self.database.reads
        return await self._scene(call, sql, await places.of(sql, self.recent, call))

    async def read(self, call: Call, question: Callable[[CommandContext], Awaitable[T]]) -> T:
        """Answer a question that changes nothing. One that proves large begins again apart."""
        scene = await self.look(call)
        with suppress(effort.TooMuch), effort.limited_to(SMALL):
            return await question(scene)
        async with Deadline(call, self.clock).extended():
            return await reading.apart(self.database, scene, question)

    @asynccontextmanager
    async def unlogged(self, call: Call) -> AsyncIterator[CommandContext]:
        """Open a transaction for a change that must leave no entry in the log."""
        await self.look(call)  # What is slow to load is loaded outside the lock.
        async with self.database.transaction() as sql:
            self._known.clear()
            if self._reserved:
                log.skip_to(sql, max(self._reserved))
            yield await self._scene(call, sql, await places.of(sql, self.recent, call))

    async def run(self, call: Call, command: Command, work: Work, answer: Answer) -> Reply:
        """Do the work and commit. It may be begun again, and then gets the same dice."""
        job, home = Job(call, command, work, answer, Replay(self._source)), (call.guild, call.home)
        if home not in self._busy:
            with suppress(effort.TooMuch):
                return await self._run_locked(job, Deadline(call, self.clock), SMALL)
        turn = self._busy.setdefault(home, asyncio.Lock())
        try:
            async with Deadline(call, self.clock).extended() as deadline, turn:
                for _ in range(_DRAFTS):
                    with suppress(Conflict):
                        return await self._run_drafted(job, deadline)
                return await self._run_locked(job, deadline, None)
        finally:
            del turn  # A refusal's traceback would keep the channel busy.

    async def _place(self, call: Call, sql: Sql) -> Place:
        place = self._known.get(call) or await places.of(sql, self.recent, call)
        if place.repeated:
            raise Stale("That command has already been carried out.")
        if self._reserved and place.next_entry <= max(self._reserved):
            return place._replace(next_entry=max(self._reserved) + 1)
        return place

    async def _run_locked(self, job: Job, deadline: Deadline, limit: int | None) -> Reply:
        call = job.call
        async with self.database.transaction() as sql:
            deadline.check(HEAD_START)
            if limit and (call.guild, call.home) in self._busy:
                raise effort.TooMuch
            with effort.limited_to(limit):
                place = await self._place(call, sql)
                scene, trips = await self._scene(call, sql, place), sql.trips
                outcome, reply = await job.do(scene, place.next_entry)
            deadline.check()
            place = place._replace(latest=scene.latest)
            self._remember(call, place, outcome, plain=sql.trips == trips)
        self._committed(call, place, outcome, reply)
        return reply

    async def _run_drafted(self, job: Job, deadline: Deadline) -> Reply:
        call = job.call
        deadline.check(HEAD_START)
        seen = await self.look(call)
        async with self.database.transaction() as sql:
            place = await self._place(call, sql)
            self._reserved.add(entry := place.next_entry)
        try:
            if (place.campaign, place.latest and place.latest.id) != (
                seen.campaign,
                seen.latest and seen.latest.id,
            ):
                raise Conflict
            scene = replace(seen, latest=place.latest and place.latest.but(content=seen.content))
            draft, outcome, reply = await effort.in_a_thread(self._draft, job, scene, entry)
            async with self.database.transaction() as sql:
                now = await self._place(call, sql)
                if (now.campaign, now.stamp) != (place.campaign, place.stamp):
                    raise Conflict
                await draft.apply(sql)
                deadline.check()
                place = place._replace(latest=scene.latest)
                self._remember(call, place, outcome, plain=False)
        finally:
            self._reserved.remove(entry)
        self._committed(call, place, outcome, reply)
        return reply

    def _draft(self, job: Job, scene: CommandContext, entry: int) -> tuple[Draft, Outcome, Reply]:
        with self.database.draft() as draft:
            try:
                return draft, *asyncio.run(job.do(replace(scene, sql=draft), entry))
            except RuleError:
                if draft.read_after_writing:
                    raise Conflict from None
                raise

    def _committed(self, call: Call, place: Place, outcome: Outcome, reply: Reply) -> None:
        for encounter in reply.trackers:
            self.committed.pop(encounter, None)
        if (stamp := place.stamp) and outcome.after and _is_a_plain_step(place, outcome):
            shown = Shown(call.channel, stamp.revision + 1, outcome.after)
            self.committed[stamp.encounter] = shown
            if len(self.committed) > MOST:
                del self.committed[next(iter(self.committed))]
        self.on_commit(outcome)

    async def _scene(self, call: Call, sql: Sql, place: Place) -> CommandContext:
        campaign, latest = place.campaign, place.latest
        gm = campaign is not None and call.user in campaign.settings.gms
        if campaign and not is_loaded(system := campaign.settings.system):
            await effort.in_a_thread(game_of, system)
        content = await self._contents.of(sql, campaign, gm=gm)
        if latest and latest.content is not content:
            latest = latest.but(content=content)
        return CommandContext(call, sql, campaign, latest, content)

    def _remember(self, call: Call, place: Place, outcome: Outcome, *, plain: bool) -> None:
        """Cache the fight. A step is plain if it never went to the database."""
        if not (place.stamp and outcome.after and outcome.before is place.latest):
            self._known.clear()
            return
        stamp = place.stamp._replace(revision=place.stamp.revision + 1)
        self.recent.keep(stamp, outcome.after)
        if plain:
            self._known.stepped(call, place, stamp)
        else:
            self._known.clear()


def _is_a_plain_step(place: Place, outcome: Outcome) -> bool:
    """Tell whether it moved the fight on by one revision, and changed nothing of the campaign."""
    before, after = outcome.before, outcome.after
    return bool(before and after and before is place.latest and before.pools == after.pools)
