"""What any game's sheet can hold beside its ratings: traits, notes, and weapons it waits for."""

import re
from collections.abc import Collection, Iterable
from typing import Any, ClassVar, Self

from pydantic import Field, JsonValue

from engine.core.errors import RuleError
from engine.core.limits import MAX_NAME, MAX_RATING
from engine.core.model import Frozen, derived
from engine.core.text import listing, quote, some_of, split
from engine.core.traits import INCLUDED, Change, Trait
from engine.kit.stats import Stats

__all__ = ["AugmentedSheet", "BaseSheet", "Bonus", "bounded", "named", "note_text"]

Bonus = tuple[str, int]
"""The name of a trait or an effect, and what it adds."""
WHOLE_ESSENCE = 6.0


def bounded(rating: int, low: int = 0, high: int = MAX_RATING) -> int:
    return max(low, min(high, rating))


def named(bonuses: Iterable[Bonus]) -> str:
    return ", ".join([f"{name} {by:+}" for name, by in bonuses])


class BaseSheet(Frozen):
    traits: tuple[Trait, ...] = ()
    buffs: tuple[Trait, ...] = ()
    """The effects on its fighter. The ratings already hold these and the traits."""
    natural: dict[str, JsonValue] = Field(default_factory=dict)
    """The fields that those changed, as they are without them."""
    notes: tuple[str, ...] = ()
    """Words that are kept for the table, and that the bot does not run."""
    awaited: tuple[str, ...] = ()
    """The names of weapons that have no numbers until a compendium gives them some."""
    companions: tuple[str, ...] = ()
    """Ready-made fighters who become its companions when it next enters a fight."""

    in_play: ClassVar[tuple[str, ...]] = ("attack", "damage")
    """The ratings that are no field of the sheet, and that the rules ask `bonuses` for."""
    conditional: ClassVar[tuple[str, ...]] = ("attack", "damage", "soak", "armor")
    conditions: ClassVar[tuple[str, ...]] = ("melee", "ranged", "unarmed", "short range")
    crash_tracks: ClassVar[tuple[str, ...]] = ("stun",)
    """The words that can follow the number of a drug's crash."""

    @classmethod
    def stats(cls) -> Stats:
        raise NotImplementedError

    def rating_called(self, typed: str) -> str | None:
        """Return the proper name of a rating that can be changed, or None if there is none."""
        stat = self.stats().names.exact(typed)
        return typed if typed in self.in_play else stat.name if stat else None

    def raised(self, rating: str, by: int) -> Self:
        """Return the sheet with a change to the rating of that proper name."""
        stat = self.stats().names.exact(rating)
        if stat is None:
            return self
        value = bounded((stat.in_effect(self) or 0) + by, stat.low, stat.high)
        return self.but(**stat.change(self, value))

    def checked(self, change: Change) -> Change:
        """Return a change under its rating's proper name, or refuse one that the game lacks."""
        if (rating := self.rating_called(change.rating)) is None:
            raise RuleError(
                f"There is no rating {quote(change.rating)} to change. A change takes attack, "
                "damage, armor, an attribute, a skill, or another number on the sheet."
            )
        if change.when not in ((), (INCLUDED,)) and rating not in self.conditional:
            raise RuleError(
                f"{quote(change)} has a condition, which goes only with "
                f"{listing(self.conditional, 'or')}."
            )
        return change._replace(rating=rating)

    @derived
    def _changes(self) -> list[tuple[str, Change]]:
        traits = (trait for trait in (*self.traits, *self.buffs) if not trait.drug)
        return [(trait.name, change) for trait in traits for change in trait.changes]

    def is_counted(self, change: Change) -> bool:
        """Tell whether a change goes into the sheet's fields, rather than into a roll."""
        return not change.when and change.rating not in self.in_play

    def bonuses(self, rating: str, circumstances: Collection[str] = ()) -> list[Bonus]:
        """List what the sheet's fields do not hold, and a roll in these circumstances adds."""
        return [
            (name, change.by)
            for name, change in self._changes
            if change.rating == rating
            and not self.is_counted(change)
            and all(each in circumstances for each in change.when)
        ]

    def bonus(self, rating: str, circumstances: Collection[str] = ()) -> int:
        return sum(by for _, by in self.bonuses(rating, circumstances))

    def sources(self, *ratings: str) -> list[Bonus]:
        """List what these ratings hold of traits and effects, for a card's working."""
        return [(n, c.by) for n, c in self._changes if c.rating in ratings and self.is_counted(c)]

    def label(self, name: str, *ratings: str) -> str:
        """Write `Body (Kamikaze +1)`, or the name alone if nothing changed these ratings."""
        return f"{name} ({named(found)})" if (found := self.sources(*ratings)) else name

    def before_traits(self) -> Self:
        """Return the sheet with the ratings that it would have without traits and effects."""
        if not self.natural:
            return self
        return self.model_validate(self.model_dump() | self.natural | {"natural": {}})

    def counted_changes(self) -> list[Change]:
        """List the changes to fields, with the attributes first, since others follow them."""
        places = {stat.name: n for n, stat in enumerate(self.stats())}
        changes = (change for _, change in self._changes if self.is_counted(change))
        return sorted(changes, key=lambda change: places.get(change.rating, len(places)))

    def recounted(self) -> Self:
        """Return the sheet with all that its traits and effects add to its natural ratings."""
        sheet = self.before_traits()
        if not (changes := sheet.counted_changes()):
            return sheet
        before = sheet.model_dump(mode="json")
        for change in changes:
            sheet = sheet.raised(change.rating, change.by)
        after = sheet.model_dump(mode="json")
        return sheet.but(natural={name: old for name, old in before.items() if after[name] != old})

    @property
    def drugs(self) -> list[Trait]:
        return [trait for trait in self.traits if trait.drug]

    def _shown_traits(self) -> list[str]:
        """Write each trait without the changes that the totals came with."""
        return [
            str(trait.but(changes=tuple(c for c in trait.changes if INCLUDED not in c.when)))
            for trait in self.traits
        ]

    def extra_lines(self) -> tuple[str, ...]:
        return some_of(
            bool(self.traits) and f"Traits: {', '.join(self._shown_traits())}",
            bool(self.buffs) and f"Counted for now: {listing(buff.name for buff in self.buffs)}",
            bool(self.companions) and f"Brings along: {listing(self.companions)}",
            bool(self.awaited) and f"⚠️ No numbers yet for: {listing(self.awaited, most=20)}",
            bool(self.notes) and f"Notes: {', '.join(self.notes)}",
        )

    def extra_entries(self) -> list[str]:
        return [
            *(f"awaits {name}" for name in self.awaited),
            *(f"trait {trait}" for trait in self.traits),
            *(f"companion {name}" for name in self.companions),
            *(f"note {note}" for note in self.notes),
        ]

    def extra_facts(self, counted: Iterable[str], spells: Iterable[str] = ()) -> dict[str, Any]:
        """Return the lists of `firefight sheet --json`. `counted` are the game's own traits."""
        return {
            "traits": [*counted, *self._shown_traits()],
            "spells": list(spells),
            "notes": list(self.notes),
            "awaited": list(self.awaited),
        }


class AugmentedSheet(BaseSheet):
    """A sheet on which implants cost Essence."""

    essence: float = WHOLE_ESSENCE
    essence_stated: bool = False
    force: int = 0
    """A spirit's."""

    @property
    def essence_lost(self) -> float:
        return sum(trait.essence for trait in self.traits)

    def with_essence(self) -> Self:
        """Return the sheet with the Essence that its implants leave, unless that is stated."""
        left = round(max(0.0, WHOLE_ESSENCE - self.essence_lost), 2)
        return self if self.essence_stated else self.but(essence=left)

    def extra_entries(self) -> list[str]:
        essence = some_of(self.essence_stated and f"essence {self.essence:g}")
        return [
            *essence,
            *some_of(bool(self.force) and f"force {self.force}"),
            *super().extra_entries(),
        ]


def note_text(text: str) -> str:
    """Return the words in a form that sheet text reads back as one entry."""
    text = " ".join(re.sub(r"[|*]", " ", text).translate(str.maketrans("[]", "()")).split())
    text = text if len(text) <= MAX_NAME else f"{text[: MAX_NAME - 1]}…"
    if not re.fullmatch(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+", text):
        text = re.sub(r"[()]", " ", text)
    return " ".join(" ".join(split(text)).split()).strip(" .:=")
