"""What a GM has taught a campaign: weapons, armor, spells, traits, spirits and named modifiers."""

from typing import Literal, NamedTuple, get_args

from pydantic import JsonValue

from engine.core.model import Frozen

__all__ = ["KINDS", "MAX_ENTRIES", "MAX_MODIFIERS", "Entry", "EntryReading", "Kind"]

Kind = Literal["weapon", "armor", "spell", "trait", "spirit", "modifier"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_ENTRIES = 10_000
MAX_MODIFIERS = 100


class Entry(Frozen):
    game: str
    kind: Kind
    name: str
    slot: str
    """What it replaces another entry by: the key of its name, or of the stock name that means."""
    text: str
    """As it is shown and exported."""
    row: JsonValue
    """What the game made of it."""
    offered: bool = False
    """Players may be shown it. Only a named modifier ever is."""


class EntryReading(NamedTuple):
    entry: Entry
    assumed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
