"""Looking at things: the tracker, a condition monitor, the state."""

from collections import Counter

from pydantic import JsonValue

from engine.core.cards import Card, Section, bold
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.text import dotted, listing, shorten, some_of
from engine.fight import counters, effects, queue_text, selection, timers
from engine.kit.tracker import folded, health_mark
from engine.services.library import characters
from engine.services.ui import controls
from engine.systems import game_of, presets
from engine.table import CommandContext

_HOW_TO_BEGIN = ("Press Join to enter.", "GM: `/init add`, then `/init roll`.")


def tracker(fight: AnyEncounter, view: View) -> Card:
    card = overview(fight, view)
    return controls.on_the_tracker(game_of(fight.system), fight, card) if fight.open else card


def overview(fight: AnyEncounter, view: View) -> Card:
    game = game_of(fight.system)
    system = presets()[fight.system].title
    if not fight.open:
        return Card(title=f"⚔️ {fight.name}", lines=("This fight is over.",), footer=system)
    card = game.tracker(fight, view)
    lines = some_of(
        bold(card.title),
        timers.line(fight),
        _waiting(fight, view),
        *effects.lines(fight, view),
        *card.lines,
        *(() if game.round(fight) or view.gm else _HOW_TO_BEGIN),
    )
    return card.but(
        title=f"⚔️ {fight.name}", lines=lines, footer=dotted(system, "/help"), tone="turn"
    )


def _waiting(fight: AnyEncounter, view: View) -> str:
    if not fight.decisions:
        return ""
    counts = Counter(decision.fighter for decision in fight.decisions)
    hit = ((f.name, counts[f.id]) for f in fight.visible(view) if f.id in counts)
    names = [shorten(name, 40) + (f" ({n})" if n > 1 else "") for name, n in hit]
    names += ["the GM"] if None in counts else []
    return f"⏳ Waiting for {listing(names)}: `/soak`" if names else ""


async def status(scene: CommandContext, who: str | None) -> list[Card]:
    game = game_of(characters.system_of(scene))
    known = {} if scene.fight else await characters.saved(scene, game)
    fight = scene.fight or characters.between_fights(scene, known)
    view = fight.view(scene.call.user, gm=scene.gm)
    if who:
        with characters.naming_the_absent(known):
            fighters = fight.find_all(who, view)
    elif fighter := selection.default_actor(game, fight, view):
        fighters = [fighter]
    elif names := listing((f.name for f in fight.visible(view)), "or"):
        raise RuleError(f"Say `who`: {names}.")
    else:
        raise RuleError("Nobody is here to look at. `/init join` enters a fight.")
    return [status_of(fight, fighter, view, alone=len(fighters) == 1) for fighter in fighters]


def status_of(fight: AnyEncounter, fighter: Fighter, view: View, *, alone: bool) -> Card:
    title = f"{fighter.name} is {fighter.health} {health_mark(fighter)}"
    if not view.knows(fighter):
        return Card(title=title)
    game = game_of(fight.system)
    waiting = len(fight.waiting_for(fighter.id))
    return Card(
        title=title,
        lines=some_of(
            *folded(game.monitor(fighter)),
            *effects.lines(fight, view, fighter),
            *_belongings(fight, fighter, view),
            waiting > 0 and f"⏳ Hits waiting: {waiting}",
            *(game.confidences(fight, fighter, view) if view.controls(fighter) else ()),
            *(queued_lines(fight, fighter) if view.controls(fighter) else ()),
        ),
        sections=(Section(title="Sheet", lines=game.sheet_lines(fighter)),) if alone else (),
    )


def queued_lines(fight: AnyEncounter, fighter: Fighter) -> tuple[str, ...]:
    lines = queue_text.lines(game_of(fight.system), fight, fighter)
    return ("📨 Queued:", *lines) if lines else ()


def _belongings(fight: AnyEncounter, fighter: Fighter, view: View) -> tuple[str, ...]:
    companions = [each.name for each in fight.companions_of(fighter) if view.sees(each)]
    shared = (
        ""
        if fighter.npc or fighter.companion
        else counters.line(counters.of_the_party(fight.pools))
    )
    rigger = fight.operator_of(fighter)
    return some_of(
        bool(fighter.dropped) and f"On the ground: {listing(fighter.dropped)}",
        bool(fighter.counters) and f"🧮 {counters.line(fighter.counters)}",
        shared and f"🧮 Party: {shared}",
        bool(companions) and f"Companions: {listing(companions)}",
        fighter.companion and f"{fighter.master}'s companion",
        rigger is not None and f"Rigged by {view.name(rigger)}",
    )


def state(fight: AnyEncounter) -> dict[str, JsonValue]:
    """Return the GM's view, as `firefight show` and scripts print it."""
    game = game_of(fight.system)
    current = game.current(fight)
    return {
        "system": fight.system,
        "round": game.round(fight),
        "current": current.name if current else None,
        "waiting": [fight.fighters[d.fighter].name for d in fight.decisions if d.fighter],
        "fighters": {
            fighter.name: {
                "status": fighter.status,
                **game.summary(fighter),
                **({"counters": dict(fighter.counters)} if fighter.counters else {}),
            }
            for fighter in fight.fighters.values()
        },
    }
