"""`/init set`: the numbers and words that a GM can give outright."""

from collections.abc import Callable
from typing import Literal

from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import flag, number
from engine.systems.sr4 import actions, pools, sheet_text, vehicles
from engine.systems.sr4.events import Standing, Stands
from engine.systems.sr4.gear import Weapon
from engine.systems.sr4.sheet import LINKED, TRAITS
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


def _ammo(named: Weapon | None) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> Fighter:
        gun = named or fighter.weapon()
        if not gun.ammo:
            raise RuleError(f"The {gun.name} has no ammunition.")
        return fighter.with_loaded(gun, number(value, f"Rounds in the {gun.name}"))

    return put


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


def _stance(name: str) -> Setter:
    return lambda _, fighter, value: fighter.with_stance(
        **{name.replace(" ", "_"): flag(value, name)}
    )


def _health(name: str) -> Setter:
    return lambda _, fighter, value: fighter.with_health(**{name: flag(value, name)})


def _on_sheet(field: str) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> Fighter:
        rating = value if field == "armor" else number(value, field.title(), 0, MAX_RATING)
        reading = sheet_text.read(f"{field.removesuffix(' rating')} {rating}", fighter.sheet)
        return fighter.but(sheet=reading.sheet)

    return put


def setters(fighter: Fighter) -> dict[str, Setter]:
    attributes = (name for name in TRAITS.attributes if name != "edge")
    on_sheet = ("passes", "armor", "edge rating", *attributes, *fighter.sheet.skills, *LINKED)
    return {
        "initiative": _initiative("once"),
        "kept initiative": _initiative("kept"),
        "physical": lambda _, f, value: f.with_health(physical=number(value, "Physical boxes")),
        "stun": _stun,
        "edge": _edge,
        "ammo": _ammo(None),
        "unnoticed": lambda _, f, value: f.with_stance(
            free_action="unnoticed" if flag(value, "unnoticed") else None
        ),
        **{name: _stance(name) for name in ("prone", "cover", "belted", "full defence")},
        **{name: _health(name) for name in ("shocked", "stable")},
        "driving": _seat(driving=True),
        "riding": _seat(driving=False),
        **{f"ammo {gun.name}": _ammo(gun) for gun in fighter.sheet.weapons if gun.ammo},
        **{field: _on_sheet(field) for field in on_sheet},
    }


def set_field(step: Step, fighter: Fighter, field: str, value: str) -> None:
    every = setters(fighter)
    name = Names.of("field", ((name, name) for name in every)).find(field)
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
