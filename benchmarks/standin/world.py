"""What the stand-in knows: channels, their messages, and interactions."""

import asyncio
import time
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import discord

Json = dict[str, Any]

HOST = "127.0.0.1"
TOKEN = "stand-in.bot-token.opens-nothing"
APPLICATION = 42
DEADLINE = 3.0
"""Seconds that Discord allows for the first answer."""
EPHEMERAL = 64

_serial = count()


def snowflake(age: float = 0) -> int:
    milliseconds = int((time.time() - age) * 1000) - discord.utils.DISCORD_EPOCH
    return milliseconds << 22 | next(_serial) % 2**22


def text_of(message: Json) -> str:
    parts = [message.get("content")]
    for embed in message.get("embeds") or ():
        parts += [embed.get("title"), embed.get("description")]
        parts += [f"{part['name']}\n{part['value']}" for part in embed.get("fields", ())]
    return "\n".join(filter(None, parts))


@dataclass
class Channel:
    id: int
    guild: int = 1 << 22
    parent: int | None = None
    """Makes it a thread."""
    permissions: discord.Permissions = field(default_factory=discord.Permissions.all)
    archived: bool = False
    voice: bool = False
    backdate: float = 0
    """Seconds by which new messages seem old."""
    messages: dict[int, Json] = field(default_factory=dict)
    """Those posted to the channel; answers are kept with their interaction."""

    @property
    def pinned(self) -> list[Json]:
        return [message for message in self.messages.values() if message["pinned"]]


@dataclass
class Interaction:
    id: int
    channel: Channel
    payload: Json
    sent: float
    """By `time.perf_counter`."""
    latency: float | None = None
    """None unless it was answered in time."""
    messages: list[Json] = field(default_factory=list)
    choices: list[Json] = field(default_factory=list)
    first_answer: Json = field(default_factory=dict)
    uploads: list[int] = field(default_factory=list)
    """The size of each request that carried a file."""
    attempts: int = 0
    attempted: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def expired(self) -> bool:
        return time.perf_counter() - self.sent > DEADLINE

    @property
    def public(self) -> str:
        return "\n".join(text_of(m) for m in self.messages if not m["flags"] & EPHEMERAL)

    @property
    def private(self) -> str:
        return "\n".join(text_of(m) for m in self.messages if m["flags"] & EPHEMERAL)

    async def answer(self) -> "Interaction":
        """Wait until the bot tries to answer, in time or not."""
        async with asyncio.timeout(60):
            await self.attempted.wait()
        return self
