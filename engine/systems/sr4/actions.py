"""`/action`. Nearly everything takes the pass's one action."""

from collections.abc import Callable

from engine.core import effects
from engine.core.commands import Act
from engine.core.errors import RuleError
from engine.core.names import key, words_in_reach
from engine.core.notes import Did
from engine.core.text import shorten
from engine.kit import actions, buffs
from engine.systems.sr4 import areas, attack, budget, pools, vehicles
from engine.systems.sr4.gear import AMMUNITION
from engine.systems.sr4.state import Fighter, Step

MOST_AIMS = 3
ACTIONS = actions.table("sr4", actions.Action)


def _change(how: str, **stance: bool) -> Callable[[Step, Fighter, str | None], str]:
    def do(step: Step, fighter: Fighter, words: str | None) -> str:
        if (
            len(stance) == 1
            and not how.startswith("moves")
            and fighter.with_stance(**stance) == fighter
        ):
            raise RuleError(f"That would change nothing for {fighter.name}.")
        budget.pay(step, fighter.id)
        step.put(step.fighter(fighter.id).with_stance(**stance))
        return how + (f": {shorten(step.for_the_table(words), 150)}" if words else "")

    return do


def _aim(step: Step, fighter: Fighter, _: str | None) -> str:
    if fighter.stance.aim >= MOST_AIMS:
        raise RuleError(f"More than {MOST_AIMS} passes of aiming add nothing.")
    budget.check_begun(step, fighter)
    aims = budget.pay(step, fighter.id).stance.aim + 1
    step.put(step.fighter(fighter.id).with_stance(aim=aims))
    return f"aims: +{2 * aims} dice if the next action is an attack"


def _drop_prone(step: Step, fighter: Fighter, words: str | None) -> str:
    if not fighter.person:
        raise RuleError(f"{fighter.name} is a {fighter.sheet.kind}, and cannot drop prone.")
    return _change("drops prone", prone=True)(step, fighter, words)


def _reload(step: Step, fighter: Fighter, words: str | None) -> str:
    """`target` names the gun, the ammunition, or both: `Predator APDS`."""
    parts = (words or "").replace(",", " ").replace(" with ", " ").split()
    earliest = len(parts) - words_in_reach(reversed(parts))
    split_at = next(
        (n for n in range(earliest, len(parts)) if AMMUNITION.exact(" ".join(parts[n:]))),
        len(parts),
    )
    more = attack.mounted(step.fight, fighter)
    gun = fighter.weapon(" ".join(parts[:split_at]) or None, more)
    holder = attack.holder(step.fight, fighter, gun)
    old = holder.condition.loads.get(gun.name, gun.loaded_with)
    load = AMMUNITION.exact(" ".join(parts[split_at:])) or old
    if not gun.ammo or (holder.loaded(gun) >= gun.ammo and load == old):
        raise RuleError(f"The {gun.name} needs no reloading.")
    if not gun.modes and (step.turn.number or load != old):
        raise RuleError(f"The {gun.name} is restocked between fights, or by the GM's `/init set`.")
    budget.pay(step, fighter.id)
    holder = step.fighter(holder.id).with_loaded(gun, gun.ammo)
    step.put(holder.with_condition(loads=holder.condition.loads | {gun.name: load}))
    return f"reloads the {gun.name}" + (f" with {load}" if load != old else "")


def _ready(step: Step, fighter: Fighter, words: str | None) -> str:
    budget.pay(step, fighter.id)
    step.put(step.fighter(fighter.id).with_stance(weapon=(name := fighter.weapon(words).name)))
    return f"readies the {name}"


def _board(*, driving: bool) -> Callable[[Step, Fighter, str | None], None]:
    def do(step: Step, fighter: Fighter, name: str | None) -> None:
        vehicle = step.find(name) if name else step.fight.fighters.get(fighter.stance.riding or 0)
        budget.pay(step, fighter.id)
        seat(step, fighter.id, vehicle, driving=driving)
        assert vehicle is not None
        step.emit(
            Did(who=fighter.who, how="drives {}" if driving else "boards {}", other=vehicle.who)
        )

    return do


def seat(step: Step, fighter_id: int, vehicle: Fighter | None, *, driving: bool) -> None:
    if vehicle is None or vehicle.sheet.kind != "vehicle":
        raise RuleError("Name a vehicle. The GM adds one like `/init add name:Car`.")
    vehicles.reseat(step, fighter_id, vehicle.id, driving=driving)


def _get_out(step: Step, fighter: Fighter, _: str | None) -> str:
    if fighter.stance.riding is None:
        raise RuleError(f"{fighter.name} is in no vehicle.")
    budget.pay(step, fighter.id)
    vehicles.reseat(step, fighter.id, None)
    return "gets out"


def _put_out(step: Step, fighter: Fighter, name: str | None) -> str:
    burning = step.find(name) if name else fighter
    fires = [e for e in step.fight.effects if e.on == burning.id and e.name.lower() == "fire"]
    if not fires:
        raise RuleError(f"{burning.name} is not on fire.")
    budget.pay(step, fighter.id)
    effects.remove(step, fires[0])
    return "puts the fire out"


def _speak(step: Step, fighter: Fighter, words: str | None) -> str:
    return f"speaks: {shorten(step.for_the_table(words), 200)}" if words else "speaks"


def _counterspell(step: Step, fighter: Fighter, _: str | None) -> str:
    budget.check_able(fighter)
    if not (fighter.sheet.magic and "counterspelling" in fighter.sheet.skills):
        raise RuleError(f"{fighter.name} has no Counterspelling.")
    if fighter.stance.counterspells:
        raise RuleError(f"{fighter.name} is guarding the side already.")
    step.put(fighter.with_stance(counterspells=True))
    return "guards the whole side with Counterspelling"


def _drop_spell(step: Step, fighter: Fighter, words: str | None) -> str:
    name = buffs.drop(step, fighter, words)
    pools.close_test(step, fighter.id)
    return f"lets {name} go"


def pay(step: Step, fighter_id: int, name: str) -> None:
    """Charge for one of the actions that games share."""
    if name not in ("drop weapon", "dismiss"):
        budget.pay(step, fighter_id)


# Each returns what to tell, unless it has told it.
_EFFECTS: dict[str, Callable[[Step, Fighter, str | None], str | None]] = {
    "aim": _aim,
    "full defence": lambda step, fighter, _: budget.full_defence(step, fighter.id),
    "reload": _reload,
    "take cover": _change("takes cover", cover=True),
    "move": _change("moves", cover=False),
    "stand up": _change("stands up", prone=False),
    "drop prone": _drop_prone,
    "ready": _ready,
    "caught": areas.caught,
    "put out fire": _put_out,
    "board": _board(driving=False),
    "drive": _board(driving=True),
    "get out": _get_out,
    "buckle up": _change("buckles up", belted=True),
    "counterspell": _counterspell,
    "drop spell": _drop_spell,
    "other": _change("acts"),
    "speak": _speak,
}


def act(step: Step, fighter: Fighter, command: Act) -> None:
    if key(command.name) in ("delay", "hold", "holdaction", "wait"):
        raise RuleError("The house rules allow no delaying. Act now, or `/pass`.")
    effect = _EFFECTS[actions.find(ACTIONS, step, command).name]
    if told := effect(step, step.fighter(fighter.id), command.target):
        step.emit(Did(who=fighter.who, how=told))
