"""A bot in a process of its own."""

import asyncio
import os
import re
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from benchmarks.standin.server import StandIn
from benchmarks.standin.world import TOKEN

ROOT = Path(__file__).parents[2]
FIREFIGHT = "bot.cli"
PATIENCE = 60
# Without cached bytecode every start would compile the bot anew.
_NOT_INHERITED = ("DISCORD", "FIREFIGHT", "PYTHONDONTWRITEBYTECODE")


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE):
        while True:
            if condition():
                return
            await asyncio.sleep(0.01)


class Process:
    def __init__(self, stand_in: StandIn, child: asyncio.subprocess.Process) -> None:
        self.pid = child.pid
        self.output = ""
        self._stand_in = stand_in
        self._child = child
        self._earlier_logins = stand_in.gateway.logins
        self._reading = asyncio.create_task(self._read())

    @classmethod
    @asynccontextmanager
    async def running(
        cls,
        stand_in: StandIn,
        database: Path,
        *arguments: str,
        module: str = FIREFIGHT,
        **settings: str,
    ) -> AsyncIterator["Process"]:
        """In the database's folder, with none of this machine's settings. Killed on the way out."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
        ours = {"DISCORD_TOKEN": TOKEN, "FIREFIGHT_DATABASE": str(database)}
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "benchmarks.standin.launch", str(stand_in.port), module),
            *arguments,
            cwd=database.parent,
            env=inherited | ours | {"PYTHONPATH": str(ROOT)} | settings,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        process = cls(stand_in, child)
        try:
            yield process
        finally:
            await process.stop(signal.SIGKILL)

    async def _read(self) -> None:
        assert self._child.stdout
        while chunk := await self._child.stdout.read(2**16):
            self.output += chunk.decode(errors="replace")

    async def ready(self) -> None:
        gateway = self._stand_in.gateway
        wanted = self._earlier_logins + gateway.shards
        await until(lambda: gateway.logins >= wanted or self._reading.done())
        if self._reading.done():
            raise RuntimeError(f"The bot did not start:\n{self.output}")

    def send(self, number: signal.Signals) -> None:
        if self._child.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    async def stop(self, number: signal.Signals = signal.SIGTERM) -> int:
        self.send(number)
        return await self.exit_code()

    async def exit_code(self) -> int:
        async with asyncio.timeout(PATIENCE):
            await asyncio.shield(self._reading)
            return await self._child.wait()

    def cpu_seconds(self) -> float:
        """The time that all of its threads have run, on Linux."""
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def megabytes(self, *, peak: bool = False) -> float:
        """Resident memory, on Linux."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        [kilobytes] = re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s+(\d+)", status)
        return int(kilobytes) / 1024
