"""`/log export`, read a page at a time and written off the event loop."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from sqlite3 import Row

from engine.core.cards import Card, Reply
from engine.core.chronicle import Chapter, Passage
from engine.core.fighters import View
from engine.core.names import Names
from engine.core.timeline import Settling
from engine.core.trace import Trace
from engine.render import exports, page
from engine.render.parts import Layout, LogParts
from engine.services import access
from engine.services.history import notes, readers, recap
from engine.services.history.abridging import abridged
from engine.services.history.lifelines import Lifelines
from engine.services.history.log import fates_of, fight_names
from engine.store import encounters, log
from engine.systems import game_of
from engine.table import CommandContext

FORMATS: Names[Layout] = Names("format")
FORMATS.add("html", page.HTML)
FORMATS.add("markdown", exports.MARKDOWN, ["md"])
FORMATS.add("json", exports.JSON)
_BETWEEN = "Between fights"


class _Overview:
    """Works a fight's recap and chart out from its rows."""

    def __init__(self, reader: View) -> None:
        self._reader = reader
        self._settling = Settling()
        self._tally = recap.Tally(reader)
        self._lifelines = Lifelines()
        self._passages = 0
        self._places: dict[int, int] = {}
        """By entry that has not settled: how many passages come before it."""

    def add(self, rows: Sequence[Row]) -> None:
        for row in rows:
            if row["trace"]:
                self._places[row["id"]] = self._passages
            self._passages += bool(row["told"])
        self._count(self._settling.add(log.read_traces(rows)))

    def _count(self, traces: Mapping[int, Trace]) -> None:
        for entry, trace in traces.items():
            self._tally.add(trace)
            place = self._places.pop(entry, self._passages)
            self._lifelines.add(recap.seen_marks(trace, self._reader), place)

    def chapter(self, name: str, landed: str) -> Chapter:
        self._count(self._settling.rest())
        lines = self._lifelines.lines()
        return Chapter(name, (), lines, self._tally.card(name, landed), self._passages)


def _write(
    parts: LogParts,
    rows: Sequence[Row],
    replacing: Sequence[tuple[int, Trace]],
    view: View,
    *,
    abridge: bool,
) -> None:
    for entry in map(log.read, rows):
        record, undone = entry.record, entry.undone_by is not None
        cards = notes.cards(entry, view)
        if cards := abridged(record, cards) if abridge else cards:
            fates = fates_of(entry, cards, replacing)
            parts.add(Passage(entry.at, record.by, record.command, undone, cards, fates))


async def of_log(scene: CommandContext, kind: str) -> Reply:
    """Export the log, with each fight in one piece whatever else went on meanwhile."""
    campaign, sql = access.campaign_of(scene), scene.sql
    layout = FORMATS.find(kind)
    # The first page loads its template, which would hold the loop up.
    parts = await asyncio.to_thread(LogParts, layout, campaign.name, exports.MAX_BYTES)
    reader = await readers.reader(scene)
    names, systems = await fight_names(scene, reader), await encounters.systems(sql, campaign.id)
    parts.begin(Chapter(_BETWEEN, ()))
    for stretch in await log.stretches(sql, campaign.id):
        pages = partial(log.pages, sql, campaign.id, stretch, reader.view, reader.places)
        if (fight := stretch.encounter or 0) in names:
            overview = _Overview(reader.view)
            async for rows in pages(only_traces=True):
                await asyncio.to_thread(overview.add, rows)
            landed = game_of(systems[fight]).landed
            parts.begin(await asyncio.to_thread(overview.chapter, names[fight], landed))
        async for rows in pages():
            reach = log.PAGE + log.REPLACEMENTS
            replacing = await log.replacements(sql, stretch.encounter, rows[0]["id"], reach)
            await asyncio.to_thread(
                _write, parts, rows, replacing, reader.view, abridge=layout is page.HTML
            )
        if fight in names:
            parts.begin(Chapter(_BETWEEN, ()))
    whose = "It holds the GM's secrets." if scene.gm else "It holds what you have seen."
    card = Card(title=f"The log of {campaign.name}", lines=(whose,))
    return Reply(private=(card,), files=await asyncio.to_thread(parts.files))
