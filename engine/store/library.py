"""A GM's saved opponents and rosters, and imports that wait to be saved."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Row
from typing import NewType

from engine.core import effort
from engine.core.compendium import Entry
from engine.core.errors import RuleError
from engine.core.fighters import Side
from engine.core.game import AnyGame
from engine.core.model import Frozen, OneOfMany
from engine.core.names import key
from engine.store import documents, searching
from engine.store.documents import Document
from engine.store.sql import Sql
from engine.systems import game_of

_HELD = "WHERE id = ? AND campaign = ? AND user = ?"
Dumped = NewType("Dumped", str)
"""The document of a `Pending`."""


class Member(Frozen):
    """A saved NPC's sheet, and how `/init add` brings it in."""

    name: str
    stats: str = ""
    """Sheet text, which is all that schema 3 stored. It is read once, when that is upgraded."""
    sheet: Document | None = None
    count: int = 1
    group: bool = False
    side: Side = "enemy"
    hidden: bool = False

    @classmethod
    def of(cls, name: str, sheet: Frozen) -> "Member":
        return cls(name=name, sheet=documents.pack(sheet))

    def sheet_in(self, game: AnyGame) -> Frozen:
        if self.sheet is None:
            return game.read_sheet(self.stats).sheet
        return documents.unpack(game.sheet_type, self.sheet)


class LibraryEntry(Frozen):
    name: str
    members: tuple[Member, ...]
    roster: bool = False

    def with_sheets(self, game: AnyGame) -> "LibraryEntry":
        """Return it with a sheet in place of any sheet text."""
        sheets = (m.but(stats="", sheet=documents.pack(m.sheet_in(game))) for m in self.members)
        return self.but(members=tuple(sheets))


@dataclass(frozen=True)
class LibraryRow:
    id: int
    game: str
    kept: LibraryEntry


class Pending(Frozen):
    npc: bool
    sheets: tuple[str, ...]
    """In our own export format, as schema 3 held them."""
    fighters: tuple[tuple[str, OneOfMany[Document]], ...] = ()
    """Each with the key of its game."""
    rosters: tuple[tuple[str, OneOfMany[LibraryEntry]], ...] = ()
    entries: tuple[OneOfMany[Entry], ...] = ()
    """Those of a compendium."""


def with_sheets(game: str, doc: str) -> str:
    """Upgrade a stored entry, for the migration. Text that cannot be read stays as it is."""
    try:
        return documents.dump(documents.load(LibraryEntry, doc).with_sheets(game_of(game)))
    except (RuleError, KeyError):
        return doc


def _read(rows: Iterable[Row]) -> list[LibraryRow]:
    return [LibraryRow(r["id"], r["game"], documents.load(LibraryEntry, r["doc"])) for r in rows]


async def of_campaign(sql: Sql, campaign: int) -> list[LibraryRow]:
    return _read(await sql.rows("SELECT * FROM library WHERE campaign = ? ORDER BY key", campaign))


async def matching(
    sql: Sql, campaign: int, typed: str, most: int, game: str | None = None
) -> list[LibraryRow]:
    """Return a few whose names begin with the text, or else hold it."""
    return _read(await searching.matching(sql, "library", campaign, typed, most, game))


async def get(sql: Sql, campaign: int, row: int) -> list[LibraryRow]:
    return _read(
        await sql.rows("SELECT * FROM library WHERE campaign = ? AND id = ?", campaign, row)
    )


async def kinds(sql: Sql, campaign: int) -> dict[tuple[str, str], bool]:
    """Tell, by game and by the key of its name, whether each entry is a roster."""
    query = "SELECT game, key, json_extract(doc, '$.data.roster') FROM library WHERE campaign = ?"
    return {(row[0], row[1]): bool(row[2]) for row in await sql.rows(query, campaign)}


async def awaiting(sql: Sql, campaign: int) -> list[Row]:
    """Return the rows, unparsed, in which a sheet waits for a weapon."""
    query = """SELECT * FROM library WHERE campaign = ? AND instr(doc, '"awaited":["')"""
    return await sql.rows(query, campaign)


def replace_unchanged(sql: Sql, row: int, old: str, new: str) -> None:
    sql.later("UPDATE library SET doc = ? WHERE id = ? AND doc = ?", new, row, old)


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


async def count_with(sql: Sql, campaign: int, names: Iterable[tuple[str, str]]) -> int:
    """Count the entries that there would be, once those of these games and names are saved."""
    rows = await sql.rows("SELECT game, key FROM library WHERE campaign = ?", campaign)
    return len({(row[0], row[1]) for row in rows} | {(game, key(name)) for game, name in names})


async def delete(sql: Sql, shelved: int) -> None:
    await sql.run("DELETE FROM library WHERE id = ?", shelved)


async def hold(sql: Sql, campaign: int, user: int, pending: Pending | Dumped) -> int:
    """Keep an import until it is saved. A large one should come `dumped`."""
    statement = "INSERT OR REPLACE INTO imports (campaign, user, doc) VALUES (?, ?, ?)"
    doc = pending if isinstance(pending, str) else documents.dump(pending)
    return await sql.insert(statement, campaign, user, doc)


async def dumped(pending: Pending) -> Dumped:
    """Write an import's document off the loop, before the write lock is taken."""
    return Dumped(await effort.in_a_thread(documents.dump, pending))


async def take(sql: Sql, campaign: int, user: int, ticket: int) -> Pending | None:
    doc = await held(sql, campaign, user, ticket)
    await release(sql, campaign, user, ticket)
    return documents.load(Pending, doc) if doc else None


async def held(sql: Sql, campaign: int, user: int, ticket: int) -> str | None:
    """Return an import that waits, unparsed, and leave it waiting."""
    row = await sql.row(f"SELECT doc FROM imports {_HELD}", ticket, campaign, user)
    return str(row["doc"]) if row else None


async def release(sql: Sql, campaign: int, user: int, ticket: int) -> bool:
    """Drop an import that waits, and tell whether there was one."""
    found = await sql.row(f"SELECT 1 FROM imports {_HELD}", ticket, campaign, user)
    sql.later(f"DELETE FROM imports {_HELD}", ticket, campaign, user)
    return found is not None
