"""Keeps each encounter's pinned tracker current, after the reply and outside any lock."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import discord
from discord.http import Route
from pydantic_core import to_json

from bot.delivery import NOT_DELIVERED, arguments
from engine.render.messages import single
from engine.services import StoreError
from engine.services.encounter.trackers import Posted, Tracker, Trackers

log = logging.getLogger(__name__)

# Discord allows 50 requests a second in all. Results from panels need some too, and a network
# that stalls delivers them in a bunch.
REQUESTS_A_SECOND = 35
YIELD = 4
"""How much slower trackers go while commands queue, since only those have a deadline."""
RETRY_PAUSES = (2, 10, 60)
"""In tracker delays."""
OLD_EDIT_PATIENCE = 30.0
"""The longest rate limit that is sat out, in seconds. discord.py allows no less."""
OLD_EDIT_GAP = 2.5
"""Seconds between edits of a message over an hour old, of which Discord takes 3 in 6."""
SAVE_AFTER = 2
"""The tracker delays after which it is stored how current the trackers are."""
_MESSAGE = "/channels/{channel_id}/messages/{message_id}"
_OLD = timedelta(hours=1)
_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE = 10003, 10008
_TOO_MANY_PINS, _TOO_OLD_TO_EDIT, _ARCHIVED = 30003, 30046, 50083
_NOTICES_SOUGHT = 10


class Publisher:
    def __init__(self, client: discord.Client, trackers: Trackers, delay: float) -> None:
        self._client = client
        self._trackers = trackers
        self._delay = delay
        self._due: dict[int, bool] = {}
        """By encounter: must the tracker move to the bottom?"""
        self._workers: dict[int, asyncio.Task[None]] = {}
        self._refused: set[int] = set()
        """Left alone until someone asks for the tracker anew."""
        self.busy: Callable[[], bool] = lambda: False
        """Are commands queuing?"""
        self._unpinned: dict[int, bool] = {}
        """By encounter whose pin was refused and not yet explained: has the channel too many?"""
        self._saving: asyncio.Task[None] | None = None
        self._pace = asyncio.Lock()
        self._gap = 1 / REQUESTS_A_SECOND if delay else 0

    def refresh(self, encounter: int, *, repost: bool = False) -> None:
        if encounter in self._refused and not repost:
            return
        self._refused.discard(encounter)
        self._due[encounter] = repost or self._due.get(encounter, False)
        if encounter not in self._workers:
            self._workers[encounter] = asyncio.create_task(self._work(encounter))

    async def catch_up(self, channel: int | None = None) -> None:
        """Refresh the trackers that are behind, in one channel or in all."""
        for encounter in await self._trackers.behind(channel):
            self.refresh(encounter)

    async def finish(self, patience: float) -> None:
        """Whatever is not done in time is still marked as behind at the next start."""
        if workers := list(self._workers.values()):
            await asyncio.wait(workers, timeout=patience)
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        if self._saving:
            self._saving.cancel()

    async def was_refused(self, encounter: int) -> bool:
        """Wait for the refresh that is under way. Did Discord forbid it?"""
        if worker := self._workers.get(encounter):
            await asyncio.wait([worker])
        return self.is_refused(encounter)

    def is_refused(self, encounter: int) -> bool:
        return encounter in self._refused

    def refused_pin(self, encounter: int) -> bool | None:
        """Tell, once, that a pin was refused: True if for the cap on pins. None if none was."""
        return self._unpinned.pop(encounter, None)

    async def _work(self, encounter: int) -> None:
        pauses = list(RETRY_PAUSES)
        try:
            while encounter in self._due:
                # The wait merges a burst, and keeps a double tap off the next turn's button.
                await asyncio.sleep(0 if self._due[encounter] else self._delay)
                # Before the fight is read, or a long queue would have it shown as it once was.
                await self.take_turn()
                repost = self._due.pop(encounter)
                if not await self._attempt(encounter, repost=repost) and pauses:
                    self.refresh(encounter, repost=repost)
                    await asyncio.sleep(pauses.pop(0) * self._delay)
        except Exception:
            log.exception("The tracker of encounter %d was not refreshed", encounter)
        finally:
            del self._workers[encounter]

    async def _attempt(self, encounter: int, *, repost: bool) -> bool:
        try:
            return await self._publish(encounter, repost=repost)
        except StoreError as error:
            log.warning("The tracker of encounter %d is behind: %s", encounter, error)
            return False

    async def _publish(self, encounter: int, *, repost: bool) -> bool:
        """False if it failed in a way that is worth another try."""
        tracker = await self._trackers.get(encounter)
        posted = tracker.posted
        body = single(tracker.card).drawn()
        digest = hashlib.sha256(to_json(body)).hexdigest()[:16]
        pause = 0.0
        try:
            if repost or posted.digest != digest:
                if repost or not await self._edit(tracker, body):
                    posted = await self._replace(encounter, tracker)
                elif self._delay and _is_old(posted):
                    pause = OLD_EDIT_GAP - self._delay
                posted = replace(await self._pin(encounter, tracker, posted), digest=digest)
        except NOT_DELIVERED as error:
            log.warning("The tracker in channel %d is behind: %r", tracker.channel, error)
            if _passing(error):
                # The edit may have landed all the same, so the next one must not be skipped.
                self._trackers.doubt(encounter)
                return False
            code = getattr(error, "code", 0)
            if code == _ARCHIVED:
                return True  # It stays on record as behind, until the thread is opened again.
            if code == _UNKNOWN_CHANNEL:
                self._client.dispatch("channel_gone", tracker.channel)
            # A refusal would only be repeated, and too many get the host's address banned.
            if isinstance(error, discord.Forbidden) and tracker.open:
                self._refused.add(encounter)
        current = replace(posted, revision=tracker.revision)
        await self._trackers.note(encounter, current, at_once=not self._delay)
        self._saving = self._saving or asyncio.create_task(self._save_soon())
        if pause > 0:
            await asyncio.sleep(pause)
        return True

    async def _save_soon(self) -> None:
        await asyncio.sleep(SAVE_AFTER * self._delay)
        self._saving = None
        try:
            await self._trackers.save()
        except StoreError as error:
            log.warning("How current the trackers are will be stored later: %s", error)
            await asyncio.sleep(RETRY_PAUSES[1] * self._delay)
            self._saving = self._saving or asyncio.create_task(self._save_soon())

    async def _edit(self, tracker: Tracker, body: Mapping[str, object]) -> bool:
        """False if there is no message that can be edited."""
        if tracker.posted.message is None:
            return False
        route = Route(
            "PATCH", _MESSAGE, channel_id=tracker.channel, message_id=tracker.posted.message
        )
        try:
            # `Message.edit` would build a message from Discord's echo, which nobody reads.
            await self._client.http.request(route, json=body)
        except discord.RateLimited:
            if not _is_old(tracker.posted):
                raise
            return False
        except discord.HTTPException as error:
            if error.code not in (_UNKNOWN_MESSAGE, _TOO_OLD_TO_EDIT):
                raise
            return False
        return True

    async def _replace(self, encounter: int, tracker: Tracker) -> Posted:
        """The new message is on record before the old one goes, so a crash leaves one."""
        posted = Posted()
        if tracker.open:
            channel = self._client.get_partial_messageable(tracker.channel)
            if tracker.posted.message:  # An edit may have had this refresh's turn.
                await self.take_turn()
            sent = await channel.send(**arguments(single(tracker.card)))
            try:
                await self._trackers.note(encounter, posted := Posted(message=sent.id))
            except StoreError:
                await self._delete(tracker, sent.id)
                raise
        if tracker.posted.message:
            await self._delete(tracker, tracker.posted.message)
        return posted

    async def _delete(self, tracker: Tracker, message: int) -> None:
        with suppress(*NOT_DELIVERED):
            await self.take_turn()
            await self._message(tracker, message).delete()

    async def _pin(self, encounter: int, tracker: Tracker, posted: Posted) -> Posted:
        """Pinned while the fight is open. A pin that is refused is not tried again."""
        if posted.message is None or posted.pinned == tracker.open:
            return posted
        message = self._message(tracker, posted.message)
        try:
            await self.take_turn()
            await (message.pin() if tracker.open else message.unpin())
        except discord.HTTPException as error:
            if _passing(error):
                raise
            log.warning("The tracker's pin in channel %d failed: %s", tracker.channel, error)
            if tracker.open:
                self._unpinned[encounter] = error.code == _TOO_MANY_PINS
        else:
            if tracker.open:
                await self._remove_pin_notices(tracker)
        return replace(posted, pinned=tracker.open)

    async def _remove_pin_notices(self, tracker: Tracker) -> None:
        """Delete the line that Discord posts in the bot's name for each pin."""
        channel = self._client.get_partial_messageable(tracker.channel)
        with suppress(*NOT_DELIVERED):
            await self.take_turn()
            async for each in channel.history(limit=_NOTICES_SOUGHT):
                if each.type is discord.MessageType.pins_add and each.author == self._client.user:
                    await self._delete(tracker, each.id)

    def _message(self, tracker: Tracker, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(tracker.channel).get_partial_message(message)

    async def take_turn(self) -> None:
        """Requests start at one pace for all channels, but none waits for another's answer."""
        async with self._pace:
            await asyncio.sleep(self._gap * (YIELD if self.busy() else 1))


def _is_old(posted: Posted) -> bool:
    return discord.utils.utcnow() - discord.utils.snowflake_time(posted.message or 0) > _OLD


def _passing(error: Exception) -> bool:
    return (
        not isinstance(error, discord.HTTPException) or error.status == 429 or error.status >= 500
    )
