"""`firefight forecast`: play a script, and then forecast its open fight."""

import json
import sys

from bot.play import runner
from bot.play.simulator import Result, Simulator
from engine.core.errors import RuleError
from engine.fight import forecast
from engine.render.exports import lines_of, plain
from engine.services.ui import forecast_card

__all__ = ["forecast_file"]


async def _name_a_refusal(number: int, _: str, result: Result) -> None:
    if not result.ok:
        print(f"line {number} was refused: {result.private}", file=sys.stderr)


async def forecast_file(name: str, *, fights: int, seed: int, seconds: float, as_json: bool) -> int:
    if (lines := runner.read_lines(name)) is None:
        return runner.MALFORMED
    async with Simulator.running(seed) as simulator:
        if failed := await runner.play_lines(simulator, lines, _name_a_refusal):
            return failed
        try:
            fight, with_party = await simulator.bot.engine.forecasts.staged(simulator.onlooker)
            forecast.check(fight, fights)
        except RuleError as refusal:
            print(plain(str(refusal)), file=sys.stderr)
            return 1
    tally, watched = None, sys.stderr.isatty()
    for tally in forecast.tallies(fight, fights, seed, seconds):
        if watched and (tally.fights % 10 == 0 or tally.fights == fights):
            done = forecast_card.progress(tally.fights, fights).replace("`", "")
            print(f"\r{done}", end="", file=sys.stderr, flush=True)
    print(end="\n" * watched, file=sys.stderr)
    if tally is None:
        print(
            f"No fight was finished in {seconds:g} seconds. Give more `--seconds`.", file=sys.stderr
        )
        return 1
    card = forecast_card.card(fight, tally, fights, None, with_party=with_party)
    print(json.dumps(tally.facts()) if as_json else plain("\n".join((card.title, *lines_of(card)))))
    return 0
