"""The Damage Resistance Test, and hits that wait for it."""

from engine.core.commands import Soak
from engine.systems.sr2 import modifiers, pool
from engine.systems.sr2.damage import clean_miss, stage
from engine.systems.sr2.dice import LOWEST_TN, Term, success_test
from engine.systems.sr2.events.harm import Harm, Resistance, Resisted
from engine.systems.sr2.skills import wound_terms
from engine.systems.sr2.state import Decision, Fight, Fighter, Hit, Step
from engine.systems.sr2.switches import Rules

_ARMOR_LABELS = {"impact": "Impact armor", "half impact": "half Impact armor"}


def terms(victim: Fighter, hit: Hit, rules: Rules) -> list[Term]:
    """Armor lowers the Power, though never below 2."""
    power, armor = hit.code.power, hit.armor
    rating = armor if isinstance(armor, int) else victim.sheet.armor.against(hit.code, armor)
    found = [Term(label="Power", value=power)]
    if rating:
        found.append(Term(label=_ARMOR_LABELS.get(str(armor), "armor"), value=-rating))
    if power - rating < LOWEST_TN:
        found.append(Term(label="minimum", value=LOWEST_TN - power + rating))
    return found + (wound_terms(victim) if rules.wounded_resistance == "on" else [])


def land(step: Step, victim: Fighter, hit: Hit) -> Resistance | None:
    """Resist at once, unless the victim has a choice to make or an older hit to settle."""
    # An NPC that is asked at all is always asked, or the wait would give its pool away.
    has_choice = victim.pool > 0 or (victim.npc and victim.status == "up")
    if step.fight.waiting_for(victim.id) or (has_choice and not step.answers_at_once(victim)):
        step.ask(victim, hit)
        return None
    return resist(step, victim, hit)


def resist(
    step: Step, victim: Fighter, hit: Hit, pool_dice: int = 0, mods: str | None = None
) -> Resistance:
    victim = pool.spend(victim, pool_dice)
    tn = terms(victim, hit, step.rules) + modifiers.read(mods, kinds=()).numbers
    test = success_test(step.dice, tn, victim.sheet.resistance_dice, pool_dice)
    missed = hit.attacker is not None and clean_miss(hit.successes, test.pool_successes)
    level = None if missed else stage(hit.code.level, hit.successes, test.successes)
    if level:
        victim = victim.with_monitor(victim.monitor.hurt(level.boxes, hit.code.track))
    step.put(victim)
    return Resistance(
        hit=hit, test=test, clean_miss=missed, level=level, after=Harm.of(victim), pool=victim.pool
    )


def victim_of(fight: Fight, decision: Decision) -> Fighter:
    assert decision.fighter is not None, "every decision of this game is a hit"
    return fight.fighters[decision.fighter]


def answer(step: Step, decision: Decision, command: Soak) -> None:
    victim = victim_of(step.fight, decision)
    step.settle(decision)
    pool_dice = pool.read(command.pool, victim.pool)
    result = resist(step, victim, decision.payload, pool_dice, command.mods)
    held = any(d.payload.holds_refresh for d in step.fight.waiting_for(victim.id))
    if decision.payload.holds_refresh and not held:
        pool.restore(step, victim.id)
        result = result.but(pool=step.fighter(victim.id).pool, refreshed=True)
    step.emit(Resisted(resistance=result))
