"""`/action`. Everything but speaking takes the pass's one action."""

from collections.abc import Callable
from typing import NamedTuple

from engine.core import effects
from engine.core.commands import Act
from engine.core.errors import RuleError
from engine.core.names import Names, words_in_reach
from engine.core.notes import Did
from engine.core.text import shorten
from engine.systems.sr4 import areas, attack, budget, vehicles
from engine.systems.sr4.gear import AMMUNITION
from engine.systems.sr4.state import Fighter, Step

MOST_AIMS = 3


class Action(NamedTuple):
    name: str
    about: str
    do: Callable[[Step, Fighter, str | None], str | None]
    """Returns what to tell, unless it has told it."""
    aliases: tuple[str, ...] = ()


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
    if not gun.ammo or (holder.loaded(gun) == gun.ammo and load == old):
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


def _delay(step: Step, fighter: Fighter, _: str | None) -> None:
    raise RuleError("The house rules allow no delaying. Act now, or `/pass`.")


ALL = (
    Action("aim", "+2 dice on the next action, if it is an attack", _aim, ("take aim",)),
    Action(
        "full defence",
        "adds Dodge; costs this action or the next",
        lambda s, f, _: budget.full_defence(s, f.id),
        ("full defense", "dodge"),
    ),
    Action("reload", "the target can name a gun and ammunition", _reload),
    Action(
        "take cover",
        "-2 to shots at you, until you move",
        _change("takes cover", cover=True),
        ("cover",),
    ),
    Action("move", "leaves cover", _change("moves", cover=False), ("run",)),
    Action("stand up", "", _change("stands up", prone=False), ("get up",)),
    Action("drop prone", "", _change("drops prone", prone=True), ("prone",)),
    Action("ready", "a weapon to defend with", _ready, ("ready weapon", "draw")),
    Action("caught", "free: you are in the open under suppressive fire", areas.caught),
    Action("put out fire", "", _put_out, ("extinguish",)),
    Action("board", "a vehicle, as a passenger", _board(driving=False), ("get in",)),
    Action("drive", "take a vehicle's wheel", _board(driving=True)),
    Action("get out", "of a vehicle", _get_out),
    Action("buckle up", "a crash deals Stun", _change("buckles up", belted=True), ("belt",)),
    Action("other", "anything else; say what as the target", _change("acts"), ("use skill",)),
    Action("speak", "the only free action", _speak, ("text",)),
)
ACTIONS: Names[Action] = Names("action")
for _action in (*ALL, Action("delay", "", _delay, ("hold", "hold action", "wait"))):
    ACTIONS.add(_action.name, _action, _action.aliases)


def act(step: Step, fighter: Fighter, command: Act) -> None:
    action = ACTIONS.find(command.name)
    if not step.fight.open and action.name != "reload":
        raise RuleError(f"`{action.name}` needs a fight. A GM opens one with `/init start`.")
    if told := action.do(step, step.fighter(fighter.id), command.target):
        step.emit(Did(who=fighter.who, how=told))
