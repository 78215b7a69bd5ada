"""The options that a game has a use for, each declared once with what autocomplete suggests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from engine.core.cards import Choice
from engine.core.content import Table
from engine.core.errors import RuleError
from engine.core.game import Typing
from engine.kit import common_actions
from engine.kit.actions import Action

__all__ = ["Options", "opponents", "suggest", "weapon"]

AnyTyping = Typing[Any, Any, Any, Any]
Y = TypeVar("Y", bound=AnyTyping)
W = TypeVar("W")
Options: TypeAlias = Mapping[
    str, Mapping[str, Sequence[str | Choice] | Callable[[Y], Iterable[str | Choice]]]
]
"""By command and option: the usual values, or a function that lists those which fit."""


def suggest(options: Options[Y], actions: Table[Any], typing: Y) -> list[Choice] | None:
    """Return what to suggest, or None for the fighters' names."""
    declared = options.get(typing.command, {})
    if typing.command != "action":
        return _listed(declared.get(typing.option, ()), typing)
    if typing.option == "name":
        usable: list[Action] = [a for a in actions if typing.fight.open or a.between_fights]
        rows = (Choice(a.name, a.hint.replace("`", "")) for a in usable)
        return [*_listed(declared.get("name", ()), typing), *rows]
    action = actions.exact(typing.filled.get("name", ""))
    if action and action.common:
        named = typing.fighter and common_actions.targets(
            action.name, typing.fight, typing.fighter, typing.view
        )
        return [Choice(name) for name in named or () if name]
    if action is None or action.takes == "fighter":
        return None
    return _listed(declared.get(action.takes, action.suggests), typing)


def _listed(
    values: Sequence[str | Choice] | Callable[[Y], Iterable[str | Choice]], typing: Y
) -> list[Choice]:
    try:
        found = values(typing) if callable(values) else values
        return [Choice(each) if isinstance(each, str) else each for each in found]
    except RuleError:
        return []


def weapon(typing: AnyTyping, find: Callable[[str | None], W]) -> W:
    """Return the weapon that is filled in or, while that names none, the one in hand."""
    try:
        return find(typing.filled.get("weapon"))
    except RuleError:
        return find(None)


def opponents(typing: AnyTyping) -> list[Choice]:
    """Suggest whom a roll can be against."""
    others = (f for f in typing.fight.visible(typing.view) if f is not typing.fighter)
    return [Choice(other.name, "you can add their skill") for other in others]
