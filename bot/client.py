"""The Discord client: it carries each interaction to the engine, and the answer back."""

import asyncio
import hashlib
import json
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot import permissions
from bot.delivery import defer, deliver, posted, reset_menu, whisper
from bot.logins import Logins
from bot.marks import Marks
from bot.places import Places
from bot.publisher import OLD_EDIT_PATIENCE, Publisher
from bot.server import DiscordServer, ThreadMembers
from bot.timekeeper import Timekeeper
from cogs import COGS
from cogs.base import Question
from cogs.buttons import Pressed
from engine.core.cards import Reply
from engine.core.commands import Call
from engine.core.errors import RuleError
from engine.core.text import clean
from engine.render import commands as command_links
from engine.render.messages import notice, single
from engine.services import Engine, StoreError

log = logging.getLogger(__name__)

SHUTDOWN_PATIENCE = 10.0
QUEUE = 8
"""With this many commands waiting for the engine, trackers give way."""


class Firefight(commands.Bot, discord.AutoShardedClient):
    """Dispatches `refusal` for each command that was turned down. The caller closes the engine."""

    def __init__(self, engine: Engine, tracker_delay: float, shard_count: int | None = 1) -> None:
        """With a `shard_count` of None, Discord says how many."""
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            max_ratelimit_timeout=OLD_EDIT_PATIENCE,
            shard_count=shard_count,
        )
        self.engine = engine
        self.arrival = engine.clock
        """When the interaction that is being read now reached this process."""
        self.age: Callable[[float], float] = lambda made: 0
        """How old an interaction is that Discord made at that time."""
        self.logins = Logins(engine)
        self.publisher = Publisher(self, engine.trackers, tracker_delay)
        self._marks = Marks(self, self.publisher.take_turn)
        self.timekeeper = Timekeeper(self, engine.timers, self.publisher, self._marks)
        self._unanswered = 0
        self.publisher.busy = lambda: self._unanswered >= QUEUE
        self.tree.error(self._on_command_error)
        self._under_way: dict[int, asyncio.Task[Any]] = {}
        """By interaction."""
        self._warned: set[int] = set()
        """Encounters whose players know that the tracker cannot be posted."""
        self._thread_members = ThreadMembers()
        self._stopping = False

    async def setup_hook(self) -> None:
        for cog in COGS:
            await self.add_cog(cog())
        self.add_dynamic_items(Pressed)
        await self.add_cog(Places(self, self.engine, self.publisher))
        try:
            await self._sync_if_changed()
        except discord.RateLimited:
            log.warning("Discord takes no more commands today. Restart the bot tomorrow.")
        await self.publisher.catch_up()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """The first login has had its turn before the bot connected."""
        await super().before_identify_hook(shard_id, initial=initial)
        if not initial:
            # It is still counted in memory, and players should hear what is wrong.
            with suppress(StoreError):
                await self.logins.take()

    async def _sync_if_changed(self) -> None:
        """Discord allows few command creations a day."""
        ours = self.tree.get_commands()
        described = json.dumps([command.to_dict(self.tree) for command in ours], sort_keys=True)
        digest = hashlib.sha256(described.encode()).hexdigest()
        note = f"commands of {self.application_id}"
        if await self.engine.recall(note) == digest:
            registered = await self.tree.fetch_commands()
            if {command.name for command in registered} == {command.name for command in ours}:
                self._note_ids(registered)
                return
        self._note_ids(await self.tree.sync())
        await self.engine.remember(note, digest)

    def _note_ids(self, registered: list[app_commands.AppCommand]) -> None:
        ids = {command.name: command.id for command in registered}
        leaves = (c for c in self.tree.walk_commands() if isinstance(c, app_commands.Command))
        names = (command.qualified_name for command in leaves)
        command_links.register((name, ids[name.split()[0]]) for name in names)

    async def close(self) -> None:
        """Finish what is under way first."""
        self._stopping = True
        if self._under_way:
            await asyncio.wait(self._under_way.values(), timeout=SHUTDOWN_PATIENCE)
        await self.publisher.finish(SHUTDOWN_PATIENCE)
        await super().close()

    def call_of(self, interaction: discord.Interaction) -> Call:
        channel = interaction.channel
        if interaction.guild_id is None or channel is None:
            raise RuleError("Firefight works in a server's channels, not in direct messages.")
        made = interaction.created_at.timestamp()
        public_thread = isinstance(channel, discord.Thread) and not channel.is_private()
        home = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
        return Call(
            id=interaction.id,
            guild=interaction.guild_id,
            channel=channel.id,
            home=home,
            user=interaction.user.id,
            user_name=clean(interaction.user.display_name),
            manager=interaction.permissions.manage_guild,
            at=int(made),
            received=min(self.arrival(), self.engine.clock() - self.age(made)),
            shown_in=home if public_thread else None,
            server=DiscordServer(interaction, self._thread_members),
            defer=partial(defer, interaction),
        )

    async def serve(self, interaction: discord.Interaction, question: Question) -> None:
        if interaction.id in self._under_way:
            return  # Refusing the repeat could use up the one answer that Discord takes.
        if task := asyncio.current_task():
            self._under_way[interaction.id] = task
            task.add_done_callback(lambda _: self._under_way.pop(interaction.id))
        try:
            if self._stopping:
                raise RuleError("The bot is restarting, so nothing was done. Try again shortly.")
            reply = await self._ask(question, self.call_of(interaction))
        except Exception as error:
            await self._refuse(interaction, error)
            return
        try:
            if await deliver(interaction, reply) and reply.kept_as:
                with suppress(StoreError):  # It is then posted a second time, which loses nothing.
                    await self.engine.timers.posted(reply.kept_as)
        finally:
            if reply.step and interaction.channel_id:
                self._marks.note(interaction.channel_id, reply.step, posted(interaction))
            await self._refresh_trackers(interaction, reply)

    async def _ask(self, question: Question, call: Call) -> Reply:
        self._unanswered += 1
        try:
            return await question(self.engine, call)
        finally:
            self._unanswered -= 1

    async def _refresh_trackers(self, interaction: discord.Interaction, reply: Reply) -> None:
        """A missing permission is named when a tracker is asked for, or when it first fails."""
        can_post = permissions.can_post(interaction)
        for encounter in reply.trackers:
            if can_post:
                self.publisher.refresh(encounter, repost=reply.repost)
            if can_post and reply.repost:
                shown = not await self.publisher.was_refused(encounter)
            else:
                shown = can_post and not self.publisher.is_refused(encounter)
            unsaid = reply.repost or encounter not in self._warned
            if shown:
                self._warned.discard(encounter)
                await self._explain_no_pin(interaction, encounter, asked=reply.repost)
            elif unsaid:
                self._warned.add(encounter)
                warning = notice(permissions.warning(interaction, posted=False))
                tracker = await self.engine.trackers.get(encounter)
                await whisper(interaction, [warning, single(tracker.card)])

    async def _explain_no_pin(
        self, interaction: discord.Interaction, encounter: int, *, asked: bool
    ) -> None:
        if (full := self.publisher.refused_pin(encounter)) is None and not asked:
            return
        foreseen = permissions.missing(interaction) or permissions.in_voice_chat(interaction)
        if asked if foreseen else full is not None:
            await whisper(interaction, [notice(permissions.no_pin(interaction, full=bool(full)))])

    async def _on_command_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            cause: Exception = RuleError("That command has changed. Reload Discord and try again.")
        else:
            cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
        await self._refuse(interaction, cause)

    async def _refuse(self, interaction: discord.Interaction, error: Exception) -> None:
        if isinstance(error, RuleError):
            text = str(error)
        elif isinstance(error, StoreError):
            log.warning("A command in channel %s failed: %s", interaction.channel_id, error)
            text = str(error)
        else:
            reference = secrets.token_hex(3)
            log.error(
                "Unexpected error, reference %s, from %s in channel %s",
                reference,
                f"/{interaction.command.qualified_name}" if interaction.command else "a button",
                interaction.channel_id,
                exc_info=error,
            )
            text = (
                "Something went wrong in the bot. `/log show` tells what was done last. "
                f"The host can find the cause under reference `{reference}`."
            )
        self.dispatch("refusal", interaction)
        await reset_menu(interaction)
        await whisper(interaction, [notice(text)])
