"""Keeps each encounter's pinned tracker current, after the reply and outside any lock."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import discord

from bot.delivery import arguments
from engine.render.messages import single
from engine.services.trackers import Posted, Tracker, Trackers

log = logging.getLogger(__name__)
T = TypeVar("T")

# Discord allows 50 requests a second in all; replies that are not interactions need some too.
REQUESTS_A_SECOND = 40
_TOO_OLD_TO_EDIT = 30046
_UNKNOWN_MESSAGE = 10008


class Publisher:
    def __init__(self, client: discord.Client, trackers: Trackers, delay: float) -> None:
        self._client = client
        self._trackers = trackers
        self._delay = delay
        self._due: dict[int, bool] = {}
        """By encounter: must the tracker move to the bottom?"""
        self._workers: dict[int, asyncio.Task[None]] = {}
        self._pace = asyncio.Lock()
        self._gap = 1 / REQUESTS_A_SECOND if delay else 0

    def refresh(self, encounter: int, *, repost: bool = False) -> None:
        self._due[encounter] = repost or self._due.get(encounter, False)
        if encounter not in self._workers:
            self._workers[encounter] = asyncio.create_task(self._work(encounter))

    async def catch_up(self) -> None:
        for encounter in await self._trackers.behind():
            self.refresh(encounter)

    async def finish(self, patience: float) -> None:
        """Whatever is not done in time is still marked as behind at the next start."""
        if workers := list(self._workers.values()):
            await asyncio.wait(workers, timeout=patience)
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)

    async def _work(self, encounter: int) -> None:
        try:
            while encounter in self._due:
                # The wait merges a burst, and keeps a double tap off the next turn's button.
                await asyncio.sleep(0 if self._due[encounter] else self._delay)
                await self._publish(encounter, repost=self._due.pop(encounter))
        except Exception:
            log.exception("The tracker of encounter %d was not refreshed", encounter)
        finally:
            del self._workers[encounter]

    async def _publish(self, encounter: int, *, repost: bool) -> None:
        tracker = await self._trackers.get(encounter)
        posted = tracker.posted
        digest = hashlib.sha256(tracker.card.model_dump_json().encode()).hexdigest()[:16]
        try:
            if repost or posted.digest != digest:
                if repost or not await self._edit(tracker):
                    posted = await self._replace(encounter, tracker)
                posted = replace(await self._pin(tracker, posted), digest=digest)
        except discord.HTTPException as error:
            log.warning("The tracker in channel %d is behind: %s", tracker.channel, error)
            if error.status >= 500:
                return
            # A refusal would only be repeated, and too many get the host's address banned.
        await self._trackers.note(encounter, replace(posted, revision=tracker.revision))

    async def _edit(self, tracker: Tracker) -> bool:
        """False if there is no message that can be edited."""
        if tracker.posted.message is None:
            return False
        shown = single(tracker.card)
        try:
            message = self._message(tracker, tracker.posted.message)
            await self._paced(message.edit(embeds=shown.embeds, view=shown.view()))
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _TOO_OLD_TO_EDIT):
                return False
            raise
        return True

    async def _replace(self, encounter: int, tracker: Tracker) -> Posted:
        """The new message is on record before the old one goes, so a crash leaves one."""
        posted = Posted()
        if tracker.open:
            channel = self._client.get_partial_messageable(tracker.channel)
            sent = await self._paced(channel.send(**arguments(single(tracker.card))))
            await self._trackers.note(encounter, posted := Posted(message=sent.id))
        if tracker.posted.message:
            with suppress(discord.HTTPException):
                await self._paced(self._message(tracker, tracker.posted.message).delete())
        return posted

    async def _pin(self, tracker: Tracker, posted: Posted) -> Posted:
        """Pinned while the fight is open. Each change is tried once, whatever comes of it."""
        if posted.message is None or posted.pinned == tracker.open:
            return posted
        message = self._message(tracker, posted.message)
        try:
            await self._paced(message.pin() if tracker.open else message.unpin())
        except discord.HTTPException as error:
            log.warning("The tracker's pin in channel %d failed: %s", tracker.channel, error)
        return replace(posted, pinned=tracker.open)

    def _message(self, tracker: Tracker, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(tracker.channel).get_partial_message(message)

    async def _paced(self, request: Awaitable[T]) -> T:
        """Requests start at one pace for all channels, but none waits for another's answer."""
        async with self._pace:
            await asyncio.sleep(self._gap)
        return await request
