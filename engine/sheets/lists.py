"""Lists of gear, as entries for a compendium; and the compendium's own export."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.core.compendium import KINDS, MAX_ENTRIES, Entry
from engine.core.errors import RuleError
from engine.core.text import clean, quote, some_of
from engine.sheets import adversaries, blocks, chummer_tables, files, markup, pasted, tables
from engine.sheets.draft import Draft, NotASheet, at, count, label, pairs, rows, term, words
from engine.sheets.tables import Grid
from engine.systems import find_system, game_of, presets

__all__ = ["Listing", "read_list", "write_list"]

VERSION = 1
_TOP = re.compile(r"Firefight compendium,? format ([0-9]{1,4})", re.IGNORECASE)
_ENTRY = re.compile(rf"(?:hidden )?(?:{'|'.join(KINDS)}|armour)s?\b:? .", re.IGNORECASE)
_NAMES = "name|item|weapon|weapon name|armor name|spell|trait|talent|entry"
# The columns that tell what a row is.
_TELLING = {
    "weapon": tables.DAMAGE,
    "armor": "ballistic|impact|b|i|b/i|soak|defen[cs]e|armor|armor rating|av|chest|head",
    "spell": "drain",
    "trait": "changes?|effects?",
    "modifier": "modifier|value",
}
_NO_LIST = (
    "That file is no list of gear. It can be Chummer's tables, a list of weapons or a GenesysRef "
    "book in JSON, a CSV with the columns `name` and `damage`, or lines like `weapon Zip Gun (…)`."
)


@dataclass(frozen=True)
class Listing:
    entries: tuple[Entry, ...]
    assumed: tuple[str, ...]
    warnings: tuple[str, ...]
    unused: tuple[str, ...]


def write_list(entries: Iterable[Entry]) -> Iterator[str]:
    """Yield the lines of an export. The entries must be sorted by game."""
    yield f"Firefight compendium, format {VERSION}"
    game = None
    for entry in entries:
        if entry.game != game:
            yield f"system: {(game := entry.game)}"
        yield entry.text


def read_list(raw: bytes, wanted: str | None = None, *, likely: str | None = None) -> Listing:
    """Read a file's entries. `wanted` is their game, and `likely` serves if the file tells none."""
    drafts = _drafts(files.text_of(raw), wanted, likely)
    if (rows := sum(len(draft.entries) for draft in drafts)) > MAX_ENTRIES:
        raise NotASheet(f"That list has {rows} entries, and a compendium holds {MAX_ENTRIES}.")
    found: dict[tuple[str, str, str], Entry] = {}
    assumed, warnings = list[str](), [warning for draft in drafts for warning in draft.warnings]
    for draft in drafts:
        if wanted and draft.game != wanted:
            titles = (presets()[game].title for game in (draft.game, wanted))
            raise NotASheet("That is a list for {}, not for {}.".format(*titles))
        for text in draft.entries:
            try:
                entry, its_assumed, its_warnings = game_of(draft.game).read_entry(text)
            except RuleError as error:
                warnings.append(f"{quote(text)} is skipped: {error}")
                continue
            if found.get(place := (entry.game, entry.kind, entry.slot), entry) != entry:
                warnings.append(f"{quote(entry.name)} is there twice, and the later one counts.")
            found[place] = entry
            assumed += its_assumed
            warnings += its_warnings
    if not found:
        raise NotASheet(f"Nothing in that list could be read. {' '.join(warnings[:2])}".strip())
    unused = dict.fromkeys(name for draft in drafts for name in draft.unused)
    return Listing(
        tuple(found.values()), tuple(dict.fromkeys(assumed)), tuple(warnings), tuple(unused)
    )


def _drafts(text: str, wanted: str | None, likely: str | None) -> list[Draft]:
    if xml := files.xml_in(text):
        return [chummer_tables.read(xml)]
    if (data := files.json_in(text)) is not None:
        return [_from_json(data)]
    if "Firefight character" in text[:200]:
        raise NotASheet("That is a character, not a list of gear. `/character import` reads it.")
    game = wanted or likely or pasted.game_by_signs(text[: pasted.MAX_BLOCK], None, None) or ""
    grid = tables.delimited(text, _is_header)
    grids = [grid] if grid else list(_tables_in(text))
    drafts = [_from_grid(each, game) for each in grids] or _from_lines(text, game)
    if any(draft.entries and not draft.game for draft in drafts):
        raise NotASheet("That list's game cannot be told. Name the `system`.")
    return [draft for draft in drafts if draft.game]


def _from_lines(text: str, game: str) -> list[Draft]:
    drafts = [Draft(game, "")]
    for number, typed in enumerate(text.splitlines(), start=1):
        line = re.sub(r"^[-*•] ", "", clean(typed))
        if top := _TOP.fullmatch(line):
            if int(top[1]) > VERSION:
                raise NotASheet(
                    "That was exported by a newer Firefight. Upgrade this one to read it."
                )
        elif system := re.fullmatch(r"(?i)system ?: ?(.+)", line):
            drafts.append(Draft(game_of(find_system(system[1])).key, ""))
        elif _ENTRY.match(line):
            drafts[-1].entries.append(line)
        elif line:
            drafts[-1].warnings.append(
                f"Line {number}, {quote(line)}, is no entry, and is skipped."
            )
    if not any(draft.entries for draft in drafts):
        raise NotASheet(_NO_LIST)
    # What stands above the first `system` is named whatever the game.
    drafts[0].game = drafts[0].game or ("" if drafts[0].entries else drafts[-1].game)
    return [draft for draft in drafts if draft.entries or draft.warnings]


def _is_header(headings: list[str]) -> bool:
    row = dict.fromkeys(headings, "x")
    telling = tables.column(row, "|".join((*_TELLING.values(), "details")))
    if blocks.is_a_roster(headings) and tables.column(row, "body|brawn|agility|bod|mst"):
        raise NotASheet("That is a table of characters, not of gear. `/character import` reads it.")
    return len(headings) > 1 and bool(tables.column(row, _NAMES) and telling)


def _tables_in(text: str) -> Iterator[Grid]:
    """Yield the tables of gear in notes."""
    grid = None
    for number, line in enumerate(markup.lines(text) if "|" in text or "<t" in text else (), 1):
        if line.cells and _is_header(headings := list(map(tables.heading, line.cells))):
            yield (grid := Grid(headings))
        elif grid and line.cells:
            grid.add(number, line.cells)
        elif grid and not line.level:
            grid.warnings.append(f"{quote(line.text)} is outside the table, and is skipped.")


def _from_grid(grid: Grid, game: str) -> Draft:
    draft = Draft(game, "", warnings=grid.warnings, unused=grid.titles)
    named_by = next(each for each in grid.headings if re.fullmatch(_NAMES, each))
    for line, row in grid.rows:
        name, said = row.pop(named_by, ""), tables.column(row, "kind|type").lower()
        row = {n: cell for n, cell in row.items() if n not in ("kind", "type") or said not in KINDS}
        told = (kind for kind, columns in _TELLING.items() if tables.column(row, columns))
        if name and (kind := said if said in KINDS else next(told, None)):
            draft.entries.append(_row(kind, name, row, draft))
        else:
            lacks = "no numbers" if name else "no name"
            first = name or next(iter(row.values()), "")
            draft.warnings.append(f"Line {line}, {quote(first)}, is skipped: it has {lacks}.")
    return draft


def _row(kind: str, name: str, row: dict[str, str], draft: Draft) -> str:
    if kind == "armor":
        return tables.armor_entry(name, row, draft.unused)
    if kind == "weapon":
        damage, close = tables.column(row, _TELLING[kind]), "melee|brawl|engaged"
        if damage in tuple("01234") and re.search(close, " ".join(row.values()).lower()):
            draft.warnings.append(
                f"The {name} deals {damage} without Brawn. If the spreadsheet dropped a plus, "
                f"write `Brawn+{damage}`."
            )
        return tables.weapon_entry(name, row, draft.unused)
    bare = "details|changes?|effects?|modifier|value|type"
    details = some_of(
        *(cell for column, cell in row.items() if re.fullmatch(bare, column)),
        *(f"{column} {cell}" for column, cell in row.items() if column in ("drain", "damage")),
    )
    draft.unused += (column for column in row if not re.fullmatch(f"{bare}|drain|damage", column))
    return f"{kind} {label(name)} ({', '.join(details)})" if details else f"{kind} {label(name)}"


def _from_json(data: object) -> Draft:
    draft = Draft("genesys", "")
    gear = rows(data) or [*rows(at(data, "gear")), *rows(at(data, "weapons"))]
    if any(at(each, "characteristics") or at(each, "system") for each in (data, *gear)) or at(
        data, "attributes"
    ):
        raise NotASheet("That holds characters, not gear. `/character import` reads it.")
    for item in gear:
        _item(item, draft)
    for talent in (*rows(at(data, "talent")), *rows(at(data, "adversaryAbility"))):
        draft.entries.append(f"trait {label(at(talent, 'name'))}")
    if not draft.entries:
        held = " Its adversaries go to `/character import`." if at(data, "adversary") else ""
        raise NotASheet(_NO_LIST + held)
    if opponents := rows(at(data, "adversary")):
        draft.warnings.append(f"Its {len(opponents)} adversaries go to `/character import`.")
    taken = ("gear", "weapons", "talent", "adversaryAbility", "adversary")
    draft.unused += (name for name, part in pairs(data) if rows(part) and name not in taken)
    return draft


def _item(item: object, draft: Draft) -> None:
    name, kind = label(at(item, "name")), term(item, "type")
    if kind == "armor":
        special = [label(at(each, "name") or each).lower() for each in rows(at(item, "special"))]
        ratings = f"defence {count(item, 'defense')}, soak {count(item, 'soak')}"
        draft.entries.append(f"armor {name} ({', '.join((ratings, *special))})")
    elif name and at(item, "skill") and kind in ("", "weapon"):
        draft.entries.append(adversaries.listed_weapon(draft, item))
    elif name and kind not in ("", "weapon"):
        draft.unused.append(name)
    else:
        draft.warnings.append(f"{quote(name or words(str(item)))} is skipped: it is no weapon.")
