"""Range bands and their target numbers."""

import math
import re

from engine.core.errors import RuleError
from engine.core.names import Names
from engine.core.text import quote
from engine.systems.sr2.dice import Term
from engine.systems.sr2.gear import Weapon

BANDS = {"short": 4, "medium": 5, "long": 6, "extreme": 9}
_NAMES = Names.of("range", ((band, band) for band in BANDS))


def read(text: str) -> int | str:
    """Metres, or a band."""
    if metres := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) ?(m|met(?:re|er)s?)?", text.lower()):
        return math.ceil(float(metres[1]))
    try:
        return _NAMES.find(text)
    except RuleError:
        raise RuleError(
            f"{quote(text)} is not a range. Give short, medium, long or extreme, or metres: `25`."
        ) from None


def base_term(gun: Weapon, strength: int, distance: int | str, magnification: int) -> Term:
    """Magnification brings the target that many bands nearer."""
    bands = list(BANDS)
    band = bands.index(distance) if isinstance(distance, str) else _band(gun, strength, distance)
    seen = bands[max(0, band - magnification)]
    label = bands[band] if isinstance(distance, str) else f"{bands[band]} ({distance} m)"
    if seen != bands[band]:
        return Term(label=f"{label} scoped to {seen}", value=BANDS[seen])
    return Term(label=label, value=BANDS[seen], plain_to_see=True)


def _band(gun: Weapon, strength: int, metres: int) -> int:
    kind = gun.weapon_class
    bounds = [bound * (strength if kind.by_strength else 1) for bound in kind.bands]
    if metres > bounds[-1]:
        raise RuleError(
            f"The {gun.name} reaches {bounds[-1]} m, not {metres} m. "
            "Give a shorter `range`, or use another gun."
        )
    return sum(metres > bound for bound in bounds)
