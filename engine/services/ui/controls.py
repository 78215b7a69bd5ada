"""The buttons and menus that all games share. Public ones show nothing of an NPC's sheet."""

from collections.abc import Sequence
from functools import lru_cache

from engine.core.cards import Button, Card, Menu, Option
from engine.core.encounter import AnyEncounter
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.panels import ATTACK, CAST, SUMMON, AvailableAction
from engine.core.text import dotted, listing, shorten
from engine.fight import last_attack, outcome
from engine.services.ui import folding, next_step

ATTACK_BUTTON = Button(label="Attack", verb="panel", ticket=0, argument="attack")
CAST_BUTTON = Button(label="Cast", verb="panel", ticket=0, argument="cast")
SUMMON_BUTTON = Button(label="Summon", verb="panel", ticket=0, argument="summon")
PANELS = {ATTACK: ATTACK_BUTTON, CAST: CAST_BUTTON, SUMMON: SUMMON_BUTTON}
ACTIONS_BUTTON = Button(label="Actions", verb="actions", ticket=0)
JOIN = Button(label="Join", verb="join", ticket=0)
BEGIN = Button(label="Roll initiative", verb="begin", ticket=0)
MINE = Button(label="My fighter", verb="mine", ticket=0)
NUDGE = Button(label="Nudge", verb="nudge", ticket=0)
SCREEN = Button(label="GM screen", verb="screen", ticket=0)


def pass_button(fight: AnyEncounter) -> Button:
    return Button(label="Pass", verb="pass", ticket=fight.moment)


def end_button(fight: AnyEncounter) -> Button:
    return Button(label="End the fight", verb="end", ticket=fight.id, primary=True)


def auto_button(fight: AnyEncounter, label: str = "Auto") -> Button:
    return Button(label=label, verb="auto", ticket=fight.moment)


def resolve_all(fight: AnyEncounter) -> tuple[Button, ...]:
    hits = [decision.id for decision in fight.decisions if decision.fighter]
    return (Button(label="Resolve all", verb="resolve", ticket=max(hits)),) if hits else ()


@lru_cache(maxsize=256)
def _option(doable: AvailableAction) -> Option:
    name, about, target, asks = doable
    return Option(
        label=f"{name.capitalize()}{target and f': {target}'}{'…' * asks}",
        value=f"{name}>{'?' if asks else target}",
        about=about.replace("`", ""),
    )


def action_menu(fight: AnyEncounter, doable: Sequence[AvailableAction]) -> tuple[Menu, ...]:
    options = tuple(_option(each) for each in doable if each not in PANELS)
    menu = Menu(prompt="Other actions", verb="do", ticket=fight.counter, options=options)
    return (menu,) if options else ()


def standing_menu(game: AnyGame, fighter: Fighter) -> tuple[Menu, ...]:
    own = game.standing_answers_of(fighter)
    answers = {"ask": "you choose each time", **own}
    menu = Menu(
        prompt=f"When hit from now on: {fighter.standing or 'ask'}",
        verb="set",
        ticket=fighter.id,
        argument="standing",
        options=tuple(Option(label=n.capitalize(), value=n, about=a) for n, a in answers.items()),
    )
    return (menu,) if own else ()


def stock_menu(game: AnyGame, own: Sequence[Option] = ()) -> Menu:
    taken = {option.value for option in own}
    stock = (s for s in game.stock if s.player and s.name not in taken)
    options = (*own, *(Option(label=s.name, value=s.name, about=s.about) for s in stock))
    return Menu(prompt="Join as…", verb="join", ticket=0, argument="as", options=options)


def _quick(fight: AnyEncounter, ready: Sequence[Fighter]) -> tuple[Button, ...]:
    """Make the button for the attack that takes one tap, if there is one."""
    table = fight.view()
    if any(last_attack.last_targets(fight, fighter, table) for fighter in ready):
        label = "Attack again"
    elif ready and (only := last_attack.at_hand(fight, ready[0], table)):
        label = f"Attack {shorten(only[0].name, 24)}"
    else:
        return ()
    return (Button(label=label, verb="again", ticket=fight.counter),)


def _seen_up(game: AnyGame, fight: AnyEncounter) -> list[Fighter]:
    """Return those who are up, without the hidden if anyone else is seen."""
    up = [fighter for fighter in game.up(fight) if fighter.status == "up"]
    return list(filter(fight.view().sees, up)) or up


def asks_a_player(game: AnyGame, fight: AnyEncounter) -> bool:
    """Tell whether the turn's buttons are a player's, rather than the GM's."""
    return any(not fighter.npc for fighter in _seen_up(game, fight))


def _first_things(game: AnyGame, fight: AnyEncounter, up: Sequence[Fighter]) -> list[Button]:
    """Make the buttons for what comes before attacking: a waiting hit, a chase, an empty gun."""
    table = fight.view()
    seen, found = list(filter(table.sees, up)), []
    if len(seen) == len(up) and all(fighter.npc for fighter in up) and outcome(fight, table):
        found.append(end_button(fight))
    if len(seen) != 1:
        return found
    [fighter] = seen
    if game.standing_answers and (hits := fight.waiting_for(fighter.id)):
        return [Button(label="Answer the hit", verb="ways", ticket=hits[0].id, primary=True)]
    found += game.turn_buttons(fight, fighter)
    if not fighter.npc and next_step.should_reload(game, fight, fighter):
        reload = Button(label="Reload", verb="do", ticket=fight.counter, argument="reload>")
        found.append(reload.but(primary=True))
    return found


def in_a_turn(game: AnyGame, fight: AnyEncounter, *, menu: bool) -> Card:
    """Make the controls for whoever is up. With `menu`, a player's other actions are listed.

    At most one button is blue. If none is, the next step is to pass.
    """
    up, table, by_post = _seen_up(game, fight), fight.view(), game.by_post(fight)
    doable = {fighter.id: game.doable(fight, fighter) for fighter in up if not fighter.npc}
    able = [f for f in up if (game.may_attack(fight, f) if f.npc else ATTACK in doable[f.id])]
    own = doable[up[0].id] if len(up) == 1 and not up[0].npc else None
    # The buttons of the hidden and of secret orders must not tell what those would do.
    tried = [] if by_post else [fighter for fighter in able if table.sees(fighter)]
    if len(tried) > 1:
        tried.sort(key=lambda fighter: not last_attack.last_targets(fight, fighter, table))
    ready = next(([f] for f in tried if next_step.can_go_on_attacking(game, fight, f)), [])
    # A GM may go past the limits, so an NPC keeps the button, though not as the blue one.
    quick = _quick(fight, ready or [fighter for fighter in tried if fighter.npc])
    quick = tuple(
        button.but(primary=any(fight.has_foes(f.side, table) for f in ready)) for button in quick
    )
    spent = bool(tried) and not ready and all(next_step.has_attacked(fight, f) for f in tried)
    attacks = not by_post and not spent and any(fight.has_foes(f.side, table) for f in able)
    players = [each for fighter in up if not fighter.npc for each in doable[fighter.id]]
    buttons = (
        *([] if by_post else _first_things(game, fight, up)),
        *quick,
        *([ATTACK_BUTTON.but(primary=attacks)] if able else []),
        *(PANELS[magic] for magic in (CAST, SUMMON) if magic in players),
    )
    return Card(
        title="",
        lines=(_again_line(game, fight, up[0]),) if own and quick and up[0].last_attack else (),
        buttons=folding.with_blue(buttons, next((b for b in buttons if b.primary), None)),
        menus=action_menu(fight, own or ()) if menu else (),
    )


def ending_in_pass(fight: AnyEncounter, buttons: Sequence[Button]) -> tuple[Button, ...]:
    """Add Pass and More to a turn's buttons. Pass is blue if no other button is."""
    done = pass_button(fight)
    blue = next((button for button in buttons if button.primary), done)
    return (*folding.with_blue((*buttons, done), blue), folding.MORE)


def _again_line(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> str:
    options, targets = (
        last_attack.last_options(game, fighter),
        last_attack.at_hand(fight, fighter, fight.view()),
    )
    times, held = options.get("times", "1"), game.in_hand(fighter)
    named = options.get("weapon", "")
    return "🔁 " + dotted(
        listing(dict.fromkeys(target.name for target in targets), most=3),
        held if named.lower() in held.lower() else named,
        "rounds" in options and f"{options['rounds']} round{'s' * (options['rounds'] != '1')}",
        times != "1" and f"x{times}",
        last_attack.left_out(fighter) and f"without {last_attack.left_out(fighter)}",
    )


def on_the_tracker(game: AnyGame, fight: AnyEncounter, card: Card) -> Card:
    if not game.round(fight):
        buttons = (JOIN.but(primary=True), BEGIN, MINE, SCREEN)
        return card.but(buttons=(*card.buttons, *buttons), menus=(*card.menus, stock_menu(game)))
    table = fight.view()
    seen = (fight.fighters.get(decision.fighter or 0) for decision in fight.decisions)
    hit = any(fighter and table.sees(fighter) for fighter in seen)
    answer = [Button(label="Answer a hit", verb="ways", ticket=0, primary=True)] if hit else []
    usual = (ATTACK_BUTTON, pass_button(fight), NUDGE, JOIN, MINE, SCREEN)
    card = card.but(buttons=(*card.buttons, *answer, *usual))
    return folding.fitted(card, first=("Nudge", "Attack"))
