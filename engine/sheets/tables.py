"""Tables, from a spreadsheet or in notes: a character or a piece of gear to a row."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from engine.core.text import quote, some_of
from engine.sheets.draft import NotASheet, label, words

__all__ = [
    "DAMAGE",
    "NAME",
    "Grid",
    "armor_entry",
    "column",
    "delimited",
    "heading",
    "is_of_weapons",
    "weapon_entry",
]

NAME = ("name", "npc", "character", "npc name", "character name", "adversary", "opponent")
DAMAGE = "damage|dv|dmg|dam|damage code|damage value"
_MOST_TITLE_ROWS = 20
_NOTHING = ("", "-", "--", "n/a", "na", "none", "null")
# What a weapon's cell is written as, by the heading of its column.
_WEAPON_COLUMNS = {
    "type|class|category|skill|modes?|fire modes?|qualities|special|details|hands|properties": "{}",
    DAMAGE: "damage {}",
    "ap|armor penetration": "AP {}",
    "crit|critical|crit rating|critical rating": "crit {}",
    "ammo|ammunition|magazine|mag|clip|capacity|rounds": "ammo {}",
    "rc|recoil|compensation|recoil compensation": "compensation {}",
    "reach": "reach {}",
    "blast": "{}",
    "ranges?": "{}",
    "notes?|accessories|mods|modifications|features|special rules|ammo type|loaded": "{}",
}
_BANDS = ("short", "medium", "long", "extreme")
_IDLE_COLUMNS = (
    r"(?:conceal|avail|enc|cost|price|weight|legal).*|rarity|hard points|hp|street index|si|wt"
    r"|page|pg|source|book|id|no|#|year|value|nuyen|credits|restricted|qty|(?:dice )?pool|dice"
)
_ARMOR_COLUMNS = "defen[cs]e|soak|av|head|chest|stomach|arms|legs"

Row = dict[str, str]


@dataclass
class Grid:
    headings: list[str]
    rows: list[tuple[int, Row]] = field(default_factory=list)
    """Each with its line in the file, and without its empty cells."""
    warnings: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)

    def add(self, line: int, cells: Sequence[str]) -> None:
        values = [_value(cell) for cell in cells]
        if not any(values) or list(map(heading, cells)) == self.headings:
            return
        if re.fullmatch("(?i)(?:grand |sub)?totals?:?|sum|average", next(filter(None, values))):
            self.warnings.append(f"Line {line} is skipped: it sums up the other rows.")
            return
        if any(values[len(self.headings) :]):
            self.warnings.append(
                f"Line {line}, {quote(next(filter(None, values)))}, is skipped: it has more cells "
                "than there are columns. Put quotes around a cell that holds a comma."
            )
            return
        row: Row = {}
        for name, value in zip(self.headings, values, strict=False):
            if value:
                row[name] = f"{row[name]}, {value}" if name in row else value
        self.rows.append((line, row))


def heading(cell: str) -> str:
    return " ".join(re.sub(r"[_:.*]", " ", words(cell)).lower().replace("armour", "armor").split())


def _value(cell: str) -> str:
    """Return a cell as it was typed, before a spreadsheet made `5.0` of it or guarded its sign."""
    value = words(cell.replace("\n", ", ")).removeprefix("'")
    value = re.sub(r"^([0-9]+)-$", r"-\1", value)
    return "" if value.lower() in _NOTHING else re.sub(r"^([+-]?[0-9]+)[.,]0+$", r"\1", value)


def delimited(text: str, is_header: Callable[[list[str]], bool]) -> Grid | None:
    """Return the table in a CSV file, whichever mark parts its cells, or None if it has none."""
    for mark in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=mark, skipinitialspace=True)
        titles: list[str] = []
        try:
            for cells in islice(reader, _MOST_TITLE_ROWS):
                if is_header(headings := list(map(heading, cells))):
                    break
                titles += (words(cell) for cell in cells if not cell.startswith("sep="))
            else:
                continue
        except csv.Error:
            continue
        grid = Grid(headings, titles=[title for title in titles if title])
        try:
            for cells in reader:
                grid.add(reader.line_num, cells)
        except csv.Error as error:
            raise NotASheet(f"Line {reader.line_num} of that table is damaged: {error}.") from None
        return grid
    return None


def column(row: Row, pattern: str) -> str:
    """Return the first cell whose heading matches, or nothing."""
    return next((cell for name, cell in row.items() if re.fullmatch(pattern, name)), "")


def is_of_weapons(name: str) -> bool:
    """Tell whether a heading is one that tables of weapons have."""
    return bool(re.fullmatch("|".join((*_WEAPON_COLUMNS, _IDLE_COLUMNS)), name))


def _weapon_details(row: Row, unused: list[str]) -> Iterator[str]:
    if all(band in row for band in _BANDS):
        # A band is given as its far end, or like `6-15`.
        yield f"ranges {'/'.join(row[band].rpartition('-')[2].strip(' m') for band in _BANDS)}"
        row = {name: cell for name, cell in row.items() if name not in _BANDS}
    for name, cell in row.items():
        form = next((f for names, f in _WEAPON_COLUMNS.items() if re.fullmatch(names, name)), None)
        if form is None:
            # A tick or a number under a heading like `Smartgun` or `Pierce` may be a detail.
            told = re.fullmatch("(?i)(yes|y|x|true)|(no|n|false|0)|[+-]?[0-9]{1,2}", cell)
            if not told or not name or re.fullmatch(_IDLE_COLUMNS, name):
                unused.append(name)
            elif not told[2]:
                yield name if told[1] else f"{name} {cell}"
        elif re.fullmatch(r"(?:[0-9]+ ?/ ?){3}[0-9]+", cell):
            yield f"ranges {cell}"
        elif form == "AP {}" and (negative := re.fullmatch(r"\(([0-9]+)\)", cell)):
            yield f"AP -{negative[1]}"
        elif cell.lower() not in ("ranged", "weapon", "0") or form == "damage {}":
            yield form.format(cell)


def weapon_entry(name: str, row: Row, unused: list[str]) -> str:
    """Write a row as a weapon. The columns that it has no use for are added to `unused`."""
    return f"weapon {label(name)} ({', '.join(_weapon_details(row, unused))})"


def armor_entry(name: str, row: Row, unused: list[str]) -> str:
    """Write a row as armor, in the same way."""
    pair = (column(row, "b|ballistic"), column(row, "i|impact"))
    whole = "b/i|armor|rating|armor rating|ballistic/impact|details|special"
    details = some_of(
        any(pair) and "/".join(each or "0" for each in pair),
        *(cell for name, cell in row.items() if re.fullmatch(whole, name)),
        *(f"{name} {cell}" for name, cell in row.items() if re.fullmatch(_ARMOR_COLUMNS, name)),
    )
    unused += (
        n for n in row if not re.fullmatch(f"b|ballistic|i|impact|{whole}|{_ARMOR_COLUMNS}", n)
    )
    return f"armor {label(name)} ({', '.join(details)})"
