"""Play by post: giving orders."""

from engine.core.commands import Declare
from engine.core.errors import RuleError, Stale
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.names import key, stem
from engine.core.step import AnyStep
from engine.fight import moves, queue_text, selection

_FOES = ("enemy", "enemies", "npcs", "opponents", "all")


def ordered(game: AnyGame, step: AnyStep, name: str | None) -> list[Fighter]:
    """Return who gets the orders. A GM who names nobody, or `enemies`, means all enemies."""
    npcs = [f for f in step.fight.fighters.values() if f.npc and f.status == "up" and step.gm]
    foes = [fighter for fighter in npcs if fighter.side == "enemy"]
    if name is None:
        return foes if foes and not game.current(step.fight) else selection.actors(game, step, None)
    if foes and key(name) in _FOES:
        return foes
    return selection.actors(game, step, name)


def served_by_form(game: AnyGame, step: AnyStep, first: Fighter, together: str) -> list[Fighter]:
    """Return whom a form is for: one fighter, all of their `kind`, or the enemy `side`."""
    if together == "side":
        return ordered(game, step, "enemies")
    return selection.actors(game, step, stem(first.name) if together == "kind" else first.name)


def declare(game: AnyGame, step: AnyStep, command: Declare) -> None:
    if command.orders is None and command.answers is None:
        raise RuleError("`say` goes with `orders`. Give both.")
    if queue_text.is_a_change(game, step, command):
        queue_text.change(game, step, command)
        return
    if command.fighter is None:
        actors = ordered(game, step, command.actor)
    elif first := step.fight.fighters.get(command.fighter):
        actors = served_by_form(game, step, first, command.together)
    else:
        raise Stale("That fighter has left the fight.")
    # A line goes with the orders that these replace. A form opens on them, and has no field for it.
    if not command.say and command.answers is None:
        for actor in (each for each in actors if each.line):
            step.put(actor.but(line=""))
    game.declare(step, step.acting(actors), command)
    moves.pass_if_spent(game, step)
