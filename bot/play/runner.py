"""`firefight play --script`."""

import json
import re
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from bot.play import script
from bot.play.script import Malformed
from bot.play.simulator import Crash, Result, Simulator
from engine.core.decoding import decode

CRASHED, MALFORMED = 1, 2


def _read(name: str) -> str:
    return decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())


async def play_file(name: str, *, as_json: bool, seed: int | None) -> int:
    try:
        text = _read(name)
    except (OSError, UnicodeError) as error:
        print(f"Cannot read the script {name}: {error}", file=sys.stderr)
        return MALFORMED
    async with Simulator.running(seed or 0) as simulator:
        return await _play(simulator, re.split(r"\r\n|\r|\n", text), as_json=as_json)


async def _play(simulator: Simulator, lines: Iterable[str], *, as_json: bool) -> int:
    for number, line in enumerate(lines, start=1):
        try:
            parsed = script.parse(line)
            result = await simulator.play(parsed) if parsed else None
        except (Malformed, Crash) as error:
            print(f"line {number}: {error}", file=sys.stderr)
            return MALFORMED if isinstance(error, Malformed) else CRASHED
        if result:
            shown = await _json(simulator, result) if as_json else _text(simulator, line, result)
            print(shown, flush=True)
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
