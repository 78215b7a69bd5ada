"""A character on its way from a file to a sheet, and reading values that may be of any type."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from engine.core.errors import RuleError
from engine.core.fighters import Fighter, Side
from engine.core.limits import MAX_NAME
from engine.core.text import clean, listing, quote, shorten
from engine.kit.sheets import note_text

MAX_CHARACTERS = 2000
# No name, code or number in a file is this long; descriptions and pictures are not read.
_LONGEST_VALUE = 500


@dataclass(frozen=True)
class Membership:
    """A character's place in a roster."""

    roster: str
    count: int = 1
    group: bool = False
    side: Side = "enemy"
    hidden: bool = False


@dataclass
class Draft:
    game: str
    name: str
    entries: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    """Entries that may be unreadable without spoiling the rest, such as weapons."""
    taken: dict[str, int] = field(default_factory=dict)
    """Damage, by its field of `/init set`."""
    condition: str | None = None
    """The whole condition as JSON, from our own export."""
    warnings: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """The names of what has no bearing on a fight."""
    membership: Membership | None = None
    counters: dict[str, int] = field(default_factory=dict)

    def note(self, *parts: object) -> None:
        """Keep the name of something that the bot does not run, with any rank or detail."""
        text = " ".join(words(str(part)) for part in parts if part not in (None, "", 0, "0"))
        if text := note_text(text):
            self.extras.append(f"note {text}")

    def rate(self, label: str, value: object, low: int = 0) -> None:
        """A missing number is left to the game's default, which the game reports."""
        if (rating := whole(value)) is None:
            if isinstance(value, str | float) and (given := words(str(value))):
                self.warnings.append(f"{label.title()} is {quote(given)}, which is no rating.")
            return
        if rating < low:
            self.warnings.append(
                f"{label.title()} is {rating} in the file, and is raised to {low}."
            )
        self.entries.append(f"{label} {max(low, rating)}")


@dataclass(frozen=True)
class Imported:
    game: str
    fighter: Fighter
    named: bool
    assumed: tuple[str, ...]
    warnings: tuple[str, ...]
    unused: tuple[str, ...] = ()
    membership: Membership | None = None


class NotASheet(RuleError):
    """The input holds no character that can be read."""


def check_count(characters: int) -> None:
    """Refuse a file that lists more characters than one import takes."""
    if characters > MAX_CHARACTERS:
        raise NotASheet(f"That list has {characters} entries, and the most is {MAX_CHARACTERS}.")


def whole(value: object) -> int | None:
    found = re.fullmatch(r"([+-]?[0-9]{1,6})(?:\.0+)?", words(str(value)))
    return int(found[1]) if found else None


def words(value: object) -> str:
    if not isinstance(value, str):
        return ""
    # GenesysRef marks its links like `{@quality Pierce||crb}`.
    text = re.sub(r"\{@\w+ ([^|{}]*)[^{}]*\}", r"\1", value[:_LONGEST_VALUE])
    return " ".join(clean(re.sub(r"\x1b\[[0-9;]*m", "", text)).split())


def unused_line(names: Iterable[str]) -> str:
    """Sum up what has no bearing on a fight, or return nothing."""
    listed = listing(dict.fromkeys(shorten(name, 40) for name in names if name), most=15)
    return listed and f"Left out, as having no bearing on a fight: {listed}."


def label(value: object) -> str:
    """A name that sheet text cannot mistake for its own punctuation."""
    return " ".join(re.sub(r"[()\[\],;|:*=]", " ", words(value)).split())[: MAX_NAME - 20].strip()


def at(value: object, *path: str) -> Any:
    """Keys match without regard to case. None if any is missing."""
    for name in path:
        if not isinstance(value, dict):
            return None
        keys = (key for key in value if key.lower() == name.lower())
        value = value[name] if name in value else value.get(next(keys, None))
    return value


def rows(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def pairs(value: object) -> list[tuple[str, Any]]:
    return list(value.items()) if isinstance(value, dict) else []


def count(value: object, *path: str) -> int:
    return whole(at(value, *path)) or 0


def term(value: object, *path: str) -> str:
    """A word from a fixed set, such as an item's type."""
    return words(at(value, *path)).lower().rstrip(".")
