"""A character's or opponent's ratings and gear."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from engine.core.limits import MAX_FIGHTERS, MAX_NUMBER, MAX_RATING
from engine.kit.sheets import BaseSheet, bounded
from engine.kit.stats import Stat, Stats
from engine.systems.genesys.gear import Armor, Weapon
from engine.systems.genesys.skills import GOVERNS, SHORT_NAMES, SKILL_NAMES, plain

Kind = Literal["minion", "rival", "nemesis"]
AVERAGE = 2
BASE_THRESHOLD = 10
MAX_RANK = 10
Stated = int | None
TALENTS = (
    "parry",
    "reflect",
    "resolve",
    "dodge",
    "side step",
    "defensive stance",
    "second wind",
    "quick draw",
    "jump up",
)
"""The ranks in these are ratings that the rules ask for by name."""


def _stat(name: str, low: int, high: int, *aliases: str) -> Stat:
    return Stat(name, low, high, aliases, shown=False)


class Sheet(BaseSheet):
    """What is stated as None follows from the rest."""

    kind: Kind | None = None
    size: Annotated[int, _stat("minions", 1, MAX_FIGHTERS, "group size")] = 1
    """How many minions are in the group."""
    characteristics: dict[str, int] = Field(default_factory=dict)
    skills: dict[str, int] = Field(default_factory=dict)
    """For minions, any rank only lists the skill."""
    own_skills: dict[str, str] = Field(default_factory=dict)
    """The characteristic of each skill that the game's list lacks."""
    stated_soak: Annotated[Stated, _stat("soak", 0, MAX_RATING, "soak value")] = None
    stated_wounds: Annotated[
        Stated, _stat("wound threshold", 0, MAX_NUMBER, "wounds", "wound", "wt")
    ] = None
    stated_strain: Annotated[Stated, _stat("strain threshold", 1, MAX_NUMBER, "strain", "st")] = (
        None
    )
    stated_melee_defence: Annotated[
        Stated, _stat("melee defence", 0, MAX_RANK, "melee def", "m def")
    ] = None
    stated_ranged_defence: Annotated[
        Stated, _stat("ranged defence", 0, MAX_RANK, "ranged def", "r def")
    ] = None
    adversary: Annotated[int, Stat("adversary", 0, MAX_RANK)] = 0
    silhouette: Annotated[int, Stat("silhouette", 0, MAX_RANK, ("sil",))] = 1
    armor: Armor | None = None
    weapons: tuple[Weapon, ...] = ()

    in_play: ClassVar = (*BaseSheet.in_play, *TALENTS, "criticals dealt", "criticals suffered")
    conditional: ClassVar = ("attack", "damage", "soak", "criticals dealt")
    conditions: ClassVar = (*BaseSheet.conditions, "small arms", "brawl or melee", "first strike")
    crash_tracks: ClassVar = ("strain", "stun")

    @classmethod
    def stats(cls) -> Stats:
        return STATS

    def rating_called(self, typed: str) -> str | None:
        other = {"armor": "soak", "defence": "defence"}.get(typed)
        own = typed if typed in self.own_skills else None
        return other or super().rating_called(typed) or SKILL_NAMES.exact(plain(typed)) or own

    def raised(self, rating: str, by: int) -> Self:
        if rating == "defence":
            return self.raised("melee defence", by).raised("ranged defence", by)
        if not STATS.names.exact(rating):
            ranks = self.skills | {rating: bounded(self.skills.get(rating, 0) + by, high=MAX_RANK)}
            return self.but(skills={name: rank for name, rank in ranks.items() if rank})
        sheet = super().raised(rating, by)
        # Soak follows Brawn. The thresholds were settled when the character was made.
        if rating == "brawn":
            more = sheet.characteristic(rating) - self.characteristic(rating)
            return sheet.but(
                stated_wounds=self.wound_threshold, stated_soak=bounded(self.soak + more)
            )
        if rating == "willpower" and (self.kind == "nemesis" or self.stated_strain):
            return sheet.but(stated_strain=self.strain_threshold)
        return sheet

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

    @property
    def melee_defence(self) -> int:
        return self.defence(melee=True)

    @property
    def ranged_defence(self) -> int:
        return self.defence(melee=False)

    def defence(self, *, melee: bool) -> int:
        stated = self.stated_melee_defence if melee else self.stated_ranged_defence
        return stated if stated is not None else self.armor.defence if self.armor else 0


_CHARACTERISTICS = (
    Stat(name, 1, MAX_RANK, short, shown=False, usual=AVERAGE, field="characteristics")
    for name, short in SHORT_NAMES.items()
)
STATS = Stats(Sheet, *_CHARACTERISTICS)
