"""A character's or opponent's ratings and gear."""

from typing import Literal

from pydantic import Field

from engine.core.model import Frozen
from engine.systems.genesys.gear import Armor, Weapon
from engine.systems.genesys.skills import GOVERNS

Kind = Literal["minion", "rival", "nemesis"]
AVERAGE = 2
BASE_THRESHOLD = 10


class Sheet(Frozen):
    """What is stated as None follows from the rest."""

    kind: Kind | None = None
    size: int = 1
    """How many minions are in the group."""
    characteristics: dict[str, int] = Field(default_factory=dict)
    skills: dict[str, int] = Field(default_factory=dict)
    """For minions, any rank only lists the skill."""
    own_skills: dict[str, str] = Field(default_factory=dict)
    """The characteristic of each skill that the game's list lacks."""
    stated_soak: int | None = None
    stated_wounds: int | None = None
    stated_strain: int | None = None
    stated_melee_defence: int | None = None
    stated_ranged_defence: int | None = None
    adversary: int = 0
    silhouette: int = 1
    armor: Armor | None = None
    weapons: tuple[Weapon, ...] = ()

    def as_player(self) -> "Sheet":
        """Return the sheet without what only an NPC can be."""
        return self.but(kind=None, size=1) if self.kind or self.size > 1 else self

    def characteristic(self, name: str) -> int:
        return self.characteristics.get(name, AVERAGE)

    def governs(self, skill: str) -> str:
        """A bare characteristic governs itself."""
        return self.own_skills.get(skill) or GOVERNS.get(skill, skill)

    @property
    def soak(self) -> int:
        if self.stated_soak is not None:
            return self.stated_soak
        return self.characteristic("brawn") + (self.armor.soak if self.armor else 0)

    @property
    def wound_threshold(self) -> int:
        if self.stated_wounds is not None:
            return self.stated_wounds
        return BASE_THRESHOLD + self.characteristic("brawn")

    @property
    def strain_threshold(self) -> int:
        return self.stated_strain or BASE_THRESHOLD + self.characteristic("willpower")

    def defence(self, *, melee: bool) -> int:
        stated = self.stated_melee_defence if melee else self.stated_ranged_defence
        return stated if stated is not None else self.armor.defence if self.armor else 0
