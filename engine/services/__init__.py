"""What the cogs call."""

from engine.services.engine import Engine
from engine.store.backups import back_up, is_outdated, restore, verify
from engine.store.database import check_sqlite
from engine.store.sql import StoreError

__all__ = ["Engine", "StoreError", "back_up", "check_sqlite", "is_outdated", "restore", "verify"]
