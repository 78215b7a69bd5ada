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
        coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'log'), 0) + 1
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


@lru_cache(maxsize=MOST)
def _settings(doc: str) -> Settings:
    return documents.load(Settings, doc)


async def of(sql: Sql, recent: Recent, call: Call) -> Place:
    [row] = await sql.rows(_SELECT, call.guild, call.home, call.channel, call.id)
    campaign = Campaign(row[0], _settings(row[1])) if row[0] else None
    stamp, fight = await current(sql, recent, Stamp(*row[2:5])) if row[2] else (None, None)
    return Place(campaign, fight, stamp, bool(row[5]), row[6])


async def current(sql: Sql, recent: Recent, stamp: Stamp) -> tuple[Stamp, AnyEncounter]:
    """A reader may get a later state than it asked for."""
    if (fight := recent.get(stamp)) is None:
        stamp, fight = await encounters.stamped(sql, stamp.encounter)
        recent.keep(stamp, fight)
    return stamp, fight
