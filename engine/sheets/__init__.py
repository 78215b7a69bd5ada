"""Importers. Each turns a format into sheet text, which the game then reads like any other."""

from engine.sheets.draft import Imported
from engine.sheets.reading import MAX_FILE, check_size, read

__all__ = ["MAX_FILE", "Imported", "check_size", "read"]
