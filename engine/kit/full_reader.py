"""A reader for sheets that also hold traits, notes, and weapons that wait for a compendium."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from engine.core.content import PACKAGED, Content, Table
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.names import key, valid_name
from engine.core.text import quote, split
from engine.kit import trait_text
from engine.kit.entries import name_and_details
from engine.kit.sheets import BaseSheet, note_text
from engine.kit.spirits import Spirit, stats_at
from engine.kit.trait_reader import TraitReader

__all__ = ["FullReader"]

S = TypeVar("S", bound=BaseSheet)
W = TypeVar("W", bound=Frozen)

_HEADED = re.compile(
    r"(note|awaits|trait|talent|power|quality|ability(?! ?:? ?[0-9])|implant|drug|spell|companion)"
    r"s?(?::? |:) ?(.*[^\W\d].*)",
    re.IGNORECASE,
)


class FullReader(TraitReader[S, W]):
    arsenal: Table[W]
    spells: Table[Any]
    spirits: Table[Spirit] | None = None
    runs_spells = False
    skill_names: Collection[str] = ()

    def __init__(self, base: S, content: Content = PACKAGED) -> None:
        super().__init__(base, content)
        self._awaited_before = base.awaited

    def is_one_entry(self, entry: str) -> bool:
        return bool(_HEADED.fullmatch(entry)) or self.is_weapon(entry)

    def read(self, entries: Sequence[str]) -> S:
        return super().read([each for entry in entries for each in self._spirit(entry) or (entry,)])

    def _spirit(self, entry: str) -> Sequence[str]:
        """Return the entries that `fire spirit 4` stands for, or none for any other entry."""
        entry = re.sub(r"(?i)^(?:force |f)([0-9]{1,2}) (.+)", r"\2 \1", entry)
        found = re.fullmatch(
            r"(.+ (?:spirit|elemental)|spirit of .+?) \(?(?:force |f)?([0-9]{1,2})\)?",
            entry,
            re.IGNORECASE,
        )
        row = self.spirits and found and self.content[self.spirits].exact(found[1])
        return split(stats_at(row, max(1, int(found[2])))) if row and found else ()

    def take(self, entry: str) -> bool:
        found = _HEADED.fullmatch(entry)
        if not found or self.is_stock_weapon(entry):
            return self._taught(entry) or self.read_entry(entry)
        heading, words = found[1].lower(), found[2]
        if heading == "awaits":
            self.wait_for(words)
        elif heading == "note":
            self._note(words)
        elif heading == "companion":
            self._companion(words)
        elif heading == "trait" or (heading == "drug" and "+" in words):
            self._add_trait(words, drug=heading == "drug")
        elif heading == "spell":
            self._spell(words)
        elif not (self._taught(entry) or self._taught(words)):
            self._count_or_note(words)
        return True

    def is_stock_weapon(self, entry: str) -> bool:
        return self.content[self.arsenal].exact(name_and_details(entry)[0]) is not None

    def _spell(self, words: str) -> None:
        if not (self.runs_spells and self.read_entry(f"spell {words}")):
            self.add_note(f"spell {words}")

    def _companion(self, words: str) -> None:
        if ready := self.content[self.stock].names.match(words):
            self.set(companions=(*self.sheet.companions, ready.name))
        else:
            self.add_note(f"companion {words}")
            self.notes.warnings.append(
                f"{quote(words)} is no ready-made fighter, so it is only noted. "
                "`/character create` makes one of your own, with `companion_of`."
            )

    def _note(self, words: str) -> None:
        """Keep words. An import counts a trait that they name, and keeps what else they say."""
        if not self.importing or re.search(r"\(not ", words):
            self.add_note(words)
        elif not self.hold_named(words):
            bare = " ".join(re.sub(r"\([^()]*\)", " ", words).split())
            # `Parry (Improved)` must not take the place of `Parry 4`.
            if not self.has_given(bare):
                self.hold_named(bare)
            self.add_note(words)

    def _taught(self, entry: str) -> bool:
        """Apply the bare name of a trait, or of a spell that is kept as words."""
        if self.hold_named(entry):
            return True
        traits, name = self.content[self.traits], re.sub(" [0-9]{1,2}$", "", entry)
        if name != entry and not traits.exact(name) and traits.exact(f"{name} 1"):
            top = max(n for n in range(1, 10) if traits.exact(f"{name} {n}"))
            raise RuleError(f"{name.title()} has the ranks 1 to {top}.")
        if traits.exact(re.sub(" [1-9]$", "", entry)):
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
        elif self.importing and not note:
            self._note(words)
        else:
            self.add_note(note or words)

    def _add_trait(self, words: str, *, drug: bool) -> None:
        if self.hold_named(words):
            return
        trait = trait_text.read(words, self.sheet.conditions)
        if trait.counts:
            self.hold(trait.but(drug=drug or trait.drug))
        elif not self._taught(trait.name):
            self._count_or_note(trait.name)
            if note_text(trait.name) in self.sheet.notes:
                self.notes.warnings.append(
                    f"There is no trait {quote(trait.name)}, so it is only noted. To make it "
                    f"count, write it like `trait {trait.name} (armor +2)`."
                )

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
        gone = super()._dropped(entry)
        found = re.fullmatch(
            r"no (?:weapon |note |trait |awaits |companion )?(.+)", entry, re.IGNORECASE
        )
        if not found or (gone and entry.lower().startswith("no weapon")):
            return gone
        sheet, unwanted = self.sheet, key(found[1])
        left = {
            "awaited": tuple(name for name in sheet.awaited if key(name) != unwanted),
            "notes": tuple(note for note in sheet.notes if key(note) != unwanted),
            "traits": tuple(
                trait
                for trait in sheet.traits
                if unwanted not in (key(trait.name), trait_text.unranked(trait.name))
            ),
            "companions": tuple(name for name in sheet.companions if key(name) != unwanted),
        }
        if dropped := sheet.but(**left) != sheet:
            self.set(**left)
        for trait in (each for each in sheet.traits if each not in self.sheet.traits):
            self._take_back(known.gives if (known := self.known_trait(trait.name)) else "")
        return dropped or gone

    def _take_back(self, given: str) -> None:
        """Take off what came with a trait: a weapon, or a flag such as `rigger`."""
        if given.startswith("weapon "):
            super()._dropped(f"no {name_and_details(given)[0]}")
        elif given:
            self.set(**{given: False})

    def take_up_weapons(self) -> None:
        if self.sheet.awaited:
            self._arm()
        super().take_up_weapons()

    @classmethod
    def armed(cls, sheet: S, content: Content) -> S:
        """Return the sheet with those of the weapons it waits for that the content has."""
        reader = cls(sheet, content)
        reader.stated.add("weapons")
        return reader.finish((), "", on_stock=False)
