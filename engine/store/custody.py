"""A campaign's data as a whole: copying it out, and erasing it."""

import json
from collections.abc import AsyncIterator, Iterator, Sequence
from sqlite3 import Row

from engine.store import erasures
from engine.store.log import PAGE
from engine.store.sql import Sql, unzipped

_IN_ITS_FIGHTS = "encounter IN (SELECT id FROM encounters WHERE campaign = ?1)"
_ROWS = {
    "campaigns": "id = ?1",
    "channels": "campaign = ?1",
    "characters": "campaign = ?1",
    "library": "campaign = ?1",
    "compendium": "campaign = ?1",
    "encounters": "campaign = ?1",
    "fighters": _IN_ITS_FIGHTS,
    "log": "campaign = ?1",
}


async def rows(sql: Sql, campaign: int) -> dict[str, list[Row]]:
    return {
        table: await sql.rows(f"SELECT * FROM {table} WHERE {where}", campaign)
        for table, where in _ROWS.items()
    }


async def pages(sql: Sql, campaign: int) -> AsyncIterator[tuple[str, list[Row]]]:
    """Yield the campaign's rows table by table, a few at a time."""
    [[end]] = await sql.rows("SELECT coalesce(max(id), 0) + 1 FROM log")
    fights = []
    for table in ("campaigns", "channels", "characters", "library", "compendium", "encounters"):
        found = await sql.rows(f"SELECT * FROM {table} WHERE {_ROWS[table]}", campaign)
        fights += [row["id"] for row in found if table == "encounters"]
        yield table, found
    for fight in fights:
        yield "fighters", await sql.rows("SELECT * FROM fighters WHERE encounter = ?", fight)
    query = f"SELECT * FROM log WHERE campaign = ? AND id > ? AND id < ? ORDER BY id LIMIT {PAGE}"
    after = 0
    while found := await sql.rows(query, campaign, after, end):
        after = found[-1]["id"]
        yield "log", found


def as_json_lines(tables: dict[str, list[Row]]) -> Iterator[str]:
    for table, found in tables.items():
        for row in map(dict, found):
            doc = {"doc": json.loads(unzipped(row["doc"]))} if "doc" in row else {}
            yield json.dumps({"table": table, **row, **doc}, ensure_ascii=False)


async def delete_campaign(sql: Sql, campaign: int) -> None:
    """Delete a campaign in this one transaction. The bot itself works in batches."""
    await erasures.begin_campaign(sql, campaign)
    await erasures.finish_all(sql)


async def forget(sql: Sql, campaign: int, user: int, own: Sequence[int]) -> None:
    """Forget a player in this one transaction. The bot itself works in batches."""
    await erasures.begin_player(sql, campaign, user, own)
    await erasures.finish_all(sql)
