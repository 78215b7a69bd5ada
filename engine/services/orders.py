"""Play by post: giving orders, the form for them, and calling on those who have given none."""

from contextlib import suppress

from engine.core.cards import Card, Reply
from engine.core.commands import Declare
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.names import key, stem
from engine.core.step import AnyStep
from engine.core.text import listing
from engine.services import access, odds, play, replies
from engine.systems import game_of
from engine.table import Scene

_FOES = ("enemy", "enemies", "npcs", "opponents", "all")


def _actors(game: AnyGame, step: AnyStep, name: str | None) -> list[Fighter]:
    """A GM who names nobody, or `enemies`, orders them all."""
    npcs = [f for f in step.fight.fighters.values() if f.npc and f.status == "up" and step.gm]
    foes = [fighter for fighter in npcs if fighter.side == "enemy"]
    if name is None:
        return foes if foes and not game.current(step.fight) else access.actors(game, step, None)
    if foes and key(name) in _FOES:
        return foes
    return access.actors(game, step, name)


def _served(game: AnyGame, step: AnyStep, first: Fighter, together: str) -> list[Fighter]:
    """Return whom a form is for: one fighter, all of their `kind`, or the enemy `side`."""
    if together == "side":
        return _actors(game, step, "enemies")
    return access.actors(game, step, stem(first.name) if together == "kind" else first.name)


def _together(game: AnyGame, step: AnyStep, actors: list[Fighter]) -> str:
    """Return the word by which a submitted form finds exactly these fighters again."""
    for together in ("", "kind", "side"):
        with suppress(RuleError):
            if _served(game, step, actors[0], together) == actors:
                return together
    raise RuleError(
        "A form serves one fighter, NPCs of one kind, or all enemies. Name one, or give `orders`."
    )


def declare(game: AnyGame, step: AnyStep, command: Declare) -> None:
    if command.fighter is None:
        actors = _actors(game, step, command.actor)
    elif first := step.fight.fighters.get(command.fighter):
        actors = _served(game, step, first, command.together)
    else:
        raise Stale("That fighter has left the fight.")
    game.declare(step, actors, command)
    play.pass_if_spent(game, step)


def form(scene: Scene, name: str | None) -> Reply:
    fight = access.fight_of(scene)
    game = game_of(fight.system)
    step = odds.rehearsal(fight, fight.view(scene.call.user, gm=scene.gm))
    actors = _actors(game, step, name)
    together = _together(game, step, actors)
    blank = game.orders_form(step, actors)
    return Reply(form=blank.but(argument=f"{actors[0].id} {together}".strip()))


def nudge(scene: Scene) -> Reply:
    fight, user = access.fight_of(scene), scene.call.user
    if not scene.gm and not fight.owned_by(user):
        raise NotAllowed("Only a GM, or a player in the fight, can nudge the others.")
    seen = filter(fight.view().sees, game_of(fight.system).up(fight))
    late = [fighter for fighter in seen if fighter.owner != user]
    gms = access.campaign_of(scene).settings.gms
    if not (pings := replies.pings([fighter.owner for fighter in late] or [None], gms, user)):
        raise RuleError("No one else is being waited for.")
    names = dict.fromkeys("the GM" if fighter.npc else fighter.name for fighter in late)
    return Reply(public=(Card(title=f"Waiting for {listing(names) or 'the GM'}"),), pings=pings)
