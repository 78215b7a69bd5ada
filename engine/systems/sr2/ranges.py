"""Range bands and their target numbers."""

from functools import lru_cache

from engine.kit import ranges
from engine.systems.sr2.dice import Term
from engine.systems.sr2.gear import Weapon

BANDS = {"short": 4, "medium": 5, "long": 6, "extreme": 9}


def read(text: str) -> int | str:
    """Return metres, or a band."""
    return ranges.read(text, BANDS)


def base_term(gun: Weapon, strength: int, distance: int | str, magnification: int) -> Term:
    """Magnification brings the target that many bands nearer."""
    return _base_term(gun.name, gun.ranges(strength), distance, magnification)


@lru_cache(maxsize=512)
def _base_term(gun: str, metres: tuple[int, ...], distance: int | str, magnification: int) -> Term:
    bands, reach = list(BANDS), dict(zip(BANDS, metres, strict=False))
    band = bands.index(ranges.band_at(distance, reach, f"The {gun}"))
    seen = bands[max(0, band - magnification)]
    label = bands[band] if isinstance(distance, str) else f"{bands[band]} ({distance} m)"
    if seen != bands[band]:
        return Term(label=f"{label} scoped to {seen}", value=BANDS[seen])
    return Term(label=label, value=BANDS[seen], plain_to_see=True)
