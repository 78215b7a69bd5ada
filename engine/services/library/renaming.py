"""Renaming a saved sheet, and handing one to a player."""

from dataclasses import replace

from engine.core.campaign import Character, CharacterChange
from engine.core.cards import user_link
from engine.core.commands import EditCharacter
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.events import Event
from engine.core.fighters import Fighter
from engine.core.names import free_names, key, stem, valid_name
from engine.core.text import listing, some_of
from engine.services import access
from engine.services.events import Announced
from engine.services.library import characters, lookup, saving
from engine.services.library.lookup import Item, SavedCharacter, SavedOpponent
from engine.store import encounters, library
from engine.store.library import LibraryEntry, Member
from engine.table import CommandContext, Outcome

__all__ = ["edit"]


async def edit(scene: CommandContext, command: EditCharacter) -> Outcome:
    """Change a sheet's stats, its name and its player, or any of them."""
    if command.rename is None and command.player is None and not command.companion_of:
        return await saving.edit(scene, command)
    item = await lookup.find(scene, command.name, "edit")
    name = item.name if command.rename is None else valid_name(command.rename)
    await _check_name(scene, item, name)
    if command.player is not None:
        access.check_gm(scene, "hand a character to a player")
        await saving.check_room(scene, command.player)
    if (
        isinstance(item, SavedOpponent)
        and item.kept.roster
        and not (command.stats or command.player or command.companion_of)
    ):
        return await _rename_entry(scene, item, item.kept.but(name=name))
    game, old = item.game, lookup.check_editable(item)
    new = old.but(name=name, owner=command.player or old.owner)
    if command.companion_of:
        new = await _with_master(scene, item, new, command.companion_of)
        if command.player not in (None, new.owner):
            raise RuleError(f"A companion goes to {new.master}'s player. Leave `player` out.")
    elif new.owner != old.owner:
        new = new.but(master="")
    reading = (
        game.with_content(scene.content).read_sheet(command.stats, new) if command.stats else None
    )
    new = new.with_sheet(reading.sheet) if reading else new
    if new == old:
        raise RuleError(f"{name} has that name and player already.")
    if isinstance(item, SavedCharacter):
        done = await _change(scene, item, new)
    elif new.owner is None:
        done = await _rename_entry(
            scene, item, LibraryEntry(name=name, members=(Member.of(name, new.sheet),))
        )
    else:
        await library.delete(scene.sql, item.id)
        await saving.add_character(scene, game, new, new.owner)
        done = Outcome(scene.campaign, _handed_over(scene, new, new.owner), discreet=True)
    return saving.reported(scene, done, game, new, reading) if reading else done


def _handed_over(scene: CommandContext, fighter: Fighter, player: int) -> list[Event]:
    lines = (f"{user_link(player)} plays {fighter.name}, who enters a fight with `/init join`.",)
    events: list[Event] = [Announced(title=f"{fighter.name} has a player", lines=lines)]
    if notes := vars(fighter.sheet).get("notes"):
        hint = f'`/character edit stats:"no note {notes[0]}"` takes one off.'
        title = "⚠️ Players can now read these notes"
        lines = (f"{listing(notes)}. {hint}",)
        events.append(Announced(user=scene.call.user, private=True, title=title, lines=lines))
    return events


async def _with_master(scene: CommandContext, item: Item, fighter: Fighter, master: str) -> Fighter:
    if key(master) in ("nobody", "none"):
        return fighter.but(master="")
    if isinstance(item, SavedCharacter) and await lookup.companions(scene, item):
        raise RuleError(f"{item.name} has companions, and so cannot be one.")
    bound = await saving.as_companion(scene, item.game, fighter.but(name=item.name), master)
    return bound.but(name=fighter.name)


async def _check_name(scene: CommandContext, item: Item, name: str) -> None:
    for other in await lookup.items_like(scene, name):
        if other.game is item.game and key(other.name) == key(name) and other.place != item.place:
            raise RuleError(f"There is a {other.name} already. Give another name as `rename`.")


async def _rename_entry(scene: CommandContext, item: SavedOpponent, new: LibraryEntry) -> Outcome:
    await library.delete(scene.sql, item.id)
    return await saving.save_entries(
        scene, [(item.game.key, new)], f"{item.name} is now {new.name}"
    )


async def _change(scene: CommandContext, known: SavedCharacter, new: Fighter) -> Outcome:
    """Store the changed character. In mid-fight that is a step, which the GM can undo."""
    told = some_of(
        new.name != known.name and f"{known.name} is now called {new.name}",
        new.owner != known.fighter.owner and f"{new.name} has a new player",
        new.master != known.fighter.master
        and f"{new.name} is now {new.master or 'nobody'}'s companion",
    )
    title, *lines = told or (f"{new.name} has a changed sheet",)
    if new.owner and new.owner != known.fighter.owner:
        lines.append(f"{user_link(new.owner)} now plays {new.name}.")
    events: list[Event] = [Announced(title=title, lines=tuple(lines))]
    channel = known.character.fighting_in
    others = await _tell_the_others(scene, known, new)
    if channel and (fight := await encounters.latest(scene.sql, channel)):
        after = _with(fight.renamed(known.name, new.name), new)
        return Outcome(scene.campaign, events, fight, after, others)
    effects = _following(known.character, known.name, new).effects
    await characters.store(
        scene, known.game, [replace(known.character, fighter=new, effects=effects)]
    )
    return Outcome(scene.campaign, events)


def _following(character: Character, old: str, new: Fighter) -> Character:
    """Return a character whose master or caster, once called `old`, is now this fighter."""
    fighter = character.fighter
    if fighter.master == old:
        fighter = fighter.but(master=new.name, owner=new.owner)
    effects = tuple(e.but(caster=new.name) if e.caster == old else e for e in character.effects)
    return replace(character, fighter=fighter, effects=effects)


async def _tell_the_others(
    scene: CommandContext, known: SavedCharacter, new: Fighter
) -> list[CharacterChange]:
    """Store what follows for the characters who are in no fight, and return it for an undo."""
    if (new.name, new.owner) != (known.name, known.fighter.owner):
        await lookup.check_companions_at_hand(scene, known)
    saved = (await characters.saved(scene, known.game)).values()
    others = [c for c in saved if c.id != known.character.id and not c.fighting_in]
    pairs = (CharacterChange(other, _following(other, known.name, new)) for other in others)
    changes = [change for change in pairs if change.before != change.after]
    await characters.store(scene, known.game, [change.after for change in changes])
    return changes


def _with(fight: AnyEncounter, new: Fighter) -> AnyEncounter:
    """Put the changed fighter into the fight, with the hits that wait for them."""
    companions = {f.id: f.but(owner=new.owner) for f in fight.companions_of(new)}
    fighters = {**fight.fighters, **companions, new.id: new}
    for other in fight.fighters.values():
        if key(other.name) == key(new.name) and other.id != new.id:
            if not other.hidden:
                raise RuleError(f"{other.name} is in that fight. Give another name as `rename`.")
            # To refuse would give the hidden one away.
            [name] = free_names(stem(other.name), 1, (f.name for f in fighters.values()))
            fighters[other.id] = other.but(name=name)
    waiting = (
        d.but(answerer=new.owner) if d.fighter in (new.id, *companions) else d
        for d in fight.decisions
    )
    return replace(fight, fighters=fighters, decisions=tuple(waiting))
