"""The commands that need nothing but the fight."""

from collections.abc import Callable
from typing import Any

from engine.core import commands
from engine.core.commands import Command, End, Soak, Spend
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.game import AnyGame
from engine.core.plays import Play
from engine.core.step import AnyStep, Step
from engine.fight import decisions, effects, moves, orders, participants, selection

STEPS: dict[type[Command], Callable[[AnyGame, AnyStep, Any], None]] = {
    commands.Remove: participants.remove,
    commands.Reveal: participants.reveal,
    commands.SetField: participants.set_field,
    commands.Begin: moves.begin,
    commands.Attack: moves.attack,
    commands.Act: moves.act,
    commands.Pass: moves.pass_turn,
    commands.Soak: decisions.soak,
    commands.Declare: orders.declare,
    commands.AddEffect: effects.add,
    commands.RemoveEffect: effects.remove,
    commands.StartContest: moves.contest,
    commands.RollContest: moves.contest,
    commands.EndContest: moves.contest,
    commands.Cast: moves.cast,
    commands.Spend: moves.spend,
    commands.Damage: moves.damage,
    commands.Heal: moves.heal,
    commands.Roll: moves.roll,
    commands.End: moves.end,
}
_TURN_TAKING = (commands.Attack, commands.Act, commands.Cast, commands.Contest, commands.Pass)


def apply(game: AnyGame, step: AnyStep, command: Command) -> None:
    before = step.fight
    try:
        _apply(game, step, command)
    except RuleError:
        if (known := before.as_known_to(step.view)) is before:
            raise
    else:
        for _, value in command:
            if isinstance(value, str):
                step.for_the_table(value)  # Anyone can read a public reply's options.
        return
    # The same refusal, from a fight in which the hidden have no names to give away.
    _apply(game, Step(known, step.dice.again(step.dice.thrown, 0), step.user, gm=step.gm), command)
    raise RuleError("That cannot be done as things stand. Ask the GM.")


def _apply(game: AnyGame, step: AnyStep, command: Command) -> None:
    if isinstance(command, _TURN_TAKING) and (number := game.round(step.fight)):
        step.fight = step.fight.but(played=number)
    STEPS[type(command)](game, step, command)
    decisions.give_standing_answers(game, step)


def up(game: AnyGame, fight: AnyEncounter) -> tuple[int, ...]:
    return tuple(fighter.id for fighter in game.up(fight))


def plays(game: AnyGame, before: AnyEncounter, step: AnyStep, command: Command) -> tuple[Play, ...]:
    """Nothing for a step that also changes the campaign's characters."""
    if type(command) not in STEPS or isinstance(command, End | commands.Remove):
        return ()
    options = command.model_dump(mode="json", exclude_defaults=True, exclude={"ticket", "newest"})
    about = _about(game, before, step, command)
    settled = before.settled_in(step.fight) if isinstance(command, Soak) else []
    answered = tuple(decision.origin for decision in settled)
    about = next((decision.fighter for decision in settled), about)
    return (
        Play(
            slash=command.slash,
            options=options,
            user=step.user,
            gm=step.gm,
            up=up(game, before),
            about=about,
            by_offer=isinstance(command, Spend) and command.ticket is not None,
            answered=answered,
        ),
    )


def _about(game: AnyGame, before: AnyEncounter, step: AnyStep, command: Command) -> int | None:
    fighters = before.fighters.values()
    if isinstance(command, Spend):
        offered = (f for f in fighters if f.offer == command.ticket)
        named = [before.find(command.actor, step.view)] if command.actor else []
        own = [] if step.gm else before.owned_by(step.user)
        return next((f.id for f in (*offered, *named, *own)), None)
    after = step.fight.fighters
    attacked = fighters if isinstance(command, commands.Attack) else ()
    attackers = (f for f in attacked if f.last_attack is not after[f.id].last_attack)
    actor = next(attackers, None) or selection.default_actor(game, before, step.view)
    return actor.id if actor else None


def dry_run(fight: AnyEncounter, view: View) -> AnyStep:
    """A step to be thrown away. Whatever it says of a hidden fighter, it cannot name them."""
    return Step(fight.as_known_to(view), Dice(FairSource()), view.user or 0, gm=view.gm)
