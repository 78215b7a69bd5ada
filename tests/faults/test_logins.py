import signal

import pytest

from benchmarks.standin.process import until
from bot.logins import FREE, Logins
from engine.services import Engine

DAY = 24 * 3600


class Clock:
    now = 1e9

    async def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
async def restart(tmp_path):
    """Logs in as a new process would, and returns how long that took."""
    engine, clock = await Engine.open(tmp_path / "a.db"), Clock()

    async def restart(after):
        clock.now += after
        began = clock.now
        await Logins(engine, lambda: clock.now, clock.sleep).take()
        return clock.now - began

    yield restart
    await engine.close()


async def test_a_crash_loop_stays_far_below_discords_thousand_logins_a_day(restart):
    assert sum([1 + await restart(after=1) for _ in range(333)]) > DAY


async def test_ordinary_restarts_do_not_wait(restart):
    gaps = [2] * 10 + [600] * 50 + [DAY] + [2] * 10
    assert {await restart(after=gap) for gap in gaps} == {0}


async def test_a_clock_that_is_put_back_costs_five_minutes_at_most(restart):
    await restart(after=0)
    assert await restart(after=-365 * DAY) <= 300


async def test_the_count_outlives_kill_9_and_the_wait_ends_at_sigterm(host):
    engine = await Engine.open(host.database)
    for _ in range(FREE - 1):
        await Logins(engine).take()
    await engine.close()
    await host.start()
    await host.bot.stop(signal.SIGKILL)
    waiting = await host.launch()
    await until(lambda: "Waiting" in waiting.output)
    assert (await waiting.stop(), host.discord.gateway.logins) == (0, 1)
