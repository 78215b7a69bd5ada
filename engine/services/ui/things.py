"""Giving and counting by tapping, from My fighter."""

from engine.core.cards import Button, Card, Form, Input, Menu, Option
from engine.core.encounter import AnyEncounter
from engine.core.errors import Stale
from engine.core.fighters import Fighter, View
from engine.core.text import shorten
from engine.fight import counters
from engine.systems import game_of

__all__ = ["counter_button", "counter_form", "give_menu", "present", "whom_card"]


def present(fight: AnyEncounter, view: View, fighter: int) -> Fighter:
    """Return the fighter whom a control was made for."""
    if (found := fight.fighters.get(fighter)) is None or not view.sees(found):
        raise Stale("That fighter has left the fight.")
    return found


def give_menu(fight: AnyEncounter, giver: Fighter) -> tuple[Menu, ...]:
    things = game_of(fight.system).belongings(giver)
    options = tuple(Option(label=thing, value=f"?>{thing}") for thing in things)
    return (Menu(prompt="Give…", verb="give", ticket=giver.id, options=options),) if things else ()


def whom_card(fight: AnyEncounter, view: View, giver: Fighter, thing: str) -> Card:
    others = sorted(fight.visible(view), key=lambda other: other.side != giver.side)
    options = tuple(Option(label=f.name, value=f"{f.id}>{thing}") for f in others if f != giver)
    menu = Menu(prompt="To whom?", verb="give", ticket=giver.id, options=options)
    lines = () if options else ("Nobody else is in the fight.",)
    return Card(title=f"{giver.name} gives the {shorten(thing, 60)}", lines=lines, menus=(menu,))


def counter_button(fighter: Fighter) -> Button:
    return Button(label="Counters", verb="count", ticket=fighter.id)


def counter_form(fighter: Fighter) -> Form:
    known = counters.line(fighter.counters) or f"Like: {', '.join(counters.USUAL)}"
    how = "+5 or -5 changes it, and 5 sets it"
    inputs = (
        Input(name="name", label="Counter", about=known, required=True, one_line=True),
        Input(name="change", label="Change", about=how, required=True, one_line=True),
    )
    return Form(title=f"{fighter.name}'s counters", verb="count", ticket=fighter.id, inputs=inputs)
