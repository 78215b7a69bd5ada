"""A campaign's compendium, and the content that it makes."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from sqlite3 import Row
from typing import NamedTuple
from weakref import WeakValueDictionary

from engine.core import effort
from engine.core.campaign import Campaign
from engine.core.compendium import Entry
from engine.core.content import PACKAGED, Content
from engine.core.names import key
from engine.store import documents, searching
from engine.store.sql import Sql
from engine.systems import content_of

__all__ = ["Contents", "counts", "delete", "get", "matching", "of_campaign", "page", "put", "slots"]

_ROWS_A_POINT = 3
_ROWS_A_STATEMENT = 100
_MOST_KEPT = 50_000
"""The entries that stay in memory, over all campaigns."""


def _entries(rows: Iterable[Row]) -> dict[int, Entry]:
    return {row["id"]: documents.load(Entry, row["doc"]) for row in rows}


async def of_campaign(sql: Sql, campaign: int) -> list[Entry]:
    query = "SELECT id, doc FROM compendium WHERE campaign = ? ORDER BY game, kind, slot"
    rows = await sql.rows(query, campaign)
    effort.spend(len(rows) // _ROWS_A_POINT)
    return list((await effort.in_a_thread(_entries, rows)).values())


async def page(
    sql: Sql, campaign: int, start: int, most: int, *, offered: bool
) -> dict[int, Entry]:
    """Return some entries by id, modifiers first. With `offered`, only what players may see."""
    seen = "kind = 'modifier' AND json_extract(doc, '$.data.offered')" if offered else "1"
    query = (
        f"SELECT id, doc FROM compendium WHERE campaign = ? AND {seen} "
        "ORDER BY kind != 'modifier', game, kind DESC, key LIMIT ? OFFSET ?"
    )
    return _entries(await sql.rows(query, campaign, most, start))


async def matching(sql: Sql, campaign: int, typed: str, most: int) -> dict[int, Entry]:
    return _entries(await searching.matching(sql, "compendium", campaign, typed, most))


async def get(sql: Sql, campaign: int, entry: int) -> Entry | None:
    query = "SELECT id, doc FROM compendium WHERE campaign = ? AND id = ?"
    return _entries(await sql.rows(query, campaign, entry)).get(entry)


async def counts(sql: Sql, campaign: int) -> Counter[str]:
    query = "SELECT kind, count(*) FROM compendium WHERE campaign = ? GROUP BY kind"
    return Counter({row[0]: row[1] for row in await sql.rows(query, campaign)})


async def slots(sql: Sql, campaign: int) -> set[tuple[str, str, str]]:
    query = "SELECT game, kind, slot FROM compendium WHERE campaign = ?"
    return {(row[0], row[1], row[2]) for row in await sql.rows(query, campaign)}


def put(sql: Sql, campaign: int, entries: Iterable[Entry]) -> None:
    """Store entries. Each replaces the one in its slot."""
    rows = ((campaign, e.game, e.kind, e.slot, key(e.name), documents.dump(e)) for e in entries)
    while some := list(islice(rows, _ROWS_A_STATEMENT)):
        sql.later(
            "INSERT INTO compendium (campaign, game, kind, slot, key, doc) "
            f"VALUES {','.join(['(?,?,?,?,?,?)'] * len(some))} "
            "ON CONFLICT (campaign, game, kind, slot) "
            "DO UPDATE SET key = excluded.key, doc = excluded.doc",
            *chain.from_iterable(some),
        )


async def delete(sql: Sql, entry: int) -> None:
    await sql.run("DELETE FROM compendium WHERE id = ?", entry)


class _Kept(NamedTuple):
    revision: int
    size: int
    for_gms: Content
    for_players: Content


def _keep(revision: int, entries: Sequence[Entry]) -> _Kept:
    return _Kept(
        revision, len(entries), content_of(entries, gm=True), content_of(entries, gm=False)
    )


class Contents:
    """The content of the campaigns that were played last."""

    def __init__(self) -> None:
        self._kept: OrderedDict[int, _Kept] = OrderedDict()
        self._reading = WeakValueDictionary[int, asyncio.Lock]()
        """By campaign, so that commands that come together share one reading."""

    async def of(self, sql: Sql, campaign: Campaign | None, *, gm: bool) -> Content:
        if campaign is None or not (revision := campaign.settings.compendium):
            return PACKAGED
        if (kept := self._current(campaign.id, revision)) is None:
            turn = self._reading.setdefault(campaign.id, asyncio.Lock())
            if turn.locked():
                effort.spend(effort.ALL)  # Nobody waits for it under the write lock.
            async with turn:
                kept = self._current(campaign.id, revision)
                kept = kept or await self._read(sql, campaign.id, revision)
        return kept.for_gms if gm else kept.for_players

    def _current(self, campaign: int, revision: int) -> _Kept | None:
        if (kept := self._kept.get(campaign)) is None or kept.revision != revision:
            return None
        self._kept.move_to_end(campaign)
        return kept

    async def _read(self, sql: Sql, campaign: int, revision: int) -> _Kept:
        self._kept.pop(campaign, None)
        kept = await effort.in_a_thread(_keep, revision, await of_campaign(sql, campaign))
        while self._kept and sum(k.size + 100 for k in self._kept.values()) > _MOST_KEPT:
            self._kept.popitem(last=False)
        self._kept[campaign] = kept
        return kept

    def clear(self) -> None:
        """Forget all. A rollback needs that, since it leaves its revisions to other changes."""
        self._kept.clear()
