"""A campaign's log as one reader may know it, ready to be exported."""

from dataclasses import dataclass, field

from engine.core.cards import Card


@dataclass(frozen=True)
class Passage:
    at: int
    by: str
    command: str
    undone: bool
    cards: tuple[Card, ...]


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
