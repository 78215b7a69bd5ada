"""Open panels. Their settings would not fit a custom id."""

from typing import Literal

from engine.core.model import Frozen
from engine.store import documents
from engine.store.sql import Sql


class Panel(Frozen):
    kind: Literal["attack", "cast", "summon"]
    options: dict[str, str]
    notices: tuple[str, ...] = ()
    """What the last tap changed besides its own setting."""


async def create(sql: Sql, encounter: int, user: int, panel: Panel) -> int:
    """It replaces the user's last one."""
    statement = "INSERT OR REPLACE INTO panels (encounter, user, doc) VALUES (?, ?, ?)"
    return await sql.insert(statement, encounter, user, documents.dump(panel))


async def get(sql: Sql, ticket: int, encounter: int, user: int) -> Panel | None:
    query = "SELECT doc FROM panels WHERE id = ? AND encounter = ? AND user = ?"
    row = await sql.row(query, ticket, encounter, user)
    return documents.load(Panel, row["doc"]) if row else None


async def save(sql: Sql, ticket: int, panel: Panel) -> None:
    await sql.run("UPDATE panels SET doc = ? WHERE id = ?", documents.dump(panel), ticket)


async def delete(sql: Sql, ticket: int) -> None:
    await sql.run("DELETE FROM panels WHERE id = ?", ticket)
