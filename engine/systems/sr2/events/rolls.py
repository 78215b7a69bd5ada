"""Rolls outside an attack."""

from engine.core.cards import Card
from engine.core.events import Feat, RollEvent
from engine.core.fighters import View, Who
from engine.core.model import Frozen
from engine.core.text import dotted, listing, plural, some_of
from engine.systems.sr2 import working
from engine.systems.sr2.dice import Term, Test


class Rolled(RollEvent):
    who: Who | None
    what: str
    test: Test

    def feats(self) -> list[Feat]:
        return [] if self.private else working.feats(self.who, self.test)

    def tests_told(self) -> int:
        return 1

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view):
            return None
        test, who = self.test, self.who
        known = who is None or view.knows(who)
        result = working.successes(test.successes) if test.terms else f"Open Test {test.highest}"
        what = self.what.title() or (plural(len(test.own), "die", "dice") if known else "dice")
        if who is None:
            title = f"{what}: {result}"
        else:
            title = f"{view.name(who)} rolls{f' {what}' if view.sees(who) else ''}: {result}"
        lines = some_of(
            known and bool(test.terms) and working.tn_line(test.terms),
            known and working.dice_line(test),
            test.disaster and working.DISASTER,
        )
        return Card(title=title, lines=lines)


class AreaTarget(Frozen):
    """Someone in an area spell, with the target number that its one roll is read against."""

    who: Who
    tn: int
    terms: tuple[Term, ...] = ()


class Side(Frozen):
    who: Who | None
    test: Test
    against: tuple[Who, ...] = ()
    """Those whose numbers are in the target number."""
    named: bool = False
    area: tuple[AreaTarget, ...] = ()

    def lines(self, view: View) -> tuple[str, ...]:
        test, who = self.test, self.who
        if self.area:
            return self._area_lines(view)
        name = f"{view.name(who) if who else 'Against'}: " if self.named else ""
        result = working.successes(test.successes) if test.terms else f"Open Test {test.highest}"
        if who and not view.knows(who):
            return some_of(name + result, test.disaster and working.DISASTER)
        if not all(map(view.knows, self.against)):
            faces = " ".join(map(str, sorted(test.own + test.pool, reverse=True)))
            return some_of(f"{name}{faces} → {result}", test.disaster and working.DISASTER)
        return some_of(
            bool(test.terms) and name + working.tn_line(test.terms),
            name * (not test.terms) + working.dice_line(test),
            test.disaster and working.DISASTER,
        )

    def _area_lines(self, view: View) -> tuple[str, ...]:
        """Show the dice once, and then the successes against each target."""
        test, known = self.test, self.who is None or view.knows(self.who)
        alike: dict[str, list[Who]] = {}
        for target in (each for each in self.area if view.sees(each.who)):
            tn = working.tn_line(target.terms) if target.terms else f"TN {target.tn}"
            result = dotted(
                working.successes(test.against(target.tn)), known and view.knows(target.who) and tn
            )
            alike.setdefault(result, []).append(target.who)
        faces = " ".join(map(str, sorted(test.own + test.pool, reverse=True)))
        return some_of(
            known and dotted(f"Dice {faces}", test.bought > 0 and f"{test.bought} bought"),
            *(f"Against {listing(view.names(whom))}: {result}" for result, whom in alike.items()),
            test.disaster and working.DISASTER,
        )


class Tested(RollEvent):
    """One or more tests under a title, in which each `{}` stands for the next name."""

    title: str
    named: tuple[Who, ...] = ()
    lines: tuple[str, ...] = ()
    secret_lines: tuple[str, ...] = ()
    """They hold the first named's numbers."""
    sides: tuple[Side, ...]

    def feats(self) -> list[Feat]:
        seen = not self.private and not any(who.hidden for who in self.named)
        return [feat for s in self.sides if seen for feat in working.feats(s.who, s.test)]

    def tests_told(self) -> int:
        return 1

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view) or (self.named and not any(map(view.sees, self.named))):
            return None
        known = all(map(view.knows, self.named[:1]))
        rolled = (line for side in self.sides for line in side.lines(view))
        lines = some_of(*self.lines, *(self.secret_lines if known else ()), *rolled)
        return Card(title=view.fill(self.title, self.named), lines=lines)
