"""The cards that show how things stand: the tracker, the call for orders, and a monitor."""

from collections import Counter
from collections.abc import Container, Mapping
from functools import lru_cache

from engine.core.cards import Button, Card, bold
from engine.core.fighters import SOMEONE, View
from engine.core.model import remembered
from engine.core.text import dotted, listing, plural, some_of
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
from engine.systems.mutant import initiative, orders
from engine.systems.mutant.body import ARMS, PARTS, VITAL, Part, figure
from engine.systems.mutant.events import in_a_line, order_text, score
from engine.systems.mutant.state import Fight, Fighter

_AWAITED = "⏳"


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


def _square(fighter: Fighter, part: Part) -> str:
    bp = fighter.bp(part)
    if part in fighter.condition.lost or bp < 0:
        return "❌"
    return "🟩" if bp >= fighter.sheet.bp[part] else "🟨" if bp > 1 else "🟥"


def _cells(fighter: Fighter, part: Part, unit: str = " BP") -> str:
    bp, most = fighter.bp(part), fighter.sheet.bp[part]
    return f"`{part.capitalize():<9}{unit}{bp:>3}/{most:<2} AV{fighter.av(part):>2}`"


def _part_line(fighter: Fighter, part: Part) -> str:
    return f"{_square(fighter, part)} {_cells(fighter, part)} {_state_of(fighter, part)}".strip()


def _resources(fighter: Fighter) -> str:
    if fighter.status != "up":
        return bold(fighter.health)
    weapon = fighter.weapon()
    ammo = f" {fighter.loaded(weapon)}/{weapon.ammo}" if weapon.ammo else ""
    return dotted(plural(fighter.actions, "action"), f"move {fighter.movement}", weapon.name + ammo)


def monitor(fighter: Fighter) -> tuple[str, ...]:
    """Draw the body beside each part's numbers, and say what the wounds do."""
    drawn = figure({part: _square(fighter, part) for part in PARTS})
    return (
        *(f"{squares} {_cells(fighter, part, unit='')}" for part, squares in drawn.items()),
        *(
            f"{_square(fighter, part)} {part.capitalize()}: {state}"
            for part in drawn
            if (state := _state_of(fighter, part))
        ),
        _resources(fighter),
    )


def _each_order(fight: Fight, fighter: Fighter, view: View) -> list[str]:
    return [order_text(orders.write(fight, order), view) for order in fighter.stance.orders]


def _orders(fight: Fight, fighter: Fighter, view: View) -> str:
    return in_a_line(_each_order(fight, fighter, view))


def confidences(fight: Fight, fighter: Fighter, view: View) -> tuple[str, ...]:
    return some_of(
        bool(fighter.stance.orders) and f"Orders: {'; '.join(_each_order(fight, fighter, view))}",
        fighter.line and f"💬 {fighter.line}",
    )


def _hurt_parts(fighter: Fighter) -> list[Part]:
    condition = fighter.condition
    return [
        p for p in PARTS if p in condition.damage or p in condition.lost or condition.wear.get(p)
    ]


def _boxes(fighter: Fighter) -> tuple[str, ...]:
    parts = (_part_line(fighter, part) for part in _hurt_parts(fighter))
    return some_of(*parts, fighter.status == "up" and _resources(fighter))


def _numbers(fighter: Fighter) -> str:
    return dotted(*(f"{part} {fighter.bp(part)}" for part in _hurt_parts(fighter)))


def _gear_used(fighter: Fighter) -> tuple[str, ...]:
    left = fighter.loaded(weapon := fighter.weapon())
    return some_of(
        left != weapon.ammo and f"ammo {left}/{weapon.ammo}",
        any(fighter.condition.wear.values()) and "armor worn",
    )


@remembered
def _look(fighter: Fighter, known: bool) -> Look:
    return look(
        fighter,
        fighter.stance.covered and "in cover",
        fighter.stance.surprised and "surprised",
        *(() if fighter.npc or is_hurt(fighter) else _gear_used(fighter)),
        known=known,
        numbers=_numbers,
        boxes=_boxes,
    )


def _mark(fight: Fight, fighter: Fighter, up: Container[int]) -> str:
    if fight.rules.resolve == "live":
        return UP if fighter.id in up else DONE if fighter.id in fight.turn.acted else TO_COME
    if fighter.stance.orders or fighter.id in fight.turn.acted:
        return DONE
    return _AWAITED if fighter.id in up else TO_COME


Initiative = tuple[int, ...]


@lru_cache(maxsize=256)
def _scores(every: frozenset[Initiative], seen: frozenset[Initiative]) -> Mapping[Initiative, str]:
    """Write each initiative as `initiative.shown` cuts it, for a whole fight at once."""
    sharing = Counter(each[:n] for each in seen for n in range(1, len(each) + 1))
    scores = {}
    for own in filter(None, every):
        telling = (n for n in range(1, len(own)) if sharing[own[:n]] == (own in seen))
        scores[own] = f" `{score(own[: next(telling, len(own))]):>2}`"
    return scores


def _rows(fight: Fight, view: View, listed: list[Fighter], up: Container[int]) -> list[str]:
    """List those who stand, with the orders that the reader may know, and then those down."""
    scores = _scores(
        frozenset([f.stance.initiative for f in listed]),
        frozenset([f.stance.initiative for f in fight.visible(fight.view())]),
    )
    open_orders = any(f.stance.orders for f in listed) and initiative.opponents_first(fight)
    lines: list[str] = []
    down: list[str] = []
    for fighter in listed:
        each, stance = _look(fighter, view.knows(fighter)), fighter.stance
        if fighter.status != "up":
            down += each.lines()
            continue
        mark = _mark(fight, fighter, up) if fight.turn.number else ""
        lines += each.lines(mark and mark + scores.get(stance.initiative, ""), up=mark == UP)
        if stance.orders and (view.gm or (open_orders and fighter.npc and fighter.side == "enemy")):
            lines.append(f"↳ {_orders(fight, fighter, view)}")
    return [*lines, *headed("Down", down)]


def _buttons(fight: Fight) -> tuple[Button, ...]:
    if not fight.turn.number or fight.rules.resolve == "live":
        return ()
    return (Button(label="Declare", verb="declare", ticket=fight.moment, primary=True),)


def tracker(fight: Fight, view: View) -> Card:
    up = initiative.up(fight)
    seen_up = {fighter.id for fighter in up if view.sees(fighter)}
    listed = [fighter for fighter in initiative.order(fight) if view.sees(fighter)]
    lines = _rows(fight, view, listed, seen_up)
    title = f"Round {fight.turn.number}"
    if not fight.turn.number:
        title = "Before initiative"
    elif fight.rules.resolve != "live":
        waiting = f"{_AWAITED} {len(seen_up)} to declare"
        title = dotted(title, waiting if seen_up else "waiting for the GM's report")
    elif not seen_up:
        lines.insert(0, f"{UP} {bold(SOMEONE if up else 'Nobody is up')}")
    monitors = sections(_look(f, True) for f in listed if not f.npc)
    return Card(title=title, lines=tuple(lines), sections=monitors, buttons=_buttons(fight))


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
    where = "" if all(fighter.npc for fighter in seen) else ", under More,"
    lines += [
        f"Waiting for {_names(seen, view)}",
        f"GM: Pass{where} resolves the round; the silent take cover.",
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
