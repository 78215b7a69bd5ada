"""One bot to a database: two would answer every command twice."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from engine.services import StoreError


@contextmanager
def only_bot(database: Path) -> Iterator[None]:
    """Holds SQLite's lock on an empty file, which works on any system and ends with the process."""
    path = f"{database.resolve()}-lock"
    with ExitStack() as stack:
        try:
            lock = sqlite3.connect(path, timeout=0, isolation_level=None)
            stack.enter_context(closing(lock))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StoreError(
                    f"Firefight is already running on {database}. Stop that one first."
                ) from error
            raise StoreError(
                f"Cannot open the database {database}: {error}. FIREFIGHT_DATABASE must name a "
                "file in a folder that can be written to."
            ) from error
        yield
