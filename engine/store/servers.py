"""The servers that have data here, and those that have removed the bot."""

from engine.store.sql import Sql

__all__ = ["campaign_count", "departed", "known", "left", "returned"]


async def known(sql: Sql) -> set[int]:
    rows = await sql.rows(
        "SELECT guild FROM campaigns WHERE guild > 0 UNION SELECT guild FROM uploads "
        "UNION SELECT guild FROM log WHERE campaign IS NULL"
    )
    return {row[0] for row in rows}


async def campaign_count(sql: Sql, guild: int) -> int:
    [[count]] = await sql.rows("SELECT count(*) FROM campaigns WHERE guild = ?", guild)
    return int(count)


async def departed(sql: Sql) -> dict[int, int]:
    """Map each server that removed the bot to the time when that was noticed."""
    return {row["guild"]: row["at"] for row in await sql.rows("SELECT * FROM departures")}


def left(sql: Sql, guild: int, at: int) -> None:
    sql.later("INSERT OR IGNORE INTO departures VALUES (?, ?)", guild, at)


def returned(sql: Sql, guild: int) -> None:
    sql.later("DELETE FROM departures WHERE guild = ?", guild)
