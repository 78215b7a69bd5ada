"""Latency, throughput and peak memory, as ratios to the floor."""

import asyncio
import signal
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from itertools import chain, product
from statistics import median, median_high, median_low
from typing import NamedTuple

from benchmarks import load, report
from benchmarks.arena import FLOOR, Arena, Run
from benchmarks.standin.process import FIREFIGHT
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import Interaction
from bot import stalls

WARM_UP, ONE_BY_ONE, FLAT_OUT = 100, 300, 1200
TURNS = 6
"""A machine's speed can halve within seconds, so the two bots take turns at each measurement."""
TARGETS = {10: (2.5, 0.45, 2.5), 60: (3, 0.4, 3.5)}
_LONG_FREEZE = 1.5
"""The seconds after which Firefight would take its next commands for too old to answer."""
Sending = Callable[[StandIn, Iterator[load.Order]], Awaitable[list[Interaction]]]


class Figures(NamedTuple):
    milliseconds: float
    a_second: float
    megabytes: float


class Pair(NamedTuple):
    ours: float
    floor: float

    @property
    def ratio(self) -> float:
        return self.ours / self.floor


class _Bot:
    """Between its turns it is frozen, so that it can neither work unseen nor disturb the other."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._served = defaultdict[str, list[Interaction]](list)
        self._seconds = defaultdict[str, float](float)
        self._frozen_at = time.perf_counter()

    async def take(self, part: str, send: Sending, commands: int) -> None:
        run = self._run
        run.process.send(signal.SIGCONT)
        if time.perf_counter() - self._frozen_at > _LONG_FREEZE:
            await asyncio.sleep(2 * stalls.TICK)
        start = time.perf_counter()
        self._served[part] += await send(run.stand_in, run.next(commands))
        self._frozen_at = time.perf_counter()
        run.process.send(signal.SIGSTOP)
        self._seconds[part] += self._frozen_at - start

    def figures(self) -> Figures:
        load.check(self._run.database, chain(*self._served.values()))
        a_second = len(self._served["crowded"]) / self._seconds["crowded"]
        megabytes = self._run.process.megabytes(peak=True)
        return Figures(milliseconds(self._served["single"]), a_second, megabytes)


def milliseconds(interactions: Iterable[Interaction]) -> float:
    return 1000 * median(i.latency for i in interactions if i.latency is not None)


async def measure(arena: Arena, runs: int, *, throughput: bool) -> None:
    """Memory is the peak under full load, so it comes with the throughput."""
    taken = [await _once(arena, FLAT_OUT if throughput else 0) for _ in range(runs)]
    latency, speed, memory = zip(*(map(Pair, *both) for both in taken), strict=True)
    slowest, fewest, largest = TARGETS.get(arena.fighters, (None, None, None))
    report.heading(f"Against the floor, {arena.fighters} fighters, the middle run of {runs}")
    report.at_most("Latency", *_middle(latency, "{:.2f} ms, floor {:.2f}", median_high), slowest)
    if throughput:
        a_second = _middle(speed, "{:.0f} a second, floor {:.0f}", median_low)
        report.at_least("Throughput", *a_second, fewest)
        megabytes = _middle(memory, "{:.0f} MB, floor {:.0f}", median_high)
        report.at_most("Peak memory", *megabytes, largest)


def _middle(
    pairs: Sequence[Pair], wording: str, choose: Callable[[list[float]], float]
) -> tuple[str, float]:
    """Describe the pair whose ratio is chosen, and the range of all the ratios."""
    ratios = [pair.ratio for pair in pairs]
    middle = pairs[ratios.index(choose(ratios))]
    return f"{wording.format(*middle)} ({min(ratios):.2f}-{max(ratios):.2f}x)", middle.ratio


async def _once(arena: Arena, commands: int) -> list[Figures]:
    """Return Firefight's figures, and the floor's."""
    async with arena.run(FLOOR) as floor, arena.run(FIREFIGHT) as ours:
        bots = [_Bot(ours), _Bot(floor)]
        plan = [
            ("warm-up", load.in_turn, WARM_UP),
            *[("single", load.in_turn, ONE_BY_ONE // TURNS)] * TURNS,
            *[("crowded", load.flat_out, commands // TURNS)] * TURNS,
        ]
        with load.without_full_collections():
            for turn, bot in product(plan, bots):
                await bot.take(*turn)
        return [bot.figures() for bot in bots]
