"""`firefight forget`: erase one server's data."""

import sys

from bot.lock import only_bot
from bot.settings import Settings, SettingsError
from bot.upkeep import open_engine
from engine.core.text import plural

__all__ = ["forget"]


async def forget(settings: Settings, server: int, *, sure: bool) -> int:
    with only_bot(settings.database):
        engine = await open_engine(settings)
        try:
            if (campaigns := await engine.servers.campaigns_of(server)) is None:
                raise SettingsError(f"{settings.database} holds nothing of server {server}.")
            if not (sure or _confirmed(server, campaigns)):
                print("Nothing was erased.")
                return 1
            await engine.servers.erase(server, _show)
        finally:
            await engine.close()
    print(f"Server {server} is erased. Backups keep its data until they expire.")
    return 0


def _confirmed(server: int, campaigns: int) -> bool:
    print(f"Server {server} has {plural(campaigns, 'campaign')}, with characters, fights and logs.")
    print("Erase all of its data for good? Type yes: ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


async def _show(progress: str) -> None:
    print(progress, flush=True)
