"""The seven body parts, where a hit lands, and how a body is drawn."""

from collections.abc import Mapping
from typing import Literal, get_args

from engine.core.names import Names

Part = Literal["head", "chest", "stomach", "left arm", "right arm", "left leg", "right leg"]
PARTS: tuple[Part, ...] = get_args(Part)
VITAL: tuple[Part, ...] = ("head", "chest", "stomach")
ARMS: tuple[Part, ...] = ("left arm", "right arm")
LEGS: tuple[Part, ...] = ("left leg", "right leg")
DEFAULT_BP: dict[Part, int] = dict(zip(PARTS, (3, 7, 6, 6, 6, 7, 7), strict=True))

# The highest d20 for each part: in close combat, and from a missile.
_LOCATIONS: dict[Part, tuple[int, int]] = {
    "left leg": (3, 3),
    "right leg": (6, 6),
    "left arm": (9, 8),
    "right arm": (12, 10),
    "stomach": (15, 14),
    "chest": (18, 19),
    "head": (20, 20),
}

# Each row of the figure, by the part that is named beside it. Its left is the reader's left.
_FIGURE: dict[Part, str] = {
    "head": "..H..",
    "chest": "LLCRR",
    "left arm": "L.C.R",
    "right arm": "L.S.R",
    "stomach": "..S..",
    "left leg": ".l.r.",
    "right leg": ".l.r.",
}
_DRAWN_AS = dict(zip("HCSLRlr", PARTS, strict=True))
_BLANK = "▪️"

PART_NAMES: Names[Part] = Names("body part")
PART_SETS: Names[tuple[Part, ...]] = Names("body part")
for _part in PARTS:
    _short = [f"{_part[0]} {_part.split()[1]}"] if " " in _part else []
    _short += {"stomach": ["belly", "abdomen"]}.get(_part, [])
    PART_NAMES.add(_part, _part, _short)
    PART_SETS.add(_part, (_part,), _short)
PART_SETS.add("arms", ARMS, ["arm"])
PART_SETS.add("legs", LEGS, ["leg"])
PART_SETS.add("torso", ("chest", "stomach"))
PART_SETS.add("all", PARTS, [""])


def location(roll: int, *, melee: bool) -> Part:
    return next((part for part, tops in _LOCATIONS.items() if roll <= tops[not melee]), "head")


def figure(squares: Mapping[Part, str]) -> dict[Part, str]:
    """Draw a body from each part's square. Return its rows, by the part to name beside each."""
    return {
        part: "".join(squares[_DRAWN_AS[cell]] if cell in _DRAWN_AS else _BLANK for cell in row)
        for part, row in _FIGURE.items()
    }
