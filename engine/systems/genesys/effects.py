"""The tables of passing effects and of critical injuries."""

from typing import Literal

from pydantic import Field

from engine.core.content import Table, by_name
from engine.core.model import Frozen
from engine.kit import tables
from engine.systems.genesys.dice import Change

State = Literal[
    "staggered",
    "immobilised",
    "disoriented",
    "acts last",
    "no free manoeuvre",
    "no boost",
    "no strain",
    "no defence",
    "costly actions",
    "bleeding",
    "ignores surroundings",
]
Lasts = Literal["check", "action", "turns", "ticks", "turn start", "round"]
Consequence = Literal[
    "drop",
    "story point",
    "prone",
    "repeat",
    "break limb",
    "lose limb",
    "weaken",
    "scar",
    "doom",
    "kill",
]


class Rule(Frozen):
    """What something does to a fighter for as long as it lasts."""

    dice: dict[Change, int] = Field(default_factory=dict)
    on: tuple[str, ...] = ()
    """The characteristics or skills whose checks get the dice, or `combat`; if none, all."""
    states: tuple[State, ...] = ()
    melee_defence: int = 0
    ranged_defence: int = 0


class Passing(Rule):
    lasts: Lasts


class Critical(Frozen):
    up_to: int
    severity: int
    """The purple dice to heal it."""
    name: str
    text: str
    strain: int = 0
    effect: str | None = None
    does: Consequence | None = None
    lasting: Rule = Rule()
    also: Rule = Rule()


class _Effects(Frozen):
    effects: dict[str, Passing]


class _Criticals(Frozen):
    characteristics: tuple[str, ...]
    criticals: tuple[Critical, ...]


TABLE = tables.lazy("genesys", "criticals", _Criticals)
EFFECTS = Table("effect", lambda: tables.load("genesys", "effects", _Effects).effects)
CRITICALS = Table("critical injury", lambda: by_name(TABLE.criticals), any_word=True)


def critical_at(total: int) -> Critical:
    return next((row for row in TABLE.criticals if total <= row.up_to), TABLE.criticals[-1])
