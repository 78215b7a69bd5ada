"""The cards that show how things stand: the tracker, and whose turn it is."""

from itertools import groupby

from engine.core.cards import Card, Section, bold
from engine.core.fighters import View
from engine.core.text import dotted, listing, shorten, some_of
from engine.systems.sr2 import budget, initiative, pool, working
from engine.systems.sr2.exchange import team_karma
from engine.systems.sr2.state import Fight, Fighter

_NAME_WIDTH = 40


def monitor(fighter: Fighter) -> tuple[str, ...]:
    wounds = dotted(
        bold(fighter.health) if fighter.status != "up" else None,
        working.wound_summary(fighter.monitor),
    )
    return (*working.tracks(fighter.monitor), *filter(None, [wounds]), _resources(fighter))


def _resources(fighter: Fighter) -> str:
    stance, gun = fighter.stance, fighter.held
    return dotted(
        f"Pool {fighter.pool}/{fighter.sheet.combat_pool}",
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
    players = [fighter for fighter in fight.fighters.values() if not fighter.npc]
    players.sort(key=lambda fighter: fighter.id not in order.up)
    monitors = tuple(
        Section(title=player.name, lines=(*monitor(player), *_other_pools(fight, player)))
        for player in players
    )
    if not order.number:
        rows = [_row(fighter, view) for fighter in fight.visible(view)]
        return Card(title="Before initiative", lines=tuple(rows), sections=monitors)
    return Card(
        title=_clock(fight),
        lines=(*_order(fight, view), *([f"Team Karma {team_karma(fight)}"] if players else [])),
        sections=monitors,
    )


def _clock(fight: Fight) -> str:
    in_phases = fight.rules.turn_order == "phases"
    return f"Combat Turn {fight.turn.number}" + (f", phase {fight.turn.phase}" if in_phases else "")


def _order(fight: Fight, view: View) -> list[str]:
    """One row a fighter, in the order in which they next act."""
    order = fight.turn
    up = [fight.fighters[i] for i in order.up]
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


def _later(fight: Fight, fighter: Fighter, shown: int) -> str:
    entry = fight.turn.entries.get(fighter.id)
    scores = range(entry.score - 10 * shown, 0, -10) if entry else ()
    return f" · then {', '.join(map(str, scores))}" if scores else ""


def _row(fighter: Fighter, view: View, *, up: bool = False) -> str:
    name = bold(fighter.name) if up else shorten(fighter.name, _NAME_WIDTH)
    boxes = fighter.monitor
    numbers = fighter.npc and view.knows(fighter)
    gun = fighter.in_hand if numbers else None
    return dotted(
        name,
        "ally" if fighter.npc and fighter.side == "ally" else None,
        fighter.health if fighter.npc or fighter.status != "up" else None,
        numbers and boxes.physical > 0 and f"Physical {boxes.physical}",
        numbers and boxes.stun > 0 and f"Stun {boxes.stun}",
        f"ammo {fighter.loaded(gun)}" if numbers and gun else None,
        "prone" if fighter.stance.prone and fighter.status == "up" else None,
        "holds an action" if fighter.stance.holding and fighter.status == "up" else None,
        "away" if fighter.away else None,
        "hidden" if fighter.hidden else None,
    )


def _up(fight: Fight, view: View) -> list[Fighter]:
    """Return those who are up and seen, or one hidden fighter to stand for all if none is."""
    up = [fight.fighters[i] for i in fight.turn.up]
    return [fighter for fighter in up if view.sees(fighter)] or up[:1]


def turn_card(fight: Fight, view: View) -> Card:
    up = _up(fight, view)
    if not up:
        return Card(
            title="Nobody can act",
            lines=("The GM can `/pass` to roll the next Combat Turn, or `/init end`.",),
        )
    names = view.names(up)
    first = up[0]
    score = f"on {fight.turn.score}" if fight.turn.score else "an extra action"
    coming = (fight.fighters[i] for i in initiative.queue(fight))
    following = next((f for f in coming if initiative.can_act(f) and view.sees(f)), None)
    lines = [dotted(_clock(fight), score if view.sees(first) else None)]
    if len(up) == 1 and view.knows(first):
        lines.append(
            dotted(
                working.wound_summary(first.monitor), _resources(first), *_other_pools(fight, first)
            )
        )
    again = " again" if following in up else ""
    lines.append(f"Next: {following.name + again if following else 'a new Combat Turn'}")
    return Card(
        title=f"{listing(names, most=4)} {'are' if len(names) > 1 else 'is'} up",
        lines=tuple(lines),
        tone="turn",
    )


def progress(fight: Fight, view: View) -> str:
    """What is left of the action under way."""
    up = _up(fight, view)
    if len(up) != 1 or not view.sees(up[0]):
        return ""
    [fighter] = up
    if fighter.status != "up":
        return f"{fighter.name} cannot act. Press Pass."
    dice = f"Pool {fighter.pool}/{fighter.sheet.combat_pool}" if view.knows(fighter) else None
    return dotted(f"{fighter.name} has {budget.left(fighter.stance.budget)}", dice)
