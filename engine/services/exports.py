"""`/log export` and `/campaign export`. The writing is done off the event loop."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from engine.core import timeline
from engine.core.cards import Card, File, Reply
from engine.core.chronicle import Chapter, Lifeline, Passage
from engine.core.fighters import View
from engine.core.names import Names
from engine.core.trace import Mark, Trace
from engine.render import exports, page
from engine.services import access, notes, readers, recap, shelf
from engine.services.log import fates_of, fight_names
from engine.store import custody, encounters, log
from engine.systems import game_of
from engine.table import Scene

FORMATS: Names[tuple[exports.Writer, str]] = Names("format")
FORMATS.add("html", (page.as_html, "html"))
FORMATS.add("markdown", (exports.as_markdown, "md"), ["md"])
FORMATS.add("json", (exports.as_json, "json"))
# All that a player's chart can say of an NPC is its word.
_BY_WORD = {"unhurt": 1.0, "intact": 1.0, "lightly hurt": 0.75, "badly hurt": 0.25}


def _vigour(mark: Mark, view: View) -> float:
    if view.knows(mark.who) or mark.status != "up":
        return mark.vigour
    return 1.0 if mark.health.endswith("strong") else _BY_WORD.get(mark.health, 0.5)


def _chapter(name: str | None, landed: str, entries: Sequence[log.Entry], reader: View) -> Chapter:
    passages: list[Passage] = []
    lines: dict[int, Lifeline] = {}
    steps = [(entry.id, entry.record.trace) for entry in entries if entry.undone_by is None]
    traces = timeline.standing(steps)
    replacing = [(entry, trace) for entry, trace in steps if trace.replaces]
    for entry in entries:
        for mark, view in recap.seen_marks(traces.get(entry.id, Trace()), reader):
            line = lines.setdefault(mark.who.id, Lifeline(mark.who.name, mark.who.npc))
            line.name, line.health = mark.who.name, mark.health
            if not line.points or line.points[-1][1] != _vigour(mark, view):
                line.points.append((len(passages), _vigour(mark, view)))
        if cards := notes.cards(entry, reader):
            record, undone = entry.record, entry.undone_by is not None
            fates = fates_of(entry, cards, replacing)
            passages.append(Passage(entry.at, record.by, record.command, undone, cards, fates))
    ranked = tuple(sorted(lines.values(), key=lambda line: line.npc))
    told = recap.card(name, list(traces.values()), reader, landed=landed) if name else None
    return Chapter(name or "Between fights", tuple(passages), ranked, told)


def _chapters(
    entries: Sequence[log.Entry], names: Mapping[int, str], systems: Mapping[int, str], view: View
) -> Iterator[Chapter]:
    """A fight stays in one piece, whatever else went on meanwhile."""
    starts: dict[int, int] = {}
    ordered = sorted(
        entries, key=lambda e: starts.setdefault(e.encounter, e.id) if e.encounter else e.id
    )
    for fight, run in groupby(ordered, key=lambda entry: entry.encounter or 0):
        landed = game_of(systems[fight]).landed if fight in systems else ""
        if (chapter := _chapter(names.get(fight), landed, list(run), view)).passages:
            yield chapter


async def of_log(scene: Scene, kind: str) -> Reply:
    campaign, (write, suffix) = access.campaign_of(scene), FORMATS.find(kind)
    reader = await readers.reader(scene)
    rows = await log.everything(scene.sql, campaign.id, reader.view, reader.places)
    names = await fight_names(scene, reader)
    systems = await encounters.systems(scene.sql, campaign.id)

    def build() -> tuple[File, ...]:
        chapters = list(_chapters([log.read(row) for row in rows], names, systems, reader.view))
        return exports.files(write, suffix, campaign.name, chapters)

    whose = "It holds the GM's secrets." if scene.gm else "It holds what you have seen."
    card = Card(title=f"The log of {campaign.name}", lines=(whose,))
    return Reply(private=(card,), files=await asyncio.to_thread(build))


async def of_campaign(scene: Scene) -> Reply:
    access.check_gm(scene, "export the campaign")
    campaign = access.campaign_of(scene)
    rows = await custody.rows(scene.sql, campaign.id)
    places, user = (await readers.reader(scene)).places, scene.call.user
    rows["log"] = [
        row
        for row in rows["log"]
        if not row["before_campaign"]
        or row["user"] == user
        or (row["for_table"] and row["place"] in places)
    ]
    items = await shelf.everything(scene)

    def build() -> tuple[File, ...]:
        data = exports.files_of_lines(campaign.name, "jsonl", list(custody.as_json_lines(rows)))
        sheets = [text for item in items for text in shelf.exported(item)]
        return data + exports.files_of_lines(f"{campaign.name} sheets", "txt", sheets)

    card = Card(title=f"All of {campaign.name}", lines=("It holds secrets, and players' ids.",))
    return Reply(private=(card,), files=await asyncio.to_thread(build))
