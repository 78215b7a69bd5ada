"""`firefight sheet`: what an import understands of a file."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from engine import sheets
from engine.core.compendium import Entry
from engine.core.content import Content
from engine.core.errors import RuleError
from engine.core.text import some_of
from engine.render.exports import lines_of, plain
from engine.services.library.importing import preview
from engine.systems import content_of, find_system, game_of


def facts(found: sheets.Imported) -> dict[str, object]:
    game, fighter = game_of(found.game), found.fighter
    return {
        "name": fighter.name,
        "system": found.game,
        **game.sheet_facts(fighter),
        "damage": game.summary(fighter)["damage"],
        "assumed": found.assumed,
        "warnings": some_of(*found.warnings, sheets.unused_line(found.unused)),
    }


def _content(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(sheets.MAX_FILE + 1)
    sheets.check_size(Path(name).stat().st_size)
    with Path(name).open("rb") as file:
        return file.read(sheets.MAX_FILE + 1)


def _taught(lists: Sequence[str], game: str | None) -> Content:
    """Return the content of a campaign that has imported these lists. Their faults are printed."""
    entries: dict[tuple[str, str, str], Entry] = {}
    for name in lists:
        try:
            listed = sheets.read_list(_content(name), likely=game)
        except RuleError as error:
            raise RuleError(f"{name}: {error}") from None
        entries |= {(entry.game, entry.kind, entry.slot): entry for entry in listed.entries}
        for warning in listed.warnings:
            print(plain(f"{name}: {warning}"), file=sys.stderr)
    return content_of(list(entries.values()), gm=True)


def show(name: str, system: str | None, *, as_json: bool, lists: Sequence[str] = ()) -> int:
    try:
        raw, wanted = _content(name), game_of(find_system(system)).key if system else None
        found = sheets.read(raw, wanted)
        if lists:
            found = sheets.read(raw, wanted, content=_taught(lists, found[0].game))
    except (OSError, RuleError) as error:
        why = (
            f"Cannot read {error.filename or name}: {error.strerror}."
            if isinstance(error, OSError)
            else error
        )
        print(plain(str(why)), file=sys.stderr)
        return 1
    if as_json:
        print(json.dumps([facts(each) for each in found], indent=2))
    else:
        cards = (preview([each]) for each in found)
        print("\n\n".join(plain("\n".join((card.title, *lines_of(card)))) for card in cards))
    return 0
