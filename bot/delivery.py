"""Getting a reply to the people who may read it."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import discord

from engine.core.cards import Card, Reply
from engine.render.messages import Message, messages

log = logging.getLogger(__name__)


def arguments(message: Message) -> dict[str, Any]:
    """A message as discord.py's `send` takes it."""
    found = {
        "content": message.content,
        "embeds": message.embeds,
        "allowed_mentions": message.mentions(),
    }
    return found | {"view": message.view()} if message.rows else found


async def deliver(interaction: discord.Interaction, reply: Reply) -> None:
    public, private = messages(reply.public, reply.pings), messages(reply.private)
    if reply.discreet:
        # Anyone can open a public reply's command and read its options.
        await whisper(interaction, private or messages([Card(title="Done")]))
    for message in public:
        await _announce(interaction, message, apart=reply.discreet)
    if not reply.discreet:
        await whisper(interaction, private)


async def whisper(interaction: discord.Interaction, private: Sequence[Message]) -> None:
    try:
        for message in private:
            await _answer(interaction, message, ephemeral=True)
    except discord.HTTPException as error:
        log.warning("A private reply did not arrive: %s", error)


async def _announce(interaction: discord.Interaction, message: Message, *, apart: bool) -> None:
    """What was stored must be seen, so if one way fails the other is tried."""
    ways: list[Callable[[], Awaitable[None]]] = [
        lambda: _answer(interaction, message, ephemeral=False),
        lambda: _post(interaction, message),
    ]
    if apart:
        # A follow-up keeps the options private only behind a private first answer.
        ways = ways[::-1] if interaction.response.is_done() else ways[1:]
    for way in ways:
        try:
            return await way()
        except discord.HTTPException as error:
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
