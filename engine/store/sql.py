"""The little of a connection that the rest of the store needs."""

import sqlite3
from collections.abc import Iterable, Sequence
from sqlite3 import Row

import aiosqlite


class StoreError(Exception):
    """The database cannot be used. The message is written for the host."""


LOCKED = "The database is locked by another program, which the bot's host must close."
_DAMAGED = "The database is damaged. The bot's host must restore a backup."
_FAULTS = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "The disk is full. The bot's host must make room.",
    sqlite3.SQLITE_IOERR: "The disk has failed or is full. The bot's host must check it.",
    sqlite3.SQLITE_READONLY: "The database is read-only. The bot's host must check its rights.",
}


def fault(error: BaseException) -> str | None:
    """What to tell people, if the file or its disk is to blame and not our SQL."""
    # The low byte is the primary code.
    return _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


class Sql:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def rows(self, query: str, *values: object) -> list[Row]:
        try:
            return list(await self._connection.execute_fetchall(query, values))
        except sqlite3.Error as error:
            if told := fault(error):
                raise StoreError(told) from error
            raise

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
