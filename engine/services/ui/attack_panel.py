"""The private panel on which an attack or a spell is set up."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from engine.core.cards import Button, Card, Form, Input, bold
from engine.core.commands import Attack, Cast, Summon, typed
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.odds import percent
from engine.core.panels import PanelField, Pick
from engine.core.text import dotted, listing, some_of, split
from engine.fight import last_attack, moves, queued, selection, steps
from engine.services.ui import odds, panel_menus
from engine.store.panels import Panel
from engine.systems import game_of


def command_of(panel: Panel) -> Attack | Cast | Summon:
    if panel.kind == "summon":
        return Summon.model_validate({"spirit": "", "force": 0, **panel.options})
    if panel.kind == "cast":
        return Cast.model_validate({"spell": "", **panel.options})
    return Attack.model_validate(panel.options)


def asked_of(fight: AnyEncounter, view: View, panel: Panel) -> Attack | Cast | Summon:
    """Return the command whose odds a panel shows: an attack's are for its first target."""
    if not isinstance(command := command_of(panel), Attack):
        return command
    return command.but(target=fight.names_in(command.target or "", view)[0])


def _actors(fight: AnyEncounter, view: View, name: str | None) -> list[Fighter]:
    return selection.actors(game_of(fight.system), steps.dry_run(fight, view), name)


def _first_targets(fight: AnyEncounter, view: View, actors: Sequence[Fighter]) -> str:
    """Name whom they attacked last, or else the first foe."""
    first, *squad = actors
    last = last_attack.last_targets(fight, first, view)
    targets = (last if squad else last[:1]) or fight.foes(first.side, view)[:1]
    return ", ".join(dict.fromkeys(f.name for f in targets))


def opened(fight: AnyEncounter, view: View, given: Panel) -> Panel:
    """Start a panel, filling in from the last attack whatever was not given."""
    game = game_of(fight.system)
    actor = given.options.get("actor") or selection.acting(game, steps.dry_run(fight, view))
    first, *_ = actors = _actors(fight, view, actor)
    options = {"actor": actor, "target": _first_targets(fight, view, actors)}
    if given.kind == "summon":
        if not (spirits := game.summon_dials(fight, first, Summon(spirit="", force=0))):
            raise RuleError(f"{first.name} cannot summon.")
        options = {"actor": actor, **spirits[0].picks[0].sets, "force": spirits[1].now.split()[0]}
    elif given.kind == "cast":
        spells = game.spell_dials(fight, first, Cast(spell=""))
        if not spells or not spells[0].picks:
            raise RuleError(f"{first.name} knows no spells.")
        options |= spells[0].picks[0].sets
    elif given.options.keys().isdisjoint({"weapon", "mode", "rounds"}):
        last_time = last_attack.last_options(game, first).items()
        kept = {name: value for name, value in last_time if name != "times" and "," not in value}
        with suppress(RuleError):  # The weapon may have left the sheet since.
            game.dials(fight, first, None, Attack.model_validate(kept))
            options |= kept
    panel = _with(given, options | given.options)
    selection.check_options(game, fight.system, command_of(panel))
    _dials(fight, view, panel)
    mods = given.kind == "attack" and "mods" not in given.options and last_attack.left_out(first)
    return panel.but(notices=some_of(mods and f"Not carried over from last time: {mods}"))


def _who(fight: AnyEncounter, view: View, now: str) -> PanelField:
    """Make the menu on which a GM, or a player who runs several, chooses among those up."""
    game = game_of(fight.system)
    able = fight.owned_by(view.user or 0) if game.by_post(fight) and not view.gm else game.up(fight)
    up = [f for f in able if f.status == "up" and view.controls(f)]
    groups = [name for name, size in Counter(f.group for f in up).items() if name and size > 1]
    picks = [Pick(group, {"actor": group}, "all of them") for group in groups]
    picks += (Pick(f.name, {"actor": f.name}, dotted(f.health, f.hidden and "hidden")) for f in up)
    return PanelField("actor", now, picks)


def _second_choice(fight: AnyEncounter, actor: Fighter, command: Attack | Cast) -> list[PanelField]:
    """Offer `otherwise` for an order that waits for a report."""
    foes = [foe.name for foe in fight.foes(actor.side, fight.view()) if foe.name != command.target]
    if not foes or not game_of(fight.system).by_post(fight):
        return []
    picks = [Pick(name, {"otherwise": name}) for name in ("anyone", *foes)]
    nobody = Pick("nobody", {"otherwise": ""}, "if the target is down, the attack is not made")
    return [PanelField("otherwise", command.otherwise or "nobody", [nobody, *picks])]


def _dials(fight: AnyEncounter, view: View, panel: Panel) -> list[PanelField]:
    game, command = game_of(fight.system), command_of(panel)
    first, *squad = actors = _actors(fight, view, command.actor)
    who = _who(fight, view, command.actor or first.name)
    if isinstance(command, Summon):
        return [who, *game.summon_dials(fight, first, command)]
    target = None
    with suppress(RuleError):
        target = fight.find(fight.names_in(command.target or "", view)[0], view)
    if isinstance(command, Cast):
        own, actors = game.spell_dials(fight, first, command), []
    else:
        own = game.dials(fight, first, target, command)
    others = [f for f in fight.visible(view) if f not in actors and f.status != "dead"]
    others.sort(key=lambda f: (f.status != "up", f.side == first.side))
    picks = [
        Pick(f.name, {"target": f.name}, dotted(f.health, f.side == first.side and "ally"))
        for f in others
    ]
    many = bool(squad) or any(each.name == "target" for each in own)
    return [
        who,
        PanelField("target", command.target or "nobody", picks, many),
        *(each for each in own if each.name != "target"),
        *_second_choice(fight, first, command),
    ]


def turned(fight: AnyEncounter, view: View, panel: Panel, name: str, picked: str) -> Panel:
    """Apply a pick to the panel. `name` is the menu's field, if that takes a list."""
    before = _dials(fight, view, panel)
    sets = {name: ", ".join(picked.splitlines())} if name else {}
    for dial in before:
        for pick in dial.picks:
            if panel_menus.value(dial, pick) == picked and not name:
                sets = dict(pick.sets)
    if "actor" in sets:
        after = opened(fight, view, panel.but(options=sets))
    else:
        after = _fitted(fight, view, before, panel, sets)
    was = {dial.name: _setting(panel, dial) for dial in before}
    now = {dial.name: _setting(after, dial) for dial in _dials(fight, view, after)}
    # A new target can bring its own range, though none was chosen.
    watched = {*panel.options, *(now.keys() & {"range"})} - {name or picked.partition("=")[0]}
    notices = (
        f"{panel_menus.title(each)} changed too: {setting} → {now.get(each, 'none')}"
        for each, setting in was.items()
        if each in watched and setting != now.get(each, "none")
    )
    return after.but(notices=tuple(notices))


def _setting(panel: Panel, dial: PanelField) -> str:
    if dial.name == "force":  # Its `now` holds the drain too.
        return panel.options.get("force", "full")
    return panel.options.get(dial.name, "none") if dial.many else dial.now


def _fitted(
    fight: AnyEncounter, view: View, before: Sequence[PanelField], old: Panel, sets: dict[str, str]
) -> Panel:
    """Apply a pick, and keep every other choice that still fits."""
    reset = {}
    if "weapon" in sets and sets["weapon"] != _now(before, "weapon"):
        reset = {"mode": "", "rounds": ""}
    spells = (pick for dial in before if dial.name == "spell" for pick in dial.picks)
    if "spell" in sets and any(
        p.label == _now(before, "spell") and "target" in p.sets for p in spells
    ):
        # The last spell was one for friends, and so is its target.
        reset = {"target": _first_targets(fight, view, _actors(fight, view, old.options["actor"]))}
    panel = _with(old, reset | sets)
    offered = {dial.name: dial for dial in _dials(fight, view, panel)}
    for dial in (each for each in before if each.name in ("range", "pool", "mods")):
        lost = _values(dial) - _values(offered.get(dial.name))
        chosen = split(panel.options.get(dial.name, "")) if dial.name in offered else []
        panel = _with(panel, {dial.name: ", ".join(each for each in chosen if each not in lost)})
    if panel.options.get("target") and not offered["target"].many:
        panel = _with(panel, {"target": fight.names_in(panel.options["target"], view)[0]})
    return panel


def _now(dials: Sequence[PanelField], name: str) -> str:
    return next((dial.now for dial in dials if dial.name == name), "")


def _values(dial: PanelField | None) -> set[str]:
    return {pick.sets.get(dial.name, "") for pick in dial.picks} if dial else set()


def _with(panel: Panel, changes: dict[str, str]) -> Panel:
    return panel.but(options={k: v for k, v in (panel.options | changes).items() if v})


def refusal(
    fight: AnyEncounter, view: View, command: Attack | Cast | Summon, *, strictly: bool = False
) -> str:
    """Say why the command would be refused now. `strictly` holds a GM to the turn's limits."""
    game, step = game_of(fight.system), steps.dry_run(fight, view)
    try:
        selection.check_options(game, fight.system, command)
        if steps.is_queued(command):
            steps.carry_out(game, step, command)
        elif isinstance(command, Cast):
            moves.cast(game, step, command)
        elif isinstance(command, Summon):
            moves.summon(game, step, command)
        else:
            actors = selection.actors(game, step, command.actor)
            step.overrules &= not strictly
            game.attack(step, actors, command)
    except RuleError as error:
        return str(error)
    return ""


def _odds(
    fight: AnyEncounter, view: View, command: Attack, *, twice: bool
) -> tuple[list[str], str, bool]:
    """Work out the odds, which for a group are its first member's at the first target.

    Returns their lines, their footer, and whether they leave anything out.
    """
    first = fight.names_in(command.target or "", view)[0]
    try:
        found = odds.of_attack(
            fight, view, command.but(target=first, times=2 if twice else command.times)
        )
    except RuleError:
        return [], "", False
    later = (
        f"Shot {n}: {name} {percent(chance)}"
        for n, each in enumerate(found[1:], start=2)
        for name, chance in list(each.chances.items())[:1]
    )
    lines = [found[0].title, *odds.lines(found[0]), dotted(*later)]
    return lines, odds.footer(fight, found), odds.has_more(found)


def _is_early(
    fight: AnyEncounter, view: View, actor: Fighter, command: Attack | Cast | Summon
) -> bool:
    """Tell whether a player is setting up a later turn, and cannot act now."""
    game = game_of(fight.system)
    if isinstance(command, Summon) or game.by_post(fight) or actor.npc:
        return False
    if queued.is_for_now(game, fight, fight.body_of(actor)):
        return False
    return steps.is_queued(command) or bool(refusal(fight, view, command, strictly=True))


def _word(fight: AnyEncounter, actor: Fighter, command: Attack) -> str:
    try:
        return game_of(fight.system).attack_word(fight, actor, command)
    except RuleError:  # The weapon has left the sheet, which the panel's warning says.
        return "Fire"


def say_form(ticket: int, panel: Panel) -> Form:
    about = "It goes on the card and into the log"
    box = Input(name="say", label="Your line", about=about, text=panel.options.get("say", ""))
    return Form(title="Say something", verb="say", ticket=ticket, inputs=(box,))


def saying(panel: Panel, words: str) -> Panel:
    return _with(panel, {"say": typed(words)}).but(notices=())


def card(
    fight: AnyEncounter, view: View, ticket: int, panel: Panel, *, with_odds: bool = True
) -> Card:
    game, command, dials = game_of(fight.system), command_of(panel), _dials(fight, view, panel)
    actors = _actors(fight, view, command.actor)
    early = _is_early(fight, view, actors[0], command)
    meant = command.but(queue=True) if early else command
    why = refusal(fight, view, meant)
    label, verb, twice = "Cast", f"casts {panel.options.get('spell')} on", False
    lines, footer, more = list[str](), "", not with_odds
    whom = command.spirit if isinstance(command, Summon) else listing(split(command.target or ""))
    if isinstance(command, Cast | Summon):
        label, verb = ("Summon", "summons") if isinstance(command, Summon) else (label, verb)
        lines = [f"Force {dial.now}" for dial in dials if dial.name == "force"]
        with suppress(RuleError):
            found = odds.of_magic(fight, view, command) if with_odds else ()
            more |= odds.has_more(found)
            lines += (line for each in found for line in (bold(each.title), *odds.lines(each)))
    else:
        label, verb = (
            "Add the order" if game.by_post(fight) else _word(fight, actors[0], command),
            "attacks",
        )
        twice = not command.times and not refusal(fight, view, meant.but(times=2), strictly=True)
        lines = ["These odds take too long for the panel. All the odds gives them."]
        if with_odds:
            lines, footer, more = _odds(fight, view, command, twice=twice)
    spent = next((f" + {d.now}" for d in dials if d.name == "pool" and d.now != "none"), "")
    fire = Button(label=label + spent, verb="fire", ticket=ticket, primary=True)
    both = Button(
        label=f"{label} twice{spent and f'{spent} each'}", verb="fire", ticket=ticket, argument="2"
    )
    buttons = [fire, both] if twice else [fire]
    if early:
        later = Button(label="When my turn comes", verb="queue", ticket=ticket, primary=True)
        again = later.but(label="Twice when my turn comes", argument="2", primary=False)
        buttons = [later, *([again] if twice else []), fire.but(primary=False)]
    if more:
        buttons.append(odds.ALL.but(ticket=ticket))
    if not isinstance(command, Summon):
        buttons.append(Button(label="Say…", verb="say", ticket=ticket))
        lines += some_of(command.say and f"💬 {command.say}")
    notices = (f"↪️ {notice}" for notice in panel.notices)
    who = f"{command.actor} x{len(actors)}" if len(actors) > 1 else actors[0].name
    return Card(
        title=f"{who} {verb} {whom or '…'}",
        lines=tuple(filter(None, (why and f"⚠️ {bold(why)}", *notices, *lines))),
        footer=footer,
        tone="turn",
        menus=panel_menus.of(ticket, panel, dials),
        buttons=tuple(buttons),
    )
