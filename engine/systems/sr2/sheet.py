"""A character sheet, and the ratings that follow from it."""

from typing import Literal

from engine.core.model import Frozen
from engine.core.names import Names
from engine.kit import tables
from engine.systems.sr2.gear import Armor, Sight, Weapon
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

ATTRIBUTES: Names[str] = Names("attribute")
for _name, _short in TRAITS.attributes.items():
    ATTRIBUTES.add(_name, _name, _short)


class Sheet(Frozen):
    body: int = 3
    natural_body: int | None = None
    """The 4 of `body 4 (6)`; None where Body is not augmented."""
    quickness: int = 3
    strength: int = 3
    charisma: int = 3
    intelligence: int = 3
    willpower: int = 3
    stated_reaction: int | None = None
    reaction_bonus: int = 0
    wired_reflexes: int = 0
    stated_dice: int | None = None
    stated_pool: int | None = None
    dermal_plating: int = 0
    skills: dict[str, int]
    bonus_dice: dict[str, int]
    armor: Armor = Armor()
    weapons: tuple[Weapon, ...] = ()
    sight: Sight | None = None
    metatype: str = "human"
    vision: tuple[Vision, ...] = ()
    essence: float = 6.0
    stated_magic: int | None = None
    spells: tuple[Spell, ...] = ()
    stated_karma: int | None = None
    mpcp: int = 0
    rigger: bool = False
    stated_magic_pool: int | None = None
    stated_hacking_pool: int | None = None
    stated_control_pool: int | None = None
    never_surprised: bool = False
    notes: tuple[str, ...] = ()
    """Entries that are kept as typed and play no part in a fight."""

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

    def skill_for(self, weapon: Weapon) -> str:
        gunner = weapon.weapon_class.gunnery and "gunnery" in self.skills
        return "gunnery" if gunner else weapon.weapon_class.skill

    def has_smartgun(self, weapon: Weapon) -> bool:
        return bool({self.sight, weapon.sight} & {"smartlink", "smart goggles"})
