"""The ratings and gear of a person, a vehicle or a barrier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, Literal, Self, cast

from pydantic import Field

from engine.core.limits import MAX_RATING
from engine.core.model import Frozen, derived
from engine.core.names import Names
from engine.kit import tables
from engine.kit.sheets import AugmentedSheet, BaseSheet, bounded
from engine.kit.stats import Stat, Stats
from engine.systems.sr4.gear import UNARMED, Weapon
from engine.systems.sr4.spells import Spell

Vision = Literal["low-light", "thermographic"]


class _Traits(Frozen):
    metatypes: dict[str, tuple[Vision, ...]]
    attributes: dict[str, tuple[str, ...]]
    skills: dict[str, tuple[str, ...]]
    groups: dict[str, tuple[str, ...]]


TRAITS = tables.load("sr4", "traits", _Traits)
LINKED = {skill: attribute for attribute, skills in TRAITS.skills.items() for skill in skills}
ATTRIBUTE_NAMES = Names.words("attribute", TRAITS.attributes)
_OTHER_NAMES = {
    "unarmed combat": ["unarmed"],
    "throwing weapons": ["throwing", "thrown weapons"],
    "pilot ground craft": ["driving", "drive", "pilot", "car"],
}
SKILL_NAMES = Names.words(
    "skill", {name: [name.removesuffix("s"), *_OTHER_NAMES.get(name, ())] for name in LINKED}
)
MOST_PASSES = 4
_ARMOR = ("armor", "ballistic", "impact")
SPECIALISED = 2
_PASSES = Stat(
    "passes", 1, MOST_PASSES, ("ip", "ips", "initiative passes", "pass"), shown=False, always=True
)
_INITIATIVE = Stat("initiative", 1, aliases=("init", "ini"), shown=False)


class Sheet(AugmentedSheet):
    kind: Literal["person", "vehicle", "barrier"] = "person"
    attributes: dict[str, int] = Field(default_factory=dict)
    skills: dict[str, int] = Field(default_factory=dict)
    bonus_dice: dict[str, int] = Field(default_factory=dict)
    own_skills: dict[str, str] = Field(default_factory=dict)
    """The attribute of each skill that the game's list lacks."""
    specialisations: dict[str, str] = Field(default_factory=dict)
    """By skill. Each is worth two dice where it applies."""
    passes: Annotated[int, _PASSES] = 1
    stated_initiative: Annotated[int | None, _INITIATIVE] = None
    extra_boxes: Annotated[int, Stat("extra boxes")] = 0
    extra_stun_boxes: Annotated[int, Stat("extra stun boxes")] = 0
    extra_overflow: Annotated[int, Stat("extra overflow")] = 0
    soak_dice: Annotated[int, Stat("soak dice", -MAX_RATING, aliases=("damage resistance",))] = 0
    """Rolled beside Body and armor."""
    pain_tolerance: Annotated[int, Stat("pain tolerance", aliases=("high pain tolerance",))] = 0
    """The boxes on each track that cost no dice."""
    wound_step: Annotated[int, Stat("wound step", 1)] = 3
    """The boxes that cost a die."""
    hardened: Annotated[int, Stat("hardened armor", aliases=("hardened armour",))] = 0
    """It adds to the armor, and stops a hit that does not beat it."""
    extra_reach: Annotated[int, Stat("extra reach")] = 0
    structure: int = 0
    """A barrier's rating."""
    metatype: str = "human"
    vision: tuple[Vision, ...] = ()
    smartlink: bool = False
    armor: tuple[int, int] = (0, 0)
    """Ballistic and Impact."""
    weapons: tuple[Weapon, ...] = ()
    stated_magic: Annotated[int | None, Stat("magic", aliases=("mag",), shown=False)] = None
    tradition: Literal["hermetic", "shamanic"] | None = None
    spells: tuple[Spell, ...] = ()
    rigger: bool = False
    critter: bool = False
    """It fights without a skill, at no penalty."""
    pilot: Annotated[int, Stat("pilot rating")] = 0
    """A vehicle that has one acts by itself."""
    targeting: Annotated[int, Stat("targeting")] = 0
    sensor: Annotated[int, Stat("sensor", aliases=("sensors",))] = 0
    stated_response: Annotated[int | None, Stat("response")] = None

    in_play: ClassVar = (*BaseSheet.in_play, "defence")
    conditional: ClassVar = ("attack", "damage", "defence", "soak dice", "armor")

    @classmethod
    def stats(cls) -> Stats:
        return STATS

    def rating_called(self, typed: str) -> str | None:
        other = {"soak": "soak dice"}.get(
            typed, typed if typed in (*_ARMOR, *self.own_skills) else None
        )
        return other or super().rating_called(typed) or SKILL_NAMES.exact(typed)

    def raised(self, rating: str, by: int) -> Self:
        if rating in _ARMOR:
            both = zip(_ARMOR[1:], self.armor, strict=True)
            return self.but(
                armor=tuple(bounded(n + by) if rating in (side, "armor") else n for side, n in both)
            )
        if not STATS.names.exact(rating):
            return self.but(
                bonus_dice=self.bonus_dice | {rating: self.bonus_dice.get(rating, 0) + by}
            )
        sheet = super().raised(rating, by)
        if rating in ("reaction", "intuition") and self.stated_initiative:
            return sheet.but(stated_initiative=bounded(self.stated_initiative + by, 1))
        return sheet

    def attribute(self, name: str) -> int:
        return (
            self.magic if name == "magic" else self.attributes.get(name, 1 if name == "edge" else 3)
        )

    @property
    def magic(self) -> int:
        """Unless it is stated, it is the whole Essence of anyone with spells or magic skills."""
        if self.stated_magic is not None:
            return self.stated_magic
        gifted = self.spells or self.skills.keys() & TRAITS.skills["magic"]
        return min(6, int(self.essence)) if gifted else 0

    def with_magic_lost(self, earlier_essence: float) -> Self:
        """Lower a stated Magic by the whole points of Essence that have gone since."""
        sheet, lost = self.before_traits(), int(earlier_essence) - int(self.essence)
        if not sheet.stated_magic or lost <= 0:
            return self
        return sheet.but(stated_magic=max(0, sheet.stated_magic - lost)).recounted()

    @property
    def drain_attribute(self) -> str:
        by_tradition = {"hermetic": "logic", "shamanic": "charisma"}.get(self.tradition or "")
        return by_tradition or max(("logic", "charisma"), key=self.attribute)

    @property
    def response(self) -> int:
        return self.pilot if self.stated_response is None else self.stated_response

    def linked(self, skill: str) -> str:
        return self.own_skills.get(skill) or LINKED[skill]

    @property
    def body(self) -> int:
        return self.attribute("body")

    @derived
    def initiative(self) -> int:
        if self.kind == "vehicle":
            return self.stated_initiative or self.pilot + self.response
        return self.stated_initiative or self.attribute("reaction") + self.attribute("intuition")

    @derived
    def physical_boxes(self) -> int:
        return self.structure or 8 + (self.body + 1) // 2 + self.extra_boxes

    @derived
    def stun_boxes(self) -> int:
        return 8 + (self.attribute("willpower") + 1) // 2 + self.extra_stun_boxes

    @derived
    def overflow(self) -> int:
        return self.body + self.extra_overflow

    @property
    def total_armor(self) -> tuple[int, int]:
        return self.armor[0] + self.hardened, self.armor[1] + self.hardened

    @property
    def reach(self) -> int:
        return self.extra_reach + (self.metatype == "troll")

    @derived
    def bare_hands(self) -> Weapon:
        return next((weapon for weapon in self.weapons if weapon.bare_hands), UNARMED)

    @property
    def eyes(self) -> set[Vision]:
        return {*self.vision, *TRAITS.metatypes[self.metatype]}

    @derived
    def encumbered(self) -> bool:
        """Tell whether the worn armor is too much. What traits add is not worn."""
        worn = cast(Sequence[int], self.natural.get("armor", self.armor))
        return self.kind == "person" and max(worn) > self.body + self.attribute("strength")


def _attribute(name: str, aliases: tuple[str, ...]) -> Stat:
    stat = Stat(name, 1, aliases=aliases, shown=False, usual=3, field="attributes")
    return replace(stat, low=0, usual=1, set_as="edge rating") if name == "edge" else stat


STATS = Stats(Sheet, *(_attribute(*each) for each in TRAITS.attributes.items()))
