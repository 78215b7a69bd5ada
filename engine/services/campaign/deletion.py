"""Deleting for good: each asks first, and is done by the button that it shows."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from engine.core.cards import Button, Card, Section
from engine.core.errors import RuleError, Stale
from engine.core.text import listing, shorten
from engine.services import access
from engine.services.campaign import settings
from engine.services.history import log, notes
from engine.services.library import lookup
from engine.services.library.lookup import Item, SavedCharacter
from engine.store import characters, erasures, library
from engine.table import CommandContext, Table

Progress = Callable[[str], Awaitable[None]]
_PROGRESS_EVERY = 3.0
_GOES = (
    "Your characters' sheets, here, in the log and in past fights",
    "Your Discord id, also where a note mentions you",
    'Your name on commands, notes and undos, which become "A player"',
    "The GM's undo of any step up to the last that involved you",
)
_STAYS = (
    "Your characters' names, even one that is your own, and the results that they were part of",
    "The text of notes, yours too: `/log delete` removes one, and only a GM can afterwards",
    "The lines that you gave your characters with `say`",
    "A sheet as someone else wrote it, before the character was handed to you",
    "Messages in Discord, files that were exported, and the host's backups until they expire",
)


def _asking(title: str, what: str, ticket: int, kind: str) -> Card:
    button = Button(label="Delete for good", verb="erase", ticket=ticket, argument=kind)
    return Card(title=title, lines=(what, "This cannot be undone."), tone="harm", buttons=(button,))


def _check_at_rest(item: Item) -> None:
    if isinstance(item, SavedCharacter) and item.character.fighting_in:
        raise RuleError(f"{item.name} is in a fight. A GM must end it, or `/init remove` them.")


async def _own(scene: CommandContext) -> list[SavedCharacter]:
    access.campaign_of(scene)
    if scene.gm:
        raise RuleError("A campaign needs its GMs' ids. Step down with `/campaign gm` first.")
    own = [
        each
        for each in await lookup.saved_characters(scene)
        if each.fighter.owner == scene.call.user
    ]
    for each in own:
        _check_at_rest(each)
    return own


async def _check_campaign(scene: CommandContext) -> None:
    if not scene.call.manager:
        access.check_gm(scene, "delete the campaign, as can a server manager")
    await settings.require_no_open_fight(scene)


async def ask_sheet(scene: CommandContext, name: str) -> Card:
    _check_at_rest(item := await lookup.find(scene, name, "delete"))
    what = "`/character export` makes a copy first."
    if staying := [
        each.name for each in await _companions(scene, item) if not each.fighter.summoned
    ]:
        what += f" Their companions stay, as characters of their own: {listing(staying)}."
    return _asking(f"Delete {item.name}?", what, *item.place)


async def _companions(scene: CommandContext, item: Item) -> list[SavedCharacter]:
    if not isinstance(item, SavedCharacter):
        return []
    await lookup.check_companions_at_hand(scene, item)
    return await lookup.companions(scene, item)


async def _delete_character(scene: CommandContext, item: SavedCharacter) -> None:
    """Delete a character with their spirits. Other companions become characters of their own."""
    companions = [each.character for each in await _companions(scene, item)]
    spirits = [each.id for each in companions if each.fighter.summoned]
    freed = [
        replace(c, fighter=c.fighter.but(master="")) for c in companions if c.id not in spirits
    ]
    await characters.save(
        scene.sql, scene.call.guild, access.campaign_of(scene).id, item.game, freed
    )
    await characters.delete(scene.sql, [item.character.id, *spirits])


async def ask_player(scene: CommandContext) -> Card:
    names = listing(each.name for each in await _own(scene)) or "none"
    what, campaign = f"Your characters are deleted: {names}.", access.campaign_of(scene).id
    sections = (Section(title="What goes", lines=_GOES), Section(title="What stays", lines=_STAYS))
    return _asking("Forget you in this campaign?", what, campaign, "player").but(sections=sections)


async def ask_note(scene: CommandContext, which: int | str) -> Card:
    """Ask about the note with that id or those words, or offer a choice if several have them."""
    if isinstance(which, int):
        found = [await notes.to_delete(scene, which)]
    elif not (found := await log.deletable_notes(scene, which)):
        whose = "" if scene.gm else " of yours"
        raise RuleError(
            f"No note{whose} has those words." if which else f"There is no note{whose}."
        )
    if len(found) > 1:
        return Card(title="Delete which note?", menus=notes.menu(scene, found))
    title, text = f"Delete the note by {found[0].record.by}?", shorten(notes.text_of(found[0]), 300)
    return _asking(title, text, found[0].id, "note")


async def ask_campaign(scene: CommandContext) -> Card:
    await _check_campaign(scene)
    campaign = access.campaign_of(scene)
    what = "Every character, NPC, fight and log entry goes. `/campaign export` makes a copy first."
    return _asking(f"Delete {campaign.name}?", what, campaign.id, "campaign")


async def begin(scene: CommandContext, ticket: int, kind: str) -> Card:
    """Make the deletion certain, and return what to say once `finish` has seen it through."""
    if kind == "note":
        await erasures.begin_entry(scene.sql, (await notes.to_delete(scene, ticket)).id)
        stays = "If it was posted in a channel, a moderator can delete that message."
        return Card(title="The note is deleted from the log", lines=(stays,))
    if kind not in ("campaign", "player"):
        _check_at_rest(item := await lookup.at(scene, ticket, kind))
        if isinstance(item, SavedCharacter):
            await _delete_character(scene, item)
        else:
            await library.delete(scene.sql, ticket)
        return Card(title=f"{item.name} is deleted")
    if scene.campaign is None or scene.campaign.id != ticket:
        raise Stale("That campaign is gone, or is no longer this channel's.")
    if kind == "player":
        own = [each.character.id for each in await _own(scene)]
        await erasures.begin_player(scene.sql, ticket, scene.call.user, own)
        title = "Your characters and your id are gone from this campaign"
        return Card(title=title, sections=(Section(title="What stays", lines=_STAYS),))
    await _check_campaign(scene)
    await erasures.begin_campaign(scene.sql, ticket)
    return Card(title=f"{scene.campaign.name} is deleted")


async def finish(table: Table, erasure_id: int, progress: Progress | None = None) -> None:
    """Work an erasure off in batches, between which other commands take their turn."""
    told = table.clock()
    while True:
        async with table.database.transaction() as sql:
            left = await erasures.advance(sql, erasure_id)
            table.changed_elsewhere()
        if left is None:
            return
        if progress and table.clock() - told >= _PROGRESS_EVERY:
            await progress(f"Erasing: {left.entries_done:,} log entries so far…")
            told = table.clock()


async def erase(scene: CommandContext, ticket: int, kind: str) -> Card:
    """Begin and finish a deletion in the scene's one transaction."""
    card = await begin(scene, ticket, kind)
    await erasures.finish_all(scene.sql)
    return card
