"""Noticing when the process stood still, since interactions then age unseen in the socket."""

import asyncio
from collections.abc import Callable

TICK = 0.1
STALL = 0.5


class StallWatch:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._last_tick = clock()
        self._stall = (float("-inf"), float("-inf"))

    async def watch(self) -> None:
        while True:
            self._tick()
            await asyncio.sleep(TICK)

    def arrival(self) -> float:
        """What is read just after a stall may have arrived when it began."""
        now = self._tick()
        began, ended = self._stall
        return began if now - ended < TICK else now

    def _tick(self) -> float:
        now = self._clock()
        if now - self._last_tick > STALL:
            self._stall = (self._last_tick, now)
        self._last_tick = now
        return now
