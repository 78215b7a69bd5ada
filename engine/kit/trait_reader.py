"""A reader for sheets that hold traits: implants, powers, talents and drugs."""

import re
from collections.abc import Collection, Sequence
from typing import TypeVar

from engine.core.content import PACKAGED, Content, Table
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.names import key
from engine.core.text import listing, quote
from engine.core.traits import INCLUDED, Change, Trait
from engine.kit import trait_text
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Reader
from engine.kit.sheets import AugmentedSheet, BaseSheet

__all__ = ["TraitReader"]

S = TypeVar("S", bound=BaseSheet)
W = TypeVar("W", bound=Frozen)

_ESSENCE = re.compile(r"ess(?:ence)?:? ?([0-9]{1,2}(?:\.[0-9]{1,4})?|\.[0-9]{1,4})", re.IGNORECASE)
_LEAST_ESSENCE = 0.1


class TraitReader(Reader[S, W]):
    traits: Table[Trait]
    derived: Collection[str] = ()
    """The fields that follow from the rest. Text that states one gives it with all its traits."""

    def __init__(self, base: S, content: Content = PACKAGED) -> None:
        super().__init__(base.before_traits(), content)
        self.augmented: set[str] = set()
        """The attributes that the text gives like `4 (6)`."""
        self.described = ""
        """All that the text says of weapons, as a key."""
        self._by_name: list[str] = []
        self._held_before = base.traits

    def start_from(self, ready_made: S, old: S | None) -> None:
        self.sheet = ready_made.but(buffs=old.buffs) if old else ready_made
        self._held_before = ready_made.traits

    def known_trait(self, words: str) -> Trait | None:
        return trait_text.find(self.content[self.traits], words)

    def checked(self, trait: Trait) -> Trait:
        """Return a trait with its ratings' proper names, or refuse one that the game cannot run."""
        if trait.essence and not isinstance(self.sheet, AugmentedSheet):
            raise RuleError(f"This game has no Essence, so {quote(trait.name)} cannot cost any.")
        if (track := trait.crash.partition(" ")[2]) and track not in self.sheet.crash_tracks:
            like = listing(
                ["`crash 3`", *(f"`crash 3 {t}`" for t in self.sheet.crash_tracks)], "or"
            )
            raise RuleError(f"This game has no {track} damage. Write {like}.")
        changes = (
            c if c.rating == trait_text.ANY else self.sheet.checked(c) for c in trait.changes
        )
        return trait.but(changes=tuple(changes))

    def hold(self, trait: Trait) -> None:
        """Put a trait on the sheet, in place of any other rank of it."""
        trait, same = self.checked(trait), trait_text.unranked(trait.name)
        others = (each for each in self.sheet.traits if trait_text.unranked(each.name) != same)
        self.set(traits=(*others, trait.but(gives="")))

    def has_given(self, name: str) -> bool:
        """Tell whether this text has put any rank of that trait on the sheet."""
        new = (trait for trait in self.sheet.traits if trait not in self._held_before)
        return trait_text.unranked(name) in (trait_text.unranked(trait.name) for trait in new)

    def hold_named(self, words: str) -> bool:
        """Put on the trait that these words name, and tell whether one that counts is known."""
        trait = self.known_trait(words)
        if not trait or not trait.counts:
            return False
        if any(self.sheet.rating_called(change.rating) is None for change in trait.changes):
            return False
        self.hold(trait)
        self._by_name.append(trait.name)
        # A file that has the implant has its weapon too, with its own numbers.
        if trait.gives and not self._describes(trait.gives):
            self.read_entry(trait.gives)
        return True

    def _describes(self, entry: str) -> bool:
        name = key(name_and_details(entry)[0].removeprefix("weapon "))
        hands = self.importing and name == "killinghands" and "unarmed" in self.described
        return entry.startswith("weapon ") and (name in self.described or hands)

    def read(self, entries: Sequence[str]) -> S:
        self.described = key(" ".join(filter(self.is_weapon, entries)))
        return super().read(entries)

    def read_essence(self, entry: str) -> bool:
        if not (found := _ESSENCE.fullmatch(entry)):
            return False
        self.set(essence=float(found[1]), essence_stated=True)
        return True

    def _fields_of(self, change: Change) -> set[str]:
        """Name the fields that a change moves. A rating at its highest is tried downwards."""
        old = vars(self.sheet)
        tried = (vars(self.sheet.raised(change.rating, by)) for by in (change.by, -1))
        return next(filter(None, ({n for n in old if old[n] != new[n]} for new in tried)), set())

    def _in_the_totals(self, change: Change) -> bool:
        """Tell whether the text has stated what this change would raise, with the change in it."""
        if not self.sheet.is_counted(change):
            # A file gives bare hands with all the damage that they deal.
            return (
                self.importing
                and change[::2] == ("damage", ("unarmed",))
                and "unarmed" in self.described
            )
        fields = self._fields_of(change)
        if self.importing:
            return bool(fields & self.stated)
        given = self.stated.intersection(self.derived)
        return change.rating in self.augmented or (bool(fields) and fields <= given)

    def _with_included(self, trait: Trait) -> Trait:
        if trait.name not in self._by_name or trait.drug:
            return trait
        changes = (
            c._replace(when=(INCLUDED,)) if self._in_the_totals(c) else c for c in trait.changes
        )
        return trait.but(changes=tuple(changes))

    def _take_out_of_the_totals(self, trait: Trait) -> None:
        """Keep a trait that the sheet already had from counting twice, or after it is gone."""
        kept = trait in self.sheet.traits and trait.name not in self._by_name
        for change in trait.changes if not trait.drug else ():
            plain = change._replace(when=())
            if change.rating in self.totals or not self.sheet.is_counted(plain):
                continue
            if kept:
                surplus = not change.when and self._in_the_totals(change)
            else:
                surplus = INCLUDED in change.when and not self._fields_of(plain) & self.stated
            if surplus:
                self.sheet = self.sheet.raised(change.rating, -change.by)

    def count_traits(self) -> None:
        for trait in self._held_before:
            self._take_out_of_the_totals(trait)
        traits = tuple(map(self._with_included, self.sheet.traits))
        if held := [
            new.name for new, old in zip(traits, self.sheet.traits, strict=True) if new != old
        ]:
            self.notes.assumed.append(f"the stated totals already hold {listing(held)}")
        self.sheet = self.sheet.but(traits=traits)
        for change in self.sheet.counted_changes():
            if change.rating in self.totals:
                self.sheet = self.sheet.raised(change.rating, -change.by)
        self.sheet = self.sheet.recounted()
        self._count_essence()

    def _count_essence(self) -> None:
        sheet = self.sheet
        if not isinstance(sheet, AugmentedSheet):
            return
        self.sheet = sheet = sheet.with_essence()
        if sheet.essence > 0:
            return
        why = f"The implants cost {sheet.essence_lost:g} Essence"
        if sheet.essence_stated:
            self.notes.warnings.append("Essence 0 is death.")
        elif self.importing:
            self.sheet = sheet.but(essence=_LEAST_ESSENCE, essence_stated=True)
            self.notes.warnings.append(
                f"{why}, which would be death. It is left at {_LEAST_ESSENCE}."
            )
        else:
            self.notes.warnings.append(
                f"{why}, which is death. For a better grade, give `essence 1`."
            )

    def finish(self, entries: Sequence[str], example: str, *, on_stock: bool) -> S:
        super().finish(entries, example, on_stock=on_stock)
        self.count_traits()
        return self.sheet
