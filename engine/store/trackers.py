"""Which message is each encounter's tracker, and how current it is."""

from dataclasses import astuple, dataclass

from engine.store.sql import Sql


@dataclass(frozen=True)
class Posted:
    message: int | None = None
    pinned: bool = False
    revision: int = 0
    digest: str = ""


async def get(sql: Sql, encounter: int) -> Posted:
    row = await sql.row("SELECT * FROM trackers WHERE encounter = ?", encounter)
    if row is None:
        return Posted()
    return Posted(row["message"], bool(row["pinned"]), row["revision"], row["digest"])


async def save(sql: Sql, encounter: int, posted: Posted) -> None:
    statement = "INSERT OR REPLACE INTO trackers VALUES (?, ?, ?, ?, ?)"
    await sql.run(statement, encounter, *astuple(posted))


async def behind(sql: Sql) -> list[int]:
    rows = await sql.rows(
        "SELECT id FROM encounters e LEFT JOIN trackers t ON t.encounter = e.id "
        "WHERE t.revision IS NOT e.revision"
    )
    return [row["id"] for row in rows]
