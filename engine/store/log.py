"""The campaign log: one entry for each command."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from sqlite3 import Row
from typing import Any

from engine.core.cards import Card
from engine.core.commands import Call, Command
from engine.core.dice import Throw
from engine.core.events import Telling
from engine.core.fighters import View
from engine.core.model import Frozen
from engine.core.plays import Play
from engine.core.trace import Trace
from engine.store import documents
from engine.store.sql import Sql, zipped

NEWEST = 2**63 - 1


class Record(Frozen):
    """What happened, and what each audience may read of it, fixed when it is written."""

    command: str
    by: str
    dice: tuple[Throw, ...]
    events: tuple[tuple[str, Any], ...]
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
        table = tuple(told.table for told in tellings if told.table)
        own = tuple(told.own for told in tellings if told.own)
        gm = tuple(told.gm for told in tellings if told.gm)
        return cls.model_construct(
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

    def cards(self, view: View) -> tuple[Card, ...]:
        record = self.record
        special = record.gm if view.gm else record.own if view.user == self.user else None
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
    )


def append(
    sql: Sql, entry: int, call: Call, campaign: int | None, encounter: int | None, record: Record
) -> None:
    sql.later(
        "INSERT INTO log (id, interaction, guild, home, campaign, encounter, user, at, for_table, "
        "for_user, doc) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
    )
    table = _words(record.table)
    own, gm = (_words(cards or ()) - table for cards in (record.own, record.gm))
    sql.later(
        "INSERT INTO log_search (rowid, for_table, for_user, for_gm) VALUES (?, ?, ?, ?)",
        entry,
        *(" ".join(words) for words in (table, own, gm)),
    )


def _words(cards: Iterable[Card]) -> set[str]:
    texts = []
    for card in cards:
        texts += [card.title, *card.lines]
        texts += (text for part in card.sections for text in (part.title, *part.lines))
    return set(" ".join(texts).split())


async def get(sql: Sql, entry: int) -> Entry | None:
    row = await sql.row("SELECT * FROM log WHERE id = ?", entry)
    return read(row) if row else None


async def page(
    sql: Sql,
    call: Call,
    campaign: int | None,
    view: View,
    before: int,
    count: int,
    encounter: int | None = None,
) -> list[Entry]:
    """Newest first. What the reader may not see is left out before counting."""
    place, keys = "campaign = ?", [campaign]
    if campaign is None:
        place, keys = "campaign IS NULL AND guild = ? AND home = ?", [call.guild, call.home]
    elif encounter:
        place, keys = "campaign = ? AND encounter = ?", [campaign, encounter]
    rows = await sql.rows(
        f"SELECT * FROM log WHERE {place} AND id < ? "
        "AND (? OR for_table OR (for_user AND user = ?)) ORDER BY id DESC LIMIT ?",
        *keys,
        before,
        view.gm,
        view.user,
        count,
    )
    return [read(row) for row in rows]


async def search(
    sql: Sql, campaign: int, view: View, words: Sequence[str], count: int
) -> list[Entry]:
    """Newest first. Each word must begin a word that this reader saw."""
    query = " ".join('"{}"*'.format(word.replace('"', '""')) for word in words)
    found: dict[int, Row] = {}
    for columns, user in (("for_gm", None),) if view.gm else (("", None), ("for_user", view.user)):
        rows = await sql.rows(
            "SELECT log.* FROM log_search CROSS JOIN log ON id = log_search.rowid "
            "WHERE log_search MATCH ?1 AND campaign = ?2 AND user = coalesce(?3, user) "
            "AND log_search.rowid >= (SELECT min(id) FROM log WHERE campaign = ?2) "
            "ORDER BY log_search.rowid DESC LIMIT ?4",
            f"{{for_table {columns}}} : ({query})",
            campaign,
            user,
            count,
        )
        found |= {row["id"]: row for row in rows}
    return [read(found[i]) for i in sorted(found, reverse=True)[:count]]


async def everything(sql: Sql, campaign: int) -> list[Row]:
    """Left for `read`, which takes too long for the event loop."""
    return await sql.rows("SELECT * FROM log WHERE campaign = ? ORDER BY id", campaign)


async def traces(sql: Sql, encounter: int) -> list[Trace]:
    """Of the steps that stand, in order."""
    rows = await sql.rows(
        "SELECT json_extract(unzipped(doc), '$.data.trace') FROM log "
        "WHERE encounter = ? AND undone_by IS NULL ORDER BY id",
        encounter,
    )
    return [Trace.model_validate_json(row[0]) for row in rows if row[0]]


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
