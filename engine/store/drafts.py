"""A transaction that is worked out ahead, in a thread and without the write lock."""

import sqlite3
from collections.abc import Sequence
from sqlite3 import Row
from typing import NamedTuple

from engine.store.sql import Sql, StoreError, fault

__all__ = ["Conflict", "Draft"]


class Conflict(Exception):
    """The draft would not have come out the same under the lock."""


class _Statement(NamedTuple):
    text: str
    values: Sequence[object]
    gave: list[Row] | None = None
    """What it read. None for a write."""


class _Reader(Sql):
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._direct = connection
        self.trips = 0

    async def rows(self, query: str, *values: object) -> list[Row]:
        try:
            return self._direct.execute(query, values).fetchall()
        except sqlite3.Error as error:
            if told := fault(error):
                raise StoreError(told) from error
            raise


class Draft(_Reader):
    """Reads what is committed, and only notes its writes.

    `apply` then runs all of it in order. If each read gives what it gave before, the result is
    the one that holding the lock throughout would have had.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self._noted: list[_Statement] = []

    @property
    def unchecked(self) -> Sql:
        return _Reader(self._direct)

    @property
    def read_after_writing(self) -> bool:
        """Tell whether it may have missed a write of its own."""
        kinds = [each.gave is None for each in self._noted]
        return kinds != sorted(kinds)

    def later(self, statement: str, *values: object) -> None:
        self._noted.append(_Statement(statement, values))

    async def run(self, statement: str, *values: object) -> None:
        self.later(statement, *values)

    async def insert(self, statement: str, *values: object) -> int:
        raise Conflict

    async def rows(self, query: str, *values: object) -> list[Row]:
        found = await super().rows(query, *values)
        self._noted.append(_Statement(query, values, found))
        return found

    async def apply(self, sql: Sql) -> None:
        for text, values, gave in self._noted:
            if gave is None:
                sql.later(text, *values)
            elif await sql.rows(text, *values) != gave:
                raise Conflict
