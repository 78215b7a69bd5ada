"""Running the real bot."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress
from pathlib import Path

import discord

from bot import logs
from bot.client import Firefight
from bot.delivery import NOT_DELIVERED
from bot.lock import only_bot
from bot.permissions import invite_link
from bot.settings import Settings, SettingsError
from bot.stalls import StallWatch
from bot.transit import Transit
from engine.services import Engine, StoreError

log = logging.getLogger(__name__)

_TOKEN_REJECTED = 4004
_CUT_OFF = (discord.LoginFailure, discord.ConnectionClosed, discord.GatewayNotFound, *NOT_DELIVERED)

GET_A_TOKEN = """
To get a token:
  1. Open https://discord.com/developers/applications and press New Application.
  2. On its Bot page, press Reset Token and copy the token.
  3. In this folder, make a file named .env with the line
       DISCORD_TOKEN=the-token-you-copied

To try Firefight without Discord, run `firefight play` (or `make play`)."""


async def run(settings: Settings) -> None:
    token = settings.token
    if not token:
        raise SettingsError(f"DISCORD_TOKEN is not set.\n{GET_A_TOKEN}")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise SettingsError(f"DISCORD_TOKEN holds characters that no token has.\n{GET_A_TOKEN}")
    logs.set_up(settings)
    # A command makes thousands of short-lived objects, and the modules' own never die.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    with only_bot(settings.database):
        _name_the_database(settings.database)
        engine = await Engine.open(settings.database)
        try:
            await _serve(Firefight(engine, settings.tracker_delay, shard_count=None), token)
        except _CUT_OFF as error:
            raise SettingsError(logs.redact(_explain(error), token)) from error
        finally:
            await engine.close()


def _name_the_database(path: Path) -> None:
    """A slip in its name would otherwise look as if every campaign were lost."""
    if path.exists():
        log.info("Using the database %s", path.resolve())
    else:
        log.warning("Creating a new, empty database at %s", path.resolve())


def _explain(error: Exception) -> str:
    closed = error.code if isinstance(error, discord.ConnectionClosed) else None
    if isinstance(error, discord.LoginFailure) or closed == _TOKEN_REJECTED:
        return (
            "Discord did not accept DISCORD_TOKEN. It must be the bot's token, not the "
            f"application's id or secret, and each reset ends the old one.\n{GET_A_TOKEN}"
        )
    if isinstance(error, discord.ConnectionClosed):
        return f"Discord closed the connection: {error}"
    return f"Cannot reach Discord: {error}. Check the network."


async def _serve(bot: Firefight, token: str) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only Ctrl+C, which cancels this task.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    stalls = StallWatch(bot.engine.clock)
    bot.arrival = stalls.arrival
    bot.age = Transit(bot.engine.clock).age
    async with bot:
        jobs = (_connect(bot, token), stalls.watch(), _sweep(bot.engine))
        tasks = [asyncio.create_task(job) for job in jobs]
        tasks[0].add_done_callback(lambda _: stop.set())
        await stop.wait()
        failed = tasks[0].done()
        await bot.close()
        for task in tasks:
            task.cancel()
        # A login that the stop cut short has not failed.
        await asyncio.gather(tasks[0], return_exceptions=not failed)


async def _sweep(engine: Engine) -> None:
    while True:
        try:
            await engine.finish_erasures()
        except StoreError as error:
            log.warning("An erasure will be finished later: %s", error)
        await asyncio.sleep(60)
        engine.forget_idle_fights()


async def _connect(bot: Firefight, token: str) -> None:
    await bot.login(token)
    assert bot.application_id is not None
    print(f"Invite the bot to a server: {invite_link(bot.application_id)}", flush=True)
    await bot.logins.take()
    await bot.connect()
