"""What Discord knows of a member's access, and of what they mention."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, cast

import discord

from bot.delivery import NOT_DELIVERED
from engine.core.server import Server
from engine.core.text import clean

MOST_THREADS = 10
"""How many private threads one command asks Discord about."""
PATIENCE = 1.0
_RECENT = 60.0
_MOST_REMEMBERED = 1000
_UNKNOWN_MEMBER = 10007


class ThreadMembers:
    """Asks who is in a private thread, which the gateway tells only to privileged bots."""

    def __init__(self) -> None:
        self._asked: dict[tuple[int, int], tuple[float, asyncio.Task[bool | None]]] = {}

    def ask(self, thread: discord.Thread, user: int, *, reuse: bool) -> asyncio.Task[bool | None]:
        """With `reuse`, a recent answer serves: autocomplete asks again at every keystroke."""
        now = asyncio.get_running_loop().time()
        asked = self._asked.pop((thread.id, user), None)
        if asked is None or (asked[1].done() and not (reuse and now - asked[0] < _RECENT)):
            asked = now, asyncio.create_task(_is_member(thread, user))
        self._asked[thread.id, user] = asked
        if len(self._asked) > _MOST_REMEMBERED:
            del self._asked[next(iter(self._asked))]
        return asked[1]


async def _is_member(thread: discord.Thread, user: int) -> bool | None:
    try:
        await thread.fetch_member(user)
    except NOT_DELIVERED as error:
        return False if getattr(error, "code", 0) == _UNKNOWN_MEMBER else None
    return True


class DiscordServer(Server):
    def __init__(self, interaction: discord.Interaction, threads: ThreadMembers) -> None:
        self._interaction = interaction
        self._threads = threads

    async def may_read(self, places: Sequence[int]) -> Mapping[int, bool]:
        known: dict[int, bool] = {}
        private = []
        for place in places:
            if (rights := self._rights(place)) is None:
                continue
            channel = self._channel(place)
            if not rights.view_channel:
                known[place] = False
            elif _is_private(channel) and not rights.manage_threads:
                private.append(cast(discord.Thread, channel))
            elif rights.read_message_history:
                known[place] = True
        return known | await self._memberships(private[:MOST_THREADS])

    async def _memberships(self, threads: Sequence[discord.Thread]) -> dict[int, bool]:
        user = self._interaction.user.id
        typing = self._interaction.type is discord.InteractionType.autocomplete
        asked = {thread.id: self._threads.ask(thread, user, reuse=typing) for thread in threads}
        if asked:
            await asyncio.wait(asked.values(), timeout=PATIENCE)
        answers = {place: task.result() for place, task in asked.items() if task.done()}
        return {place: inside for place, inside in answers.items() if inside is not None}

    def _channel(self, place: int) -> discord.abc.GuildChannel | discord.Thread | None:
        guild = self._interaction.guild
        return guild.get_channel_or_thread(place) if guild else None

    def _rights(self, place: int) -> discord.Permissions | None:
        """Return None for a place that is deleted, archived or out of the bot's sight."""
        channel, member = self._channel(place), self._interaction.user
        if isinstance(channel, discord.Thread):
            channel = channel.parent
        if channel is None or not isinstance(member, discord.Member):
            return None
        return channel.permissions_for(member)

    def name_of(self, mentioned: int) -> str | None:
        name = self._user_name(mentioned) or self._role_or_channel_name(mentioned)
        return clean(name) if name else None

    def _user_name(self, user: int) -> str | None:
        resolved = cast(dict[str, Any], self._interaction.data or {}).get("resolved", {})
        member, about = (resolved.get(kind, {}).get(str(user), {}) for kind in ("members", "users"))
        return cast(str, member.get("nick") or about.get("global_name") or about.get("username"))

    def _role_or_channel_name(self, mentioned: int) -> str | None:
        """A place that the member may not see keeps its name to itself."""
        guild, channel = self._interaction.guild, self._channel(mentioned)
        if guild and (role := guild.get_role(mentioned)):
            return role.name
        rights = self._rights(mentioned)
        seen = rights and rights.view_channel and not _is_private(channel)
        return channel.name if channel and seen else None


def _is_private(channel: object) -> bool:
    return isinstance(channel, discord.Thread) and channel.is_private()
