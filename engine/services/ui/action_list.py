"""The private list of a fighter's actions, and of whom one of them can be aimed at."""

from engine.core.cards import Card, Menu, Option
from engine.core.encounter import AnyEncounter
from engine.core.fighters import View
from engine.core.text import dotted, some_of
from engine.fight import selection, steps
from engine.services.ui import controls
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
        buttons=tuple(button for each, button in controls.PANELS.items() if each in doable),
        menus=controls.action_menu(fight, doable),
    )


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
