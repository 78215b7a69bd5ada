"""Noticing interactions that aged on their way here: behind a flood, or a dropped gateway."""

import math
import time
from collections.abc import Callable

DRIFT = 0.001
"""Seconds a second by which our clock may gain on Discord's."""


class Transit:
    def __init__(self, clock: Callable[[], float], wall: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._wall = wall
        self._quickest = math.inf
        self._last = clock()

    def age(self, made: float) -> float:
        """Of what Discord's clock dated `made`.

        The host's time of day may be wrong, so it is believed only as far as this interaction
        also took longer than the quickest one did.
        """
        now = self._clock()
        self._quickest = min(self._quickest + DRIFT * (now - self._last), now - made)
        self._last = now
        return max(0, min(now - made - self._quickest, self._wall() - made))
