"""Resisting damage, a spell or drain; and hits that wait for it."""

from engine.kit.sheets import named
from engine.systems.sr2 import modifiers, pool, skills
from engine.systems.sr2.damage import Level, clean_miss, stage
from engine.systems.sr2.dice import LOWEST_TN, Term
from engine.systems.sr2.events.harm import Harm, Resistance
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.skills import Rating, wound_terms
from engine.systems.sr2.state import Decision, Fight, Fighter, Hit, Step, Wound
from engine.systems.sr2.switches import Rules

_ARMOR_LABELS = {
    "impact": "Impact armor",
    "half impact": "half Impact armor",
    "half ballistic": "half armor",
}


def _armor(victim: Fighter, hit: Hit) -> list[Term]:
    """Return all that comes off the Power."""
    sheet, faces = victim.sheet, hit.armor
    if hit.kind in ("spell", "drain"):
        return []
    worn = faces if isinstance(faces, int) else sheet.armor.against(hit.code, faces)
    label = _ARMOR_LABELS.get(str(faces), "armor")
    side = "impact" if "impact" in str(faces) else "ballistic"
    found = [
        (label if isinstance(faces, int) else sheet.label(label, "armor", side), worn),
        *sheet.bonuses("armor", hit.circumstances),
        ("immunity", 2 * sheet.force * hit.gunfire),
        ("Body", sheet.body * sheet.vehicle),
    ]
    return [Term(label=label, value=-rating) for label, rating in found if rating]


def terms(victim: Fighter, hit: Hit, rules: Rules) -> list[Term]:
    """Armor lowers the Power, though never below 2."""
    label = {"spell": "Force", "drain": "drain"}.get(hit.kind, "Power")
    found = [Term(label=label, value=hit.code.power), *_armor(victim, hit)]
    if (short := LOWEST_TN - sum(term.value for term in found)) > 0:
        found.append(Term(label="minimum", value=short))
    return found + (wound_terms(victim) if rules.wounded_resistance == "on" else [])


def _rating(victim: Fighter, hit: Hit) -> Rating:
    sheet = victim.sheet
    if hit.kind == "drain" or (hit.kind == "spell" and hit.mana):
        return skills.of_attribute(sheet, "charisma" if hit.conjured else "willpower")
    if hit.kind == "spell":
        return skills.of_attribute(sheet, "body")
    more = sheet.bonuses("soak dice", hit.circumstances)
    dice = max(0, sheet.resistance_dice + sum(by for _, by in more))
    return Rating("body", dice, 0, because=named((*sheet.sources("body", "soak dice"), *more)))


def own_dice(victim: Fighter, hit: Hit) -> tuple[str, int]:
    rating = _rating(victim, hit)
    return rating.name.title(), rating.dice


def shrugs_off(victim: Fighter, hit: Hit) -> bool:
    """Tell whether a vehicle takes nothing: from Stun, Light damage, or what its armor stops."""
    if not victim.sheet.vehicle:
        return False
    if hit.kind == "spell":
        return hit.mana or hit.code.track == "stun"
    stopped = hit.code.power - hit.burst <= victim.sheet.armor.ballistic
    # A blow's level has been staged up already.
    level = hit.weapon.damage.level if hit.kind == "blow" and hit.weapon else hit.code.level
    return stopped or hit.code.track == "stun" or level == Level.LIGHT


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
    has_choice = available(victim, hit, step.rules) > 0 and not shrugs_off(victim, hit)
    has_choice |= victim.npc and victim.status == "up"
    return bool(step.fight.waiting_for(victim.id)) or (
        has_choice and not step.answers_at_once(victim)
    )


def land(step: Step, victim: Fighter, hit: Hit, tests: Tests) -> Resistance | None:
    hit = tests.note(victim.id, hit)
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
        own, karma = _rating(victim, hit), given.total("karma")
        dice = 0 if shrugs_off(victim, hit) else own.dice
        test = tests.roll(
            role, victim.id, tn, dice, pool_dice + shielded, karma, because=own.because
        )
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
        hull="stops" if shrugs_off(victim, hit) else "lessens" if victim.sheet.vehicle else None,
    )


def centering_dice(victim: Fighter, hit: Hit) -> int:
    return victim.sheet.skills.get("centering", 0) * (hit.kind == "drain")


def level_of(victim: Fighter, hit: Hit, resisted: int, rules: Rules | None = None) -> Level | None:
    """Return what is left of the hit after that many successes against it."""
    if shrugs_off(victim, hit):
        return None
    if hit.kind == "drain" and not hit.conjured and rules and rules.drain_staging == "one":
        return hit.code.level.shifted(-resisted)
    if hit.kind == "spell":
        net = hit.successes - resisted
        return hit.code.level.raised(net // 2) if net >= 0 else None
    armor = victim.sheet.armor
    level = hit.code.level.raised(hit.shreds and not armor.ballistic and not armor.impact)
    level = level.raised(-victim.sheet.vehicle)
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
