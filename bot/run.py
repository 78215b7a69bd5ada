"""Running the real bot."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress
from pathlib import Path

from bot import emojis, logs
from bot.client import Firefight
from bot.connecting import CUT_OFF, GET_A_TOKEN, check_token, explain
from bot.lock import only_bot
from bot.permissions import invite_link
from bot.settings import Settings, SettingsError
from bot.stalls import StallWatch
from bot.transit import Transit
from bot.upkeep import Upkeep, backups_of, open_engine

log = logging.getLogger(__name__)

__all__ = ["GET_A_TOKEN", "run", "settle_the_collector"]


async def run(settings: Settings) -> None:
    check_token(token := settings.token)
    logs.set_up(settings)
    settle_the_collector()
    with only_bot(settings.database):
        _name_the_database(settings.database)
        engine = await open_engine(settings)
        try:
            bot = Firefight(engine, settings.tracker_delay, shard_count=None)
            await _serve(bot, Upkeep(bot, engine, backups_of(settings)), token)
        except CUT_OFF as error:
            raise SettingsError(logs.redact(explain(error), token)) from error
        finally:
            await engine.close()


def settle_the_collector() -> None:
    """Make garbage collections rare and short, since each one stops every table."""
    # A command makes thousands of short-lived objects, and the modules' own never die.
    gc.freeze()
    gc.set_threshold(10_000, 1, 400)


def _name_the_database(path: Path) -> None:
    """A slip in its name would otherwise look as if every campaign were lost."""
    if path.exists():
        log.info("Using the database %s", path.resolve())
    else:
        log.warning("Creating a new, empty database at %s", path.resolve())


async def _serve(bot: Firefight, upkeep: Upkeep, token: str) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only Ctrl+C, which cancels this task.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    stalls = StallWatch(bot.engine.clock)
    bot.arrival = stalls.arrival
    bot.age = Transit(bot.engine.clock).age
    async with bot:
        jobs = (_connect(bot, token), stalls.watch(), bot.timekeeper.run(), emojis.upload(bot))
        tasks = [asyncio.create_task(job) for job in jobs]
        tasks[0].add_done_callback(lambda _: stop.set())
        with upkeep.running():
            await stop.wait()
        failed = tasks[0].done()
        await bot.close()
        for task in tasks:
            task.cancel()
        # A login that the stop cut short has not failed.
        await asyncio.gather(tasks[0], return_exceptions=not failed)


async def _connect(bot: Firefight, token: str) -> None:
    await bot.login(token)
    assert bot.application_id is not None
    print(f"Invite the bot to a server: {invite_link(bot.application_id)}", flush=True)
    await bot.logins.take()
    await bot.connect()
