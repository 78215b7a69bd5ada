"""The little of a connection that the rest of the store needs."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from sqlite3 import Row
from typing import Any, NamedTuple

import aiosqlite
from isal import isal_zlib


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


Statement = tuple[str, Sequence[object]]


class _Trip(NamedTuple):
    earlier: Sequence[Statement]
    values: Sequence[object]


class Connection(sqlite3.Connection):
    """A trip to a connection's thread costs more than most statements, so one can carry several."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.row_factory = Row
        self.create_function("unzipped", 1, unzipped, deterministic=True)
        self.create_function("zipped", 1, zipped, deterministic=True)

    def execute(self, statement: str, values: Any = (), /) -> sqlite3.Cursor:
        if isinstance(values, _Trip):
            for earlier, its_values in values.earlier:
                super().execute(earlier, its_values)
            values = values.values
        return super().execute(statement, values)


def zipped(text: str) -> bytes:
    # It writes zlib's format in a third of zlib's time.
    return isal_zlib.compress(text.encode(), 1)


def unzipped(doc: str | bytes) -> str:
    return doc if isinstance(doc, str) else zlib.decompress(doc).decode()


class Sql:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._waiting: list[Statement] = []
        self._step: int | None = None
        self._saved = False
        self.trips = 0
        self.in_doubt = False
        """A trip failed or was cancelled, so some of its statements may not have run."""

    @property
    def unchecked(self) -> "Sql":
        """For reading what only the caller's own table can change. See `Draft`."""
        return self

    def later(self, statement: str, *values: object) -> None:
        """Within a transaction: it runs just before the next statement, or the commit."""
        self._waiting.append((statement, values))

    def begin_step(self) -> None:
        self._step, self._saved = len(self._waiting), False

    def end_step(self, *, keep: bool) -> None:
        """A step needs a savepoint only once it makes a trip. Until then it can just be dropped."""
        if self._saved:
            self._waiting += [("ROLLBACK TO step", ())] * (not keep) + [("RELEASE step", ())]
        elif not keep:
            del self._waiting[self._step :]
        self._step, self._saved = None, False

    async def rows(self, query: str, *values: object) -> list[Row]:
        if self._step is not None and not self._saved:
            self._waiting.insert(self._step, ("SAVEPOINT step", ()))
            self._saved = True
        trip, self._waiting = _Trip(self._waiting, values), []
        self.trips += 1
        try:
            return list(await self._connection.execute_fetchall(query, trip))
        except BaseException as error:
            self.in_doubt = True
            if told := fault(error):
                raise StoreError(told) from error
            raise

    async def row(self, query: str, *values: object) -> Row | None:
        return next(iter(await self.rows(query, *values)), None)

    async def run(self, statement: str, *values: object) -> None:
        await self.rows(statement, *values)

    async def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        for row in rows:
            self.later(statement, *row)

    async def insert(self, statement: str, *values: object) -> int:
        """Returns the new row's id."""
        self.later(statement, *values)
        [row] = await self.rows("SELECT last_insert_rowid()")
        return int(row[0])
