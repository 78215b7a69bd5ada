"""What happened in a step."""

import re
from typing import ClassVar, NamedTuple

from engine.core.cards import Card
from engine.core.fighters import View
from engine.core.model import Frozen


class Event(Frozen):
    """A typed result. It is told once for each audience, when it is written."""

    log_only: ClassVar[bool] = False

    @classmethod
    def kind(cls) -> str:
        """Its name in the log, which two games cannot share: `sr2.Fired`."""
        game = re.match(r"engine\.systems\.(\w+)", cls.__module__)
        return f"{game[1]}.{cls.__name__}" if game else cls.__name__

    def tell(self, view: View) -> Card | None:
        """The event as this reader may know it; None if they may not know of it at all."""
        raise NotImplementedError


class Telling(NamedTuple):
    """An event as the table, the caller as a player, and a GM may know it."""

    event: Event
    table: Card | None
    own: Card | None
    gm: Card | None
