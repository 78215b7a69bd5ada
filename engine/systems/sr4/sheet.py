"""The ratings and gear of a person, a vehicle or a barrier."""

from typing import Literal

from pydantic import Field

from engine.core.model import Frozen
from engine.core.names import Names
from engine.kit import tables
from engine.systems.sr4.gear import Weapon

Vision = Literal["low-light", "thermographic"]


class _Traits(Frozen):
    metatypes: dict[str, tuple[Vision, ...]]
    attributes: dict[str, tuple[str, ...]]
    skills: dict[str, tuple[str, ...]]
    groups: dict[str, tuple[str, ...]]


TRAITS = tables.load("sr4", "traits", _Traits)
LINKED = {skill: attribute for attribute, skills in TRAITS.skills.items() for skill in skills}
ATTRIBUTE_NAMES: Names[str] = Names("attribute")
for _name, _aliases in TRAITS.attributes.items():
    ATTRIBUTE_NAMES.add(_name, _name, _aliases)
SKILL_NAMES: Names[str] = Names("skill")
for _name in LINKED:
    SKILL_NAMES.add(_name, _name, [_name.removesuffix("s")])
SKILL_NAMES.add("unarmed combat", "unarmed combat", ["unarmed"])
SKILL_NAMES.add("throwing weapons", "throwing weapons", ["throwing", "thrown weapons"])
SKILL_NAMES.add("pilot ground craft", "pilot ground craft", ["driving", "drive", "pilot", "car"])


class Sheet(Frozen):
    kind: Literal["person", "vehicle", "barrier"] = "person"
    attributes: dict[str, int] = Field(default_factory=dict)
    skills: dict[str, int] = Field(default_factory=dict)
    bonus_dice: dict[str, int] = Field(default_factory=dict)
    own_skills: dict[str, str] = Field(default_factory=dict)
    """The attribute of each skill that the game's list lacks."""
    passes: int = 1
    stated_initiative: int | None = None
    extra_boxes: int = 0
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
