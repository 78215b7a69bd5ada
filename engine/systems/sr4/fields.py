"""`/init set`: the numbers and words that a GM can give outright."""

from collections.abc import Callable
from typing import Literal

from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.notes import Did
from engine.core.text import flag, number
from engine.kit import fields
from engine.systems.sr4 import actions, pools, vehicles
from engine.systems.sr4.events import Standing, Stands
from engine.systems.sr4.sheet import LINKED
from engine.systems.sr4.sheet_reader import Reader
from engine.systems.sr4.state import Fighter, Step

Setter = Callable[[Step, Fighter, str], Fighter]


def _initiative(fixed: Literal["once", "kept"]) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> Fighter:
        if fixed == "kept" and value.lower() in ("off", "none"):
            return fighter.with_stance(fixed=None)
        rolled = number(value, "Initiative", 0, MAX_RATING) - fighter.wounds
        now = fixed == "once" and step.turn.number
        return fighter.with_stance(rolled=rolled, fixed=None if now else fixed)

    return put


def _stun(step: Step, fighter: Fighter, value: str) -> Fighter:
    most = fighter.sheet.stun_boxes if fighter.person else 0
    return fighter.with_health(stun=number(value, "Stun boxes", 0, most))


def _edge(step: Step, fighter: Fighter, value: str) -> Fighter:
    most = fighter.sheet.attribute("edge")
    left = number(value, "The Edge that is left", 0, MAX_RATING)
    return fighter.with_condition(edge_spent=most - left)


def _seat(*, driving: bool) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> Fighter:
        if value.lower() in ("none", "false"):
            vehicles.reseat(step, fighter.id, None)
        elif fighter.person:
            actions.seat(step, fighter.id, step.find(value), driving=driving)
        else:
            raise RuleError("`who` is the person, and `value` the vehicle.")
        return step.fighter(fighter.id)

    return put


def _health(name: str) -> Setter:
    return lambda _, fighter, value: fighter.with_health(**{name: flag(value, name)})


def setters(fighter: Fighter) -> dict[str, Setter]:
    live: dict[str, Setter] = {
        "initiative": _initiative("once"),
        "kept initiative": _initiative("kept"),
        "physical": lambda _, f, value: f.with_health(physical=number(value, "Physical boxes")),
        "stun": _stun,
        "edge": _edge,
        "essence": fields.essence(Reader),
        **fields.ammo(fighter.sheet.weapons, Fighter.weapon),
        "unnoticed": lambda _, f, value: f.with_stance(
            free_action="unnoticed" if flag(value, "unnoticed") else None
        ),
        **{name: fields.stance_flag(name) for name in ("prone", "cover", "belted", "full defence")},
        **{name: _health(name) for name in ("shocked", "stable")},
        "driving": _seat(driving=True),
        "riding": _seat(driving=False),
    }
    return fields.on_sheet(live, Reader, "armor", *fighter.sheet.skills, *LINKED)


def set_field(step: Step, fighter: Fighter, field: str, value: str) -> None:
    every = setters(fighter)
    name = fields.find(every, field)
    after = every[name](step, fighter, value)
    if not step.fight.open and after.stance != fighter.stance:
        raise RuleError(f"`{name}` lasts only for a fight, and none is open.")
    pools.mark_harm(step, after)
    vehicle = step.fight.fighters.get(after.stance.riding or 0)
    if name in ("driving", "riding") and vehicle:
        value = step.fight.view().name(vehicle)
    if name == "unnoticed" and after.stance.free_action:
        step.emit(Did(who=fighter.who, how="has not been noticed, and gets one free action"))
    else:
        step.emit(Did(who=fighter.who, how=f"is adjusted: {name} {value}", veiled="is adjusted"))
    if after.health != fighter.health:
        step.emit(Stands(after=Standing.of(after)))
