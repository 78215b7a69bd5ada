"""What a command is given, and what it hands back."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from engine.core import trace
from engine.core.campaign import Campaign, CharacterChange
from engine.core.cards import Reply
from engine.core.commands import Call, Command
from engine.core.content import PACKAGED, Content
from engine.core.dice import Dice
from engine.core.encounter import AnyEncounter
from engine.core.events import Event, Telling
from engine.core.model import Copyable
from engine.core.plays import Play
from engine.store.sql import Sql


@dataclass(frozen=True)
class CommandContext:
    """How things stand where a command was given."""

    call: Call
    sql: Sql
    campaign: Campaign | None
    latest: AnyEncounter | None
    """The channel's newest encounter, open or ended."""
    content: Content = PACKAGED
    """The campaign's tables, as far as the caller may be told of them."""

    @property
    def fight(self) -> AnyEncounter | None:
        return self.latest if self.latest and self.latest.open else None

    @property
    def gm(self) -> bool:
        return self.campaign is not None and self.call.user in self.campaign.settings.gms


@dataclass(frozen=True)
class Outcome(Copyable):
    """What a command did. The table stores the encounter, its snapshot and the log entry."""

    campaign: Campaign | None
    events: Sequence[Event]
    before: AnyEncounter | None = None
    after: AnyEncounter | None = None
    characters: Sequence[CharacterChange] = ()
    undoable: bool = True
    open_table: bool = False
    discreet: bool = False
    trackers: tuple[int, ...] = ()
    """Trackers that it changed without a step."""
    plays: tuple[Play, ...] = ()
    actors: tuple[int, ...] = ()
    traced: trace.Trace | None = None
    """Its trace, if there is more to that than the difference between `before` and `after`."""
    resting: tuple[AnyEncounter, AnyEncounter] | None = None
    """Between fights: the characters before and after it."""
    automatic: bool = False
    """It holds attacks that the tactics chose, or that were queued."""
    post_at: int | None = None
    """If the bot played by itself: when to post that, unless a reply has told it by then."""
    news: tuple[str, ...] = ()
    """What whoever is now up has missed."""
    played_on: bool = False
    undone: tuple[int, ...] = ()


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    entry: int
    tellings: Sequence[Telling]
    rolled: bool = False


Work = Callable[[CommandContext, Dice], Awaitable[Outcome]]
Answer = Callable[[Call, Command, Receipt], Reply]
