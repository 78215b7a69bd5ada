"""The fights that were played in the last minutes, kept so that a command need not parse one."""

from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from engine.core.encounter import AnyEncounter

MOST = 200
IDLE = 300.0
"""Seconds after which a fight is let go."""


class Stamp(NamedTuple):
    """The database's word on which state is current. What is kept serves only while it matches."""

    encounter: int
    revision: int
    settings: str


class Recent:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._fights: OrderedDict[int, tuple[Stamp, AnyEncounter, float]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._fights)

    def get(self, stamp: Stamp) -> AnyEncounter | None:
        kept = self._fights.get(stamp.encounter)
        return kept[1] if kept and kept[0] == stamp else None

    def keep(self, stamp: Stamp, fight: AnyEncounter) -> None:
        self._fights[stamp.encounter] = (stamp, fight, self._clock())
        self._fights.move_to_end(stamp.encounter)
        if len(self._fights) > MOST:
            self._fights.popitem(last=False)

    def clear(self) -> None:
        """Needed after a rollback, which leaves its revisions to other steps."""
        self._fights.clear()

    def forget_idle(self) -> None:
        now = self._clock()
        for encounter in [i for i, (*_, used) in self._fights.items() if now - used >= IDLE]:
            del self._fights[encounter]
