"""Initiative, actions, and the GM's numbers."""

from itertools import groupby

from engine.core.cards import Card
from engine.core.events import Event
from engine.core.fighters import View, Who
from engine.core.model import Frozen
from engine.core.text import dotted, listing, some_of
from engine.systems.sr2 import working


class Initiative(Frozen):
    who: Who
    reaction: int = 0
    wounds: int = 0
    faces: tuple[int, ...] = ()
    total: int = 0
    missed: int = 0
    """Phases that were gone when they joined."""
    sits_out: str | None = None
    bonus: int = 0
    because: str = ""

    def result(self, view: View) -> tuple[str, str]:
        """What stands before the name, and after it."""
        if self.sits_out:
            return "-", self.sits_out
        late = self.missed > 0 and f"less {10 * self.missed} for joining late"
        wounds = f" - {self.wounds} wounds" if self.wounds else ""
        rolled = (
            f"Reaction {self.reaction + self.wounds}{wounds} + {' + '.join(map(str, self.faces))}"
        )
        rolled += f" + {self.bonus}".replace("+ -", "- ") * bool(
            self.bonus
        ) + f" ({self.because})" * bool(self.because)
        how = rolled if self.faces else "set by the GM"
        return str(self.total), dotted(view.knows(self.who) and how, late)


class InitiativeRolled(Event):
    turn: int
    rolls: tuple[Initiative, ...]
    late: bool = False

    def tell(self, view: View) -> Card | None:
        rolls = [roll for roll in self.rolls if view.sees(roll.who)]
        if self.late and not rolls:
            return None
        lines = tuple(
            dotted(f"`{total:>2}` {listing(roll.who.name for roll in tied)}", how)
            for (total, how), tied in groupby(rolls, lambda roll: roll.result(view))
        )
        title = "Initiative on joining" if self.late else f"Combat Turn {self.turn}: initiative"
        return Card(title=title, lines=lines)


class Acted(Event):
    who: Who
    says: str
    at: Who | None
    words: str
    detail: str
    costs: tuple[str, ...]
    lost_aim: bool
    ruling: str | None

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        known = view.knows(self.who)
        at = f" at {view.name(self.at)}" if self.at else ""
        costs = f"{' + '.join(self.costs)} Action" if self.costs else None
        lines = some_of(
            working.ruling_line(self.ruling),
            self.words,
            known and dotted(self.detail, costs, "the aim is lost" if self.lost_aim else None),
        )
        return Card(title=f"{self.who.name} {self.says}{at}", lines=lines)


class FieldSet(Event):
    who: Who
    field: str
    value: str
    health: str | None
    """The new word, if it changed."""

    def tell(self, view: View) -> Card | None:
        now = f"{self.who.name} is {self.health}"
        if view.knows(self.who):
            title = f"The GM sets {self.who.name}'s {self.field} to {self.value}"
            return Card(title=title, lines=some_of(self.health and now))
        return Card(title=now) if self.health and view.sees(self.who) else None
