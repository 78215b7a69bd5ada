"""The order of a round, read only: which slot is open, and who may take it.

A slot that a hidden fighter rolled is kept for the hidden of that side, and the rest for those in
sight. The table's round therefore runs as it would without them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from engine.core.fighters import Side
from engine.systems.genesys.state import Fight, Fighter, Slot

Unit = list[Fighter]
"""Those who take one slot: a fighter, or a group."""
BOTH_SIDES: tuple[Side, ...] = ("ally", "enemy")


def ranked(slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """By successes, then advantage, then PC before NPC."""
    return tuple(sorted(slots, key=lambda s: (-s.successes, -s.advantages, s.side != "ally")))


def units(fighters: Iterable[Fighter]) -> list[Unit]:
    found: dict[object, Unit] = {}
    for fighter in fighters:
        found.setdefault((fighter.side, fighter.group or fighter.id), []).append(fighter)
    return list(found.values())


def can_act(fighter: Fighter) -> bool:
    return fighter.status == "up" and not fighter.away


def waiting(fight: Fight, side: Side) -> list[Unit]:
    """Who on that side is still due a turn in this round."""
    done = {*fight.turn.acted, *fight.turn.late}
    fighters = fight.fighters.values()
    return units([f for f in fighters if f.id not in done and f.side == side and can_act(f)])


def unused(fight: Fight, side: Side) -> int:
    order = fight.turn
    return sum(taker is None and order.slots[n].side == side for n, taker in order.taken.items())


def is_hidden(fight: Fight, unit: Unit) -> bool:
    """Tell whether the table sees none of them."""
    return unit[0].hidden and all(f.hidden for f in unit) and not fight.view().sees(unit[0])


def hidden_rollers(fight: Fight) -> set[int]:
    """Return the ids of those whose slots the table must not see."""
    found = set(fight.turn.left_hidden)
    if any(fighter.hidden for fighter in fight.fighters.values()):
        every = units(fight.fighters.values())
        found.update(fighter.id for unit in every if is_hidden(fight, unit) for fighter in unit)
    return found


def allotted(fight: Fight) -> dict[int, bool]:
    """Map each slot that someone can still fill, in order, to whether it is for the hidden."""
    order, rollers = fight.turn, hidden_rollers(fight)
    if not rollers and None not in order.taken.values():
        return dict.fromkeys(_first_free(fight), False)
    rolled_hidden = [slot.roller in rollers for slot in order.slots]
    found: dict[int, bool] = {}
    for side in BOTH_SIDES:
        own = [n for n, slot in enumerate(order.slots) if slot.side == side]
        due = Counter(is_hidden(fight, unit) for unit in waiting(fight, side))
        due.subtract(rolled_hidden[n] for n in own if n in order.taken and order.taken[n] is None)
        # The GM let go of more slots than those in sight could have used.
        due[True] += min(0, due[False])
        free = [n for n in own if n >= order.at and n not in order.taken]
        # Whoever finds no slot of their own kind left gets a spare one of the other.
        for spare in (False, True):
            for n in free:
                hidden = rolled_hidden[n] != spare
                if n not in found and due[hidden] > 0:
                    due[hidden] -= 1
                    found[n] = hidden
    return dict(sorted(found.items()))


def _first_free(fight: Fight) -> Iterator[int]:
    """Yield each side's free slots, as long as it has someone to fill them."""
    order, due = fight.turn, {side: len(waiting(fight, side)) for side in BOTH_SIDES}
    for n, slot in enumerate(order.slots[order.at :], start=order.at):
        if n not in order.taken and due[slot.side]:
            due[slot.side] -= 1
            yield n


def to_come(fight: Fight) -> list[int]:
    """The slots that someone can still fill. A side that is short of fighters loses its last."""
    return list(allotted(fight))


def open_slot(fight: Fight) -> Slot | None:
    order = fight.turn
    is_open = not order.active and order.at < len(order.slots) and order.at not in order.taken
    return order.slots[order.at] if is_open else None


def candidates(fight: Fight) -> list[Unit]:
    """Return those for whom the open slot is kept."""
    if (slot := open_slot(fight)) is None:
        return []
    hidden = allotted(fight).get(fight.turn.at)
    if hidden is None and slot.roller in hidden_rollers(fight):
        return _ready(fight, slot, hidden=True) or _ready(fight, slot, hidden=False)
    return _ready(fight, slot, hidden=bool(hidden))


def claimants(fight: Fight) -> list[Unit]:
    """Return all to whom a GM may give the open slot, whether hidden or not."""
    if (slot := open_slot(fight)) is None:
        return []
    return [*_ready(fight, slot, hidden=False), *_ready(fight, slot, hidden=True)]


def _ready(fight: Fight, slot: Slot, *, hidden: bool) -> list[Unit]:
    """Return those who are due a turn, without any who must wait for a later slot."""
    due = [unit for unit in waiting(fight, slot.side) if is_hidden(fight, unit) == hidden]
    prompt = [unit for unit in due if not any(fighter.has("acts last") for fighter in unit)]
    if len(prompt) == len(due):
        return due
    theirs = (n for n, for_hidden in allotted(fight).items() if for_hidden == hidden)
    last = sum(fight.turn.slots[n].side == slot.side for n in theirs) <= 1
    return due if last or not prompt else prompt


def active(fight: Fight) -> list[Fighter]:
    return [fight.fighters[i] for i in fight.turn.active]


def up(fight: Fight) -> list[Fighter]:
    return active(fight) or [fighter for unit in candidates(fight) for fighter in unit]
