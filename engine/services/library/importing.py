"""`/character import`: a preview, and its Save button."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine import sheets
from engine.core.cards import Button, Card, File, Form, Input, Option, Section
from engine.core.commands import SaveImport
from engine.core.errors import RuleError, Stale
from engine.core.fighters import Fighter
from engine.core.limits import MAX_FIGHTERS, MAX_TEXT
from engine.core.names import Names, key, valid_name
from engine.core.text import listing, plural, some_of
from engine.fight import counters
from engine.services import access
from engine.services.library import characters, lookup, previews
from engine.services.library.saving import is_npc, keep_character, namesake, replaced, save_entries
from engine.sheets import Imported
from engine.store import documents, library
from engine.store.library import LibraryEntry, Member, Pending
from engine.systems import find_system, game_of, presets
from engine.table import CommandContext, Outcome


def form(
    scene: CommandContext,
    name: str | None = None,
    system: str | None = None,
    npc: bool | None = None,
) -> Form:
    """Make the form that takes a file or pasted text, with any options that were given."""
    access.campaign_of(scene)
    kinds = {"An NPC, which players do not see": True, "A player character": False}
    options = (
        Option(label=k, value=str(is_one), chosen=is_one is npc) for k, is_one in kinds.items()
    )
    about = "From Chummer, Foundry, an adversary list, a spreadsheet, your notes or this bot"
    inputs = (
        Input(name="file", label="A file", about=about, upload=True),
        Input(name="text", label="Or a pasted stat block"),
        Input(
            name="name",
            label="Name",
            about="To rename it, or to pick one from a list",
            text=name or "",
            one_line=True,
        ),
        previews.system_input(game_of(find_system(system)).key if system else None),
        *([Input(name="npc", label="Keep it as", options=tuple(options))] if scene.gm else []),
    )
    return Form(title="Import a character", verb="import", ticket=0, inputs=inputs)


async def understand(
    scene: CommandContext, raw: bytes, name: str | None, system: str | None, npc: bool | None
) -> tuple[Pending, Card]:
    """Read an import and preview it. `name` picks one of a list, or renames a single sheet."""
    return (await read_import(scene, raw, name, system, npc))[:2]


async def read_import(
    scene: CommandContext, raw: bytes, name: str | None, system: str | None, npc: bool | None
) -> tuple[Pending, Card, tuple[File, ...]]:
    """Do as `understand`, and also return the file that holds what the card has no room for."""
    access.campaign_of(scene)
    wanted = game_of(find_system(system)).key if system else None
    in_play = game_of(characters.system_of(scene))
    found = await asyncio.to_thread(
        sheets.read, raw, wanted, likely=in_play.key, content=scene.content
    )
    found = _chosen(found, name)
    first, game = found[0], game_of(found[0].game)
    alone = len(found) == 1 and not first.membership
    known = await namesake(scene, game, first.fighter.name) if alone else None
    npc = is_npc(scene, npc, played=known is not None)
    if len(found) > 1 and not npc:
        names = listing((each.fighter.name for each in found), "or")
        raise RuleError(f"That holds {len(found)} characters. Pick one with `name`: {names}.")
    singles = _named_apart([each for each in found if not (npc and each.membership)])
    rosters = _rosters(found) if npc else []
    saved_as = [*((i.game, i.fighter.name) for i in singles), *((g, r.name) for g, r in rosters)]
    notes = some_of(
        f"It will be {'kept for the GM, unseen' if npc else 'a player character'}.",
        *(f"The roster {kept.name} holds {lookup.members(kept)}." for _, kept in rosters[:5]),
        bool(known) and not npc and f"It updates {first.fighter.name}, whose wounds are kept.",
        bool(known or npc)
        and any(each.fighter.counters for each in found)
        and "The file's counters are left out: only a new player character takes them.",
        npc and await replaced(scene, saved_as),
        game is not in_play and f"⚠️ This channel plays {presets()[in_play.key].title} now.",
    )
    packed = await asyncio.to_thread(lambda: [(i.game, documents.pack(i.fighter)) for i in singles])
    pending = Pending(npc=npc, sheets=(), fighters=tuple(packed), rosters=tuple(rosters))
    return pending, *_preview([*singles, *(i for i in found if npc and i.membership)], notes, npc)


def _chosen(found: list[Imported], name: str | None) -> list[Imported]:
    """Apply `name`: it picks one of a list, or else renames a single sheet or a whole roster."""
    if not name:
        if len(found) == 1 and not found[0].named:
            raise RuleError("That sheet has no name. Import it again with a `name`.")
        return found
    listed = Names.of("entry called", ((each.fighter.name, each) for each in found))
    places = [each.membership for each in found if each.membership]
    if (
        len(places) == len(found)
        and len({p.roster for p in places}) == 1
        and not listed.exact(name)
    ):
        renamed = (replace(place, roster=valid_name(name)) for place in places)
        return [replace(each, membership=place) for each, place in zip(found, renamed, strict=True)]
    if len(found) > 1:
        return [replace(listed.find(name), membership=None)]
    return [replace(found[0], fighter=found[0].fighter.but(name=valid_name(name)), membership=None)]


def _rosters(found: Sequence[Imported]) -> list[tuple[str, LibraryEntry]]:
    members: dict[tuple[str, str], list[Member]] = {}
    for each in found:
        if place := each.membership:
            how = {field: value for field, value in vars(place).items() if field != "roster"}
            member = Member.of(each.fighter.name, each.fighter.sheet).but(**how)
            members.setdefault((each.game, place.roster), []).append(member)
    if any(len(listed) > MAX_FIGHTERS for listed in members.values()):
        raise RuleError(f"A roster holds at most {MAX_FIGHTERS} fighters.")
    return [
        (game, LibraryEntry(name=name, members=tuple(listed), roster=True))
        for (game, name), listed in members.items()
    ]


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
    return _preview(found, notes, npc, most=MAX_TEXT)[0]


def _preview(
    found: Sequence[Imported], notes: Sequence[str], npc: bool | None, most: int = 25
) -> tuple[Card, tuple[File, ...]]:
    first, game = found[0], game_of(found[0].game)
    if len(found) > 1:
        title = plural(len(found), "character")
        read: tuple[str, ...] = (listing((each.fighter.name for each in found), most=40),)
        warnings = [f"{each.fighter.name}: {told}" for each in found for told in each.warnings]
        assumed = [f"{i.fighter.name}: {'; '.join(i.assumed)}" for i in found if i.assumed]
    else:
        title, warnings = first.fighter.name, list(first.warnings)
        if npc is None:
            npc = game.sheet_facts(first.fighter).get("type") != "character"
        # Any owner will do: it only marks the sheet as a player's.
        fighter = first.fighter if npc else first.fighter.but(owner=0)
        hurt = game.monitor(fighter) if fighter.harm else ()
        counted = some_of(counters.line(fighter.counters))
        read = (*game.sheet_lines(fighter), *hurt, *counted)
        assumed = list(some_of("; ".join(first.assumed)))
    unused = sheets.unused_line(name for each in found for name in each.unused)
    lists = {"Understood": read, "Assumed": assumed, previews.TO_CHECK: warnings}
    limits = {
        "Understood": MAX_TEXT,
        "Assumed": 5,
        previews.TO_CHECK: most if len(found) == 1 else 12,
    }
    sections, files = previews.sections(lists, limits)
    summed_up = [Section(title="Not needed", lines=(unused,))] if unused else []
    title = f"{title} · {presets()[game.key].title}"
    return Card(title=title, lines=tuple(notes), sections=(*sections, *summed_up)), files


def offering(card: Card, ticket: int) -> Card:
    button = Button(label="Save", verb="save", ticket=ticket, primary=True)
    return card.but(footer=previews.NOT_YET, buttons=(button,))


async def save_import(scene: CommandContext, command: SaveImport) -> Outcome:
    campaign = access.campaign_of(scene)
    if not (pending := await library.take(scene.sql, campaign.id, scene.call.user, command.ticket)):
        raise Stale("That import is saved already, or a newer one has replaced it.")
    found = await asyncio.to_thread(_fighters, pending)
    if not pending.npc:
        return await keep_character(scene, game_of(found[0][0]), found[0][1])
    members = [(game, Member.of(fighter.name, fighter.sheet)) for game, fighter in found]
    entries = [
        *((g, LibraryEntry(name=m.name, members=(m,))) for g, m in members),
        *pending.rosters,
    ]
    title = f"Saved {listing((entry.name for _, entry in entries), most=4)}"
    return await save_entries(scene, entries, title)


def _fighters(pending: Pending) -> list[tuple[str, Fighter]]:
    read = (each for text in pending.sheets for each in sheets.read(text.encode("utf-8-sig")))
    return [
        *((each.game, each.fighter) for each in read),
        *((g, documents.unpack(game_of(g).fighter_type, doc)) for g, doc in pending.fighters),
    ]
