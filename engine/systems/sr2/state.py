"""What a Shadowrun 2 fight stores."""

from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple, Self

from pydantic import Field

from engine.core import encounter, game, step
from engine.core.errors import RuleError
from engine.core.fighters import Status, Who
from engine.core.model import Frozen
from engine.core.names import Names, called
from engine.core.text import some_of
from engine.kit import fighters, turns
from engine.kit.buffs import Buff
from engine.systems.sr2.damage import BOXES, DamageCode, Level, Monitor
from engine.systems.sr2.dice import Test
from engine.systems.sr2.gear import Armor, Faces, Mode, Weapon
from engine.systems.sr2.sheet import Sheet
from engine.systems.sr2.switches import Rules

Kind = Literal[
    "outside",
    "shot",
    "melee",
    "blow",
    "grenade",
    "blast",
    "spell",
    "drain",
    "heal",
    "first aid",
    "buff",
    "summon",
]


class Condition(Frozen):
    monitor: Monitor = Monitor()
    fired: dict[str, int] = Field(default_factory=dict)
    """Rounds missing from each gun."""
    loads: dict[str, str] = Field(default_factory=dict)
    """The ammunition in each gun, where it is not the sheet's."""
    karma_spent: int = 0
    karma_burnt: int = 0
    fated: bool = False


class Budget(Frozen):
    """What a fighter has used of their latest action."""

    turn: int = 0
    """The Combat Turn of that action."""
    free: int = 0
    simple: int = 0
    targets: tuple[int, ...] = ()
    single_shots: tuple[str, ...] = ()


class Hit(Frozen):
    """Something that is on its way to a fighter: mostly damage that has yet to be resisted."""

    kind: Kind = "outside"
    number: int = 0
    """The exchange that it belongs to."""
    attacker: Who | None
    """None for damage from outside an attack."""
    successes: int
    code: DamageCode
    armor: Faces | int
    can_miss: bool = False
    """Combat Pool dice alone can make it a clean miss."""
    shreds: bool = False
    """Flechettes: a level more on the unarmored."""
    knockdown: int = 0
    """The TN to keep one's feet, where it is not half the Power."""
    name: str = ""
    note: str = ""
    """A melee attack's `mods`, or where a grenade landed."""
    friends: int = 0
    """Those who struck at the same target in the same command."""
    weapon: Weapon | None = None
    mana: bool = False
    tn: int = 0
    """What a spell's dice must reach against this target."""
    target: int | None = None
    scatter: int = 0
    holds_refresh: bool = False
    """The victim's pool came due for refresh while this waited."""
    shot: int = 0
    """Which of a command's several attacks it is, from 2; 0 for the first."""
    near: bool = False
    """It was fired at short range."""
    burst: int = 0
    """What automatic fire added to the Power."""
    gunfire: bool = False
    """It is of the kind that a spirit is immune to."""
    conjured: bool = False
    """This drain comes of a summoning."""
    services: int = 0
    buff: Buff = Buff()

    @property
    def circumstances(self) -> tuple[str, ...]:
        if self.kind in ("melee", "blow"):
            return ("melee", "unarmed") if self.weapon and self.weapon.of_the_body else ("melee",)
        return some_of("ranged", self.near and "short range") if self.kind == "shot" else ()


class Exchange(Frozen):
    """A fighter's last attack, spell or roll, with all of its tests."""

    number: int
    name: str
    private: bool
    tests: dict[str, Test]
    """By roller and role: `7 attack`."""
    hits: tuple[tuple[int, Hit], ...]
    monitors: dict[int, tuple[Monitor, Monitor]]
    """Before and after."""
    last_tests: dict[int, int]


class Wound(NamedTuple):
    level: Level
    tn: int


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
    surprised: bool = False
    holding: bool = False
    """They have delayed an action."""
    others_spent: dict[str, int] = Field(default_factory=dict)
    """From the Magic, Hacking and Control Pools."""
    spell_defence: int = 0
    sustained: tuple[str, ...] = ()
    last_wound: Wound | None = None
    last_test: int = 0
    exchange: Exchange | None = None
    lent_pool: int = 0
    """The Control Pool of the rigger who last jumped in."""


class Fighter(fighters.Fighter):
    sheet: Sheet
    condition: Condition = Condition()
    stance: Stance = Stance()

    open_rolls: ClassVar = ("exchange", "last_test")

    @property
    def monitor(self) -> Monitor:
        return self.condition.monitor

    @property
    def status(self) -> Status:
        if self.sheet.essence <= 0:
            return "dead"
        if not (monitor := self.condition.monitor).out:
            return "up"
        return "dead" if self.sheet.vehicle or monitor.dead(self.sheet.body) else "out"

    @property
    def inert(self) -> bool:
        return self.sheet.vehicle and not (self.sheet.pilot or self.operator)

    @property
    def harm(self) -> int:
        return (monitor := self.condition.monitor).physical + monitor.stun

    @property
    def vigour(self) -> float:
        return 1 - max(self.monitor.physical, self.monitor.stun) / BOXES

    @property
    def health(self) -> str:
        sheet, monitor = self.sheet, self.monitor
        if sheet.vehicle:
            return "destroyed" if monitor.out else "damaged" if monitor.physical else "intact"
        if sheet.force and monitor.out:
            return "disrupted"
        return "dead" if self.status == "dead" else monitor.health(sheet.body)

    @property
    def wound_modifier(self) -> int:
        """Return what wounds add to target numbers, after all that dulls the pain."""
        sheet, monitor = self.sheet, self.monitor
        if not (sheet.pain_tolerance or sheet.stun_tolerance or sheet.compensated):
            return monitor.modifier
        physical, stun = (n * (n > sheet.compensated) for n in (monitor.physical, monitor.stun))
        spared = sheet.pain_tolerance
        return Monitor(
            physical=physical - spared, stun=stun - spared - sheet.stun_tolerance
        ).modifier

    @property
    def pool_size(self) -> int:
        return self.stance.lent_pool if self.operator else self.sheet.combat_pool

    @property
    def pool_name(self) -> str:
        return "Control Pool" if self.sheet.vehicle else "Combat Pool"

    @property
    def pool(self) -> int:
        """The Combat Pool dice that can be spent now."""
        left = self.pool_size - self.stance.pool_spent
        return max(0, left) if self.status == "up" else 0

    @property
    def sustained(self) -> tuple[str, ...]:
        """Spells end when their caster falls. They are kept until then in case Karma undoes it."""
        return () if self.monitor.out else self.stance.sustained

    @property
    def karma_pool(self) -> int:
        """An NPC has only what its sheet states."""
        usual = 0 if self.npc or not self.sheet.person else 1 + (self.sheet.metatype != "human")
        whole = usual if self.sheet.stated_karma is None else self.sheet.stated_karma
        return max(0, whole - self.condition.karma_burnt)

    @property
    def karma(self) -> int:
        return max(0, self.karma_pool - self.condition.karma_spent)

    @property
    def guns(self) -> list[Weapon]:
        """All that is shot or thrown."""
        return [weapon for weapon in self.sheet.weapons if not weapon.melee]

    @property
    def held(self) -> Weapon:
        weapons = self._at_hand(self.sheet.arms)
        return called(self.stance.weapon or "", weapons) or weapons[0]

    def _at_hand(self, weapons: Sequence[Weapon]) -> Sequence[Weapon]:
        return [w for w in weapons if w.name not in self.dropped] if self.dropped else weapons

    @property
    def wielded(self) -> tuple[Weapon, ...]:
        return () if (held := self.held) == self.sheet.bare_hands else (held,)

    def letting_go(self, *names: str) -> Self:
        empty = self.with_stance(weapon=self.sheet.bare_hands.name, aim=0)
        return fighters.Fighter.letting_go(empty if self.held.name in names else self, *names)

    def can_part_with(self, weapon: Weapon) -> bool:
        return not weapon.of_the_body and self.sheet.kind != "critter"

    @property
    def worn(self) -> Armor:
        return self.sheet.before_traits().armor

    @property
    def armor_name(self) -> str:
        return "armor" if self.sheet.person and self.worn != Armor() else ""

    def wearing(self, armor: Armor) -> Self:
        if not self.sheet.person:
            raise RuleError(f"{self.name} wears no armor.")
        return self.with_natural(armor=armor)

    def weapon(self, name: str | None) -> Weapon:
        """The one named, or the one in hand."""
        return self._named(self.sheet.arms, "weapon", name) if name else self.held

    def _named(self, weapons: Sequence[Weapon], what: str, name: str) -> Weapon:
        if (found := called(name, weapons)) and not self.dropped:
            return found
        names: Names[Weapon] = Names(f"{what} on {self.name}'s sheet called", any_word=True)
        kinds = [weapon.kind for weapon in weapons]
        for weapon in weapons:
            by_kind = kinds.count(weapon.kind) == 1
            names.add(weapon.name, weapon, [f"the {weapon.kind}"] if by_kind else [])
        self.check_at_hand((found := names.find(name)).name)
        return found

    @property
    def in_hand(self) -> Weapon | None:
        """The gun that they used last."""
        guns = self._at_hand(self.guns)
        return called(self.stance.weapon or "", guns) or (guns[0] if guns else None)

    def gun(self, name: str | None) -> Weapon:
        """The gun of that name, or the one in hand."""
        if self.in_hand is None:
            for gun in self.guns:
                self.check_at_hand(gun.name)
            raise RuleError(
                f"{self.name} has no gun. The GM can add one with `/init set`: "
                "field `stats`, value `weapon Ares Predator`."
            )
        return self._named(self.guns, "gun", name) if name else self.in_hand

    def mode(self, gun: Weapon) -> Mode:
        mode = self.stance.modes.get(gun.name)
        return mode if mode in gun.modes else gun.modes[0]

    def loaded(self, gun: Weapon) -> int:
        return max(0, gun.ammo - self.condition.fired.get(gun.name, 0))

    def with_monitor(self, monitor: Monitor) -> "Fighter":
        woken = self.with_stance(sustained=()) if self.monitor.out else self
        return woken.with_condition(monitor=monitor.but(stun=0) if self.sheet.vehicle else monitor)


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


class Order(turns.Turn):
    phase: int = 0
    entries: dict[int, Entry] = Field(default_factory=dict)
    score: int = 0
    """The number on which they act."""
    interrupted: tuple[tuple[tuple[int, ...], int], ...] = ()
    """Who was up, and on what number, when a held action was taken."""


Fight = encounter.Encounter[Fighter, Order, Hit, Rules]
Step = step.Step[Fighter, Order, Hit, Rules]
Decision = encounter.Decision[Hit]
Typing = game.Typing[Fighter, Order, Hit, Rules]
