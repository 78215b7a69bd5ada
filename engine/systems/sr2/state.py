"""What a Shadowrun 2 fight stores."""

from typing import NamedTuple

from pydantic import Field

from engine.core import encounter, fighters, game, step
from engine.core.errors import RuleError
from engine.core.fighters import Status, Who
from engine.core.model import Frozen
from engine.core.names import Names
from engine.systems.sr2.damage import DamageCode, Monitor
from engine.systems.sr2.gear import Faces, Mode, Weapon
from engine.systems.sr2.sheet import Sheet
from engine.systems.sr2.switches import Rules


class Condition(Frozen):
    monitor: Monitor = Monitor()
    fired: dict[str, int] = Field(default_factory=dict)
    """Rounds missing from each gun."""


class Budget(Frozen):
    """What a fighter has used of their latest action."""

    turn: int = 0
    """The Combat Turn of that action."""
    free: int = 0
    simple: int = 0
    targets: tuple[int, ...] = ()
    single_shots: tuple[str, ...] = ()


class Stance(Frozen):
    """What lasts only as long as the fight."""

    budget: Budget = Budget()
    pool_spent: int = 0
    recoil: int = 0
    """Rounds fired since recoil was last reset."""
    weapon: str | None = None
    modes: dict[str, Mode] = Field(default_factory=dict)
    ranges: dict[int, int | str] = Field(default_factory=dict)
    """To each target so far: metres or a band."""
    clips_out: tuple[str, ...] = ()
    aim: int = 0
    aim_at: int | None = None
    called_shot: bool = False
    prone: bool = False
    next_initiative: int | None = None
    kept_initiative: int | None = None


class Fighter(fighters.Fighter):
    sheet: Sheet
    condition: Condition = Condition()
    stance: Stance = Stance()

    @property
    def monitor(self) -> Monitor:
        return self.condition.monitor

    @property
    def status(self) -> Status:
        if self.monitor.dead(self.sheet.body):
            return "dead"
        return "out" if self.monitor.out else "up"

    @property
    def health(self) -> str:
        return self.monitor.health(self.sheet.body)

    @property
    def pool(self) -> int:
        """The Combat Pool dice that can be spent now."""
        left = self.sheet.combat_pool - self.stance.pool_spent
        return max(0, left) if self.status == "up" else 0

    @property
    def in_hand(self) -> Weapon | None:
        guns = self.sheet.weapons
        return next((g for g in guns if g.name == self.stance.weapon), guns[0] if guns else None)

    def gun(self, name: str | None) -> Weapon:
        """The gun of that name, or the one in hand."""
        if self.in_hand is None:
            raise RuleError(
                f"{self.name} has no gun. The GM can add one with `/init set`: "
                "field `stats`, value `weapon Ares Predator`."
            )
        if not name:
            return self.in_hand
        names: Names[Weapon] = Names(f"gun on {self.name}'s sheet called", any_word=True)
        kinds = [gun.kind for gun in self.sheet.weapons]
        for gun in self.sheet.weapons:
            by_kind = kinds.count(gun.kind) == 1
            names.add(gun.name, gun, [f"the {gun.kind}"] if by_kind else [])
        return names.find(name)

    def mode(self, gun: Weapon) -> Mode:
        mode = self.stance.modes.get(gun.name)
        return mode if mode in gun.modes else gun.modes[0]

    def loaded(self, gun: Weapon) -> int:
        return max(0, gun.ammo - self.condition.fired.get(gun.name, 0))

    def with_loaded(self, gun: Weapon, rounds: int) -> "Fighter":
        fired = self.condition.fired | {gun.name: gun.ammo - rounds}
        return self.but(condition=self.condition.but(fired=fired))

    def with_monitor(self, monitor: Monitor) -> "Fighter":
        return self.but(condition=self.condition.but(monitor=monitor))

    def with_stance(self, **changes: object) -> "Fighter":
        return self.but(stance=self.stance.but(**changes))


class Entry(NamedTuple):
    """A place in this Combat Turn's order. A tuple, because every step stores them all."""

    total: int
    reaction: int
    gone: int = 0
    """Actions taken or lost."""

    @property
    def score(self) -> int:
        """The number on which the next action falls."""
        return self.total - 10 * self.gone


class Order(Frozen):
    number: int = 0
    """The Combat Turn."""
    phase: int = 0
    entries: dict[int, Entry] = Field(default_factory=dict)
    up: tuple[int, ...] = ()
    """One fighter, or a group that acts together."""
    score: int = 0
    """The number on which they act."""


class Hit(Frozen):
    """Damage that has yet to be resisted."""

    attacker: Who | None
    """None for damage from outside an attack."""
    successes: int
    code: DamageCode
    armor: Faces | int
    holds_refresh: bool = False
    """The victim's pool came due for refresh while this waited."""


Fight = encounter.Encounter[Fighter, Order, Hit, Rules]
Step = step.Step[Fighter, Order, Hit, Rules]
Decision = encounter.Decision[Hit]
Typing = game.Typing[Fighter, Order, Hit, Rules]
