"""Making a backup, checking one, and putting one in the database's place."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from engine.store.database import Database
from engine.store.sql import StoreError

# SQLite would replay a log that is left beside a file onto whatever then has that name.
_PARTS = ("", "-wal", "-shm")


@asynccontextmanager
async def _reading(path: Path) -> AsyncIterator[Database]:
    opened = await Database.open(path, read_only=True, any_age=True)
    try:
        yield opened
    finally:
        await opened.close()


async def back_up(database: Path, copy: Path) -> None:
    """Of any version up to ours, so that it can be made before an upgrade."""
    async with _reading(database) as opened:
        await opened.back_up(copy)


async def verify(path: Path) -> None:
    """Refuse a file that is no whole Firefight database."""
    async with _reading(path) as opened:
        await opened.verify()


async def is_outdated(path: Path) -> bool:
    """Tell whether opening this database would migrate it."""
    async with _reading(path) as opened:
        return await opened.is_outdated()


async def restore(backup: Path, database: Path) -> Path | None:
    """The bot must not be running. Returns where the database that it replaced now is."""
    if not await asyncio.to_thread(backup.is_file):
        raise StoreError(f"There is no backup at {backup}, so nothing was changed.")
    ready = database.with_name(f"{database.name}-restoring")
    await asyncio.to_thread(_remove, ready)
    try:
        await back_up(backup, ready)
        await _retire_buttons(ready)
        return await asyncio.to_thread(_swap, ready, database)
    except OSError as error:
        raise StoreError(f"Cannot replace {database}: {error.strerror}.") from error
    finally:
        await asyncio.to_thread(_remove, ready)


async def _retire_buttons(path: Path) -> None:
    """Discord still shows the play since the backup, whose ids must not be given out again."""
    database, beyond = await Database.open(path), time.time_ns() // 10**6
    try:
        async with database.transaction() as sql:
            sql.later("UPDATE encounters SET counter = max(counter + 1, ?)", beyond)
            for table in ("log", "panels", "imports", "edits", "uploads"):
                sql.later("DELETE FROM sqlite_sequence WHERE name = ?", table)
                sql.later("INSERT INTO sqlite_sequence VALUES (?, ?)", table, beyond)
            sql.later(
                "UPDATE trackers SET revision = 0, digest = '' "
                "WHERE encounter IN (SELECT id FROM encounters WHERE open)"
            )
        await database.scrub()
    finally:
        await database.close()


def _parts(path: Path) -> list[Path]:
    return [path.with_name(path.name + part) for part in _PARTS]


def _remove(path: Path) -> None:
    for part in _parts(path):
        part.unlink(missing_ok=True)


def _swap(ready: Path, database: Path) -> Path | None:
    names = (database.with_name(f"{database.name}-replaced-{n}") for n in range(1, 10**6))
    aside = next(name for name in names if not any(part.exists() for part in _parts(name)))
    for old, new in zip(_parts(database), _parts(aside), strict=True):
        if old.exists():
            old.rename(new)
    ready.rename(database)
    return aside if aside.exists() else None
