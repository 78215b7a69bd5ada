"""Latency, throughput and peak memory, as ratios to the floor."""

import time
from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from benchmarks import load, report
from benchmarks.arena import FLOOR, Arena
from benchmarks.standin.process import FIREFIGHT
from benchmarks.standin.world import Interaction

WARM_UP, ONE_BY_ONE, FLAT_OUT = 100, 300, 1200
TARGETS = {10: (2.5, 0.45, 2.5), 60: (3, 0.4, 3.5)}


class Figures(NamedTuple):
    milliseconds: float
    a_second: float
    megabytes: float


def milliseconds(interactions: Iterable[Interaction]) -> float:
    return 1000 * median(i.latency for i in interactions if i.latency is not None)


async def measure(arena: Arena, runs: int, *, throughput: bool) -> None:
    """Memory is the peak under full load, so it comes with the throughput."""
    taken: dict[str, list[Figures]] = {FLOOR: [], FIREFIGHT: []}
    for _ in range(runs):
        for module, figures in taken.items():
            figures.append(await _once(arena, module, FLAT_OUT if throughput else 0))
    floor, ours = (Figures(*map(median, zip(*each, strict=True))) for each in taken.values())
    slowest, fewest, largest = TARGETS.get(arena.fighters, (None, None, None))
    report.heading(f"Against the floor, {arena.fighters} fighters, median of {runs}")
    detail = f"{ours.milliseconds:.2f} ms, floor {floor.milliseconds:.2f}"
    report.at_most("Latency", detail, ours.milliseconds / floor.milliseconds, slowest)
    if throughput:
        detail = f"{ours.a_second:.0f} a second, floor {floor.a_second:.0f}"
        report.at_least("Throughput", detail, ours.a_second / floor.a_second, fewest)
        detail = f"{ours.megabytes:.0f} MB, floor {floor.megabytes:.0f}"
        report.at_most("Peak memory", detail, ours.megabytes / floor.megabytes, largest)


async def _once(arena: Arena, module: str, commands: int) -> Figures:
    async with arena.run(module) as run:
        warm_up = await load.in_turn(run.stand_in, run.next(WARM_UP))
        single = await load.in_turn(run.stand_in, run.next(ONE_BY_ONE))
        start = time.perf_counter()
        crowded = await load.flat_out(run.stand_in, run.next(commands))
        seconds = time.perf_counter() - start
        load.check(run.database, warm_up + single + crowded)
        return Figures(milliseconds(single), commands / seconds, run.process.megabytes(peak=True))
