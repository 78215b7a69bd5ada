"""The two connections, and the numbered migrations."""

import asyncio
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path

import aiosqlite

from engine.store import library
from engine.store.drafts import Draft
from engine.store.sql import Connection, Sql, StoreError, fault
from engine.store.writer import Writer

# "FFGT" in the file's header, so that another program's database is never migrated.
APPLICATION_ID = 0x46464754
# Seconds to wait for another program's lock. Discord allows three for the answer.
LOCK_PATIENCE = 1.0
OLDEST_SQLITE = (3, 34)
_PARTS = {"FTS5": "CREATE VIRTUAL TABLE words USING fts5(word)", "JSON": "SELECT json('1')"}


def migrations() -> list[str]:
    folder = files("data") / "migrations"
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


def check_sqlite() -> None:
    """Refuse a SQLite that is too old, or was built without a part that the store needs."""
    cure = "Install a newer Python, such as python.org's, or use the Dockerfile."
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Firefight needs {oldest}. {cure}"
        )
    with closing(sqlite3.connect(":memory:")) as trial:
        for part, statement in _PARTS.items():
            try:
                trial.execute(statement)
            except sqlite3.OperationalError:
                raise StoreError(f"This Python's SQLite was built without {part}. {cure}") from None


class Database:
    """Writers take turns on one connection. Readers use another, and see only what is committed."""

    def __init__(
        self,
        writer: aiosqlite.Connection,
        reader: aiosqlite.Connection,
        closing: AsyncExitStack,
        path: Path | None = None,
    ) -> None:
        self._path = path
        self._writer = writer
        self._closing = closing
        self.writes = Writer(writer)
        self.reads = Sql(reader)

    @classmethod
    async def open(
        cls, path: Path, *, read_only: bool = False, any_age: bool = False
    ) -> "Database":
        check_sqlite()
        try:
            async with AsyncExitStack() as stack:
                writer = await stack.enter_async_context(_connect(path, read_only=read_only))
                await _prepare(writer, path, read_only=read_only, any_age=any_age)
                reader = await stack.enter_async_context(_connect(path, read_only=True))
                return cls(writer, reader, stack.pop_all(), path)
        except sqlite3.Error as error:
            if told := fault(error):
                raise StoreError(f"Cannot open {path}. {told}") from error
            raise StoreError(
                f"Cannot open the database {path}: {error}. FIREFIGHT_DATABASE must name a "
                "Firefight database, or a new file in a folder that can be written to."
            ) from error

    async def close(self) -> None:
        async with self.writes.alone():
            await self._closing.aclose()

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted."""
        async with self.writes.alone():
            await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")

    async def back_up(self, path: Path) -> None:
        """One moment's copy, whoever is writing. An existing file is never overwritten."""
        try:
            await asyncio.to_thread(path.touch, mode=0o600, exist_ok=False)
        except OSError as error:
            raise StoreError(f"Cannot create {path}: {error.strerror}.") from error
        try:
            await self._writer.execute_fetchall("VACUUM INTO ?", (str(path),))
        except sqlite3.Error as error:
            await asyncio.to_thread(path.unlink)
            raise StoreError(f"Cannot write {path}. {fault(error) or error}") from error

    async def is_outdated(self) -> bool:
        [[version]] = await self.reads.rows("PRAGMA user_version")
        return bool(version < len(migrations()))

    async def verify(self) -> None:
        """Read the whole file, and refuse it if anything in it is damaged."""
        [[verdict], *_] = await self.reads.rows("PRAGMA integrity_check(1)")
        if verdict != "ok":
            raise StoreError(f"The database is damaged: {verdict}")

    @contextmanager
    def draft(self) -> Iterator[Draft]:
        """Begin a draft, on a connection that only the calling thread may use."""
        assert self._path is not None
        uri = f"{self._path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, factory=Connection)) as connection:
            yield Draft(connection)

    def transaction(self) -> AbstractAsyncContextManager[Sql]:
        return self.writes.transaction()


def _connect(path: Path, *, read_only: bool) -> aiosqlite.Connection:
    uri = f"{path.resolve().as_uri()}?mode={'ro' if read_only else 'rwc'}"
    return aiosqlite.connect(
        uri, uri=True, isolation_level=None, timeout=LOCK_PATIENCE, factory=Connection
    )


async def _prepare(
    connection: aiosqlite.Connection, path: Path, *, read_only: bool, any_age: bool
) -> None:
    [(version, application, tables)] = await connection.execute_fetchall(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    )
    scripts = migrations()
    if tables and application != APPLICATION_ID:
        raise StoreError(f"{path} is another program's database. Set FIREFIGHT_DATABASE.")
    if version > len(scripts):
        raise StoreError(f"{path} was written by a newer Firefight. Upgrade Firefight to open it.")
    if any_age and not version:
        raise StoreError(f"{path} holds no Firefight data.")
    if read_only:
        if version < len(scripts) and not any_age:
            raise StoreError(f"{path} needs upgrading. Start `firefight` once to do that.")
        return
    await connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
    )
    if due := "\n".join(scripts[version:]):
        await connection.create_function("with_sheets", 2, library.with_sheets)
        # One transaction, so that a failure leaves a file that the old release still opens.
        await connection.executescript(
            f"BEGIN IMMEDIATE;\n{due}\nPRAGMA user_version = {len(scripts)};"
            f"PRAGMA application_id = {APPLICATION_ID}; COMMIT;"
        )
