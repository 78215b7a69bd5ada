"""`apply`: from a fight and a move to the new fight, with no store and no Discord."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from engine.core import commands, trace
from engine.core.campaign import Character
from engine.core.commands import Command, End, Queueable, Soak, Spend
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter
from engine.core.errors import NotAllowed, RuleError
from engine.core.events import Event
from engine.core.fighters import View
from engine.core.game import AnyGame
from engine.core.plays import Play
from engine.core.step import AnyStep, Step
from engine.fight import (
    balancing,
    counters,
    decisions,
    effects,
    giving,
    joining,
    moves,
    orders,
    participants,
    party,
    prose,
    queued,
    selection,
    timers,
    upkeep,
)
from engine.fight.automatic import Autopilot
from engine.fight.outcomes import outcome
from engine.fight.participants import Npc
from engine.systems import game_of

STEPS: dict[type[Command], Callable[[AnyGame, AnyStep, Any], None]] = {
    commands.Add: participants.add,
    commands.Remove: participants.remove,
    commands.Reveal: participants.reveal,
    commands.SetField: participants.set_field,
    commands.Begin: moves.begin,
    commands.Attack: moves.attack,
    commands.Act: moves.act,
    commands.Pass: moves.pass_turn,
    commands.Auto: lambda game, step, command: autopilot(game, step).command(command),
    commands.TimeUp: lambda game, step, command: autopilot(game, step).time_up(command),
    commands.SetTimer: timers.set_timer,
    commands.Adjust: balancing.adjust,
    commands.Soak: decisions.soak,
    commands.Declare: orders.declare,
    commands.AddEffect: effects.add,
    commands.RemoveEffect: effects.remove,
    commands.StartContest: moves.contest,
    commands.RollContest: moves.contest,
    commands.EndContest: moves.contest,
    commands.Cast: moves.cast,
    commands.Summon: moves.summon,
    commands.Give: giving.give,
    commands.Count: counters.count,
    commands.Spend: moves.spend,
    commands.Damage: moves.damage,
    commands.Heal: moves.heal,
    commands.Roll: moves.roll,
    commands.End: moves.end,
}
BETWEEN_FIGHTS = (
    *(commands.Act, commands.Cast, commands.Damage, commands.Heal),
    *(commands.Roll, commands.SetField, Soak, Spend),
    *(commands.AddEffect, commands.RemoveEffect, commands.Summon, commands.Give, commands.Count),
)
_TURN_TAKING = (
    commands.Attack,
    commands.Act,
    commands.Cast,
    commands.Summon,
    commands.Contest,
    commands.Pass,
)
_SPEAKING = (commands.Attack, commands.Act, commands.Cast, commands.Declare)
_CHANGING_THE_ROSTER = (commands.Add, End, commands.Remove, commands.Adjust)
_IN_A_TURN = (*_TURN_TAKING, Spend)


@dataclass(frozen=True)
class Move:
    """A command, and who gives it. By default that is a GM."""

    command: Command
    user: int = 0
    gm: bool = True
    keeps_to_limits: bool = False
    """Even a GM's move is then held to the turn and its actions."""
    user_name: str = "Player"
    characters: Sequence[Character] = ()
    new_character: int = 1
    """The id that a new character gets, if a `Join` or an `Add` finds none in `characters`."""
    saved: Sequence[Npc] = ()
    """The saved NPCs that an `Add` stands for, if it names any."""


@dataclass(frozen=True)
class Result:
    """What a move did."""

    fight: AnyEncounter
    events: Sequence[Event]
    actors: tuple[int, ...]
    """The fighters who acted, or who answered a hit."""
    discreet: bool
    """The command's options hold something that the table may not know."""
    trace: trace.Trace
    plays: tuple[Play, ...]
    """What Fix needs to make the move again; nothing if it changes who is in the fight."""
    automatic: bool = False
    """It holds attacks that the tactics chose, or that were queued."""
    played_on: bool = False
    """The bot made moves by itself."""


def apply(fight: AnyEncounter, move: Move, dice: Dice) -> Result:
    """Make a move, or raise a `RuleError`. The fight that is passed in is never changed."""
    game, command = game_of(fight.system).with_content(fight.content), move.command
    if type(command) not in STEPS and type(command) is not commands.Join:
        raise RuleError(f"`/{command.slash}` is no move of a fight.")
    if not fight.open and not isinstance(command, BETWEEN_FIGHTS):
        raise RuleError(selection.NO_FIGHT)
    if command.gm_only and not move.gm:
        raise NotAllowed(f"Only a GM can use `/{command.slash}`.")
    selection.check_options(game, fight.system, command)
    step = Step(fight, dice, move.user, gm=move.gm)
    step.overrules &= not move.keeps_to_limits
    step.reserved = [character.fighter.name for character in move.characters]
    if isinstance(command, commands.Add) and command.owner == 0:
        raise RuleError("A bot cannot run a fighter. Choose a person as `owner`.")
    if isinstance(command, commands.Join):
        joining.join(game, step, command, move.characters, move.user_name, move.new_character)
        upkeep.after(step, command)
    elif move.saved:
        for npc in move.saved:
            participants.add_npc(game, step, npc)
    elif not (
        isinstance(command, commands.Add) and party.add(game, step, command, move.characters)
    ):
        carry_out(game, step, command)
    run_on(game, fight, step, command, npcs=fight.rules.npc_turns == "auto")
    return result_of(game, fight, step, command)


def autopilot(game: AnyGame, step: AnyStep) -> Autopilot:
    return Autopilot(game, step, _run)


def run_on(
    game: AnyGame, before: AnyEncounter, step: AnyStep, command: Command, *, npcs: bool
) -> None:
    """Play the queued orders, and with `npcs` the NPCs' turns, that follow a move in its step."""
    fight = step.fight
    if not (npcs or any(map(attrgetter("queue"), fight.fighters.values()))):
        return
    if not fight.open or not game.round(fight):
        return
    # A GM who has begun an NPC's turn by hand may finish it.
    by_hand = step.gm and fight.moment == before.moment and not game.by_post(fight)
    if by_hand and isinstance(command, _IN_A_TURN) and not is_queued(command):
        return
    if not (isinstance(command, commands.Roll) or vars(command).get("npcs_only")):
        decided = outcome(before) is not None and outcome(fight) is not None
        autopilot(game, step).run_on(npcs=npcs, decided=decided)


def is_queued(command: Command) -> bool:
    given = vars(command)
    return bool(given.get("queue") or given.get("repeat"))


def result_of(game: AnyGame, before: AnyEncounter, step: AnyStep, command: Command) -> Result:
    traced, played = trace.of_step(before, step), plays(game, before, step, command)
    automatic = bool(step.automatic_attackers) and not game.by_post(before)
    actors = _actors(step)
    return Result(
        step.fight, step.events, actors, step.discreet, traced, played, automatic, step.played_on
    )


def carry_out(game: AnyGame, step: AnyStep, command: Command) -> None:
    """Hand a command to its rule. A refusal never names a fighter whom the giver cannot see."""
    before = step.fight
    try:
        _run(game, step, command)
    except RuleError:
        if (known := before.as_known_to(step.view)) is before:
            raise
    else:
        for text in command.texts():
            step.for_the_table(text)  # Anyone can read a public reply's options.
        return
    again = Step(known, step.dice.again(step.dice.thrown, 0), step.user, gm=step.gm)
    again.overrules = step.overrules
    _run(game, again, command)
    raise RuleError("That cannot be done as things stand. Ask the GM.")


def _run(game: AnyGame, step: AnyStep, command: Command) -> None:
    if isinstance(command, Queueable) and not _is_done_now(game, step, command):
        queued.give(game, step, command, _run)
        return
    if isinstance(command, _SPEAKING) and command.say:
        prose.say(game, step, command)
    if isinstance(command, _TURN_TAKING) and (number := game.round(step.fight)):
        step.fight = step.fight.but(played=number)
    STEPS[type(command)](game, step, command)
    decisions.give_standing_answers(game, step)
    upkeep.after(step, command)
    if isinstance(command, commands.Act) and is_queued(command) and not game.by_post(step.fight):
        moves.pass_if_spent(game, step, always=True)


def _is_done_now(game: AnyGame, step: AnyStep, command: Queueable) -> bool:
    """Tell whether a command goes to its rule rather than to a queue."""
    if not is_queued(command):
        if vars(command).get("otherwise") and not game.by_post(step.fight):
            raise RuleError(
                "`otherwise` is for orders that wait. Add `queue:true`, or leave it out."
            )
        return True
    if game.by_post(step.fight) and step.fight.open:
        if isinstance(command, commands.Pass):
            raise RuleError("To do nothing in this round, use `/declare orders:wait`.")
        if command.repeat:
            raise RuleError(
                "Orders are for one round, so leave `repeat` out. "
                "In the next, `/declare orders:same` gives them again."
            )
        return True  # Every order waits for the report.
    if not isinstance(command, commands.Act) or command.repeat:
        return False
    # An action in one's own turn, such as aiming, leaves room for the attack that follows.
    actors = selection.actors(game, step, command.actor)
    return all(queued.is_for_now(game, step.fight, f) and not f.queue for f in actors)


def _actors(step: AnyStep) -> tuple[int, ...]:
    return step.actors or tuple(dict.fromkeys(d.fighter for d in step.answered if d.fighter))


def up(game: AnyGame, fight: AnyEncounter) -> tuple[int, ...]:
    """Return the ids of those whose turn it is."""
    return tuple(fighter.id for fighter in game.up(fight))


def plays(game: AnyGame, before: AnyEncounter, step: AnyStep, command: Command) -> tuple[Play, ...]:
    """Record a step for Fix, unless it changes who is in the fight."""
    if type(command) not in STEPS or isinstance(command, _CHANGING_THE_ROSTER):
        return ()
    if before.fighters.keys() != step.fight.fighters.keys():
        return ()
    answered = step.answered if isinstance(command, Soak) else ()
    play = Play(
        slash=command.slash,
        options=command.model_dump(
            mode="json", exclude_defaults=True, exclude={"ticket", "newest"}
        ),
        user=step.user,
        gm=step.gm,
        up=up(game, before),
        runs_on=before.rules.npc_turns == "auto",
        about=next(iter(_actors(step)), None),
        by_offer=isinstance(command, Spend) and command.ticket is not None,
        answered=tuple(decision.origin for decision in answered if decision in before.decisions),
    )
    return (play,)


def dry_run(fight: AnyEncounter, view: View) -> AnyStep:
    """Make a step to be thrown away. Whatever it says of a hidden fighter, it cannot name them."""
    return Step(fight.as_known_to(view), Dice(FairSource()), view.user or 0, gm=view.gm)
