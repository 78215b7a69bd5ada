"""One command at work on an encounter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from operator import attrgetter
from typing import Any, Generic, NamedTuple

from engine.core import effort
from engine.core.cards import Tag
from engine.core.dice import Dice
from engine.core.encounter import Decision, Encounter, F, P, R, T, filled
from engine.core.errors import RuleError, UnknownName
from engine.core.events import Event, Feat
from engine.core.fighters import Fighter
from engine.core.names import words_in_reach
from engine.core.notes import PassedOver
from engine.core.panels import SPEND_NOTHING
from engine.core.switches import Rules
from engine.core.veils import veil

_is_hidden = attrgetter("hidden")


class Reworking(NamedTuple):
    """A test that a step works out anew."""

    test: int
    old_rolls: tuple[Feat, ...]
    restored: Encounter[Any, Any, Any, Any]
    """The fight with the test's first outcome taken back."""
    by: int | None = None


class Step(Generic[F, T, P, R]):
    """Collects the new state and the events. A refusal simply throws it away."""

    def __init__(self, fight: Encounter[F, T, P, R], dice: Dice, user: int, *, gm: bool) -> None:
        self.fight = fight
        self.dice = dice
        self.user = user
        self.gm = gm
        self.overrules = gm
        """The limits of a turn do not bind it. A dry run or an automatic turn may keep to them."""
        self.actors: tuple[int, ...] = ()
        self.answered: tuple[Decision[P], ...] = ()
        self.view = fight.view(user, gm=gm)
        self.events: list[Event] = []
        self.watched = True
        """False in a forecast, which needs no cards and keeps no roll for a reroll."""
        self.discreet = False
        self.tests: tuple[int, ...] = ()
        self.reworked: Reworking | None = None
        self.automatic = False
        """The move under way is one of an automatic turn."""
        self.played_on = False
        """The bot has made a move by itself."""
        self.automatic_attackers: set[int] = set()
        self.corrections: Mapping[int, str] = {}
        """By fighter: the `mods` that a Fix gives their automatic attacks."""
        self.reserved: Sequence[str] = ()
        """The names of saved characters, which a new companion must not take."""

    @property
    def rules(self) -> R:
        return self.fight.rules

    @property
    def turn(self) -> T:
        return self.fight.turn

    def fighter(self, fighter_id: int) -> F:
        return self.fight.fighters[fighter_id]

    def find(self, name: str) -> F:
        fighter = self.fight.find(name, self.view)
        self.involve(fighter)
        return fighter

    def find_all(self, name: str) -> list[F]:
        fighters = self.fight.find_all(name, self.view)
        self.involve(*fighters)
        return fighters

    def find_leading(self, words: Sequence[str]) -> tuple[F, str]:
        """`Guard 2 perception` is a fighter, and the words after the name."""
        for n in range(words_in_reach(words), 1, -1):
            with suppress(UnknownName):
                return self.find(" ".join(words[:n]).removesuffix("'s")), " ".join(words[n:])
        return self.find("".join(words[:1]).removesuffix("'s").rstrip(",:")), " ".join(words[1:])

    def acting(self, fighters: Sequence[F]) -> Sequence[F]:
        """Note who acts in this step, and return them."""
        self.actors = tuple(fighter.id for fighter in fighters)
        return fighters

    def involve(self, *fighters: F) -> None:
        """Note that the command's options point to these fighters."""
        self.discreet |= not all(map(self.fight.view().sees, fighters))

    def typed_numbers_of(self, *fighters: F) -> None:
        """Note that the command's options tell something of these fighters' numbers."""
        self.discreet |= not all(map(self.fight.view().knows, fighters))

    def for_the_table(self, words: str) -> str:
        """Return typed words as they may be repeated in public, without a hidden fighter's name.

        A player's words stay as they are, or a guess would show whether it was right.
        """
        if not (words and self.view.gm and any(map(_is_hidden, self.fight.fighters.values()))):
            return words
        veiled = veil(words, self.fight.fighters.values(), self.fight.view())
        self.discreet |= veiled != words
        return veiled

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """For a part of the step whose refusal does not refuse the whole."""
        fight, tests, told = self.fight, self.tests, len(self.events)
        try:
            yield
        except RuleError:
            self.fight, self.tests = fight, tests
            del self.events[told:]
            raise

    @contextmanager
    def given_by(self, player: int | None) -> Iterator[None]:
        """Make an automatic move, as that player or else as a GM who keeps to the limits.

        It is all or nothing, and leaves what the step knows of its own command as it was.
        """
        own = self.user, self.gm, self.view, self.overrules, self.actors, self.answered
        discreet, self.automatic, self.overrules = self.discreet, True, False
        self.user, self.gm = player or 0, player is None
        self.view, self.actors = self.fight.view(player, gm=self.gm), ()
        self.dice.next_move()
        try:
            with self.all_or_nothing():
                yield
            self.played_on = True
        finally:
            self.user, self.gm, self.view, self.overrules, self.actors, self.answered = own
            self.discreet, self.automatic = discreet, False

    def for_each(self, fighters: Sequence[F], do: Callable[[F], object]) -> None:
        """Those who cannot are named and passed over, unless none can."""
        refusals = []
        for fighter in fighters:
            try:
                with self.all_or_nothing():
                    do(self.fighter(fighter.id))
            except RuleError as refusal:
                refusals.append(refusal)
                self.emit(PassedOver(who=fighter.who, why=self.for_the_table(str(refusal))))
        if len(refusals) == len(fighters):
            raise refusals[0]

    def emit(self, event: Event) -> None:
        effort.spend(2)
        if self.watched and (count := min(event.tests_told(), len(self.tests))):
            rolls = tuple(feat.key for feat in event.feats())
            outcome = not rolls or any(blow.amount for blow in event.woundings())
            places = tuple(range(len(self.tests) - count, len(self.tests)))
            event = event.but(tag=Tag(tests=places, rolls=rolls, outcome=outcome))
        self.events.append(event)

    def begin_test(self, number: int = 0) -> int:
        """Note a test that a spend could later change, and return its number."""
        self.tests += (number or self.new_id(),)
        return self.tests[-1]

    def rework(self, test: int, old_rolls: Sequence[Feat], by: int | None = None) -> None:
        """Note that a test's outcome has just been taken back, to be worked out anew."""
        self.reworked = Reworking(test, tuple(old_rolls), self.fight, by)

    def new_id(self) -> int:
        self.fight = self.fight.but(counter=self.fight.counter + 1)
        return self.fight.counter

    def put(self, fighter: F) -> None:
        effort.spend(1 + len(self.fight.fighters) // 40)
        self.fight = self.fight.but(fighters={**self.fight.fighters, fighter.id: fighter})

    def take_out(self, fighter: F) -> None:
        """Remove a fighter, with whatever waited for them."""
        self.fight = self.fight.but(
            fighters={i: f for i, f in self.fight.fighters.items() if i != fighter.id},
            decisions=tuple(d for d in self.fight.decisions if d.fighter != fighter.id),
            effects=tuple(effect for effect in self.fight.effects if effect.on != fighter.id),
        )

    def set_turn(self, turn: T) -> None:
        self.fight = self.fight.but(turn=turn)

    def pool(self, name: str) -> int:
        return self.fight.pools.get(name, 0)

    def set_pool(self, name: str, points: int) -> None:
        self.fight = self.fight.but(pools=filled({**self.fight.pools, name: points}))

    def new_moment(self) -> None:
        """The turn has moved: older Pass buttons lapse, and whoever is up is called."""
        moment = self.new_id()
        self.fight = self.fight.but(moment=moment)

    def ask(self, fighter: F | None, payload: P) -> None:
        """Queue a question for a fighter's player, or with None for the GM."""
        about, answerer = (fighter.id, fighter.owner) if fighter else (None, None)
        decision = Decision(
            id=self.new_id(),
            fighter=about,
            answerer=answerer,
            payload=payload,
            origin=self.dice.origin(about),
        )
        self.fight = self.fight.but(decisions=(*self.fight.decisions, decision))

    def amend(self, decision: Decision[P], payload: P) -> None:
        """Change a question, which keeps its place and its buttons."""
        waiting = (
            d.but(payload=payload) if d.id == decision.id else d for d in self.fight.decisions
        )
        self.fight = self.fight.but(decisions=tuple(waiting))

    def settle(self, decision: Decision[P]) -> None:
        left = tuple(d for d in self.fight.decisions if d.id != decision.id)
        self.fight = self.fight.but(decisions=left)

    def answers_at_once(self, fighter: F) -> bool:
        """Is this fighter given the default answer without being asked?"""
        automatic = fighter.npc and self.rules.npc_soak == "auto"
        automatic |= fighter.standing == SPEND_NOTHING
        return automatic or fighter.away or not self.fight.open


AnyStep = Step[Fighter, Any, Any, Rules]
