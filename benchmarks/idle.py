"""What fights cost while nobody plays them."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks import load, report
from benchmarks.arena import unpaced
from benchmarks.standin import stored

FEW, FIGHTERS = 200, 10
WAITING, SECONDS = 10_000, 15
_MORE_FIGHTS = f"""
    WITH RECURSIVE more (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM more WHERE n <= {WAITING})
    INSERT INTO encounters (guild, channel, campaign, system, open, counter, revision, doc, due)
    SELECT guild, n, campaign, system, 1, counter, 1, doc, strftime('%s') + 3600 + n
    FROM encounters, more;
    INSERT OR IGNORE INTO trackers SELECT id, id, 1, revision, '' FROM encounters;
"""


async def measure(folder: Path, encounters: int) -> None:
    database, played = folder / "idle.db", []
    empty = await _at_start(database)
    async with unpaced(database) as (stand_in, process):
        for numbers in (range(FEW), range(FEW, FEW + encounters)):
            channels = [stand_in.channel(number + 1) for number in numbers]
            await load.open_fights(stand_in, database, channels, FIGHTERS)
            await stored.trackers_caught_up(stand_in, database)
            played.append(process.megabytes())
        await process.stop()
    full = await _at_start(database)
    report.heading(f"Memory for each idle encounter of {FIGHTERS} fighters")
    detail = f"{played[1]:.1f} MB with {FEW + encounters}, {played[0]:.1f} with {FEW}"
    report.at_most("Just played", detail, (played[1] - played[0]) * 1024 / encounters, None, " KB")
    detail = f"{full:.1f} MB with {FEW + encounters}, {empty:.1f} with none"
    each = (full - empty) * 1024 / (FEW + encounters)
    report.at_most("After a restart", detail, each, None, " KB")


async def measure_timers(folder: Path) -> None:
    database = folder / "timers.db"
    async with unpaced(database) as (stand_in, process):
        await load.open_fights(stand_in, database, [stand_in.channel(1)], FIGHTERS)
        await stored.trackers_caught_up(stand_in, database)
        await process.stop()
    without = await _idling(database)
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(_MORE_FIGHTS)
    waiting = await _idling(database)
    report.heading(f"Idling for {SECONDS} s with {WAITING:,} timers running, against none")
    for name, unit, n in (("CPU", "ms", 0), ("Memory", "MB", 1)):
        detail = f"{waiting[n]:.1f} {unit}, against {without[n]:.1f}"
        report.at_most(name, detail, waiting[n] / without[n], None)


async def _idling(database: Path) -> tuple[float, float]:
    async with unpaced(database) as (stand_in, process):
        await (await stand_in.slash(stand_in.channel(1), "help")).answer()
        await asyncio.sleep(5)
        before = process.cpu_seconds()
        await asyncio.sleep(SECONDS)
        return 1000 * (process.cpu_seconds() - before), process.megabytes()


async def _at_start(database: Path) -> float:
    async with unpaced(database) as (stand_in, process):
        await (await stand_in.slash(stand_in.channel(1), "help")).answer()
        return process.megabytes()
