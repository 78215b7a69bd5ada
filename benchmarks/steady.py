"""Commands that keep coming, whether or not the bot keeps up."""

import time

from benchmarks import load, report
from benchmarks.arena import Arena
from benchmarks.speed import milliseconds
from benchmarks.standin import stored

RATE, SECONDS = 100, 15
FLOOD_RATE, FLOOD_SECONDS = 1000, 4


async def measure(arena: Arena) -> None:
    report.heading(f"{RATE} commands a second for {SECONDS} s, {arena.fighters} fighters")
    async with arena.run() as run:
        sent = await load.at_rate(run.stand_in, run.next(RATE * SECONDS), RATE)
        served = [i for i in sent if i.latency is not None and "too busy" not in i.private]
        load.check(run.database, served)
        detail = f"median answer {milliseconds(served):.1f} ms"
        report.at_most("Unanswered or too busy", detail, len(sent) - len(served), 0, "")
        start = time.perf_counter()
        await stored.trackers_caught_up(run.stand_in, run.database)
        waited = time.perf_counter() - start
        requests = f"in {run.stand_in.served('* /channels/*')} tracker requests"
        report.at_most("429s", requests, run.stand_in.limits.exceeded, 0, "")
        report.at_most("All trackers caught up", "after the last answer", waited, None, " s")


async def overload(arena: Arena) -> None:
    """The one part in which refusals are expected."""
    report.heading(
        f"{FLOOD_RATE} commands a second for {FLOOD_SECONDS} s, {arena.fighters} fighters"
    )
    async with arena.run() as run:
        with load.without_full_collections():
            orders = run.next(FLOOD_RATE * FLOOD_SECONDS)
            sent = await load.at_rate(run.stand_in, orders, FLOOD_RATE)
        applied = stored.applied(run.database)
    done = [interaction for interaction in sent if interaction.id in applied]
    late = sum(interaction.latency is None for interaction in done)
    report.at_most("Applied, answered late", f"{len(done)} of {len(sent)} applied", late, 0, "")
