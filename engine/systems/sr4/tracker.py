"""The cards that show how things stand."""

from engine.core.cards import Card, bold
from engine.core.fighters import View
from engine.core.text import dotted, listing, plural, some_of
from engine.kit import turns
from engine.kit.tracker import monitors, nobody_up, row, short, shown, up_card
from engine.systems.sr4 import areas, contests, initiative
from engine.systems.sr4.events import CAUGHT, totals
from engine.systems.sr4.state import Fight, Fighter

_MOST_SQUARES = 18
_ON_ONE_LINE = 12


def _track(name: str, filled: int, boxes: int, square: str) -> tuple[str, ...]:
    """In threes, since every three cost a die."""
    if boxes > _MOST_SQUARES:
        return (f"{name} {filled}/{boxes}",)
    squares = [square if n < filled else "⬜" for n in range(boxes)]
    threes = ["".join(squares[n : n + 3]) for n in range(0, boxes, 3)]
    cut = 3 if boxes > _ON_ONE_LINE else 0
    return some_of(" ".join(threes[:cut]), f"{' '.join(threes[cut:])} {name[0]} {filled}/{boxes}")


def _posture(fighter: Fighter) -> tuple[str, ...]:
    stance = fighter.stance
    return (
        some_of(
            stance.full_defence and "full defence",
            stance.prone and "prone",
            stance.cover and "in cover",
            bool(stance.aim) and "aiming",
            fighter.boxes.shocked and "shocked",
            stance.belted and "belted",
            stance.free_action == "unnoticed" and "unnoticed",
        )
        if fighter.status == "up"
        else ()
    )


def _resources(fighter: Fighter) -> str:
    weapon = fighter.weapon()
    return dotted(
        bold(fighter.health)
        if fighter.status != "up"
        else bool(fighter.wounds) and f"wounds {fighter.wounds}",
        fighter.person and f"Edge {fighter.edge}/{fighter.sheet.attribute('edge')}",
        bool(fighter.sustained) and f"sustains {listing(fighter.sustained)}",
        fighter.stance.counterspells and "counterspells",
        weapon.name + (f" {fighter.loaded(weapon)}/{weapon.ammo}" if weapon.ammo else ""),
        fighter.sheet.encumbered and "encumbered",
        fighter.condition.armor_ruined and "armor ruined",
        *_posture(fighter),
    )


def monitor(fighter: Fighter) -> tuple[str, ...]:
    sheet, boxes = fighter.sheet, fighter.boxes
    return some_of(
        *_track("Physical", boxes.physical, sheet.physical_boxes, "🟥"),
        *(_track("Stun", boxes.stun, sheet.stun_boxes, "🟨") if fighter.person else ()),
        fighter.acts and _resources(fighter),
    )


def _clock(fight: Fight) -> str:
    if fight.turn.closing:
        return f"End of Combat Turn {fight.turn.number}"
    return f"Combat Turn {fight.turn.number}, pass {fight.turn.initiative_pass}"


def _row(fight: Fight, fighter: Fighter, view: View) -> str:
    vehicle = fight.fighters.get(fighter.stance.riding or 0)
    scored = fighter.stance.rolled is not None and fighter.status == "up" and fight.turn.number
    name = short(fighter.name)
    return row(
        fighter,
        (f"`{fighter.score:>2}` " if scored else "")
        + (bold(name) if fighter.id in fight.turn.up else name),
        fighter.npc and view.knows(fighter) and totals(fighter),
        *(_posture(fighter) if fighter.npc else ()),
        vehicle is not None
        and view.sees(vehicle)
        and f"{'drives' if fighter.stance.driving else 'in'} {view.name(vehicle)}",
    )


def _scene(fight: Fight, view: View) -> list[str]:
    turn = fight.turn
    return [
        *(
            f"🏁 {c.what.capitalize()}: {contests.standing(fight, c, view)}"
            for c in turn.contests
            if any(view.sees(fight.fighters[i]) for i in c.sides)
        ),
        *(
            f"🔥 {view.name(fight.fighters[z.shooter.id])} is suppressing: threshold {z.hits}"
            for z in areas.live_zones(fight)
        ),
        *some_of(
            bool(turn.grenades)
            and f"💣 {plural(len(turn.grenades), 'grenade')} at the end of this Combat Turn",
            turn.closing and f"💣 {advice(fight, view)}",
        ),
    ]


def tracker(fight: Fight, view: View) -> Card:
    turn = fight.turn
    card = Card(
        title=_clock(fight) if turn.number else "Before initiative",
        sections=monitors(fight.fighters.values(), turn.up, monitor),
        buttons=(CAUGHT,) if areas.live_zones(fight) else (),
    )
    rest = sorted((f for f in fight.visible(view) if f.id not in turn.up), key=initiative.rank)
    if not turn.number:
        return card.but(lines=(*_scene(fight, view), *(_row(fight, f, view) for f in rest)))
    up = turns.up(fight)
    lines = [f"▶️ {_row(fight, f, view)}" for f in up if view.sees(f)]
    lines = [*(lines or [f"▶️ {bold('Someone' if up else 'Nobody is up')}"]), *_scene(fight, view)]
    coming = {fighter.id for fighter in initiative.due(fight)}
    groups: dict[str, list[str]] = {"Next": [], "Done in this pass": [], "Down": [], "Things": []}
    for fighter in rest:
        where = (
            "Next"
            if fighter.id in coming
            else "Done in this pass"
            if fighter.status == "up"
            else "Down"
        )
        groups[where if fighter.acts and not fighter.operator else "Things"].append(
            _row(fight, fighter, view)
        )
    lines += (line for heading, rows in groups.items() if rows for line in (bold(heading), *rows))
    return card.but(lines=tuple(lines))


def advice(fight: Fight, view: View) -> str | None:
    """Say what the next Combat Turn is waiting for, if anything."""
    if not fight.turn.closing:
        return None
    if fight.waiting_for(None):
        return "The next Combat Turn waits for the GM to say who is in the blast."
    return (
        "The blast can be soaked, and Edge spent on it, until the GM's Pass begins the next turn."
    )


def turn_card(fight: Fight, view: View) -> Card:
    up = shown(turns.up(fight), view)
    if not up and fight.turn.closing:
        return Card(title=_clock(fight), lines=some_of(advice(fight, view)), tone="waiting")
    if not up:
        return nobody_up("Combat Turn")
    following = next((f.name for f in initiative.due(fight) if view.sees(f)), None)
    clock = dotted(_clock(fight), f"next: {following}" if following else "last in this pass")
    return up_card(up, view, clock, len(up) == 1 and view.knows(up[0]) and _resources(up[0]))


def progress(fight: Fight, view: View) -> str:
    up = shown(turns.up(fight), view)
    if len(up) == 1 and view.sees(up[0]) and up[0].stance.free_action == "last":
        return f"{up[0].name} has one last action"
    done = len(up) == 1 and view.sees(up[0]) and (up[0].stance.acted or up[0].status != "up")
    return f"{up[0].name}'s action is used" if done else ""
