"""The order of a round, read only: which slot is open, and who may take it."""

from collections.abc import Iterable

from engine.core.fighters import Side
from engine.systems.genesys.state import Fight, Fighter, Slot

Unit = list[Fighter]
"""Those who take one slot: a fighter, or a group."""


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
    return units(f for f in fighters if f.side == side and f.id not in done and can_act(f))


def unused(fight: Fight, side: Side) -> int:
    order = fight.turn
    return sum(taker is None and order.slots[n].side == side for n, taker in order.taken.items())


def to_come(fight: Fight) -> list[int]:
    """The slots that someone can still fill. A side that is short of fighters loses its last."""
    order = fight.turn
    sides: tuple[Side, ...] = ("ally", "enemy")
    due = {side: len(waiting(fight, side)) - unused(fight, side) for side in sides}
    found = []
    for n in range(order.at, len(order.slots)):
        if n not in order.taken and due[side := order.slots[n].side] > 0:
            due[side] -= 1
            found.append(n)
    return found


def open_slot(fight: Fight) -> Slot | None:
    order = fight.turn
    is_open = not order.active and order.at < len(order.slots) and order.at not in order.taken
    return order.slots[order.at] if is_open else None


def candidates(fight: Fight) -> list[Unit]:
    """Who may take the open slot."""
    if (slot := open_slot(fight)) is None:
        return []
    due = waiting(fight, slot.side)
    prompt = [unit for unit in due if not any(fighter.has("acts last") for fighter in unit)]
    if len(prompt) == len(due):
        return due
    last = sum(fight.turn.slots[n].side == slot.side for n in to_come(fight)) <= 1
    return due if last or not prompt else prompt


def active(fight: Fight) -> list[Fighter]:
    return [fight.fighters[i] for i in fight.turn.active]


def up(fight: Fight) -> list[Fighter]:
    return active(fight) or [fighter for unit in candidates(fight) for fighter in unit]
