"""The CPU time of a command at a realistic pace, with its tracker, in each game."""

import asyncio
from pathlib import Path

from benchmarks import load, report
from benchmarks.arena import FLOOR, Arena
from benchmarks.standin.process import FIREFIGHT

RATE, SECONDS, WARM_UP = 20, 10, 200


async def measure(folder: Path, fighters: int) -> None:
    report.heading(f"CPU for a command at {RATE} a second, {fighters} fighters")
    floor = 0.0
    for system in load.SHEETS:
        arena = await Arena.prepare(folder, fighters, system)
        floor = floor or await _milliseconds(arena, FLOOR)
        ours = await _milliseconds(arena, FIREFIGHT)
        report.at_most(system, f"{ours:.2f} ms, floor {floor:.2f}", ours / floor, None)


async def _milliseconds(arena: Arena, module: str) -> float:
    async with arena.run(module) as run:
        await load.in_turn(run.stand_in, run.next(WARM_UP))
        await asyncio.sleep(5)  # The trackers catch up.
        before = run.process.cpu_seconds()
        sent = await load.at_rate(run.stand_in, run.next(RATE * SECONDS), RATE)
        await asyncio.sleep(1.5)
        spent = run.process.cpu_seconds() - before
        load.check(run.database, sent)
        return 1000 * spent / len(sent)
