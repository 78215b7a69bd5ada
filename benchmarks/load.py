"""The fights that are played, and the ways of sending their commands."""

import asyncio
import gc
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from benchmarks.standin import stored
from benchmarks.standin.server import GM, StandIn
from benchmarks.standin.world import Channel, Interaction

Order = tuple[Channel, str, dict[str, object]]

PLAYERS = ("Razor", "Tank", "Wisp", "Doc")
ROUNDS = 900
# Three dice with a light gun wound often, and never by enough to end a fight.
SHEET = f"body 5, firearms 3, armor 4/3, weapon Popgun (6L, SA, heavy pistol, ammo {ROUNDS})"
SHEETS = {
    "sr2": SHEET,
    "sr4": f"body 6, pistols 2, armor 4/3, weapon Popgun (2P, SA, heavy pistol, ammo {ROUNDS})",
    "genesys": "nemesis, wounds 99, weapon Popgun (ranged light, damage 4, crit 5, long)",
    "mutant": f"handguns 10, av chest 3, weapon Popgun (1d2, handguns, ammo {ROUNDS})",
}
AT_ONCE = 20


class Refused(Exception):
    """A refusal is cheap, so a run that holds one measures nothing."""


async def open_fight(
    stand_in: StandIn, channel: Channel, fighters: int, system: str = "sr2"
) -> list[Interaction]:
    guards = {"name": "Guard", "stats": SHEETS[system], "count": fighters - len(PLAYERS)}
    steps: list[tuple[int, str, dict[str, object]]] = [(GM, "init start", {"system": system})]
    for user, name in enumerate(PLAYERS, start=GM + 1):
        steps.append((user, "init join", {"character": name, "stats": SHEETS[system]}))
    steps += [(GM, "init add", guards), (GM, "init roll", {})]
    return [
        await (await stand_in.slash(channel, name, options, user=user)).answer()
        for user, name, options in steps
    ]


async def open_fights(
    stand_in: StandIn,
    database: Path,
    channels: Sequence[Channel],
    fighters: int,
    system: str = "sr2",
) -> None:
    slots = asyncio.Semaphore(4)

    async def one(channel: Channel) -> list[Interaction]:
        async with slots:
            return await open_fight(stand_in, channel, fighters, system)

    fights = await asyncio.gather(*map(one, channels))
    check(database, [interaction for fight in fights for interaction in fight])


def mix(channels: Sequence[Channel], fighters: int) -> Iterator[Order]:
    """Round the channels. Each alternates `/attack` and `/pass`, out of step with the next."""
    for lap in count():
        for place, channel in enumerate(channels):
            shot, passing = divmod(lap + place, 2)
            actor = PLAYERS[shot % len(PLAYERS)]
            target = f"Guard {shot % (fighters - len(PLAYERS)) + 1}"
            if passing:
                yield channel, "pass", {}
            else:
                yield channel, "attack", {"target": target, "as": actor}


@contextmanager
def without_full_collections() -> Iterator[None]:
    """Keep the stand-in from long pauses of its own, which would be charged to the bot."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


async def in_turn(stand_in: StandIn, orders: Iterable[Order]) -> list[Interaction]:
    return [await (await stand_in.slash(*order)).answer() for order in orders]


async def flat_out(stand_in: StandIn, orders: Iterator[Order]) -> list[Interaction]:
    """Each answer lets another command go, so the bot is always busy and never overrun."""
    parts = await asyncio.gather(*(in_turn(stand_in, orders) for _ in range(AT_ONCE)))
    return [interaction for part in parts for interaction in part]


async def at_rate(stand_in: StandIn, orders: Iterable[Order], a_second: float) -> list[Interaction]:
    """Whether or not the bot keeps up."""
    start, sent = time.perf_counter(), []
    for number, order in enumerate(orders):
        await asyncio.sleep(start + number / a_second - time.perf_counter())
        sent.append(await stand_in.slash(*order))
    return [await interaction.answer() for interaction in sent]


def check(database: Path, interactions: Iterable[Interaction]) -> None:
    applied = stored.applied(database)
    for interaction in interactions:
        if interaction.id not in applied or interaction.latency is None:
            raise Refused(f"{interaction.payload['data']}: {interaction.private or 'no answer'}")
