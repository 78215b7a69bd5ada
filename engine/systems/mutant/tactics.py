"""How a fighter plays by itself. A weapon's worth is a rough count of the damage that it deals."""

from collections.abc import Iterator, Sequence

from engine.core.commands import Command
from engine.kit import tactics
from engine.systems.mutant import attacks, orders
from engine.systems.mutant.body import ARMS
from engine.systems.mutant.sheet import UNARMED, Mode, Weapon
from engine.systems.mutant.state import Fight, Fighter

__all__ = ["can_harm", "moves"]

_D20 = 20
_WEARING_ARMOR_DOWN = 0.2


def _has_an_arm(fighter: Fighter) -> bool:
    return any(fighter.arm_modifier((arm,)) is not None for arm in ARMS)


def _modes(weapon: Weapon) -> list[Mode]:
    """List the modes that strike one target, and that a full weapon has the rounds for."""
    single = (mode for mode in weapon.modes if mode not in ("volley", "spray"))
    return [mode for mode in single if weapon.ammo is None or orders.ROUNDS[mode] <= weapon.ammo]


def _worth(fighter: Fighter, weapon: Weapon, foe: Fighter) -> float:
    arm, modes = fighter.arm_modifier(fighter.arms_for(weapon)), _modes(weapon)
    far = fighter.stance.ranges.get(foe.id, "short") != "short"
    if arm is None or not modes or (weapon.melee and far and weapon is not UNARMED):
        return 0
    dice = attacks.damage_dice(fighter, weapon)
    if dice.count * dice.sides + dice.bonus < 1:
        return 0
    damage = dice.count * (dice.sides + 1) / 2 + dice.bonus - foe.av("chest")
    hits = max(1, fighter.sheet.skill(weapon.skill) + arm) / _D20
    ready = tactics.NOT_READY if fighter.loaded(weapon) == 0 else 1
    return hits * max(_WEARING_ARMOR_DOWN, damage) * ready


def _options(fighter: Fighter, foe: Fighter) -> Iterator[tuple[float, Weapon]]:
    return ((_worth(fighter, weapon, foe), weapon) for weapon in (*fighter.sheet.weapons, UNARMED))


def _should_switch_hands(fighter: Fighter) -> bool:
    return fighter.arm_modifier((fighter.hand,)) is None and _has_an_arm(fighter)


def can_harm(fight: Fight, fighter: Fighter, foe: Fighter) -> bool:
    able = fighter.sheet.actions > 0
    return able and (_should_switch_hands(fighter) or any(w for w, _ in _options(fighter, foe)))


def _attack(fighter: Fighter, weapon: Weapon, foe: Fighter, actions: int) -> Command:
    """Attack with every action, in the fastest mode that the rounds in the weapon last for."""
    modes, loaded = sorted(_modes(weapon), key=orders.ROUNDS.__getitem__), fighter.loaded(weapon)
    if loaded is not None and loaded < orders.ROUNDS[modes[0]]:
        return tactics.act(fighter, "reload", weapon.name)
    trained = fighter.sheet.automatic(weapon)[1] > 0
    lasting = [
        m for m in modes if trained and (loaded is None or orders.ROUNDS[m] * actions <= loaded)
    ]
    mode = (lasting or modes[:1])[-1]
    times = actions if loaded is None else min(actions, loaded // orders.ROUNDS[mode])
    return tactics.attack(fighter, foe, weapon=weapon.name, mode=mode, times=times)


def moves(fight: Fight, fighter: Fighter, foes: Sequence[Fighter]) -> Iterator[Command]:
    live = fight.rules.resolve == "live"
    given = fighter.stance.done if live else fighter.stance.orders
    left = fighter.actions - orders.total(given, fighter)
    if given and (left < 1 or given[-1].kind == "wait"):
        return
    for order in () if live else given:
        fighter = orders.after(fighter, order)
    if left > 0 and _should_switch_hands(fighter):
        yield tactics.act(fighter, "switch hands")
    elif left > 0 and (found := tactics.best(foes, lambda foe: _options(fighter, foe))):
        # In live play each attack can follow from the last, so none is lost on the fallen.
        yield _attack(fighter, found[1], found[0], 1 if live else left)
    if not live:
        yield tactics.act(fighter, "wait" if given else "take cover")
