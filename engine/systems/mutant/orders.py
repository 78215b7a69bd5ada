"""What orders cost, whether a fighter can carry them out, and how they read."""

from collections.abc import Sequence

from engine.core.errors import RuleError
from engine.core.fighters import Who
from engine.core.model import Frozen
from engine.core.text import listing, plural, some_of
from engine.kit import attacks
from engine.systems.mutant.body import ARMS
from engine.systems.mutant.sheet import Mode, Weapon
from engine.systems.mutant.state import Aimed, Fight, Fighter, Order, Style

ROUNDS: dict[Mode, int] = {"single": 1, "burst": 3, "full automatic": 10, "spray": 20}
VOLLEY = range(2, 6)
_ACTIONS: dict[Style, int] = {
    "uncontrolled": 1,
    "charge": 1,
    "controlled": 2,
    "focus": 2,
    "ambush": 2,
}
COVER = Order(kind="cover")


def cost(order: Order, fighter: Fighter) -> int:
    if order.kind == "cover":
        return fighter.actions
    return _ACTIONS[order.style] if order.kind == "attack" else int(order.kind != "wait")


def total(orders: Sequence[Order], fighter: Fighter) -> int:
    return sum(cost(order, fighter) for order in orders)


def rounds(order: Order) -> int:
    return ROUNDS.get(order.mode, len(order.at))


def of_last_round(fighter: Fighter) -> tuple[Order, ...]:
    """Return the orders to repeat, or refuse if there are none."""
    if not fighter.stance.last_orders:
        raise RuleError(f"{fighter.name} has no earlier round's orders to repeat.")
    return fighter.stance.last_orders


def remembering(fighter: Fighter, given: Sequence[Order]) -> Fighter:
    """The weapon, mode and ranges of these attacks become the defaults; a spray or volley never."""
    for order in (each for each in given if each.kind == "attack"):
        stance, usual = fighter.stance, order.mode not in ("spray", "volley")
        modes = stance.modes | ({order.weapon: order.mode} if usual and order.weapon else {})
        ranges = stance.ranges | dict(order.at)
        if (order.weapon, modes, ranges) != (stance.weapon, stance.modes, stance.ranges):
            fighter = fighter.with_stance(weapon=order.weapon, modes=modes, ranges=ranges)
    return fighter


def redirected(fight: Fight, fighter: Fighter, order: Order) -> Order:
    """Aim at the second choice, at its own range, wherever a target is down or gone."""

    def stands(i: int) -> bool:
        return i in fight.fighters and fight.fighters[i].status == "up"

    second = next((each.id for each in attacks.stand_ins(fight, fighter, order.otherwise)), None)
    if second is None or order.finish or order.mode == "spray":
        return order
    melee, known = fighter.weapon(order.weapon).melee, fighter.stance.ranges
    at = (
        a if stands(a.target) else Aimed(second, "short" if melee else known.get(second, a.band))
        for a in order.at
    )
    return order.but(at=tuple(at))


def after(fighter: Fighter, order: Order) -> Fighter:
    """The fighter's own part of carrying it out: ammunition and hands."""
    if order.kind == "switch hands":
        return fighter.with_stance(hand=next(arm for arm in ARMS if arm != fighter.hand))
    if order.weapon is None:
        return fighter
    weapon, fired = fighter.weapon(order.weapon), dict(fighter.condition.fired)
    if order.kind == "reload":
        fired.pop(weapon.name, None)
    elif weapon.ammo:
        fired[weapon.name] = min(weapon.ammo, fired.get(weapon.name, 0) + rounds(order))
    return fighter.with_condition(fired=fired)


def check_begun(fight: Fight) -> None:
    if not fight.open:
        raise RuleError("That needs a fight. A GM opens one with `/init start`.")
    if not fight.turn.number:
        raise RuleError("Initiative has not been rolled. Orders come after the GM's `/init roll`.")


def check_able(fighter: Fighter, order: Order) -> None:
    """What the body or the gun does not allow, when the order is given and again when it is due."""
    name = fighter.name
    if order.kind == "move" or (order.kind == "attack" and order.style in ("charge", "ambush")):
        if not fighter.movement:
            raise RuleError(f"{name} cannot move.")
        if (order.distance or 0) > fighter.movement:
            raise RuleError(
                f"{name} can move {fighter.movement} in an action, not {order.distance}."
            )
    if order.weapon is None:
        return
    weapon = fighter.weapon(order.weapon)
    if order.kind == "reload":
        if (fighter.loaded(weapon) or 0) >= (weapon.ammo or 0):
            raise RuleError(f"The {weapon.name} needs no reloading.")
        if all(fighter.arm_modifier((arm,)) is None for arm in ARMS):
            raise RuleError(f"{name} has no arm to reload with.")
        return
    _check_reach(order, weapon)
    if fighter.arm_modifier(fighter.arms_for(weapon)) is None:
        way = "It takes both." if weapon.two_handed else "`switch hands` is an action."
        raise RuleError(
            f"{name} has a useless arm, and cannot attack with the {weapon.name}. {way}"
        )
    if (left := fighter.loaded(weapon)) is not None and left < rounds(order):
        raise RuleError(
            f"That takes {plural(rounds(order), 'round')}, and the {weapon.name} would have {left}."
        )


def _check_reach(order: Order, weapon: Weapon) -> None:
    far = [band for _, band in order.at if band != "short"]
    if weapon.melee and far:
        raise RuleError(
            f"{weapon.name} is for close combat, and does not reach {far[0]} range. "
            "Use a gun, or move up and attack without a range."
        )


def check_attack(order: Order, weapon: Weapon) -> None:
    _check_reach(order, weapon)
    if order.mode not in weapon.modes:
        raise RuleError(f"{weapon.name}: there is no {order.mode}, only {listing(weapon.modes)}.")
    if order.style == "focus" and not weapon.melee:
        raise RuleError(f"Focusing is for close combat, and the {weapon.name} is a missile weapon.")
    if order.style == "controlled" and weapon.melee:
        raise RuleError("Control lessens a range penalty, and close combat has none. Try `focus`.")
    if order.mode == "volley" and len(order.at) not in VOLLEY:
        raise RuleError(f"A rapid volley is 2 to 5 shots, not {len(order.at)}.")
    if order.mode not in ("volley", "spray") and len(order.at) > 1:
        raise RuleError("An attack has one target, unless it is a volley or a spray.")


def check(fighter: Fighter, done: Sequence[Order], new: Sequence[Order], *, gm: bool) -> None:
    """`done` has been carried out already, and counts only for its actions."""
    every = [order for order in (*done, *new) if order.kind != "wait"]
    if COVER.kind in (order.kind for order in every) and len(every) > 1:
        raise RuleError("Taking cover takes all actions, so it goes with no other order.")
    for first, second in zip(every, [*every[1:], None], strict=False):
        if first.kind == "aim" and second and second.kind != "attack":
            raise RuleError("After aiming, the next action must be the attack.")
        if first.kind == "aim" and second and second.mode == "spray":
            raise RuleError("An area spray cannot be aimed.")
    needed = total(every, fighter) + bool(every and every[-1].kind == "aim")
    if needed > fighter.actions and not gm:
        raise RuleError(
            f"That makes {plural(needed, 'action')}, and {fighter.name} has {fighter.actions}."
        )
    for order in new:
        check_able(fighter, order)
        fighter = after(fighter, order)


class Written(Frozen):
    """An order in words. `{}` stands for its targets, whose names depend on the reader."""

    text: str
    targets: tuple[Who, ...]
    otherwise: tuple[Who, ...] = ()


_PLAIN = {"aim": "aim", "cover": "take cover", "switch hands": "switch hands", "wait": "do nothing"}
_VERBS: dict[Style, str] = {
    "uncontrolled": "attack",
    "controlled": "controlled attack on",
    "charge": "charge",
    "focus": "focused attack on",
    "ambush": "ambush",
}


def write(fight: Fight, order: Order) -> Written:
    known = [fight.fighters[i].who for i, _ in order.at if i in fight.fighters]
    if order.kind == "attack":
        bands = listing(dict.fromkeys(band for _, band in order.at if band != "short"))
        details = some_of(
            order.weapon,
            f"volley of {len(order.at)}"
            if order.mode == "volley"
            else order.mode != "single" and order.mode,
            bands and f"{bands} range",
            order.modifier != 0 and f"{order.modifier:+}",
            *(term.label for term in order.named),
        )
        text = f"{_VERBS[order.style]} {{}} ({', '.join(details)})"
    elif order.kind == "move":
        text = " ".join(
            some_of("move", order.distance is not None and str(order.distance), order.words)
        )
    elif order.kind == "reload":
        text = f"reload the {order.weapon}"
    else:
        text = _PLAIN.get(order.kind) or order.words or "special action"
    text += ", or else any foe" if attacks.ANYONE in order.otherwise else ""
    others = (i for i in order.otherwise if {at.target for at in order.at} != {i})
    second = tuple(fight.fighters[i].who for i in others if i in fight.fighters)
    return Written(text=text, targets=tuple(dict.fromkeys(known)), otherwise=second)
