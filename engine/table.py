"""One command, one transaction: lock, load, apply, commit."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from engine.core import trace
from engine.core.campaign import Campaign, CharacterChange
from engine.core.cards import Reply
from engine.core.commands import Call, Command
from engine.core.content import PACKAGED, Content
from engine.core.dice import Dice, Source
from engine.core.encounter import AnyEncounter
from engine.core.errors import Stale, TooLate
from engine.core.events import Event, Telling, tell
from engine.core.fighters import View
from engine.core.plays import Play
from engine.store import encounters, log, outbox, places, snapshots
from engine.store.compendium import Contents
from engine.store.database import Database
from engine.store.places import Place
from engine.store.recent import Recent
from engine.store.sql import Sql

# Discord allows three seconds for the answer, which still has to be sent.
PATIENCE = 2.3
# Under overload, work that began with less time than this would only be rolled back.
HEAD_START = 0.2


@dataclass(frozen=True)
class CommandContext:
    """How things stand where a command was given."""

    call: Call
    sql: Sql
    campaign: Campaign | None
    latest: AnyEncounter | None
    """The channel's newest encounter, open or ended."""
    content: Content = PACKAGED
    """The campaign's tables, as far as the caller may be told of them."""

    @property
    def fight(self) -> AnyEncounter | None:
        return self.latest if self.latest and self.latest.open else None

    @property
    def gm(self) -> bool:
        return self.campaign is not None and self.call.user in self.campaign.settings.gms


@dataclass(frozen=True)
class Outcome:
    """What a command did. The table stores the encounter, its snapshot and the log entry."""

    campaign: Campaign | None
    events: Sequence[Event]
    before: AnyEncounter | None = None
    after: AnyEncounter | None = None
    characters: Sequence[CharacterChange] = ()
    undoable: bool = True
    open_table: bool = False
    discreet: bool = False
    trackers: tuple[int, ...] = ()
    """Trackers that it changed without a step."""
    plays: tuple[Play, ...] = ()
    actors: tuple[int, ...] = ()
    traced: trace.Trace | None = None
    """Its trace, if there is more to that than the difference between `before` and `after`."""
    resting: tuple[AnyEncounter, AnyEncounter] | None = None
    """Between fights: the characters before and after it."""
    automatic: bool = False
    """It holds attacks that the tactics chose, or that were queued."""
    post_at: int | None = None
    """If the bot played by itself: when to post that, unless a reply has told it by then."""
    news: tuple[str, ...] = ()
    """What whoever is now up has missed."""
    played_on: bool = False


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    entry: int
    tellings: Sequence[Telling]
    rolled: bool = False


Work = Callable[[CommandContext, Dice], Awaitable[Outcome]]
Answer = Callable[[Call, Command, Receipt], Reply]


class Table:
    def __init__(self, database: Database, source: Source, clock: Callable[[], float]) -> None:
        self.database = database
        self.clock = clock
        self.recent = Recent(clock)
        self._contents = Contents()
        self._known = places.Known(self.recent)
        database.writes.on_loss = self._forget
        self._source = source

    def _forget(self) -> None:
        self.recent.clear()
        self._contents.clear()
        self._known.clear()

    def changed_elsewhere(self) -> None:
        """Make the next command in each channel ask the database how things stand."""
        self._known.clear()

    async def look(self, call: Call) -> CommandContext:
        """Return the context for reading only, without taking a lock."""
        sql = self.database.reads
        return await self._scene(call, sql, await places.of(sql, self.recent, call))

    @asynccontextmanager
    async def unlogged(self, call: Call) -> AsyncIterator[CommandContext]:
        """Open a transaction for a change that must leave no entry in the log."""
        async with self.database.transaction() as sql:
            self._known.clear()
            yield await self._scene(call, sql, await places.of(sql, self.recent, call))

    async def run(self, call: Call, command: Command, work: Work, answer: Answer) -> Reply:
        """Do the work and commit. The reply is made first, so failing at it changes nothing."""
        async with self.database.transaction() as sql:
            self._check_time(call, PATIENCE - HEAD_START)
            place = self._known.get(call) or await places.of(sql, self.recent, call)
            if place.repeated:
                raise Stale("That command has already been carried out.")
            scene, trips = await self._scene(call, sql, place), sql.trips
            dice = Dice(self._source, entry=place.next_entry)
            outcome = await work(scene, dice)
            reply = answer(call, command, _store(scene, place.next_entry, command, outcome, dice))
            if outcome.post_at is not None and outcome.after and reply.public:
                outbox.put(sql, place.next_entry, outcome.after.id, outcome.post_at, reply)
                reply = replace(reply, kept_as=place.next_entry)
            self._check_time(call, PATIENCE)
            self._remember(
                call, place._replace(latest=scene.latest), outcome, plain=sql.trips == trips
            )
        return reply

    async def _scene(self, call: Call, sql: Sql, place: Place) -> CommandContext:
        campaign, latest = place.campaign, place.latest
        gm = campaign is not None and call.user in campaign.settings.gms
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

    def _check_time(self, call: Call, patience: float) -> None:
        if self.clock() - call.received > patience:
            raise TooLate("The bot was too busy to answer in time, so nothing was done. Try again.")


def _store(
    scene: CommandContext, entry: int, command: Command, outcome: Outcome, dice: Dice
) -> Receipt:
    sql, call = scene.sql, scene.call
    views = (
        View(open_table=outcome.open_table),
        View(call.user, open_table=outcome.open_table),
        View(gm=True),
    )
    tellings = tell(outcome.events, *views)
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
