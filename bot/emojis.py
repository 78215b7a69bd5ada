"""Giving the application its emojis, the pictures of the Genesys dice."""

import asyncio
import logging
from http import HTTPStatus

import discord

from bot.delivery import NOT_DELIVERED
from engine.render import emojis
from engine.render.icons import png
from engine.systems.genesys.icons import icons

__all__ = ["upload"]

log = logging.getLogger(__name__)

PAUSE = 0.5
"""Seconds between two uploads, which leaves the rate limit to the trackers."""
RETRIES = (60.0, 600.0, 3600.0)
"""Seconds before each further try, after a failure that may pass."""


async def upload(client: discord.Client) -> None:
    """Once the bot is up, upload the emojis that it lacks, and then let cards use them.

    Cards show Unicode until the whole set is there, and go on doing so if Discord refuses it.
    An emoji of an older design is left alone, since earlier messages still show it.
    """
    await client.wait_until_ready()
    for wait in (*RETRIES, None):
        try:
            emojis.register(await _complete_set(client))
            return
        except NOT_DELIVERED as error:
            log.warning("Genesys dice are shown as Unicode, for want of their emojis: %s", error)
            if wait is None or _is_final(error):
                return
            await asyncio.sleep(max(wait, getattr(error, "retry_after", 0)))
        except Exception:
            if not client.is_closed():
                log.exception("Genesys dice are shown as Unicode, since their emojis failed")
            return


def _is_final(error: Exception) -> bool:
    """Tell a refusal, which would be repeated, from an outage or a rate limit."""
    return (
        isinstance(error, discord.HTTPException)
        and error.status < HTTPStatus.INTERNAL_SERVER_ERROR
        and error.status != HTTPStatus.TOO_MANY_REQUESTS
    )


async def _complete_set(client: discord.Client) -> list[tuple[str, str]]:
    """Return each icon's Unicode and emoji, uploading those whose names Discord does not have."""
    present = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
    wanted = {icon.name: icon for icon in icons()}
    missing = [name for name in wanted if name not in present]
    for name in missing:
        await asyncio.sleep(PAUSE)
        image = await asyncio.to_thread(png, wanted[name])
        present[name] = await client.create_application_emoji(name=name, image=image)
    if missing:
        log.info("Uploaded %d of the %d emojis of Genesys dice", len(missing), len(wanted))
    return [(icon.text, str(present[name])) for name, icon in wanted.items()]
