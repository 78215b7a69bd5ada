"""A large read, in a thread and on a connection of its own."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from engine.core import effort
from engine.core.server import Server
from engine.store.database import Database
from engine.table.context import CommandContext

T = TypeVar("T")


class _FromAThread(Server):
    """Asks Discord on the loop that holds the connection to it."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._loop = asyncio.get_running_loop()

    async def may_read(self, places: Sequence[int]) -> Mapping[int, bool]:
        asked = asyncio.run_coroutine_threadsafe(self._server.may_read(places), self._loop)
        return await asyncio.wrap_future(asked)

    def name_of(self, mentioned: int) -> str | None:
        return self._server.name_of(mentioned)


async def apart(
    database: Database, scene: CommandContext, question: Callable[[CommandContext], Awaitable[T]]
) -> T:
    call = replace(scene.call, server=_FromAThread(scene.call.server))

    async def answer() -> T:
        with database.draft() as draft:
            return await question(replace(scene, call=call, sql=draft.unchecked))

    return await effort.in_a_thread(lambda: asyncio.run(answer()))
