"""The chances of a test, an attack, and each way to meet a hit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import icepool
from icepool import Die

from engine.core.commands import Attack, Cast, Roll, Soak, Summon
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.odds import Chances, Odds, Way, at_least, chance, contest, every_way, named
from engine.core.text import dotted, plural
from engine.systems.sr2 import (
    answers,
    casting,
    melee,
    resistance,
    rolls,
    shooting,
    summoning,
    working,
)
from engine.systems.sr2 import pool as pools
from engine.systems.sr2.damage import Level, clean_miss
from engine.systems.sr2.dice import Term, Test, open_test, success_test, target_number
from engine.systems.sr2.events.rolls import Rolled, Tested
from engine.systems.sr2.state import Decision, Fight, Fighter, Hit, Step

# An outcome is a wound's level, or one of these.
_COUNTERED, _MISS, _NO_DAMAGE = -2, -1, 0
_MOST_TARGETS = 3
_HARMLESS = {_COUNTERED: "Counterblow", _MISS: "Miss", _NO_DAMAGE: "No damage"}


@lru_cache(maxsize=64)
def _one_die(tn: int) -> Die[int]:
    return every_way(lambda dice: success_test(dice, [Term(label="", value=tn)], 1).successes)


def successes(count: int, terms: Sequence[Term]) -> Die[int]:
    return count @ _one_die(target_number(terms))


def _size(test: Test) -> int:
    return len(test.own + test.pool)


def _working(count: int, terms: Sequence[Term]) -> list[str]:
    return [dotted(plural(count, "die", "dice"), working.tn_line(terms))]


def _resisted(fight: Fight, victim: Fighter, hit: Hit, pool: int = 0) -> Die[int]:
    terms = resistance.terms(victim, hit, fight.rules)
    own = resistance.own_dice(victim, hit)[1] + resistance.centering_dice(victim, hit)
    rolled = successes(own, terms)

    def with_pool(from_pool: int) -> Die[int] | int:
        if hit.can_miss and clean_miss(hit.successes, from_pool):
            return _NO_DAMAGE
        return rolled.map(
            lambda n: int(resistance.level_of(victim, hit, n + from_pool, fight.rules) or 0)
        )

    return successes(pool, terms).map(with_pool)


def _outcomes(levels: Die[int]) -> Chances:
    return named(levels, lambda level: _HARMLESS.get(level) or Level(level).word)


def _drops(victim: Fighter, hit: Hit, levels: Die[int]) -> Chances:
    def out(level: int) -> bool:
        return level > 0 and victim.monitor.hurt(Level(level).boxes, hit.code.track).out

    return {"Drop": chance(levels, out)} if victim.status == "up" else {}


def attack(step: Step, attacker: Fighter, target: Fighter, command: Attack) -> list[Odds]:
    if attacker.weapon(command.weapon).melee:
        return [_melee(step, attacker, target, command)]
    found, firing = [], shooting.Firing.read(step, command)
    for aim in shooting.aims_of(command, [target]):
        shot = shooting.prepare(step, attacker, aim, firing)
        found.append(_shot(step, shot, target))
        attacker = shot.shooter
    return found


def _shot(step: Step, shot: shooting.Declared, target: Fighter) -> Odds:
    count = shot.dice + shot.karma + shot.pool_dice
    rolled = successes(count, shot.terms)
    chances = {"A success" if shot.gun.blast_falloff else "Hit": at_least(rolled, 1)}
    outcomes: Chances = {}
    if step.view.knows(target) and not shot.gun.blast_falloff:
        levels: Die[int] = rolled.map(
            lambda n: _resisted(step.fight, target, shot.hit.but(successes=n)) if n else _MISS
        )
        chances |= _drops(target, shot.hit, levels)
        outcomes = _outcomes(levels)
    title = dotted(shot.gun.name, shot.mode, str(shot.hit.code))
    return Odds(title, _working(count, shot.terms), chances, "Successes", rolled, outcomes)


def _melee(step: Step, attacker: Fighter, target: Fighter, command: Attack) -> Odds:
    fight, weapon = step.fight, attacker.weapon(command.weapon)
    melee.attack(step, attacker, [target], command)
    test = next(event for event in step.events if isinstance(event, Tested)).sides[0].test
    rolled, hit = successes(_size(test), test.terms), melee.swing(attacker, weapon, command, 0)
    title, shown = dotted(weapon.name, str(hit.code)), _working(_size(test), test.terms)
    if not step.view.knows(target):
        return Odds(title, shown, {"A success": at_least(rolled, 1)}, "Successes", rolled)
    levels = _exchange(fight, target, hit, rolled)
    chances = {"Hit": at_least(levels, _NO_DAMAGE), **_drops(target, hit, levels)}
    return Odds(title, shown, chances, "Successes", rolled, _outcomes(levels))


def _exchange(
    fight: Fight,
    defender: Fighter,
    hit: Hit,
    attack: Die[int],
    pool: int = 0,
    *,
    full: bool = False,
) -> Die[int]:
    """On full defence the pool goes to resistance, and there is no counterblow."""
    assert hit.weapon is not None
    weapon, own = hit.weapon, melee.defence_dice(defender)
    defence = successes(own + pool * (not full), melee.defence_terms(fight, defender, hit))

    levels: dict[Level, Die[int]] = {}

    def level(won: bool, net: int) -> Die[int] | int:
        if not won:
            return _COUNTERED if net < 0 and not full else _MISS
        blow = melee.blow(hit, weapon, hit.code, net, 0).but(can_miss=full)
        if blow.code.level not in levels:
            levels[blow.code.level] = _resisted(fight, defender, blow, pool * full)
        return levels[blow.code.level]

    met: Die[tuple[bool, int]] = icepool.map(
        lambda a, d: (melee.wins(a, d), a - d), attack, defence
    )
    return met.map(level, star=True)


def roll(step: Step, actor: Fighter | None, command: Roll) -> list[Odds]:
    rolls.roll(step, actor, command)
    event = step.events[-1]
    assert isinstance(event, Rolled | Tested)
    test = event.test if isinstance(event, Rolled) else event.sides[0].test
    count, title = _size(test), command.what.capitalize()
    if not test.terms:
        highest = (
            every_way(lambda dice: open_test(dice, 1).highest).highest(count) if count else None
        )
        return [Odds(title, [f"{plural(count, 'die', 'dice')}, open"], {}, "Highest", highest)]
    rolled = successes(count, test.terms)
    chances = {"A success": at_least(rolled, 1)}
    for other in event.sides[1:] if isinstance(event, Tested) else ():
        if other.who is None or step.view.knows(other.who):
            chances = contest(rolled, successes(_size(other.test), other.test.terms))
    return [Odds(title, _working(count, test.terms), chances, "Successes", rolled)]


def magic(step: Step, caster: Fighter, command: Cast | Summon) -> list[Odds]:
    """Return the odds of a spell against its first few targets or of a summoning, then of drain."""
    fight, found = step.fight, []
    if isinstance(command, Cast):
        hit, drain, targets = casting.spell_and_drain(step, caster, command)
        casting.cast(step, caster, command)
    else:
        summoning.summon(step, caster, command)
        hit, drain, targets = None, summoning.drain_of(caster, command.force), []
    side = next(event for event in step.events if isinstance(event, Tested)).sides[0]
    count, by_area = _size(side.test), {each.who.id: each.terms for each in side.area}
    shown: Sequence[Fighter | None] = targets[:_MOST_TARGETS] or [None]
    for target in shown:
        terms = by_area.get(target.id if target else 0, side.test.terms)
        title = dotted(hit.name if hit else "Conjuring", target is not None and target.name)
        if target and side.against and not step.view.knows(target):
            found.append(
                Odds(title, [f"{plural(count, 'die', 'dice')}, at a TN that only the GM knows"], {})
            )
            continue
        rolled = successes(count, terms)
        odds = Odds(
            title,
            _working(count, terms),
            {"It works": at_least(rolled, 1)},
            "Successes" if hit else "Services",
            rolled,
        )
        found.append(
            _on_a_victim(fight, odds, target, hit)
            if target and hit and hit.kind == "spell"
            else odds
        )
    spare = pools.read(
        command.drain_pool, pools.left(caster, "magic", fight.rules) - len(side.test.pool)
    )
    levels = _resisted(fight, caster, drain, spare)
    chances = {"No drain": 1 - at_least(levels, 1), **_drops(caster, drain, levels)}
    return [*found, Odds(f"Drain {drain.code}", [], chances, outcomes=_outcomes(levels))]


def _on_a_victim(fight: Fight, odds: Odds, victim: Fighter, hit: Hit) -> Odds:
    assert odds.count is not None
    levels: Die[int] = odds.count.map(
        lambda n: _resisted(fight, victim, hit.but(successes=n)) if n else _MISS
    )
    chances = {"Harm": at_least(levels, 1), **_drops(victim, hit, levels)}
    return replace(odds, chances=chances, outcomes=_outcomes(levels))


def ways(fight: Fight, decision: Decision, view: View) -> list[Way]:
    if decision.fighter is None:
        raise RuleError("A blast has no odds until its victims are placed.")
    victim, hit = resistance.victim_of(fight, decision), decision.payload
    most, left = (
        answers.most_pool(fight, victim, hit),
        resistance.available(victim, hit, fight.rules),
    )
    attack: Die[int] = Die([hit.successes])
    # A blow's Power is its dealer's Strength.
    veiled = hit.kind == "melee" and hit.attacker is not None and not view.knows(hit.attacker)

    def outcomes(levels: Die[int]) -> Chances:
        if veiled:
            return named(levels, lambda level: "Hit" if level >= _NO_DAMAGE else _HARMLESS[level])
        return _outcomes(levels)

    def way(pool: int) -> Way:
        if hit.kind == "melee":
            levels = _exchange(fight, victim, hit, attack, pool)
        else:
            shield = resistance.shield(fight, victim) if hit.kind == "spell" else 0
            levels = _resisted(fight, victim, hit, pool + shield)
        label = plural(pool, "pool die", "pool dice") if pool else "No pool"
        return Way(label, Soak(pool=str(pool)), outcomes(levels))

    # A long list is thinned out, to fit one menu.
    found = [way(pool) for pool in (*range(0, most, most // 13 + 1), most)]
    if hit.kind == "melee" and left:
        levels = _exchange(fight, victim, hit, attack, left, full=True)
        found.append(
            Way(f"Full defence, {left} pool", Soak(choice="full defence"), outcomes(levels))
        )
    return found
