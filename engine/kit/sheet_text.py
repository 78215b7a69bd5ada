"""The shape of sheet text, which every game shares: entries like `body 5` and `smartlink`."""

import re
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from engine.core.errors import RuleError
from engine.core.game import Stock
from engine.core.model import Frozen
from engine.core.names import Names, free_names, key
from engine.core.text import clean, quote, split
from engine.kit import tables

S = TypeVar("S", bound=Frozen)
W = TypeVar("W", bound=Frozen)

MAX_ENTRY = 200
MAX_ENTRIES = 500
_MOST = {"guns": 20, "weapons": 20, "skills": 50, "spells": 50, "notes": 30}

_DECORATION = re.compile(
    r"^[-*•] |\*\*|\.$|^(?:attributes|skills|cyberware|gear) ?:", re.IGNORECASE
)
_RATED = re.compile(r"[^\W\d_][^\d:=(]*+[:=]? ?[0-9]+(?:/[0-9]+)?(?: ?\([0-9]+\))?")


class _Stocks(Frozen):
    stock: tuple[Stock, ...]


def load_stock(game: str) -> tuple[Stock, ...]:
    return tables.load(game, "stock", _Stocks).stock


def check_size(**lists: Sized) -> None:
    for what, held in lists.items():
        if len(held) > _MOST[what]:
            raise RuleError(f"A sheet holds at most {_MOST[what]} {what}. Leave some out.")


@dataclass
class Notes:
    assumed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Reader(Generic[S, W]):
    """Applies entries to a sheet that has `weapons`, each with a `name`."""

    def __init__(self, base: S) -> None:
        self.sheet = base
        self.stated: set[str] = set()
        self.weapons: list[W] = []
        self.notes = Notes()

    def read_entry(self, entry: str) -> bool:
        """False if it is not understood."""
        raise NotImplementedError

    def set(self, **fields: object) -> None:
        self.sheet = self.sheet.but(**fields)
        self.stated |= fields.keys()

    def carry(self, weapon: Any) -> None:
        """A second weapon of one name is numbered."""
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
        """`no Sword` takes it off a sheet that exists."""
        if not (found := re.fullmatch(r"no (?:weapon )?(.+)", entry, re.IGNORECASE)):
            return False
        carried = self._carried()
        if carried.pop(key(found[1]), None) is None:
            return False
        self.set(weapons=tuple(carried.values()))
        return True

    def read(self, entries: Sequence[str]) -> S:
        for entry in entries:
            if not self._dropped(entry) and not self.read_entry(entry):
                self.notes.warnings.append(f"{quote(entry)} was not understood, and is left out.")
        if self.weapons:
            named = {key(dict(weapon)["name"]): weapon for weapon in self.weapons}
            self.set(weapons=tuple((self._carried() | named).values()))
        return self.sheet

    def finish(self, entries: Sequence[str], example: str, *, on_stock: bool) -> S:
        """On a stock sheet, a weapon that was asked for by name is the one to have in hand."""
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


def entries(
    text: str, stock: Sequence[Stock], keep_whole: Callable[[str], bool]
) -> tuple[Stock | None, list[str]]:
    """The stock fighter that the text names, if any, and its other entries.

    `body 5 quickness 4` is taken as two entries, unless `keep_whole` says that it is one.
    """
    ready_made = Names.of("stock fighter", ((fighter.name, fighter) for fighter in stock))
    base: Stock | None = None
    found: list[str] = []
    for typed in split(clean(text).replace("|", ",")):
        entry = _DECORATION.sub("", typed).strip()
        if len(entry) > MAX_ENTRY:
            raise RuleError(f"{quote(entry)} is too long for one entry. Put commas between them.")
        if fighter := ready_made.exact(entry):
            if base:
                raise RuleError(f"A sheet cannot be both {base.name} and {fighter.name}. Keep one.")
            base = fighter
        elif entry:
            pairs = _RATED.findall(entry)
            run_on = len(pairs) > 1 and " ".join(pairs) == entry and not keep_whole(entry)
            found += pairs if run_on else [entry]
        if len(found) > MAX_ENTRIES:
            raise RuleError(f"A sheet holds at most {MAX_ENTRIES} entries. Leave some out.")
    return base, found


def label_and_value(entry: str) -> tuple[str, str] | None:
    """`Body: 5` and `Body (5)` are (`body`, `5`). The value starts at the first digit or sign."""
    entry = re.sub(r"(?<=[^\W\d_]) ?\(([0-9]+)\)$", r" \1", entry)
    found = re.fullmatch(r"([^\W\d_][^\d:=()]*?) ?[:=]? ?((?:\+|(?<= )-)?[0-9].*)", entry)
    return (found[1].lower(), found[2]) if found and not found[1].endswith("-") else None
