"""What every game's fight does, without a store or Discord. `apply` is the way in."""

from engine.fight.outcomes import outcome
from engine.fight.prospects import legal_moves
from engine.fight.steps import Move, Result, apply

__all__ = ["Move", "Result", "apply", "legal_moves", "outcome"]
