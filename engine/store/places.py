"""All that a command needs to know of its channel, in one statement."""

from functools import lru_cache
from typing import NamedTuple

from engine.core.campaign import Campaign, Settings
from engine.core.commands import Call
from engine.core.encounter import AnyEncounter
from engine.store import documents, encounters
from engine.store.recent import MOST, Recent, Stamp
from engine.store.sql import Sql

_SELECT = """
    SELECT here.id, here.doc, e.id, e.revision, its.doc,
        EXISTS (SELECT 1 FROM log WHERE interaction = ?4),
        coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'log'), 0) + 1,
        coalesce((SELECT max(interaction) FROM log), 0)
    FROM (SELECT 1)
    LEFT JOIN channels ON channels.guild = ?1 AND channels.channel = ?2
    LEFT JOIN campaigns here ON here.id = channels.campaign
    LEFT JOIN encounters e ON e.id = (SELECT max(id) FROM encounters WHERE channel = ?3)
    LEFT JOIN campaigns its ON its.id = e.campaign
"""


class Place(NamedTuple):
    campaign: Campaign | None
    latest: AnyEncounter | None
    stamp: Stamp | None
    repeated: bool
    """The call's interaction is in the log already."""
    next_entry: int
    newest: int
    """No interaction of this channel's that is in the log has a higher id."""


@lru_cache(maxsize=MOST)
def _settings(doc: str) -> Settings:
    return documents.load(Settings, doc)


async def of(sql: Sql, recent: Recent, call: Call) -> Place:
    [row] = await sql.rows(_SELECT, call.guild, call.home, call.channel, call.id)
    campaign = Campaign(row[0], _settings(row[1])) if row[0] else None
    stamp, fight = await current(sql, recent, Stamp(*row[2:5])) if row[2] else (None, None)
    return Place(campaign, fight, stamp, bool(row[5]), row[6], row[7])


class Known:
    """Where plain steps have left each channel, so that the next need not ask the database.

    It is for the one writer, who must `clear` it after writing anything else.
    """

    def __init__(self, recent: Recent) -> None:
        self._recent = recent
        self._places: dict[tuple[int, int, int], Place] = {}
        self._next_entry = 0

    def get(self, call: Call) -> Place | None:
        place = self._places.pop((call.guild, call.home, call.channel), None)
        if (
            place
            and place.stamp
            and call.id > place.newest
            and (fight := self._recent.get(place.stamp))
        ):
            return place._replace(latest=fight, next_entry=self._next_entry)
        return None

    def stepped(self, call: Call, place: Place, stamp: Stamp) -> None:
        self._next_entry = place.next_entry + 1
        after = place._replace(latest=None, stamp=stamp, newest=max(place.newest, call.id))
        self._places[call.guild, call.home, call.channel] = after
        if len(self._places) > MOST:
            del self._places[next(iter(self._places))]

    def clear(self) -> None:
        self._places.clear()


async def current(sql: Sql, recent: Recent, stamp: Stamp) -> tuple[Stamp, AnyEncounter]:
    """A reader may get a later state than it asked for."""
    if (fight := recent.get(stamp)) is None:
        stamp, fight = await encounters.stamped(sql, stamp.encounter)
        recent.keep(stamp, fight)
    return stamp, fight
