"""What fights cost in memory while nobody plays them."""

from pathlib import Path

from benchmarks import load, report
from benchmarks.arena import unpaced
from benchmarks.standin import stored

FEW, FIGHTERS = 200, 10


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


async def _at_start(database: Path) -> float:
    async with unpaced(database) as (stand_in, process):
        await (await stand_in.slash(stand_in.channel(1), "help")).answer()
        return process.megabytes()
