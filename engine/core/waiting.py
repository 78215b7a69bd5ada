"""What a fight keeps for people who are not there: queued orders, and the turn's timer."""

from typing import Literal, NamedTuple

from pydantic import JsonValue

from engine.core.model import Frozen

__all__ = ["LastTurn", "Queue", "QueuedOrder", "Timer", "due_of"]


class QueuedOrder(Frozen):
    slash: str
    options: dict[str, JsonValue]
    targets: tuple[int, ...] = ()
    """Whom its `target` named, if that is fighters."""
    foes: tuple[int, ...] = ()
    """Those of them who must still stand for it to be worth doing."""
    otherwise: tuple[int, ...] = ()
    """Who takes the place of one who does not, best first."""


class Queue(Frozen):
    """What a fighter will do when their turn comes."""

    orders: tuple[QueuedOrder, ...] = ()
    repeats: bool = False
    round: int = 0
    """The round in which orders that repeat were first played. They end with it."""
    not_at: int = 0
    """The moment of a turn that they are not meant for."""


class Timer(Frozen):
    """The time that the turn under way may take. Times are Unix seconds."""

    period: int
    since: int = 0
    """0 until the step that starts it is stored."""
    stage: Literal["running", "reminded", "expired"] = "running"
    paused: Literal["by the GM", "idle"] | None = None
    attended: int = 0
    """The last round in which a person gave a command."""

    @property
    def deadline(self) -> int:
        return self.since + self.period

    @property
    def due(self) -> int | None:
        """Return when the bot next has something to do."""
        if self.paused or self.stage == "expired":
            return None
        return self.deadline if self.stage == "reminded" else self.since + self.period // 2


def due_of(timer: Timer | None) -> int | None:
    return timer.due if timer else None


class LastTurn(NamedTuple):
    """When a player last took a turn, or gave orders for one."""

    at: int
    entry: int
