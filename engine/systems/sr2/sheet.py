"""A character sheet, and the ratings that follow from it."""

from typing import Annotated, ClassVar, Literal, Self

from engine.core.model import Frozen, derived
from engine.core.names import Names
from engine.kit import tables
from engine.kit.sheets import AugmentedSheet, BaseSheet, bounded
from engine.kit.stats import Stat, Stats
from engine.systems.sr2.gear import UNARMED, Armor, Sight, Weapon
from engine.systems.sr2.spells import Spell

Vision = Literal[
    "natural low-light",
    "cybernetic low-light",
    "natural thermographic",
    "cybernetic thermographic",
]


class _Traits(Frozen):
    attributes: dict[str, tuple[str, ...]]
    skills: dict[str, str]
    essence: dict[str, tuple[float, ...]]
    metatypes: dict[str, tuple[Vision, ...]]


TRAITS = tables.load("sr2", "traits", _Traits)

MAX_INITIATIVE_DICE = 10
SKILL_NAMES = Names.words(
    "skill", {skill: [skill.removesuffix("s"), skill.split()[0]] for skill in TRAITS.skills}
)
_OTHER_RATINGS = {
    **{name: name for name in ("armor", "ballistic", "impact", "quickness alone")},
    **dict.fromkeys(("initiative", "init"), "initiative bonus"),
    "soak": "soak dice",
}
_BARE_HANDS = ("unarmed", "unarmed strike")
Stated = int | None
"""None leaves it to follow from the rest of the sheet."""


class Sheet(AugmentedSheet):
    kind: Literal["person", "critter", "vehicle"] = "person"
    body: int = 3
    natural_body: int | None = None
    """The 4 of `body 4 (6)`; None where Body is not augmented."""
    quickness: int = 3
    strength: int = 3
    charisma: int = 3
    intelligence: int = 3
    willpower: int = 3
    stated_reaction: Annotated[
        Stated, Stat("reaction", aliases=("r", "rea", "react"), shown=False)
    ] = None
    reaction_bonus: int = 0
    stated_dice: Annotated[
        Stated, Stat("initiative dice", 1, MAX_INITIATIVE_DICE, ("init dice",), shown=False)
    ] = None
    wired_reflexes: Annotated[int, Stat("wired reflexes", 0, 3, ("wired",))] = 0
    dermal_plating: Annotated[int, Stat("dermal plating", aliases=("dermal armor", "dermal"))] = 0
    stated_pool: Annotated[Stated, Stat("combat pool", aliases=("pool", "cp"), shown=False)] = None
    skills: dict[str, int]
    bonus_dice: dict[str, int]
    armor: Armor = Armor()
    weapons: tuple[Weapon, ...] = ()
    sight: Sight | None = None
    metatype: str = "human"
    vision: tuple[Vision, ...] = ()
    essence_stated: bool = True
    """A stored sheet that does not say had its Essence from its player."""
    stated_magic: Annotated[Stated, Stat("magic", aliases=("mag", "magic rating"), shown=False)] = (
        None
    )
    spells: tuple[Spell, ...] = ()
    stated_karma: Annotated[
        Stated, Stat("karma", aliases=("karma pool",), shown=False, set_as="karma pool")
    ] = None
    mpcp: Annotated[int, Stat("mpcp", shown=False)] = 0
    rigger: bool = False
    stated_magic_pool: Annotated[Stated, Stat("magic pool", shown=False)] = None
    stated_hacking_pool: Annotated[Stated, Stat("hacking pool", shown=False)] = None
    stated_control_pool: Annotated[Stated, Stat("control pool", shown=False)] = None
    never_surprised: bool = False
    initiative_bonus: Annotated[int, Stat("initiative bonus", -100, shown=False)] = 0
    soak_dice: Annotated[int, Stat("soak dice", -100, aliases=("damage resistance",))] = 0
    pain_tolerance: Annotated[int, Stat("pain tolerance")] = 0
    """The boxes on each track that give no modifier."""
    stun_tolerance: Annotated[int, Stat("stun tolerance")] = 0
    compensated: Annotated[int, Stat("damage compensation")] = 0
    """A track with no more boxes than this gives no modifier."""
    pilot: Annotated[int, Stat("pilot", aliases=("autopilot",))] = 0

    in_play: ClassVar = (*BaseSheet.in_play, "rig")
    conditional: ClassVar = ("attack", "damage", "soak dice", "armor")

    @classmethod
    def stats(cls) -> Stats:
        return STATS

    def rating_called(self, typed: str) -> str | None:
        skill = SKILL_NAMES.exact(typed) or (typed if typed in self.skills else None)
        return _OTHER_RATINGS.get(typed) or super().rating_called(typed) or skill

    def raised(self, rating: str, by: int) -> Self:
        if rating in ("armor", "ballistic", "impact"):
            sides = ("ballistic", "impact") if rating == "armor" else (rating,)
            armor = {side: bounded(getattr(self.armor, side) + by) for side in sides}
            return self.but(armor=self.armor.but(**armor))
        if rating == "reaction":
            return self._with_reaction(self.reaction + by)
        if rating == "quickness alone":
            return self.raised("quickness", by)._with_reaction(self.reaction)
        if rating in TRAITS.attributes:
            return self._with_attribute(rating, bounded(self.attribute(rating) + by, 1))
        if STATS.names.exact(rating):
            return super().raised(rating, by)
        dice = max(self.bonus_dice.get(rating, 0) + by, -self.skills.get(rating, 0))
        return self.but(bonus_dice=self.bonus_dice | {rating: dice})

    def _with_reaction(self, total: int) -> Self:
        more = max(0, total) - self.reaction
        if self.stated_reaction is None:
            return self.but(reaction_bonus=self.reaction_bonus + more)
        return self.but(stated_reaction=self.stated_reaction + more)

    def _with_attribute(self, name: str, rating: int) -> Self:
        """Set an attribute. A stated Reaction or Combat Pool moves as a derived one would."""
        free = self.but(stated_reaction=None, stated_pool=None)
        moved, sheet = free.but(**{name: rating}), self.but(**{name: rating})
        if self.stated_pool is not None:
            sheet = sheet.but(
                stated_pool=bounded(self.stated_pool + moved.combat_pool - free.combat_pool)
            )
        if name == "body":
            sheet = sheet.but(natural_body=self.natural_body or self.body)
        return sheet._with_reaction(self.reaction + moved.reaction - free.reaction)

    @property
    def essence_lost(self) -> float:
        """A troll's first level of dermal plating is its own hide."""
        levels = {
            "wired reflexes": self.wired_reflexes,
            "dermal plating": min(3, self.dermal_plating - (self.metatype == "troll")),
            "smartlink": int(self.sight == "smartlink"),
        }
        costs = (TRAITS.essence[name][level - 1] for name, level in levels.items() if level > 0)
        return super().essence_lost + sum(costs) if self.kind == "person" else 0

    @property
    def person(self) -> bool:
        return self.kind == "person" and not self.force

    @property
    def vehicle(self) -> bool:
        return self.kind == "vehicle"

    @property
    def magic(self) -> int:
        """0 for anyone who is no magician."""
        if self.stated_magic is not None:
            return self.stated_magic
        gifted = self.spells or self.skills.keys() & {"sorcery", "conjuring"}
        return min(6, int(self.essence)) if gifted else 0

    def with_magic_lost(self, earlier_essence: float) -> Self:
        """Lower a stated Magic by the whole points of Essence that have gone since."""
        sheet, lost = self.before_traits(), int(earlier_essence) - int(self.essence)
        if not sheet.stated_magic or lost <= 0:
            return self
        return sheet.but(stated_magic=max(0, sheet.stated_magic - lost)).recounted()

    @property
    def reaction(self) -> int:
        """A stated Reaction already holds the wired reflexes."""
        natural = self.pilot if self.vehicle else (self.quickness + self.intelligence) // 2
        stated = self.stated_reaction
        return (
            natural + 2 * self.wired_reflexes if stated is None else stated
        ) + self.reaction_bonus

    @property
    def initiative_dice(self) -> int:
        return self.stated_dice or 1 + self.wired_reflexes

    @derived
    def combat_pool(self) -> int:
        if self.stated_pool is not None:
            return self.stated_pool
        if self.vehicle:
            return 0
        return max(0, (self.quickness + self.intelligence + self.willpower) // 2 - self.burden)

    @property
    def burden(self) -> int:
        """Return the Combat Pool lost to heavy armor. A stated pool already allows for it."""
        if not self.armor.heavy or self.stated_pool is not None:
            return 0
        return max(0, self.armor.ballistic - self.quickness)

    @derived
    def resistance_dice(self) -> int:
        plating = self.armor.ballistic // 2 if self.vehicle else self.dermal_plating
        return max(0, self.body + plating + self.soak_dice)

    @property
    def eyes(self) -> tuple[Vision, ...]:
        """Cybereyes replace those that the metatype was born with."""
        return self.vision or TRAITS.metatypes[self.metatype]

    def attribute(self, name: str) -> int:
        rating: int = getattr(self, name)
        return rating

    @property
    def bare_hands(self) -> Weapon:
        return next((w for w in self.weapons if w.name.lower() in _BARE_HANDS), UNARMED)

    @derived
    def arms(self) -> tuple[Weapon, ...]:
        """Return the weapons, with bare hands among them."""
        return (*self.weapons, UNARMED) if self.bare_hands is UNARMED else self.weapons

    def skill_for(self, weapon: Weapon) -> str:
        if weapon.skill and weapon.skill in self.skills:
            return weapon.skill
        gunner = weapon.weapon_class.gunnery and "gunnery" in self.skills
        gunner |= self.vehicle and not weapon.melee
        return "gunnery" if gunner else weapon.weapon_class.skill

    def has_smartgun(self, weapon: Weapon) -> bool:
        return bool({self.sight, weapon.sight} & {"smartlink", "smart goggles"})


_ATTRIBUTES = (
    Stat(name, 1, aliases=short, shown=False, always=True, field=name)
    for name, short in TRAITS.attributes.items()
)
STATS = Stats(Sheet, *_ATTRIBUTES)
