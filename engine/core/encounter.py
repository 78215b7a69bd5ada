"""One channel's fight: an immutable value that each step replaces."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Generic, Self, TypeVar

from engine.core.content import PACKAGED, Content
from engine.core.fighters import SOMEONE, Fighter, Side, View
from engine.core.model import Copyable, Frozen
from engine.core.names import Names, called, key, stem
from engine.core.switches import Rules
from engine.core.text import items
from engine.core.traits import Change
from engine.core.waiting import LastTurn, Timer

F = TypeVar("F", bound=Fighter)
T = TypeVar("T", bound=Frozen)
P = TypeVar("P", bound=Frozen)
R = TypeVar("R", bound=Rules)
_view = lru_cache(maxsize=256)(View)


def filled(pools: Mapping[str, int]) -> dict[str, int]:
    return {name: points for name, points in pools.items() if points > 0}


class Effect(Frozen):
    name: str
    on: int | None = None
    """None for the whole scene."""
    mods: str = ""
    """Written as the game's `mods` are."""
    initiative: int = 0
    damage: str = ""
    turns: int | None = None
    """Counting the one under way; None until it is removed."""
    changes: tuple[Change, ...] = ()
    crash: str = ""
    """The damage that it deals, unresisted, when it ends."""
    caster: str = ""
    """The name of whoever sustains it as a spell."""
    own: bool = False
    """A player laid it on their own fighter, and may end it."""


class Decision(Frozen, Generic[P]):
    """A question that waits for its answer. The game supplies its options and its default."""

    id: int
    fighter: int | None
    """Whom it waits for; None for a question to the GM, such as who is in a blast."""
    answerer: int | None
    """The player who may answer. A GM always may."""
    payload: P
    origin: str = ""
    """The log entry and the attack that it came of. Unlike the id, a Fix leaves this as it was."""


@dataclass(frozen=True)
class Encounter(Copyable, Generic[F, T, P, R]):
    """Generic in a game's fighter, turn state, decision payload and switches."""

    id: int
    system: str
    name: str
    rules: R
    """Comes from the campaign, and is no part of the stored fight."""
    fighters: Mapping[int, F]
    turn: T
    decisions: tuple[Decision[P], ...] = ()
    effects: tuple[Effect, ...] = ()
    moment: int = 0
    """The id of the action under way, which Pass buttons carry."""
    counter: int = 0
    """The last id given out in this channel. Undo never rewinds it."""
    open: bool = True
    pools: Mapping[str, int] = field(default_factory=dict)
    """Points that the whole campaign shares, such as Story Points. An empty pool is left out."""
    played: int | None = None
    """The last round in which anyone acted or passed."""
    content: Content = field(default=PACKAGED, compare=False)
    """Like `rules`, it comes from the campaign."""
    timer: Timer | None = None
    last_turns: Mapping[int, LastTurn] = field(default_factory=dict)
    """By a player's fighter."""

    def view(self, user: int | None = None, *, gm: bool = False) -> View:
        return _view(user, gm, self.rules.open_table == "on")

    def visible(self, view: View) -> list[F]:
        return [f for f in self.fighters.values() if not f.hidden or view.sees(f)]

    def as_known_to(self, view: View) -> Self:
        """Return the fight with "Someone" as the name of each whom the reader cannot see."""
        unseen = {
            i: fighter.but(name=SOMEONE, group=fighter.group and SOMEONE)
            for i, fighter in self.fighters.items()
            if fighter.hidden and not view.sees(fighter)
        }
        return self.but(fighters={**self.fighters, **unseen}) if unseen else self

    def foes(self, side: Side, view: View) -> list[F]:
        """Those who stand against that side."""
        return list(self.each_foe(side, view))

    def each_foe(self, side: Side, view: View) -> Iterator[F]:
        """Yield the `foes`, for a caller who needs only the first few."""
        for f in self.fighters.values():
            if f.side != side and f.status == "up" and view.sees(f):
                yield f

    def has_foes(self, side: Side, view: View) -> bool:
        """Tell whether anyone stands against that side."""
        return next(self.each_foe(side, view), None) is not None

    def settled_in(self, later: Self) -> list[Decision[P]]:
        """The decisions that wait here, and no longer do there."""
        left = {decision.id for decision in later.decisions}
        return [decision for decision in self.decisions if decision.id not in left]

    def owned_by(self, user: int) -> list[F]:
        """Return a player's fighters, with companions last."""
        own = (fighter for fighter in self.fighters.values() if fighter.owner == user)
        return sorted(own, key=lambda fighter: fighter.companion)

    def called(self, name: str) -> F | None:
        """Return the fighter whom a stored name, such as a master's, stands for."""
        return next((f for f in self.fighters.values() if f.name == name), None) if name else None

    def companions_of(self, master: F) -> list[F]:
        return [fighter for fighter in self.fighters.values() if fighter.master == master.name]

    def operator_of(self, vehicle: F) -> F | None:
        return self.fighters.get(vehicle.operator or 0)

    def body_of(self, fighter: F) -> F:
        """Return whom a fighter's turn is played with: a vehicle that they rig, or themselves."""
        for other in self.fighters.values():
            if other.operator and other.operator == fighter.id:
                return other
        return fighter

    def renamed(self, old: str, new: str) -> Self:
        """Make the companions and spells of a fighter follow a change of name."""
        fighters = {i: f.but(master=new) for i, f in self.fighters.items() if f.master == old}
        effects = tuple(e.but(caster=new) if e.caster == old else e for e in self.effects)
        return self.but(fighters={**self.fighters, **fighters}, effects=effects)

    def waiting_for(self, fighter: int | None) -> list[Decision[P]]:
        return [decision for decision in self.decisions if decision.fighter == fighter]

    def effects_on(self, fighter: int) -> list[Effect]:
        if not self.effects:
            return []
        return [e for e in self.effects if e.on in (None, fighter) and self.in_force(e)]

    def in_force(self, effect: Effect) -> bool:
        """Tell whether an effect counts. A spell does not while its caster is down."""
        caster = self.called(effect.caster)
        return caster is None or caster.status == "up"

    def initiative_dice(self, fighter: int) -> int:
        return sum(effect.initiative for effect in self.effects_on(fighter))

    def names_in(self, text: str, view: View) -> list[str]:
        """A list of names, unless the whole text is one: a name may hold a comma."""
        return [text] if self.exactly(text, view) else items(text, "target") or [text]

    def find(self, name: str, view: View) -> F:
        """Hidden fighters are left out before matching, so their names are simply unknown."""
        return self.exactly(name, view) or Names.of(
            "fighter", ((f.name, f) for f in self.visible(view))
        ).find(name)

    def exactly(self, name: str, view: View) -> F | None:
        if (found := called(name, self.fighters.values())) and view.sees(found):
            return found
        wanted = key(name)
        for fighter in self.fighters.values():
            if key(fighter.name) == wanted and view.sees(fighter):
                return fighter
        return None

    def family(self, name: str, view: View) -> list[F]:
        """Those standing of Guard 1 to Guard 4, for `Guard` or `Guards`; unless it is a name."""
        if self.exactly(name, view):
            return []
        visible, stems = self.visible(view), {key(name), key(name).removesuffix("s")}
        return [f for f in visible if f.npc and f.status == "up" and key(stem(f.name)) in stems]

    def find_all(self, name: str, view: View) -> list[F]:
        """A fighter, or everyone in the group of that name."""
        if named := self.exactly(name, view):
            return [named]
        visible = self.visible(view)
        names = Names.of("fighter", ((f.name, [f]) for f in visible))
        for group in dict.fromkeys(f.group for f in visible if f.group):
            if names.exact(group) is None:
                names.add(group, [f for f in visible if f.group == group])
        return names.find(name)


AnyEncounter = Encounter[Fighter, Any, Any, Rules]
