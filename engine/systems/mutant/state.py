"""What a Mutant Chronicles fight stores, and what wounds do to a fighter."""

from typing import ClassVar, Literal, NamedTuple, Self

from pydantic import Field

from engine.core import encounter, game, step
from engine.core.fighters import Status
from engine.core.model import Frozen, derived
from engine.core.names import Names, called
from engine.kit import fighters
from engine.systems.mutant.body import ARMS, LEGS, PARTS, VITAL, Part
from engine.systems.mutant.dice import Term
from engine.systems.mutant.sheet import UNARMED, Mode, Sheet, Weapon
from engine.systems.mutant.switches import Rules

Kind = Literal["attack", "aim", "move", "reload", "cover", "switch hands", "special", "wait"]
Style = Literal["uncontrolled", "controlled", "charge", "focus", "ambush"]
Band = Literal["short", "medium", "long", "extreme"]
HURT_ARM = -5
MINUTES_TO_SAVE_A_LIMB = 60


class Aimed(NamedTuple):
    target: int
    band: Band


class Order(Frozen):
    kind: Kind
    style: Style = "uncontrolled"
    weapon: str | None = None
    mode: Mode = "single"
    at: tuple[Aimed, ...] = ()
    """Whom: for a volley, one entry a bullet."""
    modifier: int = 0
    named: tuple[Term, ...] = ()
    """The campaign's own modifiers, with the values that they had when it was given."""
    finish: bool = False
    """The attack is made even on someone who is down."""
    distance: int | None = None
    words: str = ""
    otherwise: tuple[int, ...] = ()
    """Who takes the place of a target who is down when it is due, best first."""


class Condition(Frozen):
    damage: dict[Part, int] = Field(default_factory=dict)
    wear: dict[Part, int] = Field(default_factory=dict)
    fired: dict[str, int] = Field(default_factory=dict)
    mending: dict[Part, int] = Field(default_factory=dict)
    """Quarters of a BP that have healed toward the next whole one."""
    mending_fine: dict[Part, int] = Field(default_factory=dict)
    """What has healed beyond those quarters, in 1440ths of one, so that minutes add up."""
    needs_care: tuple[Part, ...] = ()
    untended: dict[Part, int] = Field(default_factory=dict)
    """Minutes for which each limb in `needs_care` has gone without it."""
    lost: tuple[Part, ...] = ()


class OutsideHarm(Frozen):
    """The last damage that landed as given, against which `/soak` can still roll the armor."""

    number: int
    part: Part
    amount: int
    before: Condition
    after: Condition


class Stance(Frozen):
    """What lasts only for the fight."""

    initiative: tuple[int, ...] = ()
    """The total, and then any roll-offs."""
    orders: tuple[Order, ...] = ()
    granted: int = 0
    """Actions beyond their own, which the GM gave by ordering more."""
    correction: int | None = None
    """The GM's modifier for this round's attacks, in place of the one that was ordered."""
    last_orders: tuple[Order, ...] = ()
    done: tuple[Order, ...] = ()
    """In live play, what has been carried out in this turn."""
    covered: bool = False
    surprised: bool = False
    defences: int = 0
    """Actions owed for Avoid and Parry, where the table charges for them."""
    hand: Part | None = None
    weapon: str | None = None
    modes: dict[str, Mode] = Field(default_factory=dict)
    ranges: dict[int, Band] = Field(default_factory=dict)
    outside_harm: OutsideHarm | None = None


class Fighter(fighters.Fighter):
    sheet: Sheet
    condition: Condition = Condition()
    stance: Stance = Stance()

    per_weapon: ClassVar = ("fired",)

    @property
    def worn(self) -> tuple[dict[Part, int], dict[Part, int]]:
        return self.sheet.before_traits().av, self.condition.wear

    @property
    def armor_name(self) -> str:
        return "armor" if any(self.worn[0].values()) else ""

    def wearing(self, armor: tuple[dict[Part, int], dict[Part, int]]) -> Self:
        return self.with_natural(av=armor[0]).with_condition(wear=armor[1])

    def bp(self, part: Part) -> int:
        return self.sheet.bp[part] - self.condition.damage.get(part, 0)

    def av(self, part: Part) -> int:
        return max(0, self.sheet.av.get(part, 0) - self.condition.wear.get(part, 0))

    def minutes_to_save(self, limb: Part) -> int:
        """Return how long a limb that needs care can still wait for it."""
        return MINUTES_TO_SAVE_A_LIMB - self.condition.untended.get(limb, 0)

    def _use_of(self, part: Part) -> int:
        """2 for sound, 1 for a part with one BP left, 0 for useless."""
        if part in self.condition.lost or (left := self.bp(part)) <= 0:
            return 0
        return 1 if left == 1 and self.condition.damage.get(part) else 2

    @derived
    def status(self) -> Status:
        worst = min(map(self.bp, VITAL))
        return "dead" if worst < 0 else "out" if worst == 0 else "up"

    @property
    def harm(self) -> int:
        return sum(self.condition.damage.values())

    @property
    def vigour(self) -> float:
        return 1 - self.harm / max(1, sum(self.sheet.bp.values()))

    @property
    def health(self) -> str:
        if self.status != "up":
            return "dead" if self.status == "dead" else "unconscious"
        if min(map(self._use_of, PARTS)) < 2:
            return "badly hurt"
        if any(2 * self.bp(part) <= self.sheet.bp[part] for part in PARTS):
            return "hurt"
        return "lightly hurt" if any(self.condition.damage.values()) else "unhurt"

    @derived
    def actions(self) -> int:
        """Head, chest and stomach each cost one when they are down to 1 BP."""
        lost = sum(self._use_of(part) == 1 for part in VITAL)
        return max(0, self.sheet.actions - lost - self.stance.defences)

    @property
    def movement(self) -> int:
        """The worse leg counts: half at 1 BP, a quarter with none. One can always crawl."""
        slowed = self.sheet.movement // (4, 2, 1)[min(map(self._use_of, LEGS))]
        return max(slowed, min(1, self.sheet.movement))

    @property
    def hand(self) -> Part:
        return self.stance.hand or self.sheet.hand

    def arm_modifier(self, arms: tuple[Part, ...]) -> int | None:
        """For the worse of these arms. None if it is useless."""
        return (None, HURT_ARM, 0)[min(map(self._use_of, arms))]

    def arms_for(self, weapon: Weapon) -> tuple[Part, ...]:
        return ARMS if weapon.two_handed else (self.hand,)

    def weapon(self, name: str | None = None) -> Weapon:
        """The one named, or else the last one used, or else the first."""
        if found := called(name or self.stance.weapon or "", self.sheet.weapons):
            return found
        carried = {weapon.name: weapon for weapon in (*self.sheet.weapons, UNARMED)}
        if name is None:
            return carried.get(self.stance.weapon or "") or next(iter(carried.values()))
        return Names.of("weapon", carried.items(), any_word=True).find(name)

    def loaded(self, weapon: Weapon) -> int | None:
        if weapon.ammo is None:
            return None
        return max(0, weapon.ammo - self.condition.fired.get(weapon.name, 0))


class Round(Frozen):
    number: int = 0
    ticket: int = 0
    """Ties a form of orders to its round."""
    active: tuple[int, ...] = ()
    acted: tuple[int, ...] = ()
    """In live play: whose turn it is, and whose is over."""


class Nothing(Frozen):
    """No question ever waits in this game: Avoid, Parry and armor roll by themselves."""


Fight = encounter.Encounter[Fighter, Round, Nothing, Rules]
Step = step.Step[Fighter, Round, Nothing, Rules]
Typing = game.Typing[Fighter, Round, Nothing, Rules]
