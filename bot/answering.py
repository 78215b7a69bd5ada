"""The first answer to an interaction, sent without the objects that discord.py builds around it."""

from typing import Any

import discord
from discord.http import MultipartParameters
from discord.webhook.async_ import async_context

from engine.render.messages import Message

__all__ = ["answer"]

_MESSAGE = discord.InteractionResponseType.channel_message
_EPHEMERAL = discord.MessageFlags.ephemeral.flag


async def answer(
    interaction: discord.Interaction, message: Message, *, ephemeral: bool
) -> int | None:
    """Do as `send_message` for a message without files, and return its id.

    `send_message` would turn Discord's echo into a whole message, which nobody reads.
    """
    data = message.drawn()
    data["allowed_mentions"] = {"parse": [], "users": list(message.pings)}
    if message.content:
        data["content"] = message.content
    if ephemeral:
        data["flags"] = _EPHEMERAL
    http = interaction.client.http
    echo: Any = await async_context.get().create_interaction_response(
        interaction.id,
        interaction.token,
        session=interaction._session,
        proxy=http.proxy,
        proxy_auth=http.proxy_auth,
        params=MultipartParameters({"type": _MESSAGE.value, "data": data}, None, None),
    )
    interaction.response._response_type = _MESSAGE
    sent = echo["interaction"].get("response_message_id")
    sent = sent or echo.get("resource", {}).get("message", {}).get("id")
    return int(sent) if sent else None
