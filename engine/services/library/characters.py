"""Characters between fights, and on their way in and out of one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from engine.core.campaign import Character, CharacterChange
from engine.core.cards import channel_link
from engine.core.commands import Command, Roll
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.errors import RuleError, UnknownName
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.names import Names
from engine.core.text import listing
from engine.core.traits import Trait
from engine.services import access
from engine.store import characters
from engine.systems import game_of, keys, presets, rules_of
from engine.table import CommandContext

MAX_OWN = 50


def system_of(scene: CommandContext) -> str:
    """Return the open fight's game, or else the campaign's latest, or else the default."""
    if scene.fight:
        return scene.fight.system
    return scene.campaign.settings.system if scene.campaign else next(iter(presets()))


def system_for(scene: CommandContext, command: Command) -> str:
    """Return the game to roll in. Where none has been played yet, the notation tells."""
    if scene.campaign is None and isinstance(command, Roll):
        for system in presets():
            if game_of(system).owns_notation(command.what):
                return system
    return system_of(scene)


async def saved(scene: CommandContext, game: AnyGame) -> dict[int, Character]:
    if scene.campaign is None:
        return {}
    return await characters.of_campaign(scene.sql, scene.campaign.id, game)


def between_fights(
    scene: CommandContext, known: Mapping[int, Character], system: str = ""
) -> AnyEncounter:
    """Gather the characters who are in no fight into a closed encounter that is never stored."""
    system = system or system_of(scene)
    pools = scene.campaign.settings.pools if scene.campaign else {}
    return Encounter(
        id=0,
        system=system,
        name="",
        rules=rules_of(system, scene.campaign.settings.switches if scene.campaign else {}),
        fighters={c.id: c.fighter for c in known.values() if not c.fighting_in},
        turn=game_of(system).turn_type(),
        open=False,
        effects=tuple(effect for c in known.values() for effect in c.effects if not c.fighting_in),
        pools=pools.get(game_of(system).key, {}),
        content=scene.content,
    )


async def present(scene: CommandContext) -> AnyEncounter:
    """Return the open fight, or else the characters between fights."""
    return scene.fight or between_fights(scene, await saved(scene, game_of(system_of(scene))))


@contextmanager
def naming_the_absent(known: Mapping[int, Character]) -> Iterator[None]:
    """Explain an unknown name if it is that of a character who is fighting elsewhere."""
    try:
        yield
    except UnknownName as error:
        busy = [
            f"{c.fighter.name} in {channel_link(c.fighting_in)}"
            for c in known.values()
            if c.fighting_in
        ]
        if not busy:
            raise
        raise UnknownName(f"{error} Fighting elsewhere: {listing(busy)}.") from None


async def channel_fought_in(scene: CommandContext, name: str) -> int:
    """Return the channel in which a character of this campaign is fighting."""
    access.check_gm(scene, "use `/init end`")
    busy = [(c.fighter.name, c.fighting_in) for c in await fighting(scene) if c.fighting_in]
    return Names.of("character in a fight called", busy).find(name)


async def fighting(scene: CommandContext) -> list[Character]:
    return [character for _, character in await of_every_game(scene) if character.fighting_in]


async def of_every_game(scene: CommandContext) -> list[tuple[AnyGame, Character]]:
    played = await characters.games(scene.sql, scene.campaign.id) if scene.campaign else set()
    games = [game_of(key) for key in keys() if key in played]
    return [(game, c) for game in games for c in (await saved(scene, game)).values()]


def _engaged(fight: AnyEncounter) -> dict[int, Fighter]:
    fighters = fight.fighters.values() if fight.open else ()
    return {fighter.character: fighter for fighter in fighters if fighter.character}


async def follow(
    scene: CommandContext, before: AnyEncounter, after: AnyEncounter
) -> list[CharacterChange]:
    """Claim the characters who entered, and write back those who left."""
    if before.open == after.open and before.fighters.keys() == after.fighters.keys():
        return []
    was, now = _engaged(before), _engaged(after)
    if was.keys() == now.keys():
        return []
    game = game_of(after.system)
    known = await saved(scene, game)
    changes = []
    for i in was.keys() ^ now.keys():
        if i in now:
            character = Character(i, now[i].as_character(i), after.id, scene.call.channel)
        else:
            character = _leaving(i, was[i], before, after)
        changes.append(CharacterChange(known.get(i), character))
    await store(scene, game, [change.after for change in changes])
    return changes


def _leaving(
    character_id: int, was: Fighter, before: AnyEncounter, after: AnyEncounter
) -> Character:
    """Return a character as they leave. One who is taken out of an open fight keeps their buffs."""
    fighter = after.fighters.get(was.id, was)
    buffs = (e for e in before.effects if e.on == was.id and (e.changes or e.caster or e.own))
    effects = tuple(effect.but(on=character_id) for effect in buffs if after.open)
    laid = (Trait(name=e.name, changes=e.changes) for e in effects if e.changes)
    fighter = fighter.with_buffs(tuple(buff for buff in laid if buff in fighter.buffs))
    if fighter.summoned and after.open and after.called(fighter.master):
        fighter = fighter.but(counters={})  # It was dismissed.
    return Character(character_id, fighter.as_character(character_id), after.id, None, effects)


async def enrolled(
    scene: CommandContext, before: AnyEncounter, after: AnyEncounter
) -> AnyEncounter:
    """Make each new companion of a player one of the campaign's characters."""
    if before.fighters.keys() == after.fighters.keys():
        return after
    new = [f for f in after.fighters.values() if f.owner and f.character is None]
    if not new:
        return after
    known = (await saved(scene, game_of(after.system))).values()
    if sum(c.fighter.owner == new[0].owner for c in known) + len(new) > MAX_OWN:
        raise RuleError(f"A player keeps at most {MAX_OWN} characters, with their companions.")
    taken = (fighter.character or 0 for fighter in after.fighters.values())
    first = max(await characters.next_id(scene.sql), max(taken) + 1)
    numbered = {f.id: f.but(character=first + n) for n, f in enumerate(new)}
    return after.but(fighters={**after.fighters, **numbered})


async def write_back(
    scene: CommandContext, known: Mapping[int, Character], rested: AnyEncounter
) -> None:
    """Store what a command between fights did to the characters."""
    newest = max((character.encounter for character in known.values()), default=0)
    changed = []
    for fighter in rested.fighters.values():
        if i := fighter.character:
            effects = tuple(e.but(on=i) for e in rested.effects if e.on == fighter.id)
            encounter = known[i].encounter if i in known else newest
            changed.append(Character(i, fighter.resting(i), encounter, None, effects))
    await store(scene, game_of(rested.system), [c for c in changed if c != known.get(c.id)])
    gone = [i for i, c in known.items() if not c.fighting_in and i not in rested.fighters]
    await characters.delete(scene.sql, gone)


async def store(scene: CommandContext, game: AnyGame, changed: Sequence[Character]) -> None:
    """Save characters. A spirit that has departed is deleted instead."""
    if scene.campaign:
        staying = [c for c in changed if c.fighting_in or not c.fighter.departs]
        await characters.save(scene.sql, scene.call.guild, scene.campaign.id, game, staying)
        await characters.delete(scene.sql, [c.id for c in changed if c not in staying])
