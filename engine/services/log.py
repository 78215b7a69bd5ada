"""Reading the campaign log, and notes in it."""

import re
from collections.abc import Mapping, Sequence

from engine.core.cards import Button, Card, Menu, Option, Section, bold, timestamp
from engine.core.commands import Note
from engine.core.errors import RuleError, Stale
from engine.core.fighters import View
from engine.core.names import Names
from engine.core.text import dotted, quote, some_of
from engine.render.exports import lines_of
from engine.services import access, recap
from engine.services.events import Announced
from engine.store import encounters, log
from engine.table import Outcome, Scene

PAGE = 15
PAGE_LINES = 120
_MOST_WORDS = 20


async def fights(scene: Scene) -> dict[int, str]:
    """Newest first, and numbered within the campaign, since names repeat."""
    names = await encounters.names(scene.sql, scene.campaign.id) if scene.campaign else {}
    return dict(reversed([(i, f"{n}. {name}") for n, (i, name) in enumerate(names.items(), 1)]))


def find_fight(known: Mapping[int, str], typed: str) -> int:
    for fight, label in known.items():
        if typed.lower() in label.lower().split(". ", 1):
            return fight
    names: Names[int] = Names("fight called", any_word=True)
    for fight, label in known.items():
        names.add(label, fight)
    return names.find(typed)


def _fitting(found: Sequence[log.Entry], view: View) -> list[Section]:
    sections: list[Section] = []
    for entry in found[:PAGE]:
        if sum(len(section.lines) for section in sections) >= PAGE_LINES:
            break
        sections.append(_section(entry, view))
    return sections


async def page(scene: Scene, before: int | None, fight: int | None = None) -> Card:
    view, known = View(scene.call.user, gm=scene.gm), await fights(scene)
    campaign = scene.campaign.id if scene.campaign else None
    found = await log.page(
        scene.sql, scene.call, campaign, view, before or log.NEWEST, PAGE + 1, fight
    )
    shown = len(sections := _fitting(found, view))
    last = found[shown - 1].id if found[shown:] else 0
    older = Button(label="Older", verb="log", ticket=last, argument=str(fight or ""))
    options = tuple(Option(label=label, value=str(i)) for i, label in known.items())
    menu = Menu(prompt="Read one fight", verb="log", ticket=0, options=options)
    return Card(
        title=known.get(fight or 0, "Campaign log"),
        lines=some_of(not sections and "Nothing yet."),
        sections=tuple(reversed(sections)),
        buttons=(older,) if last else (),
        menus=(menu,) if options[1:] else (),
    )


async def search(scene: Scene, text: str) -> Card:
    view, words = View(scene.call.user, gm=scene.gm), re.findall(r"[^\W_]+", text)
    if not 0 < len(words) <= _MOST_WORDS:
        raise RuleError(f"Search for 1 to {_MOST_WORDS} words or numbers, like a name.")
    found = await log.search(scene.sql, access.campaign_of(scene).id, view, words, PAGE + 1)
    sections = _fitting(found, view)
    more = bool(found[len(sections) :]) and "These are the newest. Add a word to find older ones."
    return Card(
        title=f"Search: {quote(text)}",
        lines=some_of(not found and "Nothing in the log has those words.", more),
        sections=tuple(sections),
    )


async def recap_of(scene: Scene, typed: str) -> Card:
    """Unless one is named, this channel's last fight, or else the campaign's."""
    if not (known := await fights(scene)):
        raise RuleError("There has been no fight yet. A GM opens one with `/init start`.")
    here = scene.latest.id if scene.latest and scene.latest.id in known else next(iter(known))
    fight = find_fight(known, typed) if typed else here
    _, encounter = await encounters.stamped(scene.sql, fight)
    view = encounter.view(scene.call.user, gm=scene.gm)
    return recap.card(encounter.name, await log.traces(scene.sql, fight), view)


async def note(scene: Scene, command: Note) -> Outcome:
    if not command.text:
        raise RuleError("The note is empty. Write it as `text`.")
    event = Announced(
        user=scene.call.user,
        private=command.private,
        title=f"Note by {scene.call.user_name}",
        lines=tuple(command.text.splitlines()),
    )
    return Outcome(scene.campaign, [event], after=scene.fight, discreet=command.private)


def _section(entry: log.Entry, view: View) -> Section:
    cards = entry.cards(view) or (Card(title=f"/{entry.record.command}"),)
    lines = [line for card in cards for line in (bold(card.title), *lines_of(card))]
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
    stale = entry.undone_by is not None or await log.was_fixed(scene.sql, entry)
    warning = [Card(title="⚠️ This result has since been fixed or undone")] * stale
    return (*warning, *entry.cards(View(gm=True)), *_as_given(entry))


def _as_given(entry: log.Entry) -> tuple[Card, ...]:
    """The options, and every face in the order in which it fell."""
    record = entry.record
    options = (item for play in record.plays[:1] for item in play.options.items())
    given = (f"{'as' if name == 'actor' else name}: {value}" for name, value in options)
    throws = [f"d{throw.sides}: {' '.join(map(str, throw.faces))}" for throw in record.dice]
    lines = some_of(dotted(*given), *throws[:PAGE], bool(throws[PAGE:]) and "…")
    return (Card(title=f"/{record.command}, by {record.by}", lines=lines),) if throws else ()
