"""A turn order in which one fighter, or one group, is up at a time."""

from abc import abstractmethod
from typing import TypeVar

from engine.core.encounter import Encounter, F, P, R
from engine.core.model import Frozen
from engine.kit.game import DeclaredGame

__all__ = ["Turn", "TurnTakingGame", "up"]


class Turn(Frozen):
    number: int = 0
    """The round, or 0 before initiative."""
    up: tuple[int, ...] = ()


T = TypeVar("T", bound=Turn)


def up(fight: Encounter[F, T, P, R]) -> list[F]:
    return list(map(fight.fighters.__getitem__, fight.turn.up))


class TurnTakingGame(DeclaredGame[F, T, P, R]):
    @abstractmethod
    def has_acted(self, fighter: F, /) -> bool:
        """Tell whether a fighter who is up has used all of their action."""

    def _done(self, fighter: F) -> bool:
        return fighter.status != "up" or self.has_acted(fighter)

    def may_attack(self, fight: Encounter[F, T, P, R], fighter: F, /) -> bool:
        return not self.has_acted(fighter)

    def round(self, fight: Encounter[F, T, P, R]) -> int:
        return fight.turn.number

    def up(self, fight: Encounter[F, T, P, R]) -> list[F]:
        return up(fight)

    def current(self, fight: Encounter[F, T, P, R]) -> F | None:
        """Return the first of those up who has not acted. The hidden come last."""
        return min(up(fight), key=lambda f: (self._done(f), f.hidden), default=None)

    def actions_spent(self, fight: Encounter[F, T, P, R]) -> bool:
        return bool(fight.turn.up) and all(map(self._done, up(fight)))
