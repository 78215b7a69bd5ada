"""Running the real bot."""

import asyncio
import logging
import signal
import sys
from contextlib import suppress

import discord

from bot.client import Firefight
from bot.delivery import NOT_DELIVERED
from bot.permissions import invite_link
from bot.settings import Settings, SettingsError
from bot.stalls import StallWatch
from engine.services import Engine

_TOKEN_REJECTED = 4004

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
    engine = await Engine.open(settings.database)
    try:
        await _serve(Firefight(engine, settings.tracker_delay), token)
    except (discord.LoginFailure, discord.ConnectionClosed) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code != _TOKEN_REJECTED:
            raise SettingsError(f"Discord closed the connection: {error}") from error
        raise SettingsError(
            "Discord did not accept DISCORD_TOKEN. It must be the bot's token, not the "
            f"application's id or secret, and each reset ends the old one.\n{GET_A_TOKEN}"
        ) from error
    except NOT_DELIVERED as error:
        raise SettingsError(f"Cannot reach Discord: {error}. Check the network.") from error
    finally:
        await engine.close()


async def _serve(bot: Firefight, token: str) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only Ctrl+C, which cancels this task.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    discord.utils.setup_logging(handler=logging.StreamHandler(sys.stderr))
    stalls = StallWatch(bot.engine.clock)
    bot.arrival = stalls.arrival
    async with bot:
        tasks = [asyncio.create_task(job) for job in (_connect(bot, token), stalls.watch())]
        tasks[0].add_done_callback(lambda _: stop.set())
        await stop.wait()
        await bot.close()
        for task in tasks:
            task.cancel()
        with suppress(asyncio.CancelledError):
            await tasks[0]


async def _connect(bot: Firefight, token: str) -> None:
    await bot.login(token)
    assert bot.application_id is not None
    print(f"Invite the bot to a server: {invite_link(bot.application_id)}", flush=True)
    try:
        await bot.connect()
    except AttributeError as error:
        # When the very first connection fails, discord.py 2.7 tries to resume it.
        if bot.ws is not None:
            raise
        raise ConnectionError("its gateway did not answer") from error
