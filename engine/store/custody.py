"""A campaign's data as a whole: copying it out, and erasing it."""

import json
from collections.abc import Iterator, Sequence
from sqlite3 import Row

from engine.store import characters
from engine.store.sql import Sql, unzipped

_IN_ITS_FIGHTS = "encounter IN (SELECT id FROM encounters WHERE campaign = ?1)"
_ROWS = {
    "campaigns": "id = ?1",
    "channels": "campaign = ?1",
    "characters": "campaign = ?1",
    "library": "campaign = ?1",
    "encounters": "campaign = ?1",
    "fighters": _IN_ITS_FIGHTS,
    "log": "campaign = ?1",
}
_NAMING_A_USER = ("owner", "user", "answerer")
NOBODY = 0


async def rows(sql: Sql, campaign: int) -> dict[str, list[Row]]:
    return {
        table: await sql.rows(f"SELECT * FROM {table} WHERE {where}", campaign)
        for table, where in _ROWS.items()
    }


def as_json_lines(tables: dict[str, list[Row]]) -> Iterator[str]:
    for table, found in tables.items():
        for row in map(dict, found):
            doc = {"doc": json.loads(unzipped(row["doc"]))} if "doc" in row else {}
            yield json.dumps({"table": table, **row, **doc}, ensure_ascii=False)


async def delete_campaign(sql: Sql, campaign: int) -> None:
    await sql.run("DELETE FROM campaigns WHERE id = ?", campaign)
    # The index would keep the deleted words until its next merge.
    await sql.run("INSERT INTO log_search (log_search) VALUES ('optimize')")


async def forget(sql: Sql, campaign: int, user: int, own: Sequence[int]) -> None:
    await characters.delete(sql, own)
    await sql.run("DELETE FROM imports WHERE campaign = ? AND user = ?", campaign, user)
    await sql.run(f"DELETE FROM panels WHERE {_IN_ITS_FIGHTS} AND user = ?2", campaign, user)
    await sql.run(
        "UPDATE log SET user = ?, doc = zipped(json_set(unzipped(doc), '$.data.by', 'A player')) "
        "WHERE campaign = ? AND user = ?",
        NOBODY,
        campaign,
        user,
    )
    swaps = [
        (campaign, f'"{field}":{user}{end}', f'"{field}":{NOBODY}{end}')
        for field in _NAMING_A_USER
        for end in ",}"
    ]
    places = {table: _ROWS[table] for table in ("encounters", "fighters", "log")}
    for table, where in (places | {"snapshots": _IN_ITS_FIGHTS}).items():
        stored = "zipped" if table in ("log", "snapshots") else ""
        await sql.run_many(
            f"UPDATE {table} SET doc = {stored}(replace(unzipped(doc), ?2, ?3)) "
            f"WHERE {where} AND instr(unzipped(doc), ?2)",
            swaps,
        )
    await sql.run("UPDATE encounters SET revision = revision + 1 WHERE campaign = ?", campaign)
