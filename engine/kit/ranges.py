"""Reading a range, typed as a band or in metres."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from engine.core.errors import RuleError, UnknownName
from engine.core.names import Names
from engine.core.text import number

B = TypeVar("B", bound=str)
FARTHEST = 99_999


def read(text: str, bands: Iterable[B]) -> int | B:
    """Return metres, rounded up, or one of the bands."""
    if metres := re.fullmatch(
        r"([+-]?[0-9]++)(\.0*+[1-9][0-9]*+)?(?:\.0*+)? ?(?:m|metres?|meters?)?", text.lower()
    ):
        return number(metres[1], "`range` in metres", 0, FARTHEST) + bool(metres[2])
    try:
        return Names.words("range", dict.fromkeys(bands, ())).find(
            text.lower().removesuffix(" range")
        )
    except UnknownName as error:
        raise UnknownName(f"{error} Or give metres, like `25`.") from None


def band_at(distance: int | B, reach: Mapping[B, int], what: str = "That") -> B:
    """Return the band that a distance lies in. `reach` gives the metres at which each ends."""
    if isinstance(distance, str):
        return distance
    if band := next((band for band, most in reach.items() if distance <= most), None):
        return band
    farthest = max(reach.values())
    raise RuleError(f"{what} reaches {farthest} m, not {distance} m. Give a shorter `range`.")


def read_band(text: str, reach: Mapping[B, int], what: str = "That") -> B:
    return band_at(read(text, reach), reach, what)
