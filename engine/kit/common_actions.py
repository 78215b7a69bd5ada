"""The actions that games share. Each game lists those it has, and says what they cost."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from engine.core import effects
from engine.core.content import Table
from engine.core.encounter import Effect, Encounter
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.game import Game
from engine.core.names import Names, key
from engine.core.notes import Did
from engine.core.panels import AvailableAction
from engine.core.step import Step
from engine.core.text import listing
from engine.kit import belongings
from engine.kit.fighters import Fighter

__all__ = ["ACTIONS", "Doing", "available", "targets"]

Fight = Encounter[Any, Any, Any, Any]
_MOST_OFFERED = 4


class Doing(NamedTuple):
    game: Game[Any, Any, Any, Any]
    step: Step[Any, Any, Any, Any]
    fighter: Fighter
    words: str
    pay: Callable[[], Fighter]
    """Charges the action, and returns the fighter afterwards."""

    def pick(self, what: str, things: Mapping[str, Any]) -> Any:
        """Return the thing that the words name, or the only one."""
        if not things:
            raise RuleError(f"{self.fighter.name} has no {what}.")
        if not self.words and len(things) > 1:
            raise RuleError(f"Say which as `target`: {listing(things, 'or')}.")
        return Names.of(what, things.items(), any_word=True).find(self.words or next(iter(things)))

    def tell(self, how: str, other: Fighter | None = None) -> None:
        self.step.emit(Did(who=self.fighter.who, how=how, other=other.who if other else None))


def _droppable(fight: Fight, fighter: Fighter, view: View) -> dict[str, Any]:
    return {w.name: w for w in fighter.wielded if fighter.can_part_with(w)}


def _lying(fight: Fight, fighter: Fighter, view: View) -> dict[str, tuple[Fighter, Any]]:
    """Map what lies on the ground to its owner and itself, with the fighter's own first."""
    found: dict[str, tuple[Fighter, Any]] = {}
    for owner in (fighter, *(f for f in fight.visible(view) if f.dropped or f.status != "up")):
        fallen = owner.wielded if owner.status != "up" and owner.npc else ()
        for weapon in belongings.weapons_of(owner):
            if weapon.name in owner.dropped or weapon in fallen:
                found.setdefault(weapon.name, (owner, weapon))
    return found


def _drugs(fight: Fight, fighter: Fighter, view: View) -> dict[str, Any]:
    taken = {key(effect.name) for effect in fight.effects_on(fighter.id)}
    return {d.name: d for d in getattr(fighter.sheet, "drugs", ()) if key(d.name) not in taken}


def _spirits(fight: Fight, fighter: Fighter, view: View) -> dict[str, Fighter]:
    spirits = (f for f in fight.fighters.values() if f.summoned and f.master == fighter.name)
    return {spirit.name: spirit for spirit in spirits if view.sees(spirit)}


def _drones(fight: Fight, fighter: Fighter, view: View) -> dict[str, Fighter]:
    if not vars(fighter.sheet).get("rigger"):
        return {}
    vehicles = (f for f in fight.visible(view) if f.sheet.kind == "vehicle" and f.status == "up")
    return {
        f.name: f
        for f in vehicles
        if f.side == fighter.side and f.owner in (None, fighter.owner) and not f.operator
    }


def _drop(doing: Doing) -> None:
    fighter = doing.fighter
    carried = {w.name: w for w in belongings.weapons_of(fighter) if w.name not in fighter.dropped}
    held = _droppable(doing.step.fight, fighter, doing.step.view)
    weapon = doing.pick("weapon to drop", carried if doing.words else held)
    doing.step.put(doing.pay().letting_go(weapon.name))
    doing.tell(f"drops the {weapon.name}")


def _pick_up(doing: Doing) -> None:
    step, i = doing.step, doing.fighter.id
    lying = _lying(step.fight, doing.fighter, step.view)
    own = {name: each for name, each in lying.items() if each[0].id == i}
    owner, weapon = doing.pick("weapon to pick up", lying if doing.words else own or lying)
    step.involve(owner)
    fighter, name = doing.pay(), weapon.name
    if owner.id != i:
        name = belongings.move_weapon(step, step.fighter(owner.id), fighter, weapon)
    step.put(step.fighter(i).wielding(name))
    doing.tell(f"picks up the {name}")


def _take_drug(doing: Doing) -> None:
    step, fighter = doing.step, doing.fighter
    drug = doing.pick("drug still to take", _drugs(step.fight, fighter, step.view))
    doing.pay()
    effect = Effect(name=drug.name, on=fighter.id, changes=drug.changes, crash=drug.crash)
    effects.add(step, effect.but(own=not fighter.npc))


def _dismiss(doing: Doing) -> None:
    step = doing.step
    spirit = doing.pick("spirit to dismiss", _spirits(step.fight, doing.fighter, step.view))
    if step.fight.waiting_for(spirit.id):
        raise RuleError(f"A hit is waiting for {spirit.name}. Answer it first with `/soak`.")
    doing.pay()
    step.take_out(spirit)
    doing.tell("dismisses {}", spirit)
    doing.game.left(step, [spirit])


def _jump_in(doing: Doing) -> None:
    step, rigger = doing.step, doing.fighter
    if not vars(rigger.sheet)["rigger"]:
        raise RuleError(f"{rigger.name} is no rigger. A sheet says so with `rigger`.")
    vehicle = doing.pick("vehicle or drone to rig", _drones(step.fight, rigger, step.view))
    step.involve(vehicle)
    doing.pay()
    if (earlier := step.fight.body_of(rigger)).id != rigger.id:
        step.put(earlier.but(operator=None))
    step.put(step.fighter(vehicle.id).but(operator=rigger.id))
    doing.tell("jumps into {}, which takes their turns from now on", vehicle)


def _jump_out(doing: Doing) -> None:
    step = doing.step
    vehicle = step.fight.body_of(doing.fighter)
    if (rigger := step.fight.operator_of(vehicle)) is None:
        raise RuleError(f"{doing.fighter.name} is neither jumped in, nor being rigged.")
    doing.pay()
    step.put(step.fighter(vehicle.id).but(operator=None))
    step.emit(Did(who=rigger.who, how="jumps out of {}", other=vehicle.who))


ACTIONS: dict[str, Callable[[Doing], None]] = {
    "drop weapon": _drop,
    "pick up": _pick_up,
    "take drug": _take_drug,
    "dismiss": _dismiss,
    "jump in": _jump_in,
    "jump out": _jump_out,
}
_TARGETS: dict[str, Callable[[Fight, Fighter, View], Mapping[str, object]]] = {
    "take drug": _drugs,
    "jump in": _drones,
    "jump out": lambda fight, fighter, view: {"": None} if fighter.operator else {},
    "pick up": _lying,
    "dismiss": _spirits,
    "drop weapon": _droppable,
}


def targets(action: str, fight: Fight, fighter: Fighter, view: View) -> list[str]:
    """List what a common action could be done with just now."""
    return list(_TARGETS[action](fight, fighter, view))


def available(
    actions: Table[Any], fight: Fight, fighter: Fighter, affords: Callable[[Any], object]
) -> Iterator[AvailableAction]:
    """Yield the common actions that a fighter can tap, each with its target."""
    has_hands = vars(fighter.sheet).get("kind") != "vehicle"
    for name in _TARGETS if has_hands else ("jump out",):
        if (row := actions.rows.get(name)) and row.common and affords(row):
            for target in targets(name, fight, fighter, fight.view())[:_MOST_OFFERED]:
                yield AvailableAction(name, row.hint, target)
