"""Working an exchange out again after Karma has changed one of its tests."""

from collections.abc import Sequence

from engine.core.dice import Dice
from engine.core.events import Feat
from engine.core.limits import MAX_DICE
from engine.systems.sr2 import casting, grenades, healing, melee, pool, resistance, summoning
from engine.systems.sr2.events.harm import Resisted
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.state import Exchange, Fight, Hit, Step

__all__ = ["apply", "can_improve"]

_OUTCOME_ROLES = ("attack", "spell", "first aid", "conjuring")


def apply(step: Step, exchange: Exchange, tests: Tests, old_rolls: Sequence[Feat] = ()) -> None:
    """Take back what the exchange did, and resolve its hits from these tests."""
    waiting = [d for d in step.fight.decisions if d.payload.number == exchange.number]
    for decision in waiting:
        step.settle(decision)
    for i, (before, after) in exchange.monitors.items():
        if before != after:
            fighter = step.fighter(i).with_condition(monitor=before)
            wounded = fighter.harm < step.fighter(i).harm
            step.put(fighter.with_stance(last_wound=None) if wounded else fighter)
    step.rework(exchange.number, old_rolls)
    for victim, hit in exchange.hits:
        tests.shot = hit.shot
        _resolve(step, victim, resistance.with_attacker_now(step.fight, hit), tests)
    for decision in waiting:
        if decision.fighter and decision.payload.holds_refresh:
            pool.refresh(step, decision.fighter)


def can_improve(fight: Fight, exchange: Exchange, fighter_id: int, role: str) -> bool:
    """Say whether any number of further successes on this test could change what came of it."""
    if not exchange.hits or (role == "spell" and all(map(_is_the_gms, exchange.hits))):
        return True  # The successes are the whole result.
    victim, hit = fight.fighters.get(exchange.hits[0][0]), exchange.hits[0][1]
    lone_shot = role == "attack" and len(exchange.hits) == 1 and hit.kind == "shot"
    if lone_shot and victim and victim.sheet.person and victim.status == "up":
        return True  # Enough successes would drop them.
    trial = Step(fight, Dice(_Ones()), 0, gm=True)
    trial.watched = False
    tests, test = Tests(trial, exchange), exchange.tests[f"{fighter_id} {role}"]
    sure = max(test.tn, test.hardest)
    best = test.but(own=(sure,), pool=(sure,) * len(test.pool), bought=test.bought + 4 * MAX_DICE)
    tests.keep(role, fighter_id, best)
    apply(trial, exchange, tests)
    return bool(trial.dice.thrown) or _outcome(trial.fight, exchange) != _outcome(fight, exchange)


def _is_the_gms(struck: tuple[int, Hit]) -> bool:
    """Tell whether it is for the GM to say what a spell's successes do to this."""
    hit = struck[1]
    return hit.kind == "drain" or (hit.kind == "buff" and not hit.buff.changes)


class _Ones:
    """Dice for a trial, in which it matters only whether any are rolled."""

    def face(self, sides: int) -> int:
        return 1


def _outcome(fight: Fight, exchange: Exchange) -> tuple[object, ...]:
    """Return how everyone stands, what lies on them, and the successes of the hits that wait."""
    waiting = (d.payload for d in fight.decisions if d.payload.number == exchange.number)
    monitors = [fight.fighters[i].monitor for i in exchange.last_tests]
    services = [fighter.counters for fighter in fight.fighters.values()]
    return monitors, [hit.successes for hit in waiting], set(fight.effects), services


def _resolve(step: Step, victim_id: int, hit: Hit, tests: Tests) -> None:
    """Resolve one hit, keeping every die that has been rolled for it."""
    rolled = (tests.kept(role, hit.attacker.id) for role in _OUTCOME_ROLES if hit.attacker)
    if attack := next(filter(None, rolled), None):
        hit = hit.but(successes=attack.against(hit.tn) if hit.tn else attack.successes)
    if hit.kind == "grenade":
        grenades.lands(step, hit, tests)
        return
    victim = step.fighter(victim_id)
    if hit.kind == "melee":
        melee.engage(step, victim, hit, tests)
    elif hit.kind == "summon":
        summoning.appear(step, victim, hit, tests)
    elif hit.kind in ("spell", "heal", "buff"):
        casting.strike(step, victim, hit, tests)
    elif hit.kind == "first aid":
        healing.aid(step, victim, hit, tests)
    elif hit.kind == "shot" and not hit.successes:
        tests.hits.append((victim_id, hit))
    elif result := resistance.land(step, victim, hit, tests):
        step.emit(Resisted(resistance=result))
