"""Private views with controls: the GM's screen, a player's own fighter, and whom to join as."""

from engine.core.cards import Button, Card, Menu, Option, Section, bold
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.text import dotted, shorten, some_of
from engine.fight import counters, effects
from engine.services import access
from engine.services.compendium import showing
from engine.services.library import characters, lookup
from engine.services.ui import checks, controls, folding, queue_card, status, things
from engine.systems import game_of
from engine.table import CommandContext

PAGE = 6
_MOST_LINES = 30


async def screen(scene: CommandContext, page: int) -> Card:
    fight = access.fight_of(scene)
    access.check_gm(scene, "see the GM's screen")
    game, view = game_of(fight.system), fight.view(scene.call.user, gm=True)
    up = {fighter.id for fighter in game.up(fight)}
    fighters = sorted(
        fight.fighters.values(), key=lambda f: (not f.npc, f.id not in up, f.status != "up")
    )
    pages = max(1, -(-len(fighters) // PAGE))
    page %= pages
    shown = fighters[page * PAGE :][:PAGE]
    order = status.overview(fight, view).lines
    saved = [
        Option(label=o.name, value=o.name, about="saved")
        for o in await lookup.opponents_like(scene, "", game)
    ]
    buttons = (
        Button(label="Refresh", verb="screen", ticket=page, argument="again"),
        *([Button(label="More fighters", verb="screen", ticket=page + 1)] if pages > 1 else []),
        *controls.resolve_all(fight),
        *([] if game.round(fight) else [controls.BEGIN.but(primary=True)]),
        Button(label="Forecast", verb="forecast", ticket=0, argument="0 1000"),
        *_timer_button(fight),
        showing.BUTTON,
    )
    return Card(
        title=f"GM screen: {fight.name}",
        lines=(*order[:_MOST_LINES], *some_of(bool(order[_MOST_LINES:]) and "…")),
        sections=tuple(_section(fight, view, f, shown[:n]) for n, f in enumerate(shown)),
        footer=f"Fighters, page {page + 1} of {pages}" if pages > 1 else "",
        tone="turn",
        menus=(*_reveal_menu(fight), _add_menu(fight, saved)),
        buttons=buttons,
    )


def _timer_button(fight: AnyEncounter) -> tuple[Button, ...]:
    if fight.timer is None:
        return ()
    label, pauses = ("Start the timer", "") if fight.timer.paused else ("Pause the timer", "pause")
    return (Button(label=label, verb="timer", ticket=0, argument=pauses),)


def _section(fight: AnyEncounter, view: View, fighter: Fighter, above: list[Fighter]) -> Section:
    game = game_of(fight.system)
    twin = next((other for other in above if other.sheet == fighter.sheet), None)
    prey = fight.fighters.get(fighter.preferred_target or 0)
    return Section(
        title=dotted(fighter.name, fighter.health, fighter.hidden and "hidden"),
        lines=some_of(
            *game.monitor(fighter),
            *effects.lines(fight, view, fighter),
            counters.line(fighter.counters),
            *game.confidences(fight, fighter, view),
            *status.queued_lines(fight, fighter),
            fighter.standing and f"When hit: {fighter.standing}",
            dotted(fighter.manual and "Manual", prey is not None and f"Goes for {prey.name}"),
            *([f"Sheet as {twin.name}'s"] if twin else game.sheet_lines(fighter)),
        ),
    )


def _reveal_menu(fight: AnyEncounter) -> tuple[Menu, ...]:
    hidden = [fighter for fighter in fight.fighters.values() if fighter.hidden]
    groups = dict.fromkeys(fighter.group for fighter in hidden if fighter.group)
    names = dict.fromkeys((*groups, *(fighter.name for fighter in hidden)))
    options = tuple(Option(label=name, value=name) for name in names)
    return (Menu(prompt="Reveal…", verb="reveal", ticket=0, options=options),) if hidden else ()


def _add_menu(fight: AnyEncounter, saved: list[Option]) -> Menu:
    stock = (s for s in game_of(fight.system).stock if not s.player)
    ready = [Option(label=s.name, value=s.name, about=s.about) for s in stock]
    party = Option(label="The party", value="party", about="each player's last character")
    options = {option.value: option for option in (party, *saved, *ready, *saved)}
    return Menu(prompt="Add an opponent…", verb="add", ticket=0, options=tuple(options.values()))


def own_fighter(scene: CommandContext, wanted: int = 0) -> Card:
    """Show one of the caller's fighters, with buttons for their others."""
    fight = access.fight_of(scene)
    game, view = game_of(fight.system), fight.view(scene.call.user, gm=scene.gm)
    if not (own := fight.owned_by(scene.call.user)):
        raise RuleError("You have no fighter here. Press Join, or use `/init join`.")
    fighter = next((each for each in own if each.id == wanted), own[0])
    away = Button(
        label="I am back" if fighter.away else "I am away",
        verb="set",
        ticket=fighter.id,
        argument=f"away {not fighter.away}",
    )
    card = status.status_of(fight, fighter, view, alone=True)
    buttons = [
        controls.ACTIONS_BUTTON,
        *([controls.auto_button(fight, "Play my turn")] if fighter in game.up(fight) else []),
        *([queue_card.button(fighter)] if status.queued_lines(fight, fighter) else []),
        away,
        things.counter_button(fighter),
    ]
    menus = [*controls.standing_menu(game, fighter), *things.give_menu(fight, fighter)]
    others = [other for other in own if other != fighter]
    if len(buttons) + len(others) <= folding.MOST:
        buttons += (controls.MINE.but(label=shorten(f.name, 40), ticket=f.id) for f in others)
    else:
        options = tuple(Option(label=f.name, value=str(f.id), about=f.health) for f in others)
        menus.append(Menu(prompt="Your other fighters", verb="mine", ticket=0, options=options))
    if len(buttons) < folding.MOST:
        buttons.insert(1, checks.ROLL.but(ticket=fighter.id))
    return card.but(
        lines=some_of(*card.lines, fighter.away and bold("Away: the fight does not wait for you")),
        menus=tuple(menus),
        buttons=tuple(buttons),
    )


async def whom_to_join_as(scene: CommandContext) -> Card:
    game = game_of(access.fight_of(scene).system)
    known = (character.fighter for character in (await characters.saved(scene, game)).values())
    own = [
        Option(label=f.name, value=f.name, about=f"yours · {f.health}")
        for f in known
        if f.owner == scene.call.user and f.status != "dead" and not f.companion
    ]
    return Card(
        title="Who are you?",
        lines=("Pick one, or bring your own sheet with `/init join` or `/character import`.",),
        menus=(controls.stock_menu(game, own),),
    )
