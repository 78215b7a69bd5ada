"""Failures that a test asks for."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatch

from aiohttp import web


@dataclass
class Fault:
    pattern: str
    """Like `PATCH /channels/7/*`."""
    response: Callable[[web.Request], web.Response] | None
    """None holds the request until the fault is lifted."""
    times: float
    hits: int = 0
    lifted: asyncio.Event = field(default_factory=asyncio.Event)

    def lift(self) -> None:
        self.lifted.set()

    async def strike(self, request: web.Request) -> web.Response | None:
        if self.lifted.is_set() or self.hits >= self.times:
            return None
        if not fnmatch(f"{request.method} {request.path}", self.pattern):
            return None
        self.hits += 1
        if self.response:
            return self.response(request)
        await self.lifted.wait()
        return None
