"""How a fighter plays by itself. An option's worth is a rough count of the boxes that it deals."""

from collections.abc import Iterator, Sequence

from engine.core.commands import Command
from engine.kit import tactics
from engine.systems.sr4 import blows, casting, drones, pools
from engine.systems.sr4.dice import size
from engine.systems.sr4.gear import BULLETS, Weapon
from engine.systems.sr4.spells import Spell
from engine.systems.sr4.state import Fight, Fighter

__all__ = ["can_harm", "moves"]

_HITS_A_DIE = 1 / 3
_LUCKY_HIT = 0.3


def _worth(dice: int, defence: int, dv: int, soak: int) -> float:
    if dice < 1:
        return 0
    hits = dice**2 / (dice**2 + (defence + 1) ** 2)
    net = max(1, (dice - defence) * _HITS_A_DIE)
    return hits * max(_LUCKY_HIT, dv + net - soak * _HITS_A_DIE)


def _reaches(fighter: Fighter, weapon: Weapon, foe: Fighter) -> bool:
    """Go by the range of the last shot, where that was given in metres."""
    metres, kind = fighter.stance.ranges.get(foe.id), weapon.weapon_class
    if weapon.melee or not isinstance(metres, int):
        return True
    scale = fighter.sheet.attribute("strength") if kind.by_strength else 1
    return metres <= (weapon.bands[-1] if weapon.bands else kind.bands[-1] * scale)


def _of_a_weapon(fight: Fight, fighter: Fighter, weapon: Weapon, foe: Fighter) -> float:
    empty = bool(weapon.ammo) and not fighter.loaded(weapon)
    if weapon.kind == "grenade" or (empty and not weapon.modes):
        return 0
    own = pools.skill(fighter, weapon.uses) if fighter.person else drones.attack(fight, fighter)
    dice = size((*own, *pools.hindrances(fight, fighter)))
    harm = weapon.harm(fighter.sheet.attribute("strength"))
    immune = 0 if fighter.sheet.force else blows.immunity(foe, harm)
    armor = max(0, foe.armor(harm.faces) + immune + harm.ap)
    stops = (foe.sheet.hardened + immune + harm.ap) if foe.person else armor
    if harm.dv + dice <= stops or (harm.stun and not foe.person):
        return 0
    defence = foe.sheet.attribute("reaction") * (2 if weapon.melee else 1)
    worth = _worth(dice, defence + 1 - _bullets(fighter, weapon), harm.dv, foe.sheet.body + armor)
    ready = tactics.NOT_READY if empty or weapon.name in fighter.dropped else 1
    return worth * ready * _reaches(fighter, weapon, foe)


def _bullets(fighter: Fighter, weapon: Weapon) -> int:
    """Count the bullets that it fires without recoil."""
    most = max((BULLETS[mode] for mode in weapon.modes), default=1)
    return min(most, 1 + weapon.compensation, fighter.loaded(weapon) or most)


def _of_a_spell(fight: Fight, caster: Fighter, spell: Spell, foe: Fighter) -> float:
    """Return what it deals, less its drain. One that could drop its caster is worth nothing."""
    sheet, theirs = caster.sheet, foe.sheet
    able = spell.attack and sheet.magic and "spellcasting" in sheet.skills
    if not able or ((spell.mana or spell.stun) and not foe.person):
        return 0
    drain = casting.drain_value(spell, sheet.magic)
    cost = max(0, drain - size(casting.drain_terms(caster)) * _HITS_A_DIE)
    if caster.boxes.stun + 2 * cost >= sheet.stun_boxes:
        return 0
    dice = size((*pools.skill(caster, "spellcasting"), *pools.hindrances(fight, caster)))
    if spell.attack == "direct":
        against = theirs.attribute("willpower" if spell.mana else "body")
        return _worth(dice, against, sheet.magic, 0) - cost
    soak = theirs.body + foe.armor("impact")
    return _worth(dice, theirs.attribute("reaction"), sheet.magic, soak) - cost


def _options(
    fight: Fight, fighter: Fighter, foe: Fighter
) -> Iterator[tuple[float, Weapon | Spell]]:
    """Rate the spells, and the weapon in use or, if that is of no use, all the others."""
    sheet = fighter.sheet
    yield from ((_of_a_spell(fight, fighter, spell, foe), spell) for spell in sheet.spells)
    for weapon in (each for each in sheet.weapons if each.name == fighter.stance.weapon):
        loaded = not weapon.ammo or fighter.loaded(weapon)
        if loaded and (worth := _of_a_weapon(fight, fighter, weapon, foe)):
            yield worth, weapon
            return
    for weapon in (*sheet.weapons, sheet.bare_hands) if fighter.person else sheet.weapons:
        yield _of_a_weapon(fight, fighter, weapon, foe), weapon


def can_harm(fight: Fight, fighter: Fighter, foe: Fighter) -> bool:
    return any(worth > 0 for worth, _ in _options(fight, fighter, foe))


def moves(fight: Fight, fighter: Fighter, foes: Sequence[Fighter]) -> Iterator[Command]:
    if fighter.stance.acted:
        return
    found = tactics.best(foes, lambda foe: _options(fight, fighter, foe))
    # Standing up takes the whole action, and lying down is bad only in melee.
    if fighter.stance.prone and (not found or any(foe.weapon().melee for foe in foes[:1])):
        yield tactics.act(fighter, "stand up")
    if found is None:
        return
    foe, option = found
    if isinstance(option, Spell):
        yield tactics.cast(fighter, foe, spell=option.name)
    elif option.name in fighter.dropped:
        yield tactics.act(fighter, "pick up", option.name)
    elif option.ammo and not fighter.loaded(option):
        yield tactics.act(fighter, "reload", option.name)
    else:
        rounds = str(_bullets(fighter, option)) if option.modes else None
        yield tactics.attack(fighter, foe, weapon=option.name, rounds=rounds)
