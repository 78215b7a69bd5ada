"""Exporting, importing and erasing a long log, while another server plays."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path

from benchmarks import report
from benchmarks.arena import unpaced
from benchmarks.history import fill
from benchmarks.standin.process import Process
from benchmarks.standin.server import GM, StandIn
from benchmarks.standin.world import Channel, Interaction
from engine.core.commands import Call
from engine.services import Engine

ANN = 2
RAZOR = "initiative 30+1d6, firearms 4, weapon Popgun (2L, SA, heavy pistol, ammo 900)"


async def measure(folder: Path, entries: int) -> None:
    database = folder / "chores.db"
    await _play(database)
    await asyncio.to_thread(fill, database, entries)
    report.heading(f"One fight of {entries:,} log entries, while another server rolls")
    async with unpaced(database) as (stand_in, process):
        here, there = stand_in.channel(1), stand_in.channel(2)
        there.guild += 1 << 22
        await _say(stand_in, there, "roll", what="2d6")
        at_rest = process.megabytes()
        for name in ("log export", "campaign export"):
            await _beside(stand_in, there, name, _exporting(stand_in, here, name))
            _report_memory(process, at_rest)
    await _import(database, folder / "imported.db")
    async with unpaced(database) as (stand_in, process):
        here, there = stand_in.channel(1), stand_in.channel(2)
        there.guild += 1 << 22
        for name, user in (("character forget", ANN), ("campaign delete", GM)):
            await _beside(stand_in, there, name, _erasing(stand_in, here, name, user))


async def _say(
    stand_in: StandIn, channel: Channel, name: str, user: int = GM, /, **options: object
) -> Interaction:
    return await (await stand_in.slash(channel, name, options, user=user)).answer()


async def _play(database: Path) -> None:
    async with unpaced(database) as (stand_in, process):
        channel = stand_in.channel(1)
        await _say(stand_in, channel, "init start", system="sr2")
        await _say(stand_in, channel, "init join", ANN, character="Razor", stats=RAZOR)
        await _say(stand_in, channel, "init add", name="Tank", stats="body 20, armor 20/20")
        await _say(stand_in, channel, "init roll")
        for _ in range(100):
            await _say(stand_in, channel, "attack", ANN, target="Tank")
            await _say(stand_in, channel, "pass", to="Razor")
        await _say(stand_in, channel, "init end")
        await process.stop()


async def _wait_for(condition: Callable[[], object]) -> None:
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.05)


async def _exporting(stand_in: StandIn, channel: Channel, name: str) -> str:
    asked = await _say(stand_in, channel, name)
    await _wait_for(lambda: asked.uploads)
    sent = 0
    while sent < len(asked.uploads):
        sent = len(asked.uploads)
        await asyncio.sleep(1)
    return f"{sum(asked.uploads) / 10**6:.0f} MB in {sent} files"


async def _erasing(stand_in: StandIn, channel: Channel, name: str, user: int) -> str:
    asked = await _say(stand_in, channel, name, user)
    pressed = await stand_in.press(channel, asked.messages[0], "Delete for good", user)
    await _wait_for(lambda: pressed.messages)
    if "gone" not in pressed.private and "deleted" not in pressed.private:
        raise RuntimeError(pressed.private)
    return "done"


async def _beside(stand_in: StandIn, other: Channel, name: str, chore: Awaitable[str]) -> None:
    """Time a chore, and the commands that another server gives meanwhile."""
    began, task, waits, failed = time.perf_counter(), asyncio.ensure_future(chore), [], 0
    while not task.done():
        roll = await _say(stand_in, other, "roll", what="2d6")
        waits.append(1000 * (roll.latency or 3))
        failed += not roll.public
        await asyncio.sleep(0.05)
    took = f"{await task}, {time.perf_counter() - began:.0f} s"
    report.at_most(f"/{name}", took, failed, 0, f" of {len(waits)} rolls failed")
    report.at_most("  slowest roll", "", round(max(waits)), None, " ms")


def _report_memory(process: Process, at_rest: float) -> None:
    more = round(process.megabytes(peak=True) - at_rest)
    report.at_most("  peak memory", f"above {at_rest:.0f} MB at rest", more, 100, " MB")


async def _import(source: Path, target: Path) -> None:
    """On the engine alone, since the stand-in serves no attachments."""
    old, new, ids = await Engine.open(source), await Engine.open(target), count(1)

    def call() -> Call:
        return Call(next(ids), 1 << 22, 1, 1, GM, "GM", False, int(time.time()), new.clock())

    try:
        files = (await old.export_campaign(call())).files
        began = time.perf_counter()
        for file in (each for each in files if each.name.endswith("jsonl")):
            shown = await new.imports.preview(call(), file.name, file.data)
        read = time.perf_counter()
        await new.imports.save(call(), shown.private[0].buttons[0].ticket)
        detail = f"reading the parts took {read - began:.0f} s; Save"
        report.at_most("/campaign import", detail, round(time.perf_counter() - read), None, " s")
    finally:
        await old.close()
        await new.close()
