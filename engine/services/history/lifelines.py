"""Each fighter's health over a fight, as one reader may know it."""

from collections.abc import Sequence

from engine.core.charts import COLUMNS, ROWS, Chart, ChartRow
from engine.core.chronicle import Lifeline
from engine.core.fighters import View, Who
from engine.core.trace import Mark

__all__ = ["Identities", "Lifelines"]

# All that a player's chart can say of an NPC is its word.
_BY_WORD = {"unhurt": 1.0, "intact": 1.0, "lightly hurt": 0.75, "badly hurt": 0.25}
_MOST_POINTS = 600


class Identities:
    """Recognises a character who is renamed, or who gets a new id by joining again."""

    def __init__(self) -> None:
        self._known_as: dict[int | str, int] = {}

    def of(self, who: Who) -> int:
        """Return the id that the fighter had first."""
        if who.npc:
            return who.id
        known = self._known_as.setdefault(who.id, self._known_as.get(who.name, who.id))
        self._known_as[who.name] = known
        return known


class Lifelines:
    """Collects one line for each fighter, however long the fight is."""

    def __init__(self) -> None:
        self._identities = Identities()
        self._lines: dict[int, Lifeline] = {}

    def changed_by(self, marks: Sequence[tuple[Mark, View]]) -> bool:
        """Tell whether the marks move a line that has already begun."""
        return any(
            (line := self._lines.get(self._identities.of(mark.who)))
            and line.points[-1][1] != _health_left(mark, view)
            for mark, view in marks
        )

    def add(self, marks: Sequence[tuple[Mark, View]], place: int) -> None:
        """Take the marks that the reader saw of a step, and that step's place along the chart."""
        for mark, view in marks:
            who, left = mark.who, _health_left(mark, view)
            if (line := self._lines.get(known := self._identities.of(who))) is None:
                line = self._lines[known] = Lifeline(who.name, who.npc)
            line.name, line.npc, line.health = who.name, who.npc, mark.health
            if not line.points or line.points[-1][1] != left:
                if len(line.points) == _MOST_POINTS:
                    del line.points[1:-1:2]
                line.points.append((place, left))

    def lines(self) -> tuple[Lifeline, ...]:
        """Return the players' lines and then the NPCs', each in the order of joining."""
        return tuple(sorted(self._lines.values(), key=lambda line: line.npc))

    def chart(self, length: int) -> Chart | None:
        """Chart that many places, or nothing if nobody was hurt.

        Where there is no room for all, players come first, and then the NPCs who were hurt worst.
        """
        lines = self.lines()
        lowest = [min(left for _, left in line.points) for line in lines]
        if min(lowest, default=1) == 1:
            return None
        shown = sorted(range(len(lines)), key=lambda n: (lines[n].npc, lowest[n]))[:ROWS]
        rows = tuple(_row(lines[n], length) for n in sorted(shown))
        return Chart(rows=rows, more=len(lines) - len(rows))


def _health_left(mark: Mark, view: View) -> float:
    if view.knows(mark.who) or mark.status != "up":
        return mark.vigour
    return 1.0 if mark.health.endswith("strong") else _BY_WORD.get(mark.health, 0.5)


def _row(line: Lifeline, length: int) -> ChartRow:
    """Fit a line to the chart's columns. Of several changes in one column, the last is kept."""
    points = {
        place * COLUMNS // length: min(100, max(0, round(left * 100)))
        for place, left in line.points
    }
    return ChartRow(name=line.name, npc=line.npc, health=line.health, points=tuple(points.items()))
