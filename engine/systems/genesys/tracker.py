"""The cards that show how things stand: the tracker, whose turn it is, and a monitor."""

from engine.core.cards import Button, Card, Menu, Option, Section, bold
from engine.core.fighters import Side, View
from engine.core.text import dotted, listing, plural, shorten, some_of
from engine.systems.genesys import budget, slots, story, working
from engine.systems.genesys.events import SIDES, score, story_line
from engine.systems.genesys.slots import Unit
from engine.systems.genesys.state import Fight, Fighter

_NAME_WIDTH = 40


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
    return shorten(unit[0].group or unit[0].name, _NAME_WIDTH)


def _seen(units: list[Unit], view: View) -> list[Unit]:
    return [seen for unit in units if (seen := [f for f in unit if view.sees(f)])]


def tracker(fight: Fight, view: View) -> Card:
    order = fight.turn
    players = [fighter for fighter in fight.fighters.values() if not fighter.npc]
    players.sort(key=lambda fighter: fighter.id not in order.active)
    sections = [Section(title=_heading(fight, f, view), lines=monitor(f)) for f in players]
    npcs = sorted((f for f in fight.visible(view) if f.npc), key=lambda f: f.status != "up")
    rows = [_npc_row(fight, fighter, view) for fighter in npcs]
    points = story_line(*story.points(fight))
    if not order.round:
        return Card(title="Before initiative", lines=(points, *rows), sections=tuple(sections))
    lines = [*_slot_rows(fight, view), points, *([bold("NPCs"), *rows] if rows else [])]
    card = Card(title=f"Round {order.round}", lines=tuple(lines), sections=tuple(sections))
    return _with_claims(card, fight, view)


def _seems_active(fight: Fight, view: View) -> list[Fighter]:
    """A slot that stayed open to just one would give away that another is hiding."""
    seen = _seen(slots.candidates(fight), view)
    return slots.active(fight) or (seen[0] if len(seen) == 1 else [])


def _progress_mark(fight: Fight, fighter: Fighter, view: View) -> str:
    if fighter.id in fight.turn.active or (
        not fight.turn.active and fighter in _seems_active(fight, view)
    ):
        return "acting"
    if fighter.away or fighter.status != "up":
        return "away" if fighter.away else ""
    if fighter.id in fight.turn.acted:
        return "✔ acted"
    return "from next round" if fighter.id in fight.turn.late else ""


def _heading(fight: Fight, fighter: Fighter, view: View) -> str:
    return dotted(fighter.name, _progress_mark(fight, fighter, view))


def _npc_row(fight: Fight, fighter: Fighter, view: View) -> str:
    standing = fighter.status == "up"
    return dotted(
        shorten(fighter.name, _NAME_WIDTH),
        fighter.side == "ally" and "ally",
        fighter.health,
        view.knows(fighter) and working.totals(fighter),
        *(working.posture(fighter) if standing else ()),
        *(f"🩸 {injury.name}" for injury in fighter.condition.injuries if standing),
        _progress_mark(fight, fighter, view),
        fighter.hidden and "hidden",
    )


def _slot_rows(fight: Fight, view: View) -> list[str]:
    """Slots that were taken, the one at hand, and those that someone the reader sees can fill."""
    order, rows = fight.turn, []
    sides: tuple[Side, ...] = ("ally", "enemy")
    due = {side: _seen(slots.waiting(fight, side), view) for side in sides}
    room = {side: len(due[side]) - slots.unused(fight, side) for side in sides}
    acting = listing(
        dict.fromkeys(f.group or view.name(f) for f in slots.active(fight) if view.sees(f))
    )
    if order.active and order.slotless:
        rows.append(f"▶️ {bold(acting or 'Someone')}, by the GM's call")
    past = []
    for n, slot in enumerate(order.slots):
        label = f"{score(slot.successes, slot.advantages)} {SIDES[slot.side]}"
        roller, taker = fight.fighters.get(slot.roller), fight.fighters.get(order.taken.get(n) or 0)
        if n == order.at and not rows and (order.active or slots.open_slot(fight)):
            room[slot.side] -= not order.active
            rows.append(f"▶️ {label} {bold(acting or _open_to(fight, view))}")
        elif n in order.taken and taker and view.sees(taker):
            past.append(f"✔ {label} {_name([taker])}")
        elif n >= order.at and n not in order.taken and room[slot.side] > 0:
            # A hidden fighter's slot is left out, unless the others need it.
            if roller and not view.sees(roller) and room[slot.side] < _left(fight, n):
                continue
            room[slot.side] -= 1
            rows.append(f"▫️ {label}")
    if len(past) > 6:
        past = [f"✔ {plural(len(past), 'slot')} taken"]
    return [*past, *(rows or [f"▶️ {bold('Nobody can act')}"])]


def _left(fight: Fight, start: int) -> int:
    """The slots of that one's side, from it on."""
    rest = fight.turn.slots[start:]
    return sum(slot.side == rest[0].side for slot in rest)


def _open_to(fight: Fight, view: View) -> str:
    if fight.turn.active:
        return "Someone"
    units = slots.candidates(fight)
    names = listing(map(_name, _seen(units, view)), "or", most=5)
    return names or ("Someone" if units else "nobody")


def _with_claims(card: Card, fight: Fight, view: View) -> Card:
    units = _seen(slots.candidates(fight), view)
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
        lines = ("The GM can `/pass` to go on, or `/init end`.",)
        return Card(title="Nobody can act", lines=lines)
    sides: tuple[Side, ...] = ("ally", "enemy")
    due = {side: _seen(slots.waiting(fight, side), view) for side in sides}
    later = (order.slots[n].side for n in slots.to_come(fight) if n != order.at)
    following = next((side for side in later if any(unit != active for unit in due[side])), None)
    clock = dotted(
        f"Round {order.round}",
        f"next: {f'{SIDES[following]} slot' if following else 'a new round'}",
    )
    if not active and slots.open_slot(fight) and not _seen(slots.candidates(fight), view):
        active = slots.up(fight)
    if not active and (slot := slots.open_slot(fight)):
        card = Card(
            title=f"{SIDES[slot.side]} slot: {_open_to(fight, view)}",
            lines=(clock, "Whoever acts first takes it."),
            tone="turn",
        )
        return _with_claims(card, fight, view)
    names = dict.fromkeys(map(view.name, active))
    first, alone = active[0], len(active) == 1
    return Card(
        title=f"{listing(names, most=4)} {'are' if len(names) > 1 else 'is'} up",
        lines=some_of(
            clock,
            alone and view.knows(first) and working.totals(first),
            alone and view.sees(first) and dotted(*working.posture(first)),
        ),
        tone="turn",
    )


def progress(fight: Fight, view: View) -> str:
    """What is left of the turn under way."""
    active = slots.active(fight)
    if len(active) != 1 or not view.sees(fighter := active[0]):
        return ""
    if fighter.status != "up":
        return f"{fighter.name} cannot act. Press Pass."
    return f"{fighter.name} has {budget.left(fighter)}"
