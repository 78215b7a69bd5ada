"""How a fighter plays by itself. An option's worth is a rough count of the boxes that it deals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.commands import Command
from engine.core.errors import RuleError
from engine.kit import tactics
from engine.systems.sr2 import budget, casting, fire_modes, melee, pool, ranges, shooting
from engine.systems.sr2.damage import BOXES, DamageCode, Level
from engine.systems.sr2.gear import Mode, Weapon
from engine.systems.sr2.spells import Spell
from engine.systems.sr2.state import Fight, Fighter

__all__ = ["can_harm", "moves", "usual_answer"]

_BOXES_BY_LEVEL = (0.05, *(level.boxes for level in Level), BOXES)
_MELEE_TN = 4


class _Use(NamedTuple):
    weapon: Weapon
    mode: Mode | None


def _chance(tn: int) -> float:
    """Return the chance that one die reaches the target number."""
    sixes, rest = divmod(max(2, tn) - 1, 6)
    return (6 - rest) / 6.0 ** (sixes + 1)


def _boxes(level: float) -> float:
    whole, part = divmod(min(max(level, 0), Level.DEADLY), 1)
    low, high = _BOXES_BY_LEVEL[int(whole) : int(whole) + 2]
    return low + part * (high - low)


def _worth(dice: int, tn: int, level: float, resisting: int, resisted_at: int) -> float:
    each = _chance(tn)
    if (hits := 1 - (1 - each) ** dice) <= 0:
        return 0
    return hits * _boxes(level + (dice * each / hits - resisting * _chance(resisted_at)) / 2)


def _hurts(code: DamageCode, foe: Fighter) -> bool:
    """Tell whether it gets past a vehicle's hull."""
    if not foe.sheet.vehicle:
        return True
    return code.power > foe.sheet.armor.ballistic and code.track != "stun"


def _of_a_blow(fighter: Fighter, weapon: Weapon, foe: Fighter) -> float:
    code, rating = weapon.code(fighter.sheet.strength), melee.attack_rating(fighter, weapon, foe)
    if not _hurts(code, foe) or (foe.sheet.vehicle and code.level == Level.LIGHT):
        return 0
    tn = _MELEE_TN + sum(term.value for term in rating.terms)
    resisted_at = code.power - foe.sheet.armor.impact
    # The foe strikes back, and wins about as often.
    return _worth(rating.dice, tn, code.level, foe.sheet.resistance_dice, resisted_at) / 2


def _of_shots(fight: Fight, fighter: Fighter, gun: Weapon, mode: Mode, foe: Fighter) -> float:
    """Return the worth of a whole action's shots."""
    sheet, rounds = fighter.sheet, _rounds(fighter, gun, mode)
    code = fire_modes.damage(base := gun.code(sheet.strength), rounds, fight.rules)
    if not _hurts(base, foe) or (foe.sheet.vehicle and code.level == Level.LIGHT):
        return 0
    try:
        band = ranges.base_term(gun, sheet.strength, fighter.stance.ranges.get(foe.id, "short"), 0)
    except RuleError:
        return 0
    rating = shooting.rating_of(fight, fighter, gun, foe)
    tn = band.value + sum(term.value for term in rating.terms) - 2 * sheet.has_smartgun(gun)
    armor = foe.sheet.armor.against(code, gun.weapon_class.faces) + 2 * foe.sheet.force
    recoils = (
        fire_modes.recoil(gun, mode, n * rounds, rounds, gun.gyro).modifier
        for n in range(2 if mode in ("SA", "BF") else 1)
    )
    resisting = foe.sheet.resistance_dice
    return sum(
        _worth(rating.dice, tn + r, code.level, resisting, code.power - armor) for r in recoils
    )


def _rounds(fighter: Fighter, gun: Weapon, mode: Mode) -> int:
    """On full auto, fire as many rounds as the gun steadies, and at least a burst."""
    wanted = {"BF": fire_modes.BURST, "FA": max(fire_modes.BURST, gun.compensation + gun.gyro)}
    return min(wanted.get(mode, 1), fighter.loaded(gun) or gun.ammo or 1)


def _of_a_spell(fight: Fight, caster: Fighter, spell: Spell, foe: Fighter) -> float:
    """Return what it deals, less its drain. One that could drop its caster is worth nothing."""
    magic = caster.sheet.magic
    if not spell.level or not magic or (spell.mana and foe.sheet.vehicle):
        return 0
    force, extra = min(spell.force or magic, magic), pool.left(caster, "magic", fight.rules) // 2
    drain = casting.drain_of(fight.rules, caster, spell, force, ()).code
    resisted = (caster.sheet.willpower + extra) * _chance(drain.power + caster.wound_modifier)
    cost = _boxes(drain.level - resisted / (1 if fight.rules.drain_staging == "one" else 2))
    if caster.monitor.boxes(drain.track) + 2 * cost >= BOXES:
        return 0
    level = spell.drain[1] if fight.rules.spell_level == "drain" else spell.level
    against = foe.sheet.willpower if spell.mana else foe.sheet.body
    return _worth(force + extra, against + caster.wound_modifier, level, against, force) - cost


def _of_a_weapon(
    fight: Fight, fighter: Fighter, weapon: Weapon, foe: Fighter
) -> Iterator[tuple[float, _Use]]:
    empty = bool(weapon.ammo) and not fighter.loaded(weapon)
    if weapon.blast_falloff or (empty and weapon.weapon_class.skill == "throwing weapons"):
        return
    share = tactics.NOT_READY if empty or weapon.name in fighter.dropped else 1
    if weapon.melee:
        yield share * _of_a_blow(fighter, weapon, foe), _Use(weapon, None)
        return
    kept = fighter.stance.modes.get(weapon.name)
    for mode in [kept] if kept in weapon.modes else weapon.modes:
        yield share * _of_shots(fight, fighter, weapon, mode, foe), _Use(weapon, mode)


def _options(fight: Fight, fighter: Fighter, foe: Fighter) -> Iterator[tuple[float, _Use | Spell]]:
    """Rate the spells, and the weapon in use or, if that is of no use, all the others."""
    sheet = fighter.sheet
    yield from ((_of_a_spell(fight, fighter, spell, foe), spell) for spell in sheet.spells)
    in_use = (w for w in sheet.weapons if w.name == fighter.stance.weapon)
    if kept := [o for w in in_use for o in _of_a_weapon(fight, fighter, w, foe) if o[0] > 0]:
        yield from kept
        return
    for weapon in sheet.weapons if sheet.vehicle or sheet.force else sheet.arms:
        yield from _of_a_weapon(fight, fighter, weapon, foe)


def _will_act(fight: Fight, fighter: Fighter) -> bool:
    """Wounds that bring Reaction to 0 leave only the actions that are already rolled or given."""
    stance, entry = fighter.stance, fight.turn.entries.get(fighter.id)
    return bool(
        fighter.sheet.reaction > fighter.wound_modifier
        or fighter.operator
        or (entry and entry.score > 0)
        or stance.next_initiative
        or stance.kept_initiative
    )


def can_harm(fight: Fight, fighter: Fighter, foe: Fighter) -> bool:
    if not _will_act(fight, fighter):
        return False
    return any(worth > 0 for worth, _ in _options(fight, fighter, foe))


def usual_answer(fighter: Fighter) -> str:
    return "half pool"


def _pool(fight: Fight, fighter: Fighter, name: pool.Name, limit: int, attacks: int) -> str | None:
    """Share the pool among the attacks. Whoever can resist with it keeps half for that."""
    resists = name == "combat" and not (fighter.npc and fight.rules.npc_soak == "auto")
    spare = pool.left(fighter, name, fight.rules) - fighter.pool_size // 2 * resists
    return str(dice) if (dice := min(limit, -(-spare // attacks))) > 0 else None


def _using(fight: Fight, fighter: Fighter, use: _Use, foe: Fighter) -> Iterator[Command]:
    (weapon, mode), used = use, fighter.stance.budget
    if weapon.name in fighter.dropped:
        yield tactics.act(fighter, "pick up", weapon.name)
    elif weapon.ammo and not fighter.loaded(weapon):
        one_step = weapon.name in fighter.stance.clips_out or fighter.sheet.has_smartgun(weapon)
        if not used.simple or (weapon.clip and one_step and not used.free):
            yield tactics.act(fighter, "reload", weapon.name)
    elif fighter.stance.weapon not in (None, weapon.name) and not weapon.of_the_body:
        yield tactics.act(fighter, "ready weapon", weapon.name)
    elif mode is None and not used.simple:
        limit = melee.attack_rating(fighter, weapon, foe).pool_limit
        dice = _pool(fight, fighter, "combat", limit, 1)
        yield tactics.attack(fighter, foe, weapon=weapon.name, pool=dice)
    elif mode and weapon.name not in used.single_shots and not (mode == "FA" and used.simple):
        rating = shooting.rating_of(fight, fighter, weapon, foe)
        shots = 2 if mode in ("SA", "BF") and not used.simple else 1
        name = pool.for_a_shot(fighter, rating.name, fight.rules)
        yield tactics.attack(
            fighter,
            foe,
            weapon=weapon.name,
            mode=mode,
            rounds=str(_rounds(fighter, weapon, mode)) if mode == "FA" else None,
            pool=_pool(fight, fighter, name, rating.pool_limit, shots),
        )


def moves(fight: Fight, fighter: Fighter, foes: Sequence[Fighter]) -> Iterator[Command]:
    used = fighter.stance.budget
    if budget.spent(used):
        return
    if fighter.stance.prone:
        yield tactics.act(fighter, "stand up")
    if (found := tactics.best(foes, lambda foe: _options(fight, fighter, foe))) is None:
        return
    foe, option = found
    if isinstance(option, _Use):
        yield from _using(fight, fighter, option, foe)
    elif not used.simple:
        left = pool.left(fighter, "magic", fight.rules)
        dice = min(left // 2, fighter.sheet.magic)
        yield tactics.cast(
            fighter, foe, spell=option.name, pool=str(dice), drain_pool=str(left - dice)
        )
