"""A character sheet, and the ratings that follow from it."""

from typing import Annotated, Literal

from engine.core.model import Frozen
from engine.kit import tables
from engine.kit.sheets import BaseSheet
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
    metatypes: dict[str, tuple[Vision, ...]]


TRAITS = tables.load("sr2", "traits", _Traits)

MAX_INITIATIVE_DICE = 10
_BARE_HANDS = ("unarmed", "unarmed strike")
Stated = int | None
"""None leaves it to follow from the rest of the sheet."""


class Sheet(BaseSheet):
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
    essence: float = 6.0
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

    @property
    def magic(self) -> int:
        """0 for anyone who is no magician."""
        if self.stated_magic is not None:
            return self.stated_magic
        return int(self.essence) if self.spells or "sorcery" in self.skills else 0

    @property
    def reaction(self) -> int:
        """A stated Reaction already holds the wired reflexes."""
        natural = (self.quickness + self.intelligence) // 2
        stated = self.stated_reaction
        return (
            natural + 2 * self.wired_reflexes if stated is None else stated
        ) + self.reaction_bonus

    @property
    def initiative_dice(self) -> int:
        return self.stated_dice or 1 + self.wired_reflexes

    @property
    def combat_pool(self) -> int:
        if self.stated_pool is not None:
            return self.stated_pool
        return max(0, (self.quickness + self.intelligence + self.willpower) // 2 - self.burden)

    @property
    def burden(self) -> int:
        """Return the Combat Pool lost to heavy armor. A stated pool already allows for it."""
        if not self.armor.heavy or self.stated_pool is not None:
            return 0
        return max(0, self.armor.ballistic - self.quickness)

    @property
    def resistance_dice(self) -> int:
        return self.body + self.dermal_plating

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

    @property
    def arms(self) -> tuple[Weapon, ...]:
        """Return the weapons, with bare hands among them."""
        return (*self.weapons, UNARMED) if self.bare_hands is UNARMED else self.weapons

    def skill_for(self, weapon: Weapon) -> str:
        if weapon.skill and weapon.skill in self.skills:
            return weapon.skill
        gunner = weapon.weapon_class.gunnery and "gunnery" in self.skills
        return "gunnery" if gunner else weapon.weapon_class.skill

    def has_smartgun(self, weapon: Weapon) -> bool:
        return bool({self.sight, weapon.sight} & {"smartlink", "smart goggles"})


_ATTRIBUTES = (
    Stat(name, 1, aliases=short, shown=False, always=True, field=name)
    for name, short in TRAITS.attributes.items()
)
STATS = Stats(Sheet, *_ATTRIBUTES)
