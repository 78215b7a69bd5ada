"""How long another server waits beside the largest lists, which come as files.

This runs on the engine alone, since the stand-in serves no attachments.
"""

import asyncio
import time
from collections.abc import Awaitable
from itertools import count
from pathlib import Path

from benchmarks import report
from benchmarks.bystander import report_wait
from bot.run import settle_the_collector
from engine.core import commands
from engine.core.cards import Reply
from engine.core.compendium import MAX_ENTRIES
from engine.services import Engine
from engine.sheets.draft import MAX_CHARACTERS

_PAUSE = 0.01
_HERE, _THERE = 1, 2
_GEAR = "".join(f"weapon Gun Mk{n} (5P, SA, heavy pistol)\n" for n in range(MAX_ENTRIES))
_NPCS = "name,body,agility\n" + "".join(f"Guard Mk{n},4,3\n" for n in range(MAX_CHARACTERS))


class _Servers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._ids = count(1)

    def call(self, server: int = _HERE) -> commands.Call:
        at, now = int(time.time()), self._engine.clock()
        return commands.Call(next(self._ids), server << 22, server, server, 1, "GM", False, at, now)

    async def beside(self, name: str, work: Awaitable[Reply]) -> Reply:
        began, heavy, worst = time.perf_counter(), asyncio.ensure_future(work), 0.0
        while not heavy.done():
            due = time.perf_counter() + _PAUSE
            await asyncio.sleep(_PAUSE)
            await self._engine.run(self.call(_THERE), commands.Roll(what="2d6"))
            worst = max(worst, 1000 * (time.perf_counter() - due))
        report_wait(name, 1000 * (time.perf_counter() - began), worst)
        return await heavy


def _ticket(preview: Reply) -> int:
    return preview.private[0].buttons[0].ticket


async def measure(folder: Path) -> None:
    report.heading("Another server's worst wait beside the largest lists, on the engine alone")
    engine = await Engine.open(folder / "shelves.db")
    servers = _Servers(engine)
    call, beside = servers.call, servers.beside
    try:
        for server in (_HERE, _THERE):
            await engine.run(call(server), commands.Start(system="sr4"))
        settle_the_collector()
        read = engine.preview_import(call(), _NPCS.encode(), system="sr4")
        ticket = _ticket(await beside(f"Reading {MAX_CHARACTERS:,} NPCs", read))
        await beside("Saving them", engine.run(call(), commands.SaveImport(ticket=ticket)))
        read = engine.preview_list(call(), _GEAR.encode())
        ticket = _ticket(await beside(f"Reading {MAX_ENTRIES:,} weapons", read))
        await beside("Saving them", engine.run(call(), commands.SaveEntries(ticket=ticket)))
        await beside("Removing one", engine.run(call(), commands.RemoveEntry(name="Gun Mk7")))
        add = commands.Add(name="Guard", stats="body 4, weapon Gun Mk8")
        await beside("Arming a guard from them", engine.run(call(), add))
        entry = commands.AddEntry(entry="weapon Gun Mk7 (6P, SA, heavy pistol)")
        await beside("Adding one", engine.run(call(), entry))
        await beside("Exporting them", engine.export_entries(call()))
        await beside("Listing the NPCs", engine.characters(call()))
    finally:
        await engine.close()
