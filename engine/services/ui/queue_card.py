"""The private card of a fighter's queued orders, with the controls that change them."""

from collections.abc import Sequence

from engine.core.cards import Button, Card, Menu, Option
from engine.core.encounter import AnyEncounter
from engine.core.events import Event
from engine.core.fighters import Fighter, View
from engine.core.text import listing
from engine.fight import queue_text, steps
from engine.services.ui import controls
from engine.systems import game_of

__all__ = ["add_controls", "button", "cards"]

_MOST_CARDS = 5


def button(fighter: Fighter) -> Button:
    return Button(label="Queued orders", verb="orders", ticket=fighter.id)


def cards(fight: AnyEncounter, view: View, name: str | None) -> tuple[Card, ...]:
    """Show what is queued for those whom the reader runs."""
    game = game_of(fight.system)
    holders = queue_text.holders(game, steps.dry_run(fight, view), name)
    shown = [
        _with_controls(
            Card(title=f"📨 Queued for {f.name}", lines=queue_text.lines(game, fight, f)), fight, f
        )
        for f in holders[:_MOST_CARDS]
    ]
    if rest := listing(fighter.name for fighter in holders[_MOST_CARDS:]):
        shown.append(Card(title="More have orders", lines=(f"Name them with `as`: {rest}.",)))
    return tuple(shown)


def add_controls(private: list[Card], fight: AnyEncounter, events: Sequence[Event]) -> None:
    """Put the controls on the card of orders that one fighter has just been given."""
    for event in (each for each in events if isinstance(each, queue_text.Queued)):
        if len(event.plans) == 1 and private:
            private[0] = _with_controls(private[0], fight, fight.fighters[event.plans[0].who.id])


def _with_controls(card: Card, fight: AnyEncounter, fighter: Fighter) -> Card:
    game = game_of(fight.system)
    if (queue := queue_text.standing(game, fight, fighter)) is None:
        return card

    def change(label: str, words: str) -> Button:
        return Button(label=label, verb="orders", ticket=fighter.id, argument=words)

    repeat = change(f"Repeat all {game.round_name}", "repeat")
    buttons = (
        *([change("Only once", "once") if queue.repeats else repeat] if game.turns_recur else []),
        controls.ATTACK_BUTTON.but(label="Add an attack"),
        change("Drop the orders", "none"),
    )
    first = {i for order in queue.orders for i in order.foes}
    others = [f.name for f in fight.foes(fighter.side, fight.view()) if first != {f.id}]
    choices = {"Wait for me": "nobody", "Any foe": "anyone"} | {name: name for name in others}
    menu = Menu(
        prompt="If the target is down by then…",
        verb="orders",
        ticket=fighter.id,
        argument="otherwise",
        options=tuple(Option(label=label, value=value) for label, value in choices.items()),
    )
    return card.but(buttons=buttons, menus=(menu,) if first and others else (), tone="turn")
