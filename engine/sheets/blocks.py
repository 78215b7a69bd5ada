"""Notes as one block of lines for each character, with their tables written out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from engine.core.text import listing, quote
from engine.sheets import tables
from engine.sheets.draft import NotASheet, label
from engine.sheets.markup import BOLD, Line
from engine.sheets.tables import NAME, Grid
from engine.sheets.vocabulary import FIRST_RATING, has_ratings, is_rating, section_of

__all__ = ["Block", "is_a_roster", "name_heading", "of_notes", "of_rows"]

_NUMBER = r"[0-9]+(?:[.,/][0-9]+)?(?: ?\([0-9]+(?:/[0-9]+)?\))?(?: ?\+ ?[0-9]d6)?|-"
_FINAL = "aug(?:mented)?|modified|current|total|final|effective"
_BASE = "rating|ranks?|level|value|base|natural|score|force"


@dataclass
class Block:
    lines: list[Line]
    warnings: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


def is_a_roster(headings: Sequence[str]) -> bool:
    """Tell whether a table with these headings has a character to a row."""
    return any(each in NAME for each in headings) and sum(map(is_rating, headings)) > 1


def of_rows(grid: Grid) -> list[Block]:
    blocks = [Block([Line(text) for text in _cells(row)]) for _, row in grid.rows]
    if not blocks:
        raise NotASheet(f"That table has no row below its headings. {' '.join(grid.warnings[:1])}")
    blocks[0].warnings += grid.warnings
    blocks[0].unused += grid.titles
    return blocks


def _cells(row: dict[str, str]) -> Iterator[str]:
    # Under Shadowrun 2's headings, E is Essence; under Shadowrun 4's it is Edge.
    spelled = {"e": "essence"} if "q" in row else {}
    for name, cell in row.items():
        stem = re.sub(" ?[0-9]$", "", name)
        if name in NAME:
            yield f"Name: {cell}"
        elif name in ("type", "kind", "") or (stem == "armor" and not cell[0].isdigit()):
            yield cell
        elif cell.lower() in ("yes", "true", "x", "y"):
            yield name
        elif cell.lower() not in ("no", "false", "n"):
            yield f"{spelled.get(name, stem)}: {cell}"


def of_notes(lines: Sequence[Line]) -> list[Block]:
    """Return the characters in notes: those of any table of them, and then the rest."""
    listed, plain, unused = list[Block](), list[Line](), list[str]()
    for is_table, run in groupby(_rows_as_cells(lines), lambda line: bool(line.cells)):
        for table in _tables(list(run)) if is_table else ():
            grid = _turned(table)
            if is_a_roster(grid.headings) and len(grid.rows) > 1:
                listed += of_rows(grid)
            else:
                written = list(_written_out(table, unused))
                plain += (
                    replace(each, apart=table[0].apart and not n) for n, each in enumerate(written)
                )
        plain += () if is_table else run
    if listed and not any(FIRST_RATING.search(line.text) for line in plain):
        listed[0].unused += (line.text for line in plain if line.level)
        if others := [quote(line.text) for line in plain if not line.level]:
            listed[0].warnings.append(f"Outside the table, and left out: {listing(others)}.")
        return listed
    blocks = [Block(list(each)) for each in _apart(plain)]
    blocks[0].unused += unused
    return [*listed, *blocks]


def _rows_as_cells(lines: Sequence[Line]) -> Iterator[Line]:
    """Make a table of a row of labels above a row of numbers, which only spaces part."""
    values: list[str] = []
    for line, below in pairwise((*lines, Line(""))):
        if values:
            yield replace(line, cells=tuple(values), apart=False)
            values = []
            continue
        labels, found = line.text.split(), re.findall(_NUMBER, below.text, re.IGNORECASE)
        only_numbers = not re.sub(_NUMBER, "", below.text, flags=re.IGNORECASE).strip()
        if only_numbers and len(found) == len(labels) > 2 and not (line.cells or _has_digits(line)):
            values, line = found, replace(line, cells=tuple(labels), level=0)
        yield line


def _has_digits(line: Line) -> bool:
    return bool(re.search("[0-9]", line.text))


def _tables(rows: Sequence[Line]) -> Iterator[list[Line]]:
    """Part rows into tables: after an empty line, and where ratings are headed anew."""
    table: list[Line] = []
    for row in rows:
        headed = not _has_digits(row) and sum(is_rating(tables.heading(c)) for c in row.cells) > 1
        if table and (row.apart or headed):
            yield table
            table = []
        table.append(row)
    yield table


def _grid(rows: Sequence[Sequence[str]]) -> Grid:
    grid = Grid([tables.heading(cell) for cell in rows[0]])
    for number, cells in enumerate(rows[1:], start=2):
        grid.add(number, cells)
    return grid


def _turned(table: Sequence[Line]) -> Grid:
    """Return a table's grid, turned about if it has a character to a column."""
    head, *rows = (row.cells for row in table)
    ratings = sum(is_rating(tables.heading(cells[0])) for cells in rows)
    names = [h for h in head[1:] if h and not re.search(f"(?i)[0-9]|{_FINAL}|{_BASE}|mod|note", h)]
    if ratings > 1 and len(names) == len(head) - 1 > 1 and all(len(c) == len(head) for c in rows):
        turned = _grid(list(zip(("name", *names), *rows, strict=True)))
        if all(
            re.fullmatch(_NUMBER, cell)
            for _, row in turned.rows
            for n, cell in row.items()
            if n in ("body", "brawn", "mst")
        ):
            return turned
    return _grid([row.cells for row in table])


def _written_out(table: Sequence[Line], unused: list[str]) -> Iterator[Line]:
    """Write the rows of one character's table as plain lines."""
    grid = _grid([row.cells for row in table])
    first, headed = grid.headings[0], not _has_digits(table[0]) and len(table) > 1
    across = sum(map(is_rating, grid.headings)) > 1 and "damage" not in grid.headings
    titled = section_of(first) or first in ("name", "item", "stat", "field", "")
    if not headed or not (across or titled) or grid.warnings:
        yield from (
            Line(": ".join(filter(None, row.cells)) if len(row.cells) == 2 else row.text)
            for row in table
        )
        return
    if not across and section_of(first) not in (None, "plain"):
        yield Line(f"{first}:")
    for _, row in grid.rows:
        name, rest = row.get(first, ""), {n: cell for n, cell in row.items() if n != first}
        if tables.column(rest, "damage|dv|dmg|dam"):
            yield Line(tables.weapon_entry(name, rest, unused))
        elif tables.column(rest, "ballistic|b/i"):
            yield Line(tables.armor_entry(name, rest, unused))
        elif across and first != "skill":
            yield from map(Line, _cells(row))
        else:
            yield Line(_rated(name, rest, skill=first.startswith("skill")))
    yield Line("", apart=True)


def _rated(name: str, row: dict[str, str], *, skill: bool) -> str:
    """Write a row as a name and a number. An attribute's is its total, but not a skill's."""
    base, final = tables.column(row, _BASE), tables.column(row, _FINAL)
    numbers = [cell for cell in row.values() if re.fullmatch(_NUMBER, cell, re.IGNORECASE)]
    value = (base or final) if skill else (final or base)
    value = value or (numbers[0] if len(numbers) == 1 else " ".join(numbers))
    if drain := tables.column(row, "drain(?: code)?"):
        return f"{name} {value} (drain {drain})"
    special = label(tables.column(row, "spec(?:iali[sz]ations?)?|concentration"))
    return f"{name} ({special}) {value}" if special else f"{name}: {value}" if value else name


def _apart(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Part the lines where the rating that every sheet has once comes again, above its title."""
    rated = [n for n, line in enumerate(lines) for _ in FIRST_RATING.finditer(line.text)]
    title = name_heading(lines[: rated[0]], lines) if rated else None
    start = 0
    for earlier, later in pairwise(rated):
        if (cut := _next_start(lines, earlier, later, title)) is not None:
            yield lines[start:cut]
            start = cut
    yield lines[start:]


def name_heading(above: Sequence[Line], lines: Sequence[Line]) -> Line | None:
    """Return the heading that names a character: the last that has no sections for siblings."""
    sections = {line.level for line in lines if line.level and section_of(line.text)}
    titles = [line for line in above if line.level and not section_of(line.text)]
    named = [line for line in titles if line.level not in sections]
    real = [line for line in named if line.level != BOLD]
    return (real or named)[-1] if named else next(iter(titles), None)


def _next_start(lines: Sequence[Line], earlier: int, later: int, title: Line | None) -> int | None:
    """Return where the next character begins, or None if the rating is a vehicle's or a limb's."""
    between = range(later, earlier, -1)
    named = (n for n in between if lines[n].text.lower().startswith("name:"))
    level = title.level if title else 0
    headings = [n for n in between if lines[n].level and not section_of(lines[n].text)]
    start = next((n for n in headings if lines[n].level <= level), None)
    if (start := start if start is not None else next(named, None)) is not None:
        return start
    start = next((n for n in between if lines[n].apart and lines[n].text), None)
    paragraph = range(later, earlier if start is None else start - 1, -1)
    labels = (section_of(lines[n].text.partition(":")[0]) for n in paragraph)
    owned = next(filter(None, labels), None) in ("remarks", "features")
    in_brackets = re.search(r"(?i)[(\[][^)\]]*\b(?:body|brawn)\b", lines[later].text)
    if in_brackets or owned or 0 < level < BOLD:
        return None
    if start is None:
        rating = re.sub("[^a-z].*", "", FIRST_RATING.findall(lines[later].text)[0].lower())
        raise NotASheet(
            f"That text rates {rating} more than once. "
            "Put an empty line between characters, or a heading above each."
        )
    # The name may be a paragraph of its own, above the ratings or their heading.
    while start - 1 > earlier and (has_ratings(lines[start].text) or section_of(lines[start].text)):
        above = lines[start - 1]
        if not above.apart or (_has_digits(above) and not above.level):
            break
        start -= 1
    return start
