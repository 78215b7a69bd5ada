"""How long a command has before nobody could be told of it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Self

from engine.core.commands import Call
from engine.core.errors import TooLate

__all__ = ["PATIENCE", "Deadline"]

# Discord allows three seconds for the answer, which still has to be sent.
PATIENCE = 2.3
DEFER_AFTER = 1.0
DEFERRED_PATIENCE = 600.0


class Deadline:
    def __init__(self, call: Call, clock: Callable[[], float]) -> None:
        self._call = call
        self._clock = clock
        self._patience = PATIENCE

    def check(self, spare: float = 0) -> None:
        """Refuse the command, unless that many seconds are left."""
        if self._clock() - self._call.received > self._patience - spare:
            raise TooLate("The bot was too busy to answer in time, so nothing was done. Try again.")

    @asynccontextmanager
    async def extended(self) -> AsyncIterator[Self]:
        """Ask for more time if the work inside turns out slow."""
        done = asyncio.Event()
        asking = asyncio.create_task(self._defer_unless(done))
        try:
            yield self
        finally:
            done.set()
            await asking

    async def _defer_unless(self, done: asyncio.Event) -> None:
        try:
            await asyncio.wait_for(done.wait(), DEFER_AFTER - (self._clock() - self._call.received))
        except TimeoutError:
            if self._call.defer and await self._call.defer():
                self._patience = DEFERRED_PATIENCE
