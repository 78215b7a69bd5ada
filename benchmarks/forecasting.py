"""How many fights a forecast plays in a second, against playing them one `/auto` at a time."""

import time
from collections.abc import Callable

from benchmarks import report
from engine.core import model
from engine.core.commands import Add, Auto, Begin, Command
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.events import tell
from engine.core.fighters import View
from engine.fight import Move, apply, forecast, outcome
from engine.systems import game_of, rules_of

OPPONENTS = {
    "sr2": ("Guard", "Corporate Trooper"),
    "sr4": ("Guard", "Corporate Trooper"),
    "genesys": ("Bandit", "Enforcer"),
    "mutant": ("Ganger", "Trooper"),
}
"""An easy kind and a hard one. Four of them meet the game's first four ready-made characters."""
BATCHES, BATCH = 5, 20


def measure() -> None:
    report.heading("Fights a second in a forecast of four against four, on one core")
    model.speed_up()
    for system, kinds in OPPONENTS.items():
        for kind in kinds:
            fight = _four_against_four(system, kind)
            # They take turns, so that a busy machine slows both alike.
            rates = [(_rate(_forecast, fight), _rate(_told, fight)) for _ in range(BATCHES)]
            quick, told = map(max, zip(*rates, strict=True))
            detail = f"{quick:.0f}, against {told:.0f} by /auto"
            report.at_least(f"{system}, {kind}", detail, quick / told, None)


def _after(fight: AnyEncounter, command: Command) -> AnyEncounter:
    result = apply(fight, Move(command), Dice(FairSource()))
    tell(result.events, View(), View(), View(gm=True))
    return result.fight


def _four_against_four(system: str, kind: str) -> AnyEncounter:
    game = game_of(system)
    fight: AnyEncounter = Encounter(1, system, "", rules_of(system, {}), {}, game.turn_type())
    for stock in [each for each in game.stock if each.player][:4]:
        fight = _after(fight, Add(name=stock.name, side="ally"))
    return _after(fight, Add(name=kind, count=4))


def _rate(play: Callable[[AnyEncounter], None], fight: AnyEncounter) -> float:
    began = time.process_time()
    play(fight)
    return BATCH / (time.process_time() - began)


def _forecast(fight: AnyEncounter) -> None:
    list(forecast.tallies(fight, BATCH, seed=1, seconds=600))


def _told(start: AnyEncounter) -> None:
    for _ in range(BATCH):
        fight = _after(forecast.prepared(game_of(start.system), start), Begin())
        while not outcome(fight):
            fight = _after(fight, Auto())
