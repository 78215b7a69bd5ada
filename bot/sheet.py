"""`firefight sheet`: what an import understands of a file."""

import json
import sys
from pathlib import Path

from engine import sheets
from engine.core.errors import RuleError
from engine.render.exports import lines_of, plain
from engine.services.library.importing import preview
from engine.systems import find_system, game_of


def facts(found: sheets.Imported) -> dict[str, object]:
    game, fighter = game_of(found.game), found.fighter
    return {
        "name": fighter.name,
        "system": found.game,
        **game.sheet_facts(fighter),
        "damage": game.summary(fighter)["damage"],
        "assumed": found.assumed,
        "warnings": found.warnings,
    }


def _content(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(sheets.MAX_FILE + 1)
    sheets.check_size(Path(name).stat().st_size)
    with Path(name).open("rb") as file:
        return file.read(sheets.MAX_FILE + 1)


def show(name: str, system: str | None, *, as_json: bool) -> int:
    try:
        found = sheets.read(_content(name), game_of(find_system(system)).key if system else None)
    except (OSError, RuleError) as error:
        why = f"Cannot read {name}: {error.strerror}." if isinstance(error, OSError) else error
        print(plain(str(why)), file=sys.stderr)
        return 1
    if as_json:
        print(json.dumps([facts(each) for each in found], indent=2))
    else:
        cards = (preview([each]) for each in found)
        print("\n\n".join(plain("\n".join((card.title, *lines_of(card)))) for card in cards))
    return 0
