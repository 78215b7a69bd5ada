"""What the bot's database holds, read from outside."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.standin.process import PATIENCE
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import text_of
from engine.render.messages import single
from engine.services import Engine


def query(database: Path, statement: str) -> list[Any]:
    """The first column."""
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return [row[0] for row in connection.execute(statement)]


def applied(database: Path) -> set[int]:
    """The interactions that were carried out."""
    return set(query(database, "SELECT interaction FROM log"))


async def trackers_caught_up(stand_in: StandIn, database: Path) -> None:
    """Wait until each open fight's tracker, as Discord has it, shows what is stored."""
    engine = await Engine.open(database, read_only=True)
    try:
        async with asyncio.timeout(PATIENCE):
            for encounter in query(database, "SELECT id FROM encounters WHERE open"):
                await _caught_up(stand_in, engine, encounter)
    finally:
        await engine.close()


async def _caught_up(stand_in: StandIn, engine: Engine, encounter: int) -> None:
    while True:
        tracker = await engine.trackers.get(encounter)
        wanted = text_of({"embeds": [embed.to_dict() for embed in single(tracker.card).embeds]})
        shown = stand_in.channel(tracker.channel).messages.get(tracker.posted.message or 0, {})
        if text_of(shown) == wanted and tracker.posted.revision == tracker.revision:
            return
        await asyncio.sleep(0.05)
