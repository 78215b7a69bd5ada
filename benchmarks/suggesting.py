"""Autocomplete in a campaign with a large compendium and library, against one with ten of each."""

import time
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks import report
from engine.core.commands import Call, SaveEntries, SaveImport, Start
from engine.services import Engine

SIZES = ((10, 10), (5000, 3000))
"""How many entries, and how many saved NPCs."""
RUNS = 50
_WORDS = ("Arc", "Bolt", "Cinder", "Dusk", "Ember", "Frost", "Gale")
_KEYSTROKES = (
    ("init add", "name", ""),
    ("init add", "name", "fro"),
    ("init add", "name", "zzz"),
    ("compendium add", "entry", "weapon fro"),
    ("character edit", "name", "fro"),
    ("compendium remove", "name", "fro"),
    ("attack", "mods", "co"),
)


async def measure(folder: Path) -> None:
    report.heading("Autocomplete with 5,000 entries and 3,000 NPCs, against ten of each")
    few, many = [await _timed(folder / f"suggest-{n}.db", n, npcs) for n, npcs in SIZES]
    for (command, option, typed), small, large in zip(_KEYSTROKES, few, many, strict=True):
        detail = f"{option}:{typed!r} {large:.2f} ms, from {small:.2f}"
        report.at_most(f"/{command}", detail, large / small, None)


def _name(number: int) -> str:
    return f"{_WORDS[number % 7]} {_WORDS[number // 7 % 7]} Mk{number}"


async def _timed(database: Path, entries: int, npcs: int) -> list[float]:
    engine, ids = await Engine.open(database), count(1)

    def call() -> Call:
        return Call(next(ids), 1 << 22, 1, 1, 1, "GM", False, int(time.time()), engine.clock())

    try:
        await engine.run(call(), Start(system="sr4"))
        gear = "".join(f"weapon {_name(n)} (5P, SA, heavy pistol)\n" for n in range(entries))
        shown = await engine.preview_list(call(), gear.encode())
        await engine.run(call(), SaveEntries(ticket=shown.private[0].buttons[0].ticket))
        for first in range(0, npcs, 1000):
            rows = (f"{_name(n)} Guard,4,3\n" for n in range(first, min(npcs, first + 1000)))
            table = f"name,body,agility\n{''.join(rows)}"
            shown = await engine.preview_import(call(), table.encode(), system="sr4")
            await engine.run(call(), SaveImport(ticket=shown.private[0].buttons[0].ticket))
        medians = []
        for keystroke in _KEYSTROKES:
            taken = []
            for _ in range(RUNS):
                began = time.perf_counter()
                await engine.suggest(call(), *keystroke, {})
                taken.append(1000 * (time.perf_counter() - began))
            medians.append(median(taken))
        return medians
    finally:
        await engine.close()
