"""Erasing a server's data: some time after it removes the bot, or when the host says so."""

from collections.abc import Callable, Collection

from engine.services.campaign import deletion
from engine.store import erasures, servers
from engine.table import Table

__all__ = ["GRACE", "Servers"]

GRACE = 30 * 86_400
"""Seconds for which a server's data waits for the bot to be invited back."""


class Servers:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._database = table.database

    async def left(self, guild: int, now: int) -> None:
        async with self._database.transaction() as sql:
            servers.left(sql, guild, now)

    async def returned(self, guild: int) -> None:
        async with self._database.transaction() as sql:
            servers.returned(sql, guild)

    async def keep_only(self, present: Collection[int], now: int) -> None:
        """Take these as all the servers that the bot is in."""
        reads = self._database.reads
        known, departed = await servers.known(reads), await servers.departed(reads)
        async with self._database.transaction() as sql:
            for guild in known.difference(present, departed):
                servers.left(sql, guild, now)
            for guild in departed.keys() & set(present):
                servers.returned(sql, guild)

    async def erase_departed(self, now: int, is_back: Callable[[int], bool]) -> list[int]:
        """Erase the servers whose time is up, and return their ids."""
        erased = []
        for guild, at in (await servers.departed(self._database.reads)).items():
            if is_back(guild):
                await self.returned(guild)
            elif now - at >= GRACE:
                await self.erase(guild)
                erased.append(guild)
        return erased

    async def campaigns_of(self, guild: int) -> int | None:
        """Count a server's campaigns, or return None if nothing at all of it is stored."""
        if guild not in await servers.known(self._database.reads):
            return None
        return await servers.campaign_count(self._database.reads, guild)

    async def erase(self, guild: int, progress: deletion.Progress | None = None) -> None:
        async with self._database.transaction() as sql:
            await erasures.begin_server(sql, guild)
            self._table.changed_elsewhere()
        for erasure_id in await erasures.waiting(self._database.reads):
            await deletion.finish(self._table, erasure_id, progress)
        await self._database.scrub()
