"""Small facts that the process remembers between runs."""

from engine.store.sql import Sql


async def get(sql: Sql, name: str) -> str | None:
    row = await sql.row("SELECT value FROM notes WHERE name = ?", name)
    return str(row["value"]) if row else None


async def save(sql: Sql, name: str, value: str) -> None:
    await sql.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, value)
