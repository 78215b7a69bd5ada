"""Marks the message of a result that has been undone or replaced."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import discord

from bot.delivery import NOT_DELIVERED
from engine.core.results import StepNote

__all__ = ["Marks"]

log = logging.getLogger(__name__)

UNDONE = "↩️ **Undone.** This no longer counts."
FIXED = "🔧 **Replaced** by the GM's Fix, further down."
REROLLED = "🎲 **Changed** by a later roll, further down."
_MOST_CHANNELS, _MOST_STEPS, _MOST_EDITS = 1000, 40, 10


@dataclass(slots=True)
class _Posted:
    note: StepNote
    messages: Sequence[int]
    marks: tuple[tuple[int, str], ...] = ()
    """Each with the entry that caused it. The last one shows."""


class Marks:
    """Knows the messages of each channel's last steps since the bot started."""

    def __init__(self, client: discord.Client, take_turn: Callable[[], Awaitable[None]]) -> None:
        self._client = client
        self._take_turn = take_turn
        self._channels: dict[int, deque[_Posted]] = {}
        self._editing: set[asyncio.Task[None]] = set()

    def note(self, channel: int, note: StepNote, messages: Sequence[int]) -> None:
        """Remember a step's messages, and mark those that it has made untrue."""
        steps = self._channels.pop(channel, None) or deque(maxlen=_MOST_STEPS)
        if note.undone or note.fixed_from or note.reworked:
            changed = [posted for posted in reversed(steps) if _mark(posted, note)]
            task = asyncio.create_task(self._edit(channel, changed))
            self._editing.add(task)
            task.add_done_callback(self._editing.discard)
        if not note.undone:
            steps.append(_Posted(note, messages))
        self._channels[channel] = steps
        if len(self._channels) > _MOST_CHANNELS:
            del self._channels[next(iter(self._channels))]

    async def _edit(self, channel: int, changed: Sequence[_Posted]) -> None:
        place = self._client.get_partial_messageable(channel)
        for posted, message in [(p, m) for p in changed for m in p.messages][:_MOST_EDITS]:
            await self._take_turn()
            words = posted.marks[-1][1] if posted.marks else None
            view = None if words == UNDONE else discord.utils.MISSING
            try:
                await place.get_partial_message(message).edit(content=words, view=view)
            except NOT_DELIVERED as error:
                log.info("A result in channel %d was not marked: %r", channel, error)
                return


def _mark(posted: _Posted, by: StepNote) -> bool:
    """Bring its marks up to date, and tell whether the one that shows has changed."""
    before, entry = posted.marks[-1:], posted.note.entry
    marks = tuple(mark for mark in posted.marks if mark[0] not in by.undone)
    if any(words == UNDONE for _, words in marks):
        return False
    if entry in by.undone:
        marks += ((by.entry, UNDONE),)
    elif 0 < by.fixed_from <= entry:
        marks += ((by.entry, FIXED),)
    elif by.reworked in posted.note.tests:
        marks += ((by.entry, REROLLED),)
    posted.marks = marks
    return [words for _, words in marks[-1:]] != [words for _, words in before]
