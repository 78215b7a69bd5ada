"""A fight in a few lines, from the traces of its steps."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import Field

from engine.core.cards import Card, bold
from engine.core.events import Event, Feat
from engine.core.fighters import View, Who
from engine.core.text import dotted, listing, plural, some_of
from engine.core.trace import Mark, Trace

_ROWS = 12
_Seen = Sequence[tuple[Mark, View]]
"""The marks that a reader saw, each with what they could know at the time."""


class Recapped(Event):
    name: str
    traces: tuple[Trace, ...] = Field(exclude=True)
    """The log holds them already."""
    landed: str = "wound"

    def tell(self, view: View) -> Card | None:
        lines = _lines(self.traces, view, self.landed, standings=False)
        return Card(title=f"Recap: {self.name}", lines=lines) if lines else None


def card(
    name: str, traces: Sequence[Trace], view: View, *, standings: bool = True, landed: str = "wound"
) -> Card:
    """Sum a fight up. `standings` adds everyone's health, and `landed` names a hit that hurt."""
    lines = _lines(traces, view, landed, standings=standings)
    return Card(title=f"Recap: {name}", lines=lines or ("Nothing has happened yet.",))


def seen_marks(trace: Trace, reader: View) -> list[tuple[Mark, View]]:
    """Return the marks that the reader could see then. A later `open_table` does not reach back."""
    view = trace.view_for(reader)
    return [(mark, view) for mark in trace.marks if view.sees(mark.who)]


def _lines(traces: Sequence[Trace], view: View, landed: str, *, standings: bool) -> tuple[str, ...]:
    seen = [each for trace in traces for each in seen_marks(trace, view)]
    return (
        *_falls(seen),
        *_tallies(seen, landed, standings=standings),
        *_rolls([feat for trace in traces for feat in trace.feats]),
    )


def _rolls(feats: Sequence[Feat]) -> tuple[str, ...]:
    """Name the best roll that passed, and the worst that was neither that good nor perfect."""

    def rank(feat: Feat) -> tuple[bool, float]:
        return feat.passed, feat.score

    best = max((feat for feat in reversed(feats) if feat.passed), key=rank, default=None)
    poorer = (f for f in feats if f.grade != "perfect" and (best is None or rank(f) < rank(best)))
    worst = min(poorer, key=rank, default=None)
    return some_of(
        best is not None and f"Best roll: {best.who.name}, {best.words}",
        worst is not None and f"Worst roll: {worst.who.name}, {worst.words}",
    )


def _falls(seen: _Seen) -> Iterator[str]:
    down: dict[int, tuple[Mark, View]] = {}
    for mark, view in seen:
        if mark.fell:
            down[mark.who.id] = mark, view
        elif mark.status == "up" and mark.taken < 0:  # How schema 3 recorded a reroll.
            down.pop(mark.who.id, None)
    by: dict[str, list[str]] = {}
    for mark, view in down.values():
        blamed = f" to {view.name(mark.dealt[-1][0])}" if mark.dealt else ""
        by.setdefault(blamed, []).append(mark.who.name)
    yield from (f"{listing(names)} fell{blamed}" for blamed, names in list(by.items())[:_ROWS])


def _same(who: Who) -> object:
    """A character who leaves and joins again has a new id."""
    return who.id if who.npc else who.name


def _tallies(seen: _Seen, landed: str, *, standings: bool) -> Iterator[str]:
    """What was done to an NPC is one of its numbers, so players get a count of hits instead."""
    last = {_same(mark.who): mark for mark, _ in seen}
    secret = {_same(mark.who) for mark, view in seen if mark.taken and not view.knows(mark.who)}
    taken, dealt, hits = Counter[object](), Counter[object](), Counter[object]()
    for mark, view in seen:
        if _same(mark.who) in secret:
            hits.update(_same(by) for by in mark.hits_by if view.sees(by))
            continue
        taken[_same(mark.who)] += mark.taken
        for by, amount in mark.dealt:
            if view.sees(by):
                dealt[_same(by)] += amount

    def rank(who: Who) -> tuple[bool, int]:
        return who.npc, -dealt[_same(who)]

    lines = []
    for mark in sorted(last.values(), key=lambda mark: rank(mark.who)):
        who = mark.who
        told = dotted(
            standings and mark.health,
            dealt[_same(who)] > 0 and f"dealt {dealt[_same(who)]}",
            hits[_same(who)] > 0 and f"landed {plural(hits[_same(who)], landed)}",
            taken[_same(who)] > 0 and f"took {taken[_same(who)]}",
        )
        lines += [f"{who.name if who.npc else bold(who.name)}: {told}"] if told else []
    yield from lines[:_ROWS]
    if lines[_ROWS:]:
        yield f"and {len(lines) - _ROWS} more"
