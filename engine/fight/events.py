"""What can happen in any game's fight, and how each reader is told."""

from engine.core.cards import Card, Section, bold
from engine.core.events import Event
from engine.core.fighters import View, Who
from engine.core.model import Frozen
from engine.core.text import listing, plural, some_of


def _seen(fighters: tuple[Who, ...], view: View) -> list[str]:
    return [who.name for who in fighters if view.sees(who)]


class Entered(Event):
    fighters: tuple[Who, ...]
    monitor: tuple[str, ...] = ()
    revealed: bool = False

    def tell(self, view: View) -> Card | None:
        if not (names := _seen(self.fighters, view)):
            return None
        verbs = ("is revealed", "are revealed") if self.revealed else ("joins", "join")
        hidden = ", hidden" if self.fighters[0].hidden else ""
        title = f"{listing(names, most=4)} {verbs[len(names) > 1]}{hidden}"
        return Card(title=title, lines=self.monitor)


class SheetRead(Event):
    """What was made of sheet text, for whoever typed it."""

    user: int
    name: str
    lines: tuple[str, ...]
    assumed: tuple[str, ...]
    warnings: tuple[str, ...]
    kept: bool = False
    """It is a sheet of the campaign's, rather than of this fight."""
    owner: int | None = None

    def tell(self, view: View) -> Card | None:
        if not view.shares_secrets_of(self.user):
            return None
        mend = "To mend it, join again with `stats`, or as GM `/init set` the field `stats`."
        mend = "To mend it, use `/character edit`." if self.kept else mend
        sections = {
            "⚠️ Check these": (*self.warnings[:20], mend) if self.warnings else (),
            "Assumed": some_of("; ".join(self.assumed[:20])),
        }
        return Card(
            title=f"{self.name}'s sheet",
            lines=self.lines,
            sections=tuple(Section(title=t, lines=lines) for t, lines in sections.items() if lines),
        )


class Changed(Event):
    """Something that needs only a sentence: `{name} {how}`."""

    who: Who
    how: str
    secret: bool = False
    """It tells of the fighter's numbers."""

    def tell(self, view: View) -> Card | None:
        told = view.knows(self.who) if self.secret else view.sees(self.who)
        return Card(title=f"{self.who.name} {self.how}") if told else None


class Advised(Event):
    """A change to a fighter's tactics, which only GMs are told."""

    who: Who
    how: str

    def tell(self, view: View) -> Card | None:
        return Card(title=f"{self.who.name} {self.how}") if view.gm else None


class Removed(Event):
    fighters: tuple[Who, ...]
    dropped: int

    def tell(self, view: View) -> Card | None:
        if not (names := _seen(self.fighters, view)):
            return None
        return Card(
            title=f"{listing(names, most=4)} {'leave' if len(names) > 1 else 'leaves'} the fight",
            lines=some_of(self.dropped > 0 and f"{plural(self.dropped, 'waiting hit')} dropped"),
        )


class Passed(Event):
    log_only = True
    fighters: tuple[Who, ...]
    jumped: bool

    def tell(self, view: View) -> Card:
        names = view.names(self.fighters)
        if self.jumped or not names:
            return Card(title="The GM moves the turn on")
        return Card(title=f"{listing(names, most=4)} {'pass' if len(names) > 1 else 'passes'}")


class Standing(Frozen):
    who: Who
    health: str


class Ended(Event):
    name: str
    rounds: str
    standings: tuple[Standing, ...]
    from_elsewhere: bool = False

    def tell(self, view: View) -> Card:
        by_health: dict[tuple[bool, str], list[str]] = {}
        for standing in self.standings:
            if view.sees(standing.who):
                by_health.setdefault((standing.who.npc, standing.health), []).append(
                    standing.who.name
                )
        lines = [
            f"{listing(names) if npc else bold(listing(names))}: {health}"
            for (npc, health), names in sorted(by_health.items(), key=lambda item: item[0][0])
        ]
        where = " in its own channel" if self.from_elsewhere else ""
        kept = f"Characters keep their wounds and ammunition. `/undo`{where} brings the fight back."
        return Card(title=f"{self.name} ends{self.rounds}", lines=(*lines, kept), tone="good")
