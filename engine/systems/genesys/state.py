"""What a Genesys fight stores, and the ratings that follow from it."""

import re
from collections.abc import Iterator
from typing import ClassVar, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from engine.core import encounter, game, step, switches
from engine.core.fighters import Side, Status
from engine.core.model import Frozen, derived
from engine.core.names import Names, called
from engine.kit import fighters
from engine.systems.genesys.dice import Pool, Symbol
from engine.systems.genesys.effects import CRITICALS, EFFECTS, Critical, Lasts, Passing, Rule, State
from engine.systems.genesys.gear import MAJOR, UNARMED, Armor, Band, Weapon
from engine.systems.genesys.sheet import Kind, Sheet

Limb = Literal["weapon arm", "other arm", "leg"]
MAX_DEFENCE = 4
MAX_MINION_RANK = 5
_OF_THE_BODY = re.compile(
    r"(?i)\b(?:unarmed|fist|bite|claw|fang|teeth|horn|tusk|talon|beak|tail|tentacle)s?\b"
)
_WITH_ARMOR = {
    "stated_soak": "soak",
    "stated_melee_defence": "defence",
    "stated_ranged_defence": "defence",
}


class Rules(switches.Rules):
    unused = ("npc_soak",)


class Injury(Frozen):
    name: str
    part: str | None = None
    """The limb or the characteristic that it struck."""
    rounds_left: int | None = None
    tended: bool = False
    """Medicine has been tried on it in this encounter."""

    @property
    def row(self) -> Critical:
        return CRITICALS.rows[self.name]


class Condition(Frozen):
    wounds: int = 0
    strain: int = 0
    injuries: tuple[Injury, ...] = ()
    dead: bool = False
    scars: tuple[str, ...] = ()
    """Each characteristic point and limb that is lost for good."""
    ammo: dict[str, int] = Field(default_factory=dict)
    """Attacks left in each weapon that is not full."""
    wear: dict[str, int] = Field(default_factory=dict)
    """Steps of damage, by weapon or armor."""
    painkillers: int = 0
    nights: int = 0
    """Nights of rest toward the next week."""
    tended: bool = False
    may_recover: bool = False
    """The check for strain after the last fight is still to be made."""


class Effect(Frozen):
    name: str
    turns: int = 1
    amount: int = 0
    """A fire's damage, the id of who assists, or 1 for a Story Point that is the GM's."""

    @property
    def rule(self) -> Passing:
        return EFFECTS.rows[self.name]


class Budget(Frozen):
    """What has been used of the turn under way."""

    action: bool = False
    manoeuvres: int = 0
    free_used: int = 0
    free_gained: int = 0
    strained: bool = False


class Distance(NamedTuple):
    band: Band
    moves: int
    """From engaged. It lies between two bands when a long way is half gone."""


class Hit(Frozen):
    target: int
    weapon: str
    dealt: int
    """What got past soak."""
    bought: tuple[str, ...] = ()


class Strike(Frozen):
    """An attack as it was declared."""

    weapon: Weapon
    second: Weapon | None = None
    targets: tuple[int, ...]
    auto_fire: bool = False
    stun: bool = False


class Balance(Frozen):
    """What a check left to spend."""

    number: int
    """Orders the balances of a fight by age."""
    round: int
    symbols: dict[Symbol, int]
    target: int | None = None
    strike: Strike | None = None
    pool: Pool | None = None
    successes: int = 0
    hits: tuple[Hit, ...] = ()
    bought: tuple[str, ...] = ()
    crowd: int = 0
    """How many of the target's minions stood when the attack came."""
    may_repeat: bool = False
    circumstances: tuple[str, ...] = ()
    """What is true of the attack apart from its weapon, such as `short range`."""
    harm: tuple[Condition, Condition] | None = None
    """The target before and after the first hit, so that it can be taken back."""


class OutsideHarm(Frozen):
    """The last damage from outside an attack, which `/soak` can still lessen."""

    number: int
    amount: int
    as_strain: bool
    soak: int | None
    before: Condition
    after: Condition


class Bearing(Frozen):
    """How a fighter stood, as far as a hit and its critical can change that."""

    condition: Condition
    prone: bool
    cover: bool
    held: tuple[str, ...] | None
    dropped: tuple[str, ...]
    effects: tuple[Effect, ...]


class Parryable(Frozen):
    """A hit that Parry or Reflect can still lessen."""

    number: int
    ordinal: int
    """Tells a fighter's open hits apart. Unlike `number`, a Fix leaves it as it was."""
    talent: str
    attacker: int
    balance: int
    place: int
    """With `balance`: which hit of which attack it is."""
    amount: int
    soak: int
    as_strain: bool
    before: Bearing
    after: Condition
    points_moved: int = 0
    """The Story Points that its critical cost the victim's side."""


class Stance(Frozen):
    """What lasts only for the fight."""

    budget: Budget = Budget()
    action_unrolled: bool = False
    """They have used an action, and their next check is its roll."""
    effects: tuple[Effect, ...] = ()
    prone: bool = False
    cover: bool = False
    aims: int = 0
    aims_at_location: bool = False
    held: tuple[str, ...] | None = None
    """None until the first attack, whose weapon counts as drawn."""
    last_weapons: tuple[str, ...] = ()
    modes: dict[str, str] = Field(default_factory=dict)
    prepared: dict[str, int] = Field(default_factory=dict)
    ready_in: dict[str, int] = Field(default_factory=dict)
    """The round in which each slow-firing weapon can be used again."""
    distances: dict[int, Distance] = Field(default_factory=dict)
    guided: tuple[Strike, ...] = ()
    initiative: tuple[int, int] | None = None
    balance: Balance | None = None
    outside_harm: OutsideHarm | None = None
    parryable: tuple[Parryable, ...] = ()
    talents_used: dict[str, int] = Field(default_factory=dict)
    """The round in which each was last used."""
    has_had_a_turn: bool = False


class Fighter(fighters.Fighter):
    sheet: Sheet
    condition: Condition = Condition()
    stance: Stance = Stance()

    open_rolls: ClassVar = ("balance", "effects")
    per_weapon: ClassVar = ("ammo", "wear")

    @model_validator(mode="after")
    def _drop_a_players_kind(self) -> Self:
        """Keep an NPC's kind out of a player's exports and forms, however the sheet was made."""
        if not (self.npc or self.companion):
            vars(self)["sheet"] = self.sheet.as_player()
        return self

    def entering(self, fighter_id: int) -> Self:
        """What symbols bought between fights, such as a boost, comes along."""
        return super().entering(fighter_id).with_stance(effects=self.stance.effects)

    @property
    def wielded(self) -> tuple[Weapon, ...]:
        return tuple(self.in_hand)

    def wielding(self, name: str) -> Self:
        taken = self.but(dropped=tuple(each for each in self.dropped if each != name))
        return taken.with_stance(held=(name,), last_weapons=(name,))

    def letting_go(self, *names: str) -> Self:
        held = tuple(weapon.name for weapon in self.in_hand if weapon.name not in names)
        if len(held) == len(self.in_hand):
            return super().letting_go(*names)
        return super().letting_go(*names).with_stance(held=held, aims=0)

    def disarmed(self) -> Self:
        """Return the fighter with all that was in their hands on the ground."""
        names = (weapon.name for weapon in self.in_hand if self.can_part_with(weapon))
        return self.letting_go(*names).with_stance(held=(), aims=0)

    def can_part_with(self, weapon: Weapon) -> bool:
        return not _OF_THE_BODY.search(weapon.name)

    @property
    def armor_name(self) -> str:
        return self.sheet.armor.name if self.sheet.armor else ""

    @property
    def worn(self) -> tuple[Armor | None, int]:
        return self.sheet.armor, self.condition.wear.get(self.armor_name, 0)

    def wearing(self, armor: tuple[Armor | None, int]) -> Self:
        """A stated soak or defence holds the old armor, and so moves with the change."""
        (new, steps), sheet = armor, self.sheet.before_traits()
        old = sheet.armor
        more = {
            field: (getattr(new, rating) if new else 0) - (getattr(old, rating) if old else 0)
            for field, rating in _WITH_ARMOR.items()
        }
        stated = {f: max(0, n + more[f]) for f in more if (n := getattr(sheet, f)) is not None}
        wear = {name: n for name, n in self.condition.wear.items() if name != self.armor_name}
        wear |= {new.name: steps} if new and steps else {}
        return self.with_natural(armor=new, **stated).with_condition(wear=wear)

    def with_balance(self, **changes: object) -> "Fighter":
        assert self.stance.balance is not None
        return self.with_stance(balance=self.stance.balance.but(**changes))

    def with_new_encounter(self) -> "Fighter":
        """Medicine can be tried on them again."""
        injuries = tuple(injury.but(tended=False) for injury in self.condition.injuries)
        return self.with_condition(tended=False, injuries=injuries)

    @property
    def kind(self) -> Kind:
        """A player character is tracked like a nemesis."""
        if not self.npc and not (self.companion and self.sheet.kind):
            return "nemesis"
        return self.sheet.kind or ("nemesis" if self.sheet.stated_strain else "rival")

    @property
    def has_strain(self) -> bool:
        return self.kind == "nemesis"

    @property
    def size(self) -> int:
        return self.sheet.size if self.kind == "minion" else 1

    @property
    def threshold(self) -> int:
        return self.sheet.wound_threshold * self.size

    @property
    def alive(self) -> int:
        """One minion falls each time the wounds exceed another threshold."""
        wounds, each = self.condition.wounds, self.sheet.wound_threshold
        fallen = max(0, wounds - 1) // each if each else wounds * self.size
        return max(0, self.size - fallen)

    @property
    def wounds_to_next_loss(self) -> int:
        """Count the wounds that would drop one more minion."""
        fallen = self.size - self.alive
        return (fallen + 1) * self.sheet.wound_threshold + 1 - self.condition.wounds

    @derived
    def status(self) -> Status:
        if self.condition.dead:
            return "dead"
        overcome = self.has_strain and self.condition.strain > self.sheet.strain_threshold
        return "out" if overcome or self.condition.wounds > self.threshold else "up"

    @property
    def harm(self) -> int:
        return self.condition.wounds + self.condition.strain

    @property
    def vigour(self) -> float:
        return 1 - self.condition.wounds / (self.threshold + 1)

    @property
    def health(self) -> str:
        condition = self.condition
        if condition.dead:
            return "dead"
        if self.size > 1:
            if self.alive == self.size:
                return f"{self.size} strong"
            return f"down to {self.alive} of {self.size}" if self.alive else "wiped out"
        if any(injury.rounds_left for injury in condition.injuries):
            return "dying"
        if self.status == "out":
            return "unconscious" if condition.wounds > self.threshold else "overcome by strain"
        if any(injury.row.severity > 2 for injury in condition.injuries):
            return "gravely injured"
        if not condition.wounds:
            return "injured" if condition.injuries else "strained" if condition.strain else "unhurt"
        thirds = (3 * condition.wounds - 1) // self.threshold
        return ("lightly hurt", "hurt", "badly hurt")[thirds]

    @property
    def urgent(self) -> list[str]:
        """The injuries that kill if they are left."""
        injuries = self.condition.injuries
        return [i.name for i in injuries if i.rounds_left or "bleeding" in i.row.lasting.states]

    def characteristic(self, name: str) -> int:
        if not (self.condition.scars or self.condition.injuries):
            return max(1, self.sheet.characteristic(name))
        lost = self.condition.scars.count(name) + sum(
            injury.row.does == "weaken" and injury.part == name
            for injury in self.condition.injuries
        )
        return max(1, self.sheet.characteristic(name) - lost)

    def rank(self, skill: str) -> int:
        if self.kind == "minion" and skill in self.sheet.skills:
            return min(max(0, self.alive - 1), MAX_MINION_RANK)
        return self.sheet.skills.get(skill, 0)

    def usable(self, item: Weapon | Armor) -> bool:
        return self.condition.wear.get(item.name, 0) < MAJOR

    @property
    def armor(self) -> Armor | None:
        worn = self.sheet.armor
        return worn if worn and self.usable(worn) else None

    @property
    def soak(self) -> int:
        ruined = self.sheet.armor.soak if self.sheet.armor and not self.armor else 0
        weakened = self.sheet.characteristic("brawn") - self.characteristic("brawn")
        return max(0, self.sheet.soak - ruined - weakened)

    def own_defence(self, *, melee: bool) -> int:
        """Return the sheet's defence, less that of ruined armor."""
        ruined = self.sheet.armor.defence if self.sheet.armor and not self.armor else 0
        return max(0, self.sheet.defence(melee=melee) - ruined)

    def defence(self, *, melee: bool, cover: bool = False, covers: int = 1) -> int:
        """Return the best of what gives defence, plus all that adds. Cover gives `covers`."""
        if self.has("no defence"):
            return 0
        behind = covers if cover or self.stance.cover else 0
        shielded = int(bool(self.effect("guarded stance"))) if melee else behind
        given = max(self.own_defence(melee=melee), shielded)
        held = (w.rating("defensive" if melee else "deflection") for w in self.in_hand)
        bought = (r.melee_defence if melee else r.ranged_defence for _, r in self.rules())
        return min(given + sum(held) + sum(bought), MAX_DEFENCE)

    @property
    def in_hand(self) -> list[Weapon]:
        """Until they draw something, their first weapon."""
        held = self.stance.held
        weapons = self.sheet.weapons
        found = weapons[:1] if held is None else [w for w in weapons if w.name in held]
        return [weapon for weapon in found if self.usable(weapon)]

    def weapon(self, name: str) -> Weapon:
        if found := called(name, self.sheet.weapons):
            return found
        names = Names.of("weapon", ((w.name, w) for w in self.sheet.weapons), any_word=True)
        if names.exact(UNARMED.name) is None:
            names.add(UNARMED.name, UNARMED, ["fists", "punch", "kick", "brawl"])
        return names.find(name)

    def loaded(self, weapon: Weapon) -> int | None:
        """Attacks left; None if they are not counted."""
        return self.condition.ammo.get(weapon.name, weapon.rating("limited ammo") or None)

    def needs_reloading(self, weapon: Weapon) -> bool:
        left, full = self.condition.ammo.get(weapon.name), weapon.rating("limited ammo")
        return left is not None and (not full or left < full)

    def rules(self) -> Iterator[tuple[str, Rule]]:
        """Everything that is affecting them, by name."""
        for effect in self.stance.effects:
            if effect.rule.lasts != "action" or self.stance.action_unrolled:
                yield effect.name, effect.rule
        for injury in self.condition.injuries:
            yield from ((injury.name, rule) for rule in (injury.row.lasting, injury.row.also))

    def has(self, state: State) -> bool:
        affected = bool(self.stance.effects or self.condition.injuries)
        return affected and any(state in rule.states for _, rule in self.rules())

    def effect(self, name: str) -> Effect | None:
        return next((effect for effect in self.stance.effects if effect.name == name), None)

    def without(self, name: str) -> "Fighter":
        return self.with_stance(effects=tuple(e for e in self.stance.effects if e.name != name))

    def counted_down(self, *lasts: Lasts) -> "Fighter":
        """The effects that last this way lose a turn, and end with their last."""
        if not self.stance.effects:
            return self
        effects = (
            effect.but(turns=effect.turns - 1) if effect.rule.lasts in lasts else effect
            for effect in self.stance.effects
        )
        return self.with_stance(effects=tuple(effect for effect in effects if effect.turns > 0))


class Slot(NamedTuple):
    side: Side
    successes: int
    advantages: int
    roller: int


class Order(Frozen):
    round: int = 0
    slots: tuple[Slot, ...] = ()
    at: int = 0
    """The slot that is open or taken; past the last if nobody can act."""
    taken: dict[int, int | None] = Field(default_factory=dict)
    """Who took each slot this round; None if the GM let it go unused."""
    active: tuple[int, ...] = ()
    """Whose turn it is: one fighter, or a group."""
    slotless: bool = False
    """The GM gave them this turn outside the slots."""
    acted: tuple[int, ...] = ()
    late: tuple[int, ...] = ()
    late_slots: tuple[Slot, ...] = ()
    """Who joined in this round, and what they rolled."""
    begun: tuple[int, ...] = ()
    """Whose turn had started when the GM gave their slot to a hidden fighter."""
    left_hidden: tuple[int, ...] = ()
    """Who rolled a slot, and left the fight while still hidden."""
    boosts: tuple[tuple[Side, int], ...] = ()
    """For the next on that side to make a check, other than the one who gave it."""


class WhichLimb(Frozen):
    victim: int
    injury: str


Fight = encounter.Encounter[Fighter, Order, WhichLimb, Rules]
Step = step.Step[Fighter, Order, WhichLimb, Rules]
Decision = encounter.Decision[WhichLimb]
Typing = game.Typing[Fighter, Order, WhichLimb, Rules]
