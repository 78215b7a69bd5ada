"""Reading a campaign export back. Nothing in the file is trusted."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.core import compendium, mentions
from engine.core.campaign import Settings
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.model import Frozen
from engine.core.names import valid_name
from engine.store import characters, documents, encounters
from engine.store.documents import Document
from engine.store.library import LibraryEntry
from engine.store.log import Record
from engine.store.sql import StoreError
from engine.systems import game_of, keys, rules_of

__all__ = ["Entry", "Line", "lines", "read_fighter", "read_value"]

_Id = Annotated[int, Field(ge=0, lt=2**63)]
_NEWER = "That export is from a newer Firefight. Upgrade this one to import it."
LONGEST_ROW = 8_000_000
"""In characters. A report of 600 attacks has a million."""
_MOST_SHOWN = 1_200_000
"""The characters on one entry's cards, which go into the search index under the write lock."""
_LARGEST = 1_000_000
"""No number in a fighter's condition is larger, the minutes of a year included."""
_MOST_BOXES = 10_000


class Line(BaseModel):
    """One row of an export. Columns that a restore works out anew are ignored."""

    model_config = ConfigDict(frozen=True, extra="ignore")

    table: Literal[
        "campaigns",
        "channels",
        "characters",
        "library",
        "compendium",
        "encounters",
        "fighters",
        "log",
    ]
    id: _Id = 0
    guild: _Id = 0
    campaign: _Id | None = None
    channel: _Id = 0
    encounter: _Id | None = None
    game: str = ""
    system: str = ""
    open: bool = False
    doc: Document = Field(default_factory=dict)
    size: int = 0
    """Its length in the file."""
    part: _Id = 0
    parts: _Id = 0
    """The first row of each file has these two, except in exports of schema 3."""


class Entry(Line):
    home: _Id
    user: _Id
    at: Annotated[int, Field(ge=0, lt=10**10)]
    undone_by: Annotated[str, Field(max_length=200)] | None = None
    place: _Id | None = None
    before_campaign: bool | None = None
    """Schema 3 had neither of these two."""


def lines(text: str) -> Iterator[tuple[Line, Any]]:
    """Yield each row with its checked document, or refuse the file, naming the line."""
    # Not `splitlines`, which would also split at separators inside a note.
    for number, found in enumerate(re.finditer("([^\r\n]*)(?:\r\n?|\n|$)", text), start=1):
        if not (written := found[1].strip()):
            continue
        if len(written) > LONGEST_ROW:
            raise RuleError(f"Line {number} is longer than any row that Firefight exports.")
        try:
            fields = json.loads(written)
            line = (Entry if fields["table"] == "log" else Line).model_validate(
                fields | {"size": len(written)}
            )
            yield line, read_value(line)
        except StoreError:
            raise RuleError(_NEWER) from None
        except (ValueError, LookupError, TypeError, RecursionError, RuleError) as error:
            raise RuleError(
                f"Line {number} is no row of a campaign export ({_cause(error)}). Attach a "
                "`jsonl` file as `/campaign export` gave it."
            ) from None


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))[:80]}: {first['msg'][:80]}"
    if isinstance(error, json.JSONDecodeError):
        return "it is not JSON, or is cut short"
    return str(error)[:200] if isinstance(error, RuleError) else "it has the wrong shape"


def read_value(line: Line) -> Any:
    """Return the row's document as its model. A fighter's waits until its game is known."""
    if line.table in ("channels", "fighters"):
        return None
    _check_text(line.doc)
    match line.table:
        case "campaigns":
            return _settings(documents.unpack(Settings, line.doc))
        case "characters":
            character = characters.unpack(_game(line), line.id, line.doc)
            _check_fighter(_game(line), character.fighter)
            return character
        case "library":
            kept = documents.unpack(LibraryEntry, line.doc)
            valid_name(kept.name)
            if not kept.members:
                raise RuleError(f"{kept.name} has no sheet")
            for member in kept.members:
                valid_name(member.name)
                _check_sheet(_game(line), member.sheet_in(_game(line)))
            return kept.with_sheets(_game(line))
        case "compendium":
            # Read again from its text, a row can hold nothing that a GM could not have typed.
            return _game(line).read_entry(documents.unpack(compendium.Entry, line.doc).text).entry
        case "encounters":
            return documents.unpack(encounters.header_type(line.system), line.doc)
    record = documents.unpack(Record, line.doc)
    for cards in (record.table, record.own, record.gm):
        if sum(len(card.model_dump_json()) for card in cards or ()) > _MOST_SHOWN:
            raise RuleError("it is longer than any entry that Firefight writes")
    return record


def read_fighter(game: AnyGame, line: Line) -> Fighter:
    """Return a fighter of that game, or refuse."""
    try:
        _check_text(line.doc)
        fighter = documents.unpack(game.fighter_type, line.doc)
        if fighter.character:
            _check_fighter(game, fighter)
    except (ValueError, LookupError, TypeError, StoreError) as error:
        raise RuleError(f"A fighter in that export cannot be read ({_cause(error)}).") from None
    return fighter


def _game(line: Line) -> AnyGame:
    return game_of({key: key for key in keys()}[line.game])


def _settings(settings: Settings) -> Settings:
    game_of(settings.system)
    for key in keys():
        rules_of(key, settings.switches)
    _check_numbers(settings.pools, _MOST_BOXES)
    if not all(0 <= gm < 2**63 for gm in settings.gms):
        raise RuleError("a GM's id is none of Discord's")
    settings = settings.but(compendium=1 if settings.compendium else 0)
    return settings.but(name=valid_name(settings.name)) if settings.name else settings


def _check_fighter(game: AnyGame, fighter: Fighter) -> None:
    """Hold a character to what could have been typed."""
    valid_name(fighter.name)
    _check_sheet(game, fighter.sheet)
    _check_numbers(_fields(fighter.condition), _LARGEST)
    if fighter.owner is None or not 0 <= fighter.owner < 2**63 or fighter.harm > _LARGEST:
        raise RuleError(f"{fighter.name} has no player, or impossible wounds")
    try:
        game.monitor(fighter)
    except ArithmeticError:
        raise RuleError(f"{fighter.name} has an impossible sheet") from None


def _check_sheet(game: AnyGame, sheet: Frozen) -> None:
    _check_numbers(_fields(sheet), _MOST_BOXES)
    game.read_sheet("\n".join(game.write_sheet(sheet)))


def _fields(model: Frozen) -> dict[str, Any]:
    return model.model_dump(mode="json")


def _leaves(value: object) -> Iterator[object]:
    waiting = [value]
    while waiting:
        if isinstance(each := waiting.pop(), dict):
            waiting += (*each.keys(), *each.values())
        elif isinstance(each, list):
            waiting += each
        else:
            yield each


def _check_numbers(fields: object, largest: int) -> None:
    if any(isinstance(each, int | float) and not abs(each) <= largest for each in _leaves(fields)):
        raise RuleError("a number is impossibly large")


def _check_text(doc: Document) -> None:
    """Refuse text that could pass for markup, or that cannot be stored."""
    text = json.dumps(doc, ensure_ascii=False, allow_nan=False)
    text.encode()
    if mentions.ANY_MARK.search(mentions.without_sound_marks(text)):
        raise RuleError("its text holds a mention or link that Firefight did not write")
