"""Whether a long log makes anything slower."""

import asyncio
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchmarks import load, report
from benchmarks.arena import Arena, Run
from benchmarks.speed import milliseconds
from benchmarks.standin import stored
from benchmarks.standin.world import Interaction

SHORT, SAMPLES = 1000, 300
KINDS = ("Command", "Autocomplete", "Log page")


def fill(database: Path, entries: int) -> None:
    """Repeat the log's rows, whatever their columns, until there are that many."""
    with closing(sqlite3.connect(database, isolation_level=None)) as sql:
        sql.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        names = [row[1] for row in sql.execute("PRAGMA table_info(log)")]
        copied = ", ".join(f'"{name}"' for name in names if name not in ("id", "interaction"))
        [(rows, last)] = sql.execute("SELECT count(*), max(id) FROM log")
        for have in range(rows, entries, rows):
            # No real interaction has so small an id.
            sql.execute(
                f"INSERT INTO log (interaction, {copied}) SELECT id + ?, {copied} FROM log "
                "WHERE id <= ? ORDER BY id LIMIT ?",
                (have // rows * last, last, entries - have),
            )
            sql.execute(
                "INSERT INTO log_search (rowid, for_table, for_user, for_gm) "
                "SELECT rowid + ?, * FROM log_search WHERE rowid <= ? ORDER BY rowid LIMIT ?",
                (have, last, entries - have),
            )


async def measure(arena: Arena, entries: int) -> None:
    short = await _played(arena)
    long = replace(short, database=short.database.with_name("long.db"))
    shutil.copy(short.database, long.database)
    await asyncio.to_thread(fill, long.database, entries)
    taken: dict[tuple[Path, str], list[Interaction]] = defaultdict(list)
    # Both run at once and take turns, so that the machine's noise falls on both alike.
    async with short.run(in_place=True) as first, long.run(in_place=True) as second:
        for _ in range(SAMPLES):
            for run in (first, second):
                for kind, interaction in zip(KINDS, await _sample(run), strict=True):
                    taken[run.database, kind].append(interaction)
        for run in (first, second):
            load.check(run.database, taken[run.database, "Command"])
    long.database.unlink()
    report.heading(f"{entries:,} log entries against {SHORT:,}, {arena.fighters} fighters")
    for kind in KINDS:
        few, many = (milliseconds(taken[each.database, kind]) for each in (short, long))
        report.at_most(kind, f"{many:.2f} ms against {few:.2f}", many / few, 1.2)


async def _played(arena: Arena) -> Arena:
    """A copy of the arena, played until its log is as long as the short one."""
    database = arena.database.with_name(f"short-{arena.database.name}")
    async with arena.run() as run:
        missing = SHORT - len(stored.applied(run.database))
        load.check(run.database, await load.flat_out(run.stand_in, run.next(missing)))
        await stored.trackers_caught_up(run.stand_in, run.database)
        await run.process.stop()
        shutil.copy(run.database, database)
        return Arena(arena.fighters, database, list(run.stand_in.rest.channels.values()))


async def _sample(run: Run) -> tuple[Interaction, Interaction, Interaction]:
    [command] = await load.in_turn(run.stand_in, run.next(1))
    offer = await (await run.stand_in.complete(command.channel, "attack", "target", "Gu")).answer()
    page = await (await run.stand_in.slash(command.channel, "log show")).answer()
    if not offer.choices or "Guard" not in page.private:
        raise load.Refused(f"No targets were offered, or this is no log page: {page.private}")
    return command, offer, page
