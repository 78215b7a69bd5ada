"""Dice that a script can load. The real bot never uses them."""

import random
from collections import deque


class ScriptedDice:
    """Takes faces from the queue, and when that is empty from a seeded source."""

    def __init__(self, seed: int | None = None) -> None:
        self.queue: deque[int] = deque()
        self.fault: str | None = None
        self._random = random.Random(seed) if seed is not None else random.SystemRandom()

    def face(self, sides: int) -> int:
        if not self.queue:
            return self._random.randint(1, sides)
        face = self.queue.popleft()
        if face > sides:
            self.fault = self.fault or f"a d{sides} has no face {face}"
        return min(face, sides)
