"""The real process on the stand-in. After each test, whatever was shown must be stored."""

import sqlite3
import sys
from contextlib import AsyncExitStack, closing
from itertools import count

import pytest

from benchmarks.standin import stored
from benchmarks.standin.limits import Limits
from benchmarks.standin.process import Process, until
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import TOKEN, text_of
from engine.services import Engine

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]

GM, ANN = 1, 2
ROUNDS = 900
RAZOR = f"initiative 30+1d6, firearms 1, weapon Popgun (2L, SA, heavy pistol, ammo {ROUNDS})"
TANK = "initiative 15+1d6, body 20, armor 20/20"


class Host:
    """Razor is Ann's and acts first. Her shots spend a round each, and cannot stop Tank."""

    def __init__(self, discord, database, stack):
        self.discord, self.database, self._stack = discord, database, stack
        self.processes = []
        self._channels = count(1)

    async def launch(self, *arguments, **settings):
        settings.setdefault("FIREFIGHT_TRACKER_DELAY", "0.02")
        running = Process.running(self.discord, self.database, *arguments, **settings)
        self.processes.append(await self._stack.enter_async_context(running))
        return self.processes[-1]

    async def start(self, **settings):
        self.bot = await self.launch(**settings)
        await self.bot.ready()

    async def run(self, *arguments, **settings):
        process = await self.launch(*arguments, **settings)
        return await process.exit_code(), process.output

    async def say(self, channel, name, user=GM, /, **options):
        return await (await self.discord.slash(channel, name, options, user=user)).answer()

    def channel(self, **traits):
        channel = self.discord.channel(next(self._channels))
        vars(channel).update(traits)
        return channel

    async def fight(self, channel=None):
        pinning = channel is None
        channel = channel or self.channel()
        await self.say(channel, "init start", system="sr2")
        await self.say(channel, "init join", ANN, character="Razor", stats=RAZOR)
        await self.say(channel, "init add", name="Tank", stats=TANK)
        await self.say(channel, "init roll")
        if pinning:
            await until(lambda: channel.pinned)
            await self.caught_up()
        return channel

    async def fire(self, channel, **how):
        """Sent, but not waited for."""
        return await self.discord.slash(channel, "attack", {"target": "Tank", "as": "Razor"}, **how)

    async def shoot(self, channel):
        return await (await self.fire(channel)).answer()

    async def hurt(self, channel):
        """A step that changes the tracker."""
        return await self.say(channel, "damage", target="Razor", amount="1")

    async def tracker_shows(self, channel, words):
        await until(lambda: any(words in text_of(m) for m in channel.messages.values()))

    async def caught_up(self):
        await stored.trackers_caught_up(self.discord, self.database)

    async def state(self, channel):
        engine = await Engine.open(self.database, read_only=True)
        try:
            return await engine.state(channel.id)
        finally:
            await engine.close()

    async def fired(self, channel):
        return ROUNDS - (await self.state(channel))["fighters"]["Razor"]["ammo"]["Popgun"]

    def applied(self, interactions):
        ids = stored.applied(self.database)
        return [interaction for interaction in interactions if interaction.id in ids]

    def told(self, words):
        """How many interactions were privately told so."""
        return sum(words in each.private for each in self.discord.rest.interactions.values())

    def sql(self, script):
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(script)


@pytest.fixture
async def host(tmp_path):
    async with AsyncExitStack() as stack:
        # Buckets refill quickly here, in step with the short tracker delay.
        discord = await stack.enter_async_context(StandIn.running(Limits(bucket_seconds=0.1)))
        host = Host(discord, tmp_path / "firefight.db", stack)
        yield host
    assert [process.output for process in host.processes if TOKEN in process.output] == []
    shown = [each for each in discord.rest.interactions.values() if each.public]
    if shown and host.database.exists():
        assert host.applied(shown) == shown
        assert stored.query(host.database, "PRAGMA integrity_check") == ["ok"]


@pytest.fixture
async def live(host):
    await host.start()
    return host
