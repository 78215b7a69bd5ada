"""How the time to read the worst input grows with its size."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from benchmarks import report
from engine import sheets
from engine.core.decoding import decode
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.errors import RuleError
from engine.core.step import Step
from engine.kit.ranges import read_band
from engine.systems import game_of
from engine.systems.genesys import spending
from engine.systems.mutant import order_text

GROWTH = 4
MOST_GROWTH = 8
"""Linear time grows 4 times, and quadratic time 16 times."""
RUNS = 3
_EXPORT = "Firefight character, format 1\nsystem: sr2\n"


def _step(system: str) -> Step[Any, Any, Any, Any]:
    game = game_of(system)
    sheet = game.read_sheet(game.stock[0].name).sheet
    fighters = {1: game.fighter_type(id=1, name="Tank", sheet=sheet)}
    fight: AnyEncounter = Encounter(0, system, "", game.rules_type(), fighters, game.turn_type())
    return Step(fight, Dice(FairSource()), 1, gm=True)


def _imported(text: str) -> object:
    return sheets.read(text.encode(), "sr2")


def _orders(text: str) -> object:
    step = _step("mutant")
    return order_text.read(step, step.fighter(1), text)


def _helmets(size: int) -> str:
    gear = [{"name": f"Helmet {n:07}"} for n in range(size // 28)]
    return json.dumps({"edition": "SR2", "attributes": {"body": 3}, "gear": gear})


def _gear(size: int) -> bytes:
    return b"name,damage\n" + b"".join(b"Pistol %09d,9M\n" % n for n in range(size // 20))


_CASES: dict[str, tuple[int, Callable[[int], object]]] = {
    "Unpunctuated words": (28_000, lambda n: _imported("body 5\n" + "word " * (n // 5))),
    "Blank lines": (40_000, lambda n: _imported("body 5" + "\n" * n + "quickness 4")),
    "Ruled lines": (28_000, lambda n: _imported("body 5\n" + "~\n" * (n // 2))),
    "Markdown tables": (28_000, lambda n: _imported("body 5\n" + f"|{'a|' * 49}\n" * (n // 100))),
    "Nested tags": (28_000, lambda n: _imported("body 5\n" + "<b><i" * (n // 5))),
    "Open brackets": (28_000, lambda n: _imported("body 5\n" + "Armor (6 " * (n // 9))),
    "A list of gear": (200_000, lambda n: sheets.read_list(_gear(n), "sr2")),
    "Weapons in an export": (10_000, lambda n: _imported(_EXPORT + "weapon Uzi\n" * (n // 11))),
    "Stacked accents": (80_000, lambda n: _imported(_EXPORT + "\u0301\u0316" * (n // 4))),
    "Gear in JSON": (400_000, lambda n: _imported(_helmets(n))),
    "Decoding": (sheets.MAX_FILE, lambda n: decode(b"Zo\xeb, body 5\n" * (n // 12))),
    "/spend what": (4000, lambda n: spending._purchase_in(_step("genesys"), "- " * (n // 2))),
    "/roll vs": (4000, lambda n: _step("sr2").find_leading(["a"] * (n // 2))),
    "/attack range": (4000, lambda n: read_band("1." + "1" * n + "!", {"short": 10})),
    "/declare orders": (4000, lambda n: _orders("attack " + "a " * (n // 2))),
}


def measure() -> None:
    """Time each input at its full size and at a quarter of it, and report the ratio."""
    report.heading(f"Reading the worst input, at {GROWTH} times the size, best of {RUNS}")
    for name, (size, read) in _CASES.items():
        small, large = (_milliseconds(read, n) for n in (size // GROWTH, size))
        detail = f"{size:,} bytes: {large:.1f} ms, from {small:.1f}"
        report.at_most(name, detail, large / small, MOST_GROWTH)


def _milliseconds(read: Callable[[int], object], size: int) -> float:
    taken = []
    for _ in range(RUNS):
        start = time.perf_counter()
        with suppress(RuleError):
            read(size)
        taken.append(time.perf_counter() - start)
    return 1000 * min(taken)
