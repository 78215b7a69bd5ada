"""What stands of a fight, once Karma, Edge and Fix have replaced some of its results."""

from collections.abc import Iterable

from engine.core.cards import Card, Tag
from engine.core.chronicle import Fate
from engine.core.trace import Mark, Rework, Trace

Steps = Iterable[tuple[int, Trace]]
"""Log entries that were not undone, oldest first, each with its trace."""
_STILL_OPEN = 500


def standing(steps: Steps) -> dict[int, Trace]:
    """Return each entry's trace without what was replaced later."""
    played: dict[int, Trace] = {}
    for entry, trace in steps:
        played |= dict(trace.replayed) or {entry: trace}
    order = sorted(played)
    traces: list[Trace] = []
    for entry in order:
        if rework := played[entry].rework:
            _take_back(traces, rework)
        traces.append(played[entry])
    return dict(zip(order, traces, strict=True))


class Settling:
    """`standing` for a fight of any length. It holds only the steps that may yet be replaced."""

    def __init__(self) -> None:
        self._played: dict[int, Trace] = {}

    def add(self, steps: Steps) -> dict[int, Trace]:
        """Take further steps, and return those that are now beyond any reroll or Fix."""
        for entry, trace in steps:
            self._played |= dict(trace.replayed) or {entry: trace}
        if len(self._played) < 2 * _STILL_OPEN:
            return {}
        settled = dict(list(self.rest().items())[:-_STILL_OPEN])
        self._played = {i: trace for i, trace in self._played.items() if i not in settled}
        return settled

    def rest(self) -> dict[int, Trace]:
        return standing(self._played.items())


def _take_back(traces: list[Trace], rework: Rework) -> None:
    for feat in rework.feats:
        # A roll is told again whenever its test is worked out anew.
        for n in reversed(range(len(traces))):
            if rework.test in traces[n].tests and feat in traces[n].feats:
                feats = list(traces[n].feats)
                feats.remove(feat)
                traces[n] = traces[n].but(feats=tuple(feats))
    for restored in rework.marks:
        for n in reversed(range(len(traces))):
            told = rework.test in traces[n].tests
            old = next((m for m in traces[n].marks if m.who.id == restored.who.id), None)
            if old:
                new = _without(old, restored, max(0, -restored.taken) if told else 0, rework.by)
                marks = (new if mark is old else mark for mark in traces[n].marks)
                traces[n] = traces[n].but(marks=tuple(marks))
                if told:
                    break


def _without(mark: Mark, restored: Mark, damage: int, attacker: int | None) -> Mark:
    """Return a mark as if its last `damage`, or that attacker's, had never been dealt."""
    dealt = sorted(mark.dealt, key=lambda share: share[0].id == attacker)
    left, hits = damage, list(mark.hits_by)
    while left and dealt:
        by, amount = dealt.pop()
        if amount > left:
            dealt.append((by, amount - left))
        elif by in hits:
            hits.remove(by)
        left = max(0, left - amount)
    return restored.but(
        who=mark.who,
        taken=max(0, mark.taken - damage),
        fell=mark.fell and restored.status != "up",
        dealt=tuple(dealt),
        hits=tuple(hits),
    )


def fate(card: Card, entry: int, trace: Trace, later: Steps) -> Fate:
    """Tell whether a card of that entry still holds, given the fight's entries that replace any."""
    tag = card.tag or Tag()
    step = tag.step or entry
    played = dict(trace.replayed) or {entry: trace}
    for other, its_trace in later:
        if other > entry:
            if step >= its_trace.fixed and step in dict(its_trace.replayed):
                return "replaced"
            played |= dict(its_trace.replayed) or {other: its_trace}
    numbers = played[step].tests if step in played else ()
    tests = {number for place, number in enumerate(numbers) if place in tag.tests}
    reworked = {
        rework.test
        for i, each in played.items()
        if i > step
        and (rework := each.rework)
        and rework.test in tests
        and (tag.outcome or any(feat.key in tag.rolls for feat in rework.feats))
    }
    if not reworked:
        return "stands"
    return "replaced" if reworked == tests else "partly replaced"
