"""A GM's saved opponents and rosters, and imports that wait to be saved."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.core.fighters import Side
from engine.core.model import Frozen
from engine.core.names import key
from engine.store import documents
from engine.store.sql import Sql


class Member(Frozen):
    """The options of an `/init add`."""

    name: str
    stats: str
    count: int = 1
    group: bool = False
    side: Side = "enemy"
    hidden: bool = False


class LibraryEntry(Frozen):
    name: str
    members: tuple[Member, ...]
    roster: bool = False


@dataclass(frozen=True)
class LibraryRow:
    id: int
    game: str
    kept: LibraryEntry


class Pending(Frozen):
    npc: bool
    sheets: tuple[str, ...]
    """Each in our own export format."""


async def of_campaign(sql: Sql, campaign: int) -> list[LibraryRow]:
    rows = await sql.rows("SELECT * FROM library WHERE campaign = ? ORDER BY key", campaign)
    return [
        LibraryRow(row["id"], row["game"], documents.load(LibraryEntry, row["doc"])) for row in rows
    ]


async def save(sql: Sql, campaign: int, entries: Iterable[tuple[str, LibraryEntry]]) -> None:
    """Each replaces its namesake of the same game."""
    await sql.run_many(
        "INSERT INTO library (campaign, game, key, doc) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (campaign, game, key) DO UPDATE SET doc = excluded.doc",
        ((campaign, game, key(kept.name), documents.dump(kept)) for game, kept in entries),
    )


async def count(sql: Sql, campaign: int) -> int:
    [row] = await sql.rows("SELECT count(*) FROM library WHERE campaign = ?", campaign)
    return int(row[0])


async def delete(sql: Sql, shelved: int) -> None:
    await sql.run("DELETE FROM library WHERE id = ?", shelved)


async def hold(sql: Sql, campaign: int, user: int, pending: Pending) -> int:
    statement = "INSERT OR REPLACE INTO imports (campaign, user, doc) VALUES (?, ?, ?)"
    return await sql.insert(statement, campaign, user, documents.dump(pending))


async def take(sql: Sql, campaign: int, user: int, ticket: int) -> Pending | None:
    where, keys = "WHERE id = ? AND campaign = ? AND user = ?", (ticket, campaign, user)
    row = await sql.row(f"SELECT doc FROM imports {where}", *keys)
    await sql.run(f"DELETE FROM imports {where}", *keys)
    return documents.load(Pending, row["doc"]) if row else None
