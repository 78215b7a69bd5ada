"""Which message is each encounter's tracker, and how current it is."""

from dataclasses import astuple, dataclass

from engine.store.recent import Stamp
from engine.store.sql import Sql


@dataclass(frozen=True)
class Posted:
    message: int | None = None
    pinned: bool = False
    revision: int = 0
    digest: str = ""


async def get(sql: Sql, encounter: int) -> tuple[int, Stamp, Posted]:
    """With the encounter's channel and stamp."""
    [(channel, revision, settings, message, pinned, shown, digest)] = await sql.rows(
        "SELECT channel, e.revision, c.doc, message, pinned, t.revision, digest FROM encounters e "
        "JOIN campaigns c ON c.id = e.campaign LEFT JOIN trackers t ON t.encounter = e.id "
        "WHERE e.id = ?",
        encounter,
    )
    posted = Posted(message, bool(pinned), shown or 0, digest or "")
    return channel, Stamp(encounter, revision, settings), posted


async def save(sql: Sql, encounter: int, posted: Posted) -> None:
    statement = "INSERT OR REPLACE INTO trackers VALUES (?, ?, ?, ?, ?)"
    sql.later(statement, encounter, *astuple(posted))


def bring_up_to_date(sql: Sql, encounter: int, posted: Posted) -> None:
    statement = "UPDATE trackers SET revision = ?, digest = ? WHERE encounter = ? AND message IS ?"
    sql.later(statement, posted.revision, posted.digest, encounter, posted.message)


async def behind(sql: Sql, channel: int | None = None) -> list[int]:
    where, keys = ("AND channel = ?", [channel]) if channel else ("AND channel", [])
    rows = await sql.rows(
        "SELECT id FROM encounters e LEFT JOIN trackers t ON t.encounter = e.id "
        f"WHERE t.revision IS NOT e.revision {where}",
        *keys,
    )
    return [row["id"] for row in rows]
