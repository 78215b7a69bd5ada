"""Reading sheet text. Each game's reader adds the entries that are its own."""

import re
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.errors import RuleError
from engine.core.game import Reading, Stock
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import free_names, key
from engine.core.text import number, quote, split
from engine.kit import tables
from engine.kit.entries import entries
from engine.kit.sheets import note_text
from engine.kit.stats import Stat, Stats
from engine.kit.tidying import tidy, without_qualifiers

S = TypeVar("S", bound=Frozen)
W = TypeVar("W", bound=Frozen)

_MOST = {
    "guns": 20,
    "weapons": 20,
    "skills": 50,
    "spells": 50,
    "notes": 100,
    "traits": 30,
    "companions": 10,
}
_MOST_SKIPPED = 60


class _Stocks(Frozen):
    stock: tuple[Stock, ...]


def load_stock(game: str) -> tuple[Stock, ...]:
    return tables.load(game, "stock", _Stocks).stock


def stock_table(game: str) -> Table[Stock]:
    return Table("stock fighter", lambda: by_name(load_stock(game)))


def check_size(**lists: Sized) -> None:
    for what, held in lists.items():
        if len(held) > _MOST[what]:
            raise RuleError(f"A sheet holds at most {_MOST[what]} {what}. Leave some out.")


@dataclass
class Notes:
    assumed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)

    def leave_out(self, entry: str, why: str = "") -> None:
        """Warn of an entry that means nothing to the game."""
        told = f"is left out. {why}" if why else "was not understood, and is left out."
        self.unread[entry] = f"{quote(entry)} {told}"
        self.warnings.append(self.unread[entry])


class Reader(Generic[S, W]):
    """Applies entries to a sheet that has `weapons`, each with a `name`."""

    blank: S
    stats: Stats
    stock: Table[Stock]
    example: str

    def __init__(self, base: S, content: Content = PACKAGED) -> None:
        self.sheet = base
        self.content = content
        self.stated: set[str] = set()
        self.weapons: list[W] = []
        self.notes = Notes()
        self.importing = False
        """An entry that would be refused is then left out, with a warning."""
        self.totals: Sequence[str] = ()
        """The ratings that the text gives with all that traits add to them."""
        self.skills_given: dict[str, int] = {}
        self._given: dict[str, int] = {}

    @classmethod
    def parse(cls, text: str, base: S | None = None, content: Content = PACKAGED) -> Reading:
        """Read sheet text as changes to `base`. A stock fighter's name replaces that."""
        return cls(base or cls.blank, content).reading(text, base)

    @classmethod
    def for_import(cls, content: Content) -> Self:
        reader = cls(cls.blank, content)
        reader.importing = True
        return reader

    def reading(self, text: str, base: S | None = None) -> Reading:
        ready_made = tuple(self.content[self.stock])
        stock, found = entries(text, ready_made, self.is_one_entry, self._complain)
        if stock:
            self.start_from(type(self)(self.blank, self.content).read(split(stock.stats)), base)
        self.finish(found, self.example, on_stock=stock is not None)
        self._check_size()
        assumed = (*(() if base or stock else self.defaults()), *self.notes.assumed)
        warnings = (*self.notes.warnings, *self.doubts())
        return Reading(self.sheet, assumed, warnings, self.notes.unread)

    def _complain(self, why: str) -> None:
        if not self.importing:
            raise RuleError(why)
        self.notes.warnings.append(why)

    def _check_size(self, *pending: W) -> None:
        sheet = vars(self.sheet)
        check_size(
            skills=sheet["skills"] | sheet.get("bonus_dice", {}) | sheet.get("own_skills", {}),
            weapons=(*sheet["weapons"], *sheet.get("awaited", ()), *pending),
            **{name: sheet.get(name, ()) for name in ("spells", "notes", "traits", "companions")},
        )

    def start_from(self, ready_made: S, old: S | None) -> None:
        self.sheet = ready_made

    def is_weapon(self, entry: str) -> bool:
        return False

    def is_one_entry(self, entry: str) -> bool:
        """Tell whether words that look like several ratings in a row are one thing."""
        return self.is_weapon(entry)

    def read_entry(self, entry: str) -> bool:
        """Apply one entry, or return False if it is not understood."""
        raise NotImplementedError

    def defaults(self) -> Iterable[str]:
        """Name what a new sheet left unstated."""
        return ()

    def doubts(self) -> Iterable[str]:
        """Warn of entries that were understood, and may not do what was meant."""
        return ()

    def set_stat(self, label: str, value: str, bonus: str | None = None) -> Stat | None:
        """Set the stat of that name, if one is declared, and return it."""
        if stat := self.stats.names.exact(label):
            if value.startswith("+") and stat.low >= 0:
                raise RuleError(f"Give {label} as a total, not as {quote(value)}.")
            total = stat.read(stat.read(value) + number(bonus or 0, "A bonus"))
            if self._given.setdefault(stat.name, total) != total and self.importing:
                raise RuleError(f"It was given before, as {self._given[stat.name]}.")
            self.set(**stat.change(self.sheet, total))
        return stat

    def set_skill(self, name: str, value: str, high: int = MAX_RATING) -> None:
        """Set a skill's rating, or with 0 take the skill off the sheet."""
        rating = number(value, name.title(), 0, high)
        if (before := self.skills_given.setdefault(name, rating)) != rating and self.importing:
            self.notes.warnings.append(
                f"{name.title()} is given as {before} and as {rating}. The higher one is used."
            )
            rating = self.skills_given[name] = max(before, rating)
        skills = vars(self.sheet)["skills"] | {name: rating}
        self.set(skills={skill: rating for skill, rating in skills.items() if rating})

    def add_note(self, entry: str) -> None:
        notes = {key(note): note for note in (*vars(self.sheet)["notes"], note_text(entry))}
        self.set(notes=tuple(note for spelled, note in notes.items() if spelled))

    def set(self, **fields: object) -> None:
        self.sheet = self.sheet.but(**fields)
        self.stated |= fields.keys()

    def carry(self, weapon: Any) -> None:
        """Add a weapon, with a number if another has its name."""
        if not weapon:
            return
        # Numbering looks at every other weapon, and a sheet with more than these is refused.
        if len(self.weapons) <= _MOST["weapons"]:
            [name] = free_names(weapon.name, 1, (vars(other)["name"] for other in self.weapons))
            weapon = weapon.but(name=name)
        self.weapons.append(weapon)

    def _carried(self) -> dict[str, W]:
        return {key(weapon.name): weapon for weapon in dict(self.sheet)["weapons"]}

    def _dropped(self, entry: str) -> bool:
        """Take a weapon off the sheet if the entry is like `no Sword`, and tell if it was."""
        if not (found := re.fullmatch(r"no (?:weapon )?(.+)", entry, re.IGNORECASE)):
            return False
        carried = self._carried()
        if carried.pop(key(found[1]), None) is None:
            return False
        self.set(weapons=tuple(carried.values()))
        return True

    def take(self, entry: str) -> bool:
        """Apply one entry of any kind, or return False if it is not understood."""
        return self.read_entry(entry)

    def _read_tidied(self, entry: str) -> bool:
        """Try an entry as an import would have tidied it."""
        # After a specialisation, a number in brackets is that one's rating and not the skill's.
        plain = re.sub(r"(?i)(?<!astral)(?<!matrix)(\):? ?[0-9]+) ?\([0-9]+\)$", r"\1", entry)
        plain = without_qualifiers(tidy(plain))
        if understood := plain != entry and bool(plain) and all(map(self.take, split(plain))):
            self.notes.assumed.append(f"{quote(entry)} means {plain}")
        return understood

    def read(self, entries: Sequence[str]) -> S:
        # Weapons come last, since one may roll a skill of the sheet's own.
        skipped = 0
        for place, entry in enumerate(sorted(entries, key=self.is_weapon)):
            if skipped == _MOST_SKIPPED:
                self.notes.warnings.append(f"{len(entries) - place} more entries are skipped.")
                break
            sheet, carried = self.sheet, len(self.weapons)
            try:
                if not (self._dropped(entry) or self.take(entry) or self._read_tidied(entry)):
                    self.notes.leave_out(entry)
                if self.importing:
                    self._check_size(*self.weapons)
            except RuleError as error:
                if not self.importing:
                    raise
                self.sheet, self.weapons = sheet, self.weapons[:carried]
                self.notes.warnings.append(f"{quote(entry)} is skipped: {error}")
                skipped += 1
        self.take_up_weapons()
        return self.sheet

    def take_up_weapons(self) -> None:
        if self.weapons:
            named = {key(dict(weapon)["name"]): weapon for weapon in self.weapons}
            self.set(weapons=tuple((self._carried() | named).values()))

    def finish(self, entries: Sequence[str], example: str, *, on_stock: bool) -> S:
        """Read the entries. On a stock sheet, a weapon that they name becomes the one in hand."""
        self.read(entries)
        if on_stock:
            first = sorted(self._carried().values(), key=lambda weapon: weapon not in self.weapons)
            self.sheet = self.sheet.but(weapons=tuple(first))
        elif not self.stated:
            raise RuleError(
                f"Nothing in the sheet text could be used. {' '.join(self.notes.warnings[:3])} "
                f"Write it like `{example}`."
            )
        return self.sheet
