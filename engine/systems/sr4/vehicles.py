"""Who is aboard a vehicle, and whose side that puts it on."""

from collections.abc import Iterable, Sequence

from engine.core.fighters import View
from engine.core.text import dotted
from engine.kit.tracker import folded, short
from engine.systems.sr4.state import Fight, Fighter, Step

__all__ = ["aboard", "crew_lines", "crews", "left", "reseat", "seat"]


def aboard(fight: Fight, vehicle_id: int) -> list[Fighter]:
    return [f for f in fight.fighters.values() if f.stance.riding == vehicle_id]


def crews(fighters: Iterable[Fighter]) -> dict[int, list[Fighter]]:
    """Group those of the fighters who are aboard a vehicle by its id."""
    found: dict[int, list[Fighter]] = {}
    for fighter in fighters:
        if (vehicle := fighter.stance.riding) is not None:
            found.setdefault(vehicle, []).append(fighter)
    return found


def _belt(fighter: Fighter) -> str:
    return "belted" if fighter.stance.belted else "unbelted"


def crew_lines(crew: Sequence[Fighter]) -> tuple[str, ...]:
    """Name a vehicle's driver, then its belted and its unbelted passengers."""
    lines = [f"↳ {short(f.name)} drives, {_belt(f)}" for f in crew if f.stance.driving]
    for belt in ("belted", "unbelted"):
        names = (short(f.name) for f in crew if not f.stance.driving and _belt(f) == belt)
        lines += folded([dotted(*names)], f"↳ {belt}: ")
    return tuple(lines)


def seat(fight: Fight, fighter: Fighter, view: View) -> str:
    """Say which vehicle a fighter is in and whether they are belted, if the reader sees it."""
    vehicle = fight.fighters.get(fighter.stance.riding or 0)
    if vehicle is None or not view.sees(vehicle):
        return ""
    how = "Drives" if fighter.stance.driving else "Aboard"
    return f"🚗 {how} {short(vehicle.name)}, {_belt(fighter)}"


def reseat(step: Step, fighter_id: int, vehicle_id: int | None, *, driving: bool = False) -> None:
    """Put a fighter in a vehicle, or with None on foot. A new driver takes the wheel."""
    if vehicle_id and driving:
        for other in aboard(step.fight, vehicle_id):
            step.put(other.with_stance(driving=False))
    fighter = step.fighter(fighter_id)
    old = fighter.stance.riding
    belted = fighter.stance.belted and old in (None, vehicle_id)
    step.put(fighter.with_stance(riding=vehicle_id, driving=driving, belted=belted))
    _take_sides(step, old)
    _take_sides(step, vehicle_id)


def left(step: Step, fighters: Sequence[Fighter]) -> None:
    """Empty the seats of those who were removed, and put a removed vehicle's riders on foot."""
    for gone in (f for f in fighters if f.id not in step.fight.fighters):
        _take_sides(step, gone.stance.riding)
        for rider in aboard(step.fight, gone.id):
            reseat(step, rider.id, None)


def _take_sides(step: Step, vehicle_id: int | None) -> None:
    """Give a vehicle the side of a player aboard, or else of its driver, or else of a passenger.

    An empty one stays as it was. Hidden riders do not count, since its side would give them away.
    """
    vehicle = step.fight.fighters.get(vehicle_id or 0)
    if vehicle is None:
        return
    crew = [f for f in aboard(step.fight, vehicle.id) if vehicle.hidden or not f.hidden]
    side = min(crew, key=lambda f: (f.npc, not f.stance.driving), default=vehicle).side
    if side == vehicle.side:
        return
    step.put(vehicle.but(side=side))
    # Attack again must not fire at what is now their own.
    for friend in step.fight.fighters.values():
        if friend.side == side and (last := friend.last_attack) and vehicle.id in last.targets:
            targets = tuple(i for i in last.targets if i != vehicle.id)
            step.put(friend.but(last_attack=last.but(targets=targets)))
