"""Small pictures that can stand in for a card's Unicode, described as shapes."""

from hashlib import sha256
from typing import NamedTuple

__all__ = ["CANVAS", "Icon", "Point", "Shape"]

CANVAS = 512
"""The width and height of the square on which shapes lie."""
Point = tuple[int, int]


class Shape(NamedTuple):
    """A filled polygon or, if it has a `width`, a line with round ends and corners."""

    points: tuple[Point, ...]
    colour: str
    width: int = 0


class Icon(NamedTuple):
    text: str
    """The Unicode that it replaces where a card has marked that with `cards.icon`."""
    words: str
    """What it shows, as a screen reader will say it: up to 25 letters, digits and underscores."""
    shapes: tuple[Shape, ...]
    """From the back to the front."""

    @property
    def name(self) -> str:
        """Name the icon so that the name changes whenever the picture does."""
        drawing = repr([tuple(shape) for shape in self.shapes])
        return f"{self.words}_{sha256(drawing.encode()).hexdigest()[:6]}"
