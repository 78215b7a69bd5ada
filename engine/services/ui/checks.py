"""First aid, free rolls and contests, by tapping."""

from collections.abc import Mapping

from engine.core.cards import Button, Card, Form, Input, Menu, Option
from engine.core.commands import Command, Roll, RollContest, StartContest
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.core.fighters import Fighter, View
from engine.core.text import dotted, shorten
from engine.services.library.characters import system_of
from engine.services.ui import autocomplete
from engine.systems import game_of
from engine.table import CommandContext

__all__ = [
    "ROLL",
    "aid_card",
    "buttons",
    "check_contest_is_offered",
    "contest_command",
    "pursuer_card",
    "roll_command",
    "roll_form",
]

ROLL = Button(label="Roll…", verb="roll", ticket=0)


def buttons(fight: AnyEncounter, view: View, fighter: Fighter) -> tuple[Button, ...]:
    """Offer a free roll, and first aid while someone on the fighter's side could use it."""
    roll = ROLL.but(ticket=fighter.id)
    aid = Button(label="First aid…", verb="aid", ticket=fighter.id)
    return (aid, roll) if fighter.status == "up" and _treatments(fight, view, fighter) else (roll,)


def _treatments(fight: AnyEncounter, view: View, healer: Fighter) -> list[Option]:
    game = game_of(fight.system)
    hurt = [f for f in fight.visible(view) if f.side == healer.side and f.harm and not f.inert]
    return [
        Option(
            label=f"{method.capitalize()}: {patient.name}",
            value=f"{patient.id}>{method}",
            about=dotted(patient.health, patient.id == healer.id and "yourself"),
        )
        for patient in sorted(hurt, key=lambda each: each.status == "up")
        if patient.status != "dead"
        for method in game.aid_methods(patient)
    ]


def aid_card(fight: AnyEncounter, view: View, healer: Fighter) -> Card:
    """Ask whom to treat. The menu carries the fight's counter, so that it works once."""
    if not (options := _treatments(fight, view, healer)):
        raise RuleError(f"Nobody on {healer.name}'s side needs first aid.")
    menu = Menu(
        prompt="Whom?",
        verb="aid",
        ticket=healer.id,
        argument=str(fight.counter),
        options=tuple(options),
    )
    lines = ("Picking someone makes the roll. To add modifiers, use `/heal`.",)
    title = f"{healer.name} gives first aid"
    return Card(title=title, lines=lines, tone="turn", menus=(menu,), links_commands=True)


async def roll_form(scene: CommandContext, fighter: Fighter | None) -> Form:
    """Make the form for a free roll, with the choices that `/roll` would suggest."""

    async def offered(option: str) -> tuple[Option, ...]:
        filled = {"as": fighter.name} if fighter else {}
        choices = await autocomplete.suggest(scene, "roll", option, "", filled)
        return tuple(Option(label=c.value.capitalize(), value=c.value) for c in choices)

    used, listed = game_of(system_of(scene)).options.get("roll", ()), await offered("what")
    inputs = [Input(name="what", label="Skill or attribute", options=listed)] if listed else []
    inputs.append(
        Input(
            name="other",
            label="Or anything else" if listed else "What to roll",
            about="A skill, the game's dice, or a sum like 2d6+3",
            required=not listed,
            one_line=True,
        )
    )
    if "tn" in used:
        label = "Target number or difficulty"
        inputs.append(Input(name="tn", label=label, options=await offered("tn"), one_line=True))
    if "mods" in used:
        about = "Names or numbers, separated by commas"
        inputs.append(Input(name="mods", label="Modifiers", about=about, one_line=True))
    title = f"{shorten(fighter.name, 36)} rolls" if fighter else "Roll"
    return Form(title=title, verb="roll", ticket=fighter.id if fighter else 0, inputs=tuple(inputs))


def roll_command(fighter: Fighter | None, given: Mapping[str, str]) -> Roll:
    """Read the answers to the form for a free roll."""
    if ("what" in given) == ("other" in given):
        raise RuleError("Either pick what to roll or type it. Press Roll again.")
    return Roll(
        what=given.get("what") or given["other"],
        tn=given.get("tn"),
        mods=given.get("mods"),
        actor=fighter.name if fighter else None,
    )


def check_contest_is_offered(
    fight: AnyEncounter, fighter: Fighter, moment: int, argument: str
) -> None:
    """Refuse a contest's button once its turn has passed, or its roll has been made."""
    offered = game_of(fight.system).turn_buttons(fight, fighter)
    if not any((b.verb, b.ticket, b.argument) == ("contest", moment, argument) for b in offered):
        raise Stale("That has been done, or its turn has passed. `/contest` works at any time.")


def pursuer_card(fight: AnyEncounter, view: View, fighter: Fighter, argument: str) -> Card:
    foes = [foe for foe in fight.foes(fighter.side, view) if not foe.inert]
    options = tuple(Option(label=foe.name, value=foe.name, about=foe.health) for foe in foes)
    menu = Menu(
        prompt="Who gives chase?",
        verb="contest",
        ticket=fight.moment,
        argument=argument,
        options=options,
    )
    lines = ("Pick the driver who follows.",)
    return Card(title=f"{fighter.name} tries to get away", lines=lines, tone="turn", menus=(menu,))


def contest_command(fighter: Fighter, pursuer: str) -> Command:
    if pursuer:
        return StartContest(kind="chase", actor=fighter.name, against=pursuer)
    return RollContest(actor=fighter.name)
