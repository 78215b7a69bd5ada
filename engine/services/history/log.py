"""Reading the campaign log."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence
from sqlite3 import Row

from engine.core import mentions, timeline
from engine.core.cards import (
    BOLD,
    ICON,
    Button,
    Card,
    Menu,
    Option,
    Section,
    bold,
    struck,
    timestamp,
)
from engine.core.chronicle import Fate
from engine.core.commands import Note
from engine.core.errors import RuleError, Stale
from engine.core.fighters import View
from engine.core.names import Names, key
from engine.core.text import dotted, plural, quote, some_of
from engine.core.trace import Trace
from engine.fight import counters
from engine.render.exports import FATES, lines_of
from engine.services import access
from engine.services.history import notes, readers, recap
from engine.services.history.readers import Reader
from engine.services.library import characters
from engine.store import encounters, log
from engine.systems import game_of
from engine.table import CommandContext, Outcome

PAGE = 15
PAGE_LINES = 120
_PAGE_LETTERS = 5000
_MOST_WORDS = 20
_NOTES_SEARCHED = 200
_WORD = re.compile(r"[^\W_]+")


async def fights(scene: CommandContext, reader: Reader | None = None) -> dict[int, str]:
    """Label the fights that the caller may know of, newest first. Numbers tell namesakes apart."""
    names = await fight_names(scene, reader or await readers.reader(scene))
    return dict(reversed([(i, f"{n}. {name}") for n, (i, name) in enumerate(names.items(), 1)]))


async def fight_names(scene: CommandContext, reader: Reader) -> dict[int, str]:
    """Name the fights that the reader may know of, oldest first."""
    if scene.campaign is None:
        return {}
    names = await encounters.names(scene.sql, scene.campaign.id)
    places = await log.places_of_fights(scene.sql, scene.campaign.id)
    return {fight: name for fight, name in names.items() if reader.saw(places.get(fight, 0))}


def find_fight(known: Mapping[int, str], typed: str) -> int:
    for fight, label in known.items():
        if typed.lower() in label.lower().split(". ", 1):
            return fight
    names: Names[int] = Names("fight called", any_word=True)
    for fight, label in known.items():
        names.add(label, fight)
    return names.find(typed)


def fates_of(
    entry: log.Entry, cards: Sequence[Card], replacing: Sequence[tuple[int, Trace]]
) -> tuple[Fate, ...]:
    """Tell for each card whether a later reroll or Fix replaced it."""
    first = bisect(replacing, entry.id, key=lambda each: each[0])
    later = replacing[first : first + log.REPLACEMENTS] if entry.undone_by is None else []
    return tuple(timeline.fate(card, entry.id, entry.record.trace, later) for card in cards)


async def _fitting(
    scene: CommandContext, found: Sequence[Row], view: View, words: Sequence[str] = ()
) -> tuple[list[log.Entry], list[Section]]:
    """Read only the rows that fit on a page, since one can hold a round of 200 fighters."""
    entries, sections = list[log.Entry](), list[Section]()
    for row in found[:PAGE]:
        lines = [line for section in sections for line in section.lines]
        if len(lines) >= PAGE_LINES or sum(map(len, lines)) >= _PAGE_LETTERS:
            break
        entries.append(entry := log.read(row))
        replacing = await log.replacements(scene.sql, entry.encounter, entry.id)
        sections.append(_section(entry, view, words, replacing))
    return entries, sections


async def page(scene: CommandContext, before: int | None, fight: int | str | None = None) -> Card:
    """Make a page of the log. `fight` is an encounter's id, or its name as typed."""
    reader = await readers.reader(scene)
    known = await fights(scene, reader)
    if isinstance(fight, str):
        fight = find_fight(known, fight)
    campaign, view = scene.campaign.id if scene.campaign else None, reader.view
    found = await log.page_rows(
        scene.sql, scene.call, campaign, view, before or log.NEWEST, PAGE + 1, fight, reader.places
    )
    shown, sections = await _fitting(scene, found, view)
    last = shown[-1].id if found[len(shown) :] else 0
    older = Button(label="Older", verb="log", ticket=last, argument=str(fight or ""))
    options = tuple(Option(label=label, value=str(i)) for i, label in known.items())
    menus = [Menu(prompt="Read one fight", verb="log", ticket=0, options=options)]
    return Card(
        title=known.get(fight or 0, "Campaign log"),
        lines=some_of(not sections and "Nothing yet."),
        sections=tuple(reversed(sections)),
        buttons=(older,) if last else (),
        menus=(*(menus if len(options) > 1 else ()), *notes.menu(scene, shown)),
    )


def _words(text: str) -> list[str]:
    words = _WORD.findall(mentions.as_words(mentions.marked(text)))
    if not 0 < len(words) <= _MOST_WORDS:
        raise RuleError(f"Search for 1 to {_MOST_WORDS} words or numbers, like a name.")
    return words


async def search(scene: CommandContext, text: str) -> Card:
    campaign, words = access.campaign_of(scene).id, _words(text)
    reader = await readers.reader(scene)
    found = await log.search_rows(scene.sql, campaign, reader.view, words, PAGE + 1, reader.places)
    shown, sections = await _fitting(scene, found, reader.view, words)
    more = bool(found[len(sections) :]) and "These are the newest. Add a word to find older ones."
    return Card(
        title=f"Search: {quote(text)}",
        lines=some_of(not found and "Nothing in the log has those words.", more),
        sections=tuple(sections),
        menus=notes.menu(scene, shown),
    )


async def deletable_notes(scene: CommandContext, text: str) -> list[log.Entry]:
    """Return the newest notes that have these words, and that the caller may delete."""
    author = "" if scene.gm or text else scene.call.user_name
    words = [*_WORD.findall(notes.title(author)), *(_words(text) if text else ())]
    reader = await readers.reader(scene)
    if scene.campaign:
        found = await log.search(
            scene.sql, scene.campaign.id, reader.view, words, _NOTES_SEARCHED, reader.places
        )
        return [entry for entry in found if notes.may_delete(scene, entry)]
    found = await log.page(scene.sql, scene.call, None, reader.view, log.NEWEST, _NOTES_SEARCHED)
    starts = [(key(word),) for word in (_words(text) if text else ())]
    own = (entry for entry in found if notes.may_delete(scene, entry))
    return [each for each in own if all(_has_a_word(notes.text_of(each), s) for s in starts)]


async def recap_of(scene: CommandContext, typed: str) -> Card:
    """Recap the fight that is named, or else this channel's last, or else the campaign's."""
    if not (known := await fights(scene)):
        raise RuleError("There has been no fight yet. A GM opens one with `/init start`.")
    here = scene.latest.id if scene.latest and scene.latest.id in known else next(iter(known))
    fight = find_fight(known, typed) if typed else here
    name, view = known[fight].partition(". ")[2], View(scene.call.user, gm=scene.gm)
    systems = await encounters.systems(scene.sql, access.campaign_of(scene).id)
    traces = await log.traces(scene.sql, fight)
    card = recap.card(name, traces, view, landed=game_of(systems[fight]).landed)
    if fight != here:
        return card
    return card.but(lines=(*card.lines, *counters.lines(await characters.present(scene))))


async def note(scene: CommandContext, command: Note) -> Outcome:
    return await notes.write(scene, command)


def _section(
    entry: log.Entry, view: View, words: Sequence[str], replacing: Sequence[tuple[int, Trace]]
) -> Section:
    """Show an entry, with the words that were searched for in bold."""
    cards = notes.cards(entry, view) or (Card(title=f"/{entry.record.command}"),)
    cards = tuple(map(_as_it_stands, cards, fates_of(entry, cards, replacing)))
    lines = [line for card in cards for line in (bold(card.title), *lines_of(card))][1:]
    lines = [line.replace(ICON, "") for line in lines]  # The log shows dice as Unicode.
    starts = tuple(filter(None, map(key, words)))
    if left_out := max(0, len(lines) - PAGE_LINES):
        wanted = sorted(range(len(lines)), key=lambda n: not _has_a_word(lines[n], starts))
        lines = [lines[n] for n in sorted(wanted[:PAGE_LINES])]
    undone = entry.undone_by is not None and f"↩️ undone by {entry.undone_by}"
    return Section(
        title=cards[0].title,
        lines=(
            dotted(timestamp(entry.at), entry.record.by, undone),
            *(_stressed(line, starts) for line in lines),
            *some_of(left_out > 0 and f"… and {plural(left_out, 'more line')}"),
        ),
    )


def _as_it_stands(card: Card, fate: Fate) -> Card:
    if fate == "stands":
        return card
    shown = struck if fate == "replaced" else str
    return Card(title=shown(card.title), lines=(*map(shown, lines_of(card)), FATES[fate]))


def _has_a_word(line: str, starts: tuple[str, ...]) -> bool:
    return any(key(word).startswith(starts) for word in _WORD.findall(mentions.as_words(line)))


def _stressed(line: str, starts: tuple[str, ...]) -> str:
    """Put the matches in bold, if the line is long and has no marks of its own."""
    if not starts or len(line) < 200 or BOLD in line or "`" in line:
        return line

    def stress(found: re.Match[str]) -> str:
        matches = not found["kind"] and key(found[0]).startswith(starts)
        return bold(found[0]) if matches else found[0]

    return re.sub(f"{mentions.MARK.pattern}|{_WORD.pattern}", stress, line)


async def details(scene: CommandContext, entry_id: int) -> tuple[Card, ...]:
    access.check_gm(scene, "see an NPC's dice and numbers")
    entry = await log.get(scene.sql, entry_id)
    if entry is None or entry.campaign != access.campaign_of(scene).id:
        raise Stale("That result is not in this campaign's log.")
    stale = entry.undone_by is not None or await log.was_fixed(scene.sql, entry)
    cards = entry.cards(View(gm=True))
    if stale:
        cards = (Card(title="⚠️ This result has since been fixed or undone"), *cards)
    elif entry.encounter:
        replacing = await log.replacements(scene.sql, entry.encounter, entry.id)
        cards = tuple(map(_as_it_stands, cards, fates_of(entry, cards, replacing)))
    return (*cards, *_as_given(entry))


def _as_given(entry: log.Entry) -> tuple[Card, ...]:
    """Show the options, and every face in the order in which it fell."""
    record = entry.record
    options = (item for play in record.plays[:1] for item in play.options.items())
    given = (f"{'as' if name == 'actor' else name}: {value}" for name, value in options)
    throws = [f"d{throw.sides}: {' '.join(map(str, throw.faces))}" for throw in record.dice]
    lines = some_of(dotted(*given), *throws[:PAGE], bool(throws[PAGE:]) and "…")
    return (Card(title=f"/{record.command}, by {record.by}", lines=lines),) if throws else ()
