"""Resisting damage, a spell or drain; and hits that wait for it."""

from engine.systems.sr2 import modifiers, pool
from engine.systems.sr2.damage import Level, clean_miss, stage
from engine.systems.sr2.dice import LOWEST_TN, Term
from engine.systems.sr2.events.harm import Harm, Resistance
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.skills import wound_terms
from engine.systems.sr2.state import Decision, Fight, Fighter, Hit, Step, Wound
from engine.systems.sr2.switches import Rules

_ARMOR_LABELS = {
    "impact": "Impact armor",
    "half impact": "half Impact armor",
    "half ballistic": "half armor",
}


def terms(victim: Fighter, hit: Hit, rules: Rules) -> list[Term]:
    """Armor lowers the Power, though never below 2."""
    power, armor = hit.code.power, hit.armor
    rating = armor if isinstance(armor, int) else victim.sheet.armor.against(hit.code, armor)
    found = [Term(label={"spell": "Force", "drain": "drain"}.get(hit.kind, "Power"), value=power)]
    if rating:
        found.append(Term(label=_ARMOR_LABELS.get(str(armor), "armor"), value=-rating))
    if power - rating < LOWEST_TN:
        found.append(Term(label="minimum", value=LOWEST_TN - power + rating))
    return found + (wound_terms(victim) if rules.wounded_resistance == "on" else [])


def own_dice(victim: Fighter, hit: Hit) -> tuple[str, int]:
    if hit.kind == "drain" or (hit.kind == "spell" and hit.mana):
        return "Willpower", victim.sheet.willpower
    return "Body", victim.sheet.body if hit.kind == "spell" else victim.sheet.resistance_dice


def pools_for(hit: Hit, rules: Rules) -> tuple[pool.Name, ...]:
    """What the victim may add dice from, in the order in which it is drawn on."""
    if hit.kind == "spell" and rules.magic_pool == "magic":
        return ("magic", "combat")
    return ("magic",) if hit.kind in ("spell", "drain") else ("combat",)


def available(victim: Fighter, hit: Hit, rules: Rules) -> int:
    return sum(pool.left(victim, name, rules) for name in pools_for(hit, rules))


def must_wait(step: Step, victim: Fighter, hit: Hit) -> bool:
    """For a choice to make, or an older hit to settle."""
    # An NPC that is asked at all is always asked, or the wait would give its pool away.
    has_choice = available(victim, hit, step.rules) > 0 or (victim.npc and victim.status == "up")
    return bool(step.fight.waiting_for(victim.id)) or (
        has_choice and not step.answers_at_once(victim)
    )


def land(step: Step, victim: Fighter, hit: Hit, tests: Tests) -> Resistance | None:
    tests.hits.append((victim.id, hit := hit.but(number=tests.number)))
    if not tests.kept(role_of(hit), victim.id) and must_wait(step, victim, hit):
        step.ask(victim, hit)
        return None
    return resist(step, victim, hit, tests)


def role_of(hit: Hit) -> str:
    return "drain" if hit.kind == "drain" else "resistance"


def resist(
    step: Step, victim: Fighter, hit: Hit, tests: Tests, pool_dice: int = 0, mods: str | None = None
) -> Resistance:
    given, role = modifiers.typed_in(step, mods, modifiers.ONLY_KARMA), role_of(hit)
    tn = terms(victim, hit, step.rules) + given.numbers
    if not (test := tests.kept(role, victim.id)):
        step.put(pool.draw(victim, pools_for(hit, step.rules), pool_dice, step.rules))
        shielded = _spell_defence(step, victim) if hit.kind == "spell" else 0
        own = own_dice(victim, hit)[1]
        test = tests.roll(role, victim.id, tn, own, pool_dice + shielded, given.total("karma"))
    centering = centering_dice(victim, hit)
    centered = tests.roll("centering", victim.id, tn, centering) if centering else None
    missed = hit.can_miss and clean_miss(hit.successes, test.pool_successes)
    resisted = test.successes + (centered.successes if centered else 0)
    level = None if missed else level_of(victim, hit, resisted, step.rules)
    if level:
        victim = step.fighter(victim.id)
        victim = tests.change(victim.id, victim.monitor.hurt(level.boxes, hit.code.track))
        step.put(victim.with_stance(last_wound=Wound(level, hit.knockdown or hit.code.power // 2)))
    victim = step.fighter(victim.id)
    return Resistance(
        hit=hit,
        test=test,
        centering=centered,
        clean_miss=missed,
        level=level,
        after=Harm.of(victim),
        pool=available(victim, hit, step.rules),
    )


def centering_dice(victim: Fighter, hit: Hit) -> int:
    return victim.sheet.skills.get("centering", 0) * (hit.kind == "drain")


def level_of(victim: Fighter, hit: Hit, resisted: int, rules: Rules | None = None) -> Level | None:
    """Return what is left of the hit after that many successes against it."""
    if hit.kind == "drain" and rules and rules.drain_staging == "one":
        return hit.code.level.shifted(-resisted)
    if hit.kind == "spell":
        net = hit.successes - resisted
        return hit.code.level.raised(net // 2) if net >= 0 else None
    armor = victim.sheet.armor
    level = hit.code.level.raised(hit.shreds and not armor.ballistic and not armor.impact)
    # A melee blow was staged up when it was won, so Body alone stages it down.
    return stage(level, 0 if hit.kind == "blow" else hit.successes, resisted)


def _guards(fight: Fight, victim: Fighter) -> list[Fighter]:
    friends = (f for f in fight.fighters.values() if f.side == victim.side and f.status == "up")
    return [friend for friend in friends if friend.stance.spell_defence]


def shield(fight: Fight, victim: Fighter) -> int:
    return sum(guard.stance.spell_defence for guard in _guards(fight, victim))


def _spell_defence(step: Step, victim: Fighter) -> int:
    """The dice that friendly magicians have set aside go to the first friend who needs them."""
    dice = shield(step.fight, victim)
    for guard in _guards(step.fight, victim):
        step.put(guard.with_stance(spell_defence=0))
    return dice


def with_attacker_now(fight: Fight, hit: Hit) -> Hit:
    """Follow an attacker who has been hidden, revealed or renamed since the hit was made."""
    attacker = fight.fighters.get(hit.attacker.id) if hit.attacker else None
    return hit.but(attacker=attacker.who) if attacker else hit


def victim_of(fight: Fight, decision: Decision) -> Fighter:
    assert decision.fighter is not None, "only a blast waits for no fighter"
    return fight.fighters[decision.fighter]
