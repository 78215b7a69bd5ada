"""Reading the campaign log."""

from engine.core.cards import Button, Card, bold, timestamp, user_link
from engine.core.errors import Stale
from engine.core.fighters import View
from engine.core.text import dotted
from engine.services import access
from engine.store import log
from engine.table import Scene

PAGE = 15
LINES_AN_ENTRY = 24


async def page(scene: Scene, before: int | None) -> Card:
    view = View(scene.call.user, gm=scene.gm)
    campaign = scene.campaign.id if scene.campaign else None
    found = await log.page(scene.sql, scene.call, campaign, view, before or log.NEWEST, PAGE + 1)
    entries = found[:PAGE]
    older = [Button(label="Older", verb="log", ticket=entries[-1].id) for _ in found[PAGE:]]
    lines = [line for entry in reversed(entries) for line in _lines(entry, view)]
    return Card(title="Campaign log", lines=tuple(lines or ["Nothing yet."]), buttons=tuple(older))


def _lines(entry: log.Entry, view: View) -> list[str]:
    undone = entry.undone_by is not None and f"↩️ undone by {user_link(entry.undone_by)}"
    lines = []
    for card in entry.cards(view):
        lines += [bold(card.title), *card.lines]
        for section in card.sections:
            lines += [bold(section.title), *section.lines]
    if len(lines) > LINES_AN_ENTRY:
        lines[LINES_AN_ENTRY:] = [f"… and {len(lines) - LINES_AN_ENTRY} more lines"]
    return [dotted(timestamp(entry.at), user_link(entry.user), undone), *lines, ""]


async def details(scene: Scene, entry_id: int) -> tuple[Card, ...]:
    access.check_gm(scene, "see an NPC's dice and numbers")
    entry = await log.get(scene.sql, entry_id)
    if entry is None or entry.campaign != access.campaign_of(scene).id:
        raise Stale("That result is not in this campaign's log.")
    return entry.cards(View(gm=True))
