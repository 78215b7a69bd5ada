"""`/init set`: the numbers that a GM can set outright."""

from collections.abc import Callable

from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.text import flag, number
from engine.kit import fields
from engine.systems.sr2 import actions, initiative, pool
from engine.systems.sr2.damage import BOXES
from engine.systems.sr2.events.turns import FieldSet
from engine.systems.sr2.gear import Weapon
from engine.systems.sr2.sheet import TRAITS
from engine.systems.sr2.sheet_reader import Reader
from engine.systems.sr2.state import Fighter, Step

Setter = Callable[[Step, Fighter, str], Fighter]
_SPELLINGS = {
    "initiative": ["init"],
    "kept initiative": ["fixed initiative", "initiative kept"],
    "physical": ["boxes"],
    "combat pool": ["pool"],
    "ammo": ["ammunition"],
}


def _initiative(step: Step, fighter: Fighter, value: str) -> Fighter:
    """For this Combat Turn, or before initiative for the first."""
    total = number(value, "Initiative", 0, MAX_RATING)
    if not step.turn.number:
        return fighter.with_stance(next_initiative=total)
    initiative.set_total(step, fighter, total)
    return fighter


def _kept_initiative(step: Step, fighter: Fighter, value: str) -> Fighter:
    if value.lower() in ("off", "none", "roll"):
        return fighter.with_stance(kept_initiative=None)
    total = number(value, "Kept initiative, unless it is `off`,", 0, MAX_RATING)
    if step.turn.number:
        initiative.set_total(step, fighter, total)
    return fighter.with_stance(kept_initiative=total, next_initiative=None)


def _physical(step: Step, fighter: Fighter, value: str) -> Fighter:
    boxes = number(value, "Physical boxes")
    return fighter.with_monitor(fighter.monitor.with_boxes(boxes, "physical"))


def _stun(step: Step, fighter: Fighter, value: str) -> Fighter:
    boxes = number(value, "Stun boxes", 0, BOXES)
    return fighter.with_monitor(fighter.monitor.with_boxes(boxes, "stun"))


def _pool(step: Step, fighter: Fighter, value: str) -> Fighter:
    left = number(value, "Combat Pool", 0, MAX_RATING)
    return fighter.with_stance(pool_spent=fighter.pool_size - left)


def _recoil(step: Step, fighter: Fighter, value: str) -> Fighter:
    return fighter.with_stance(recoil=number(value, "Recoil"))


def _karma(step: Step, fighter: Fighter, value: str) -> Fighter:
    return fighter.with_condition(
        karma_spent=fighter.karma_pool - number(value, "Karma", 0, MAX_RATING)
    )


def _magic_pool(step: Step, fighter: Fighter, value: str) -> Fighter:
    spent = pool.size(fighter, "magic", step.rules) - number(value, "Magic Pool", 0, MAX_RATING)
    return fighter.with_stance(others_spent=fighter.stance.others_spent | {"magic": spent})


def _surprised(step: Step, fighter: Fighter, value: str) -> Fighter:
    if step.turn.number:
        raise RuleError("Surprise comes before initiative. Set their `initiative` to 0 instead.")
    return fighter.with_stance(surprised=flag(value, "surprised"))


def _stable(step: Step, fighter: Fighter, value: str) -> Fighter:
    return fighter.with_monitor(fighter.monitor.with_stable(stable=flag(value, "stable")))


def _ammo(gun: Weapon | None) -> Setter:
    def load(step: Step, fighter: Fighter, value: str) -> Fighter:
        held = gun or fighter.gun(None)
        return actions.load(fighter, held, number(value, f"Rounds in the {held.name}"))

    return load


def fields_of(fighter: Fighter) -> dict[str, Setter]:
    live = {
        "initiative": _initiative,
        "kept initiative": _kept_initiative,
        "physical": _physical,
        "stun": _stun,
        "combat pool": _pool,
        "ammo": _ammo(None),
        **{f"ammo {gun.name}": _ammo(gun) for gun in fighter.guns},
        "karma": _karma,
        "magic pool": _magic_pool,
        "essence": fields.essence(Reader),
        "surprised": _surprised,
        "stable": _stable,
        "recoil": _recoil,
        "prone": fields.stance_flag("prone"),
    }
    return fields.on_sheet(live, Reader, "armor", *fighter.sheet.skills, *TRAITS.skills)


def spellings(fighter: Fighter) -> dict[str, list[str]]:
    return _SPELLINGS | {f"ammo {gun.name}": [gun.name] for gun in fighter.guns}


def set_field(step: Step, fighter: Fighter, field: str, value: str) -> None:
    every = fields_of(fighter)
    name = fields.find(every, field, spellings(fighter))
    after = every[name](step, fighter, value)
    if not step.fight.open and after.stance != fighter.stance:
        raise RuleError(f"`{name}` lasts only for a fight, and none is open.")
    step.put(after)
    health = after.health if after.health != fighter.health else None
    step.emit(FieldSet(who=fighter.who, field=name, value=step.for_the_table(value), health=health))
