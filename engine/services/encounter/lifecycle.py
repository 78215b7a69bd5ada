"""Starting an encounter, and running a command as one of its steps."""

from dataclasses import replace

from engine.core import commands, trace
from engine.core.campaign import Campaign, Settings
from engine.core.commands import (
    Act,
    Command,
    Damage,
    Heal,
    Join,
    Pass,
    Roll,
    SetField,
    Soak,
    Spend,
    Start,
)
from engine.core.dice import Dice
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.errors import RuleError, Stale
from engine.core.game import AnyGame
from engine.core.names import valid_name
from engine.core.step import AnyStep, Step
from engine.fight import apply, joining, participants, selection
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
    if scene.fight is None:
        return await _between_fights(scene, dice, command)
    before = scene.fight
    game, step = _prepare(scene, before, dice, command)
    if isinstance(command, Join):
        known = list((await characters.saved(scene, game)).values())
        joining.join(game, step, command, known, scene.call.user_name, await next_id(scene.sql))
    elif isinstance(command, commands.Add):
        for addition in await rosters.additions(scene, game, command):
            participants.add(game, step, addition)
    else:
        apply.apply(game, step, command)
    traced, plays = trace.of_step(before, step), apply.plays(game, before, step, command)
    if isinstance(command, commands.End):
        traces = (*await log.traces(scene.sql, before.id), traced)
        step.emit(Recapped(name=before.name, traces=traces, landed=game.landed))
    outcome = replace(_outcome(scene, step), plays=plays, traced=traced)
    if isinstance(command, Roll) and step.fight == before:
        # Anything else is a step even if it changed nothing, or undo would reach past it.
        return replace(outcome, after=before)
    changes = await characters.follow(scene, before, step.fight)
    others = await keep_pools(scene, before, step.fight)
    return replace(outcome, before=before, after=step.fight, characters=changes, trackers=others)


async def _between_fights(scene: CommandContext, dice: Dice, command: Command) -> Outcome:
    if isinstance(command, Pass | Soak | Act | Spend) and command.ticket is not None:
        raise Stale("That fight is over. A GM can bring it back with `/undo`.")
    if not isinstance(
        command, Act | commands.Cast | Damage | Heal | Roll | SetField | Soak | Spend
    ):
        raise RuleError(selection.NO_FIGHT)
    system = characters.system_for(scene, command)
    known = await characters.saved(scene, game_of(system))
    before = characters.between_fights(scene, known, system)
    game, step = _prepare(scene, before, dice, command)
    with characters.naming_the_absent(known):
        apply.apply(game, step, command)
    await characters.write_back(scene, known, step.fight)
    return replace(_outcome(scene, step), trackers=await keep_pools(scene, before, step.fight))


def _prepare(
    scene: CommandContext, fight: AnyEncounter, dice: Dice, command: Command
) -> tuple[AnyGame, AnyStep]:
    game = game_of(fight.system)
    if command.gm_only:
        access.check_gm(scene, f"use `/{command.slash}`")
    selection.check_options(game, fight.system, command)
    return game, Step(fight, dice, scene.call.user, gm=scene.gm)


def _outcome(scene: CommandContext, step: AnyStep) -> Outcome:
    open_table = step.view.open_table
    return Outcome(scene.campaign, step.events, open_table=open_table, discreet=step.discreet)
