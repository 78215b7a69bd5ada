"""`python -m benchmarks`, on Linux."""

import argparse
import asyncio
import os
import platform
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import (
    bystander,
    chores,
    cost,
    forecasting,
    history,
    idle,
    reading,
    shelves,
    speed,
    steady,
    storage,
    suggesting,
)
from benchmarks.arena import Arena

PARTS = (
    "latency",
    "throughput",
    "cost",
    "bystander",
    "steady",
    "overload",
    "storage",
    "history",
    "idle",
    "timers",
    "chores",
    "reading",
    "suggesting",
    "forecasting",
)
_ON_THE_ARENA = {"latency", "throughput", "steady", "overload", "storage", "history"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Measure Firefight on a stand-in for Discord. The databases go in TMPDIR, "
        "which should be on a real disk.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    add("--fighters", nargs="+", type=int, default=[10, 60], help="in each fight; 10 or more")
    add("--runs", type=int, default=3, help="of latency and throughput")
    add("--entries", type=int, default=1_000_000, help="in the long log")
    add("--chore-entries", type=int, default=100_000, help="in the log that is exported and erased")
    add("--encounters", type=int, default=400, help="idle ones to add")
    return parser


async def _measure(args: argparse.Namespace, folder: Path) -> None:
    parts = set(args.only)
    for fighters in dict.fromkeys(args.fighters) if parts & _ON_THE_ARENA else ():
        arena, first = await Arena.prepare(folder, fighters), fighters == args.fighters[0]
        if parts & {"latency", "throughput"}:
            await speed.measure(arena, args.runs, throughput="throughput" in parts)
        if "steady" in parts:
            await steady.measure(arena)
        if "storage" in parts:
            await storage.measure(arena)
        if "overload" in parts and first:
            await steady.overload(arena)
        if "history" in parts and first:
            await history.measure(arena, args.entries)
        if not parts & _ON_THE_ARENA - {"overload", "history"}:
            break


async def _measure_the_rest(args: argparse.Namespace, folder: Path) -> None:
    parts = set(args.only)
    if "cost" in parts:
        await cost.measure(folder, args.fighters[0])
    if "bystander" in parts:
        await bystander.measure(folder)
        await shelves.measure(folder)
    if "idle" in parts:
        await idle.measure(folder, args.encounters)
    if "timers" in parts:
        await idle.measure_timers(folder)
    if "chores" in parts:
        await chores.measure(folder, args.chore_entries)
    if "reading" in parts:
        reading.measure()
    if "suggesting" in parts:
        await suggesting.measure(folder)
    if "forecasting" in parts:
        forecasting.measure()


def main() -> None:
    parser = _parser()
    args = parser.parse_args()
    if min(args.fighters) < 10 or min(args.runs, args.entries, args.encounters) < 1:
        parser.error("--fighters starts at 10, and the other numbers at 1")
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} CPUs, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )
    with TemporaryDirectory(prefix="firefight-bench-") as folder:
        asyncio.run(_measure(args, Path(folder)))
        asyncio.run(_measure_the_rest(args, Path(folder)))


if __name__ == "__main__":
    main()
