"""Getting a reply to the people who may read it."""

import logging
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any

import aiohttp
import discord

from bot import answering
from bot.permissions import can_post
from engine.core.cards import Card, File, Reply, SpooledFile
from engine.render.forms import modal
from engine.render.messages import Message, messages, notice

log = logging.getLogger(__name__)

# Discord said no, or the network failed. A timeout is an OSError.
NOT_DELIVERED = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
_ALREADY_ANSWERED = 40060
_MALFORMED, _UNSEEN, _DEFERRED = "malformed", "unseen", "deferred"
_POSTED = "posted"
_DONE = (
    "Discord would not show the answer, but the command was done, so do not repeat it. "
    "`/log show` has the result."
)
_NOT_DONE = "Discord would not show the answer. Nothing was done. The bot's log tells its host why."


def arguments(message: Message) -> dict[str, Any]:
    """A message as discord.py's `send` takes it."""
    found: dict[str, Any] = {
        "content": message.content,
        "embeds": message.embeds,
        "allowed_mentions": message.mentions(),
    }
    found |= {"files": message.attachments()} if message.files else {}
    return found | {"view": message.view()} if message.rows or message.menus else found


def public_messages(reply: Reply) -> list[Message]:
    laid = messages(reply.public, reply.pings, reply.because)
    if reply.report:
        laid[0].files.append(File("report.txt", reply.report.encode()))
    return laid


async def defer(interaction: discord.Interaction) -> bool:
    """Ask Discord for more time. The wait is private, since the command may hold a secret."""
    if not interaction.response.is_done():
        try:
            await interaction.response.defer(ephemeral=True, thinking=True)
        except NOT_DELIVERED:
            return False
        interaction.extras[_DEFERRED] = True
    return True


async def deliver(interaction: discord.Interaction, reply: Reply) -> bool:
    """Send a reply, and tell whether the table saw its part.

    If Discord will not have some of it, say in plain words what came of the command.
    """
    if interaction.extras.get(_DEFERRED):
        private = reply.private or (Card(title="Done"),)
        reply = replace(reply, private=private, discreet=True, in_place=False)
    await _deliver(interaction, reply)
    if interaction.extras.pop(_MALFORMED, False):
        await whisper(interaction, [notice(_DONE if reply.stored else _NOT_DONE)])
    return not interaction.extras.pop(_UNSEEN, False)


def _failed(interaction: discord.Interaction, what: str, error: Exception) -> None:
    log.warning("%s did not arrive: %s", what, error)
    if isinstance(error, discord.HTTPException) and error.status == HTTPStatus.BAD_REQUEST:
        interaction.extras[_MALFORMED] = error.code != _ALREADY_ANSWERED


async def _deliver(interaction: discord.Interaction, reply: Reply) -> None:
    if reply.form:
        try:
            await interaction.response.send_modal(modal(reply.form))
        except NOT_DELIVERED as error:
            _failed(interaction, "A form", error)
        return
    public, private = public_messages(reply), messages(reply.private) if reply.private else []
    if reply.in_place and interaction.message and interaction.message.flags.ephemeral:
        await _replace_panel(interaction, public, private)
        await _hand_over(interaction, reply.files)
        return
    if reply.discreet:
        # Anyone can open a public reply's command and read its options.
        await whisper(interaction, private)
    for message in public:
        await _announce(interaction, message, apart=reply.discreet)
    if not reply.discreet:
        await whisper(interaction, private)
    await _hand_over(interaction, reply.files)


async def _replace_panel(
    interaction: discord.Interaction, public: Sequence[Message], private: Sequence[Message]
) -> None:
    """The panel becomes the first private message, or goes away if there is none."""
    try:
        if private:
            await interaction.response.edit_message(
                embeds=private[0].embeds,
                view=private[0].view(),
                attachments=private[0].attachments(),
            )
        else:
            await interaction.response.defer()
    except NOT_DELIVERED as error:
        _failed(interaction, "A redrawn panel", error)
    for message in public:
        await _announce(interaction, message, apart=True)
    await whisper(interaction, private[1:])
    if not private:
        with suppress(*NOT_DELIVERED):
            await interaction.delete_original_response()


async def reset_menu(interaction: discord.Interaction) -> None:
    """Clear a pick, which Discord would not send a second time until its message is edited."""
    picked = interaction.type is discord.InteractionType.component and "values" in (
        interaction.data or {}
    )
    if picked and interaction.message and not interaction.response.is_done():
        # Sending its controls again could undo a newer edit of a tracker.
        with suppress(*NOT_DELIVERED):
            await interaction.response.edit_message(content=interaction.message.content or None)


async def _hand_over(interaction: discord.Interaction, files: Sequence[File | SpooledFile]) -> None:
    """One to a message, since Discord's limit is on the whole of it."""
    for file in files:
        try:
            attachment = discord.File(file.stream(), filename=file.name)
            await interaction.followup.send(file=attachment, ephemeral=True)
        except NOT_DELIVERED as error:
            log.warning("A file did not arrive: %s", error)
            await whisper(interaction, [notice(f"Discord did not take {file.name}. Try again.")])


async def whisper(interaction: discord.Interaction, private: Sequence[Message]) -> None:
    try:
        for message in private:
            await _answer(interaction, message, ephemeral=True)
    except NOT_DELIVERED as error:
        _failed(interaction, "A private reply", error)


async def _announce(interaction: discord.Interaction, message: Message, *, apart: bool) -> None:
    """What was stored must be seen, so if one way fails the other is tried."""
    for way in _ways(interaction, message, apart=apart):
        try:
            if sent := await way:
                interaction.extras.setdefault(_POSTED, []).append(sent)
            return
        except NOT_DELIVERED as error:
            _failed(interaction, "A public reply", error)
    interaction.extras[_UNSEEN] = True


def _ways(
    interaction: discord.Interaction, message: Message, *, apart: bool
) -> Iterator[Awaitable[int | None]]:
    """Yield the ways of showing a message to the table, the better one first."""
    if not apart:
        yield _answer(interaction, message, ephemeral=False)
    if can_post(interaction):
        yield _post(interaction, message)
    # A follow-up keeps the options private only behind a private first answer.
    if apart and interaction.response.is_done():
        yield _answer(interaction, message, ephemeral=False)


async def _answer(
    interaction: discord.Interaction, message: Message, *, ephemeral: bool
) -> int | None:
    """Send a message, and return its id."""
    if interaction.response.is_done():
        sent = await interaction.followup.send(**arguments(message), ephemeral=ephemeral, wait=True)
        return int(sent.id)
    if not message.files:
        return await answering.answer(interaction, message, ephemeral=ephemeral)
    answer = await interaction.response.send_message(**arguments(message), ephemeral=ephemeral)
    return answer.message_id or getattr(answer.resource, "id", None)


async def _post(interaction: discord.Interaction, message: Message) -> int:
    assert interaction.channel_id is not None
    channel = interaction.client.get_partial_messageable(interaction.channel_id)
    return (await channel.send(**arguments(message))).id


def posted(interaction: discord.Interaction) -> Sequence[int]:
    """Return the ids of the messages that the table was sent."""
    return tuple(interaction.extras.get(_POSTED, ()))
