"""Getting a reply to the people who may read it."""

import io
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
import discord

from bot.permissions import can_post
from engine.core.cards import File, Reply
from engine.render.forms import modal
from engine.render.messages import Message, messages, notice

log = logging.getLogger(__name__)

# Discord said no, or the network failed. A timeout is an OSError.
NOT_DELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)


def arguments(message: Message) -> dict[str, Any]:
    """A message as discord.py's `send` takes it."""
    found = {
        "content": message.content,
        "embeds": message.embeds,
        "allowed_mentions": message.mentions(),
    }
    return found | {"view": message.view()} if message.rows or message.menus else found


async def deliver(interaction: discord.Interaction, reply: Reply) -> None:
    if reply.form:
        try:
            await interaction.response.send_modal(modal(reply.form))
        except NOT_DELIVERED as error:
            log.warning("A form did not arrive: %s", error)
        return
    public, private = messages(reply.public, reply.pings), messages(reply.private)
    if reply.in_place and interaction.message and interaction.message.flags.ephemeral:
        await _replace_panel(interaction, public, private)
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
                embeds=private[0].embeds, view=private[0].view()
            )
        else:
            await interaction.response.defer()
    except NOT_DELIVERED as error:
        log.warning("A panel was not redrawn: %s", error)
    for message in public:
        await _announce(interaction, message, apart=True)
    await whisper(interaction, private[1:])
    if not private:
        with suppress(*NOT_DELIVERED):
            await interaction.delete_original_response()


async def _hand_over(interaction: discord.Interaction, files: Sequence[File]) -> None:
    """One to a message, since Discord's limit is on the whole of it."""
    for file in files:
        try:
            attachment = discord.File(io.BytesIO(file.data), filename=file.name)
            await interaction.followup.send(file=attachment, ephemeral=True)
        except NOT_DELIVERED as error:
            log.warning("A file did not arrive: %s", error)
            await whisper(interaction, [notice(f"Discord did not take {file.name}. Try again.")])


async def whisper(interaction: discord.Interaction, private: Sequence[Message]) -> None:
    try:
        for message in private:
            await _answer(interaction, message, ephemeral=True)
    except NOT_DELIVERED as error:
        log.warning("A private reply did not arrive: %s", error)


async def _announce(interaction: discord.Interaction, message: Message, *, apart: bool) -> None:
    """What was stored must be seen, so if one way fails the other is tried."""
    # A follow-up keeps the options private only behind a private first answer.
    can_answer = not apart or interaction.response.is_done()
    answer = [partial(_answer, interaction, message, ephemeral=False)] if can_answer else []
    post = [partial(_post, interaction, message)] if can_post(interaction) else []
    for way in post + answer if apart else answer + post:
        try:
            return await way()
        except NOT_DELIVERED as error:
            log.warning("A public reply did not arrive: %s", error)
    return None


async def _answer(interaction: discord.Interaction, message: Message, *, ephemeral: bool) -> None:
    if interaction.response.is_done():
        await interaction.followup.send(**arguments(message), ephemeral=ephemeral)
    else:
        await interaction.response.send_message(**arguments(message), ephemeral=ephemeral)


async def _post(interaction: discord.Interaction, message: Message) -> None:
    assert interaction.channel_id is not None
    await interaction.client.get_partial_messageable(interaction.channel_id).send(
        **arguments(message)
    )
