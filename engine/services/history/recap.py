"""A fight in a few lines, from the traces of its steps."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import Field

from engine.core.cards import Card, bold
from engine.core.charts import Chart
from engine.core.events import Event, Feat
from engine.core.fighters import View
from engine.core.text import dotted, listing, plural, some_of
from engine.core.trace import Mark, Trace
from engine.services.history.lifelines import Identities, Lifelines

_ROWS = 12


class Recapped(Event):
    name: str
    traces: tuple[Trace, ...] = Field(exclude=True)
    """The log holds them already."""
    landed: str = "wound"
    counters: tuple[str, ...] = ()

    def tell(self, view: View) -> Card | None:
        tally = Tally(view, self.traces)
        lines = (*tally.lines(self.landed, standings=False), *self.counters)
        return (
            Card(title=f"Recap: {self.name}", lines=lines, chart=tally.chart()) if lines else None
        )


def card(
    name: str, traces: Sequence[Trace], view: View, *, standings: bool = True, landed: str = "wound"
) -> Card:
    """Sum a fight up. `standings` adds everyone's health, and `landed` names a hit that hurt."""
    return Tally(view, traces).card(name, landed, standings=standings)


def seen_marks(trace: Trace, reader: View) -> list[tuple[Mark, View]]:
    """Return the marks that the reader could see then. A later `open_table` does not reach back."""
    view = trace.view_for(reader)
    return [(mark, view) for mark in trace.marks if view.sees(mark.who)]


@dataclass
class _Suffered:
    """What one fighter has taken, and from whom."""

    last: Mark
    taken: int = 0
    secret: bool = False
    """Some of it is among numbers that the reader may not know."""
    amounts: Counter[object] = field(default_factory=Counter)
    hits: Counter[object] = field(default_factory=Counter)


class Tally:
    """Adds a fight's traces up for one reader."""

    def __init__(self, reader: View, traces: Iterable[Trace] = ()) -> None:
        self._reader = reader
        self._suffered: dict[object, _Suffered] = {}
        self._fallen: dict[int, tuple[str, str]] = {}
        """By fighter: their name, and the words for who felled them."""
        self._same = Identities().of
        self._lifelines = Lifelines()
        self._moments = 0
        """The chart's time: the steps with a roll or a change that the reader saw, so that no
        secret step shows as a gap."""
        self._best: Feat | None = None
        self._worst: Feat | None = None
        for trace in traces:
            self.add(trace)

    def add(self, trace: Trace) -> None:
        marks = seen_marks(trace, self._reader)
        self._moments += bool(trace.feats) or self._lifelines.changed_by(marks)
        self._lifelines.add(marks, self._moments)
        for mark, view in marks:
            self._add_mark(mark, view)
        for feat in trace.feats:
            if feat.passed and (self._best is None or _rank(feat) >= _rank(self._best)):
                self._best = feat
            poorer = self._worst is None or _rank(feat) < _rank(self._worst)
            if poorer and feat.grade != "perfect":
                self._worst = feat

    def _add_mark(self, mark: Mark, view: View) -> None:
        if mark.fell:
            blamed = f" to {view.name(mark.dealt[-1][0])}" if mark.dealt else ""
            self._fallen[mark.who.id] = mark.who.name, blamed
        elif mark.status == "up" and mark.taken < 0:  # How schema 3 recorded a reroll.
            self._fallen.pop(mark.who.id, None)
        suffered = self._suffered.setdefault(self._same(mark.who), _Suffered(mark))
        suffered.last = mark
        suffered.taken += mark.taken
        suffered.secret |= bool(mark.taken) and not view.knows(mark.who)
        suffered.hits.update(self._same(by) for by in mark.hits_by if view.sees(by))
        for by, amount in mark.dealt:
            if view.sees(by):
                suffered.amounts[self._same(by)] += amount

    def card(self, name: str, landed: str, *, standings: bool = True) -> Card:
        lines = self.lines(landed, standings=standings)
        lines = lines or ("Nothing has happened yet.",)
        return Card(title=f"Recap: {name}", lines=lines, chart=self.chart())

    def chart(self) -> Chart | None:
        """Chart everyone's health, unless nobody was hurt."""
        # The last moment is drawn out, so that how the fight ended can be seen.
        return self._lifelines.chart(self._moments + 1 + self._moments // 12)

    def lines(self, landed: str, *, standings: bool) -> tuple[str, ...]:
        return (*self._falls(), *self._tallies(landed, standings=standings), *self._rolls())

    def _falls(self) -> list[str]:
        by: dict[str, list[str]] = {}
        for name, blamed in self._fallen.values():
            by.setdefault(blamed, []).append(name)
        return [f"{listing(names)} fell{blamed}" for blamed, names in by.items()][:_ROWS]

    def _tallies(self, landed: str, *, standings: bool) -> tuple[str, ...]:
        """Sum up the damage. That dealt to an NPC is secret, so players get a count of hits."""
        dealt, hits = Counter[object](), Counter[object]()
        for suffered in self._suffered.values():
            if suffered.secret:
                hits.update(suffered.hits)
            else:
                dealt.update(suffered.amounts)
        lines = []
        ranked = sorted(self._suffered, key=lambda i: (self._suffered[i].last.who.npc, -dealt[i]))
        for i in ranked:
            suffered = self._suffered[i]
            who = suffered.last.who
            if told := dotted(
                standings and suffered.last.health,
                dealt[i] > 0 and f"dealt {dealt[i]}",
                hits[i] > 0 and f"landed {plural(hits[i], landed)}",
                suffered.taken > 0 and not suffered.secret and f"took {suffered.taken}",
            ):
                lines.append(f"{who.name if who.npc else bold(who.name)}: {told}")
        return some_of(*lines[:_ROWS], len(lines) > _ROWS and f"and {len(lines) - _ROWS} more")

    def _rolls(self) -> tuple[str, ...]:
        """Name the best roll that passed, and the worst that was neither that good nor perfect."""
        best, worst = self._best, self._worst
        if best and worst and _rank(worst) >= _rank(best):
            worst = None
        return some_of(
            best is not None and f"Best roll: {best.who.name}, {best.words}",
            worst is not None and f"Worst roll: {worst.who.name}, {worst.words}",
        )


def _rank(feat: Feat) -> tuple[bool, float]:
    return feat.passed, feat.score
