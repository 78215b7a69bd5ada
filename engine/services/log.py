"""Reading the campaign log."""

from engine.core.cards import Button, Card, Section, bold, timestamp
from engine.core.errors import Stale
from engine.core.fighters import View
from engine.core.text import dotted, some_of
from engine.services import access
from engine.store import log
from engine.table import Scene

PAGE = 15
PAGE_LINES = 120


async def page(scene: Scene, before: int | None) -> Card:
    view = View(scene.call.user, gm=scene.gm)
    campaign = scene.campaign.id if scene.campaign else None
    found = await log.page(scene.sql, scene.call, campaign, view, before or log.NEWEST, PAGE + 1)
    sections: list[Section] = []
    for entry in found[:PAGE]:
        if sum(len(section.lines) for section in sections) >= PAGE_LINES:
            break
        sections.append(_section(entry, view))
    shown = len(sections)
    older = [Button(label="Older", verb="log", ticket=found[shown - 1].id)] if found[shown:] else []
    return Card(
        title="Campaign log",
        lines=some_of(not sections and "Nothing yet."),
        sections=tuple(reversed(sections)),
        buttons=tuple(older),
    )


def _section(entry: log.Entry, view: View) -> Section:
    cards = entry.cards(view) or (Card(title=f"/{entry.record.command}"),)
    lines = []
    for card in cards:
        lines += [bold(card.title), *card.lines]
        for section in card.sections:
            lines += [bold(section.title), *section.lines]
    if len(lines) > PAGE_LINES:
        lines[PAGE_LINES:] = [f"… and {len(lines) - PAGE_LINES} more lines"]
    undone = entry.undone_by is not None and f"↩️ undone by {entry.undone_by}"
    stamp = dotted(timestamp(entry.at), entry.record.by, undone)
    return Section(title=cards[0].title, lines=(stamp, *lines[1:]))


async def details(scene: Scene, entry_id: int) -> tuple[Card, ...]:
    access.check_gm(scene, "see an NPC's dice and numbers")
    entry = await log.get(scene.sql, entry_id)
    if entry is None or entry.campaign != access.campaign_of(scene).id:
        raise Stale("That result is not in this campaign's log.")
    return entry.cards(View(gm=True))
