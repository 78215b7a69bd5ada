"""Finding a few of a campaign's rows by their names, however many it has."""

from sqlite3 import Row

from engine.core.names import key
from engine.store.sql import Sql

__all__ = ["matching"]

_LAST = chr(0x10FFFF)


async def matching(
    sql: Sql, table: str, campaign: int, typed: str, most: int, game: str | None = None
) -> list[Row]:
    """Return the rows whose names begin with the text, and then those that hold it."""
    wanted, found = key(typed), list[Row]()
    for test in (f"key >= ?2 AND key < ?2 || '{_LAST}'", "instr(key, ?2) > 1"):
        of_the_game = "game = ?4" if game else "?4 IS NULL"
        some = (
            f"SELECT id FROM {table} INDEXED BY {table}_by_key "
            f"WHERE campaign = ?1 AND {test} AND {of_the_game} ORDER BY key LIMIT ?3"
        )
        query = f"SELECT * FROM {table} WHERE id IN ({some}) ORDER BY key"
        found += await sql.rows(query, campaign, wanted, most - len(found), game)
        if len(found) == most or not wanted:
            break
    return found
