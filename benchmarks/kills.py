"""`python -m benchmarks.kills`: kill the bot again and again under load, and check what it kept.

Half of the fights are played by hand. In the others a queued shot follows each timeout or pass.
"""

import argparse
import asyncio
import random
import signal
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.standin import stored
from benchmarks.standin.limits import Limits
from benchmarks.standin.process import Process, until
from benchmarks.standin.server import GM, StandIn
from benchmarks.standin.world import Channel, Interaction, text_of
from bot import logins
from engine.services import Engine

ANN, ROUNDS = 2, 999
# Seconds from the login to the kill. Timers begin once discord.py is ready, after two.
_SOON, _WITH_TIMERS = (0.02, 0.5), (1.95, 2.25)
RAZOR = f"firearms 1, weapon Popgun (2L, SA, heavy pistol, ammo {ROUNDS})"
_SET_UP: list[tuple[int, str, dict[str, object]]] = [
    (GM, "init start", {"system": "sr2"}),
    (ANN, "init join", {"character": "Razor", "stats": RAZOR}),
    (GM, "init add", {"name": "Tank", "stats": "body 20, armor 20/20"}),
    (GM, "init set", {"who": "Tank", "field": "kept initiative", "value": "9"}),
    (GM, "init set", {"who": "Razor", "field": "kept initiative", "value": "5"}),
    (GM, "campaign rules", {"rule": "turn_timer", "value": "1h"}),
    (GM, "campaign rules", {"rule": "on_timeout", "value": "pass"}),
    (GM, "init roll", {}),
]
_OVERDUE = (
    "UPDATE encounters SET due = 1, doc = json_set(doc, '$.data.timer.since', 1) "
    "WHERE channel % 4 = 0 AND due NOT NULL"
)
_TOLD = "SELECT count(*) FROM log_search JOIN log ON id = log_search.rowid WHERE home = {} AND {}"


async def _play(stand_in: StandIn, channel: Channel, sent: list[Interaction]) -> None:
    steps: list[tuple[int, str, dict[str, object]]] = [
        (GM, "attack", {"target": "Tank", "as": "Razor"})
    ]
    if channel.id % 2 == 0:
        queue: tuple[int, str, dict[str, object]] = (
            ANN,
            "attack",
            {"target": "Tank", "queue": True},
        )
        steps = [(ANN, "declare", {"orders": "none"}), queue, (GM, "pass", {})]
    while True:
        for user, name, options in steps[: 2 if channel.id % 4 == 0 else None]:
            sent.append(asked := await stand_in.slash(channel, name, options, user=user))
            await asked.answer()
            await asyncio.sleep(random.uniform(0, 0.4))


def _count(database: Path, channel: Channel, word: str) -> int:
    [count] = stored.query(
        database, _TOLD.format(channel.id, f"log_search MATCH 'for_table:{word}'")
    )
    return int(count)


def _timeouts(database: Path, channel: Channel) -> int:
    by_the_timer = _TOLD.format(channel.id, "user = 0 AND log_search MATCH 'for_table:up'")
    return int(stored.query(database, by_the_timer)[0])


async def _check(database: Path, channels: list[Channel], sent: list[Interaction]) -> int:
    """Raise if anything was lost or done twice. Returns how many results were told twice."""
    assert {each.id for each in sent if each.public} <= stored.applied(database), (
        "shown, not stored"
    )
    assert stored.query(database, "PRAGMA integrity_check") == ["ok"]
    engine, told_twice = await Engine.open(database, read_only=True), 0
    try:
        for channel in channels:
            state: dict = await engine.state(channel.id)  # type: ignore[assignment,type-arg]
            fired = ROUNDS - state["fighters"]["Razor"]["ammo"]["Popgun"]
            assert fired == _count(database, channel, "shoots"), "a shot was lost or doubled"
            texts = [text_of(message) for message in channel.messages.values()]
            timeouts = sum("Time is up" in text for text in texts)
            assert timeouts == _timeouts(database, channel), "a timeout was not posted once"
            texts += (each.public for each in sent if each.channel is channel)
            shown, played = (
                sum("on queued orders" in t for t in texts),
                _count(database, channel, "queued"),
            )
            assert shown >= played, "queued orders were played unseen"
            told_twice += shown - played
    finally:
        await engine.close()
    return told_twice


def _age(database: Path, backups: Path) -> None:
    """Let some deadlines pass while the bot is down, and have it make a backup as it starts."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(_OVERDUE)
        # Otherwise the bot would spare Discord, and wait five minutes after its 20th login.
        connection.execute("DELETE FROM notes WHERE name = ?", (logins.NOTE,))
    for copy in backups.glob("*.db"):
        assert stored.query(copy, "PRAGMA integrity_check") == ["ok"], "a backup is damaged"
        copy.unlink()


async def run(folder: Path, kills: int) -> None:
    database, backups, sent = folder / "kills.db", folder / "backups", list[Interaction]()
    settings = {"FIREFIGHT_BACKUPS": str(backups), "FIREFIGHT_TRACKER_DELAY": "0.05"}
    async with StandIn.running(Limits(a_second=10**6, bucket=10**6)) as stand_in:
        channels = [stand_in.channel(number) for number in range(1, 9)]
        for kill in range(kills + 1):
            async with Process.running(stand_in, database, **settings) as bot:
                await bot.ready()
                for channel in () if kill else channels:
                    for user, name, options in _SET_UP:
                        await (await stand_in.slash(channel, name, options, user=user)).answer()
                if kill == kills:
                    await until(lambda: stored.query(database, _SETTLED) == [0])
                    await stored.trackers_caught_up(stand_in, database)
                    break
                players = [asyncio.create_task(_play(stand_in, c, sent)) for c in channels]
                await asyncio.sleep(random.uniform(*(_WITH_TIMERS if kill % 4 == 0 else _SOON)))
                await bot.stop(signal.SIGKILL)
                for player in players:
                    player.cancel()
                assert "Traceback" not in bot.output, bot.output
            await asyncio.to_thread(_age, database, backups)
    twice = await _check(database, channels, sent)
    timeouts = sum(_timeouts(database, channel) for channel in channels)
    queued = sum(_count(database, channel, "queued") for channel in channels)
    print(f"{kills} kills, {len(sent)} commands, {queued} queued turns and {timeouts} timeouts.")
    print(f"Nothing was lost or done twice. {twice} results were posted a second time.")


_SETTLED = "SELECT (SELECT count(*) FROM outbox) + (SELECT count(*) FROM encounters WHERE due = 1)"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    with TemporaryDirectory(prefix="firefight-kills-") as temporary:
        asyncio.run(run(Path(temporary), parser.parse_args().kills))
