"""Play by post: the form or the queue of orders, and calling on those who are waited for."""

from contextlib import suppress

from engine.core.cards import Card, Reply
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.step import AnyStep
from engine.core.text import listing, some_of
from engine.fight import steps, timers
from engine.fight.orders import ordered, served_by_form
from engine.fight.queue_text import NOTHING
from engine.services import access
from engine.services.ui import queue_card, replies
from engine.systems import game_of
from engine.table import CommandContext


def _together(game: AnyGame, step: AnyStep, actors: list[Fighter]) -> str:
    """Return the word by which a submitted form finds exactly these fighters again."""
    for together in ("", "kind", "side"):
        with suppress(RuleError):
            if served_by_form(game, step, actors[0], together) == actors:
                return together
    raise RuleError(
        "A form serves one fighter, NPCs of one kind, or all enemies. Name one, or give `orders`."
    )


def form(scene: CommandContext, name: str | None) -> Reply:
    fight = access.fight_of(scene)
    game = game_of(fight.system)
    step = steps.dry_run(fight, fight.view(scene.call.user, gm=scene.gm))
    if not game.by_post(fight):
        queued = queue_card.cards(fight, step.view, name)
        if queued or not game.takes_orders:
            return Reply(private=queued or (Card(title="Your orders", lines=(NOTHING,)),))
    actors = ordered(game, step, name)
    together = _together(game, step, actors)
    blank = game.orders_form(step, actors)
    return Reply(form=blank.but(argument=f"{actors[0].id} {together}".strip()))


def nudge(scene: CommandContext) -> Reply:
    fight, user = access.fight_of(scene), scene.call.user
    if not scene.gm and not fight.owned_by(user):
        raise NotAllowed("Only a GM, or a player in the fight, can nudge the others.")
    seen = filter(fight.view().sees, timers.awaited(game_of(fight.system), fight))
    late = [fighter for fighter in seen if fighter.owner != user]
    gms = access.campaign_of(scene).settings.gms
    if not (pings := replies.pings([fighter.owner for fighter in late] or [None], gms, user)):
        raise RuleError("No one else is being waited for.")
    names = dict.fromkeys("the GM" if fighter.npc else fighter.name for fighter in late)
    card = Card(
        title=f"Waiting for {listing(names) or 'the GM'}", lines=some_of(timers.line(fight))
    )
    return Reply(public=(card,), pings=pings)
