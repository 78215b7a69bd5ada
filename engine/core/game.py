"""The interface that a game implements. The engine knows nothing else about it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic, Self, cast

from pydantic import JsonValue

from engine.core.cards import Card, Choice, Form
from engine.core.commands import (
    Act,
    Attack,
    Cast,
    Contest,
    Damage,
    Declare,
    Heal,
    Roll,
    SetField,
    Soak,
    Spend,
)
from engine.core.content import PACKAGED, Content
from engine.core.encounter import Decision, Effect, Encounter, F, P, R, T
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.model import Frozen
from engine.core.odds import Odds, Way
from engine.core.panels import ATTACK, AvailableAction, PanelField
from engine.core.step import Step
from engine.core.switches import Rules

NO_ODDS = "The bot works out no odds for that in this game."
NO_ORDERS = "This game is played turn by turn, without orders. Use `/attack` and `/action`."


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


class Game(ABC, Generic[F, T, P, R]):
    """A method that takes a step changes it, or raises a `RuleError`. None does any I/O."""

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
    rerolls: bool = False
    """`/init roll` may be used again once the fight has begun."""

    standing_answers: Mapping[str, str] = MappingProxyType({})
    """What a player may have answered for them whenever they are hit, and what each means."""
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

    @abstractmethod
    def sheet_lines(self, fighter: F) -> tuple[str, ...]: ...

    def write_sheet(self, sheet: Any, /) -> Sequence[str]:
        """The entries of sheet text that read back as this sheet."""
        raise RuleError("This game's sheets cannot be written out.")

    def sheet_facts(self, fighter: F, /) -> dict[str, JsonValue]:
        """The game's part of `firefight sheet --json`."""
        raise RuleError("This game's sheets cannot be written out.")

    def muster(self, sheet: Frozen, count: int) -> Sequence[Frozen]:
        """The sheets for `count` NPCs: one each, unless the game makes one fighter of them."""
        return [sheet] * count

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

    def answer(self, step: Step[F, T, P, R], decision: Decision[P], command: Soak) -> None:
        """For a game that asks questions. A bare `Soak` asks for the default."""
        raise NotImplementedError

    def ruling(self, step: Step[F, T, P, R], command: Act, /) -> bool:
        """An `/action` that is no one fighter's, such as placing a blast. False for any other."""
        return False

    def declare(self, step: Step[F, T, P, R], actors: Sequence[F], command: Declare, /) -> None:
        raise RuleError(NO_ORDERS)

    def orders_form(self, step: Step[F, T, P, R], actors: Sequence[F], /) -> Form:
        """Its answers come back in a `Declare`. The step is only for reading."""
        raise RuleError(NO_ORDERS)

    def by_post(self, fight: Encounter[F, T, P, R]) -> bool:
        """Are attacks and actions orders, which a later pass carries out?"""
        return False

    def modify_orders(self, step: Step[F, T, P, R], fighter: F, mods: str, /) -> None:
        """The GM's correction of a report: the attacks in these orders get this modifier."""
        raise RuleError(NO_ORDERS)

    def cast(self, step: Step[F, T, P, R], caster: F, command: Cast, /) -> None:
        raise RuleError("The bot runs no spells in this game. Use `/roll` and `/damage`.")

    def contest(self, step: Step[F, T, P, R], actor: F | None, command: Contest, /) -> None:
        """`actor` is who was named, or else the caller's own fighter or whoever is up."""
        raise RuleError("This game has no extended contests. For an opposed test, use `/roll`.")

    def read_effect(self, effect: Effect, /) -> Effect:
        """Check its modifiers, or fill them in if the game knows the name."""
        return effect

    def soak_afterwards(self, step: Step[F, T, P, R], fighters: Sequence[F], command: Soak) -> bool:
        """`/soak` when no hit waits. False if none of these has anything to soak."""
        return False

    def spend(self, step: Step[F, T, P, R], holder: F | None, command: Spend, /) -> None:
        """`holder` is whose offer was named, if anyone's. The game says who may spend what."""
        raise RuleError("This game has nothing to `/spend`.")

    @abstractmethod
    def damage(self, step: Step[F, T, P, R], victim: F, command: Damage) -> None: ...

    @abstractmethod
    def heal(self, step: Step[F, T, P, R], patient: F, command: Heal) -> None:
        """The GM removes damage outright."""

    def treat(self, step: Step[F, T, P, R], healer: F | None, patient: F, command: Heal, /) -> None:
        """Healing by a `method` or over `time`, for a game whose `options` name them."""
        raise NotImplementedError

    def set_field(self, step: Step[F, T, P, R], fighter: F, field: str, value: str) -> None:
        raise RuleError("This game has no such `field`. `stats` changes the sheet.")

    def set_pool(self, step: Step[F, T, P, R], command: SetField) -> bool:
        """`/init set` for points that no one fighter holds. False if the field is not such."""
        return False

    def roll(self, step: Step[F, T, P, R], actor: F | None, command: Roll) -> None:
        raise RuleError("This game rolls only sums, like `2d6+3`.")

    def owns_notation(self, what: str) -> bool:
        """Are these dice that only this game rolls? That picks it where no game has been played."""
        return False

    # Odds. The step is thrown away afterwards, and its view is the asker's.

    def attack_odds(
        self, step: Step[F, T, P, R], actor: F, target: F, command: Attack, /
    ) -> Sequence[Odds]:
        raise RuleError(NO_ODDS)

    def roll_odds(
        self, step: Step[F, T, P, R], actor: F | None, command: Roll, /
    ) -> Sequence[Odds]:
        raise RuleError(NO_ODDS)

    def ways(
        self, fight: Encounter[F, T, P, R], decision: Decision[P], view: View, /
    ) -> Sequence[Way]:
        """Every answer to a waiting hit, with what it buys."""
        raise RuleError(NO_ODDS)

    # Tapping

    def doable(self, fight: Encounter[F, T, P, R], fighter: F, /) -> Sequence[AvailableAction]:
        """What one who is up can still do."""
        return [ATTACK]

    def dials(
        self, fight: Encounter[F, T, P, R], fighter: F, target: F | None, command: Attack, /
    ) -> Sequence[PanelField]:
        """The attack panel's settings. One named `target` says only that it takes several."""
        return ()

    def spell_dials(
        self, fight: Encounter[F, T, P, R], caster: F, command: Cast, /
    ) -> Sequence[PanelField]:
        """The first picks the spell."""
        return ()

    def in_hand(self, fighter: F, /) -> str:
        """What an attack would use if it named nothing."""
        return ""

    def standing_answer(
        self, fight: Encounter[F, T, P, R], decision: Decision[P], name: str, /
    ) -> Soak:
        """For any of `standing_answers` but the one that spends nothing."""
        raise NotImplementedError

    # Showing

    @abstractmethod
    def tracker(self, fight: Encounter[F, T, P, R], view: View) -> Card:
        """The most urgent lines come first, since a long card loses its tail."""

    @abstractmethod
    def turn_card(self, fight: Encounter[F, T, P, R], view: View) -> Card: ...

    def progress(self, fight: Encounter[F, T, P, R], view: View) -> str:
        """One line on what is left of the action under way; may be empty."""
        return ""

    def decision_card(
        self, fight: Encounter[F, T, P, R], waiting: Sequence[Decision[P]], view: View
    ) -> Card:
        """What waits for one fighter, or for the GM, with the options as buttons."""
        raise NotImplementedError

    def offer_card(self, fight: Encounter[F, T, P, R], holder: F) -> Card | None:
        """What their last roll can still buy, with the options as buttons or menus.

        A card without a title lends its controls to the last result.
        """
        return None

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
