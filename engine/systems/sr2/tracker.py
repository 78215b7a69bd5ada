"""The cards that show how things stand: the tracker, and whose turn it is."""

from collections.abc import Mapping

from engine.core.cards import Card, bold
from engine.core.fighters import View
from engine.core.model import remembered
from engine.core.text import dotted, listing, some_of
from engine.kit import turns
from engine.kit.tracker import (
    DONE,
    TO_COME,
    UP,
    Look,
    folded,
    headed,
    look,
    nobody_up,
    sections,
    shown,
    up_card,
)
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


def _magic(fighter: Fighter) -> tuple[str, ...]:
    dice = fighter.stance.spell_defence
    return some_of(
        bool(dice) and f"spell defence {dice}",
        bool(fighter.sustained) and f"sustains {listing(fighter.sustained)}",
    )


def _supplies(fighter: Fighter) -> str:
    gun, recoil = fighter.held, fighter.stance.recoil
    return dotted(
        f"Pool {fighter.pool}/{fighter.pool_size}",
        bool(fighter.karma_pool) and f"Karma {fighter.karma}",
        f"{gun.name} {fighter.mode(gun)} {fighter.loaded(gun)}/{gun.ammo}"
        if gun.ammo
        else gun.name,
        *_magic(fighter),
        f"recoil {recoil}" if recoil else None,
    )


def _resources(fighter: Fighter) -> str:
    stance = fighter.stance
    return dotted(
        _supplies(fighter),
        f"aim -{stance.aim}" if stance.aim else None,
        "called shot" if stance.called_shot else None,
        "prone" if stance.prone else None,
    )


def _pool_left(fight: Fight, fighter: Fighter, name: pool.Name) -> str:
    size = pool.size(fighter, name, fight.rules)
    return f"{name.title()} Pool {pool.left(fighter, name, fight.rules)}/{size}" if size else ""


def _other_pools(fight: Fight, fighter: Fighter) -> tuple[str, ...]:
    return some_of(dotted(*(_pool_left(fight, fighter, name) for name in pool.NAMES[1:])))


def confidences(fight: Fight, fighter: Fighter, view: View) -> tuple[str, ...]:
    return _other_pools(fight, fighter)


def _boxes(fighter: Fighter) -> tuple[str, ...]:
    boxes = fighter.monitor
    physical, stun = working.tracks(boxes)
    return some_of(
        boxes.physical > 0 and physical,
        boxes.stun > 0 and stun,
        working.wound_summary(boxes, fighter.wound_modifier),
        fighter.status == "up" and _supplies(fighter),
    )


def _numbers(fighter: Fighter) -> str:
    boxes = fighter.monitor
    return dotted(
        boxes.physical > 0 and f"Physical {boxes.physical}", boxes.stun > 0 and f"Stun {boxes.stun}"
    )


def _spent(fighter: Fighter) -> str:
    gun = fighter.held
    return dotted(
        fighter.pool < fighter.pool_size and f"Pool {fighter.pool}/{fighter.pool_size}",
        fighter.karma < fighter.karma_pool and f"Karma {fighter.karma}",
        fighter.loaded(gun) < gun.ammo and f"ammo {fighter.loaded(gun)}/{gun.ammo}",
        *_magic(fighter),
    )


@remembered
def _look(fighter: Fighter, known: bool, pools: str) -> Look:
    stance = fighter.stance
    gun = fighter.in_hand if known and fighter.npc else None
    return look(
        fighter,
        stance.prone and "prone",
        stance.holding and "holds an action",
        not fighter.npc and bool(stance.aim) and "aiming",
        not fighter.npc and stance.called_shot and "called shot",
        gun is not None and fighter.loaded(gun) < gun.ammo and f"ammo {fighter.loaded(gun)}",
        known=known,
        numbers=_numbers,
        boxes=lambda f: (*_boxes(f), pools),
        spent=lambda f: dotted(_spent(f), pools),
    )


def _drawn_on(fight: Fight, fighter: Fighter) -> str:
    """Show what is left of each further pool that a player character has drawn on."""
    if fighter.npc or not (spent := fighter.stance.others_spent):
        return ""
    return dotted(*(_pool_left(fight, fighter, name) for name in pool.NAMES if spent.get(name)))


def tracker(fight: Fight, view: View) -> Card:
    seen = fight.visible(view)
    looks = {f.id: _look(f, view.knows(f), _drawn_on(fight, f)) for f in seen}
    if not fight.turn.number:
        lines = tuple(line for each in looks.values() for line in each.lines())
        return Card(title="Before initiative", lines=lines, sections=sections(looks.values()))
    karma = any(not fighter.npc for fighter in seen) and f"🍀 Team Karma {team_karma(fight)}"
    return Card(
        title=_clock(fight),
        lines=(*_order(fight, view, looks), *some_of(karma)),
        sections=sections(looks.values()),
    )


def _clock(fight: Fight) -> str:
    in_phases = fight.rules.turn_order == "phases"
    return f"Combat Turn {fight.turn.number}" + (f", phase {fight.turn.phase}" if in_phases else "")


def _order(fight: Fight, view: View, looks: Mapping[int, Look]) -> list[str]:
    """List the fighters in the order in which they next act."""
    order, up = fight.turn, turns.up(fight)
    lines: list[str] = []
    for fighter in filter(view.sees, up):
        entry = order.entries.get(fighter.id)
        later = _later(entry.score) if entry else ""
        lines += looks[fighter.id].lines(f"{UP} {_score(order.score)}", later, up=True)
    lines = lines or [f"{UP} {bold(view.name(up[0]) if up else 'Nobody is up')}"]
    rest = {i: each for i, each in looks.items() if i not in order.up}
    phase, in_phases = order.phase, fight.rules.turn_order == "phases"
    for i in initiative.queue(fight):
        if i in rest and initiative.can_act(fight.fighters[i]):
            entry = order.entries[i]
            if in_phases and entry.gone >= phase:
                phase = entry.gone + 1
                lines.append(bold(f"Phase {phase}"))
            score = entry.score
            lines += rest.pop(i).lines(f"{TO_COME} {_score(score)}", _later(score - 10))
    done: list[str] = []
    down: list[str] = []
    for i, each in rest.items():
        if fight.fighters[i].status == "up":
            done += each.lines(DONE)
        else:
            down += each.lines()
    return [*lines, *headed("No action left", done), *headed("Down", down)]


def _score(score: int) -> str:
    return f"`{score or '+':>2}`"


def _later(score: int) -> str:
    """List the numbers of a fighter's further actions, from this one down."""
    return f"then {', '.join(map(str, range(score, 0, -10)))}" if score > 0 else ""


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
        wounds = working.wound_summary(first.monitor, first.wound_modifier)
        lines += folded([dotted(wounds, _resources(first), *_other_pools(fight, first))])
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
