"""Following what becomes of servers, channels and threads."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import discord
from discord.ext import commands

from bot.publisher import Publisher
from engine.core.errors import RuleError
from engine.services import Engine, StoreError

__all__ = ["Places"]

log = logging.getLogger(__name__)


@contextmanager
def _logging_failure(what: str) -> Iterator[None]:
    try:
        yield
    except (RuleError, StoreError) as error:
        log.warning("%s failed: %s", what, error)


class Places(commands.Cog):
    def __init__(self, client: discord.Client, engine: Engine, publisher: Publisher) -> None:
        self._client = client
        self._engine = engine
        self._publisher = publisher

    @commands.Cog.listener()
    async def on_channel_gone(self, channel: int) -> None:
        """End the fights of a deleted channel or thread. The publisher reports one too."""
        with _logging_failure(f"Ending the fights of the deleted channel {channel}"):
            for encounter in await self._engine.end_fights_in(channel, int(time.time())):
                self._publisher.refresh(encounter)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.on_channel_gone(channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.on_channel_gone(event.thread_id)

    @commands.Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        if not event.data["thread_metadata"]["archived"]:
            await self._publisher.catch_up(event.thread_id)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Notice removals and returns that happened while the bot was off."""
        # A server that has an outage is still listed.
        present = {guild.id for guild in self._client.guilds}
        with _logging_failure("Comparing the servers"):
            await self._engine.servers.keep_only(present, int(time.time()))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """discord.py reports an outage as another event."""
        with _logging_failure(f"Noting the removal from server {guild.id}"):
            await self._engine.servers.left(guild.id, int(time.time()))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        with _logging_failure(f"Noting the return to server {guild.id}"):
            await self._engine.servers.returned(guild.id)
