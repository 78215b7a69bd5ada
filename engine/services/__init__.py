"""What the cogs call."""

from engine.services.engine import Engine
from engine.store.sql import StoreError

__all__ = ["Engine", "StoreError"]
