"""What `/action` takes, declared once as the rows of `data/<game>/actions.toml`.

The rows give the names and their checks, the autocomplete, and the list that a player taps.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from engine.core.commands import Act
from engine.core.content import Table, by_name
from engine.core.encounter import F, P, R, T
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.panels import AvailableAction
from engine.core.step import Step
from engine.kit import tables

__all__ = ["Action", "available", "find", "table"]


class Action(Frozen):
    name: str
    about: str = ""
    aliases: tuple[str, ...] = ()
    takes: str = "words"
    """Its `target`: `nothing`, `words`, a `fighter`, or what the game's options suggest by name."""
    suggests: tuple[str, ...] = ()
    asks: bool = False
    """Picked from the list, it asks which fighter is meant."""
    between_fights: bool = False
    common: bool = False
    """It is one of `kit.common_actions`, and the game says only what it costs."""

    @property
    def hint(self) -> str:
        return self.about


A = TypeVar("A", bound=Action)


class _File(Frozen, Generic[A]):
    actions: tuple[A, ...]


def table(game: str, row: type[A], *, any_word: bool = False) -> Table[A]:
    """Return the game's actions. With `any_word`, a later word of a name will do for it."""

    def load() -> dict[str, A]:
        return by_name(tables.load(game, "actions", _File[row]).actions)  # type: ignore[valid-type]

    return Table("action", load, lambda _, action: action.aliases, any_word=any_word)


def find(actions: Table[A], step: Step[F, T, P, R], command: Act) -> A:
    """Return the action that a command names, or refuse it if it does not fit its row."""
    action = actions.find(command.name)
    if not step.fight.open and not action.between_fights:
        raise RuleError(f"`{action.name}` needs a fight. A GM opens one with `/init start`.")
    if command.target and action.takes == "nothing":
        raise RuleError(f"`{action.name}` takes no `target`. Leave it out.")
    return action


def available(actions: Table[A], able: Mapping[str, object]) -> list[AvailableAction]:
    """List, in the table's order, the actions that `able` allows."""
    return [each for each in _offers(actions) if able.get(each.name)]


@lru_cache(maxsize=64)
def _offers(actions: Table[A]) -> list[AvailableAction]:
    return [AvailableAction(a.name, a.hint, asks=a.asks) for a in actions]
