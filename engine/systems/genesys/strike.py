"""An attack that has been paid for: the roll, and the hits that it lands."""

from collections.abc import Sequence

from engine.core.text import dotted
from engine.systems.genesys import checks, dice, harm
from engine.systems.genesys.dice import Check, Term
from engine.systems.genesys.events import Attacked
from engine.systems.genesys.gear import Weapon
from engine.systems.genesys.state import Fighter, Hit, Step, Strike

GUIDED_DIFFICULTY = 2


def base_damage(attacker: Fighter, weapon: Weapon) -> int:
    return weapon.damage + (attacker.characteristic("brawn") if weapon.adds_brawn else 0)


def soak_of(target: Fighter, weapon: Weapon) -> int:
    return harm.soak_against(target, harm.pierce_of(weapon))


def stuns(strike: Strike, weapon: Weapon) -> bool:
    return bool(weapon.rating("stun damage") or (strike.stun and weapon.rating("stun setting")))


def resolve(step: Step, attacker_id: int, strike: Strike, check: Check, setting: str) -> None:
    attacker, target = step.fighter(attacker_id), step.fighter(strike.targets[0])
    result, weapon = check.result, strike.weapon
    base = base_damage(attacker, weapon)
    place = len(step.events)
    step.emit(
        Attacked(
            who=attacker.who,
            target=target.who,
            setting=setting,
            check=check,
            damage=base + result.successes if result.passed else None,
            base=base,
            stun=stuns(strike, weapon),
        )
    )
    checks.open_balance(
        step,
        attacker_id,
        check,
        target=target.id,
        strike=strike,
        pool=check.pool,
        successes=result.successes,
        crowd=target.alive,
    )
    if result.passed:
        hit(step, attacker_id, target.id, weapon)
        step.events[place] = step.events[place].but(
            dealt=step.fighter(target.id).harm - target.harm
        )
        before_and_after = (target.condition, step.fighter(target.id).condition)
        step.put(step.fighter(attacker_id).with_balance(harm=before_and_after))


def hit(step: Step, attacker_id: int, target_id: int, weapon: Weapon) -> None:
    """One hit of the attacker's last attack. Each is soaked by itself."""
    attacker = step.fighter(attacker_id)
    balance = attacker.stance.balance
    assert balance is not None
    assert balance.strike is not None
    dealt = harm.land(
        step,
        target_id,
        base_damage(attacker, weapon) + balance.successes,
        soak=soak_of(step.fighter(target_id), weapon),
        as_strain=stuns(balance.strike, weapon),
        source=harm.Source(attacker_id, weapon),
    )
    landed = Hit(target=target_id, weapon=weapon.name, dealt=dealt)
    step.put(step.fighter(attacker_id).with_balance(hits=(*balance.hits, landed)))


def repeat(step: Step, attacker_id: int) -> None:
    balance = step.fighter(attacker_id).stance.balance
    assert balance is not None
    assert balance.strike is not None
    check = dice.roll(step.dice, (), balance.pool)
    setting = dotted(balance.strike.weapon.name, "again, with the same pool")
    resolve(step, attacker_id, balance.strike, check, setting)


def guide(step: Step, attacker_id: int, strike: Strike) -> None:
    rating = strike.weapon.rating("guided")
    terms: Sequence[Term] = (
        *dice.term(f"Guided {rating}", "ability", rating),
        *checks.difficulty(GUIDED_DIFFICULTY),
    )
    setting = dotted(strike.weapon.name, "guided, at the round's end")
    resolve(step, attacker_id, strike, dice.roll(step.dice, terms), setting)
