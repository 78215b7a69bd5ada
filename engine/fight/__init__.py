"""What every game's fight does, without a store or Discord. `apply` is the way in."""

from engine.fight.prospects import legal_moves, outcome
from engine.fight.steps import Move, Result, apply

__all__ = ["Move", "Result", "apply", "legal_moves", "outcome"]
