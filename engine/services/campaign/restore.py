"""`/campaign import`: a preview of an export's files, and its Save button."""

import asyncio
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

from engine.core.campaign import Campaign, Settings
from engine.core.cards import Button, Card, Reply
from engine.core.commands import Call, ImportCampaign
from engine.core.compendium import MAX_ENTRIES
from engine.core.dice import Dice
from engine.core.errors import RuleError, Stale
from engine.core.names import free_names
from engine.core.text import dotted, listing, plural, some_of
from engine.services.campaign import settings as campaigns
from engine.services.campaign.deletion import Progress
from engine.services.events import Announced
from engine.services.library.saving import MAX_LIBRARY
from engine.services.queues import STILL_READING, Queue
from engine.services.ui import replies
from engine.store import campaigns as stored
from engine.store import erasures, exported, restoring
from engine.store.restoring import Builder, Upload
from engine.systems import presets
from engine.table import CommandContext, Outcome, Table

__all__ = ["CampaignImports"]

MAX_FILE, MAX_PARTS, MAX_CHARACTERS = 20_000_000, 200, 2000
KEPT_FOR = 86_400
"""Seconds for which the files of an import wait for Save."""
_BATCH, _PROGRESS_EVERY = 60_000, 3.0
_TABLES: tuple[str, ...] = get_args(exported.Line.model_fields["table"].annotation)
_LAPSED = "That import is saved already, has lapsed, or was replaced. Use `/campaign import` again."


class CampaignImports:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._database = table.database
        self._reading = Queue(STILL_READING)
        self._building: dict[int, Builder] = {}
        """By the member who pressed Save."""

    @staticmethod
    def check_size(size: int) -> None:
        if size > MAX_FILE:
            raise RuleError(f"That file is over {MAX_FILE // 10**6} MB, which no export's part is.")

    async def preview(self, call: Call, name: str, raw: bytes) -> Reply:
        """Keep one file of an export, and show what the files so far hold."""
        self.check_size(len(raw))
        self._check_idle(call)
        await campaigns.check_may_leave(await self._table.look(call))
        async with self._reading.turn(call.user):
            upload, packed = await asyncio.to_thread(_read, name, raw)
        async with self._table.unlogged(call) as scene:
            earlier = await restoring.held(scene.sql, call.guild, call.user)
            kept = {i: each for i, each in earlier.items() if _goes_with(each, upload)}
            _check_limits([*kept.values(), upload])
            restoring.drop(scene.sql, list(earlier.keys() - kept.keys()))
            ticket = await restoring.hold(scene.sql, call.guild, call.user, call.at, upload, packed)
        card = await _preview(await self._table.look(call), [*kept.values(), upload], ticket)
        return Reply(private=(card,))

    def _check_idle(self, call: Call) -> None:
        if call.user in self._building:
            raise Stale("Your import is being saved. Wait until it is done.")

    async def save(self, call: Call, ticket: int, progress: Progress | None = None) -> Reply:
        """Build the campaign out of sight, in batches, and then give it this channel."""
        scene = await self._table.look(call)
        await campaigns.check_may_leave(scene)
        uploads = await restoring.held(scene.sql, call.guild, call.user)
        first = next((each for each in uploads.values() if each.settings), None)
        if ticket != max(uploads, default=0) or not first or _missing(list(uploads.values())):
            raise Stale(_LAPSED)
        self._check_idle(call)
        builder = self._building[call.user] = Builder(call.guild, call.home)
        try:
            settings = await _settings(scene, first)
            async with self._table.unlogged(call) as writing:
                await builder.begin(writing.sql, settings, _counts(list(uploads.values())))
            await self._add_rows(builder, sorted(uploads, key=lambda i: uploads[i].first), progress)
            return await self._finish(call, builder, first, list(uploads))
        finally:
            del self._building[call.user]

    async def _add_rows(
        self, builder: Builder, uploads: Sequence[int], progress: Progress | None
    ) -> None:
        done, told = 0, self._table.clock()
        for upload in uploads:
            if (packed := await restoring.packed_of(self._database.reads, upload)) is None:
                raise Stale(_LAPSED)
            lines = exported.lines(await asyncio.to_thread(restoring.text_of, packed))
            while batch := await asyncio.to_thread(_next_batch, lines):
                async with self._database.transaction() as sql:
                    for line, value in batch:
                        builder.add(sql, line, value)
                done += len(batch)
                if progress and self._table.clock() - told >= _PROGRESS_EVERY:
                    await progress(f"Importing: {done:,} rows so far…")
                    told = self._table.clock()

    async def _finish(
        self, call: Call, builder: Builder, first: Upload, uploads: Sequence[int]
    ) -> Reply:
        async def work(scene: CommandContext, _: Dice) -> Outcome:
            left = await campaigns.leave(scene)
            campaign = Campaign(builder.campaign, await _settings(scene, first))
            await builder.finish(scene.sql)
            await stored.save(scene.sql, campaign)
            await stored.bind(scene.sql, call.guild, call.home, campaign.id)
            restoring.drop(scene.sql, uploads)
            about = f"{presets()[campaign.settings.system].title} · GM {call.user_name}"
            event = Announced(title=f"{campaign.name} is restored", lines=(about, *left))
            # The press was answered in private, so the table is told apart from it.
            return Outcome(campaign, [event], discreet=True)

        in_time = replace(call, received=self._table.clock())
        return await self._table.run(in_time, ImportCampaign(), work, replies.reply)

    async def clear_away(self, now: int) -> None:
        """Drop files that were never saved, and begin to erase any half-built campaign."""
        old = await restoring.older_than(self._database.reads, now - KEPT_FOR)
        if not old and not await restoring.unfinished(self._database.reads):
            return
        async with self._database.transaction() as sql:
            restoring.drop(sql, [] if self._building else old)
            for campaign in await restoring.unfinished(sql):
                if all(builder.campaign != campaign for builder in self._building.values()):
                    await erasures.begin_campaign(sql, campaign)


def _next_batch(lines: Iterator[tuple[exported.Line, Any]]) -> list[tuple[exported.Line, Any]]:
    """Take rows until they come to `_BATCH` characters."""
    batch, size = [], 0
    while size < _BATCH and (row := next(lines, None)):
        batch.append(row)
        size += row[0].size
    return batch


def _read(name: str, raw: bytes) -> tuple[Upload, bytes]:
    """Check every row of a file, and return what it holds, and its text compressed."""
    try:
        text = raw.decode(json.detect_encoding(raw))
        data = text.encode()
    except UnicodeError:
        raise RuleError("That file is not text. Attach the export's `jsonl` file.") from None
    counts, sources, order = Counter[str](), set[int](), list[tuple[int, int]]()
    settings, guild, names, fights = None, 0, [], []
    numbered = re.search(r"-([1-9][0-9]{0,2})-of-([1-9][0-9]{0,2})(?![0-9])(?!.*-of-)", name)
    part, parts = (int(numbered[1]), int(numbered[2])) if numbered else (0, 0)
    for line, value in exported.lines(text):
        counts[line.table] += 1
        order.append((_TABLES.index(line.table), line.id))
        sources.add((line.id if line.table == "campaigns" else line.campaign) or 0)
        guild = guild or line.guild
        part, parts = (line.part, line.parts) if line.parts else (part, parts)
        if line.table == "campaigns":
            settings = value
        elif line.table == "characters":
            names.append(value.fighter.name)
        elif line.table == "encounters" and line.open:
            fights.append(value.name)
    sources.discard(0)
    entries = [i for table, i in order if _TABLES[table] == "log"]
    if not order:
        raise RuleError("That file is empty. Attach the export's `jsonl` file.")
    if len(sources) > 1 or counts["campaigns"] > 1:
        raise RuleError("That file mixes the rows of several campaigns. Attach one export.")
    if any(a[0] > b[0] for a, b in pairwise(order)) or any(a >= b for a, b in pairwise(entries)):
        raise RuleError("That file's rows are out of order. Attach it as the export gave it.")
    upload = Upload(
        source=(guild, sources.pop()) if sources else None,
        part=part,
        parts=parts,
        digest=zlib.crc32(data),
        first=order[0],
        entries=(entries[0], entries[-1]) if entries else None,
        counts=+counts,
        settings=settings,
        characters=tuple(names),
        open_fights=tuple(fights),
    )
    return upload, zlib.compress(data, 1)


def _goes_with(old: Upload, new: Upload) -> bool:
    """Tell whether these are two different parts of one export."""
    if old.source and new.source and old.source != new.source:
        return False
    if old.parts and new.parts and (old.parts != new.parts or old.part == new.part):
        return False
    if old.entries and new.entries:
        (a, b), (c, d) = old.entries, new.entries
        if a <= d and c <= b:
            return False
    return old.digest != new.digest and not (old.settings and new.settings)


def _counts(uploads: Sequence[Upload]) -> Counter[str]:
    return sum((Counter(upload.counts) for upload in uploads), Counter[str]())


def _check_limits(uploads: Sequence[Upload]) -> None:
    counts = _counts(uploads)
    for what, count, most in (
        ("files", max(len(uploads), *(upload.parts for upload in uploads)), MAX_PARTS),
        ("characters", counts["characters"], MAX_CHARACTERS),
        ("NPCs and rosters", counts["library"], MAX_LIBRARY),
        ("entries of a compendium", counts["compendium"], MAX_ENTRIES),
    ):
        if count > most:
            raise RuleError(f"An import takes at most {most} {what}, and this has {count}.")


def _missing(uploads: Sequence[Upload]) -> list[int]:
    """List the parts that are known to be lacking. A renamed file may be any of them."""
    parts = max(1, *(upload.parts for upload in uploads))
    lacking = set(range(1, parts + 1)) - {1 if u.settings else u.part for u in uploads}
    begun = any(upload.settings for upload in uploads)
    return [] if begun and len(uploads) >= parts else sorted(lacking) or [1]


async def _settings(scene: CommandContext, first: Upload) -> Settings:
    """Return the export's settings, with the caller as a GM and a name that is free here."""
    assert first.settings is not None
    settings, user = first.settings, scene.call.user
    taken = [other.name for other in await stored.of_guild(scene.sql, scene.call.guild)]
    gms = tuple(dict.fromkeys((user, *settings.gms)))[: campaigns.MAX_GMS]
    return settings.but(gms=gms, name=free_names(settings.name or "Campaign", 1, taken)[0])


async def _preview(scene: CommandContext, uploads: Sequence[Upload], ticket: int) -> Card:
    first = next((upload for upload in uploads if upload.settings), None)
    if (missing := _missing(uploads)) or first is None:
        which = listing(map(str, missing))
        lines = (
            f"Still needed: {'parts' if len(missing) > 1 else 'part'} {which}.",
            "Use `/campaign import` for each, in any order, within a day.",
        )
        return Card(title=f"{plural(len(uploads), 'file')} received", lines=lines, tone="waiting")
    settings, counts = await _settings(scene, first), _counts(uploads)
    names = [name for upload in uploads for name in upload.characters]
    fights = [name for upload in uploads for name in upload.open_fights]
    switches = sum(map(len, settings.switches.values()))
    return Card(
        title=f"Restore {settings.name} in this channel?",
        lines=some_of(
            dotted(
                presets()[settings.system].title, f"{plural(switches, 'switch', 'switches')} set"
            ),
            f"Characters, with their players: {listing(names) or 'none'}",
            f"Saved NPCs and rosters: {counts['library']}",
            counts["compendium"] > 0 and f"Entries in the compendium: {counts['compendium']}",
            f"Log: {plural(counts['log'], 'entry', 'entries')}, "
            f"{plural(counts['encounters'], 'fight')}",
            f"GMs: you, and {plural(len(settings.gms) - 1, 'other')}"
            if len(settings.gms) > 1
            else "GM: you",
            bool(fights)
            and f"⚠️ What was open is ended: {listing(fights)}. Characters keep their wounds.",
            "Those who read this channel can read what was public in the campaign's old one."
            if counts["channels"] == 1
            else "Old entries are for GMs, and for those who played or can read where they were.",
            scene.campaign is not None
            and f"⚠️ This channel leaves {scene.campaign.name}, which is kept.",
        ),
        footer="Nothing is saved until you press Save.",
        buttons=(Button(label="Save", verb="restore", ticket=ticket, primary=True),),
    )
