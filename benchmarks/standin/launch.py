"""`python -m benchmarks.standin.launch PORT MODULE [ARGUMENT...]` runs a bot on the stand-in."""

import sys
from importlib import import_module
from typing import Any

import discord
import yarl
from discord.gateway import DiscordWebSocket

from benchmarks.standin.world import HOST


def stay_on_loopback(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook, so that a route that was not redirected fails instead of reaching Discord."""
    if event == "socket.connect":
        host = arguments[1][0]
    elif event == "socket.getaddrinfo":
        host = arguments[0]
    else:
        return
    if host != HOST:
        raise RuntimeError(f"Only {HOST} may be reached, not {host!r}.")


def main() -> int:
    port, module = sys.argv[1:3]
    del sys.argv[1:3]
    sys.addaudithook(stay_on_loopback)
    # Webhooks and answers to interactions use the same Route.
    discord.http.Route.BASE = f"http://{HOST}:{port}"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{HOST}:{port}/")
    return int(import_module(module).main())


if __name__ == "__main__":
    sys.exit(main())
