"""Reading a compendium's entries, and laying them over a game's tables."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from engine.core import effort
from engine.core.compendium import KINDS, Entry, EntryReading, Kind
from engine.core.content import Content, Table
from engine.core.errors import RuleError
from engine.core.limits import MAX_NAME, MAX_RATING
from engine.core.names import key, valid_name
from engine.core.text import clean, counted, listing, number, quote, split
from engine.core.traits import Trait
from engine.kit import spirits, trait_text
from engine.kit.entries import MAX_ENTRY, name_and_details
from engine.kit.full_reader import FullReader
from engine.kit.sheet_text import Notes
from engine.kit.sheets import note_text
from engine.kit.spirits import Spirit

__all__ = ["Compendium", "Modifiers", "Override", "Rows", "armor_pair", "one_number"]

R = TypeVar("R")
_ENTRIES_A_POINT = 3

_ENTRY = re.compile(
    r"(hidden )?(weapon|armou?r|spell|trait|spirit|modifier)s?\b:? ?(.*)", re.IGNORECASE
)
_MODIFIER = re.compile(
    r"([^(\[:]+?) ?(?:[(\[](.+)[)\]]|: ?(.+))|(.+?) ((?:defen[cs]e |soak )?[+-] ?[0-9].*)"
    r"|(.+?) ([0-9].*)"
)


@dataclass(frozen=True)
class Rows(Generic[R]):
    """One kind of entry: its table, its rows' type, and how a row is read and written."""

    table: Table[R]
    model: Any
    read: Callable[[str, Notes], tuple[str, R]]
    """Takes the words after the kind, and returns the name and the row."""
    write: Callable[[str, R], str]
    """Returns the whole entry."""
    example: str

    @cached_property
    def adapter(self) -> TypeAdapter[R]:
        return TypeAdapter(self.model)


class Override(NamedTuple):
    """A row that takes the place of a stock modifier."""

    table: Table[Any]
    name: str
    row: Any
    told: str
    """What it was and now is, for the GM to check."""


@dataclass(frozen=True)
class Modifiers:
    named: Table[str]
    """The campaign's new modifiers, each with its value as `mods` would give it."""
    value: Callable[[str], str]
    """Checks a new modifier's value, and returns it as it is kept."""
    override: Callable[[str, str], Override | None]
    """Takes a name and a value, and returns None if the game has no modifier of that name."""
    example: str

    def spelled_out(self, mods: str, content: Content, is_stock: Callable[[str], bool]) -> str:
        """Put values in place of the campaign's own names, which may be removed some day."""
        named, plain = content[self.named], list[str]()
        for typed in split(mods):
            name, count = (typed, 1) if named.exact(typed) else counted(typed)
            value = None if re.search("[+-] ?[0-9]", typed) else named.names.match(name)
            if value and named.exact(name) is None and is_stock(typed):
                value = None
            plain += [value] * min(count, 20) if value else [typed]
        return mods if plain == split(mods) else ", ".join(plain)


class Compendium:
    """All that a campaign can teach one game."""

    def __init__(
        self,
        reader: type[FullReader[Any, Any]],
        modifiers: Modifiers,
        *,
        weapon: tuple[Any, Callable[[Any], str], str],
        armor: Rows[Any],
        spell: Rows[Any] | None = None,
        trait_example: str = "trait Tough Hide (armor +2)",
    ) -> None:
        """`weapon` is the weapons' type, the function that writes one's entry, and an example."""
        model, write, example = weapon
        self.modifiers = modifiers
        self._kinds: dict[Kind, Rows[Any]] = {
            "weapon": Rows(
                reader.arsenal, model, partial(_weapon, reader), lambda _, w: write(w), example
            ),
            "armor": armor,
            "spell": spell or Rows(reader.spells, str, _words, _write_words, ""),
            "trait": Rows(
                reader.traits, Trait, partial(_trait, reader), _write_trait, trait_example
            ),
        }
        if reader.spirits:
            read = partial(_spirit, reader)
            self._kinds["spirit"] = Rows(reader.spirits, Spirit, read, _write_spirit, "")

    @property
    def examples(self) -> list[str]:
        examples = (*(rows.example for rows in self._kinds.values()), self.modifiers.example)
        return [example for example in examples if example]

    def read(self, game: str, text: str) -> EntryReading:
        found = _ENTRY.fullmatch(text := " ".join(clean(text).replace("|", ",").split()))
        if len(text) > MAX_ENTRY:
            raise RuleError(f"An entry has at most {MAX_ENTRY} characters.")
        if not found or not found[3]:
            raise RuleError(
                f"An entry is {listing(KINDS, 'or')}, and then a name and its numbers: "
                f"`{self.examples[0]}`."
            )
        kind = next(k for k in KINDS if k[:4] == found[2][:4].lower())
        if kind == "modifier":
            return self._modifier(game, found[3], hidden=bool(found[1]))
        if kind not in self._kinds:
            raise RuleError(f"This game has no {kind}s.")
        rows, notes = self._kinds[kind], Notes()
        name, row = rows.read(found[3], notes)
        stored = rows.adapter.dump_python(row, mode="json")
        entry = Entry(
            game=game, kind=kind, name=name, slot=key(name), text=rows.write(name, row), row=stored
        )
        return EntryReading(entry, tuple(notes.assumed), tuple(notes.warnings))

    def _modifier(self, game: str, text: str, *, hidden: bool) -> EntryReading:
        if not (found := _MODIFIER.fullmatch(text.lower())):
            raise RuleError(f"A modifier needs a name and a value: `{self.modifiers.example}`.")
        typed, value = filter(None, found.groups())
        if not re.fullmatch(r"[^\W\d_][\w '-]*", name := valid_name(typed)):
            raise RuleError("A modifier's name begins with a letter, and has no punctuation.")
        if len(value) > MAX_NAME:
            raise RuleError(f"A modifier's value has at most {MAX_NAME} characters.")
        if (override := self.modifiers.override(name, value)) and hidden:
            raise RuleError(f"Players know {override.name} already, so it cannot be hidden.")
        value = value if override else self.modifiers.value(value)
        shown = value if re.fullmatch("[+-][0-9]+", value) else f"({value})"
        entry = Entry(
            game=game,
            kind="modifier",
            name=name,
            slot=key(override.name if override else name),
            text=f"{'hidden ' if hidden else ''}modifier {name} {shown}",
            row=value,
            offered=not hidden,
        )
        return EntryReading(entry, (override.told,) if override else ())

    def has_stock(self, entry: Entry) -> bool:
        rows = self._kinds.get(entry.kind)
        return rows is not None and rows.table.exact(entry.name) is not None

    def lay(self, content: Content, entries: Sequence[Entry], *, gm: bool) -> Content:
        """Return the content with these entries. A row is parsed when its table is first used."""
        for kind, rows in self._kinds.items():
            if own := [entry for entry in entries if entry.kind == kind]:
                # A row that replaces a stock one is as well known as that.
                new = (entry.name for entry in own if not gm and not self.has_stock(entry))
                table = Table(kind, partial(_parsed, rows, own), unlisted=frozenset(new))
                content = content.with_table(table, over=rows.table)
        laid: dict[Table[Any], dict[str, Any]] = {}
        modifiers = [entry for entry in entries if entry.kind == "modifier"]
        for entry in modifiers:
            added = Override(self.modifiers.named, entry.name, entry.row, "")
            override = self.modifiers.override(entry.name, str(entry.row)) or added
            laid.setdefault(override.table, {})[override.name] = override.row
        hidden = frozenset(entry.name for entry in modifiers if not entry.offered and not gm)
        for over, laid_rows in laid.items():
            content = content.with_table(Table("modifier", laid_rows.copy, unlisted=hidden), over)
        return content


def _parsed(rows: Rows[R], entries: Sequence[Entry]) -> dict[str, R]:
    effort.spend(len(entries) // _ENTRIES_A_POINT)
    return {entry.name: rows.adapter.validate_python(entry.row) for entry in entries}


def _weapon(reader: type[FullReader[Any, Any]], text: str, notes: Notes) -> tuple[str, Any]:
    name, details = name_and_details(text)
    trial = reader(reader.blank)
    trial.read_entry(f"weapon {text}")
    if not details or not trial.weapons or key(trial.weapons[0].name) != key(name):
        found = next((w for w in trial.notes.warnings if "on the" in w), "")
        raise RuleError(f"The {name} needs its damage, in brackets after the name. {found}".strip())
    notes.assumed += trial.notes.assumed
    notes.warnings += trial.notes.warnings
    return trial.weapons[0].name, trial.weapons[0]


def _trait(reader: type[FullReader[Any, Any]], text: str, notes: Notes) -> tuple[str, Trait]:
    trait = trait_text.read(text, reader.blank.conditions)
    trait = reader(reader.blank).checked(trait.but(name=valid_name(note_text(trait.name))))
    return trait.name, trait


def _spirit(reader: type[FullReader[Any, Any]], text: str, notes: Notes) -> tuple[str, Spirit]:
    name, stats = name_and_details(text)
    if not re.search(r"\b2?F\b", stats):
        raise RuleError("A spirit needs ratings in F, its Force: `spirit Ash Spirit (body F+2)`.")
    spirit = Spirit(name=valid_name(name), stats=stats)
    notes.warnings += reader.parse(spirits.stats_at(spirit, 4)).warnings
    return spirit.name, spirit


def _write_spirit(name: str, spirit: Spirit) -> str:
    return f"spirit {name} ({spirit.stats})"


def _write_trait(_: str, trait: Trait) -> str:
    return f"trait {trait}"


def _words(text: str, notes: Notes) -> tuple[str, str]:
    """Read a spell of a game in which the bot casts none. Its details are kept as words."""
    name, details = name_and_details(text)
    return valid_name(name), details


def _write_words(name: str, details: str) -> str:
    return f"spell {name} ({details})" if details else f"spell {name}"


def armor_pair(text: str, what: str) -> tuple[str, int, int, list[str]]:
    """Read `Duster (5/3)`. Return the name, both ratings and any other words, `+` among them."""
    found = re.fullmatch(r"([^(\[]+?):? ?[(\[ ](\+?)([0-9]+) ?/ ?\+?([0-9]+)(.*?)[)\]]?", text)
    if not found:
        raise RuleError(f"Armor needs {what}, in brackets after its name.")
    first, second = (number(found[n], "Armor", 0, MAX_RATING) for n in (3, 4))
    return valid_name(found[1]), first, second, [*found[2], *split(found[5].lower())]


def one_number(value: str) -> int:
    """Read a modifier's value, where that can only be a number."""
    if not re.fullmatch(r"[+-]? ?[0-9]+", value):
        raise RuleError(f"{quote(value)} is no value for that modifier. Give a number, like -2.")
    return number(value, "A modifier", -MAX_RATING, MAX_RATING)
