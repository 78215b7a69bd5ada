"""What a Shadowrun 4 fight stores."""

from typing import ClassVar, Literal, NamedTuple, Self

from pydantic import Field

from engine.core import encounter, game, step, switches
from engine.core.errors import RuleError
from engine.core.fighters import Status, Who
from engine.core.model import Frozen, derived
from engine.core.names import Names, called
from engine.kit import fighters, turns
from engine.systems.sr4.dice import Roll, Term
from engine.systems.sr4.gear import Band, Faces, Harm, Weapon
from engine.systems.sr4.sheet import Sheet
from engine.systems.sr4.spells import Spell

ContestKind = Literal["run", "foot chase", "vehicle chase", "ram", "race", "grapple"]


class Rules(switches.Rules):
    stun_conversion: Literal["on", "off"] = Field(
        default="on", description="Physical damage that does not beat the armor becomes Stun"
    )
    minimum_stun: Literal["on", "off"] = Field(
        default="on", description="A hit that is soaked to nothing still deals 1 Stun"
    )
    quick_npcs: Literal["off", "on"] = Field(
        default="off", description="An NPC rolls its defence and its soak as one roll"
    )


class Health(Frozen):
    physical: int = 0
    """With overflow."""
    stun: int = 0
    shocked: bool = False
    stable: bool = False
    bleeding: int = 0
    """Combat Turns toward the next box."""
    tended: bool = False
    mended: bool = False
    """Heal has been cast on these wounds."""


class Condition(Frozen):
    health: Health = Health()
    edge_spent: int = 0
    fired: dict[str, int] = Field(default_factory=dict)
    loads: dict[str, str] = Field(default_factory=dict)
    """The ammunition in each gun, where it is not the sheet's."""
    armor_ruined: bool = False


class Blow(Frozen):
    """An attack or other harm that has yet to be defended against and soaked."""

    kind: Literal["blow"] = "blow"
    number: int
    victim: int
    harm: Harm
    attacker: Who | None = None
    attack: Roll | None = None
    """None where there is nothing to defend against."""
    setting: str = ""
    melee: bool = False
    unaware: bool = False
    defence: tuple[Term, ...] = ()
    barrier: int = 0
    cause: str = ""
    """What anyone can see of harm that has no attacker."""
    threshold: int = 0
    """The hits that would have got clear of suppressive fire."""
    spell: Spell | None = None
    when: tuple[str, ...] = ()
    """The conditions that a weapon's attack meets, such as `short range`."""

    @property
    def direct(self) -> bool:
        """Tell whether it is a spell that is resisted, and neither dodged nor soaked."""
        return self.spell is not None and self.spell.attack == "direct"

    @property
    def in_an_area(self) -> bool:
        return self.spell is not None and self.spell.area

    @property
    def circumstances(self) -> tuple[str, ...]:
        if self.attack is None or self.direct:
            return ()
        return self.when or ("melee" if self.melee else "ranged",)


class Blast(Frozen):
    kind: Literal["blast"] = "blast"
    thrower: Who
    weapon: Weapon
    target: int | None
    number: int = 0
    """That of the test that threw it."""


class Test(Frozen):
    kind: Literal["test"] = "test"
    name: str
    threshold: int | None = None
    against: Who | None = None
    private: bool = False


class Aid(Frozen):
    kind: Literal["aid"] = "aid"
    patient: int
    stabilise: bool
    stun: bool = False


class Contest(Frozen):
    kind: Literal["contest"] = "contest"
    what: ContestKind
    sides: tuple[int, ...]
    standing: tuple[tuple[Term, ...], ...]
    """Each side's modifiers for the whole contest."""
    threshold: int | None
    hits: tuple[int, ...]
    rolled_in: tuple[int, int] | None = None
    """The Combat Turn and pass of the last exchange."""


class Evasion(Frozen):
    """A roll to get clear of suppressive fire."""

    number: int
    roll: Roll


class Zone(Frozen):
    """Suppressive fire. It lasts until the shooter's next action."""

    kind: Literal["zone"] = "zone"
    shooter: Who
    hits: int
    harm: Harm
    evasions: tuple[Evasion, ...] = ()


class Outcome(NamedTuple):
    victim: int
    before: Health
    was_prone: bool
    after: Health


class Casting(Frozen):
    """A spell or a summoning, with all that Edge needs to work it out anew."""

    kind: Literal["casting"] = "casting"
    caster: int
    force: int
    drain: int
    spell: Spell | None = None
    targets: tuple[int, ...] = ()
    spirit: str = ""
    """The kind that is summoned."""
    came: str = ""
    """The name of the spirit, once it is here."""
    services: int = 0
    blows: tuple[Blow, ...] = ()
    answers: dict[int, dict[str, Roll]] = Field(default_factory=dict)
    """The rolls of each target who has been dealt with."""
    outcomes: tuple[Outcome, ...] = ()


class Exchange(Frozen):
    """A fighter's last test with all of its rolls, so that Edge can work it out anew."""

    number: int
    what: Blow | Test | Aid | Contest | Zone | Casting = Field(discriminator="kind")
    rolls: dict[str, Roll]
    others: dict[int, int]
    """Everyone else in it, and the number of their own last test at the time."""
    outcome: Outcome | None = None
    basis: int | None = None
    """A checksum of how those in it stood afterwards."""


class Stance(Frozen):
    """What lasts only for the fight."""

    rolled: int | None = None
    """Initiative, before wounds."""
    fixed: Literal["once", "kept"] | None = None
    extra_pass: bool = False
    goes_first: bool = False
    went_first: bool = False
    """The action under way is the one that `goes_first` bought."""
    edge_on_initiative: bool = False
    acted: bool = False
    free_action: Literal["unnoticed", "last"] | None = None
    triggered: bool = False
    full_defence: bool = False
    owes_action: bool = False
    aim: int = 0
    prone: bool = False
    cover: bool = False
    weapon: str | None = None
    ranges: dict[int, Band | int] = Field(default_factory=dict)
    riding: int | None = None
    driving: bool = False
    belted: bool = False
    last_test: int = 0
    exchange: Exchange | None = None
    sustained: tuple[str, ...] = ()
    counterspells: bool = False


class Fighter(fighters.Fighter):
    sheet: Sheet
    condition: Condition = Condition()
    stance: Stance = Stance()

    open_rolls: ClassVar = ("exchange", "last_test")

    def with_health(self, **changes: object) -> "Fighter":
        woken = self if self.status == "up" else self.holding_spells(())
        return woken.with_condition(health=self.boxes.but(**changes))

    @property
    def boxes(self) -> Health:
        return self.condition.health

    @property
    def person(self) -> bool:
        return self.sheet.kind == "person"

    @property
    def acts(self) -> bool:
        return self.person or bool(self.sheet.pilot or self.operator)

    @property
    def sustained(self) -> tuple[str, ...]:
        """Spells end when their caster falls. They are kept until then in case Edge undoes it."""
        return self.stance.sustained if self.status == "up" else ()

    @property
    def dying(self) -> bool:
        return (
            self.person
            and not self.sheet.force
            and self.status == "out"
            and self.boxes.physical >= self.sheet.physical_boxes
        )

    @property
    def can_trigger(self) -> bool:
        """Tell whether they are down, and have yet to use Dead Man's Trigger."""
        living = self.person and not self.sheet.force and self.sheet.essence > 0
        return living and self.status != "up" and not self.stance.triggered

    def check_standing(self, hint: str = "") -> None:
        if self.stance.free_action != "last":
            trigger = " `/spend what:trigger` gives one last action." if self.can_trigger else ""
            super().check_standing(hint or trigger)

    @derived
    def status(self) -> Status:
        sheet, boxes = self.sheet, self.boxes
        if self.person and (
            boxes.physical > sheet.physical_boxes + sheet.overflow or sheet.essence <= 0
        ):
            return "dead"
        full = boxes.physical >= sheet.physical_boxes or boxes.stun >= sheet.stun_boxes
        return "out" if full else "up"

    @property
    def inert(self) -> bool:
        return not self.acts

    @property
    def harm(self) -> int:
        return self.boxes.physical + self.boxes.stun

    @property
    def vigour(self) -> float:
        return 1 - max(
            self.boxes.physical / max(1, self.sheet.physical_boxes),
            self.boxes.stun / max(1, self.sheet.stun_boxes),
        )

    @property
    def health(self) -> str:
        sheet, boxes = self.sheet, self.boxes
        if not self.person:
            down = "holed" if sheet.kind == "barrier" else "wrecked"
            return down if self.status != "up" else "damaged" if boxes.physical else "intact"
        if sheet.force and self.status != "up":
            return "disrupted"
        if self.status == "dead":
            return "dead"
        if self.status == "out":
            return "unconscious" if not self.dying else "stabilised" if boxes.stable else "dying"
        worst = max(boxes.physical, boxes.stun)
        return ("lightly hurt", "hurt", "badly hurt")[min(2, worst // 3)] if worst else "unhurt"

    @property
    def wounds(self) -> int:
        """Count a die off for every three full boxes on each track. Overflow is on neither."""
        sheet, health = self.sheet, self.boxes
        if not (health.physical or health.stun) or not self.person:
            return 0
        physical = max(0, min(health.physical, sheet.physical_boxes) - sheet.pain_tolerance)
        stun = max(0, health.stun - sheet.pain_tolerance)
        return -(physical // sheet.wound_step + stun // sheet.wound_step)

    @property
    def score(self) -> int:
        return 0 if self.stance.rolled is None else self.stance.rolled + self.wounds

    @property
    def passes(self) -> int:
        return self.sheet.passes + self.stance.extra_pass

    @property
    def edge(self) -> int:
        return max(0, self.sheet.attribute("edge") - self.condition.edge_spent) * self.person

    def armor(self, faces: Faces | int) -> int:
        if isinstance(faces, int):
            return faces
        worn = 0 if self.condition.armor_ruined else self.sheet.armor[faces == "impact"]
        return worn + self.sheet.hardened

    def weapon(self, name: str | None = None, more: tuple[Weapon, ...] = ()) -> Weapon:
        """The one named, or else the last one used, or else the first."""
        found = called(name or self.stance.weapon or "", (*more, *self.sheet.weapons))
        if found and not self.dropped:
            return found
        carried = {w.name: w for w in (*self.sheet.weapons, *more, self.sheet.bare_hands)}
        if name is None:
            carried = {n: weapon for n, weapon in carried.items() if n not in self.dropped}
            first, *rest = carried.values()
            if first.name == "Unarmed Attack":  # Chummer lists it first for everyone.
                first = next((weapon for weapon in rest if weapon.kind != "grenade"), first)
            return carried.get(self.stance.weapon or "", first)
        names: Names[Weapon] = Names("weapon", any_word=True)
        for weapon in carried.values():
            only = sum(other.kind == weapon.kind for other in carried.values()) == 1
            aliases = {"unarmed": ["punch", "kick", "fists"], "blade": ["sword"]}.get(
                weapon.kind, []
            )
            aliases = [f"the {weapon.kind}", *aliases] if only or weapon.bare_hands else []
            names.add(weapon.name, weapon, [*aliases, "unarmed"] if weapon.bare_hands else aliases)
        self.check_at_hand((found := names.find(name)).name)
        return found

    @property
    def wielded(self) -> tuple[Weapon, ...]:
        return () if self.weapon().bare_hands else (self.weapon(),)

    def letting_go(self, *names: str) -> Self:
        empty = self.with_stance(weapon=self.sheet.bare_hands.name, aim=0)
        return fighters.Fighter.letting_go(empty if self.weapon().name in names else self, *names)

    def can_part_with(self, weapon: Weapon) -> bool:
        return weapon.kind not in ("unarmed", "power") and not self.sheet.critter

    @property
    def worn(self) -> tuple[tuple[int, int], bool]:
        return self.sheet.before_traits().armor, self.condition.armor_ruined

    @property
    def armor_name(self) -> str:
        return "armor" if self.person and not self.sheet.critter and any(self.worn[0]) else ""

    def wearing(self, armor: tuple[tuple[int, int], bool]) -> Self:
        if not self.person or self.sheet.force:
            raise RuleError(f"{self.name} wears no armor.")
        return self.with_natural(armor=armor[0]).with_condition(armor_ruined=armor[1])

    def loaded(self, weapon: Weapon) -> int:
        return max(0, weapon.ammo - self.condition.fired.get(weapon.name, 0))

    def with_loaded(self, weapon: Weapon, rounds: int) -> "Fighter":
        return super().with_loaded(weapon, rounds)


class Turn(turns.Turn):
    initiative_pass: int = 0
    acted: tuple[int, ...] = ()
    """Who has had this pass, or is having it."""
    grenades: tuple[Blast, ...] = ()
    zones: tuple[Zone, ...] = ()
    contests: tuple[Contest, ...] = ()
    closing: bool = False
    """It is over, and the next waits for its grenades to be resolved."""


class Question(Frozen):
    about: Blow | Blast = Field(discriminator="kind")


Fight = encounter.Encounter[Fighter, Turn, Question, Rules]
Step = step.Step[Fighter, Turn, Question, Rules]
Decision = encounter.Decision[Question]
Typing = game.Typing[Fighter, Turn, Question, Rules]


def as_now(fight: Fight, who: Who) -> Who:
    """Bring a kept identity up to date: the fighter may have been hidden or revealed since."""
    return fight.fighters[who.id].who if who.id in fight.fighters else who
