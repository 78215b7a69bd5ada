"""Starting an encounter, and running a command as one of its steps."""

from dataclasses import replace

from engine.core import commands
from engine.core.campaign import Campaign, Settings
from engine.core.commands import (
    Command,
    Join,
    Roll,
    Start,
)
from engine.core.dice import Dice
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.errors import RuleError
from engine.core.names import valid_name
from engine.fight import Move, apply, counters, giving
from engine.services import access
from engine.services.campaign.settings import keep_pools
from engine.services.encounter import between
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
        return await between.take_step(scene, dice, _move(scene, command))
    game = game_of(before.system)
    move = _move(scene, command)
    if isinstance(command, Join | commands.Add | commands.Summon):
        known = list((await characters.saved(scene, game)).values())
        move = replace(move, characters=known, new_character=await next_id(scene.sql))
    if isinstance(command, commands.Add):
        move = replace(move, saved=await rosters.saved_npcs(scene, game, command))
    result = apply(before, move, dice)
    if (enrolled := await characters.enrolled(scene, before, result.fight)) is not result.fight:
        result = replace(result, fight=enrolled)
    outcome = between.outcome_of(scene, result).but(plays=result.plays, traced=result.trace)
    if isinstance(command, commands.End):
        traces = (*await log.traces(scene.sql, before.id), result.trace)
        counted = counters.lines(result.fight)
        recap = Recapped(name=before.name, traces=traces, landed=game.landed, counters=counted)
        outcome = replace(outcome, events=[*result.events, recap, *giving.loot(game, result.fight)])
    if isinstance(command, Roll) and result.fight == before:
        # Anything else is a step even if it changed nothing, or undo would reach past it.
        return replace(outcome, after=before)
    changes = await characters.follow(scene, before, result.fight)
    others = await keep_pools(scene, before, result.fight)
    return outcome.but(before=before, after=result.fight, characters=changes, trackers=others)


def _move(scene: CommandContext, command: Command) -> Move:
    if isinstance(command, commands.TimeUp) and not scene.call.user:
        return Move(command)
    if command.gm_only:
        access.check_gm(scene, f"use `/{command.slash}`")
    return Move(command, scene.call.user, scene.gm, user_name=scene.call.user_name)
