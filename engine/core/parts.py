"""The optional parts of a game. Each method refuses or does nothing until a game overrides it."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic

from pydantic import JsonValue

from engine.core.cards import Button, Card, Form
from engine.core.commands import (
    Act,
    Attack,
    Cast,
    Command,
    Contest,
    Declare,
    Heal,
    Roll,
    SetField,
    Soak,
    Spend,
    Summon,
)
from engine.core.compendium import Entry, EntryReading
from engine.core.content import Content
from engine.core.encounter import Decision, Effect, Encounter, F, P, R, T
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.model import Frozen
from engine.core.odds import Odds, Way
from engine.core.panels import ATTACK, SPEND_NOTHING, AvailableAction, PanelField
from engine.core.step import Step

NO_ODDS = "The bot works out no odds for that in this game."
NO_ORDERS = (
    "This game is played turn by turn, without orders. Use `/attack` and `/action`; with "
    "`queue:true` they wait for your turn."
)


class Answers(Generic[F, T, P, R]):
    """Hits and questions that wait for an answer."""

    standing_answers: Mapping[str, str] = MappingProxyType({})
    """What a player may have answered for them whenever they are hit, and what each means."""

    def standing_answers_of(self, fighter: F, /) -> Mapping[str, str]:
        """Return those that this fighter can give."""
        return self.standing_answers

    def answer(self, step: Step[F, T, P, R], decision: Decision[P], command: Soak) -> None:
        """For a game that asks questions. A bare `Soak` asks for the default."""
        raise NotImplementedError

    def decision_card(
        self, fight: Encounter[F, T, P, R], waiting: Sequence[Decision[P]], view: View
    ) -> Card:
        """What waits for one fighter, or for the GM, with the options as buttons."""
        raise NotImplementedError

    def standing_answer(
        self, fight: Encounter[F, T, P, R], decision: Decision[P], name: str, /
    ) -> Soak:
        """For any of `standing_answers` but the one that spends nothing."""
        raise NotImplementedError

    def soak_afterwards(self, step: Step[F, T, P, R], fighters: Sequence[F], command: Soak) -> bool:
        """`/soak` when no hit waits. False if none of these has anything to soak."""
        return False


class Spending(Generic[F, T, P, R]):
    """Points and leftover symbols that are spent after a roll."""

    def spend(self, step: Step[F, T, P, R], holder: F | None, command: Spend, /) -> None:
        """`holder` is whose offer was named, if anyone's. The game says who may spend what."""
        raise RuleError("This game has nothing to `/spend`.")

    def offer_card(self, fight: Encounter[F, T, P, R], holder: F) -> Card | None:
        """What their last roll can still buy, with the options as buttons or menus.

        A card without a title lends its controls to the last result.
        """
        return None

    def set_pool(self, step: Step[F, T, P, R], command: SetField) -> bool:
        """`/init set` for points that no one fighter holds. False if the field is not such."""
        return False


class Orders(Generic[F, T, P, R]):
    """Secret orders, for play by post."""

    @property
    def takes_orders(self) -> bool:
        return type(self).declare is not Orders.declare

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


class Magic(Generic[F, T, P, R]):
    """Spells."""

    def cast(self, step: Step[F, T, P, R], caster: F, command: Cast, /) -> None:
        raise RuleError("The bot runs no spells in this game. Use `/roll` and `/damage`.")

    def spell_dials(
        self, fight: Encounter[F, T, P, R], caster: F, command: Cast, /
    ) -> Sequence[PanelField]:
        """The first picks the spell."""
        return ()

    def summon(self, step: Step[F, T, P, R], summoner: F, command: Summon, /) -> None:
        raise RuleError("This game has no summoning. The GM adds a companion with `/init add`.")

    def summon_dials(
        self, fight: Encounter[F, T, P, R], summoner: F, command: Summon, /
    ) -> Sequence[PanelField]:
        """Return the summoning panel's settings, of which the first picks the spirit."""
        return ()

    def magic_odds(
        self, step: Step[F, T, P, R], actor: F, command: Cast | Summon, /
    ) -> Sequence[Odds]:
        raise RuleError(NO_ODDS)


class Belongings(Generic[F, T, P, R]):
    """Drugs, traits, and things that change hands."""

    @property
    def drug_names(self) -> Sequence[str]:
        return ()

    def with_changes(self, effect: Effect, on: F | None, /) -> Effect:
        """Give an effect the changes to ratings that its modifier holds, or its name means."""
        return effect

    def act_in_common(self, step: Step[F, T, P, R], actor: F, command: Act, /) -> bool:
        """Take an action that games share, such as `pick up`. False for any other."""
        return False

    def belongings(self, fighter: F, /) -> Sequence[str]:
        """Name all that a fighter could hand over."""
        return ()

    def give(self, step: Step[F, T, P, R], giver: F, taker: F, what: str, /) -> str:
        """Move a weapon or armor, and return the words for it."""
        raise RuleError("Nothing changes hands in this game. `/init set` changes a sheet.")


class Checks(Generic[F, T, P, R]):
    """Free rolls, contests, and healing by the rules."""

    def roll(self, step: Step[F, T, P, R], actor: F | None, command: Roll) -> None:
        raise RuleError("This game rolls only sums, like `2d6+3`.")

    def owns_notation(self, what: str) -> bool:
        """Are these dice that only this game rolls? That picks it where no game has been played."""
        return False

    def contest(self, step: Step[F, T, P, R], actor: F | None, command: Contest, /) -> None:
        """`actor` is who was named, or else the caller's own fighter or whoever is up."""
        raise RuleError("This game has no extended contests. For an opposed test, use `/roll`.")

    def treat(self, step: Step[F, T, P, R], healer: F | None, patient: F, command: Heal, /) -> None:
        """Healing by a `method` or over `time`, for a game whose `options` name them."""
        raise NotImplementedError

    def aid_methods(self, patient: F, /) -> Sequence[str]:
        """Name the `method`s of `/heal` with which this patient can be helped during a fight."""
        return ()


class Chances(Generic[F, T, P, R]):
    """Exact odds. The step is thrown away afterwards, and its view is the asker's."""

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


class Tapping(Generic[F, T, P, R]):
    """The attack panel, and the actions on a turn's ping."""

    def doable(self, fight: Encounter[F, T, P, R], fighter: F, /) -> Sequence[AvailableAction]:
        """What one who is up can still do."""
        return [ATTACK]

    def may_attack(self, fight: Encounter[F, T, P, R], fighter: F, /) -> bool:
        """Tell whether `doable` holds an attack, which a game may know with less work."""
        return ATTACK in self.doable(fight, fighter)

    def dials(
        self, fight: Encounter[F, T, P, R], fighter: F, target: F | None, command: Attack, /
    ) -> Sequence[PanelField]:
        """The attack panel's settings. One named `target` says only that it takes several."""
        return ()

    def in_hand(self, fighter: F, /) -> str:
        """What an attack would use if it named nothing."""
        return ""

    def attack_word(self, fight: Encounter[F, T, P, R], fighter: F, command: Attack, /) -> str:
        """Return the label of the button that makes this attack: Fire, Strike or Throw."""
        return "Fire"

    def turn_buttons(self, fight: Encounter[F, T, P, R], fighter: F, /) -> Sequence[Button]:
        """Return the game's own buttons for one who is up. A blue one comes before attacking."""
        return ()


class Tactics(Generic[F, T, P, R]):
    """How a fighter plays in an automatic turn and in a forecast."""

    def moves(
        self, fight: Encounter[F, T, P, R], fighter: F, foes: Sequence[F], /
    ) -> Iterable[Command]:
        """Yield what the fighter would do next, best first, or nothing once the turn is played.

        `foes` are those whom they may attack, likeliest first. The first legal move is made, and
        then this is asked again.
        """
        if foes and (not fighter.last_attack or fighter.last_attack.number < fight.moment):
            yield Attack(actor=fighter.name, target=foes[0].name)

    def can_harm(self, fight: Encounter[F, T, P, R], fighter: F, foe: F, /) -> bool:
        return True

    def usual_answer(self, fighter: F, /) -> str:
        """Return the standing answer that the tactics give to hits."""
        return SPEND_NOTHING


class Export(Generic[F, T, P, R]):
    """Writing sheets out."""

    def write_sheet(self, sheet: Any, /) -> Sequence[str]:
        """The entries of sheet text that read back as this sheet."""
        raise RuleError("This game's sheets cannot be written out.")

    def sheet_facts(self, fighter: F, /) -> dict[str, JsonValue]:
        """The game's part of `firefight sheet --json`."""
        raise RuleError("This game's sheets cannot be written out.")


class Compendium:
    """A campaign's own gear and house rules."""

    @property
    def entry_examples(self) -> Sequence[str]:
        return ()

    def read_entry(self, text: str, /) -> EntryReading:
        """Read one entry, such as `weapon Zip Gun (6L)`."""
        raise RuleError("This game takes no entries in a compendium.")

    def has_stock(self, entry: Entry, /) -> bool:
        """Tell whether the entry takes the place of a stock weapon, armor or spell."""
        return False

    def content_with(self, content: Content, entries: Sequence[Entry], *, gm: bool) -> Content:
        """Lay this game's entries over the content, as a GM or as a player may know them."""
        return content

    def armed(self, sheet: Frozen, /) -> Frozen:
        """Return the sheet with those of the weapons it waits for that the content now has."""
        return sheet
