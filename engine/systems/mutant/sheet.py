"""A fighter's ratings and weapons."""

from typing import Literal, get_args

from pydantic import Field

from engine.core.dice import Sum
from engine.core.model import Frozen
from engine.core.names import Names
from engine.systems.mutant.body import DEFAULT_BP, Part

Mode = Literal["single", "burst", "full automatic", "volley", "spray"]
MODES: tuple[Mode, ...] = get_args(Mode)
MODE_NAMES: Names[Mode] = Names("mode")
MODE_SPELLINGS: dict[Mode, list[str]] = {
    "single": ["single shot", "single round", "single-round", "ss", "sa"],
    "burst": ["bf"],
    "full automatic": ["full auto", "full-auto", "fullauto", "auto", "fa"],
    "volley": ["rapid volley", "rapid"],
    "spray": ["area spray", "area"],
}
for _mode, _spellings in MODE_SPELLINGS.items():
    MODE_NAMES.add(_mode, _mode, _spellings)


class Weapon(Frozen):
    name: str
    damage: Sum
    skill: str
    melee: bool = False
    two_handed: bool = False
    ammo: int | None = None
    """None if it is not counted."""
    modes: tuple[Mode, ...] = ("single",)


UNARMED = Weapon(
    name="Unarmed", damage=Sum(count=1, sides=3, bonus=0), skill="brawling", melee=True
)


class Sheet(Frozen):
    initiative: int = 0
    actions: int = 3
    movement: int = 3
    damage_bonus: int = 0
    mst: int = 10
    avoid: int = 5
    parry: int = 5
    hand: Part = "right arm"
    skills: dict[str, int] = Field(default_factory=dict)
    bp: dict[Part, int] = Field(default_factory=DEFAULT_BP.copy)
    av: dict[Part, int] = Field(default_factory=dict)
    weapons: tuple[Weapon, ...] = ()

    def skill(self, name: str) -> int:
        """`handgun` serves for `handguns`."""
        stem = name.removesuffix("s")
        return self.skills.get(name) or self.skills.get(stem) or self.skills.get(f"{stem}s", 0)

    def automatic(self, weapon: Weapon) -> tuple[str, int]:
        """The Automatic skill that names this kind of weapon, or else the sheet's first."""
        known = [name for name in self.skills if "auto" in name]
        kind = "heavy" if "heavy" in weapon.skill else weapon.skill.removesuffix("s")
        fitting = [name for name in known if kind in name] or [n for n in known if "heavy" not in n]
        name = next(iter(fitting or known), "automatic")
        return name, self.skills.get(name, 0)
