"""A reader for sheets that also hold traits, notes, and weapons that wait for a compendium."""

import re
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from engine.core.content import PACKAGED, Content, Table
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import key, valid_name
from engine.core.text import quote
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Reader
from engine.kit.sheets import BaseSheet, Trait, read_changes

__all__ = ["FullReader", "bounded"]

S = TypeVar("S", bound=BaseSheet)
W = TypeVar("W", bound=Frozen)

_HEADED = re.compile(
    r"(note|awaits|trait|talent|power|quality|ability(?! ?:? ?[0-9])|implant|spell)s?(?::? |:)"
    r" ?(.*[^\W\d].*)",
    re.IGNORECASE,
)


def bounded(rating: int, low: int = 0, high: int = MAX_RATING) -> int:
    return max(low, min(high, rating))


class FullReader(Reader[S, W]):
    arsenal: Table[W]
    traits: Table[Trait]
    spells: Table[Any]
    runs_spells = False
    skill_names: Collection[str] = ()

    def __init__(self, base: S, content: Content = PACKAGED) -> None:
        super().__init__(base.before_traits(), content)
        self._awaited_before = base.awaited

    def is_one_entry(self, entry: str) -> bool:
        return bool(_HEADED.fullmatch(entry)) or self.is_weapon(entry)

    def take(self, entry: str) -> bool:
        found = _HEADED.fullmatch(entry)
        if not found or self.is_stock_weapon(entry):
            return self._taught(entry) or self.read_entry(entry)
        heading, words = found[1].lower(), found[2]
        if heading == "awaits":
            self.wait_for(words)
        elif heading == "note":
            self._note(words)
        elif heading == "trait":
            self._add_trait(words)
        elif heading == "spell":
            self._spell(words)
        elif self._taught(entry):
            return True
        elif not self._taught(words):
            self._count_or_note(words)
        return True

    def is_stock_weapon(self, entry: str) -> bool:
        return self.content[self.arsenal].exact(name_and_details(entry)[0]) is not None

    def _spell(self, words: str) -> None:
        if not (self.runs_spells and self.read_entry(f"spell {words}")):
            self.add_note(f"spell {words}")

    def _note(self, words: str) -> None:
        self.add_note(words)
        if (trait := self._known_trait(words)) and trait.changes and self.importing:
            self.notes.warnings.append(
                f"The file's totals are taken to hold {trait.name}, so it is only noted. "
                f"`trait {trait.name}` counts it on top of them."
            )

    def _known_trait(self, words: str) -> Trait | None:
        """Find a trait by its name. A rank after the name multiplies its changes."""
        traits = self.content[self.traits]
        if trait := traits.exact(words):
            return trait
        ranked = re.fullmatch(r"(.+) ([1-9])", words)
        if ranked and (trait := traits.exact(ranked[1])):
            changes = {
                name: bounded(by * int(ranked[2]), -MAX_RATING)
                for name, by in trait.changes.items()
            }
            return Trait(name=f"{trait.name} {ranked[2]}", changes=changes)
        return None

    def _taught(self, entry: str) -> bool:
        """Apply the bare name of a trait, or of a spell, that the campaign has been taught."""
        if self.content is PACKAGED:
            return False
        if (trait := self._known_trait(entry)) and trait.changes:
            self._hold(trait)
        elif trait:
            self._count_or_note(entry)
        elif not self.runs_spells and self.content[self.spells].exact(entry) is not None:
            self._count_or_note(entry, f"spell {entry}")
        else:
            return False
        return True

    def _count_or_note(self, words: str, note: str = "") -> None:
        """Apply a talent or the like if the game runs it, or else keep its name."""
        trial = type(self)(self.sheet, self.content)
        try:
            runs = trial.read_entry(words) and not trial.notes.warnings
        except RuleError:
            runs = False
        # Any words before a number could pass for a skill, so only the game's own do here.
        skills = vars(trial.sheet)["skills"].keys() - vars(self.sheet)["skills"].keys()
        if runs and all(skill in self.skill_names and words[-1].isdigit() for skill in skills):
            self.read_entry(words)
        else:
            self.add_note(note or words)

    def _add_trait(self, words: str) -> None:
        name, changes = name_and_details(words)
        trait = Trait(name=valid_name(name), changes=read_changes(changes))
        if trait.changes:
            self._hold(trait)
        elif not self._taught(name):
            self._count_or_note(name)
            if name in self.sheet.notes:
                self.notes.warnings.append(
                    f"There is no trait {quote(name)}, so it is only noted. To make it count, "
                    f"write it like `trait {name} (armor +2)`."
                )

    def _hold(self, trait: Trait) -> None:
        self.check(trait)
        unranked = key(re.sub(" [1-9]$", "", trait.name))
        others = (t for t in self.sheet.traits if key(re.sub(" [1-9]$", "", t.name)) != unranked)
        self.set(traits=(*others, trait))

    def check(self, trait: Trait) -> None:
        """Refuse a trait that changes what the game has no rating for."""
        for rating, by in trait.changes.items():
            self._changed(self.sheet, rating, by)

    def _changed(self, sheet: S, rating: str, by: int) -> S:
        if changed := self.changed(sheet, rating, by):
            return changed
        stat = self.stats.names.exact(rating)
        if stat is None or (now := stat.in_effect(sheet)) is None:
            raise RuleError(
                f"A trait cannot change {quote(rating)}. It takes armor, an attribute, a skill, "
                "or another number on the sheet."
            )
        return sheet.but(**stat.change(sheet, bounded(now + by, stat.low, stat.high)))

    def changed(self, sheet: S, rating: str, by: int) -> S | None:
        """Return the sheet with a change to a rating that is no declared stat, or else None."""
        return None

    def _in_order(self) -> Iterable[tuple[str, int]]:
        """List the traits' changes with the attributes first, since other ratings follow them."""
        places = {stat: n for n, stat in enumerate(self.stats)}
        changes = (change for trait in self.sheet.traits for change in trait.changes.items())
        return sorted(changes, key=lambda change: places.get(self.stats.names.exact(change[0]), 99))  # type: ignore[arg-type]

    def _count_traits(self) -> None:
        for rating, by in self._in_order():
            stat = self.stats.names.exact(rating)
            if (stat.name if stat else rating) in self.totals:
                self.sheet = self._changed(self.sheet, rating, -by)
        before = self.sheet.model_dump(mode="json")
        for rating, by in self._in_order():
            self.sheet = self._changed(self.sheet, rating, by)
        after = self.sheet.model_dump(mode="json")
        self.sheet = self.sheet.but(natural={f: v for f, v in before.items() if after[f] != v})

    def wait_for(self, name: str) -> None:
        """Put a weapon on the sheet by its name alone. It arms the sheet once it is known."""
        names = {key(each): each for each in (*self.sheet.awaited, valid_name(name))}
        self.sheet = self.sheet.but(awaited=tuple(names.values()))
        self._check_size()

    def carry_or_wait(self, entry: str, weapon: W | None) -> None:
        """Add what a weapon's entry was read as. A bare name that is not known is waited for."""
        name, details = name_and_details(re.sub(r"(?i)^(?:weapon|gun)s?\b ?[:=]? ?", "", entry))
        if weapon or details:
            self.carry(weapon)
            return
        self.wait_for(name)
        if self.importing and not self.content[self.arsenal].names.close_to(name):
            self.notes.warnings.pop()  # An import says what a sheet waits for in one line.

    def _arm(self) -> None:
        arsenal, awaited = self.content[self.arsenal], []
        carried = {key(vars(w)["name"]) for w in (*vars(self.sheet)["weapons"], *self.weapons)}
        added = [key(vars(weapon)["name"]) for weapon in self.weapons]
        for name in self.sheet.awaited:
            # Lists of opponents say `2 frag grenades`, or `Frag grenade x2`.
            one = re.sub(r"(?i)^(?:[0-9]+ ?x?|two|three|four) | x? ?[0-9]$", "", name)
            spellings = (name, one, one.removesuffix("s"))
            if weapon := next(filter(None, map(arsenal.exact, spellings)), None):
                self.carry(None if key(vars(weapon)["name"]) in carried else weapon)
            elif name in self._awaited_before and get_close_matches(key(name), added, 1, 0.8):
                self.notes.assumed.append(f"{quote(name)} was a misspelling, and is gone")
            elif key(name) not in carried:
                awaited.append(name)
        self.sheet = self.sheet.but(awaited=tuple(awaited))

    def _dropped(self, entry: str) -> bool:
        if super()._dropped(entry):
            return True
        found = re.fullmatch(r"no (?:weapon |note |trait |awaits )?(.+)", entry, re.IGNORECASE)
        if not found:
            return False
        sheet, unwanted = self.sheet, key(found[1])
        left = {
            "awaited": tuple(name for name in sheet.awaited if key(name) != unwanted),
            "notes": tuple(note for note in sheet.notes if key(note) != unwanted),
            "traits": tuple(trait for trait in sheet.traits if key(trait.name) != unwanted),
        }
        if dropped := sheet.but(**left) != sheet:
            self.set(**left)
        return dropped

    def take_up_weapons(self) -> None:
        if self.sheet.awaited:
            self._arm()
        super().take_up_weapons()

    def finish(self, entries: Sequence[str], example: str, *, on_stock: bool) -> S:
        super().finish(entries, example, on_stock=on_stock)
        if self.sheet.traits:
            self._count_traits()
        return self.sheet

    @classmethod
    def armed(cls, sheet: S, content: Content) -> S:
        """Return the sheet with those of the weapons it waits for that the content has."""
        reader = cls(sheet, content)
        reader.stated.add("weapons")
        return reader.finish((), "", on_stock=False)
