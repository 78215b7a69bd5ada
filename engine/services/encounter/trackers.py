"""What the tracker publisher needs from the engine."""

from dataclasses import dataclass

from engine.core.cards import Card
from engine.services.ui import status
from engine.store import places, trackers
from engine.store.database import Database
from engine.store.recent import Recent
from engine.store.trackers import Posted

__all__ = ["Posted", "Tracker", "Trackers"]


@dataclass(frozen=True)
class Tracker:
    channel: int
    open: bool
    revision: int
    card: Card
    posted: Posted


class Trackers:
    def __init__(self, database: Database, recent: Recent) -> None:
        self._recent = recent
        self._database = database

    async def get(self, encounter: int) -> Tracker:
        sql = self._database.reads
        channel, stamp, posted = await trackers.get(sql, encounter)
        stamp, fight = await places.current(sql, self._recent, stamp)
        card = status.tracker(fight, fight.view())
        return Tracker(channel, fight.open, stamp.revision, card, posted)

    async def note(self, encounter: int, posted: Posted) -> None:
        async with self._database.transaction() as sql:
            await trackers.save(sql, encounter, posted)

    async def behind(self, channel: int | None = None) -> list[int]:
        return await trackers.behind(self._database.reads, channel)
