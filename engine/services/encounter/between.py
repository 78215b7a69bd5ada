"""Commands between fights, which run on the campaign's characters."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from engine.core.campaign import Character
from engine.core.commands import Act, Command, Give, Pass, Roll, Soak, Spend
from engine.core.dice import Dice
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.core.fighters import Fighter
from engine.core.names import key, words_in_reach
from engine.fight import Move, Result, apply, giving, selection
from engine.fight.steps import BETWEEN_FIGHTS
from engine.services.campaign.settings import keep_pools
from engine.services.library import characters, lookup
from engine.systems import game_of
from engine.table import CommandContext, Outcome

__all__ = ["gathered", "loot", "lootable", "outcome_of", "take_step", "with_guests"]

# Tickets between fights lie above any that a channel's fights give out.
_FIRST_TICKET, _TICKETS_A_STEP = 10**10, 10**4
_FIRST_GUEST = 10**9


def outcome_of(scene: CommandContext, result: Result) -> Outcome:
    return Outcome(
        scene.campaign,
        result.events,
        open_table=result.fight.view().open_table,
        discreet=result.discreet,
        actors=result.actors,
        automatic=result.automatic,
        played_on=result.played_on,
    )


async def gathered(
    scene: CommandContext, command: Command
) -> tuple[AnyEncounter, Mapping[int, Character]]:
    """Return the characters as a closed fight, with any NPCs that the command needs."""
    system = characters.system_for(scene, command)
    known = await characters.saved(scene, game_of(system))
    fight, guests = characters.between_fights(scene, known, system), list[Fighter]()
    if isinstance(command, Roll):
        guests = await _saved_npcs(scene, fight, command)
    elif isinstance(command, Give) and command.actor:
        guests = lootable(scene, fight)
    return with_guests(fight, guests), known


def lootable(scene: CommandContext, resting: AnyEncounter) -> list[Fighter]:
    """Return the fallen of the channel's last fight, if that was of the same game."""
    ended = scene.latest
    same = ended and game_of(ended.system).key == game_of(resting.system).key
    return giving.fallen(ended) if ended and same else []


def with_guests(resting: AnyEncounter, guests: Iterable[Fighter]) -> AnyEncounter:
    numbered = {_FIRST_GUEST + g.id: g.but(id=_FIRST_GUEST + g.id) for g in guests}
    return resting.but(fighters={**numbered, **resting.fighters})


def _beginnings(text: str) -> Iterator[str]:
    """Yield `Mr Johnson willpower`, `Mr Johnson` and `Mr`."""
    words = text.split()
    for n in range(min(words_in_reach(words), 6), 0, -1):
        yield " ".join(words[:n]).removesuffix("'s").rstrip(",:")


async def _saved_npcs(scene: CommandContext, fight: AnyEncounter, command: Roll) -> list[Fighter]:
    """Return the GM's saved NPCs who roll or are rolled against."""
    game, found = game_of(fight.system), dict[str, Fighter]()
    here = [key(fighter.name) for fighter in fight.fighters.values()]
    for typed in ([command.actor] if command.actor else [], list(_beginnings(command.vs or ""))):
        for name in typed:
            like = await lookup.opponents_like(scene, name, game, most=1)
            npc = next((each for each in like if key(each.name).startswith(key(name))), None)
            if key(name) in here:
                break
            if npc and not npc.kept.roster:
                if key(npc.name) == key(name) or not any(n.startswith(key(name)) for n in here):
                    fighter = lookup.fighter_of(game, npc.kept.members[0])
                    found.setdefault(npc.name, fighter.but(id=len(found), side="enemy"))
                break
    return list(found.values())


async def take_step(scene: CommandContext, dice: Dice, move: Move) -> Outcome:
    command = move.command
    if isinstance(command, Pass | Soak | Act | Spend) and 0 < (command.ticket or 0) < _FIRST_TICKET:
        raise Stale("That fight is over. A GM can bring it back with `/undo`.")
    if not isinstance(command, BETWEEN_FIGHTS):
        raise RuleError(selection.NO_FIGHT)
    before, known = await gathered(scene, command)
    if isinstance(command, Give) and command.actor:
        move = replace(move, command=command.but(to=_name_now(scene, before, command.to)))
    before = before.but(counter=_FIRST_TICKET + _TICKETS_A_STEP * dice.entry)
    with characters.naming_the_absent(known):
        result = apply(before, replace(move, characters=list(known.values())), dice)
    after = await characters.enrolled(scene, before, result.fight)
    await characters.write_back(scene, known, after)
    trackers = await keep_pools(scene, before, after)
    outcome = replace(outcome_of(scene, result), trackers=trackers, resting=(before, after))
    return _with_the_looted(scene, outcome, after) if isinstance(command, Give) else outcome


def _name_now(scene: CommandContext, resting: AnyEncounter, name: str) -> str:
    """Follow a looter who has been renamed since the fight, whose menu has the old name."""
    then = scene.latest.called(name) if scene.latest and not resting.called(name) else None
    now = resting.fighters.get(then.character or 0) if then else None
    return now.name if now else name


def _with_the_looted(scene: CommandContext, outcome: Outcome, after: AnyEncounter) -> Outcome:
    """Take what was looted off the fallen in the last fight too, so that it is taken once."""
    looted = [f.but(id=i - _FIRST_GUEST) for i, f in after.fighters.items() if f.npc]
    if not looted or scene.latest is None:
        return outcome
    ended = scene.latest.but(fighters={**scene.latest.fighters, **{f.id: f for f in looted}})
    return replace(outcome, before=scene.latest, after=ended, undoable=False)


def loot(scene: CommandContext, fight: int, picked: str) -> Give:
    """Return the command that a pick in the Loot menu stands for."""
    owner, _, what = picked.partition(">")
    ended = scene.latest
    if ended is None or ended.id != fight or ended.open:
        raise Stale("That loot is out of reach: another fight has begun, or that one goes on.")
    if not (own := ended.owned_by(scene.call.user)):
        raise RuleError("You had no character in that fight. `/give` hands loot to anyone.")
    fallen = ended.fighters.get(int(owner))
    if fallen is None or what not in game_of(ended.system).belongings(fallen):
        raise Stale("That has been taken already.")
    return Give(what=what, to=own[0].name, actor=fallen.name)
