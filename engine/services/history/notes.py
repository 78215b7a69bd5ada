"""Notes in the log: writing one, and who may delete it."""

from collections.abc import Iterable

from engine.core import mentions
from engine.core.cards import END, Card, Menu, Option
from engine.core.commands import Note
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.fighters import View
from engine.core.text import shorten
from engine.services.events import Announced
from engine.store import log
from engine.table import CommandContext, Outcome

_MOST_NAMED = 20


def title(author: str) -> str:
    return f"Note by {author}"


async def write(scene: CommandContext, command: Note) -> Outcome:
    if not command.text:
        raise RuleError("The note is empty. Write it as `text`.")
    mentioned = mentions.ids_in(command.text)[:_MOST_NAMED]
    names = {each: await _name(scene, each) for each in mentioned}
    event = Announced(
        user=scene.call.user,
        private=command.private,
        title=title(scene.call.user_name),
        lines=tuple(mentions.marked(command.text, names.get).splitlines()),
    )
    return Outcome(scene.campaign, [event], after=scene.fight, discreet=command.private)


async def _name(scene: CommandContext, mentioned: int) -> str | None:
    """Find a mentioned user's name, from Discord or else from the log."""
    call = scene.call
    if mentioned == call.user:
        return call.user_name
    if (name := call.server.name_of(mentioned)) or scene.campaign is None:
        return name
    return await log.last_name(scene.sql, scene.campaign.id, call.place, mentioned)


def may_delete(scene: CommandContext, entry: log.Entry) -> bool:
    """Allow the author or a GM, but no GM for a private note from before the campaign."""
    for_gms = bool(entry.record.table) or not entry.before_campaign
    allowed = entry.user == scene.call.user or (scene.gm and for_gms)
    return entry.record.command == Note.slash and allowed


def cards(entry: log.Entry, view: View) -> tuple[Card, ...]:
    """Return any entry's cards. An old note still holds its mentions as they were typed."""
    told = entry.cards(view)
    if entry.record.command != Note.slash or any(END in line for c in told for line in c.lines):
        return told
    return tuple(card.but(lines=tuple(map(mentions.marked, card.lines))) for card in told)


def text_of(entry: log.Entry) -> str:
    [card] = cards(entry, View(entry.user))
    return mentions.as_words(" ".join(card.lines))


def menu(scene: CommandContext, entries: Iterable[log.Entry]) -> tuple[Menu, ...]:
    """Offer to delete those of these entries that the caller may."""
    options = tuple(
        Option(
            label=shorten(text_of(entry), 90),
            value=str(entry.id),
            about=f"{entry.record.by}, {mentions.when(entry.at)}",
        )
        for entry in entries
        if may_delete(scene, entry)
    )
    offer = Menu(prompt="Delete a note…", verb="unnote", ticket=0, options=options)
    return (offer,) if options else ()


async def to_delete(scene: CommandContext, entry_id: int) -> log.Entry:
    """Return the note, or refuse."""
    entry = await log.get(scene.sql, entry_id)
    if entry is None or entry.campaign != (scene.campaign and scene.campaign.id):
        raise Stale("That note is deleted already, or belongs to another campaign.")
    if not may_delete(scene, entry):
        raise NotAllowed("Only its author or a GM can delete a note.")
    return entry
