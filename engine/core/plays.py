"""A step as it was given, which the log keeps so that Fix can work it out anew."""

from pydantic import JsonValue

from engine.core.dice import Throw
from engine.core.model import Frozen


class Play(Frozen):
    slash: str
    options: dict[str, JsonValue]
    user: int
    gm: bool = False
    up: tuple[int, ...] = ()
    """Who was up. With others up, the same command would mean something else."""
    about: int | None = None
    """Who acted, or whose offer was taken."""
    by_offer: bool = False
    """A spend made on an offer's control, whose ticket will not be the same."""
    answered: tuple[str, ...] = ()
    """The origins of the decisions that it answered, since their tickets will not be the same."""
    orders: tuple[tuple[int, str], ...] = ()
    """Of a report or of automatic turns: the modifier that the GM gave each fighter's attacks."""
    runs_on: bool = False
    """`npc_turns` was on auto."""
    entry: int = 0
    dice: tuple[Throw, ...] = ()
    """These two are kept only by a Fix. Any other entry's play has that entry's."""
