"""What the running bot does by the clock."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import discord
from discord.ext import tasks

from bot.backups import Backups
from bot.settings import Settings
from engine.services import Engine, StoreError

__all__ = ["Upkeep", "backups_of", "open_engine"]

log = logging.getLogger(__name__)


def backups_of(settings: Settings) -> Backups | None:
    folder = settings.backup_folder
    return Backups(settings.database, folder) if folder else None


async def open_engine(settings: Settings) -> Engine:
    """Open the database for writing, after a backup if that will migrate it."""
    if backups := backups_of(settings):
        await backups.before_upgrade()
    return await Engine.open(settings.database)


@contextmanager
def _surviving(job: str) -> Iterator[None]:
    """A loop would end at its first exception."""
    try:
        yield
    except StoreError as error:
        log.warning("%s will be tried again: %s", job, error)
    except Exception:
        log.exception("%s failed, and will be tried again", job)


class Upkeep:
    def __init__(self, client: discord.Client, engine: Engine, backups: Backups | None) -> None:
        self._client = client
        self._engine = engine
        self._backups = backups

    @contextmanager
    def running(self) -> Iterator[None]:
        jobs = (self._sweep, self._back_up, self._erase_departed)
        for job in jobs:
            job.start()
        try:
            yield
        finally:
            for job in jobs:
                job.cancel()

    @tasks.loop(minutes=1)
    async def _sweep(self) -> None:
        self._engine.forget_idle_fights()
        with _surviving("An erasure"):
            await self._engine.imports.clear_away(int(time.time()))
            await self._engine.finish_erasures()

    @tasks.loop(hours=1)
    async def _back_up(self) -> None:
        with _surviving("The backup"):
            if self._backups:
                await self._backups.daily()

    @tasks.loop(hours=1)
    async def _erase_departed(self) -> None:
        # Until Discord has listed the servers, it is not known who has invited the bot back.
        await self._client.wait_until_ready()
        with _surviving("Erasing the servers that removed the bot"):
            erased = await self._engine.servers.erase_departed(int(time.time()), self._is_in)
            for guild in erased:
                log.info("Erased server %d, which removed the bot 30 days ago", guild)

    def _is_in(self, guild: int) -> bool:
        return self._client.get_guild(guild) is not None
