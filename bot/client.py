"""The Discord client: it carries each interaction to the engine, and the answer back."""

import asyncio
import hashlib
import json
import logging
import secrets
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot import permissions
from bot.delivery import deliver, whisper
from bot.publisher import Publisher
from cogs import COGS
from cogs.base import Question
from cogs.buttons import Pressed
from engine.core.cards import Reply
from engine.core.commands import Call
from engine.core.errors import RuleError
from engine.core.text import clean
from engine.render.messages import notice, single
from engine.services import Engine, StoreError

log = logging.getLogger(__name__)

SHUTDOWN_PATIENCE = 10.0


class Firefight(commands.Bot):
    """Dispatches `refusal` for each command that was turned down. The caller closes the engine."""

    def __init__(self, engine: Engine, tracker_delay: float) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.engine = engine
        self.arrival = engine.clock
        """When the interaction that is being read now reached this process."""
        self.publisher = Publisher(self, engine.trackers, tracker_delay)
        self.tree.error(self._on_command_error)
        self._under_way: set[asyncio.Task[Any]] = set()
        self._stopping = False

    async def setup_hook(self) -> None:
        for cog in COGS:
            await self.add_cog(cog())
        self.add_dynamic_items(Pressed)
        await self._sync_if_changed()
        await self.publisher.catch_up()

    async def _sync_if_changed(self) -> None:
        """Discord allows few command creations a day."""
        ours = self.tree.get_commands()
        described = json.dumps([command.to_dict(self.tree) for command in ours], sort_keys=True)
        digest = hashlib.sha256(described.encode()).hexdigest()
        note = f"commands of {self.application_id}"
        if await self.engine.recall(note) == digest:
            registered = await self.tree.fetch_commands()
            if {command.name for command in registered} == {command.name for command in ours}:
                return
        await self.tree.sync()
        await self.engine.remember(note, digest)

    async def close(self) -> None:
        """Finish what is under way first."""
        self._stopping = True
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=SHUTDOWN_PATIENCE)
        await self.publisher.finish(SHUTDOWN_PATIENCE)
        await super().close()

    def call_of(self, interaction: discord.Interaction) -> Call:
        channel = interaction.channel
        if interaction.guild_id is None or channel is None:
            raise RuleError("Firefight works in a server's channels, not in direct messages.")
        return Call(
            id=interaction.id,
            guild=interaction.guild_id,
            channel=channel.id,
            home=channel.parent_id if isinstance(channel, discord.Thread) else channel.id,
            user=interaction.user.id,
            user_name=clean(interaction.user.display_name),
            manager=interaction.permissions.manage_guild,
            at=int(interaction.created_at.timestamp()),
            received=self.arrival(),
        )

    async def serve(self, interaction: discord.Interaction, question: Question) -> None:
        if task := asyncio.current_task():
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)
        try:
            if self._stopping:
                raise RuleError("The bot is restarting, so nothing was done. Try again shortly.")
            reply = await question(self.engine, self.call_of(interaction))
        except Exception as error:
            await self._refuse(interaction, error)
            return
        try:
            await deliver(interaction, reply)
        finally:
            await self._refresh_trackers(interaction, reply)

    async def _refresh_trackers(self, interaction: discord.Interaction, reply: Reply) -> None:
        """A missing permission is named when a tracker is asked for, not at every step."""
        can_post = permissions.can_post(interaction)
        for encounter in reply.trackers:
            if can_post:
                self.publisher.refresh(encounter, repost=reply.repost)
            if not reply.repost:
                continue
            posted = can_post and not await self.publisher.was_refused(encounter)
            if not posted or permissions.missing(interaction):
                told = [notice(permissions.warning(interaction, posted=posted))]
                if not posted:
                    told.append(single((await self.engine.trackers.get(encounter)).card))
                await whisper(interaction, told)

    async def _on_command_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            cause: Exception = RuleError("That command has changed. Reload Discord and try again.")
        else:
            cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
        await self._refuse(interaction, cause)

    async def _refuse(self, interaction: discord.Interaction, error: Exception) -> None:
        if isinstance(error, RuleError | StoreError):
            text = str(error)
        else:
            reference = secrets.token_hex(3)
            log.error("Unexpected error, reference %s", reference, exc_info=error)
            text = (
                "Something went wrong in the bot. `/log show` tells what was done last. "
                f"The host can find the cause under reference `{reference}`."
            )
        self.dispatch("refusal", interaction)
        await whisper(interaction, [notice(text)])
