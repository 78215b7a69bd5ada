"""What the fighters of most games have in common."""

from typing import Any, Self

from engine.core import fighters
from engine.core.model import Frozen

__all__ = ["Fighter"]


class Fighter(fighters.Fighter):
    stance: Frozen = Frozen()
    """What lasts only as long as the fight."""

    def with_stance(self, **changes: object) -> Self:
        return self.but(stance=self.stance.but(**changes))

    def with_loaded(self, gun: Any, rounds: int) -> Self:
        """Set the rounds in a gun, in a game whose condition keeps what each has `fired`."""
        fired = vars(self.condition)["fired"] | {gun.name: gun.ammo - rounds}
        return self.with_condition(fired=fired)
