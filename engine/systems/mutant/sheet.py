"""A fighter's ratings and weapons."""

import re
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import Field

from engine.core.dice import Sum
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names
from engine.kit.sheets import BaseSheet, bounded
from engine.kit.stats import Stat, Stats
from engine.systems.mutant.body import DEFAULT_BP, PART_SETS, Part

Mode = Literal["single", "burst", "full automatic", "volley", "spray"]
MODES: tuple[Mode, ...] = get_args(Mode)
MODE_SPELLINGS: dict[Mode, list[str]] = {
    "single": ["single shot", "single round", "single-round", "ss", "sa"],
    "burst": ["bf"],
    "full automatic": ["full auto", "full-auto", "fullauto", "auto", "fa"],
    "volley": ["rapid volley", "rapid"],
    "spray": ["area spray", "area"],
}
MODE_NAMES = Names.words("mode", MODE_SPELLINGS)
MOST_ACTIONS = 20
BY_PART = re.compile(r"(av|bp|armou?r)\b ?(.*)|(.+) (av|bp|armou?r)")
_WEAPON_SKILLS = (
    "handguns",
    "rifles",
    "melee",
    "brawling",
    "automatic",
    "heavy automatic",
    "heavy weapons",
)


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


def _stat(name: str, low: int, *aliases: str, high: int = MAX_RATING) -> Stat:
    return Stat(name, low, high, aliases, shown=False, always=True)


class Sheet(BaseSheet):
    initiative: Annotated[
        int, _stat("initiative bonus", -MAX_RATING, "initiative", "init", "ib")
    ] = 0
    actions: Annotated[
        int, _stat("actions", 1, "action", "actions per round", high=MOST_ACTIONS)
    ] = 3
    movement: Annotated[int, _stat("movement", 0, "move", "movement allowance", "mv")] = 3
    damage_bonus: Annotated[int, _stat("damage bonus", -MAX_RATING, "melee damage bonus", "db")] = 0
    mst: Annotated[int, _stat("mst", 0, "mental strength")] = 10
    avoid: Annotated[int, _stat("avoid", 0)] = 5
    parry: Annotated[int, _stat("parry", 0)] = 5
    hand: Part = "right arm"
    skills: dict[str, int] = Field(default_factory=dict)
    bp: dict[Part, int] = Field(default_factory=DEFAULT_BP.copy)
    av: dict[Part, int] = Field(default_factory=dict)
    weapons: tuple[Weapon, ...] = ()

    conditional: ClassVar = ("attack", "damage")
    crash_tracks: ClassVar = ()

    @classmethod
    def stats(cls) -> Stats:
        return STATS

    def rating_called(self, typed: str) -> str | None:
        if (found := BY_PART.fullmatch(typed)) and PART_SETS.exact(
            parts := found[2] or found[3] or "all"
        ):
            what = "bp" if "bp" in (found[1], found[4]) else "armor"
            return what if parts == "all" else f"{what} {parts}"
        name = typed.removeprefix("skill ")
        known = name in (*self.skills, *_WEAPON_SKILLS)
        return super().rating_called(typed) or (name if known else typed if name != typed else None)

    def raised(self, rating: str, by: int) -> Self:
        if found := BY_PART.fullmatch(rating):
            what = "bp" if found[1] == "bp" else "av"
            old, parts = getattr(self, what), PART_SETS.find(found[2] or "all")
            return self.but(
                **{what: old | {p: bounded(old.get(p, 0) + by, int(what == "bp")) for p in parts}}
            )
        if STATS.names.exact(rating):
            return super().raised(rating, by)
        name = rating.removeprefix("skill ")
        skills = self.skills | {name: bounded(self.skill(name) + by)}
        return self.but(skills={skill: n for skill, n in skills.items() if n})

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


STATS = Stats(Sheet)
