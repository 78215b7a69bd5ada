"""Fires the timers that are due, and posts what the bot did by itself until it has been seen."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.delivery import NOT_DELIVERED, arguments, public_messages
from bot.marks import Marks
from bot.publisher import Publisher
from engine.core.errors import Stale, TooLate
from engine.core.results import StepNote
from engine.render.messages import notice
from engine.services import StoreError
from engine.services.encounter.timers import Post, Timers

__all__ = ["Timekeeper"]

log = logging.getLogger(__name__)

LONGEST_SLEEP = 600.0
"""A host's clock can jump, as after a suspend, so the next deadline is looked up this often."""
_BETWEEN_LOOKS = 1.0
_UNKNOWN_CHANNEL, _BAD_FORM = 10003, 50035
_UNSHOWN = "The fight moved on by itself, but Discord would not show it. `/log show` has it."
_NO_FILE = "The file could not be attached. `/log export` tells it all."


class Timekeeper:
    def __init__(
        self, client: discord.Client, timers: Timers, publisher: Publisher, marks: Marks
    ) -> None:
        self._client = client
        self._timers = timers
        self._publisher = publisher
        self._marks = marks

    async def run(self) -> None:
        await self._client.wait_until_ready()
        with suppress(StoreError):
            await self._timers.post_all_now()
        while True:
            try:
                if await self.tick():
                    continue
                await self._timers.wait(LONGEST_SLEEP)
            except StoreError as error:
                log.warning("The timers will be tried again: %s", error)
            except Exception:
                log.exception("The timers failed, and will be tried again")
            # The step that woke it has yet to commit.
            await asyncio.sleep(_BETWEEN_LOOKS)

    async def tick(self) -> bool:
        """Do some of what is due, and tell whether there was anything."""
        fired = await asyncio.gather(*(self._fire(*each) for each in await self._timers.due()))
        by_channel: dict[int, list[Post]] = {}
        for post in await self._timers.posts():
            by_channel.setdefault(post.channel, []).append(post)
        await asyncio.gather(*map(self._post_each, by_channel.values()))
        return any(fired) or bool(by_channel)

    async def _fire(self, encounter: int, revision: int) -> bool:
        try:
            reply = await self._timers.fire(encounter, revision)
        except (Stale, TooLate):
            return False
        except StoreError:
            raise
        except Exception:
            log.exception("The timer of encounter %d failed", encounter)
            await self._timers.set_aside(encounter)
            return False
        for each in reply.trackers:
            self._publisher.refresh(each)
        return True

    async def _post_each(self, posts: list[Post]) -> None:
        for post in posts:
            await self._post(post)

    async def _post(self, post: Post) -> None:
        channel, reply = self._client.get_partial_messageable(post.channel), post.reply
        laid, sent = public_messages(reply), list[int]()
        for n, message in enumerate(laid[post.sent :], start=post.sent):
            # Discord drops a repeat of the nonce, which a kill just after sending would cause.
            nonce = f"{post.channel % 10**9}-{post.id}-{n}"
            if post.tries > 1 and message.files:
                message.files.clear()  # The bot may lack Attach Files.
                message.content = f"{message.content or ''}\n{notice(_NO_FILE).content}".strip()
            try:
                await self._publisher.take_turn()
                sent.append((await channel.send(**arguments(message), nonce=nonce)).id)
            except NOT_DELIVERED as error:
                log.warning("A post in channel %d did not arrive: %r", post.channel, error)
                if (code := getattr(error, "code", 0)) == _BAD_FORM:
                    with suppress(*NOT_DELIVERED):
                        await channel.send(**arguments(notice(_UNSHOWN)))
                    continue
                if code == _UNKNOWN_CHANNEL:
                    self._client.dispatch("channel_gone", post.channel)
                    break
                await self._timers.not_posted(post, n)
                return
        self._marks.note(post.channel, StepNote(post.id), sent)
        await self._timers.posted(post.id, late_for=post.encounter)
        self._publisher.refresh(post.encounter)
