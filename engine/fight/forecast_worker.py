"""The process in which the bot's forecasts run: `python -m engine.fight.forecast_worker`.

It reads a pickled `Job` from standard input, and writes a line of JSON for each report.
"""

import json
import os
import pickle
import sys
import time
from collections import Counter
from typing import NamedTuple

from engine.core import model
from engine.core.compendium import Entry
from engine.core.encounter import AnyEncounter
from engine.fight.forecast import Tally, tallies
from engine.systems import content_of

__all__ = ["pack", "read_report"]

_REPORT_EVERY = 0.5


class _Job(NamedTuple):
    fight: AnyEncounter
    entries: list[Entry]
    fights: int
    seed: int
    seconds: float


def pack(
    fight: AnyEncounter, entries: list[Entry], fights: int, seed: int, seconds: float
) -> bytes:
    return pickle.dumps((fight.but(content=None), entries, fights, seed, seconds))


def read_report(line: bytes) -> Tally:
    lengths, down, dead = json.loads(line)
    return Tally(Counter({(result, rounds): n for (result, rounds), n in lengths}), down, dead)


def _report(tally: Tally) -> None:
    print(json.dumps([list(tally.lengths.items()), tally.down, tally.dead]), flush=True)


def _work() -> None:
    if hasattr(os, "nice"):
        os.nice(19)
    model.speed_up()
    job, tally, told = _Job(*pickle.load(sys.stdin.buffer)), Tally(), time.monotonic()
    fight = job.fight.but(content=content_of(job.entries, gm=True))
    for tally in tallies(fight, job.fights, job.seed, job.seconds):
        if time.monotonic() - told > _REPORT_EVERY:
            _report(tally)
            told = time.monotonic()
    _report(tally)


if __name__ == "__main__":
    _work()
