"""`/character import`: a preview, and its Save button."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine import sheets
from engine.core.cards import Button, Card, Form, Input, Section
from engine.core.commands import SaveImport
from engine.core.errors import RuleError, Stale
from engine.core.fighters import Fighter
from engine.core.names import Names, key, valid_name
from engine.core.text import listing, plural, some_of
from engine.services import access
from engine.services.library import characters, lookup
from engine.services.library.saving import is_npc, keep_character, keep_npcs, namesake
from engine.sheets import Imported
from engine.store import documents, library
from engine.store.library import Member, Pending
from engine.systems import find_system, game_of, presets
from engine.table import CommandContext, Outcome

_WARNINGS = 25
PASTE = Form(
    title="Import a character",
    verb="import",
    ticket=0,
    inputs=(
        Input(name="text", label="Stat block", required=True),
        Input(name="name", label="Name", about="If the block has none"),
    ),
)


async def understand(
    scene: CommandContext, raw: bytes, name: str | None, system: str | None, npc: bool | None
) -> tuple[Pending, Card]:
    """Read an import and preview it. `name` picks one of a list, or renames a single sheet."""
    access.campaign_of(scene)
    wanted = game_of(find_system(system)).key if system else None
    in_play = game_of(characters.system_of(scene))
    found = await asyncio.to_thread(sheets.read, raw, wanted, likely=in_play.key)
    if name and len(found) > 1:
        found = [Names.of("entry called", ((i.fighter.name, i) for i in found)).find(name)]
    elif name:
        found = [replace(found[0], fighter=found[0].fighter.but(name=valid_name(name)))]
    elif len(found) == 1 and not found[0].named:
        raise RuleError("That sheet has no name. Import it again with a `name`.")
    first, game = found[0], game_of(found[0].game)
    known = None if len(found) > 1 else await namesake(scene, game, first.fighter.name)
    npc = is_npc(scene, npc, played=known is not None)
    if len(found) > 1 and not npc:
        names = listing((each.fighter.name for each in found), "or")
        raise RuleError(f"That holds {len(found)} characters. Pick one with `name`: {names}.")
    found = _named_apart(found)
    kept = {(o.game.key, key(o.name)) for o in await lookup.opponents(scene)} if npc else set()
    replaced = [i.fighter.name for i in found if (i.game, key(i.fighter.name)) in kept]
    notes = some_of(
        f"It will be {'kept for the GM, unseen' if npc else 'a player character'}.",
        bool(known) and not npc and f"It updates {first.fighter.name}, whose wounds are kept.",
        bool(replaced) and f"It replaces the saved {listing(replaced)}.",
        game is not in_play and f"⚠️ This channel plays {presets()[in_play.key].title} now.",
    )
    packed = await asyncio.to_thread(lambda: [(i.game, documents.pack(i.fighter)) for i in found])
    return Pending(npc=npc, sheets=(), fighters=tuple(packed)), preview(found, notes, npc=npc)


def _named_apart(found: Sequence[Imported]) -> list[Imported]:
    """Number the namesakes in one file, which would otherwise overwrite each other."""
    seen, apart = Counter[str](), []
    for each in found:
        seen[name := key(each.fighter.name)] += 1
        numbered = each.fighter.but(name=f"{each.fighter.name[:70]} ({seen[name]})")
        apart.append(replace(each, fighter=numbered) if seen[name] > 1 else each)
    return apart


def preview(
    found: Sequence[Imported], notes: Sequence[str] = (), *, npc: bool | None = None
) -> Card:
    """Show what was read. Where `npc` is not known, the sheet's own type decides."""
    first, game = found[0], game_of(found[0].game)
    warnings = [
        f"{i.fighter.name}: {w}" if len(found) > 1 else w for i in found for w in i.warnings
    ]
    if more := len(warnings[_WARNINGS:]):
        warnings[_WARNINGS:] = [f"and {more} more"]
    if len(found) > 1:
        title = plural(len(found), "character")
        read: tuple[str, ...] = (listing((each.fighter.name for each in found), most=40),)
    else:
        title = first.fighter.name
        if npc is None:
            npc = game.sheet_facts(first.fighter).get("type") != "character"
        # Any owner will do: it only marks the sheet as a player's.
        fighter = first.fighter if npc else first.fighter.but(owner=0)
        hurt = game.monitor(fighter) if fighter.harm else ()
        read = (*game.sheet_lines(fighter), *hurt)
    sections = {
        "Understood": read,
        "Assumed": some_of(len(found) == 1 and "; ".join(first.assumed)),
        "⚠️ Skipped, or to check": tuple(warnings),
    }
    return Card(
        title=f"{title} · {presets()[game.key].title}",
        lines=tuple(notes),
        sections=tuple(Section(title=t, lines=lines) for t, lines in sections.items() if lines),
    )


def offering(card: Card, ticket: int) -> Card:
    button = Button(label="Save", verb="save", ticket=ticket, primary=True)
    return card.but(footer="Nothing is saved until you press Save.", buttons=(button,))


async def save_import(scene: CommandContext, command: SaveImport) -> Outcome:
    campaign = access.campaign_of(scene)
    if not (pending := await library.take(scene.sql, campaign.id, scene.call.user, command.ticket)):
        raise Stale("That import is saved already, or a newer one has replaced it.")
    found = await asyncio.to_thread(_fighters, pending)
    if not pending.npc:
        return await keep_character(scene, game_of(found[0][0]), found[0][1])
    return await keep_npcs(scene, [(game, Member.of(f.name, f.sheet)) for game, f in found])


def _fighters(pending: Pending) -> list[tuple[str, Fighter]]:
    read = (each for text in pending.sheets for each in sheets.read(text.encode("utf-8-sig")))
    return [
        *((each.game, each.fighter) for each in read),
        *((g, documents.unpack(game_of(g).fighter_type, doc)) for g, doc in pending.fighters),
    ]
