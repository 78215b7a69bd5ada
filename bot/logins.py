"""Spacing logins out, because Discord resets the token at 1,000 in a day."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from engine.services import Engine

log = logging.getLogger(__name__)

FREE = 20
INTERVAL = 300.0
NOTE = "logins paid off at"


class Logins:
    """Each login takes `INTERVAL` seconds to pay off, and `FREE` of them can be owed."""

    def __init__(
        self,
        engine: Engine,
        clock: Callable[[], float] = time.time,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._engine = engine
        self._clock = clock
        self._sleep = sleep
        self._paid_off: float | None = None

    async def take(self) -> None:
        """Wait for a login's turn. It is stored beforehand, so that a crash cannot hide it."""
        if self._paid_off is None:
            self._paid_off = float(await self._engine.recall(NOTE) or 0)
        now = self._clock()
        # The cap is for a clock that was put back.
        self._paid_off = min(max(self._paid_off, now), now + FREE * INTERVAL)
        if (pause := self._paid_off - now - (FREE - 1) * INTERVAL) > 0:
            log.warning("Waiting %.0f seconds, since the bot has logged in so often", pause)
            await self._sleep(pause)
        self._paid_off += INTERVAL
        await self._engine.remember(NOTE, str(self._paid_off))
