"""What can happen around a fight, and how each reader is told."""

from engine.core.cards import Button, Card
from engine.core.events import Event, RollEvent
from engine.core.fighters import View, Who
from engine.core.text import dotted, plural, some_of


class Started(Event):
    name: str
    system: str
    founder: str | None
    """The first GM, if this made the campaign."""

    def tell(self, view: View) -> Card:
        return Card(
            title=f"{self.name} begins",
            lines=some_of(
                dotted(self.system, self.founder is not None and f"GM {self.founder}"),
                "Players: press Join on the tracker, or `/init join`",
                "GM: `/init add` opponents, then `/init roll`",
            ),
        )


class Undone(Event):
    by: str
    table: tuple[str, ...]
    gm: tuple[str, ...]
    """The titles of the undone results, as each audience had them."""
    steps: tuple[int, int] | None = None
    """How many steps those were: for the table, and for a GM."""

    def tell(self, view: View) -> Card | None:
        titles = self.gm if view.gm else self.table
        if not titles:
            return None
        more = len(titles) - 10
        return Card(
            title=f"{plural(self.steps[view.gm] if self.steps else len(titles), 'step')} undone",
            lines=some_of(
                *(f"↩️ {title}" for title in titles[:10]),
                more > 0 and f"and {more} more",
                f"by {self.by}",
            ),
        )


class OrdersUndone(Event):
    """Tells a player that someone else has taken back what they queued."""

    who: Who

    def calls(self) -> list[int | None]:
        return [self.who.owner]

    def tell(self, view: View) -> Card:
        lines = ("`/declare` shows what is queued now.",)
        return Card(
            title=f"{view.name(self.who)}'s last orders are undone", lines=lines, tone="waiting"
        )


class RuleSet(Event):
    rule: str
    value: str
    meaning: str

    def tell(self, view: View) -> Card:
        return Card(title=f"Rule `{self.rule}` is now {self.value}", lines=(self.meaning,))


class Appointed(Event):
    user: int
    name: str
    removed: bool

    def tell(self, view: View) -> Card:
        return Card(title=f"{self.name} is {'no longer' if self.removed else 'now'} a GM")


class Announced(RollEvent):
    """Something that is the same for all who may read it."""

    title: str
    lines: tuple[str, ...] = ()
    buttons: tuple[Button, ...] = ()

    def tell(self, view: View) -> Card | None:
        card = Card(title=self.title, lines=self.lines, buttons=self.buttons)
        return None if self.kept_from(view) else card
