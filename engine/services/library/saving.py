"""Making and changing the sheets that a campaign keeps."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.campaign import Character
from engine.core.cards import Button
from engine.core.commands import CreateCharacter, EditCharacter
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame, Reading
from engine.core.names import key, valid_name
from engine.core.text import listing, shorten, some_of
from engine.fight.events import SheetRead
from engine.services import access
from engine.services.events import Announced
from engine.services.library import characters, lookup
from engine.services.library.characters import MAX_OWN
from engine.services.library.lookup import SavedCharacter, SavedOpponent
from engine.store import encounters, library
from engine.store.characters import next_id
from engine.store.library import LibraryEntry, Member
from engine.systems import find_system, game_of, presets
from engine.table import CommandContext, Outcome

MAX_LIBRARY = 3000


async def namesake(scene: CommandContext, game: AnyGame, name: str) -> SavedCharacter | None:
    found = await lookup.saved_characters(scene)
    same = next((p for p in found if p.game is game and key(p.name) == key(name)), None)
    if same and not lookup.may_change(scene, same):
        raise NotAllowed(f"{same.name} is someone else's character. Give another `name`.")
    return same


def is_npc(scene: CommandContext, asked: bool | None, *, played: bool = False) -> bool:
    """Tell if a sheet is an opponent: a GM's is, unless they say not or it is a player's."""
    if asked:
        access.check_gm(scene, "keep NPCs")
    return scene.gm and not played if asked is None else asked


async def replaced(scene: CommandContext, names: Sequence[tuple[str, str]]) -> str:
    """Say which saved NPCs and rosters have these games and names, or return nothing."""
    if len(names) == 1:
        found = await lookup.opponents_like(scene, names[0][1], game_of(names[0][0]), most=1)
        kinds = {(each.game.key, key(each.name)): each.kept.roster for each in found}
    else:
        kinds = await library.kinds(scene.sql, access.campaign_of(scene).id)
    taken = [(name, kinds.get((game, key(name)))) for game, name in names]
    old = [f"roster {name}" if roster else name for name, roster in taken if roster is not None]
    return f"It replaces the saved {listing(old)}." if old else ""


async def save_entries(
    scene: CommandContext,
    entries: Sequence[tuple[str, LibraryEntry]],
    title: str,
    *,
    edited: bool = False,
) -> Outcome:
    access.check_gm(scene, "keep NPCs")
    campaign = access.campaign_of(scene)
    names = [(game, kept.name) for game, kept in entries]
    over = not edited and await replaced(scene, names)
    # Counted first, since a draft cannot read its own writes.
    if await library.count_with(scene.sql, campaign.id, names) > MAX_LIBRARY:
        raise RuleError(f"A campaign keeps at most {MAX_LIBRARY} NPCs and rosters. Delete some.")
    await library.save(scene.sql, campaign.id, entries)
    lines = some_of(over, "`/init add` takes it by name. Players do not see it.")
    event = Announced(user=scene.call.user, private=True, title=title, lines=lines)
    return Outcome(campaign, [event], discreet=True)


async def keep_npcs(scene: CommandContext, npcs: Sequence[tuple[str, Member]]) -> Outcome:
    entries = [(game, LibraryEntry(name=npc.name, members=(npc,))) for game, npc in npcs]
    title = f"Saved {listing((npc.name for _, npc in npcs), most=4)}"
    return await save_entries(scene, entries, title, edited=True)


async def keep_character(scene: CommandContext, game: AnyGame, fighter: Fighter) -> Outcome:
    """Save a character. One that exists gets the new sheet and keeps its wounds."""
    if known := await namesake(scene, game, fighter.name):
        return await _change(scene, known, fighter)
    new = await add_character(scene, game, fighter, scene.call.user)
    lines = (f"{presets()[game.key].title} · enters a fight with `/init join`",)
    ready = Announced(
        title=f"{fighter.name} is ready", lines=lines, buttons=_way_in(scene, game, new)
    )
    return Outcome(scene.campaign, [ready])


def _way_in(scene: CommandContext, game: AnyGame, fighter: Fighter) -> tuple[Button, ...]:
    """Offer to join with a new character: in another's place, until initiative is rolled."""
    fight = scene.fight
    if fight is None or game_of(fight.system).key != game.key:
        return ()
    if fight.owned_by(scene.call.user) and game.round(fight):
        return ()
    label = f"Play as {shorten(fighter.name, 40)}"
    return (Button(label=label, verb="join", ticket=fighter.id, primary=True),)


async def check_room(scene: CommandContext, user: int) -> None:
    if sum(each.fighter.owner == user for each in await lookup.saved_characters(scene)) >= MAX_OWN:
        raise RuleError(f"A player keeps at most {MAX_OWN} characters. `/character delete` one.")


async def add_character(
    scene: CommandContext, game: AnyGame, fighter: Fighter, user: int
) -> Fighter:
    await check_room(scene, user)
    new_id = await next_id(scene.sql)
    fighter = fighter.but(id=new_id, owner=user, character=new_id)
    # The newest is the one that a bare `/init join` takes.
    newest = max((c.encounter for c in (await characters.saved(scene, game)).values()), default=0)
    await characters.store(scene, game, [Character(new_id, fighter, newest, None)])
    return fighter


async def _change(scene: CommandContext, known: SavedCharacter, new: Fighter) -> Outcome:
    """Replace a character's sheet. In mid-fight that is a step, which the GM can undo."""
    changed = known.fighter.with_sheet(new.sheet)
    event = Announced(title=f"{known.name} has a changed sheet", lines=("Wounds are kept.",))
    channel = known.character.fighting_in
    if channel and (fight := await encounters.latest(scene.sql, channel)):
        after = replace(fight, fighters={**fight.fighters, changed.id: changed})
        return Outcome(scene.campaign, [event], fight, after)
    await characters.store(scene, known.game, [replace(known.character, fighter=changed)])
    return Outcome(scene.campaign, [event])


def reported(
    scene: CommandContext, done: Outcome, game: AnyGame, new: Fighter, read: Reading
) -> Outcome:
    report = SheetRead(
        user=scene.call.user,
        name=new.name,
        lines=game.sheet_lines(new),
        assumed=read.assumed,
        warnings=read.warnings,
        kept=True,
        owner=new.owner,
    )
    return replace(done, events=[*done.events, report])


async def create(scene: CommandContext, command: CreateCharacter) -> Outcome:
    access.campaign_of(scene)
    game = game_of(find_system(command.system) if command.system else characters.system_of(scene))
    name, reading = (
        valid_name(command.name),
        game.with_content(scene.content).read_sheet(command.stats),
    )
    if any(
        i.game is game and key(i.name) == key(name) for i in await lookup.items_like(scene, name)
    ):
        raise RuleError(f"There is a {name} already. Use `/character edit`, or another `name`.")
    fighter = game.fighter_type(id=1, name=name, sheet=reading.sheet)
    if command.companion_of:
        if command.npc:
            raise RuleError("A companion is a player's, so it takes no `npc`.")
        fighter = await as_companion(scene, game, fighter, command.companion_of)
        await add_character(scene, game, fighter, fighter.owner or 0)
        lines = (f"It enters each fight with {fighter.master}, or by name with `/init join`.",)
        done = Outcome(scene.campaign, [Announced(title=f"{name} is ready", lines=lines)])
    elif is_npc(scene, command.npc):
        done = await keep_npcs(scene, [(game.key, Member.of(fighter.name, fighter.sheet))])
    else:
        fighter = fighter.but(owner=scene.call.user)
        done = await keep_character(scene, game, fighter)
    return reported(scene, done, game, fighter, reading)


async def as_companion(
    scene: CommandContext, game: AnyGame, fighter: Fighter, name: str
) -> Fighter:
    """Return the fighter as the companion of the character of that name."""
    master = await lookup.find(scene, name, "give a companion to")
    if not isinstance(master, SavedCharacter) or master.game.key != game.key:
        raise RuleError(f"{master.name} is no player character of this game.")
    if master.name == fighter.name:
        raise RuleError(f"{master.name} cannot be their own companion.")
    if master.fighter.companion:
        raise RuleError(f"{master.name} is a companion, and can have none. Name the character.")
    return fighter.but(owner=master.fighter.owner, master=master.name)


async def edit(scene: CommandContext, command: EditCharacter) -> Outcome:
    """Edit a sheet. Typed `stats` are changes, while a form holds the whole sheet."""
    if command.ticket is None:
        item = await lookup.find(scene, command.name, "edit")
    else:
        item = await lookup.at(scene, command.ticket, command.kind)
    game, old = item.game, lookup.check_editable(item)
    base = old if command.ticket is None else None
    reading = game.with_content(scene.content).read_sheet(command.stats, base)
    new = old.but(sheet=reading.sheet)
    if isinstance(item, SavedOpponent):
        done = await keep_npcs(scene, [(game.key, Member.of(new.name, new.sheet))])
    else:
        done = await _change(scene, item, new)
    return reported(scene, done, game, new, reading)
