"""The interface that a game implements. The engine knows nothing else about it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, Self, cast

from pydantic import JsonValue

from engine.core import parts
from engine.core.cards import Card, Choice
from engine.core.commands import (
    Act,
    Attack,
    Damage,
    Heal,
    Soak,
)
from engine.core.content import PACKAGED, Content
from engine.core.encounter import Effect, Encounter, F, P, R, T
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.model import Frozen
from engine.core.step import Step
from engine.core.switches import Rules


class Stock(Frozen):
    """A ready-made fighter, written as sheet text."""

    name: str
    about: str
    stats: str
    player: bool = False


class Preset(Frozen):
    """What `/init start` calls a system: a game and the switches that it starts on."""

    title: str
    switches: dict[str, str]


@dataclass(frozen=True)
class Reading:
    """A sheet read from text."""

    sheet: Frozen
    assumed: tuple[str, ...]
    warnings: tuple[str, ...]
    """What was not understood, or may not do what was meant."""
    unread: Mapping[str, str] = field(default_factory=dict)
    """The entries that were left out as unknown, each with its warning."""


@dataclass(frozen=True)
class Typing(Generic[F, T, P, R]):
    """An option that someone is filling in."""

    fight: Encounter[F, T, P, R]
    view: View
    command: str
    option: str
    filled: Mapping[str, str]
    fighter: F | None
    """Whose sheet the choices come from, if the user may know it."""

    @property
    def subject(self) -> F:
        """Return `fighter`, for choices that cannot do without one."""
        if self.fighter is None:
            raise RuleError("Name a fighter with `as`.")
        return self.fighter


class Game(
    parts.Answers[F, T, P, R],
    parts.Spending[F, T, P, R],
    parts.Orders[F, T, P, R],
    parts.Magic[F, T, P, R],
    parts.Belongings[F, T, P, R],
    parts.Checks[F, T, P, R],
    parts.Chances[F, T, P, R],
    parts.Tapping[F, T, P, R],
    parts.Tactics[F, T, P, R],
    parts.Export[F, T, P, R],
    parts.Compendium,
    ABC,
):
    """What every game has. A method that takes a step changes it, or raises a `RuleError`."""

    key: str
    presets: Mapping[str, Preset]
    options: Mapping[str, Collection[str]]
    """By command: which of its `game_options` this game uses."""
    content: Content = PACKAGED
    round_name: str
    landed: str = "hit"
    """What a recap calls an attack that did damage."""
    help_lines: Sequence[str]
    """How a turn goes in this game."""
    turns_recur: bool = False
    """A fighter can have several turns in one round."""
    rerolls: bool = False
    """`/init roll` may be used again once the fight has begun."""

    fighter_type: type[F]
    turn_type: type[T]
    """Built without arguments, it is the state before initiative."""
    payload_type: type[P]
    rules_type: type[R]

    def with_content(self, content: Content) -> Self:
        """Return the game as it reads a campaign's own tables."""
        if content is self.content:
            return self
        game = copy(self)
        game.content = content
        return game

    # Sheets

    @property
    def stock(self) -> Sequence[Stock]:
        """List the ready-made fighters. The first `player` goes to a player who names none."""
        return ()

    @property
    def example_stats(self) -> str:
        return ""

    @property
    def sheet_type(self) -> type[Frozen]:
        return cast(type[Frozen], self.fighter_type.model_fields["sheet"].annotation)

    @abstractmethod
    def read_sheet(self, text: str, base: F | None = None) -> Reading:
        """Read sheet text, as changes to `base` if there is one."""

    def import_sheet(self, entries: Sequence[str]) -> Reading:
        """Read the entries of an import. One that cannot be used should be only a warning."""
        return self.read_sheet("\n".join(entries))

    @abstractmethod
    def sheet_lines(self, fighter: F) -> tuple[str, ...]: ...

    def muster(self, sheet: Frozen, count: int) -> Sequence[Frozen]:
        """The sheets for `count` NPCs: one each, unless the game makes one fighter of them."""
        return [sheet] * count

    def heads(self, fighter: F, /) -> int:
        """Count the people who still stand in a fighter, which may be a whole group."""
        return 1

    def with_more_heads(self, fighter: F, more: int, /) -> F | None:
        """Return a larger or smaller group, or None if the fighter cannot be one."""
        return None

    # Turn order

    @abstractmethod
    def round(self, fight: Encounter[F, T, P, R]) -> int:
        """0 before initiative."""

    def rounds_played(self, fight: Encounter[F, T, P, R]) -> int:
        """Count the rounds for the fight's end, without one in which nobody has acted yet."""
        return self.round(fight) if fight.played is None else fight.played

    @abstractmethod
    def up(self, fight: Encounter[F, T, P, R]) -> Sequence[F]:
        """Whose action it is: their players are pinged."""

    def may_pass(self, fight: Encounter[F, T, P, R], player: int) -> bool:
        return any(fighter.owner == player for fighter in self.up(fight))

    def passing(self, step: Step[F, T, P, R]) -> Sequence[F]:
        """Whose action the caller's `/pass` would end."""
        return self.up(step.fight)

    @abstractmethod
    def current(self, fight: Encounter[F, T, P, R]) -> F | None:
        """The one fighter whom a GM's command means by default, if there is one."""

    def actions_spent(self, fight: Encounter[F, T, P, R]) -> bool:
        """For `auto_pass`."""
        return False

    @abstractmethod
    def begin(self, step: Step[F, T, P, R], surprised: Sequence[F]) -> None: ...

    @abstractmethod
    def pass_turn(self, step: Step[F, T, P, R], to: str | None) -> None: ...

    def joined(self, step: Step[F, T, P, R], fighters: Sequence[F]) -> None:
        return

    def left(self, step: Step[F, T, P, R], fighters: Sequence[F]) -> None:
        """They have just been removed, or marked away."""
        return

    def ending(self, step: Step[F, T, P, R]) -> None:
        """The fight is about to close. What waits gets its default, so that no wound is lost."""
        while step.fight.decisions:
            self.answer(step, step.fight.decisions[0], Soak())

    def ended(self, step: Step[F, T, P, R]) -> None:
        """The recap has been told, and the characters are about to be written back."""
        return

    # Play

    @abstractmethod
    def attack(self, step: Step[F, T, P, R], actors: Sequence[F], command: Attack, /) -> None: ...

    @abstractmethod
    def act(self, step: Step[F, T, P, R], actor: F, command: Act, /) -> None: ...

    def ruling(self, step: Step[F, T, P, R], command: Act, /) -> bool:
        """An `/action` that is no one fighter's, such as placing a blast. False for any other."""
        return False

    def read_effect(self, effect: Effect, /) -> Effect:
        """Check its modifiers, or fill them in if the game knows the name."""
        return effect

    def check_effect(self, effect: Effect, /) -> Effect:
        """Do as `read_effect`, in a game whose modifiers a campaign's `content` can add to."""
        return self.read_effect(effect)

    @abstractmethod
    def damage(self, step: Step[F, T, P, R], victim: F, command: Damage) -> None: ...

    @abstractmethod
    def heal(self, step: Step[F, T, P, R], patient: F, command: Heal) -> None:
        """The GM removes damage outright."""

    def set_field(self, step: Step[F, T, P, R], fighter: F, field: str, value: str) -> None:
        raise RuleError("This game has no such `field`. `stats` changes the sheet.")

    # Showing

    @abstractmethod
    def tracker(self, fight: Encounter[F, T, P, R], view: View) -> Card:
        """The most urgent lines come first, since a long card loses its tail."""

    @abstractmethod
    def turn_card(self, fight: Encounter[F, T, P, R], view: View) -> Card: ...

    def progress(self, fight: Encounter[F, T, P, R], view: View) -> str:
        """One line on what is left of the action under way; may be empty."""
        return ""

    def advice(self, fight: Encounter[F, T, P, R], view: View) -> str | None:
        """The next thing to do once the fight has begun, if that is not to act and pass."""
        return None

    def confidences(self, fight: Encounter[F, T, P, R], fighter: F, view: View) -> tuple[str, ...]:
        """Lines of `/status` that only the fighter's player and the GMs get."""
        return ()

    @abstractmethod
    def monitor(self, fighter: F) -> tuple[str, ...]: ...

    @abstractmethod
    def summary(self, fighter: F) -> dict[str, JsonValue]:
        """The game's part of a fighter in `firefight show`: `damage`, `ammo` and more."""

    def choices(self, typing: Typing[F, T, P, R]) -> Sequence[Choice] | None:
        """What to offer for an option; None if it takes a fighter's name."""
        return ()


AnyGame = Game[Fighter, Any, Any, Rules]
