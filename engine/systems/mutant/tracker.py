"""The cards that show how things stand: the tracker, the call for orders, and a monitor."""

from engine.core.cards import Button, Card, Section, bold
from engine.core.fighters import View
from engine.core.text import dotted, listing, plural, some_of
from engine.kit.tracker import nobody_up, row, short, up_card
from engine.systems.mutant import initiative, orders
from engine.systems.mutant.body import ARMS, PARTS, VITAL, Part
from engine.systems.mutant.events import order_text, score
from engine.systems.mutant.state import Fight, Fighter


def _state_of(fighter: Fighter, part: Part) -> str:
    bp = fighter.bp(part)
    if part in fighter.condition.lost:
        return "lost"
    if part in fighter.condition.needs_care:
        return f"needs care! {fighter.minutes_to_save(part)} min"
    if bp > 1 or not fighter.condition.damage.get(part):
        return ""
    if part in VITAL:
        return "-1 action" if bp == 1 else "unconscious" if bp == 0 else "dead"
    if part in ARMS:
        return "-5" if bp == 1 else "useless"
    return "½ speed" if bp == 1 else "¼ speed"


def _part_line(fighter: Fighter, part: Part) -> str:
    bp, most = fighter.bp(part), fighter.sheet.bp[part]
    square = "🟩" if bp >= most else "🟨" if bp > 1 else "🟥" if bp >= 0 else "⬛"
    square = "⬛" if part in fighter.condition.lost else square
    cells = f"`{part.capitalize():<9} BP{bp:>3}/{most:<2} AV{fighter.av(part):>2}`"
    return f"{square} {cells} {_state_of(fighter, part)}".strip()


def _resources(fighter: Fighter) -> str:
    if fighter.status != "up":
        return bold(fighter.health)
    weapon = fighter.weapon()
    ammo = f" {fighter.loaded(weapon)}/{weapon.ammo}" if weapon.ammo else ""
    return dotted(plural(fighter.actions, "action"), f"move {fighter.movement}", weapon.name + ammo)


def monitor(fighter: Fighter) -> tuple[str, ...]:
    return (*(_part_line(fighter, part) for part in PARTS), _resources(fighter))


def _orders(fight: Fight, fighter: Fighter, view: View) -> str:
    return "; ".join(
        order_text(orders.write(fight, order), view) for order in fighter.stance.orders
    )


def confidences(fight: Fight, fighter: Fighter, view: View) -> tuple[str, ...]:
    return some_of(
        bool(fighter.stance.orders) and f"Orders: {_orders(fight, fighter, view)}",
        fighter.line and f"💬 {fighter.line}",
    )


def _hurt_parts(fighter: Fighter) -> list[Part]:
    condition = fighter.condition
    return [
        p for p in PARTS if p in condition.damage or p in condition.lost or condition.wear.get(p)
    ]


def _mark(fight: Fight, fighter: Fighter, up: set[int]) -> str:
    if fighter.status != "up":
        return "💀" if fighter.status == "dead" else "💤"
    if not fight.turn.number:
        return ""
    if fight.rules.resolve == "live":
        return "▶️" if fighter.id in up else "✔" if fighter.id in fight.turn.acted else "▫️"
    if fighter.stance.orders or fighter.id in fight.turn.acted:
        return "✔"
    return "▫️" if fighter.away else "⏳"


def _rows(fight: Fight, fighter: Fighter, view: View, up: set[int]) -> tuple[str, ...]:
    stance, standing = fighter.stance, fighter.status == "up"
    rolled = stance.initiative and fight.turn.number
    place = f"`{score(initiative.shown(fight, fighter))}` " if rolled else ""
    numbers = fighter.npc and view.knows(fighter)
    line = row(
        fighter,
        f"{_mark(fight, fighter, up)} {place}{short(fighter.name)}".strip(),
        *(f"{part} {fighter.bp(part)}" for part in _hurt_parts(fighter) if numbers),
        standing and stance.covered and "in cover",
        standing and stance.surprised and "surprised",
    )
    known = standing and (view.gm or initiative.in_the_open(fight, fighter))
    return some_of(line, known and bool(stance.orders) and f"↳ {_orders(fight, fighter, view)}")


def _buttons(fight: Fight) -> tuple[Button, ...]:
    if not fight.turn.number or fight.rules.resolve == "live":
        return ()
    return (Button(label="Declare", verb="declare", ticket=fight.moment, primary=True),)


def tracker(fight: Fight, view: View) -> Card:
    up = {fighter.id for fighter in initiative.up(fight)}
    listed = [fighter for fighter in initiative.order(fight) if view.sees(fighter)]
    lines = [line for fighter in listed for line in _rows(fight, fighter, view, up)]
    sections = tuple(
        Section(
            title=f.name, lines=(*(_part_line(f, part) for part in _hurt_parts(f)), _resources(f))
        )
        for f in listed
        if not f.npc
    )
    if not fight.turn.number:
        return Card(title="Before initiative", lines=tuple(lines), sections=sections)
    if fight.rules.resolve == "live":
        lines.insert(0, f"Up now: {_names(initiative.up(fight), view) or 'nobody'}")
    else:
        waiting = _names([fighter for fighter in initiative.up(fight) if view.sees(fighter)], view)
        lines.insert(
            0, f"No orders yet from {waiting}" if waiting else "Waiting for the GM's report"
        )
    title = f"Round {fight.turn.number}"
    return Card(title=title, lines=tuple(lines), sections=sections, buttons=_buttons(fight))


def _names(fighters: list[Fighter], view: View) -> str:
    return listing(map(short, view.names(fighters)), most=6)


def turn_card(fight: Fight, view: View) -> Card:
    up, clock = initiative.up(fight), f"Round {fight.turn.number}"
    if fight.rules.resolve == "live":
        if not up:
            return nobody_up("round")
        own = len(up) == 1 and view.knows(up[0]) and _resources(up[0])
        return up_card(up, view, dotted(clock, own))
    seen = [fighter for fighter in up if view.sees(fighter)]
    if not seen:
        return Card(
            title=f"{clock}: all orders are in", lines=("GM: Pass posts the report.",), tone="turn"
        )
    if all(initiative.in_the_open(fight, fighter) for fighter in seen):
        title = f"{clock}: the opponents declare first"
        lines = ["A player character has the initiative, and will see their orders."]
    else:
        title = f"{clock}: orders, please"
        told = (
            f for f in initiative.order(fight) if view.sees(f) and initiative.in_the_open(fight, f)
        )
        lines = [f"{bold(f.name)}: {_orders(fight, f, view)}" for f in told if f.stance.orders]
        lines = lines or ["The opponents' orders are not shown: declare blind."]
    lines += [
        f"Waiting for {_names(seen, view)}",
        "GM: Pass resolves the round; the silent take cover.",
    ]
    same = Button(label="Same orders", verb="same", ticket=fight.turn.ticket)
    buttons = (_buttons(fight)[0], *[same] * (fight.turn.number > 1))
    return Card(title=title, lines=tuple(lines), tone="turn", buttons=buttons)


def progress(fight: Fight, view: View) -> str:
    up = initiative.up(fight)
    if fight.rules.resolve != "live" or len(up) != 1 or not view.knows(fighter := up[0]):
        return ""
    left = max(0, fighter.actions - orders.total(fighter.stance.done, fighter))
    return f"{fighter.name} has {plural(left, 'action')} left"


def advice(fight: Fight, view: View) -> str | None:
    if fight.rules.resolve == "live":
        return None
    if view.gm:
        return "Order the NPCs with `/declare`. `/pass to:turn` resolves the round."
    if all(fighter.stance.orders for fighter in fight.owned_by(view.user or 0)):
        return "Your orders are in. `/declare` changes them until the GM resolves the round."
    return "Give your orders with `/declare`. The GM then resolves the round."
