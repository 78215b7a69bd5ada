"""A campaign's log as one reader may know it, ready to be exported."""

from dataclasses import dataclass, field
from typing import Literal

from engine.core.cards import Card

Fate = Literal["stands", "replaced", "partly replaced"]
"""What a later reroll or Fix made of a result."""


@dataclass(frozen=True)
class Passage:
    at: int
    by: str
    command: str
    undone: bool
    cards: tuple[Card, ...]
    fates: tuple[Fate, ...] = ()
    """One for each card, or none if all stand."""

    def judged(self) -> list[tuple[Card, Fate]]:
        if not self.fates:
            return [(card, "stands") for card in self.cards]
        return list(zip(self.cards, self.fates, strict=True))


@dataclass
class Lifeline:
    name: str
    npc: bool
    health: str = ""
    points: list[tuple[int, float]] = field(default_factory=list)
    """The number of the passage, and the health left from 0 to 1."""


@dataclass(frozen=True)
class Chapter:
    """A fight, or the time between two."""

    title: str
    passages: tuple[Passage, ...]
    lifelines: tuple[Lifeline, ...] = ()
    recap: Card | None = None
    length: int = 0
    """How many passages it has, where they are written one by one instead of held here."""
