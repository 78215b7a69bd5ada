"""`firefight play`: a sample fight in the browser."""

import logging
import threading
import webbrowser
from importlib.resources import files

from bot.play import script
from bot.play.simulator import Crash, Simulator
from engine.core.text import listing
from engine.systems import GAMES

WELCOME = """A sample fight is ready on a simulated Discord, on this machine only:

  {url}

Press the buttons, or type / in the message box. "Viewing as" switches between the GM, two players,
and Cy, who has yet to press Join. For another game, add --system {games}.
Nothing is kept. Press Ctrl+C to stop."""


async def set_up_sample(simulator: Simulator, game: str = "sr2") -> None:
    for line in (files("data") / game / "sample.txt").read_text(encoding="utf-8").splitlines():
        parsed = script.parse(line)
        if parsed and (result := await simulator.play(parsed)) and not result.ok:
            raise Crash(f"The sample fight was refused at {line!r}: {result.private}")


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
            await preview.wait_closed()
