"""Starting an encounter, and running a command as one of its steps."""

from dataclasses import replace

from engine.core import commands
from engine.core.campaign import Campaign, Settings
from engine.core.commands import (
    Act,
    Command,
    Join,
    Pass,
    Roll,
    Soak,
    Spend,
    Start,
)
from engine.core.dice import Dice
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.errors import RuleError, Stale
from engine.core.names import valid_name
from engine.fight import Move, Result, apply, selection
from engine.fight.steps import BETWEEN_FIGHTS
from engine.services import access
from engine.services.campaign.settings import keep_pools
from engine.services.events import Started
from engine.services.history.recap import Recapped
from engine.services.library import characters, rosters
from engine.store import campaigns, encounters, log, snapshots
from engine.store.characters import next_id
from engine.systems import find_system, game_of, presets, rules_of
from engine.table import CommandContext, Outcome


async def start(scene: CommandContext, command: Start) -> Outcome:
    call, campaign = scene.call, scene.campaign
    if campaign:
        access.check_gm(scene, "start a fight here")
    if scene.fight:
        raise RuleError(
            f"{scene.fight.name} is still open here. Finish it with `/init end`, or use a thread."
        )
    system = find_system(command.system)
    name = valid_name(command.name) if command.name else "The fight"
    if campaign:
        campaign = Campaign(campaign.id, campaign.settings.but(system=system))
        await campaigns.save(scene.sql, campaign)
    else:
        settings = Settings(gms=(call.user,), system=system, switches={})
        campaign = await campaigns.create(scene.sql, call.guild, call.home, settings)
    if scene.latest:
        await snapshots.drop(scene.sql, scene.latest.id)
    fight: AnyEncounter = Encounter(
        id=0,
        system=system,
        name=name,
        rules=rules_of(system, campaign.settings.switches),
        fighters={},
        turn=game_of(system).turn_type(),
        pools=campaign.settings.pools.get(game_of(system).key, {}),
        # Ids go on from the last fight's, so that its buttons can never match.
        counter=scene.latest.counter if scene.latest else 0,
    )
    fight = await encounters.create(scene.sql, call.guild, call.channel, campaign.id, fight)
    founder = None if scene.campaign else call.user_name
    event = Started(name=name, system=presets()[system].title, founder=founder)
    return Outcome(campaign, [event], after=fight, trackers=(fight.id,))


async def take_step(scene: CommandContext, dice: Dice, command: Command) -> Outcome:
    """Apply a command to the channel's fight, and say what is to be stored."""
    if (before := scene.fight) is None:
        return await _between_fights(scene, dice, command)
    game = game_of(before.system)
    move = _move(scene, command)
    if isinstance(command, Join):
        known = list((await characters.saved(scene, game)).values())
        move = replace(move, characters=known, new_character=await next_id(scene.sql))
    elif isinstance(command, commands.Add):
        move = replace(move, saved=await rosters.saved_npcs(scene, game, command))
    result = apply(before, move, dice)
    outcome = replace(_outcome(scene, result), plays=result.plays, traced=result.trace)
    if isinstance(command, commands.End):
        traces = (*await log.traces(scene.sql, before.id), result.trace)
        recap = Recapped(name=before.name, traces=traces, landed=game.landed)
        outcome = replace(outcome, events=[*result.events, recap])
    if isinstance(command, Roll) and result.fight == before:
        # Anything else is a step even if it changed nothing, or undo would reach past it.
        return replace(outcome, after=before)
    changes = await characters.follow(scene, before, result.fight)
    others = await keep_pools(scene, before, result.fight)
    return replace(outcome, before=before, after=result.fight, characters=changes, trackers=others)


async def _between_fights(scene: CommandContext, dice: Dice, command: Command) -> Outcome:
    if isinstance(command, Pass | Soak | Act | Spend) and command.ticket is not None:
        raise Stale("That fight is over. A GM can bring it back with `/undo`.")
    if not isinstance(command, BETWEEN_FIGHTS):
        raise RuleError(selection.NO_FIGHT)
    system = characters.system_for(scene, command)
    known = await characters.saved(scene, game_of(system))
    before = characters.between_fights(scene, known, system)
    with characters.naming_the_absent(known):
        result = apply(before, _move(scene, command), dice)
    await characters.write_back(scene, known, result.fight)
    return replace(_outcome(scene, result), trackers=await keep_pools(scene, before, result.fight))


def _move(scene: CommandContext, command: Command) -> Move:
    if command.gm_only:
        access.check_gm(scene, f"use `/{command.slash}`")
    return Move(command, scene.call.user, scene.gm, user_name=scene.call.user_name)


def _outcome(scene: CommandContext, result: Result) -> Outcome:
    return Outcome(
        scene.campaign,
        result.events,
        open_table=result.fight.view().open_table,
        discreet=result.discreet,
        actors=result.actors,
    )
