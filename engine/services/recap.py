"""A fight in a few lines, from the traces of its steps."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import Field

from engine.core.cards import Card, bold
from engine.core.events import Event
from engine.core.fighters import View, Who
from engine.core.text import dotted, listing, plural, some_of
from engine.core.trace import Mark, Trace

_ROWS = 12


class Recapped(Event):
    name: str
    traces: tuple[Trace, ...] = Field(exclude=True)
    """The log holds them already."""

    def tell(self, view: View) -> Card | None:
        eventful = any(t.feats or any(mark.taken for mark in t.marks) for t in self.traces)
        return card(self.name, self.traces, view) if eventful else None


def card(name: str, traces: Sequence[Trace], view: View) -> Card:
    marks = [mark for trace in traces for mark in trace.marks if view.sees(mark.who)]
    feats = sorted((feat for trace in traces for feat in trace.feats), key=lambda f: f.score)
    lines = some_of(
        *_falls(marks, view),
        *_tallies(marks, view),
        bool(feats) and f"Best roll: {feats[-1].who.name}, {feats[-1].words}",
        len({feat.score for feat in feats}) > 1
        and f"Worst roll: {feats[0].who.name}, {feats[0].words}",
    )
    return Card(title=f"Recap: {name}", lines=lines or ("Nothing has happened yet.",))


def _falls(marks: Sequence[Mark], view: View) -> Iterator[str]:
    down: dict[int, Mark] = {}
    for mark in marks:
        if mark.fell:
            down[mark.who.id] = mark
        elif mark.status == "up":
            down.pop(mark.who.id, None)
    by: dict[str, list[str]] = {}
    for mark in down.values():
        blamed = f" to {view.name(mark.dealt[-1][0])}" if mark.dealt else ""
        by.setdefault(blamed, []).append(mark.who.name)
    yield from (f"{listing(names)} fell{blamed}" for blamed, names in list(by.items())[:_ROWS])


def _tallies(marks: Sequence[Mark], view: View) -> Iterator[str]:
    """What was done to an NPC is one of its numbers, so players get a count of wounds instead."""
    last = {mark.who.id: mark for mark in marks}
    taken, dealt, wounds = Counter[int](), Counter[int](), Counter[int]()
    for mark in marks:
        taken[mark.who.id] += mark.taken
        for by, amount in mark.dealt:
            if view.sees(by) and view.knows(mark.who):
                dealt[by.id] += amount
            elif view.sees(by):
                wounds[by.id] += amount > 0

    def rank(who: Who) -> tuple[bool, int]:
        return who.npc, -dealt[who.id]

    ranked = sorted(last.values(), key=lambda mark: rank(mark.who))
    for mark in ranked[:_ROWS]:
        who = mark.who
        yield dotted(
            f"{who.name if who.npc else bold(who.name)}: {mark.health}",
            dealt[who.id] > 0 and f"dealt {dealt[who.id]}",
            wounds[who.id] > 0 and f"landed {plural(wounds[who.id], 'wound')}",
            view.knows(who) and taken[who.id] > 0 and f"took {taken[who.id]}",
        )
    if ranked[_ROWS:]:
        yield f"and {len(ranked) - _ROWS} more"
