"""The cards that show how things stand: the tracker, and whose turn it is."""

from itertools import groupby

from engine.core.cards import Card, bold
from engine.core.fighters import View
from engine.core.text import dotted, listing, some_of
from engine.kit import turns
from engine.kit.tracker import monitors, nobody_up, row, short, shown, up_card
from engine.systems.sr2 import budget, initiative, pool, working
from engine.systems.sr2.exchange import team_karma
from engine.systems.sr2.state import Fight, Fighter


def monitor(fighter: Fighter) -> tuple[str, ...]:
    wounds = dotted(
        bold(fighter.health) if fighter.status != "up" else None,
        working.wound_summary(fighter.monitor, fighter.wound_modifier),
    )
    tracks = working.tracks(fighter.monitor)[: 1 if fighter.sheet.vehicle else 2]
    return (*tracks, *filter(None, [wounds]), _resources(fighter))


def _resources(fighter: Fighter) -> str:
    stance, gun = fighter.stance, fighter.held
    return dotted(
        f"Pool {fighter.pool}/{fighter.pool_size}",
        bool(fighter.karma_pool) and f"Karma {fighter.karma}",
        f"{gun.name} {fighter.mode(gun)} {fighter.loaded(gun)}/{gun.ammo}"
        if gun.ammo
        else gun.name,
        bool(stance.spell_defence) and f"spell defence {stance.spell_defence}",
        bool(fighter.sustained) and f"sustains {listing(fighter.sustained)}",
        f"recoil {stance.recoil}" if stance.recoil else None,
        f"aim -{stance.aim}" if stance.aim else None,
        "called shot" if stance.called_shot else None,
        "prone" if stance.prone else None,
    )


def _other_pools(fight: Fight, fighter: Fighter) -> tuple[str, ...]:
    sizes = ((name, pool.size(fighter, name, fight.rules)) for name in pool.NAMES[1:])
    pools = (
        f"{name.title()} Pool {pool.left(fighter, name, fight.rules)}/{n}" for name, n in sizes if n
    )
    return some_of(dotted(*pools))


def confidences(fight: Fight, fighter: Fighter, view: View) -> tuple[str, ...]:
    return _other_pools(fight, fighter)


def tracker(fight: Fight, view: View) -> Card:
    order = fight.turn
    players = monitors(
        fight.fighters.values(), order.up, lambda f: (*monitor(f), *_other_pools(fight, f))
    )
    if not order.number:
        rows = [_row(fighter, view) for fighter in fight.visible(view)]
        return Card(title="Before initiative", lines=tuple(rows), sections=players)
    return Card(
        title=_clock(fight),
        lines=(*_order(fight, view), *([f"Team Karma {team_karma(fight)}"] if players else [])),
        sections=players,
    )


def _clock(fight: Fight) -> str:
    in_phases = fight.rules.turn_order == "phases"
    return f"Combat Turn {fight.turn.number}" + (f", phase {fight.turn.phase}" if in_phases else "")


def _order(fight: Fight, view: View) -> list[str]:
    """One row a fighter, in the order in which they next act."""
    order = fight.turn
    up = turns.up(fight)
    lines = [
        f"▶️ {_score(order.score)} {_row(f, view, up=True)}{_later(fight, f, 0)}"
        for f in up
        if view.sees(f)
    ] or [f"▶️ {bold(view.name(up[0]) if up else 'Nobody is up')}"]
    rest = {f.id: f for f in fight.visible(view) if f.id not in order.up}
    coming = [
        rest.pop(i) for i in initiative.queue(fight) if i in rest and initiative.can_act(rest[i])
    ]
    for heading, fighters in groupby(coming, lambda fighter: _heading(fight, fighter)):
        lines.append(bold(heading))
        lines += (
            f"{_score(order.entries[f.id].score)} {_row(f, view)}{_later(fight, f, 1)}"
            for f in fighters
        )
    for heading, standing in (("No action left", True), ("Down", False)):
        if rows := [_row(f, view) for f in rest.values() if (f.status == "up") == standing]:
            lines += [bold(heading), *rows]
    return lines


def _heading(fight: Fight, fighter: Fighter) -> str:
    phase = fight.turn.entries[fighter.id].gone + 1
    later = fight.rules.turn_order == "phases" and phase > fight.turn.phase
    return f"Phase {phase}" if later else "Next"


def _score(score: int) -> str:
    return f"`{score or '+':>2}`"


def _later(fight: Fight, fighter: Fighter, taken: int) -> str:
    entry = fight.turn.entries.get(fighter.id)
    scores = range(entry.score - 10 * taken, 0, -10) if entry else ()
    return f" · then {', '.join(map(str, scores))}" if scores else ""


def _row(fighter: Fighter, view: View, *, up: bool = False) -> str:
    boxes, stance = fighter.monitor, fighter.stance
    numbers = fighter.npc and view.knows(fighter)
    gun = fighter.in_hand if numbers else None
    return row(
        fighter,
        bold(fighter.name) if up else short(fighter.name),
        numbers and boxes.physical > 0 and f"Physical {boxes.physical}",
        numbers and boxes.stun > 0 and f"Stun {boxes.stun}",
        gun is not None and f"ammo {fighter.loaded(gun)}",
        stance.prone and fighter.status == "up" and "prone",
        stance.holding and fighter.status == "up" and "holds an action",
    )


def turn_card(fight: Fight, view: View) -> Card:
    up = shown(turns.up(fight), view)
    if not up:
        return nobody_up("Combat Turn")
    first = up[0]
    score = f"on {fight.turn.score}" if fight.turn.score else "an extra action"
    coming = (fight.fighters[i] for i in initiative.queue(fight))
    following = next((f for f in coming if initiative.can_act(f) and view.sees(f)), None)
    lines = [dotted(_clock(fight), score if view.sees(first) else None)]
    if len(up) == 1 and view.knows(first):
        lines.append(
            dotted(
                working.wound_summary(first.monitor, first.wound_modifier),
                _resources(first),
                *_other_pools(fight, first),
            )
        )
    again = " again" if following in up else ""
    lines.append(f"Next: {following.name + again if following else 'a new Combat Turn'}")
    return up_card(up, view, *lines)


def progress(fight: Fight, view: View) -> str:
    """What is left of the action under way."""
    up = shown(turns.up(fight), view)
    if len(up) != 1 or not view.sees(up[0]):
        return ""
    [fighter] = up
    if fighter.status != "up":
        return f"{fighter.name} cannot act. Press Pass."
    dice = f"Pool {fighter.pool}/{fighter.pool_size}" if view.knows(fighter) else None
    return dotted(f"{fighter.name} has {budget.left(fighter.stance.budget)}", dice)
