"""Weapons, their qualities, and armor."""

from typing import Literal, get_args

from pydantic import Field

from engine.core.content import Table, by_name
from engine.core.model import Frozen
from engine.core.names import Names
from engine.kit import tables
from engine.systems.genesys.skills import CLOSE_COMBAT

Band = Literal["engaged", "short", "medium", "long", "extreme"]
BANDS: tuple[Band, ...] = get_args(Band)
BAND_NAMES = Names.words("range", {b: ["melee"] if b == "engaged" else [] for b in BANDS})

Unrated = Literal[
    "auto-fire",
    "inferior",
    "knockdown",
    "reinforced",
    "stun damage",
    "stun setting",
    "sunder",
    "superior",
]
Quality = Literal[
    Unrated,
    "accurate",
    "blast",
    "breach",
    "burn",
    "concussive",
    "cumbersome",
    "defensive",
    "deflection",
    "disorient",
    "ensnare",
    "guided",
    "inaccurate",
    "limited ammo",
    "linked",
    "pierce",
    "prepare",
    "slow-firing",
    "stun",
    "unwieldy",
    "vicious",
]
UNRATED: tuple[Quality, ...] = get_args(Unrated)
QUALITIES: Names[Quality] = Names.of("quality", ((name, name) for name in get_args(Quality)))

WEAR = ("undamaged", "minor damage", "moderate damage", "major damage", "destroyed")
MINOR, MODERATE, MAJOR, DESTROYED = range(1, 5)


class Weapon(Frozen):
    name: str
    skill: str
    damage: int
    adds_brawn: bool = False
    crit: int | None
    """None if only a Triumph can cause one."""
    range: Band
    two_handed: bool = False
    qualities: dict[Quality, int] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """Its qualities and rules that the bot does not run."""

    @property
    def melee(self) -> bool:
        return self.skill in CLOSE_COMBAT or self.range == "engaged"

    def rating(self, quality: Quality) -> int:
        return self.qualities.get(quality, 0)


UNARMED = Weapon(
    name="Unarmed",
    skill="brawl",
    damage=0,
    adds_brawn=True,
    crit=5,
    range="engaged",
    qualities={"knockdown": 1, "stun setting": 1},
)


class Armor(Frozen):
    name: str
    defence: int
    soak: int
    reinforced: bool = False


class _Stock(Frozen):
    weapons: tuple[str, ...]
    armor: tuple[Armor, ...]


STOCK = tables.lazy("genesys", "gear", _Stock)
ARMORS = Table("armor", lambda: by_name(STOCK.armor), any_word=True)
