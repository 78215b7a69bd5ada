"""The ratings and gear of a person, a vehicle or a barrier."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from engine.core.model import Frozen
from engine.core.names import Names
from engine.kit import tables
from engine.kit.stats import Stat, Stats
from engine.systems.sr4.gear import Weapon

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
_PASSES = Stat(
    "passes", 1, MOST_PASSES, ("ip", "ips", "initiative passes", "pass"), shown=False, always=True
)
_INITIATIVE = Stat("initiative", 1, aliases=("init", "ini"), shown=False)


class Sheet(Frozen):
    kind: Literal["person", "vehicle", "barrier"] = "person"
    attributes: dict[str, int] = Field(default_factory=dict)
    skills: dict[str, int] = Field(default_factory=dict)
    bonus_dice: dict[str, int] = Field(default_factory=dict)
    own_skills: dict[str, str] = Field(default_factory=dict)
    """The attribute of each skill that the game's list lacks."""
    passes: Annotated[int, _PASSES] = 1
    stated_initiative: Annotated[int | None, _INITIATIVE] = None
    extra_boxes: Annotated[int, Stat("extra boxes")] = 0
    structure: int = 0
    """A barrier's rating."""
    metatype: str = "human"
    vision: tuple[Vision, ...] = ()
    smartlink: bool = False
    armor: tuple[int, int] = (0, 0)
    """Ballistic and Impact."""
    weapons: tuple[Weapon, ...] = ()
    notes: tuple[str, ...] = ()

    def attribute(self, name: str) -> int:
        return self.attributes.get(name, 1 if name == "edge" else 3)

    def linked(self, skill: str) -> str:
        return self.own_skills.get(skill) or LINKED[skill]

    @property
    def body(self) -> int:
        return self.attribute("body")

    @property
    def initiative(self) -> int:
        return self.stated_initiative or self.attribute("reaction") + self.attribute("intuition")

    @property
    def physical_boxes(self) -> int:
        return self.structure or 8 + (self.body + 1) // 2 + self.extra_boxes

    @property
    def stun_boxes(self) -> int:
        return 8 + (self.attribute("willpower") + 1) // 2

    @property
    def eyes(self) -> set[Vision]:
        return {*self.vision, *TRAITS.metatypes[self.metatype]}

    @property
    def encumbered(self) -> bool:
        return self.kind == "person" and max(self.armor) > self.body + self.attribute("strength")


def _attribute(name: str, aliases: tuple[str, ...]) -> Stat:
    stat = Stat(name, 1, aliases=aliases, shown=False, field="attributes")
    return replace(stat, low=0, set_as="edge rating") if name == "edge" else stat


STATS = Stats(Sheet, *(_attribute(*each) for each in TRAITS.attributes.items()))
