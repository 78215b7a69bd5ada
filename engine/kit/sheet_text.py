"""The shape of sheet text, which every game shares: entries like `body 5` and `smartlink`."""

import re
from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.errors import RuleError
from engine.core.game import Reading, Stock
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names, free_names, key
from engine.core.text import clean, number, quote, shorten, split
from engine.kit import tables
from engine.kit.stats import Stat, Stats

S = TypeVar("S", bound=Frozen)
W = TypeVar("W", bound=Frozen)

MAX_ENTRY = 200
MAX_ENTRIES = 500
_MOST = {"guns": 20, "weapons": 20, "skills": 50, "spells": 50, "notes": 30}

_DECORATION = re.compile(
    r"^[-*•] |\*\*|\.$|^(?:attributes|skills|cyberware|gear) ?:", re.IGNORECASE
)
_RATED = re.compile(r"[^\W\d_][^\d:=(]*+[:=]? ?[0-9]+(?:/[0-9]+)?(?: ?\([0-9]+\))?")

HEADING = re.compile(
    r"^(?:[\w ]{0,12}skills|attributes|characteristics|gear|equipment|weapons?|talents|cyberware|"
    r"bioware|augmentations|stats|armor and weapons)(?: \(group only\))?\s*(?::|$)\s*",
    re.IGNORECASE,
)


_TIDYING = (
    (r"(?<=[0-9]) ?\[([0-9]+)\]", r" (\1)"),
    (r"\b([1-4]) ?ip\b", r"passes \1"),
    (r"(?<![\w+-])([+-][0-9]+) ap\b(?! ?[-+0-9])", r"AP \1"),
    (r"\bw\. ?threshold", "wound threshold"),
    (r"\bs\. ?threshold", "strain threshold"),
    (r"(defen[cs]e:? ?[0-9]) ?\| ?([0-9])", r"\1/\2"),
    (r"\boffensive bonus", "damage bonus"),
    (r"\bactions ?(?:/|per) ?round", "actions"),
    (r"\bavoid ?/ ?parry:? ?([0-9]+)(?! ?/|[0-9])", r"avoid \1, parry \1"),
    (r"\b(adversary [0-9]) ?\([^)]{0,500}+\)", r"\1"),
    (r"(?<=essence)(:? ?[0-9]),([0-9])", r"\1.\2"),
    (r"\(b/i\)", ""),
    (r"\b(essence|magic|resonance|mag):? ?(?:n/a|none|-)(?!\w)", ""),
    (r"(?<=[a-z]) ?\((?!light\)|heavy\))[a-z][a-z -]*\)(?=:? ?[0-9])", ""),
    (r"(?<=[0-9]) ?\([0-9]+ [a-z][^)]{0,500}+\)", ""),
    (
        r"\b(body|quickness|strength|charisma|intelligence|willpower|reaction|agility)"
        r"(:? ?)([0-9]+)/([0-9]+)",
        r"\1\2\3 (\4)",
    ),
    (r"\b(?:rc|ap) ?-(?![0-9a-z])[,;]? ?", ""),
    (r"^([^\W\d][^:(\[]*): ?([0-9]+ ?[lmsdp]\b.*)$", r"weapon \1 (\2)"),
)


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

    @classmethod
    def parse(cls, text: str, base: S | None = None, content: Content = PACKAGED) -> Reading:
        """Read sheet text as changes to `base`. A stock fighter's name replaces that."""
        reader = cls(base or cls.blank, content)
        stock, found = entries(text, tuple(content[cls.stock]), reader.is_weapon)
        if stock:
            reader.start_from(cls(cls.blank, content).read(split(stock.stats)), base)
        sheet = vars(reader.finish(found, cls.example, on_stock=stock is not None))
        skills = sheet["skills"] | sheet.get("bonus_dice", {}) | sheet.get("own_skills", {})
        lists = {name: sheet.get(name, ()) for name in ("spells", "weapons", "notes")}
        check_size(**lists, skills=skills)
        assumed = (*(() if base or stock else reader.defaults()), *reader.notes.assumed)
        return Reading(reader.sheet, assumed, (*reader.notes.warnings, *reader.doubts()))

    def start_from(self, ready_made: S, old: S | None) -> None:
        self.sheet = ready_made

    def is_weapon(self, entry: str) -> bool:
        return False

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
            self.set(**stat.change(self.sheet, total))
        return stat

    def set_skill(self, name: str, value: str, high: int = MAX_RATING) -> None:
        """Set a skill's rating, or with 0 take the skill off the sheet."""
        skills = vars(self.sheet)["skills"] | {name: number(value, name.title(), 0, high)}
        self.set(skills={skill: rating for skill, rating in skills.items() if rating})

    def add_note(self, entry: str) -> None:
        self.set(notes=tuple(dict.fromkeys((*vars(self.sheet)["notes"], shorten(entry, 60)))))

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

    def _read_tidied(self, entry: str) -> bool:
        """Try an entry as an import would have tidied it."""
        # After a specialisation, a number in brackets is that one's rating and not the skill's.
        plain = tidy(re.sub(r"(\):? ?[0-9]+) ?\([0-9]+\)$", r"\1", entry))
        if understood := plain != entry and bool(plain) and all(map(self.read_entry, split(plain))):
            self.notes.assumed.append(f"{quote(entry)} means {plain}")
        return understood

    def read(self, entries: Sequence[str]) -> S:
        for entry in entries:
            if not (self._dropped(entry) or self.read_entry(entry) or self._read_tidied(entry)):
                self.notes.warnings.append(f"{quote(entry)} was not understood, and is left out.")
        if self.weapons:
            named = {key(dict(weapon)["name"]): weapon for weapon in self.weapons}
            self.set(weapons=tuple((self._carried() | named).values()))
        return self.sheet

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


def entries(
    text: str, stock: Sequence[Stock], keep_whole: Callable[[str], bool]
) -> tuple[Stock | None, list[str]]:
    """Return the stock fighter that the text names, if any, and its other entries.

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
    """Split `Body: 5` or `Body (5)` into `body` and `5`, at the first digit or sign."""
    entry = re.sub(r"(?<=[^\W\d_]) ?\(([0-9]+)\)$", r" \1", entry)
    found = re.fullmatch(r"([^\W\d_][^\d:=()]*?) ?[:=]? ?((?:\+|(?<= )-)?[0-9].*)", entry)
    return (found[1].lower(), found[2]) if found and not found[1].endswith("-") else None


def tidy(text: str) -> str:
    """Rewrite the ways of stat blocks, such as headings and `2 IP`, as plain entries."""
    text = HEADING.sub("", text)
    for pattern, plain in _TIDYING:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text.strip(" ,")
