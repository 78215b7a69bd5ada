"""Erasing in small batches, so that no other table waits and a crash leaves nothing behind.

An erasure begins in one transaction, which makes it certain. Each `advance` then does a little of
it and stores how far it has come.
"""

from collections.abc import Awaitable, Callable, Sequence
from sqlite3 import Row
from typing import Literal

from engine.core.commands import Undo
from engine.core.model import Frozen
from engine.store import anonymity, characters, documents, log
from engine.store.anonymity import NOBODY
from engine.store.sql import Sql, unzipped

ENTRIES = 60
"""How many log entries, or other small rows, make one batch."""
_INDEX_PAGES = 100
_IN_ITS_FIGHTS = "encounter IN (SELECT id FROM encounters WHERE campaign = ?1)"

Stage = Literal[
    "clean fights", "clean log", "drop log", "drop rolls", "drop fights", "drop rest", "index"
]


class Erasure(Frozen):
    stages: tuple[Stage, ...]
    """What is left to do."""
    campaign: int = 0
    guild: int = 0
    user: int = 0
    characters: tuple[str, ...] = ()
    last_entry: int = 0
    """What the user does after asking to be forgotten is kept."""
    cursor: int = 0
    """The last row that the present stage has dealt with."""
    entries_done: int = 0


async def _begin(sql: Sql, erasure: Erasure) -> None:
    await sql.run("INSERT INTO erasures (doc) VALUES (?)", documents.dump(erasure))


async def begin_entry(sql: Sql, entry: int) -> None:
    await log.delete(sql, entry)
    await _begin(sql, Erasure(stages=("index",)))


async def begin_campaign(sql: Sql, campaign: int) -> None:
    """Put the campaign out of every channel's and server's reach at once."""
    sql.later("DELETE FROM channels WHERE campaign = ?", campaign)
    sql.later("UPDATE campaigns SET guild = 0 WHERE id = ?", campaign)
    sql.later("UPDATE encounters SET channel = 0, open = 0 WHERE campaign = ?", campaign)
    stages: tuple[Stage, ...] = ("drop log", "drop fights", "drop rest", "index")
    await _begin(sql, Erasure(stages=stages, campaign=campaign))


async def begin_server(sql: Sql, guild: int) -> None:
    """Erase a server's campaigns, and the rolls that were made outside any."""
    for [campaign] in await sql.rows("SELECT id FROM campaigns WHERE guild = ?", guild):
        await begin_campaign(sql, campaign)
    for table in ("uploads", "departures"):
        sql.later(f"DELETE FROM {table} WHERE guild = ?", guild)
    await _begin(sql, Erasure(stages=("drop rolls", "index"), guild=guild))


async def begin_player(sql: Sql, campaign: int, user: int, own: Sequence[int]) -> None:
    """Delete their characters, and clean the open fights, which play may change at any moment."""
    names = await sql.rows(
        "SELECT json_extract(doc, '$.data.fighter.name') FROM characters "
        "WHERE campaign = ?1 AND json_extract(doc, '$.data.fighter.owner') = ?2",
        campaign,
        user,
    )
    await characters.delete(sql, own)
    for table in ("imports", "edits"):
        sql.later(f"DELETE FROM {table} WHERE campaign = ? AND user = ?", campaign, user)
    sql.later(
        "DELETE FROM edits WHERE campaign = ? AND json_extract(doc, '$.data.kind') = 'character' "
        "AND json_extract(doc, '$.data.ticket') NOT IN (SELECT id FROM characters)",
        campaign,
    )
    sql.later("DELETE FROM uploads WHERE user = ?", user)
    sql.later(f"DELETE FROM panels WHERE {_IN_ITS_FIGHTS} AND user = ?2", campaign, user)
    await _clean_rows(sql, "campaigns", "id", campaign, user)
    for table in ("characters", "library"):
        await _clean_rows(sql, table, "campaign", campaign, user)
    for [fight] in await sql.rows(
        "SELECT id FROM encounters WHERE campaign = ? AND open", campaign
    ):
        await _clean_fight(sql, fight, user)
    [[last]] = await sql.rows("SELECT coalesce(max(id), 0) FROM log WHERE campaign = ?", campaign)
    erasure = Erasure(
        stages=("clean fights", "clean log", "index"),
        campaign=campaign,
        user=user,
        characters=tuple(row[0] for row in names),
        last_entry=last,
    )
    await _begin(sql, erasure)


async def waiting(sql: Sql) -> list[int]:
    """List the erasures that are under way, oldest first."""
    return [row[0] for row in await sql.rows("SELECT id FROM erasures ORDER BY id")]


async def advance(sql: Sql, erasure_id: int) -> Erasure | None:
    """Do one batch. Returns the erasure as it now stands, or None once it is done."""
    if (row := await sql.row("SELECT doc FROM erasures WHERE id = ?", erasure_id)) is None:
        return None
    erasure = documents.load(Erasure, row["doc"])
    further = await _STAGES[erasure.stages[0]](sql, erasure)
    erasure = further or erasure.but(stages=erasure.stages[1:], cursor=0)
    if not erasure.stages:
        await sql.run("DELETE FROM erasures WHERE id = ?", erasure_id)
        return None
    await sql.run("UPDATE erasures SET doc = ? WHERE id = ?", documents.dump(erasure), erasure_id)
    return erasure


async def finish_all(sql: Sql) -> None:
    """Do every batch within the caller's own transaction."""
    for erasure_id in await waiting(sql):
        while await advance(sql, erasure_id):
            pass


async def _clean_rows(sql: Sql, table: str, column: str, value: int, user: int) -> None:
    query = f"SELECT rowid, doc FROM {table} WHERE {column} = ? AND instr(doc, ?)"
    for rowid, doc in await sql.rows(query, value, str(user)):
        cleaned = anonymity.without_id(doc, user)
        sql.later(f"UPDATE {table} SET doc = ? WHERE rowid = ?", cleaned, rowid)


async def _clean_fight(sql: Sql, fight: int, user: int) -> list[str]:
    """Take the player out of a fight, and return the names of their fighters in it."""
    theirs = "FROM fighters WHERE encounter = ? AND json_extract(doc, '$.data.owner') = ?"
    names = await sql.rows(f"SELECT json_extract(doc, '$.data.name') {theirs}", fight, user)
    sql.later(f"DELETE {theirs}", fight, user)
    await _clean_rows(sql, "fighters", "encounter", fight, user)
    await _clean_rows(sql, "encounters", "id", fight, user)
    sql.later("UPDATE encounters SET revision = revision + 1 WHERE id = ?", fight)
    sql.later("UPDATE trackers SET revision = revision + 1 WHERE encounter = ?", fight)
    # Undo goes back a step at a time, so nothing before a snapshot that goes can be reached.
    query = "SELECT entry, doc FROM snapshots WHERE encounter = ? ORDER BY entry DESC"
    for entry, packed in await sql.rows(query, fight):
        if anonymity.without_id(doc := unzipped(packed), user) != doc:
            sql.later("DELETE FROM snapshots WHERE encounter = ? AND entry <= ?", fight, entry)
            break
    return [row[0] for row in names]


async def _clean_fights(sql: Sql, erasure: Erasure) -> Erasure | None:
    row = await sql.row(
        "SELECT min(id) FROM encounters WHERE campaign = ? AND NOT open AND id > ?",
        erasure.campaign,
        erasure.cursor,
    )
    if row is None or row[0] is None:
        return None
    names = {*erasure.characters, *await _clean_fight(sql, row[0], erasure.user)}
    return erasure.but(cursor=row[0], characters=tuple(sorted(names)))


async def _clean_log(sql: Sql, erasure: Erasure) -> Erasure | None:
    rows = await sql.rows(
        "SELECT * FROM log WHERE campaign = ? AND id > ? AND id <= ? ORDER BY id LIMIT ?",
        erasure.campaign,
        erasure.cursor,
        erasure.last_entry,
        ENTRIES,
    )
    for row in rows:
        erasure = _clean_entry(sql, row, erasure)
    if not rows:
        return None
    return erasure.but(cursor=rows[-1]["id"], entries_done=erasure.entries_done + len(rows))


def _clean_entry(sql: Sql, row: Row, erasure: Erasure) -> Erasure:
    """Returns the erasure with any further name of theirs that the entry gave a character."""
    doc, user = unzipped(row["doc"]), erasure.user
    own = row["user"] == user
    if not (own or str(user) in doc or '"SheetRead"' in doc):
        return erasure
    if own and row["before_campaign"] and not row["for_table"]:
        sql.later("DELETE FROM log WHERE id = ?", row["id"])  # Nobody else may read it.
        return erasure
    record = documents.load(log.Record, doc)
    traces = (record.trace, *(trace for _, trace in record.trace.replayed))
    names = {mark.who.name for trace in traces for mark in trace.marks if mark.who.owner == user}
    if own and record.command == Undo.slash:
        sql.later(
            "UPDATE log SET undone_by = ? WHERE encounter = ? AND id < ? AND undone_by = ?",
            anonymity.NAME,
            row["encounter"],
            row["id"],
            record.by,
        )
    unnamed = documents.dump(anonymity.without_name(record, user, erasure.characters, own=own))
    cleaned = documents.load(log.Record, anonymity.without_id(unnamed, user))
    if own or cleaned != record:
        log.rewrite(sql, row["id"], NOBODY if own else row["user"], record, cleaned)
    return erasure.but(characters=tuple(sorted(names.union(erasure.characters))))


async def _drop(sql: Sql, table: str, campaign: int, count: int) -> int:
    """Delete some of a campaign's rows, and return how many."""
    some = f"SELECT id FROM {table} WHERE campaign = ? LIMIT ?"
    sql.later(f"DELETE FROM {table} WHERE id IN ({some})", campaign, count)
    [[deleted]] = await sql.rows("SELECT changes()")
    return int(deleted)


async def _drop_log(sql: Sql, erasure: Erasure) -> Erasure | None:
    deleted = await _drop(sql, "log", erasure.campaign, 4 * ENTRIES)
    return erasure.but(entries_done=erasure.entries_done + deleted) if deleted else None


async def _drop_rolls(sql: Sql, erasure: Erasure) -> Erasure | None:
    some = "SELECT id FROM log WHERE campaign IS NULL AND guild = ? LIMIT ?"
    sql.later(f"DELETE FROM log WHERE id IN ({some})", erasure.guild, 4 * ENTRIES)
    [[deleted]] = await sql.rows("SELECT changes()")
    return erasure if deleted else None


async def _drop_fights(sql: Sql, erasure: Erasure) -> Erasure | None:
    return erasure if await _drop(sql, "encounters", erasure.campaign, 5) else None


async def _drop_rest(sql: Sql, erasure: Erasure) -> Erasure | None:
    for table in ("library", "compendium"):
        if await _drop(sql, table, erasure.campaign, 4 * ENTRIES):
            return erasure
    await sql.run("DELETE FROM campaigns WHERE id = ?", erasure.campaign)
    return None


async def _merge_index(sql: Sql, erasure: Erasure) -> Erasure | None:
    """The index keeps deleted words until its parts are merged. A negative count starts that."""
    pages = _INDEX_PAGES if erasure.cursor else -_INDEX_PAGES
    [[before]] = await sql.rows("SELECT total_changes()")
    sql.later("INSERT INTO log_search (log_search, rank) VALUES ('merge', ?)", pages)
    [[after]] = await sql.rows("SELECT total_changes()")
    return erasure.but(cursor=erasure.cursor + 1) if after - before > 1 else None


_STAGES: dict[Stage, Callable[[Sql, Erasure], Awaitable[Erasure | None]]] = {
    "clean fights": _clean_fights,
    "clean log": _clean_log,
    "drop log": _drop_log,
    "drop rolls": _drop_rolls,
    "drop fights": _drop_fights,
    "drop rest": _drop_rest,
    "index": _merge_index,
}
