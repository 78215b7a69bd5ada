"""What the tracker publisher needs from the engine."""

from dataclasses import dataclass, replace

from engine.core.cards import Card
from engine.services.ui import status
from engine.store import places, trackers
from engine.store.database import Database
from engine.store.recent import Recent
from engine.store.trackers import Posted
from engine.table import Shown

__all__ = ["Posted", "Tracker", "Trackers"]

_MOST_KEPT = 2000


@dataclass(frozen=True)
class Tracker:
    channel: int
    open: bool
    revision: int
    card: Card
    posted: Posted


class Trackers:
    """Which message is a tracker is stored at once. How current it is can wait for `save`."""

    def __init__(
        self, database: Database, recent: Recent, committed: dict[int, Shown] | None = None
    ) -> None:
        self._recent = recent
        self._database = database
        self._committed = {} if committed is None else committed
        self._posted: dict[int, Posted] = {}
        self._unsaved: dict[int, Posted] = {}

    async def get(self, encounter: int) -> Tracker:
        shown, posted = self._committed.pop(encounter, None), self._posted.get(encounter)
        if shown is None or posted is None:
            sql = self._database.reads
            channel, stamp, stored = await trackers.get(sql, encounter)
            stamp, fight = await places.current(sql, self._recent, stamp)
            shown = Shown(channel, stamp.revision, fight)
            # A crash may have lost the note of a later edit, and then the digest is no guide.
            posted = posted or (
                stored if stored.revision == stamp.revision else replace(stored, digest="")
            )
        card = status.tracker(shown.fight, shown.fight.view())
        return Tracker(shown.channel, shown.fight.open, shown.revision, card, posted)

    async def note(self, encounter: int, posted: Posted, *, at_once: bool = True) -> None:
        old = self._posted.pop(encounter, None)
        if at_once or old is None or (old.message, old.pinned) != (posted.message, posted.pinned):
            self._unsaved.pop(encounter, None)
            async with self._database.transaction() as sql:
                await trackers.save(sql, encounter, posted)
        else:
            self._unsaved[encounter] = posted
        self._posted[encounter] = posted
        if len(self._posted) > _MOST_KEPT:
            del self._posted[next(iter(self._posted))]

    def doubt(self, encounter: int) -> None:
        """Forget what the tracker shows. The store needs no telling: there it is behind."""
        if posted := self._posted.get(encounter):
            self._posted[encounter] = replace(posted, digest="")

    async def save(self) -> None:
        """Store how current the trackers are, all in one commit."""
        if not self._unsaved:
            return
        async with self._database.transaction() as sql:
            for encounter, posted in (saving := dict(self._unsaved)).items():
                trackers.bring_up_to_date(sql, encounter, posted)
        self._unsaved = {i: p for i, p in self._unsaved.items() if saving.get(i) is not p}

    async def behind(self, channel: int | None = None) -> list[int]:
        return await trackers.behind(self._database.reads, channel)
