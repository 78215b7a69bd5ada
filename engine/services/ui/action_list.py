"""The private list of a fighter's actions, and of whom one of them can be aimed at."""

from engine.core.cards import Card, Menu, Option
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.text import dotted, some_of
from engine.fight import selection, steps
from engine.services.ui import checks, controls, folding, questions
from engine.systems import game_of


def actions_card(fight: AnyEncounter, view: View) -> Card:
    game, step = game_of(fight.system), steps.dry_run(fight, view)
    name = selection.acting(game, step)
    fighter = selection.actors(game, step, name)[0]
    fighter.check_standing()
    doable, up = game.doable(fight, fighter), fighter in game.up(fight)
    return Card(
        title=f"What {name} can do" if doable else f"{name} has no action left",
        lines=some_of(up and game.progress(fight, view)),
        tone="turn",
        buttons=(
            *(button for each, button in controls.PANELS.items() if each in doable),
            *checks.buttons(fight, view, fighter),
        ),
        menus=controls.action_menu(fight, doable),
    )


def more_cards(fight: AnyEncounter | None, view: View, argument: str) -> tuple[Card, ...]:
    """Show what a More button holds for this reader, and what else their fighter can do."""
    barred = () if view.gm else (*folding.GM_ONLY, "Pass")
    held = [button for button in folding.unfolded(argument) if button.label not in barred]
    if fight and view.gm:
        held += controls.resolve_all(fight)
    cards = []
    try:
        if fight is None:
            raise RuleError("That fight is over.")
        cards.append(actions_card(fight, view))
    except RuleError:
        if not held and not (fight and argument == questions.ABOUT_A_HIT and _own(fight, view)):
            raise
    if fight and argument == questions.ABOUT_A_HIT:
        game = game_of(fight.system)
        for fighter in _own(fight, view):
            if menus := controls.standing_menu(game, fighter):
                cards.append(Card(title=f"When {fighter.name} is hit", menus=menus))
    shown = {button.label for card in cards for button in card.buttons}
    if rest := tuple(button for button in held if button.label not in shown):
        cards.append(Card(title="For the GM" if view.gm else "In this fight", buttons=rest))
    return tuple(cards) or (Card(title="There is nothing more to do"),)


def _own(fight: AnyEncounter, view: View) -> list[Fighter]:
    return list(fight.owned_by(view.user or 0))[:2]


def whom_card(fight: AnyEncounter, view: View, ticket: int, action: str) -> Card:
    game, step = game_of(fight.system), steps.dry_run(fight, view)
    actor = selection.actors(game, step, selection.acting(game, step))[0]
    options = (
        Option(
            label=f.name,
            value=f"{action}>{f.name}",
            about=dotted(f.health, f.side == actor.side and "ally"),
        )
        for f in sorted(fight.visible(view), key=lambda f: (f is actor, f.side == actor.side))
        if f.status != "dead"
    )
    menu = Menu(prompt="Whom?", verb="do", ticket=ticket, options=tuple(options))
    return Card(title=f"{actor.name}: {action}", tone="turn", menus=(menu,))
