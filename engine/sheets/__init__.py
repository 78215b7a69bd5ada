"""Importers. Each turns a format into sheet text, which the game then reads like any other."""

from engine.sheets.draft import Imported, unused_line
from engine.sheets.files import MAX_FILE, check_size
from engine.sheets.lists import Listing, read_list
from engine.sheets.reading import read

__all__ = ["MAX_FILE", "Imported", "Listing", "check_size", "read", "read_list", "unused_line"]
