"""Events that need only a sentence."""

from typing import ClassVar, Literal

from engine.core.cards import Card, Tone
from engine.core.events import Event
from engine.core.fighters import View, Who


class Did(Event):
    """A sentence about a fighter. `{}` in it stands for the other's name."""

    who: Who
    how: str
    other: Who | None = None
    lines: tuple[str, ...] = ()
    secret_lines: tuple[str, ...] = ()
    """They hold the fighter's numbers."""
    veiled: str | None = None
    """The sentence for those who may not know the fighter's numbers."""
    tone: Tone = "plain"

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        known = view.knows(self.who)
        how = self.how if known or self.veiled is None else self.veiled
        if self.other:
            how = how.replace("{}", view.name(self.other), 1)
        gap = "" if how.startswith("'s ") else " "
        lines = (*self.lines, *(self.secret_lines if known else ()))
        return Card(title=f"{self.who.name}{gap}{how}", lines=lines, tone=self.tone)


class First(Did):
    """What led up to the next event."""

    aside = "before"


class Then(Did):
    """What came of the last event."""

    aside = "after"


class Skipped(Did):
    """Their action came, and was already spent."""


class Interrupted(Did):
    """They take an action that they held, outside the order."""

    aside = "before"


class Spoke(Event):
    """A player's own line."""

    aside: ClassVar[Literal["before", "after"] | None] = "before"
    who: Who
    words: str

    def tell(self, view: View) -> Card | None:
        return Card(title=f"💬 {view.name(self.who)}", lines=tuple(self.words.splitlines()))


class PassedOver(Event):
    """The reason may tell of their numbers, so for an NPC it goes to the GM alone."""

    who: Who
    why: str

    def tell(self, view: View) -> Card | None:
        return (
            Card(title=f"{self.who.name} is passed over: {self.why}")
            if view.knows(self.who)
            else None
        )
