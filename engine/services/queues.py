"""Taking turns at work that is heavy enough to slow every other command down."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from engine.core import effort
from engine.core.errors import RuleError

__all__ = ["STILL_READING", "Queue"]

STILL_READING = "Your last file is still being read. Wait for its preview."


class Queue:
    """Lets one job run at a time, and each member wait with one."""

    def __init__(self, refusal: str) -> None:
        self._refusal = refusal
        self._members: set[int] = set()
        self._running = asyncio.Lock()

    def __len__(self) -> int:
        return len(self._members)

    def is_waiting(self, member: int) -> bool:
        return member in self._members

    @asynccontextmanager
    async def turn(self, member: int) -> AsyncIterator[None]:
        if member in self._members:
            raise RuleError(self._refusal)
        self._members.add(member)
        try:
            async with self._running:
                with effort.giving_way():
                    yield
        finally:
            self._members.discard(member)
