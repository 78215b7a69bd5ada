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
        return card(self.name, self.traces, view, standings=False) if eventful else None


def card(name: str, traces: Sequence[Trace], view: View, *, standings: bool = True) -> Card:
    """`standings` is false under a card that has told them."""
    marks = [mark for trace in traces for mark in trace.marks if view.sees(mark.who)]
    feats = sorted((feat for trace in traces for feat in trace.feats), key=lambda f: f.score)
    lines = some_of(
        *_falls(marks, view),
        *_tallies(marks, view, standings=standings),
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
        elif mark.status == "up" and mark.taken < 0:  # A reroll took the blow back.
            down.pop(mark.who.id, None)
    by: dict[str, list[str]] = {}
    for mark in down.values():
        blamed = f" to {view.name(mark.dealt[-1][0])}" if mark.dealt else ""
        by.setdefault(blamed, []).append(mark.who.name)
    yield from (f"{listing(names)} fell{blamed}" for blamed, names in list(by.items())[:_ROWS])


def _same(who: Who) -> object:
    """A character who leaves and joins again has a new id."""
    return who.id if who.npc else who.name


def _tallies(marks: Sequence[Mark], view: View, *, standings: bool) -> Iterator[str]:
    """What was done to an NPC is one of its numbers, so players get a count of wounds instead."""
    last = {_same(mark.who): mark for mark in marks}
    taken, dealt, wounds = Counter[object](), Counter[object](), Counter[object]()
    for mark in marks:
        taken[_same(mark.who)] += mark.taken
        for by, amount in mark.dealt:
            if view.sees(by) and view.knows(mark.who):
                dealt[_same(by)] += amount
            elif view.sees(by):
                wounds[_same(by)] += amount > 0

    def rank(who: Who) -> tuple[bool, int]:
        return who.npc, -dealt[_same(who)]

    lines = []
    for mark in sorted(last.values(), key=lambda mark: rank(mark.who)):
        who = mark.who
        told = dotted(
            standings and mark.health,
            dealt[_same(who)] > 0 and f"dealt {dealt[_same(who)]}",
            wounds[_same(who)] > 0 and f"landed {plural(wounds[_same(who)], 'wound')}",
            view.knows(who) and taken[_same(who)] > 0 and f"took {taken[_same(who)]}",
        )
        lines += [f"{who.name if who.npc else bold(who.name)}: {told}"] if told else []
    yield from lines[:_ROWS]
    if lines[_ROWS:]:
        yield f"and {len(lines) - _ROWS} more"
