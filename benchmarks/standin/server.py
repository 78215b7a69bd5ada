"""The stand-in as tests and benchmarks drive it."""

import math
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from fnmatch import fnmatch

from aiohttp import web
from aiohttp.typedefs import Handler

from benchmarks.standin import payloads
from benchmarks.standin.faults import Fault
from benchmarks.standin.gateway import Gateway
from benchmarks.standin.limits import Limits
from benchmarks.standin.responses import error
from benchmarks.standin.rest import Rest
from benchmarks.standin.world import HOST, Channel, Interaction, Json, snowflake

GM = 1


class StandIn:
    def __init__(self, limits: Limits) -> None:
        self.port = 0
        self.limits = limits
        self.gateway = Gateway()
        self.rest = Rest(self.gateway)
        self._faults: list[Fault] = []
        self._served: list[str] = []

    @classmethod
    @asynccontextmanager
    async def running(cls, limits: Limits | None = None) -> AsyncIterator["StandIn"]:
        self = cls(limits or Limits())
        app = web.Application(middlewares=[self._serve], client_max_size=10 * 2**20)
        app.add_routes([web.get("/", self.gateway.serve), *self.rest.routes()])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, HOST, 0, backlog=4096).start()
            self.port = runner.addresses[0][1]
            self.gateway.url = f"ws://{HOST}:{self.port}/"
            yield self
        finally:
            await runner.cleanup()

    def channel(self, number: int) -> Channel:
        return self.rest.channels.setdefault(number, Channel(number))

    def fail(
        self, pattern: str, response: Callable[[web.Request], web.Response], times: float = math.inf
    ) -> Fault:
        self._faults.append(Fault(pattern, response, times))
        return self._faults[-1]

    def hold(self, pattern: str) -> Fault:
        self._faults.append(Fault(pattern, None, math.inf))
        return self._faults[-1]

    def served(self, pattern: str) -> int:
        """How many requests matched, each written like `PUT /channels/7/messages/pins/9 403`."""
        return sum(fnmatch(line, pattern) for line in self._served)

    async def slash(
        self,
        channel: Channel,
        name: str,
        options: Mapping[str, object] | None = None,
        *,
        user: int = GM,
        age: float = 0,
    ) -> Interaction:
        """`age` is for how many seconds Discord has already sat on it."""
        data = payloads.command(name, options or {})
        return await self._send(payloads.COMMAND, channel, user, data, age)

    async def complete(self, channel: Channel, name: str, option: str, typed: str) -> Interaction:
        data = payloads.command(name, {option: typed}, focused=option)
        return await self._send(payloads.AUTOCOMPLETE, channel, GM, data)

    async def press(self, channel: Channel, message: Json, label: str, user: int) -> Interaction:
        data = payloads.button(message, label)
        return await self._send(payloads.COMPONENT, channel, user, data, message=message)

    async def deliver(self, interaction: Interaction) -> None:
        guild = interaction.channel.guild
        await self.gateway.dispatch(guild, "INTERACTION_CREATE", interaction.payload)

    async def _send(
        self, kind: int, channel: Channel, user: int, data: Json, age: float = 0, **more: Json
    ) -> Interaction:
        number = snowflake(age)
        payload = payloads.interaction(number, kind, channel, user, data)
        payload.update(more)
        interaction = Interaction(number, channel, payload, time.perf_counter() - age)
        self.rest.interactions[payload["token"]] = interaction
        await self.deliver(interaction)
        return interaction

    @web.middleware
    async def _serve(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            await request.read()
        except ConnectionError:  # The bot was killed while it sent this.
            return error(400)
        response = await self._respond(request, handler)
        self._served.append(f"{request.method} {request.path} {response.status}")
        return response

    async def _respond(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        for fault in self._faults:
            if (response := await fault.strike(request)) is not None:
                return response
        # The gateway and answers to interactions are outside the limits.
        if request.path == "/" or "token" in request.match_info:
            return await handler(request)
        if request.headers.get("Authorization") != f"Bot {self.gateway.token}":
            return error(401, message="401: Unauthorized")
        return await self.limits.apply(request, handler)
