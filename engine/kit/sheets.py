"""What any game's sheet can hold beside its ratings: traits, notes, and weapons it waits for."""

import re
from collections.abc import Iterable
from typing import Any, Self

from pydantic import Field, JsonValue

from engine.core.errors import RuleError
from engine.core.limits import MAX_NAME, MAX_RATING
from engine.core.model import Frozen
from engine.core.text import listing, number, quote, some_of, split

__all__ = ["BaseSheet", "Trait", "note_text", "read_changes"]

_CHANGE = re.compile(r"(\D+?):? ?([+-] ?[0-9]+)(?: ?/ ?([+-]?[0-9]+))?|([+-][0-9]+) (\D+)")


class Trait(Frozen):
    """Something that changes a sheet's ratings for good. Without changes it is only a name."""

    name: str
    changes: dict[str, int] = Field(default_factory=dict)

    def __str__(self) -> str:
        changes = ", ".join(f"{rating} {by:+}" for rating, by in self.changes.items())
        return f"{self.name} ({changes})" if changes else self.name


class BaseSheet(Frozen):
    traits: tuple[Trait, ...] = ()
    """The ratings on the sheet already hold these."""
    natural: dict[str, JsonValue] = Field(default_factory=dict)
    """The fields that the traits changed, as they are without them."""
    notes: tuple[str, ...] = ()
    """Words that are kept for the table, and that the bot does not run."""
    awaited: tuple[str, ...] = ()
    """The names of weapons that have no numbers until a compendium gives them some."""

    def before_traits(self) -> Self:
        """Return the sheet with the ratings that it would have without its traits."""
        if not self.natural:
            return self
        return self.model_validate(self.model_dump() | self.natural | {"natural": {}})

    def extra_lines(self) -> tuple[str, ...]:
        return some_of(
            bool(self.traits) and f"Traits, counted above: {', '.join(map(str, self.traits))}",
            bool(self.awaited) and f"⚠️ No numbers yet for: {listing(self.awaited, most=20)}",
            bool(self.notes) and f"Notes: {', '.join(self.notes)}",
        )

    def extra_entries(self) -> list[str]:
        return [
            *(f"awaits {name}" for name in self.awaited),
            *(f"trait {trait}" for trait in self.traits),
            *(f"note {note}" for note in self.notes),
        ]

    def extra_facts(self, counted: Iterable[str], spells: Iterable[str] = ()) -> dict[str, Any]:
        """Return the lists of `firefight sheet --json`. `counted` are the game's own traits."""
        return {
            "traits": [*counted, *map(str, self.traits)],
            "spells": list(spells),
            "notes": list(self.notes),
            "awaited": list(self.awaited),
        }


def read_changes(text: str) -> dict[str, int]:
    """Read `armor +2, -1 reaction`. `armor +2/+1` is Ballistic and Impact."""
    changes: dict[str, int] = {}
    for words in split(text.lower().replace("armour", "armor").replace("defense", "defence")):
        found = _CHANGE.fullmatch(words)
        if not found or (found[3] and found[1] != "armor"):
            raise RuleError(
                f"{quote(words)} is no change to a rating. Write it like `armor +2`, or leave "
                "the brackets out to keep only the name."
            )
        rated = {found[1] or found[5]: found[2] or found[4]}
        for name, by in (
            {"ballistic": found[2], "impact": found[3]} if found[3] else rated
        ).items():
            changes[name] = changes.get(name, 0) + number(by, "A change", -MAX_RATING, MAX_RATING)
    return changes


def note_text(text: str) -> str:
    """Return the words in a form that sheet text reads back as one entry."""
    text = " ".join(re.sub(r"[|*]", " ", text).translate(str.maketrans("[]", "()")).split())
    text = text if len(text) <= MAX_NAME else f"{text[: MAX_NAME - 1]}…"
    if not re.fullmatch(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+", text):
        text = re.sub(r"[()]", " ", text)
    return " ".join(" ".join(split(text)).split()).strip(" .:=")
