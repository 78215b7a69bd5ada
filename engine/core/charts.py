"""A fight's health chart as data, small enough to keep on a card."""

from typing import Annotated

from pydantic import Field

from engine.core.model import Frozen

__all__ = ["COLUMNS", "ROWS", "Chart", "ChartRow"]

ROWS, COLUMNS = 10, 60

_Column = Annotated[int, Field(ge=0, lt=COLUMNS)]
_Percent = Annotated[int, Field(ge=0, le=100)]


class ChartRow(Frozen):
    name: str
    npc: bool
    health: str
    """The word for how they ended."""
    points: tuple[tuple[_Column, _Percent], ...] = Field(min_length=1, max_length=COLUMNS)
    """The health that is left from each column on. The first is where they joined."""


class Chart(Frozen):
    """It holds only what its reader may know."""

    rows: tuple[ChartRow, ...] = Field(min_length=1, max_length=ROWS)
    more: int = Field(default=0, ge=0, lt=10**6)
    """How many further fighters there was no room for."""
