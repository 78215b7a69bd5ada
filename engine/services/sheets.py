"""Making, importing and changing the sheets that a campaign keeps."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine import sheets
from engine.core.campaign import Character
from engine.core.cards import Button, Card, Form, Input, Section
from engine.core.commands import Add, CreateCharacter, EditCharacter, SaveImport, SaveRoster
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.fighters import Fighter
from engine.core.game import AnyGame, Reading
from engine.core.names import Names, key, stem, valid_name
from engine.core.text import listing, plural, some_of
from engine.services import access, characters, shelf
from engine.services.events import Announced, SheetRead
from engine.services.shelf import Opponent, Played
from engine.sheets import Imported, own
from engine.store import encounters, library
from engine.store.characters import next_id
from engine.store.library import Kept, Member, Pending
from engine.systems import find_system, game_of, presets
from engine.table import Outcome, Scene

MAX_OWN, MAX_LIBRARY = 50, 3000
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


def _member(game: AnyGame, fighter: Fighter) -> Member:
    return Member(name=fighter.name, stats="\n".join(game.write_sheet(fighter.sheet)))


async def _namesake(scene: Scene, game: AnyGame, name: str) -> Played | None:
    found = await shelf.played(scene)
    same = next((p for p in found if p.game is game and key(p.name) == key(name)), None)
    if same and not shelf.may_change(scene, same):
        raise NotAllowed(f"{same.name} is someone else's character. Give another `name`.")
    return same


def _is_npc(scene: Scene, asked: bool | None, *, played: bool = False) -> bool:
    """A GM's sheets are opponents unless they say otherwise, or a player has that character."""
    if asked:
        access.check_gm(scene, "keep NPCs")
    return scene.gm and not played if asked is None else asked


async def _shelve(scene: Scene, entries: Sequence[tuple[str, Kept]], title: str) -> Outcome:
    access.check_gm(scene, "keep NPCs")
    campaign = access.campaign_of(scene)
    await library.save(scene.sql, campaign.id, entries)
    if await library.count(scene.sql, campaign.id) > MAX_LIBRARY:
        raise RuleError(f"A campaign keeps at most {MAX_LIBRARY} NPCs and rosters. Delete some.")
    lines = ("`/init add` takes it by name. Players do not see it.",)
    event = Announced(user=scene.call.user, private=True, title=title, lines=lines)
    return Outcome(campaign, [event], discreet=True)


async def _keep_npcs(scene: Scene, npcs: Sequence[tuple[AnyGame, Fighter]]) -> Outcome:
    entries = [(g.key, Kept(name=f.name, members=(_member(g, f),))) for g, f in npcs]
    return await _shelve(scene, entries, f"Saved {listing((f.name for _, f in npcs), most=4)}")


async def _keep_character(scene: Scene, game: AnyGame, fighter: Fighter) -> Outcome:
    """One that exists gets the new sheet and keeps its wounds."""
    if known := await _namesake(scene, game, fighter.name):
        return await _change(scene, known, fighter)
    user, new_id = scene.call.user, await next_id(scene.sql)
    if sum(each.fighter.owner == user for each in await shelf.played(scene)) >= MAX_OWN:
        raise RuleError(f"A player keeps at most {MAX_OWN} characters. `/character delete` one.")
    fighter = fighter.but(id=new_id, owner=user, character=new_id)
    # The newest is the one that a bare `/init join` takes.
    newest = max((c.encounter for c in (await characters.saved(scene, game)).values()), default=0)
    await characters.store(scene, game, [Character(new_id, fighter, newest, None)])
    lines = (f"{presets()[game.key].title} · enters a fight with `/init join`",)
    return Outcome(scene.campaign, [Announced(title=f"{fighter.name} is ready", lines=lines)])


async def _change(scene: Scene, known: Played, new: Fighter) -> Outcome:
    """In mid-fight it is a step of that fight, which its GM can undo."""
    changed = known.fighter.but(sheet=new.sheet)
    event = Announced(title=f"{known.name} has a changed sheet", lines=("Wounds are kept.",))
    channel = known.character.fighting_in
    if channel and (fight := await encounters.latest(scene.sql, channel)):
        after = replace(fight, fighters={**fight.fighters, changed.id: changed})
        return Outcome(scene.campaign, [event], fight, after)
    await characters.store(scene, known.game, [replace(known.character, fighter=changed)])
    return Outcome(scene.campaign, [event])


def _reported(scene: Scene, done: Outcome, game: AnyGame, new: Fighter, read: Reading) -> Outcome:
    report = SheetRead(
        user=scene.call.user,
        name=new.name,
        lines=game.sheet_lines(new),
        assumed=read.assumed,
        warnings=read.warnings,
        kept=True,
    )
    return replace(done, events=[*done.events, report])


async def create(scene: Scene, command: CreateCharacter) -> Outcome:
    access.campaign_of(scene)
    game = game_of(find_system(command.system) if command.system else characters.system_of(scene))
    name, reading = valid_name(command.name), game.read_sheet(command.stats)
    if any(i.game is game and key(i.name) == key(name) for i in await shelf.everything(scene)):
        raise RuleError(f"There is a {name} already. Use `/character edit`, or another `name`.")
    fighter = game.fighter_type(id=1, name=name, sheet=reading.sheet)
    if _is_npc(scene, command.npc):
        return _reported(scene, await _keep_npcs(scene, [(game, fighter)]), game, fighter, reading)
    return _reported(scene, await _keep_character(scene, game, fighter), game, fighter, reading)


async def edit(scene: Scene, command: EditCharacter) -> Outcome:
    """Typed `stats` are changes. A form holds the whole sheet."""
    if command.ticket is None:
        item = await shelf.find(scene, command.name, "edit")
    else:
        item = await shelf.at(scene, command.ticket, command.kind)
    game, old = item.game, shelf.check_editable(item)
    reading = game.read_sheet(command.stats, old if command.ticket is None else None)
    new = old.but(sheet=reading.sheet)
    if isinstance(item, Opponent):
        return _reported(scene, await _keep_npcs(scene, [(game, new)]), game, new, reading)
    return _reported(scene, await _change(scene, item, new), game, new, reading)


async def understand(
    scene: Scene, raw: bytes, name: str | None, system: str | None, npc: bool | None
) -> tuple[Pending, Card]:
    """`name` picks one of a list, or renames a single character."""
    access.campaign_of(scene)
    wanted = game_of(find_system(system)).key if system else None
    in_play = game_of(characters.system_of(scene))
    found = await asyncio.to_thread(sheets.read, raw, wanted, likely=in_play.key)
    if name and found[1:]:
        found = [Names.of("entry called", ((i.fighter.name, i) for i in found)).find(name)]
    elif name:
        found = [replace(found[0], fighter=found[0].fighter.but(name=valid_name(name)))]
    elif not found[1:] and not found[0].named:
        raise RuleError("That sheet has no name. Import it again with a `name`.")
    first, game = found[0], game_of(found[0].game)
    known = None if found[1:] else await _namesake(scene, game, first.fighter.name)
    npc = _is_npc(scene, npc, played=known is not None)
    if found[1:] and not npc:
        names = listing((each.fighter.name for each in found), "or")
        raise RuleError(f"That holds {len(found)} characters. Pick one with `name`: {names}.")
    found = _named_apart(found)
    kept = {(o.game.key, key(o.name)) for o in await shelf.opponents(scene)} if npc else set()
    replaced = [i.fighter.name for i in found if (i.game, key(i.fighter.name)) in kept]
    notes = some_of(
        f"It will be {'kept for the GM, unseen' if npc else 'a player character'}.",
        bool(known) and not npc and f"It updates {first.fighter.name}, whose wounds are kept.",
        bool(replaced) and f"It replaces the saved {listing(replaced)}.",
        game is not in_play and f"⚠️ This channel plays {presets()[in_play.key].title} now.",
    )
    texts = await asyncio.to_thread(lambda: [own.write(game_of(i.game), i.fighter) for i in found])
    return Pending(npc=npc, sheets=tuple(texts)), preview(found, notes)


def _named_apart(found: Sequence[Imported]) -> list[Imported]:
    """Namesakes in one file would overwrite each other."""
    seen, apart = Counter[str](), []
    for each in found:
        seen[name := key(each.fighter.name)] += 1
        numbered = each.fighter.but(name=f"{each.fighter.name[:70]} ({seen[name]})")
        apart.append(replace(each, fighter=numbered) if seen[name] > 1 else each)
    return apart


def preview(found: Sequence[Imported], notes: Sequence[str] = ()) -> Card:
    first, game = found[0], game_of(found[0].game)
    warnings = [f"{i.fighter.name}: " * bool(found[1:]) + w for i in found for w in i.warnings]
    if more := len(warnings[_WARNINGS:]):
        warnings[_WARNINGS:] = [f"and {more} more"]
    if found[1:]:
        title = plural(len(found), "character")
        read: tuple[str, ...] = (listing((each.fighter.name for each in found), most=40),)
    else:
        title = first.fighter.name
        hurt = game.monitor(first.fighter) if first.fighter.harm else ()
        read = (*game.sheet_lines(first.fighter), *hurt)
    sections = {
        "Understood": read,
        "Assumed": some_of(not found[1:] and "; ".join(first.assumed)),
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


async def save_import(scene: Scene, command: SaveImport) -> Outcome:
    campaign = access.campaign_of(scene)
    if not (pending := await library.take(scene.sql, campaign.id, scene.call.user, command.ticket)):
        raise Stale("That import is saved already, or a newer one has replaced it.")
    if not pending.npc:
        [only] = sheets.read(pending.sheets[0].encode())
        return await _keep_character(scene, game_of(only.game), only.fighter)
    drafts = [draft for text in pending.sheets for draft in own.read(text)]
    members = [(d.game, Member(name=d.name, stats="\n".join(d.entries))) for d in drafts]
    entries = [(game, Kept(name=member.name, members=(member,))) for game, member in members]
    return await _shelve(scene, entries, f"Saved {listing((d.name for d in drafts), most=4)}")


async def save_roster(scene: Scene, command: SaveRoster) -> Outcome:
    access.check_gm(scene, "save a roster")
    fight, name = access.fight_of(scene), valid_name(command.name)
    game, alike = game_of(fight.system), dict[object, list[Fighter]]()
    for npc in (fighter for fighter in fight.fighters.values() if fighter.npc):
        several = len(game.muster(npc.sheet, 2)) > 1
        looks = (stem(npc.name), npc.sheet.model_dump_json(), npc.side, npc.hidden, npc.group)
        alike.setdefault(looks if several else npc.id, []).append(npc)
    if not alike:
        raise RuleError("A roster is this fight's NPCs, and it has none. `/init add` them first.")
    for other in await shelf.opponents(scene):
        if other.game is game and key(other.name) == key(name) and not other.kept.roster:
            raise RuleError(f"{other.name} is a saved NPC. Give the roster another `name`.")
    members = tuple(
        _member(game, first).but(
            name=stem(first.name) if others else first.name,
            count=1 + len(others),
            group=bool(first.group),
            side=first.side,
            hidden=first.hidden,
        )
        for first, *others in alike.values()
    )
    kept = Kept(name=name, members=members, roster=True)
    return await _shelve(scene, [(game.key, kept)], f"Saved the roster {name}")


async def additions(scene: Scene, game: AnyGame, command: Add) -> list[Add]:
    """What `/init add` means where it names something that the GM has saved."""
    mine = [each.kept for each in await shelf.opponents(scene) if each.game is game]
    names, typed = Names.of("saved NPC", ((kept.name, kept) for kept in mine)), key(command.name)
    kept = names.exact(command.name)
    stock = any(typed in key(ready.name) for ready in game.stock)
    if not kept and not stock and any(key(each.name).startswith(typed) for each in mine):
        kept = names.find(command.name)
    if command.stats or not kept:
        return [command]
    if not kept.roster:
        return [command.but(name=kept.name, stats=kept.members[0].stats)]
    if command.count != 1 or command.group or command.side != "enemy":
        raise RuleError(f"{kept.name} is a roster, which has its own `count`, `group` and `side`.")
    return [Add(**dict(m.but(hidden=m.hidden or command.hidden))) for m in kept.members]
