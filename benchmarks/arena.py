"""Fights that are set up once, and copied for each run."""

import copy
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks import load
from benchmarks.standin import stored
from benchmarks.standin.limits import Limits
from benchmarks.standin.process import FIREFIGHT, Process
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import Channel
from engine.systems.genesys.icons import icons

CHANNELS = 100
FLOOR = "benchmarks.floor"
# Each run starts the bot anew, and would begin with the backup that a host sees once a day.
_NO_BACKUPS = {"FIREFIGHT_BACKUPS": "off"}
# As on any start but the very first.
_EMOJIS = [{"id": str(n), "name": icon.name} for n, icon in enumerate(icons(), start=1)]


@dataclass(frozen=True)
class Run:
    stand_in: StandIn
    process: Process
    database: Path
    orders: Iterator[load.Order]

    def next(self, count: int) -> Iterator[load.Order]:
        return islice(self.orders, count)


@asynccontextmanager
async def unpaced(database: Path) -> AsyncIterator[tuple[StandIn, Process]]:
    """For setting up: no rate limits, and trackers are posted at once."""
    async with (
        StandIn.running(Limits(a_second=10**6, bucket=10**6)) as stand_in,
        Process.running(stand_in, database, FIREFIGHT_TRACKER_DELAY="0", **_NO_BACKUPS) as process,
    ):
        stand_in.rest.emojis += _EMOJIS
        await process.ready()
        yield stand_in, process


@dataclass(frozen=True)
class Arena:
    fighters: int
    database: Path
    channels: list[Channel]

    @classmethod
    async def prepare(cls, folder: Path, fighters: int, system: str = "sr2") -> "Arena":
        database = Path(mkdtemp(dir=folder), "arena.db")
        async with unpaced(database) as (stand_in, process):
            channels = [stand_in.channel(number) for number in range(1, CHANNELS + 1)]
            await load.open_fights(stand_in, database, channels, fighters, system)
            await stored.trackers_caught_up(stand_in, database)
            await process.stop()
        return cls(fighters, database, channels)

    @asynccontextmanager
    async def run(self, module: str = FIREFIGHT, *, in_place: bool = False) -> AsyncIterator[Run]:
        """With the bot's default settings and Discord's limits."""
        with TemporaryDirectory(dir=self.database.parent) as folder:
            database = self.database if in_place else Path(folder, "run.db")
            if module == FIREFIGHT and not in_place:
                shutil.copy(self.database, database)
            async with (
                StandIn.running() as stand_in,
                Process.running(stand_in, database, module=module, **_NO_BACKUPS) as process,
            ):
                stand_in.rest.emojis += _EMOJIS
                channels = copy.deepcopy(self.channels)
                stand_in.rest.channels.update({channel.id: channel for channel in channels})
                await process.ready()
                yield Run(stand_in, process, database, load.mix(channels, self.fighters))
                if "Traceback" in process.output:
                    raise RuntimeError(f"The bot failed:\n{process.output}")
