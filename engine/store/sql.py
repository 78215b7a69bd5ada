"""The little of a connection that the rest of the store needs."""

from collections.abc import Iterable, Sequence
from sqlite3 import Row

import aiosqlite


class StoreError(Exception):
    """The database cannot be used. The message is written for the host."""


class Sql:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def rows(self, query: str, *values: object) -> list[Row]:
        return list(await self._connection.execute_fetchall(query, values))

    async def row(self, query: str, *values: object) -> Row | None:
        return next(iter(await self.rows(query, *values)), None)

    async def run(self, statement: str, *values: object) -> None:
        await self.rows(statement, *values)

    async def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        if rows := list(rows):
            await self._connection.executemany(statement, rows)

    async def insert(self, statement: str, *values: object) -> int:
        """Returns the new row's id."""
        row = await self._connection.execute_insert(statement, values)
        assert row is not None
        return int(row[0])
