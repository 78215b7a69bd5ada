"""What the cogs call."""

from engine.services.engine import Engine
from engine.store.backups import back_up, restore
from engine.store.sql import StoreError

__all__ = ["Engine", "StoreError", "back_up", "restore"]
