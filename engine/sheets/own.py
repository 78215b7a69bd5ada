"""Our own export: a few headed lines, and then sheet text."""

import re

from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.sheets.draft import Draft, NotASheet, check_count, words
from engine.systems import find_system, game_of

VERSION = 1
_TOP = re.compile(
    r"^[^\S\n]*+Firefight character,? format ([0-9]{1,4})[^\S\n]*+$", re.IGNORECASE | re.MULTILINE
)
_HEADED = re.compile(r"(name|system|condition)\s*:\s*(.*)", re.IGNORECASE)


def write(game: AnyGame, fighter: Fighter) -> str:
    lines = [
        f"Firefight character, format {VERSION}",
        f"name: {fighter.name}",
        f"system: {game.key}",
    ]
    if (condition := fighter.condition.model_dump_json(exclude_defaults=True)) != "{}":
        lines.append(f"condition: {condition}")
    return "\n".join((*lines, *game.write_sheet(fighter.sheet), ""))


def read(text: str) -> list[Draft]:
    """Nothing, if it is not such an export."""
    _, *parts = _TOP.split(text)
    check_count(len(parts) // 2)
    drafts = []
    for version, body in zip(parts[::2], parts[1::2], strict=True):
        if int(version) > VERSION:
            raise NotASheet("That was exported by a newer Firefight. Upgrade Firefight to read it.")
        lines = [line.strip() for line in body.splitlines() if line.strip()]
        head = {found[1].lower(): found[2] for line in lines if (found := _HEADED.fullmatch(line))}
        if "system" not in head:
            raise NotASheet("That export is cut short: it names no system.")
        entries = [line for line in lines if not _HEADED.fullmatch(line)]
        game = game_of(find_system(words(head["system"]))).key
        drafts.append(Draft(game, head.get("name", ""), entries, condition=head.get("condition")))
    return drafts
