"""How long another server waits beside each of the heaviest commands."""

import asyncio
import time
from pathlib import Path

from benchmarks import load, report
from benchmarks.arena import unpaced
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import Channel, Interaction

Step = tuple[str, dict[str, object]]
ALLOWED_MS, ALLOWED_SHARE = 100, 0.2
_PAUSE, _AFTERWARDS = 0.01, 0.3
_TOUGH = "Guard, body 30, armor 20/20"


def _armies(system: str, stats: str, *, group: bool = False) -> list[Step]:
    each = {"stats": stats, "count": 100, "group": group}
    adds = ({"name": "Guard"}, {"name": "Ally", "side": "ally"})
    return [("init start", {"system": system}), *(("init add", each | add) for add in adds)]


_ROLL: Step = ("init roll", {})
_SQUADS = [*_armies("sr2", _TOUGH, group=True), _ROLL]
_VOLLEY: Step = ("attack", {"as": "Guard", "target": "Ally 1"})
_MUTANT = [*_armies("mutant", "Trooper"), _ROLL]
_NPCS_PLAY: Step = ("campaign rules", {"rule": "npc_turns", "value": "auto"})
_TOGGLES: list[Step] = [
    ("init set", {"who": "Guard", "field": "physical", "value": str(n % 2)}) for n in range(1, 101)
]
CASES: dict[str, list[Step]] = {
    "Adding 100 fighters": _armies("sr4", "Guard"),
    "Initiative for 200": [*_armies("genesys", "Enforcer"), _ROLL],
    "A volley of 100": [*_SQUADS, _VOLLEY],
    "Orders for 200 by /auto": [*_MUTANT, ("auto", {})],
    "A Mutant round of 200": [*_MUTANT, ("auto", {}), ("pass", {})],
    "200 NPCs running on": [*_armies("sr4", "Guard"), _NPCS_PLAY, _ROLL],
    "Undoing 100 wide steps": [*_SQUADS, *_TOGGLES, ("undo", {"steps": 100})],
    "Ending a fight of 200": [*_SQUADS, _VOLLEY, ("init end", {})],
    "The log of that": [*_SQUADS, _VOLLEY, ("log show", {})],
}
"""The last step of each is the one that is measured."""


async def measure(folder: Path) -> None:
    report.heading("Another server's worst wait, beyond its usual one, beside a heavy command")
    database = folder / "bystander.db"
    async with unpaced(database) as (stand_in, _):
        other = stand_in.channel(1)
        other.guild += 1 << 22
        await load.open_fight(stand_in, other, 10)
        usual = min([await _wait(stand_in, other) for _ in range(20)])
        for number, (name, steps) in enumerate(CASES.items(), start=2):
            channel = stand_in.channel(number)
            for step in steps[:-1]:
                await _seconds(await stand_in.slash(channel, *step))
            await asyncio.sleep(_AFTERWARDS)
            heavy = asyncio.create_task(_seconds(await stand_in.slash(channel, *steps[-1])))
            worst, until = 0.0, float("inf")
            while time.perf_counter() < until:
                worst = max(worst, await _wait(stand_in, other) - usual)
                await asyncio.sleep(_PAUSE)
                until = min(until, time.perf_counter() + _AFTERWARDS) if heavy.done() else until
            report_wait(name, 1000 * await heavy, worst)


def report_wait(name: str, took: float, worst: float) -> None:
    """Print the worst wait beside a command, against what its own time allows. Both are in ms."""
    allowed = round(max(ALLOWED_MS, ALLOWED_SHARE * took))
    report.at_most(name, f"it took {took:.0f} ms", round(worst), allowed, " ms")


async def _wait(stand_in: StandIn, channel: Channel) -> float:
    passed = await (await stand_in.slash(channel, "pass")).answer()
    return 1000 * (passed.latency or 3)


async def _seconds(asked: Interaction) -> float:
    """Wait for the real answer, and refuse one that shows that the command was turned down."""
    while not asked.messages:  # noqa: ASYNC110
        await asyncio.sleep(0.002)
    took = time.perf_counter() - asked.sent
    if (asked.messages[0].get("content") or "").startswith("⚠️"):
        raise load.Refused(f"{asked.payload['data']}: {asked.private}")
    return took
