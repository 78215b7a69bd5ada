"""The websocket: shards identify, get their servers' events, and resume where they left off."""

import json
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from benchmarks.standin import payloads
from benchmarks.standin.world import APPLICATION, TOKEN, Json

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
UNKNOWN_ERROR, TOKEN_REJECTED = 4000, 4004


@dataclass
class _Session:
    id: str
    socket: web.WebSocketResponse | None
    events: list[str] = field(default_factory=list)

    async def dispatch(self, name: str, data: Json) -> None:
        event = json.dumps({"op": DISPATCH, "t": name, "s": len(self.events) + 1, "d": data})
        self.events.append(event)
        if self.socket is not None:
            with suppress(ConnectionError):
                await self.socket.send_str(event)


class Gateway:
    def __init__(self) -> None:
        self.url = ""
        self.token = TOKEN
        self.shards = 1
        self.guilds: list[int] = []
        """The servers that a login is told of."""
        self.logins = 0
        self.resumes = 0
        self._sessions: dict[int, _Session] = {}

    async def dispatch(self, guild: int, name: str, data: Json) -> None:
        await self._sessions[(guild >> 22) % self.shards].dispatch(name, data)

    async def drop(self) -> None:
        """Events are kept for a shard until it resumes."""
        for session in list(self._sessions.values()):
            socket, session.socket = session.socket, None
            if socket is not None:
                await socket.close(code=UNKNOWN_ERROR)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, **frame.json())
        for session in self._sessions.values():
            if session.socket is socket:
                session.socket = None
        return socket

    async def _receive(self, socket: web.WebSocketResponse, op: int, d: Json) -> None:
        if op == HEARTBEAT:
            await socket.send_json({"op": ACK})
        elif d["token"] != self.token:
            await socket.close(code=TOKEN_REJECTED)
        elif op == IDENTIFY:
            await self._identify(socket, d.get("shard", [0, 1]))
        elif op == RESUME:
            await self._resume(socket, d["session_id"], d["seq"])

    async def _identify(self, socket: web.WebSocketResponse, shard: list[int]) -> None:
        self.logins += 1
        session = self._sessions[shard[0]] = _Session(f"session-{self.logins}", socket)
        ready = {
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "user": payloads.user(APPLICATION),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in self.guilds],
            "shard": shard,
        }
        await session.dispatch("READY", ready)

    async def _resume(self, socket: web.WebSocketResponse, name: str, seen: int) -> None:
        session = next((s for s in self._sessions.values() if s.id == name), None)
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return
        while seen < len(session.events):
            await socket.send_str(session.events[seen])
            seen += 1
        session.socket = socket
        self.resumes += 1
        await session.dispatch("RESUMED", {})
