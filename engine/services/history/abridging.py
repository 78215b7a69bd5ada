"""What the log's page leaves out, since it is made to be read after the fight."""

from collections.abc import Sequence

from engine.core.cards import Card
from engine.services.events import Started
from engine.services.history.recap import Recapped
from engine.store import log

__all__ = ["abridged"]


def abridged(record: log.Record, cards: Sequence[Card]) -> tuple[Card, ...]:
    """Drop the advice that opens a fight, and the recap that ends it, which heads its chapter."""
    events = dict(record.events)
    if Started.kind() in events:
        return tuple(card.but(lines=_without_advice(card.lines)) for card in cards)
    if Recapped.kind() in events:
        return tuple(
            filter(None, (_without_recap(card, events[Recapped.kind()]) for card in cards))
        )
    return tuple(cards)


def _without_advice(lines: Sequence[str]) -> tuple[str, ...]:
    """Keep the lines that name no command. Users' text can hold no code span."""
    return tuple(line for line in lines if "`/" not in line)


def _without_recap(card: Card, recapped: object) -> Card | None:
    """Keep only a recap's counters, which the chapter's own recap does not have."""
    if not card.title.startswith("Recap: "):
        return card
    counters = recapped.get("counters") if isinstance(recapped, dict) else None
    kept = tuple(line for line in card.lines if isinstance(counters, list) and line in counters)
    return Card(title="Counters at the end", lines=kept) if kept else None
