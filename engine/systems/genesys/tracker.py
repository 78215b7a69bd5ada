"""The cards that show how things stand: the tracker, whose turn it is, and a monitor."""

from collections.abc import Container, Sequence

from engine.core.cards import Button, Card, Menu, Option, Section, bold
from engine.core.fighters import SOMEONE, View
from engine.core.text import dotted, listing, plural, some_of
from engine.kit.tracker import nobody_up, row, short, up_card
from engine.systems.genesys import budget, slots, story, working
from engine.systems.genesys.events import SIDES, score, story_line
from engine.systems.genesys.slots import Unit
from engine.systems.genesys.state import Fight, Fighter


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


def tracker(fight: Fight, view: View) -> Card:
    order = fight.turn
    acting = {fighter.id for fighter in _seems_active(fight, view)}
    players = [fighter for fighter in fight.fighters.values() if not fighter.npc]
    players.sort(key=lambda fighter: fighter.id not in order.active)
    sections = [Section(title=_heading(fight, f, acting), lines=monitor(f)) for f in players]
    npcs = sorted((f for f in fight.visible(view) if f.npc), key=lambda f: f.status != "up")
    rows = [_npc_row(fight, fighter, view, acting) for fighter in npcs]
    points = story_line(*story.points(fight))
    if not order.round:
        return Card(title="Before initiative", lines=(points, *rows), sections=tuple(sections))
    lines = [*_slot_rows(fight, view), points, *([bold("NPCs"), *rows] if rows else [])]
    card = Card(title=f"Round {order.round}", lines=tuple(lines), sections=tuple(sections))
    return _with_claims(card, fight, view)


def _seems_active(fight: Fight, view: View) -> list[Fighter]:
    """Return those whom the reader sees acting, or about to in a slot that only they can take."""
    units = [slots.active(fight)] if fight.turn.active else slots.candidates(fight)
    seen = _seen(units, view)
    return seen[0] if len(seen) == 1 else []


def _only_hidden_up(fight: Fight, view: View) -> bool:
    up = slots.up(fight)
    return bool(up) and not any(map(view.sees, up))


def _progress_mark(fight: Fight, fighter: Fighter, acting: Container[int]) -> str:
    if fighter.id in acting:
        return "acting"
    if fighter.away or fighter.status != "up":
        return "away" if fighter.away else ""
    if fighter.id in fight.turn.acted:
        return "✔ acted"
    return "from next round" if fighter.id in fight.turn.late else ""


def _heading(fight: Fight, fighter: Fighter, acting: Container[int]) -> str:
    return dotted(fighter.name, _progress_mark(fight, fighter, acting))


def _npc_row(fight: Fight, fighter: Fighter, view: View, acting: Container[int]) -> str:
    standing = fighter.status == "up"
    return row(
        fighter,
        short(fighter.name),
        view.knows(fighter) and working.totals(fighter),
        *(working.posture(fighter) if standing else ()),
        *(f"🩸 {injury.name}" for injury in fighter.condition.injuries if standing),
        (mark := _progress_mark(fight, fighter, acting)) != "away" and mark,
    )


def _to_come(fight: Fight, view: View) -> list[int]:
    """Return the slots after the one at hand that someone whom the reader sees can fill."""
    at_hand = None if fight.turn.slotless else fight.turn.at
    coming = slots.allotted(fight).items()
    return [n for n, hidden in coming if n != at_hand and (view.gm or not hidden)]


def _slot_rows(fight: Fight, view: View) -> list[str]:
    """List the slots that were taken, the one at hand, and those to come."""
    order, secret = fight.turn, _only_hidden_up(fight, view)
    at_hand = not order.slotless and bool(order.active or slots.open_slot(fight))
    takers = {
        n: taker
        for n, i in sorted(order.taken.items())
        if (taker := fight.fighters.get(i or 0)) and view.sees(taker)
    }
    now = [order.at] if at_hand and not secret else []
    coming = _to_come(fight, view)
    labels = _labels(fight, view, sorted({*takers, *now, *coming}))
    past = [f"✔ {labels[n]} {_name([taker])}" for n, taker in takers.items() if n not in now]
    if len(past) > 6:
        past = [f"✔ {plural(len(past), 'slot')} taken"]
    acting = listing(dict.fromkeys(f.group or f.name for f in slots.active(fight) if view.sees(f)))
    rows = []
    if secret:
        rows.append(f"▶️ {bold(SOMEONE)}")
    elif order.active and order.slotless:
        rows.append(f"▶️ {bold(acting)}, by the GM's call")
    elif now:
        rows.append(f"▶️ {labels[order.at]} {bold(acting or _open_to(fight, view))}")
    rows += (f"▫️ {labels[n]}" for n in coming)
    return [*past, *(rows or [f"▶️ {bold('Nobody can act')}"])]


def _labels(fight: Fight, view: View, shown: Sequence[int]) -> dict[int, str]:
    """Label each slot. One that a hidden fighter rolled reads as the slot that it stands in for."""
    every = fight.turn.slots
    unseen = set() if view.gm else slots.hidden_rollers(fight)
    spare = [slot for n, slot in enumerate(every) if n not in shown and slot.roller not in unseen]
    labels = {}
    for n in shown:
        slot = every[n]
        if slot.roller in unseen and (others := [s for s in spare if s.side == slot.side]):
            spare.remove(slot := others[0])
        rolled = "" if slot.roller in unseen else f"{score(slot.successes, slot.advantages)} "
        labels[n] = rolled + SIDES[slot.side]
    return labels


def _open_to(fight: Fight, view: View) -> str:
    return listing(map(_name, _seen(slots.candidates(fight), view)), "or", most=5) or "nobody"


def _with_claims(card: Card, fight: Fight, view: View) -> Card:
    units = slots.claimants(fight) if view.gm else _seen(slots.candidates(fight), view)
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
    order, active = fight.turn, _seems_active(fight, view)
    if not slots.up(fight):
        return nobody_up("round")
    following = next((order.slots[n].side for n in _to_come(fight, view)), None)
    clock = dotted(
        f"Round {order.round}",
        f"next: {f'{SIDES[following]} slot' if following else 'a new round'}",
    )
    if _only_hidden_up(fight, view):
        return Card(title=f"{SOMEONE} is up", lines=(clock,), tone="turn")
    if not active and (slot := slots.open_slot(fight)):
        card = Card(
            title=f"{SIDES[slot.side]} slot: {_open_to(fight, view)}",
            lines=(clock, "Whoever acts first takes it."),
            tone="turn",
        )
        return _with_claims(card, fight, view)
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
