"""The cards that show how things stand: the tracker, whose turn it is, and a monitor."""

from collections.abc import Iterator

from engine.core.cards import Button, Card, Menu, Option, bold
from engine.core.fighters import SOMEONE, View
from engine.core.model import remembered
from engine.core.text import dotted, listing, some_of
from engine.kit.tracker import (
    DONE,
    TO_COME,
    UP,
    Look,
    headed,
    is_hurt,
    look,
    nobody_up,
    sections,
    short,
    up_card,
)
from engine.systems.genesys import budget, distance, slots, story, working
from engine.systems.genesys.events import SIDES, story_line
from engine.systems.genesys.slots import Unit
from engine.systems.genesys.state import Fight, Fighter

_MOST_SLOTS = 8


def monitor(fighter: Fighter) -> tuple[str, ...]:
    defence = f"{fighter.defence(melee=True)}/{fighter.defence(melee=False)}"
    held = listing(weapon.name for weapon in fighter.in_hand)
    lost = listing(fighter.condition.scars)
    return some_of(
        *working.tracks(fighter),
        dotted(
            (fighter.status != "up" or fighter.size > 1) and bold(fighter.health),
            f"Soak {fighter.soak}",
            defence != "0/0" and f"Defence {defence}",
            held,
        ),
        dotted(
            *(working.posture(fighter) if fighter.alive or fighter.size == 1 else ()),
            *working.gear_notes(fighter),
        ),
        *map(working.injury_line, fighter.condition.injuries),
        lost and f"Lost for good: {lost}",
    )


def _name(unit: Unit) -> str:
    return short(unit[0].group or unit[0].name)


def _seen(units: list[Unit], view: View) -> list[Unit]:
    return [seen for unit in units if (seen := [f for f in unit if view.sees(f)])]


def _boxes(fighter: Fighter) -> tuple[str, ...]:
    condition = fighter.condition
    tracks = working.tracks(fighter)
    return some_of(
        *(tracks[: -1 if fighter.has_strain else None] if condition.wounds else ()),
        fighter.has_strain and condition.strain > 0 and tracks[-1],
        dotted(f"Soak {fighter.soak}", *(w.name for w in fighter.in_hand), *_gear_used(fighter)),
        *map(working.injury_line, condition.injuries),
    )


def _gear_used(fighter: Fighter) -> list[str]:
    return working.gear_notes(fighter) if fighter.condition.ammo or fighter.condition.wear else []


@remembered
def _look(fighter: Fighter, known: bool) -> Look:
    return look(
        fighter,
        *working.posture(fighter),
        *(f"🩸 {injury.name}" for injury in fighter.condition.injuries if fighter.npc),
        *(() if fighter.npc or is_hurt(fighter) else _gear_used(fighter)),
        known=known,
        numbers=working.totals,
        boxes=_boxes,
    )


def tracker(fight: Fight, view: View) -> Card:
    order, seen = fight.turn, fight.visible(view)
    points = story_line(*story.points(fight))
    monitors = sections(_look(f, True) for f in seen if not f.npc)
    if not order.round:
        rows = _rows(fight, view, seen, [])
        return Card(title="Before initiative", lines=(points, *rows), sections=monitors)
    units = _up(fight)
    lines = (
        *_slot_lines(fight, view, units),
        *_rows(fight, view, seen, _seems_active(units, view)),
        points,
    )
    card = Card(title=f"Round {order.round}", lines=lines, sections=monitors)
    return card if order.active else _with_claims(card, fight, view, units)


def _up(fight: Fight) -> list[Unit]:
    """Return those who are acting, or else all for whom the open slot is kept."""
    return [slots.active(fight)] if fight.turn.active else slots.candidates(fight)


def _seems_active(up: list[Unit], view: View) -> list[Fighter]:
    """Return those whom the reader sees acting, or about to in a slot that only they can take."""
    seen = _seen(up, view)
    return seen[0] if len(seen) == 1 else []


def _rows(fight: Fight, view: View, seen: list[Fighter], active: list[Fighter]) -> list[str]:
    """List those who take PC slots, those who take NPC slots, the engaged, and the fallen."""
    order, acting = fight.turn, {fighter.id for fighter in active}
    acted = set(order.acted)
    sides: dict[str, list[str]] = {side: [] for side in SIDES}
    down: list[str] = []
    for fighter in seen:
        each, up = _look(fighter, view.knows(fighter)), fighter.id in acting
        if fighter.status != "up":
            down += each.lines(UP if up else "", up=up)
            continue
        mark = UP if up else DONE if fighter.id in acted else TO_COME
        more = "from next round" if mark == TO_COME and fighter.id in order.late else ""
        sides[fighter.side] += each.lines(mark if order.round else "", more, up=up)
    melees = (listing(map(short, names), most=6) for names in _melees(fight, view, seen))
    return [
        *sides["ally"],
        *headed("NPCs", sides["enemy"]),
        *(f"⚔️ Engaged: {names}" for names in melees),
        *headed("Down", down),
    ]


def _melees(fight: Fight, view: View, seen: list[Fighter]) -> Iterator[list[str]]:
    """Yield the names in each knot of standing fighters whom the reader sees engaged."""
    placed: set[int] = set()
    for first in seen:
        if not first.stance.distances or first.id in placed or first.status != "up":
            continue
        placed.add(first.id)
        melee = [first]
        for fighter in melee:
            joining = [
                f for f in distance.in_melee_with(fight, fighter, view) if f.id not in placed
            ]
            placed.update(f.id for f in joining)
            melee.extend(joining)
        if len(melee) > 1:
            yield [fighter.name for fighter in melee]


def _to_come(fight: Fight, view: View) -> list[int]:
    """Return the slots after the one at hand that someone whom the reader sees can fill."""
    at_hand = None if fight.turn.slotless else fight.turn.at
    coming = slots.allotted(fight).items()
    return [n for n, hidden in coming if n != at_hand and (view.gm or not hidden)]


def _slot_lines(fight: Fight, view: View, up: list[Unit]) -> tuple[str, ...]:
    """Say whose slot is at hand, and which sides have the slots to come."""
    order, seen = fight.turn, _seen(up, view)
    if up and not seen:
        now = bold(SOMEONE)
    elif order.active:
        names = bold(listing(dict.fromkeys(short(f.group or f.name) for f in seen[0])))
        side = "" if order.slotless else SIDES[order.slots[order.at].side]
        now = f"{side} slot: {names}" if side else f"{names}, by the GM's call"
    elif slot := slots.open_slot(fight):
        names = f"any of {len(seen)}" if len(seen) > 2 else _open_to(seen)
        now = f"{SIDES[slot.side]} slot: {bold(names)}"
    else:
        now = bold("Nobody can act")
    coming = [SIDES[order.slots[n].side] for n in _to_come(fight, view)]
    if len(coming) > _MOST_SLOTS:
        coming[_MOST_SLOTS - 2 :] = [f"{len(coming) - _MOST_SLOTS + 2} more"]
    return some_of(f"{UP} {now}", bool(coming) and f"Then {', '.join(coming)}")


def _open_to(seen: list[Unit]) -> str:
    return listing(map(_name, seen), "or", most=5) or "nobody"


def _with_claims(card: Card, fight: Fight, view: View, candidates: list[Unit]) -> Card:
    units = slots.claimants(fight) if view.gm else _seen(candidates, view)
    if not units[1:]:
        return card
    buttons, menus = [], []
    if any(not unit[0].npc for unit in units):
        buttons.append(
            Button(
                label="Take the slot",
                verb="act",
                ticket=fight.moment,
                argument="claim",
            )
        )
    if npcs := [unit[0] for unit in units if unit[0].npc]:
        options = (Option(label=f.group or f.name, value=f.name, about=f.health) for f in npcs)
        menus.append(
            Menu(
                prompt="GM: who takes the slot?",
                verb="act",
                ticket=fight.moment,
                argument="take slot",
                options=tuple(options),
            )
        )
    return card.but(buttons=tuple(buttons), menus=tuple(menus))


def turn_card(fight: Fight, view: View) -> Card:
    order, up = fight.turn, _up(fight)
    seen, active = _seen(up, view), _seems_active(up, view)
    if not up:
        return nobody_up("round")
    following = next((order.slots[n].side for n in _to_come(fight, view)), None)
    clock = dotted(
        f"Round {order.round}",
        f"next: {f'{SIDES[following]} slot' if following else 'a new round'}",
    )
    if not seen:
        return Card(title=f"{SOMEONE} is up", lines=(clock,), tone="turn")
    if not active and (slot := slots.open_slot(fight)):
        card = Card(
            title=f"{SIDES[slot.side]} slot: {_open_to(seen)}",
            lines=(clock, "Whoever acts first takes it."),
            tone="turn",
        )
        card = _with_claims(card, fight, view, up)
        # A GM who lets the NPCs play themselves still has the menu on the tracker.
        left_to_players = card.buttons and fight.rules.npc_turns == "auto"
        return card.but(menus=()) if left_to_players else card
    first, alone = active[0], len(active) == 1
    totals = alone and view.knows(first) and working.totals(first)
    return up_card(active, view, clock, totals, alone and dotted(*working.posture(first)))


def progress(fight: Fight, view: View) -> str:
    """What is left of the turn under way."""
    active = [fighter for fighter in slots.active(fight) if view.sees(fighter)]
    if len(active) != 1:
        return ""
    [fighter] = active
    if fighter.status != "up":
        return f"{fighter.name} cannot act. Press Pass."
    return f"{fighter.name} has {budget.left(fighter)}"
