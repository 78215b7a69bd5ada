"""Giving saved sheets the weapons that they were waiting for."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from sqlite3 import Row
from typing import NamedTuple

from engine.core.compendium import Entry
from engine.core.game import AnyGame
from engine.services import access
from engine.services.library import characters
from engine.store import documents, library
from engine.store.library import LibraryEntry
from engine.systems import content_of, game_of
from engine.table import CommandContext

__all__ = ["Armed", "saved_npcs", "store"]


class Armed(NamedTuple):
    """A row of the library, as it is and as it will be."""

    name: str
    row: int
    old: str
    new: str


def _games(entries: Sequence[Entry]) -> dict[str, AnyGame]:
    """Return each game that gets weapons, as it is with them."""
    weapons = [entry for entry in entries if entry.kind == "weapon"]
    content = content_of(weapons, gm=True)
    return {game: game_of(game).with_content(content) for game in {w.game for w in weapons}}


async def saved_npcs(scene: CommandContext, entries: Sequence[Entry]) -> list[Armed]:
    """Work out what the entries would do to the saved NPCs and rosters. Nothing is changed."""
    if not (games := _games(entries)):
        return []
    rows = await library.awaiting(scene.sql, access.campaign_of(scene).id)
    return await asyncio.to_thread(list, _armed(rows, games))


def _armed(rows: Sequence[Row], games: dict[str, AnyGame]) -> Iterator[Armed]:
    for row in (each for each in rows if each["game"] in games):
        kept, game = documents.load(LibraryEntry, row["doc"]), games[row["game"]]
        sheets = [member.sheet_in(game) for member in kept.members]
        if (armed := list(map(game.armed, sheets))) != sheets:
            members = (
                m.but(sheet=documents.pack(s)) for m, s in zip(kept.members, armed, strict=True)
            )
            yield Armed(
                kept.name, row["id"], row["doc"], documents.dump(kept.but(members=tuple(members)))
            )


async def store(
    scene: CommandContext, entries: Sequence[Entry], npcs: Sequence[Armed]
) -> list[str]:
    """Store the armed NPCs, and arm the characters who are in no fight. Return all their names."""
    for npc in npcs:
        library.replace_unchanged(scene.sql, npc.row, npc.old, npc.new)
    names = [npc.name for npc in npcs]
    for game in _games(entries).values():
        for each in (await characters.saved(scene, game)).values():
            sheet = game.armed(each.fighter.sheet)
            if sheet != each.fighter.sheet and not each.fighting_in:
                await characters.store(
                    scene, game, [replace(each, fighter=each.fighter.but(sheet=sheet))]
                )
                names.append(each.fighter.name)
    return names
