"""Rolls outside an attack."""

from engine.core.cards import Card
from engine.core.events import RollEvent
from engine.core.fighters import View, Who
from engine.core.text import plural, some_of
from engine.systems.sr2 import working
from engine.systems.sr2.dice import Test


class Rolled(RollEvent):
    who: Who | None
    what: str
    test: Test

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
