"""`firefight play`: a sample fight in the browser."""

import asyncio
import logging
import threading
import webbrowser
from collections.abc import Awaitable, Callable

from bot.play import sample
from bot.play.simulator import Simulator
from engine.core.text import listing
from engine.systems import GAMES

WELCOME = """A sample fight is ready on a simulated Discord, on this machine only:

  {url}

You are a player, and it is your turn: press the buttons, or type / in the message box.
"Viewing as" switches to the GM's seat. To begin with another game, add --system {games}.
Nothing is kept. Press Ctrl+C to stop."""


async def set_up_sample(simulator: Simulator, game: str = "sr2") -> None:
    await sample.set_up(simulator, game)


async def _keep_time(simulator: Simulator, redraw: Callable[[], Awaitable[None]]) -> None:
    """The simulated clock stands still unless it is moved."""
    while True:
        await asyncio.sleep(1)
        if await simulator.pass_time(1):
            await simulator.when_free(redraw)


async def serve(*, seed: int | None, open_browser: bool, game: str = "sr2") -> None:
    logging.basicConfig(level=logging.WARNING)
    others = listing((each.key for each in GAMES if each.key != game), "or")
    async with Simulator.running(seed) as simulator:
        await set_up_sample(simulator, game)
        async with simulator.preview() as preview:
            print(WELCOME.format(url=preview.url, games=others), flush=True)
            if open_browser:
                # Opening can block for as long as the browser runs.
                threading.Thread(target=webbrowser.open, args=(preview.url,), daemon=True).start()
            async with asyncio.TaskGroup() as tasks:
                hosting = tasks.create_task(sample.Host(simulator).run(preview.refresh))
                ticking = tasks.create_task(_keep_time(simulator, preview.refresh))
                await preview.wait_closed()
                hosting.cancel()
                ticking.cancel()
