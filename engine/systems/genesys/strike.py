"""An attack that has been paid for: the roll, and the hits that it lands."""

from collections.abc import Collection, Sequence

from engine.core.text import dotted
from engine.kit.sheets import named
from engine.systems.genesys import checks, dice, harm, parrying, story, talents
from engine.systems.genesys.dice import Check, Term
from engine.systems.genesys.events import Attacked
from engine.systems.genesys.gear import Weapon
from engine.systems.genesys.state import Fighter, Hit, Parryable, Step, Strike

GUIDED_DIFFICULTY = 2


def base_damage(attacker: Fighter, weapon: Weapon, circumstances: Collection[str] = ()) -> int:
    more = attacker.sheet.bonus("damage", talents.circumstances(weapon, circumstances))
    return max(
        0, weapon.damage + (attacker.characteristic("brawn") if weapon.adds_brawn else 0) + more
    )


def soak_of(target: Fighter, weapon: Weapon) -> int:
    more = target.sheet.bonus("soak", talents.circumstances(weapon, ()))
    return max(0, harm.soak_against(target, harm.pierce_of(weapon) - more))


def stuns(strike: Strike, weapon: Weapon) -> bool:
    return bool(weapon.rating("stun damage") or (strike.stun and weapon.rating("stun setting")))


def resolve(
    step: Step,
    attacker_id: int,
    strike: Strike,
    check: Check,
    setting: str,
    circumstances: tuple[str, ...] = (),
) -> None:
    attacker, target = step.fighter(attacker_id), step.fighter(strike.targets[0])
    result, weapon = check.result, strike.weapon
    base = base_damage(attacker, weapon, circumstances)
    brawn = attacker.sheet.sources("brawn") if weapon.adds_brawn else []
    bonuses = attacker.sheet.bonuses("damage", talents.circumstances(weapon, circumstances))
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
            because=named((*brawn, *bonuses)),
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
        circumstances=circumstances,
    )
    if result.passed:
        hit(step, attacker_id, target.id, weapon)
        parried = any(isinstance(event, parrying.Parried) for event in step.events[place:])
        dealt = step.fighter(target.id).harm - target.harm - parrying.COST * parried
        step.events[place] = step.events[place].but(dealt=dealt)
        before_and_after = (
            None if parried else (target.condition, step.fighter(target.id).condition)
        )
        step.put(step.fighter(attacker_id).with_balance(harm=before_and_after))


def hit(step: Step, attacker_id: int, target_id: int, weapon: Weapon) -> None:
    """One hit of the attacker's last attack. Each is soaked by itself."""
    attacker = step.fighter(attacker_id)
    balance = attacker.stance.balance
    assert balance is not None
    assert balance.strike is not None
    target, points = step.fighter(target_id), story.points(step.fight)
    amount = base_damage(attacker, weapon, balance.circumstances) + balance.successes
    soak, as_strain = soak_of(target, weapon), stuns(balance.strike, weapon)
    talent = parrying.talent_against(target, weapon)
    number = step.begin_test() if talent else 0
    dealt = harm.land(
        step,
        target_id,
        amount,
        soak=soak,
        as_strain=as_strain,
        source=harm.Source(attacker_id, weapon),
        because=target.sheet.bonuses("soak", talents.circumstances(weapon, ())),
    )
    landed = Hit(target=target_id, weapon=weapon.name, dealt=dealt)
    step.put(step.fighter(attacker_id).with_balance(hits=(*balance.hits, landed)))
    if talent:
        parryable = Parryable(
            number=number,
            ordinal=max((each.ordinal for each in target.stance.parryable), default=0) + 1,
            talent=talent,
            attacker=attacker_id,
            balance=balance.number,
            place=len(balance.hits),
            amount=amount,
            soak=soak,
            as_strain=as_strain,
            before=parrying.bearing(target),
            after=step.fighter(target_id).condition,
            points_moved=int(points != story.points(step.fight)),
        )
        parrying.offer(step, target_id, parryable)


def repeat(step: Step, attacker_id: int) -> None:
    balance = step.fighter(attacker_id).stance.balance
    assert balance is not None
    assert balance.strike is not None
    check = dice.roll(step.dice, (), balance.pool)
    setting = dotted(balance.strike.weapon.name, "again, with the same pool")
    resolve(step, attacker_id, balance.strike, check, setting, balance.circumstances)


def guide(step: Step, attacker_id: int, strike: Strike) -> None:
    rating = strike.weapon.rating("guided")
    terms: Sequence[Term] = (
        *dice.term(f"Guided {rating}", "ability", rating),
        *checks.difficulty(GUIDED_DIFFICULTY),
    )
    setting = dotted(strike.weapon.name, "guided, at the round's end")
    resolve(step, attacker_id, strike, dice.roll(step.dice, terms), setting)
