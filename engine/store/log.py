"""The campaign log: one entry for each command."""

import json
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from dataclasses import dataclass
from sqlite3 import Row
from typing import Any, NamedTuple

from engine.core import effort, timeline
from engine.core.cards import Card
from engine.core.commands import Call, Command
from engine.core.dice import Throw
from engine.core.events import Telling
from engine.core.fighters import View
from engine.core.mentions import as_words
from engine.core.model import Frozen, OneOfMany
from engine.core.plays import Play
from engine.core.trace import Trace
from engine.store import documents
from engine.store.sql import Sql, zipped

NEWEST = 2**63 - 1
PAGE = 100
"""How many rows an export reads at a time."""
REPLACEMENTS = 30
"""How many of a fight's next rerolls and Fixes can still be about one result."""
_TRACE = "json_extract(unzipped(doc), '$.data.trace')"
_TRACES = f"SELECT id, {_TRACE} AS trace FROM log WHERE encounter = ? AND undone_by IS NULL"
_EFFORT = (
    "SELECT total(1 + size / 1000) "
    "FROM (SELECT length(doc) AS size FROM log WHERE encounter = ? LIMIT 1000)"
)
# These take the reader as `_reader` gives them.
_AS_GM = "(?1 AND NOT before_campaign)"
_THERE = "(user = ?2 OR ?3 IS NULL OR place IN (SELECT value FROM json_each(?3)))"


class Record(Frozen):
    """What happened, and what each audience may read of it, fixed when it is written."""

    command: str
    by: str
    dice: tuple[Throw, ...]
    events: tuple[tuple[str, OneOfMany[Any]], ...]
    """Each one's kind, and itself; once read back, its fields."""
    table: tuple[Card, ...]
    own: tuple[Card, ...] | None
    """For the player who gave the command; None if it is the table's."""
    gm: tuple[Card, ...] | None
    """None if it is the table's."""
    reveals: bool = False
    """It made secrets public, which taking it back would not mend."""
    trace: Trace = Trace()
    plays: tuple[Play, ...] = ()

    @classmethod
    def of(
        cls,
        call: Call,
        command: Command,
        dice: Sequence[Throw],
        tellings: Sequence[Telling],
        trace: Trace,
        plays: tuple[Play, ...],
    ) -> "Record":
        table = tuple([told.table for told in tellings if told.table])
        own = tuple([told.own for told in tellings if told.own])
        gm = tuple([told.gm for told in tellings if told.gm])
        return cls(
            command=command.slash,
            by=call.user_name,
            dice=tuple(dice),
            events=tuple((e.kind(), e) for t in tellings for e in t.events),
            table=table,
            own=own if own != table else None,
            reveals=any(told.events[0].in_full for told in tellings),
            trace=trace,
            plays=plays,
            gm=gm if gm != table else None,
        )


@dataclass(frozen=True)
class Entry:
    id: int
    campaign: int | None
    user: int
    at: int
    undone_by: str | None
    record: Record
    encounter: int | None
    before_campaign: bool = False
    """It was written where there was no campaign, so a GM reads it as any member does."""

    def cards(self, view: View) -> tuple[Card, ...]:
        record, gm = self.record, view.gm and not self.before_campaign
        special = record.gm if gm else record.own if view.user == self.user else None
        return special or record.table


def read(row: Row) -> Entry:
    record = documents.load(Record, row["doc"])
    return Entry(
        row["id"],
        row["campaign"],
        row["user"],
        row["at"],
        row["undone_by"],
        record,
        row["encounter"],
        bool(row["before_campaign"]),
    )


def append(
    sql: Sql, entry: int, call: Call, campaign: int | None, encounter: int | None, record: Record
) -> None:
    sql.later(
        "INSERT INTO log (id, interaction, guild, home, campaign, encounter, user, at, for_table, "
        "for_user, doc, place, before_campaign, replaces) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        entry,
        call.id,
        call.guild,
        call.home,
        campaign,
        encounter,
        call.user,
        call.at,
        bool(record.table),
        bool(record.own),
        zipped(documents.dump(record)),
        call.place,
        campaign is None,
        record.trace.replaces,
    )
    index(sql, entry, record)


def skip_to(sql: Sql, entry: int) -> None:
    """Keep the ids up to this one from being given out."""
    sql.later("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'log'", entry)


def index(sql: Sql, entry: int, record: Record) -> None:
    sql.later(
        "INSERT INTO log_search (rowid, for_table, for_user, for_gm) VALUES (?, ?, ?, ?)",
        entry,
        *_indexed(record),
    )


def rewrite(sql: Sql, entry: int, user: int, old: Record, new: Record) -> None:
    """Replace an entry's author and its record, and its words in the index if they differ."""
    statement = "UPDATE log SET user = ?, for_user = ?, doc = ? WHERE id = ?"
    sql.later(statement, user, bool(new.own), zipped(documents.dump(new)), entry)
    if (old.table, old.own, old.gm) != (new.table, new.own, new.gm):
        statement = "UPDATE log_search SET for_table = ?, for_user = ?, for_gm = ? WHERE rowid = ?"
        sql.later(statement, *_indexed(new), entry)


async def delete(sql: Sql, entry: int) -> None:
    await sql.run("DELETE FROM log WHERE id = ?", entry)


def _indexed(record: Record) -> list[str]:
    """Return the words that the table saw, and the further ones of the author and of a GM."""
    table = _words(record.table)
    further = [
        " ".join(_words(cards) - table) if cards else "" for cards in (record.own, record.gm)
    ]
    return [" ".join(table), *further]


def _words(cards: Iterable[Card]) -> set[str]:
    texts = []
    for card in cards:
        texts += [card.title, *card.lines]
        for part in card.sections:
            texts += [part.title, *part.lines]
    return set(as_words(" ".join(texts)).split())


async def get(sql: Sql, entry: int) -> Entry | None:
    row = await sql.row("SELECT * FROM log WHERE id = ?", entry)
    return read(row) if row else None


async def places(sql: Sql, campaign: int, user: int) -> dict[int, bool]:
    """Map each place with entries, newest first, to whether this user gave a command there."""
    rows = await sql.rows(
        # It hops along the index from place to place, however many entries each has.
        "WITH RECURSIVE found (place) AS (SELECT max(place) FROM log WHERE campaign = ?1 UNION ALL "
        "SELECT (SELECT max(place) FROM log WHERE campaign = ?1 AND place < found.place) "
        "FROM found WHERE place NOT NULL) "
        "SELECT place, EXISTS (SELECT 1 FROM log WHERE campaign = ?1 AND place = found.place "
        "AND user = ?2) FROM found WHERE place NOT NULL",
        campaign,
        user,
    )
    return {place: bool(played) for place, played in rows}


async def places_of_fights(sql: Sql, campaign: int) -> dict[int, int]:
    """Map each fight to the place where it was started."""
    rows = await sql.rows(
        "SELECT id, (SELECT place FROM log WHERE encounter = e.id ORDER BY id LIMIT 1) "
        "FROM encounters e WHERE campaign = ?",
        campaign,
    )
    return {row[0]: row[1] for row in rows}


async def last_name(sql: Sql, campaign: int, place: int, user: int) -> str | None:
    """Return the name under which the user last gave a command there."""
    row = await sql.row(
        "SELECT * FROM log WHERE campaign = ? AND place = ? AND user = ? ORDER BY id DESC LIMIT 1",
        campaign,
        place,
        user,
    )
    return read(row).record.by if row else None


def _reader(view: View, places: Collection[int] | None) -> tuple[object, ...]:
    return view.gm, view.user, None if places is None else json.dumps(list(places))


async def page(
    sql: Sql,
    call: Call,
    campaign: int | None,
    view: View,
    before: int,
    count: int,
    encounter: int | None = None,
    places: Collection[int] | None = None,
) -> list[Entry]:
    rows = await page_rows(sql, call, campaign, view, before, count, encounter, places)
    return [read(row) for row in rows]


async def page_rows(
    sql: Sql,
    call: Call,
    campaign: int | None,
    view: View,
    before: int,
    count: int,
    encounter: int | None = None,
    places: Collection[int] | None = None,
) -> list[Row]:
    """Newest first. What the reader may not see in `places` is left out before counting."""
    where, keys = "campaign = ?", [campaign]
    if campaign is None:
        where, keys = "campaign IS NULL AND guild = ? AND home = ?", [call.guild, call.home]
    elif encounter:
        where, keys = "campaign = ? AND encounter = ?", [campaign, encounter]
    return await sql.rows(
        f"SELECT * FROM log WHERE ({_AS_GM} OR (for_table AND {_THERE}) "
        f"OR (for_user AND user = ?2)) AND {where} AND id < ? ORDER BY id DESC LIMIT ?",
        *_reader(view, places),
        *keys,
        before,
        count,
    )


async def search(
    sql: Sql,
    campaign: int,
    view: View,
    words: Sequence[str],
    count: int,
    places: Collection[int] | None = None,
) -> list[Entry]:
    return [read(row) for row in await search_rows(sql, campaign, view, words, count, places)]


async def search_rows(
    sql: Sql,
    campaign: int,
    view: View,
    words: Sequence[str],
    count: int,
    places: Collection[int] | None = None,
) -> list[Row]:
    """Newest first. Each word must begin a word that this reader saw."""
    query = " ".join('"{}"*'.format(word.replace('"', '""')) for word in words)
    audiences = {"": _THERE, "for_user": "user = ?2"} | ({"for_gm": _AS_GM} if view.gm else {})
    found: dict[int, Row] = {}
    for column, allowed in audiences.items():
        rows = await sql.rows(
            "SELECT log.* FROM log_search CROSS JOIN log ON id = log_search.rowid "
            f"WHERE log_search MATCH ?5 AND campaign = ?4 AND {allowed} "
            "AND log_search.rowid >= (SELECT min(id) FROM log WHERE campaign = ?4) "
            "ORDER BY log_search.rowid DESC LIMIT ?6",
            *_reader(view, places),
            campaign,
            f"{{for_table {column}}} : ({query})",
            count,
        )
        found |= {row["id"]: row for row in rows}
    return [found[i] for i in sorted(found, reverse=True)[:count]]


async def everything(
    sql: Sql, campaign: int, view: View | None = None, places: Collection[int] | None = None
) -> list[Row]:
    """Return the entries from the reader's places as rows, since `read` would hold the loop up."""
    return await sql.rows(
        f"SELECT * FROM log WHERE campaign = ?4 AND ({_AS_GM} OR {_THERE}) ORDER BY id",
        *_reader(view or View(), places),
        campaign,
    )


async def traces(sql: Sql, encounter: int) -> list[Trace]:
    """Return what stands of a fight's steps, in order."""
    [[points]] = await sql.unchecked.rows(_EFFORT, encounter)
    effort.spend(int(points))
    rows = await sql.unchecked.rows(f"{_TRACES} ORDER BY id", encounter)
    return list(timeline.standing(read_traces(rows)).values())


async def traces_after(sql: Sql, encounter: int, entry: int, count: int) -> list[tuple[int, Trace]]:
    """Return the newest of a fight's steps since that entry, in order."""
    query = f"{_TRACES} AND id > ? ORDER BY id DESC LIMIT ?"
    rows = await sql.unchecked.rows(query, encounter, entry, count)
    effort.spend(len(rows))
    return read_traces(reversed(rows))


async def replacements(
    sql: Sql, encounter: int | None, after: int, count: int = REPLACEMENTS
) -> list[tuple[int, Trace]]:
    """Return the fight's next entries that replaced an earlier result, each with its trace."""
    query = f"{_TRACES} AND replaces AND id > ? ORDER BY id LIMIT ?"
    return read_traces(await sql.rows(query, encounter, after, count)) if encounter else []


def read_traces(rows: Iterable[Row]) -> list[tuple[int, Trace]]:
    texts = {row["id"]: row["trace"] for row in rows if row["trace"]}
    effort.spend(sum(map(len, texts.values())) // documents.BYTES_A_POINT)
    return [(entry, Trace.model_validate_json(text)) for entry, text in texts.items()]


class Stretch(NamedTuple):
    """A fight's entries, or those outside any fight between two ids."""

    encounter: int | None
    after: int
    before: int


async def stretches(sql: Sql, campaign: int) -> list[Stretch]:
    """Divide the log, as it is now, into its fights and what lies between their starts."""
    [[end]] = await sql.rows("SELECT coalesce(max(id), 0) + 1 FROM log")
    starts = await sql.rows(
        "SELECT id, (SELECT min(id) FROM log WHERE encounter = e.id) AS first FROM encounters e "
        "WHERE campaign = ? AND first < ? ORDER BY first",
        campaign,
        end,
    )
    found, after = [], 0
    for fight, first in starts:
        found += [Stretch(None, after, first), Stretch(fight, 0, end)]
        after = first
    return [*found, Stretch(None, after, end)]


async def pages(
    sql: Sql,
    campaign: int,
    stretch: Stretch,
    view: View,
    places: Collection[int],
    *,
    only_traces: bool = False,
) -> AsyncIterator[list[Row]]:
    """Yield the stretch's rows from the reader's places, a few at a time."""
    columns = "log.*"
    if only_traces:
        told = f"{_AS_GM} OR for_table OR (for_user AND user = ?2)"
        columns = f"id, {told} AS told, CASE WHEN undone_by IS NULL THEN {_TRACE} END AS trace"
    which = "encounter = ?5" if stretch.encounter else "encounter IS NULL AND campaign = ?4"
    after = stretch.after
    while rows := await sql.rows(
        f"SELECT {columns}, {_AS_GM} OR {_THERE} AS there FROM log "
        f"WHERE {which} AND id > ?6 AND id < ?7 ORDER BY id LIMIT {PAGE}",
        *_reader(view, places),
        campaign,
        stretch.encounter,
        after,
        stretch.before,
    ):
        after = rows[-1]["id"]
        if seen := [row for row in rows if row["there"]]:
            yield seen


async def last_outside_fights(sql: Sql, campaign: int, user: int, after: int) -> Entry | None:
    """The user's newest entry since `after` that belongs to no encounter, plain rolls aside."""
    row = await sql.row(
        "SELECT * FROM log WHERE campaign = ? AND id > ? AND user = ? AND encounter IS NULL "
        "AND json_extract(unzipped(doc), '$.data.command') != 'roll' ORDER BY id DESC LIMIT 1",
        campaign,
        after,
        user,
    )
    return read(row) if row else None


async def compendium_changed(sql: Sql, campaign: int, after: int) -> bool:
    row = await sql.row(
        "SELECT 1 FROM log WHERE campaign = ? AND id > ? "
        "AND json_extract(unzipped(doc), '$.data.command') LIKE 'compendium %' LIMIT 1",
        campaign,
        after,
    )
    return row is not None


async def mark_undone(sql: Sql, entries: Iterable[int], by: str) -> None:
    await sql.run_many("UPDATE log SET undone_by = ? WHERE id = ?", ((by, i) for i in entries))


async def was_fixed(sql: Sql, entry: Entry) -> bool:
    """A Fix comes soon after what it works out anew, or not at all."""
    rows = await sql.rows(
        "SELECT * FROM log WHERE encounter = ? AND id > ? AND undone_by IS NULL "
        "ORDER BY id LIMIT 30",
        entry.encounter,
        entry.id,
    )
    return any(0 < play.entry <= entry.id for row in rows for play in read(row).record.plays[:1])
