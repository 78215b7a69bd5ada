"""What every cog shares."""

from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Protocol, TypeVar, cast

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from engine.core.cards import Reply
from engine.core.commands import Call, Command
from engine.core.errors import RuleError
from engine.core.limits import MAX_TEXT
from engine.render.markdown import clip, length
from engine.services import Engine

T = TypeVar("T")
Question = Callable[[Engine, Call], Awaitable[Reply]]
CHOICE = 100
Text = app_commands.Range[str, None, MAX_TEXT]
"""A text option. Discord's client stops the user at its length."""


class Host(Protocol):
    """What the cogs need of the process."""

    @property
    def engine(self) -> Engine: ...

    async def serve(self, interaction: discord.Interaction, question: Question) -> None:
        """Ask the engine, and deliver its reply or its refusal."""

    def call_of(self, interaction: discord.Interaction) -> Call: ...


def host(interaction: discord.Interaction) -> Host:
    return cast(Host, interaction.client)


async def ask(interaction: discord.Interaction, question: Question) -> None:
    await host(interaction).serve(interaction, question)


async def ask_slowly(interaction: discord.Interaction, question: Question) -> None:
    """For a private answer that may take more than Discord's three seconds."""
    await interaction.response.defer(ephemeral=True, thinking=True)
    await ask(interaction, question)


async def show_progress(interaction: discord.Interaction, text: str) -> None:
    """Tell how far a slow answer has come. The work goes on if Discord does not take it."""
    with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
        await interaction.edit_original_response(content=text)


async def download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, OSError):
        raise RuleError("Discord did not hand that file over. Attach it again.") from None


async def run(interaction: discord.Interaction, command: Command) -> None:
    await ask(interaction, lambda engine, call: engine.run(call, command))


async def run_slowly(interaction: discord.Interaction, command: Command) -> None:
    await ask_slowly(interaction, lambda engine, call: engine.run(call, command))


async def content_of(engine: Engine, file: discord.Attachment | None, text: str | None) -> bytes:
    """Return an import's bytes, from its file or from its pasted text."""
    if file is None and text:
        return text.encode("utf-8-sig", "replace")  # With the mark, the encoding is certain.
    if file is None or text:
        raise RuleError("Give either a `file` or pasted `text`.")
    engine.check_size(file.size)
    return await download(file)


def uploaded(interaction: discord.Interaction, file_id: str | None) -> discord.Attachment | None:
    """Return the file that a form was given, if any."""
    resolved: Any = dict(interaction.data or {}).get("resolved", {})
    data = resolved.get("attachments", {}).get(file_id)
    # discord.py builds attachments only for forms that it still holds, and ours outlive it.
    return discord.Attachment(data=data, state=interaction._state) if data else None


class Cog(commands.Cog):
    """Cogs hold no state: the engine is reached through each interaction's client."""


def completing(*options: str) -> Callable[[T], T]:
    """Give these options the engine's autocomplete."""
    return app_commands.autocomplete(**{option: _completer(option) for option in options})


def _completer(
    option: str,
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
    async def complete(
        interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        bot = host(interaction)
        assert isinstance(interaction.command, app_commands.Command)
        choices = await bot.engine.suggest(
            bot.call_of(interaction),
            interaction.command.qualified_name,
            next(
                each.display_name for each in interaction.command.parameters if each.name == option
            ),
            typed,
            {name: str(value) for name, value in interaction.namespace},
        )
        return [
            app_commands.Choice(name=clip(choice.label, CHOICE), value=choice.value)
            for choice in choices
            if length(choice.value) <= CHOICE
        ]

    return complete
