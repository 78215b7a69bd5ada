"""The real cogs on simcord. Each step must be answered, log no error, and fit the schema."""

import asyncio

import pytest

from bot.play import script
from bot.play.simulator import Simulator
from tests.discord_limits import SCHEMA, check_request

DUEL = """
gm: /init start system:sr2
ann: /init join character:Razor stats:"reaction 13, firearms 6, weapon Ares Predator"
gm: /init add name:Tank stats:"body 5, firearms 4, armor 5/3, weapon Uzi III"
dice: 6 1
gm: /init roll
"""


class Server:
    def __init__(self, simulator):
        self.simulator = simulator
        self.env, self.guild, self.channel = simulator.env, simulator.guild, simulator.channel
        self.member, self.watch, self.restart = simulator.member, simulator.watch, simulator.restart

    async def __call__(self, lines):
        """The last line's result. Those before it must be accepted."""
        result = None
        for parsed in filter(None, map(script.parse, lines.splitlines())):
            assert result is None or result.ok, result.private
            result = await self.simulator.play(parsed)
        return result

    async def state(self, channel=None):
        return await self.simulator.bot.engine.state((channel or self.channel).id)

    def trackers(self, channel=None):
        history = (channel or self.channel).history()
        public = (m for m in history if m.embeds and not m.flags.ephemeral)
        return [m for m in public if (m.embeds[0].title or "").startswith("⚔️")]

    async def press(self, who, message, label):
        return await self.watch(self.member(who).click(message, label=label))


@pytest.fixture
async def server():
    started, finished = asyncio.Future(), asyncio.Event()

    async def hold():
        # simcord must be entered and left in one task, which a fixture is not.
        async with Simulator.running(seed=0) as simulator:
            started.set_result(simulator)
            await finished.wait()

    holder = asyncio.create_task(hold())
    await asyncio.wait([started, holder], return_when=asyncio.FIRST_COMPLETED)
    simulator = started.result() if started.done() else holder.result()
    yield Server(simulator)
    finished.set()
    await holder
    if SCHEMA.is_file():
        for request in simulator.env.http_requests:
            check_request(request)


@pytest.fixture
async def duel(server):
    assert (await server(DUEL)).ok
    return server
