"""Writers take turns on one connection, and those who waited together share a commit."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import aiosqlite

from engine.store.sql import LOCKED, Sql, StoreError

MOST_TOGETHER = 48
_LOST = "The database could not store that, so nothing was done. Try again."


@dataclass
class _Group:
    sql: Sql
    steps: int = 0
    failure: str = ""
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class Writer:
    """Tasks that share a connection share its transaction, and one can fail without the rest."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self.lock = asyncio.Lock()
        self.on_loss: Callable[[], None] = lambda: None
        """Called when what was written is not stored after all."""
        self._connection = connection
        self._room = asyncio.Semaphore(MOST_TOGETHER)
        self._open: tuple[_Group, asyncio.Task[None]] | None = None
        self._lockouts = 0

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        """Ends when its writes are on the disk. Any exception or cancellation takes them back."""
        lockouts, committing = self._lockouts, None
        async with self._room:
            try:
                async with self.lock:
                    # If each writer in the queue waited its own second, most could not be answered.
                    if self._lockouts != lockouts:
                        raise StoreError(LOCKED)
                    group, committing = self._open or self._begin()
                    group.sql.begin_step()
                    try:
                        yield group.sql
                    except BaseException as error:
                        await self._take_back(group, error)
                        raise
                    group.sql.end_step(keep=True)
                    group.steps += 1
            finally:
                # A refusal waits too, since it may rest on what the others wrote.
                if committing:
                    await group.ended.wait()
                    committing.result()
        if group.failure:
            raise StoreError(group.failure)

    def _begin(self) -> tuple[_Group, asyncio.Task[None]]:
        group = _Group(Sql(self._connection))
        group.sql.later("BEGIN IMMEDIATE")
        committing = asyncio.create_task(self._commit(group))
        committing.add_done_callback(lambda _: group.ended.set())
        self._open = group, committing
        return self._open

    async def _commit(self, group: _Group) -> None:
        """Queues for the lock behind the writers who are waiting now."""
        async with self.lock:
            if self._open is None or self._open[0] is not group:
                return
            self._open = None
            try:
                await group.sql.run("COMMIT")
            except Exception as error:
                await self._lose(group, error)
                if not isinstance(error, StoreError):
                    raise

    async def _take_back(self, group: _Group, error: BaseException) -> None:
        if group.sql.in_doubt:
            await self._lose(group, error)
        elif group.steps:
            group.sql.end_step(keep=False)
        else:
            self._open = None
            await self._connection.rollback()

    async def _lose(self, group: _Group, error: BaseException) -> None:
        self._open = None
        group.failure = str(error) if isinstance(error, StoreError) else _LOST
        self._lockouts += group.failure == LOCKED
        self.on_loss()
        # Queued on the connection's thread, so even a second cancellation cannot stop it.
        await self._connection.rollback()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """Outside any transaction."""
        while True:
            async with self.lock:
                if self._open is None:
                    yield
                    return
                committing = self._open[1]
            await asyncio.shield(committing)
