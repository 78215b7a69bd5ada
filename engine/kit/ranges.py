"""Reading a range, typed as a band or in metres."""

import re
from collections.abc import Mapping
from typing import TypeVar

from engine.core.errors import RuleError
from engine.core.names import Names
from engine.core.text import number

B = TypeVar("B", bound=str)
FARTHEST = 99_999


def read_band(text: str, reach: Mapping[B, int], what: str = "That") -> B:
    """`reach` gives the metres at which each band ends."""
    if metres := re.fullmatch(
        r"([+-]?[0-9]+)(\.0*[1-9][0-9]*)?(?:\.0*)? ?(?:m|metres?|meters?)?", text.lower()
    ):
        length = number(metres[1], "`range` in metres", 0, FARTHEST) + bool(metres[2])
        if band := next((band for band, most in reach.items() if length <= most), None):
            return band
        raise RuleError(f"{what} reaches {max(reach.values())} m, not {length}.")
    return Names.of("range", ((band, band) for band in reach)).find(text.removesuffix(" range"))
