"""Reading what people type, and small helpers for writing back."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby, islice
from typing import TypeGuard, cast

from engine.core.errors import RuleError
from engine.core.limits import MAX_LIST, MAX_NUMBER

# Backticks go too: in a card they mark our own code spans.
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′´`ʼ‹›", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("−‐‑‒–—―－", "-")
    | {"＋": "+", "×": "x", "\r": "\n", "\u2028": "\n", "\u2029": "\n"}
)
_ALREADY_CLEAN = re.compile("[A-Za-z0-9]+( [A-Za-z0-9]+)*")
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')""")
_INVISIBLE = {"Cc", "Cf", "Co", "Cs"}
_EMOJI_JOINER = "\u200d"
_MOST_ACCENTS = 30
_MAYBE_STACKED = re.compile(rf"[^\x00-\u02ff]{{{_MOST_ACCENTS},}}")
_MINUTES = {"min": 1, "minute": 1, "h": 60, "hour": 60, "w": 7 * 1440, "week": 7 * 1440}
_MINUTES |= dict.fromkeys(("", "d", "day", "night", "overnight"), 1440)


def clean(text: str) -> str:
    """Plain quotes, dashes and spaces, and nothing that could pass for a card's markup."""
    if _ALREADY_CLEAN.fullmatch(text):
        return text
    text = _MAYBE_STACKED.sub(_unstacked, text)
    text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    text = re.sub(r"[^\S\n]", " ", text)
    kept = (
        c for c in text if c in ("\n", _EMOJI_JOINER) or unicodedata.category(c) not in _INVISIBLE
    )
    return re.sub(" +", " ", "".join(kept)).strip()


def _unstacked(found: re.Match[str]) -> str:
    """Cut piles of accents short, since normalizing sorts each pile in quadratic time."""
    runs = groupby(found[0], lambda char: unicodedata.category(char).startswith("M"))
    return "".join("".join(islice(run, _MOST_ACCENTS if marks else None)) for marks, run in runs)


def unquote(text: str) -> str:
    """Drop one pair of quotes around the whole text."""
    return text[1:-1].strip() if _QUOTED.fullmatch(text) else text


def split(text: str) -> list[str]:
    """Entries separated by commas, semicolons or lines. Brackets keep theirs."""
    entries, start, depth = [], 0, 0
    for n, char in enumerate(text):
        depth = max(0, depth + (char in "([") - (char in ")]"))
        if char == "\n" or (char in ",;" and depth == 0):
            entries.append(text[start:n])
            start, depth = n + 1, 0
    entries.append(text[start:])
    return [entry.strip() for entry in entries if entry.strip()]


def items(text: str | None, what: str) -> list[str]:
    """The entries of an option that takes a list."""
    entries = split(text) if text else []
    if len(entries) > MAX_LIST:
        raise RuleError(f"`{what}` takes at most {MAX_LIST} entries, not {len(entries)}.")
    return entries


_WHOLE_NUMBER = re.compile(r"([+-]?) ?([0-9]{1,18})")


def number(text: str | int, what: str, low: int = 0, high: int = MAX_NUMBER) -> int:
    """A whole number within bounds."""
    digits = _WHOLE_NUMBER.fullmatch(str(text).strip())
    if not digits or not low <= (value := int(digits[1] + digits[2])) <= high:
        raise RuleError(f"{what} must be a whole number from {low} to {high}, not {quote(text)}.")
    return value


def yes_or_no(text: str) -> bool | None:
    """The usual ways to say either; None for anything else."""
    if text.lower() in ("true", "yes", "on", "1"):
        return True
    return False if text.lower() in ("false", "no", "off", "0") else None


def flag(text: str, what: str) -> bool:
    if (value := yes_or_no(text)) is None:
        raise RuleError(f"`{what}` is true or false, not {quote(text)}.")
    return value


def shorten(text: str, length: int) -> str:
    """Cut from the middle, since numbered names differ at the end."""
    return text if len(text) <= length else f"{text[: length - 5]}…{text[-4:]}"


def quote(text: object) -> str:
    """What the user typed, echoed in a reply."""
    return f'"{shorten(" ".join(str(text).split()), 60)}"'


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"


def listing(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    """`A, B and C`, with a count in place of a long tail."""
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


# Nearly every line of a card is tested, and this form of `isinstance` runs no Python.
_is_text = cast(Callable[[object], TypeGuard[str]], str.__instancecheck__)


def some_of(*parts: str | bool | None) -> tuple[str, ...]:
    """Those that apply, so that a line can be written `condition and text`."""
    return tuple(filter(_is_text, filter(None, parts)))


def dotted(*parts: str | bool | None) -> str:
    """Short facts on one line."""
    return " · ".join(filter(_is_text, filter(None, parts)))


def counted(text: str, most: int = MAX_NUMBER) -> tuple[str, int]:
    """`2 boost`, `boost 2`, `boost x2` and `boost twice` are (`boost`, 2). No count is 1."""
    text = re.sub(r" once$", " 1", re.sub(r" twice$", " 2", text))
    if found := re.fullmatch(r"([+-]?[0-9]+)(?: ?x )? ?(\D.*)", text):
        return found[2].strip(), number(found[1], "A count", -most, most)
    if found := re.fullmatch(r"(.*?\D)(?: x| ?)([+-]?[0-9]+)", text):
        return found[1].removesuffix(" x").strip(), number(found[2], "A count", -most, most)
    return text, 1


def minutes_in(text: str) -> int:
    """`3 days`, `a night`, `2 weeks`, `8 hours`, `20 minutes`. A bare number is days."""
    parts = re.split(r"(?<=[a-z]),? (?:and )?(?=[0-9])", text.lower())
    if (minutes := sum(_minutes(part, text) for part in parts)) > 366 * 1440:
        raise RuleError("`time` is a year at most.")
    return minutes


def _minutes(part: str, text: str) -> int:
    found = re.fullmatch(r"(?:an? |one )?([0-9]*) ?([a-z]*)", part)
    unit = found[2].removesuffix("s") if found else None
    if not found or unit not in _MINUTES or not (found[1] or unit):
        raise RuleError(f"{quote(text)} is no length of time. Write it like `3 days` or `1 week`.")
    return number(found[1] or 1, "A length of time", 1) * _MINUTES[unit]


def hours_in(text: str) -> int:
    if not (hours := minutes_in(text) // 60):
        raise RuleError("Nothing heals in less than an hour. Give a longer `time`.")
    return hours
