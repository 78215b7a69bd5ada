"""The cards that show how things stand."""

from engine.core.cards import Card, bold
from engine.core.fighters import View
from engine.core.model import remembered
from engine.core.text import dotted, listing, plural, some_of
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
from engine.systems.sr4 import areas, contests, initiative, vehicles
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
    if fighter.status != "up":
        return ()
    return some_of(
        stance.full_defence and "full defence",
        stance.prone and "prone",
        stance.cover and "in cover",
        bool(stance.aim) and "aiming",
        fighter.boxes.shocked and "shocked",
        stance.belted and stance.riding is None and "belted",
        stance.free_action == "unnoticed" and "unnoticed",
    )


def _magic(fighter: Fighter) -> tuple[str, ...]:
    return some_of(
        bool(fighter.sustained) and f"sustains {listing(fighter.sustained)}",
        fighter.stance.counterspells and "counterspells",
    )


def _supplies(fighter: Fighter) -> str:
    weapon = fighter.weapon()
    return dotted(
        bold(fighter.health)
        if fighter.status != "up"
        else bool(fighter.wounds) and f"wounds {fighter.wounds}",
        fighter.person and f"Edge {fighter.edge}/{fighter.sheet.attribute('edge')}",
        *_magic(fighter),
        weapon.name + (f" {fighter.loaded(weapon)}/{weapon.ammo}" if weapon.ammo else ""),
        fighter.sheet.encumbered and "encumbered",
        fighter.condition.armor_ruined and "armor ruined",
    )


def _resources(fighter: Fighter) -> str:
    return dotted(_supplies(fighter), *_posture(fighter))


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


def confidences(fight: Fight, fighter: Fighter, view: View) -> tuple[str, ...]:
    return some_of(vehicles.seat(fight, fighter, view))


def _boxes(fighter: Fighter) -> tuple[str, ...]:
    sheet, boxes = fighter.sheet, fighter.boxes
    return some_of(
        *(_track("Physical", boxes.physical, sheet.physical_boxes, "🟥") if boxes.physical else ()),
        *(_track("Stun", boxes.stun, sheet.stun_boxes, "🟨") if boxes.stun else ()),
        fighter.acts and _supplies(fighter),
    )


def _spent(fighter: Fighter) -> str:
    weapon, edge = fighter.weapon(), fighter.sheet.attribute("edge")
    return dotted(
        fighter.person and fighter.edge < edge and f"Edge {fighter.edge}/{edge}",
        fighter.loaded(weapon) < weapon.ammo and f"ammo {fighter.loaded(weapon)}/{weapon.ammo}",
        *_magic(fighter),
        fighter.condition.armor_ruined and "armor ruined",
    )


@remembered
def _look(fighter: Fighter, known: bool) -> Look:
    return look(
        fighter, *_posture(fighter), known=known, numbers=totals, boxes=_boxes, spent=_spent
    )


_rank = remembered(initiative.rank)


@remembered
def _lines(fighter: Fighter, known: bool, mark: str, aboard: int) -> tuple[str, ...]:
    scored = mark in (UP, TO_COME, DONE) and fighter.stance.rolled is not None
    lead = f"{mark} `{fighter.score:>2}`" if scored and fighter.status == "up" else mark
    return _look(fighter, known).lines(lead, f"{aboard} aboard" if aboard else "", up=mark == UP)


def _scene(fight: Fight, view: View) -> list[str]:
    turn = fight.turn
    return [
        *(
            line
            for c in turn.contests
            if any(view.sees(fight.fighters[i]) for i in c.sides)
            for line in (f"🏁 {bold(c.what.capitalize())}", *contests.picture(fight, c, view))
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
    turn, seen = fight.turn, fight.visible(view)
    return Card(
        title=_clock(fight) if turn.number else "Before initiative",
        lines=(*_scene(fight, view), *_order(fight, view, seen)),
        sections=sections(_look(f, True) for f in seen if not f.npc),
        buttons=(CAUGHT,) if areas.live_zones(fight) else (),
    )


def _order(fight: Fight, view: View, seen: list[Fighter]) -> list[str]:
    """List who is up, who is to come in this pass, who is done, the things, and who is down."""
    turn, crews = fight.turn, vehicles.crews(seen)

    def lines(fighter: Fighter, mark: str) -> tuple[str, ...]:
        crew = crews.get(fighter.id, ())
        own = _lines(fighter, view.knows(fighter), mark, len(crew))
        return own + vehicles.crew_lines(crew) if crew else own

    up = turns.up(fight)
    now = [line for fighter in up if view.sees(fighter) for line in lines(fighter, UP)]
    if turn.number and not now:
        now = [f"{UP} {bold('Someone' if up else 'Nobody is up')}"]
    due = {fighter.id for fighter in initiative.due(fight)}
    coming: list[str] = []
    done: list[str] = []
    things: list[str] = []
    down: list[str] = []
    for fighter in sorted((f for f in seen if f.id not in turn.up), key=_rank):
        if not fighter.acts or fighter.operator:
            things += lines(fighter, "🧱" if fighter.sheet.kind == "barrier" else "🚗")
        elif fighter.status != "up":
            down += lines(fighter, "")
        elif not turn.number:
            coming += lines(fighter, "")
        elif fighter.id in due:
            coming += lines(fighter, TO_COME)
        else:
            done += lines(fighter, DONE)
    return [*now, *coming, *headed("Done in this pass", done), *things, *headed("Down", down)]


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
    own = folded([_resources(up[0])]) if len(up) == 1 and view.knows(up[0]) else ()
    card = up_card(up, view, clock, *own)
    shooters = {zone.shooter.id for zone in areas.live_zones(fight)}
    under_fire = shooters and len(up) == 1 and view.sees(up[0]) and up[0].id not in shooters
    return card.but(buttons=(CAUGHT,)) if under_fire else card


def progress(fight: Fight, view: View) -> str:
    up = shown(turns.up(fight), view)
    if len(up) == 1 and view.sees(up[0]) and up[0].stance.free_action == "last":
        return f"{up[0].name} has one last action"
    done = len(up) == 1 and view.sees(up[0]) and (up[0].stance.acted or up[0].status != "up")
    return f"{up[0].name}'s action is used" if done else ""
