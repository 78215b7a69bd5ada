"""Lengths of real time, such as `12h` or `1 hour 30 minutes`."""

import re

from engine.core.errors import RuleError
from engine.core.text import quote

__all__ = ["DAY", "MINUTE", "read", "write"]

MINUTE, HOUR, DAY = 60, 3600, 86400
_WORDS = {"seconds": 1, "secs": 1, "minutes": MINUTE, "mins": MINUTE, "hours": HOUR, "hrs": HOUR}
_WORDS |= {"days": DAY, "weeks": 7 * DAY}
_PART = re.compile(
    r"(?<![0-9],)([0-9]{1,9}(?:\.[0-9]{1,3}|,[0-9]{1,2})?) ?([a-z]+)(?:,? (?:and )?)?"
)


def read(text: str) -> int:
    """Return the seconds."""
    parts = _PART.findall(typed := text.strip().lower())
    units = [next((n for word, n in _WORDS.items() if word.startswith(u)), 0) for _, u in parts]
    if not parts or _PART.sub("", typed) or not all(units):
        raise RuleError(f"{quote(text)} is no length of time. Write it like `5m`, `12h` or `2d`.")
    amounts = (float(amount.replace(",", ".")) for amount, _ in parts)
    return round(sum(amount * unit for amount, unit in zip(amounts, units, strict=True)))


def write(seconds: int) -> str:
    """Write `1h30m`. Hours go up to a whole day, as in `24h`."""
    parts = []
    for letter, unit in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1)):
        if seconds >= unit and (unit != DAY or seconds > DAY):
            count, seconds = divmod(seconds, unit)
            parts.append(f"{count}{letter}")
    return "".join(parts) or "0s"
