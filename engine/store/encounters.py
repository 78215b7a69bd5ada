"""Encounters. Each fighter is a row, so a step writes only those that it changed."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from operator import attrgetter
from sqlite3 import Row
from typing import Any, Generic, NamedTuple

from pydantic import Field

from engine.core import effort
from engine.core.campaign import Settings
from engine.core.encounter import AnyEncounter, Decision, Effect, Encounter, P, T
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.model import Frozen
from engine.core.waiting import LastTurn, Timer, due_of
from engine.store import documents
from engine.store.recent import Stamp
from engine.store.sql import Sql
from engine.systems import game_of, is_loaded, rules_of

_LARGE = 150_000
"""The characters of JSON from which a fight is read in a thread."""
# One statement, so that a reader never sees half of a step.
_SELECT = """
    SELECT e.*, c.doc AS settings,
        (SELECT group_concat(doc, char(10)) FROM fighters WHERE encounter = e.id) AS fighters
    FROM encounters e JOIN campaigns c ON c.id = e.campaign
"""
_VENUES = """
    SELECT e.id, e.guild, channel, home, place, json_extract(c.doc, '$.data.gms[0]')
    FROM encounters e JOIN campaigns c ON c.id = e.campaign
    JOIN log ON log.id = (SELECT min(id) FROM log WHERE encounter = e.id) WHERE open
"""


class Header(Frozen, Generic[T, P]):
    """All of an encounter that a step can change, apart from its fighters."""

    name: str
    open: bool
    turn: T
    decisions: tuple[Decision[P], ...]
    effects: tuple[Effect, ...] = ()
    moment: int
    played: int | None = None
    timer: Timer | None = None
    last_turns: dict[int, LastTurn] = Field(default_factory=dict)


_IN_THE_HEADER = tuple(Header.model_fields)
_header_fields = attrgetter(*_IN_THE_HEADER)


@cache
def _header_type(game: AnyGame) -> type[Header[Any, Any]]:
    return Header[game.turn_type, game.payload_type]  # type: ignore[name-defined]


def header_type(system: str) -> type[Header[Any, Any]]:
    return _header_type(game_of(system))


def header(fight: AnyEncounter) -> Header[Any, Any]:
    fields = dict(zip(_IN_THE_HEADER, _header_fields(fight), strict=True))
    return header_type(fight.system)(**fields)


def _read(row: Row) -> AnyEncounter:
    system = row["system"]
    docs = row["fighters"].split("\n") if row["fighters"] else []
    fighters = [documents.load(game_of(system).fighter_type, doc) for doc in docs]
    for n in range(1, len(fighters)):
        fighters[n] = _sharing(fighters[n], fighters[n - 1])
    settings = documents.load(Settings, row["settings"])
    return Encounter(
        id=row["id"],
        system=system,
        rules=rules_of(system, settings.switches),
        pools=settings.pools.get(game_of(system).key, {}),
        fighters={fighter.id: fighter for fighter in sorted(fighters, key=lambda f: f.id)},
        counter=row["counter"],
        **dict(documents.load(header_type(system), row["doc"])),
    )


def _sharing(fighter: Fighter, other: Fighter) -> Fighter:
    """Use the other's parts where they are equal. A squad's sheet is most of its memory."""
    own, theirs = vars(fighter), vars(other)
    return other.but(**{name: value for name, value in own.items() if value != theirs[name]})


async def _loaded(row: Row) -> AnyEncounter:
    if len(row["fighters"] or "") < _LARGE and is_loaded(row["system"]):
        return _read(row)
    effort.spend(effort.ALL)
    return await effort.in_a_thread(_read, row)


async def latest(sql: Sql, channel: int) -> AnyEncounter | None:
    """The channel's newest encounter, open or ended."""
    row = await sql.row(f"{_SELECT} WHERE channel = ? ORDER BY e.id DESC LIMIT 1", channel)
    return await _loaded(row) if row else None


async def stamped(sql: Sql, encounter: int) -> tuple[Stamp, AnyEncounter]:
    [row] = await sql.rows(f"{_SELECT} WHERE e.id = ?", encounter)
    return Stamp(encounter, row["revision"], row["settings"]), await _loaded(row)


async def create(
    sql: Sql, guild: int, channel: int, campaign: int, fight: AnyEncounter
) -> AnyEncounter:
    """Store an empty encounter, and give it its id."""
    encounter = await sql.insert(
        "INSERT INTO encounters (guild, channel, campaign, system, open, counter, revision, doc) "
        "VALUES (?, ?, ?, ?, 1, ?, 1, ?)",
        guild,
        channel,
        campaign,
        fight.system,
        fight.counter,
        documents.dump(header(fight)),
    )
    return replace(fight, id=encounter)


def changed_fighters(before: AnyEncounter, after: AnyEncounter) -> list[int]:
    old, new = before.fighters, after.fighters
    touched = [i for i, fighter in new.items() if old.get(i) is not fighter]
    return [*(i for i in touched if old.get(i) != new[i]), *(old.keys() - new.keys())]


def save(sql: Sql, before: AnyEncounter, after: AnyEncounter, changed: Iterable[int]) -> None:
    sql.later(
        "UPDATE encounters SET counter = ?, revision = revision + 1, doc = ? WHERE id = ?",
        after.counter,
        documents.dump(header(after)),
        after.id,
    )
    if after.open != before.open:
        sql.later("UPDATE encounters SET open = ? WHERE id = ?", after.open, after.id)
    if (due := due_of(after.timer)) != due_of(before.timer):
        set_due(sql, after.id, due)
    for i in changed:
        if fighter := after.fighters.get(i):
            sql.later(
                "INSERT INTO fighters VALUES (?, ?, ?) "
                "ON CONFLICT (encounter, id) DO UPDATE SET doc = excluded.doc",
                after.id,
                i,
                documents.dump(fighter),
            )
        else:
            sql.later("DELETE FROM fighters WHERE encounter = ? AND id = ?", after.id, i)


def set_due(sql: Sql, encounter: int, at: int | None) -> None:
    sql.later("UPDATE encounters SET due = ? WHERE id = ?", at, encounter)


async def is_due(sql: Sql, encounter: int, now: int) -> bool:
    query = "SELECT 1 FROM encounters WHERE id = ? AND open AND due <= ?"
    return await sql.row(query, encounter, now) is not None


async def soonest(sql: Sql, count: int) -> list[tuple[int, int, int]]:
    """List the next timers, each as its time, its encounter and that one's revision.

    A timer stands still while the fight has something to tell that nobody has seen.
    """
    rows = await sql.rows(
        "SELECT due, id, revision FROM encounters WHERE due NOT NULL AND open "
        "AND id NOT IN (SELECT encounter FROM outbox) ORDER BY due LIMIT ?",
        count,
    )
    return [(row[0], row[1], row[2]) for row in rows]


async def touch_open(sql: Sql, campaign: int) -> tuple[int, ...]:
    """Mark the trackers of the campaign's open encounters as behind, and return their ids."""
    where = "WHERE campaign = ? AND open"
    await sql.run(f"UPDATE encounters SET revision = revision + 1 {where}", campaign)
    return tuple(
        row["id"] for row in await sql.rows(f"SELECT id FROM encounters {where}", campaign)
    )


async def names(sql: Sql, campaign: int, *, only_open: bool = False) -> dict[int, str]:
    """Of the campaign's fights, oldest first."""
    rows = await sql.rows(
        "SELECT id, json_extract(doc, '$.data.name') FROM encounters "
        "WHERE campaign = ? AND open >= ? ORDER BY id",
        campaign,
        only_open,
    )
    return {row[0]: row[1] for row in rows}


class Venue(NamedTuple):
    """Where an open fight is played."""

    encounter: int
    guild: int
    channel: int
    home: int
    place: int
    gm: int
    """The campaign's first."""


async def venues(sql: Sql, *, campaign: int = 0, channel: int = 0) -> list[Venue]:
    """List the open fights of a campaign, or those in a channel and its threads."""
    query = f"{_VENUES} AND (e.campaign = ?1 OR ?2 IN (channel, home)) ORDER BY e.id"
    rows = await sql.rows(query, campaign, channel)
    return [Venue(*row) for row in rows]


async def venue(sql: Sql, encounter: int) -> Venue | None:
    row = await sql.row(f"{_VENUES} AND e.id = ?", encounter)
    return Venue(*row) if row else None


async def systems(sql: Sql, campaign: int) -> dict[int, str]:
    """Map each of the campaign's fights to its system."""
    rows = await sql.rows("SELECT id, system FROM encounters WHERE campaign = ?", campaign)
    return {row[0]: row[1] for row in rows}
