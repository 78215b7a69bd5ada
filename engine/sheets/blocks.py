"""Notes as one block of lines for each character, with their tables written out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from engine.core.text import listing, quote
from engine.sheets import tables
from engine.sheets.draft import NotASheet, label, whole
from engine.sheets.markup import BOLD, Line
from engine.sheets.tables import NAME, Grid
from engine.sheets.vocabulary import FIRST_RATING, has_ratings, is_rating, section_of

__all__ = ["Block", "is_a_roster", "name_heading", "of_notes", "of_rows"]

_NUMBER = r"[0-9]+(?:[.,/][0-9]+)?(?: ?\([0-9]+(?:/[0-9]+)?\))?(?: ?\+ ?[0-9]d6)?|-"
_FINAL = "aug(?:mented)?|modified|current|total|final|effective"
_BASE = "rating|ranks?|level|value|base|natural|score|force"
_BONUS = "mods?|modifiers?|bonus(?:es)?"
_POOL = "(?:dice )?pool|dice|dp"
_NO_RATING = f"{_POOL}|tier|cost|page|karma|xp|bp|essence|ess|weight|price"
# What names a row, in a table that has no column for names.
_ROLE = ("role", "archetype", "enemy", "creature", "critter", "unit", "title", "who", "type")


@dataclass
class Block:
    lines: list[Line]
    warnings: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


def is_a_roster(headings: Sequence[str]) -> bool:
    """Tell whether a table with these headings has a character to a row."""
    ratings = sum(map(is_rating, headings))
    by_role = ratings > 2 and headings[0] in _ROLE and "damage" not in headings
    return by_role or (ratings > 1 and any(each in NAME for each in headings))


def of_rows(grid: Grid) -> list[Block]:
    named_by = next((each for each in grid.headings if each in NAME), grid.headings[0])
    rows = ({"name" if n == named_by else n: c for n, c in row.items()} for _, row in grid.rows)
    blocks = [Block(list(_folded([Line(text) for text in _cells(row)], []))) for row in rows]
    if not blocks:
        raise NotASheet(f"That table has no row below its headings. {' '.join(grid.warnings[:1])}")
    blocks[0].warnings += grid.warnings
    blocks[0].unused += grid.titles
    return blocks


def _cells(row: dict[str, str]) -> Iterator[str]:
    # Under Shadowrun 2's headings, E is Essence; under Shadowrun 4's it is Edge.
    spelled = {"b": "body"} | ({"e": "essence"} if "q" in row else {})
    for name, cell in row.items():
        stem = re.sub(" ?[0-9]$", "", name)
        if name in NAME:
            yield f"Name: {cell}"
        elif name in ("ballistic", "impact") and {"ballistic", "impact"} <= row.keys():
            yield from [f"armor {cell}/{row['impact']}"] if name == "ballistic" else ()
        elif name in ("type", "kind", "") or (stem == "armor" and not cell[0].isdigit()):
            yield cell
        elif cell.lower() in ("yes", "true", "x", "y"):
            yield name
        elif cell.lower() not in ("no", "false", "n"):
            yield f"{spelled.get(name, stem)}: {cell}"


def _folded(lines: Sequence[Line], unused: list[str]) -> Iterator[Line]:
    """Make one line of a weapon's name and the lines below it, such as `Damage: 9M`."""
    above: Line | None = None
    for detailed, group in groupby(lines, _is_a_detail):
        run = list(group)
        if above and detailed and (entry := _weapon(above.text, run, unused)):
            yield Line(entry, apart=above.apart)
            above = None
        else:
            yield from filter(None, (above, *run[:-1]))
            above = run[-1]
    yield from filter(None, [above])


def _is_a_detail(line: Line) -> bool:
    name, _, value = line.text.partition(":")
    return bool(value) and name.lower() != "notes" and tables.is_of_weapons(tables.heading(name))


def _weapon(title: str, details: Sequence[Line], unused: list[str]) -> str | None:
    parts = (line.text.partition(":") for line in details)
    row = {tables.heading(name): cell.strip() for name, _, cell in parts}
    found = re.fullmatch(r"(?i)(?:weapons?:)?([^:(,]+)(?:\((.*)\))?:?", title)
    # Below a rating, `Damage: 3` is what the character has taken.
    rated = has_ratings(title) or re.search(" [0-9]$", title) or section_of(title)
    if not found or rated or not tables.column(row, tables.DAMAGE) or len(row) < len(details):
        return None
    return tables.weapon_entry(found[1], row | ({"details": found[2]} if found[2] else {}), unused)


def of_notes(lines: Sequence[Line]) -> list[Block]:
    """Return the characters in notes: those of any table of them, and then the rest."""
    listed, plain, unused = list[Block](), list[Line](), list[str]()
    for is_table, run in groupby(_rows_as_cells(lines), lambda line: bool(line.cells)):
        for table in _tables(list(run)) if is_table else ():
            grid = _turned(table)
            if is_a_roster(grid.headings) and len(grid.rows) > 1 and not _is_armor(grid):
                listed += of_rows(grid)
            else:
                written = [e for part in _side_by_side(table) for e in _written_out(part, unused)]
                plain += (
                    replace(each, apart=table[0].apart and not n) for n, each in enumerate(written)
                )
        plain += () if is_table else run
    if listed and not any(FIRST_RATING.search(line.text) for line in plain):
        listed[0].unused += (line.text for line in plain if line.level)
        if others := [quote(line.text) for line in plain if not line.level]:
            listed[0].warnings.append(f"Outside the table, and left out: {listing(others)}.")
        return listed
    blocks = [Block(list(each)) for each in _apart(list(_folded(plain, unused)))]
    blocks[0].unused += unused
    return [*listed, *blocks]


def _rows_as_cells(lines: Sequence[Line]) -> Iterator[Line]:
    """Make a table of a row of labels beside a row of numbers, which only spaces part."""
    taken = False
    for line, below in pairwise((*lines, Line(""))):
        if taken:
            taken = False
            continue
        under = not line.cells and all(map(is_rating, below.text.lower().split()))
        head, row = (below, line) if under and _has_digits(line) else (line, below)
        labels, found = head.text.split(), re.findall(_NUMBER, row.text, re.IGNORECASE)
        only_numbers = not re.sub(_NUMBER, "", row.text, flags=re.IGNORECASE).strip()
        if only_numbers and len(found) == len(labels) > 2 and not (head.cells or _has_digits(head)):
            yield Line(head.text, cells=tuple(labels), apart=line.apart)
            yield Line(row.text, cells=tuple(found))
            taken = True
        else:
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


def _side_by_side(table: Sequence[Line]) -> list[Sequence[Line]]:
    """Part a table whose headings repeat, like `Skill | Rating | Skill | Rating`."""
    head = [cell.lower() for cell in table[0].cells]
    starts = [n for n, cell in enumerate(head) if cell and cell == head[0]]
    if not 1 < len(starts) < 6 or _has_digits(table[0]):
        return [table]
    parts = ([row.cells[a:b] for row in table] for a, b in pairwise((*starts, None)))
    return [[Line(" ".join(cells), cells=cells) for cells in part if any(cells)] for part in parts]


def _is_armor(grid: Grid) -> bool:
    """Tell a table of armor, whose `B`, `I` and `Soak` are not the character's own."""
    rated = {each for each in grid.headings if is_rating(each) or each in ("ballistic", "b/i")}
    sides = rated <= {"b", "i", "ballistic", "b/i"}
    worn = grid.headings[0] in ("armor", "item") and rated <= {"soak", "defense", "defence"}
    return bool(rated) and not is_rating(grid.headings[0]) and (sides or worn)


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
        yield from map(_unheaded, table)
        return
    if not across and section_of(first) not in (None, "plain"):
        yield Line(f"{first}:")
    # A row of augmented values stands for the natural ones above it.
    if across and len(grid.rows) == 2:
        (_, natural), (line, final) = grid.rows
        if re.fullmatch(f"(?i){_FINAL}", final.get(first, "")):
            grid.rows = [(line, {n: c for n, c in (natural | final).items() if n != first})]
    for _, row in grid.rows:
        name, rest = row.get(first, ""), {n: cell for n, cell in row.items() if n != first}
        if tables.column(rest, tables.DAMAGE):
            yield Line(tables.weapon_entry(name, rest, unused))
        elif _is_armor(grid):
            yield from map(Line, _armor(name, rest, unused))
        elif across and first != "skill":
            yield from map(Line, _cells(row))
        else:
            yield Line(_rated(name, rest, skill=first.startswith("skill")))
    yield Line("", apart=True)


def _unheaded(row: Line) -> Line:
    name, *rest = [cell for cell in row.cells if cell] or [""]
    if len(row.cells) == 2 or (rest and re.fullmatch(r"[0-9]+[LMSDP]\b.*", rest[0])):
        return Line(f"{name}: {', '.join(rest)}" if rest else name)
    return Line(row.text)


def _armor(name: str, row: dict[str, str], unused: list[str]) -> Iterator[str]:
    """Write a row of armor, which is only noted if it is said not to be worn."""
    remark, worn = row.pop("notes", ""), row.pop("worn", row.pop("equipped", ""))
    if re.fullmatch("(?i)no?|false", worn) or re.search("(?i)not (?:worn|equipped)", remark):
        yield f"note {label(name)} (not worn)"
        return
    yield tables.armor_entry(name, row, unused)
    yield from [f"note {label(name)} ({label(remark)})"] if remark else ()


def _rated(name: str, row: dict[str, str], *, skill: bool) -> str:
    """Write a row as a name and a number. An attribute's is its total, but not a skill's."""
    base, final = tables.column(row, _BASE), tables.column(row, _FINAL)
    if skill and not base and (pool := tables.column(row, _POOL)):
        return f"{name} (dice pool {pool})"
    others = (cell for heading, cell in row.items() if not re.fullmatch(_NO_RATING, heading))
    numbers = [cell for cell in others if re.fullmatch(_NUMBER, cell, re.IGNORECASE)]
    value = ((base or final) if skill else (final or base)) or " ".join(numbers)
    if value == base != "" and (bonus := whole(tables.column(row, _BONUS))):
        rating = whole(base)
        value = f"{base} {bonus:+}" if skill or rating is None else str(rating + bonus)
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
