"""`firefight play --script`."""

import json
import re
import sys
import textwrap
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path

from bot.play import script
from bot.play.script import Malformed
from bot.play.simulator import Crash, Result, Simulator
from engine.core.decoding import decode

CRASHED, MALFORMED = 1, 2


def read_lines(name: str) -> list[str] | None:
    """Read a script. If that fails, say why and return None."""
    try:
        text = decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())
    except (OSError, UnicodeError) as error:
        print(f"Cannot read the script {name}: {error}", file=sys.stderr)
        return None
    return re.split(r"\r\n|\r|\n", text)


async def play_file(name: str, *, as_json: bool, seed: int | None) -> int:
    if (lines := read_lines(name)) is None:
        return MALFORMED
    async with Simulator.running(seed or 0) as simulator:

        async def show(_: int, line: str, result: Result) -> None:
            shown = await _json(simulator, result) if as_json else _text(simulator, line, result)
            print(shown, flush=True)

        return await play_lines(simulator, lines, show)


async def play_lines(
    simulator: Simulator, lines: Iterable[str], show: Callable[[int, str, Result], Awaitable[None]]
) -> int:
    """Play each line and show its result. Return the exit code."""
    for number, line in enumerate(lines, start=1):
        try:
            parsed = script.parse(line)
            result = await simulator.play(parsed) if parsed else None
        except (Malformed, Crash) as error:
            print(f"line {number}: {error}", file=sys.stderr)
            return MALFORMED if isinstance(error, Malformed) else CRASHED
        if result:
            await show(number, line, result)
    return 0


async def _json(simulator: Simulator, result: Result) -> str:
    return json.dumps(
        {
            "ok": result.ok,
            "public": result.public,
            "private": result.private,
            "dice_left": len(simulator.dice.queue),
            "state": await simulator.bot.engine.state(simulator.here.id),
        }
    )


def _text(simulator: Simulator, line: str, result: Result) -> str:
    parts = [f"> {line.strip()}"]
    for text, margin in ((result.private, "  private | "), (result.public, "  ")):
        for member in simulator.members.values():
            text = text.replace(member.mention, f"@{member.name}")
        if text:
            parts.append(textwrap.indent(text, margin))
    return "\n".join(parts) + "\n"
