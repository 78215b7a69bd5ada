"""What happened in a step."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import ClassVar, Literal, NamedTuple
from zlib import crc32

from pydantic import Field

from engine.core.cards import Card, Tag
from engine.core.dice import Sum
from engine.core.fighters import View, Who
from engine.core.model import Frozen


class Wounding(NamedTuple):
    by: Who | None
    on: int
    amount: int
    hit: bool = True
    """False for harm that only adds to a hit already told."""


Grade = Literal["failed", "passed", "perfect"]


def grade(successes: int, dice: int, needed: int = 1) -> Grade:
    """Grade a roll of a pool. It is perfect if it passed and every die counted."""
    return "failed" if successes < needed else "perfect" if successes >= dice else "passed"


class Feat(NamedTuple):
    """A roll, scored so that it ranks among others of its game."""

    who: Who
    score: float
    words: str
    grade: Grade | None = None

    @property
    def passed(self) -> bool:
        return self.score > 0 if self.grade is None else self.grade != "failed"

    @property
    def key(self) -> int:
        """Identify the roll within its test, without telling its numbers."""
        return crc32(f"{self.who.id} {self.words}".encode())


class Event(Frozen):
    """A typed result. It is told once for each audience, when it is written."""

    log_only: ClassVar[bool] = False
    in_full: ClassVar[bool] = False
    """It is never cut down to its title, however many come together."""
    aside: ClassVar[Literal["before", "after"] | None] = None
    """It needs no card of its own, and is told on that of the next or the last event."""

    tag: Tag | None = Field(default=None, exclude=True)
    """Set by the step, and kept on the event's card."""

    @classmethod
    @cache
    def kind(cls) -> str:
        """Its name in the log, which two games cannot share: `sr2.Fired`."""
        game = re.match(r"engine\.systems\.(\w+)", cls.__module__)
        return f"{game[1]}.{cls.__name__}" if game else cls.__name__

    def tell(self, view: View) -> Card | None:
        """The event as this reader may know it; None if they may not know of it at all."""
        raise NotImplementedError

    def woundings(self) -> Sequence[Wounding]:
        return ()

    def calls(self) -> Sequence[int | None]:
        """Return the players whom it pings. None stands for the GMs."""
        return ()

    def feats(self) -> Sequence[Feat]:
        """The rolls in it that the whole table saw."""
        return ()

    def tests_told(self) -> int:
        """Count the step's latest tests that it tells, if a reroll could make it untrue."""
        return 0


class RollEvent(Event):
    """A roll that may be for the roller and the GMs alone."""

    user: int = 0
    private: bool = False

    def kept_from(self, view: View) -> bool:
        return self.private and not view.shares_secrets_of(self.user)


class Summed(RollEvent):
    dice: Sum
    faces: tuple[int, ...]

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view):
            return None
        bonus = f" {self.dice.bonus:+}" if self.dice.bonus else ""
        return Card(
            title=f"{self.dice}: {sum(self.faces) + self.dice.bonus}",
            lines=(" + ".join(map(str, self.faces)) + bonus,),
        )


class Telling(NamedTuple):
    """An event and its asides, as the table, the caller as a player, and a GM may know them."""

    events: Sequence[Event]
    table: Card | None
    own: Card | None
    gm: Card | None

    @property
    def log_only(self) -> bool:
        return self.events[0].log_only

    def card_for(self, view: View) -> Card | None:
        return _card(self.events, view)


def tell(events: Sequence[Event], table: View, own: View, gm: View) -> list[Telling]:
    tellings = []
    for run in _runs(events):
        public, secret = _card(run, table), _card(run, gm)
        # What a player may know lies between the two.
        tellings.append(
            Telling(run, public, public if public == secret else _card(run, own), secret)
        )
    return tellings


def _runs(events: Sequence[Event]) -> Iterator[list[Event]]:
    run: list[Event] = []
    leading = True
    for event in events:
        if run and (event.log_only or run[0].log_only or not (leading or event.aside == "after")):
            yield run
            run, leading = [], True
        run.append(event)
        leading = leading and event.aside == "before"
    if run:
        yield run


def _card(run: Sequence[Event], view: View) -> Card | None:
    told = [(event, card) for event in run if (card := event.tell(view))]
    if not told:
        return None
    if len(told) == 1:
        [(leader, main)] = told
        return main.but(tag=leader.tag) if leader.tag else main
    leader, main = next((each for each in told if not each[0].aside), told[0])
    lines = [(card.lines if card is main else (card.title, *card.lines)) for _, card in told]
    return main.but(lines=tuple(line for part in lines for line in part), tag=leader.tag)
