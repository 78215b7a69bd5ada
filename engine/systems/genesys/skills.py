"""Characteristics, and the skills that they govern."""

from engine.core.model import Frozen
from engine.core.names import Names
from engine.kit import tables


class _Table(Frozen):
    characteristics: dict[str, tuple[str, ...]]
    skills: dict[str, tuple[str, ...]]
    other_skills: dict[str, tuple[str, ...]]
    opposed_by: dict[str, str]


_TABLE = tables.load("genesys", "skills", _Table)
CHARACTERISTICS = tuple(_TABLE.characteristics)
GOVERNS = {skill: name for name, skills in _TABLE.skills.items() for skill in skills}
OTHER_SKILLS = {skill: name for name, skills in _TABLE.other_skills.items() for skill in skills}
OPPOSED_BY = _TABLE.opposed_by
CLOSE_COMBAT = ("brawl", "melee", "melee light", "melee heavy")
COMBAT = (*CLOSE_COMBAT, "ranged", "ranged light", "ranged heavy", "gunnery")

SHORT_NAMES = _TABLE.characteristics
CHARACTERISTIC_NAMES = Names.words("characteristic", SHORT_NAMES)
SKILL_NAMES = Names.of("skill", ((skill, skill) for skill in GOVERNS))


def plain(name: str) -> str:
    """`Ranged (Light)` and `Ranged: Light` are `ranged light`."""
    return " ".join(name.lower().translate(str.maketrans("()[]:", "     ")).split())
