"""The chances of a check, and of what an attack does."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from icepool import Die, Vector

from engine.core.commands import Attack, Roll
from engine.core.errors import NotAllowed
from engine.core.odds import Chances, Odds, at_least, chance, named
from engine.core.text import plural
from engine.systems.genesys import attack as attacks
from engine.systems.genesys import harm, rolls, strike, working
from engine.systems.genesys.dice import DICE, FACES, Check, Pool, Result, result_of
from engine.systems.genesys.events import Attacked, Checked
from engine.systems.genesys.state import Fighter, Step

_BEFORE_DEFENCE = "Before any defence or Adversary of theirs"
_MOST_FOR_BOTH = 16
"""Two symbols at once take too long to count in a larger pool."""


def _tally(pool: Pool, read: Callable[[Result], Any]) -> Die[Any]:
    """What `read` gives of each face must add up over the pool."""
    total: Die[Any] = Die([read(result_of(pool.automatic))])
    for die in DICE:
        if count := pool.dice.count(die):
            total += count @ Die([read(result_of(face)) for face in FACES[die]])
    return total


@lru_cache(maxsize=32)
def successes(pool: Pool) -> Die[int]:
    return _tally(pool, lambda result: result.successes)


def _passes(net: int) -> bool:
    return Result(net, 0, 0, 0).passed


def _passes_with(pool: Pool, read: Callable[[Result], int]) -> Fraction:
    both = _tally(pool, lambda result: Vector((result.successes, read(result))))
    return chance(both, lambda net: _passes(net[0]) and net[1] > 0)


def chances(pool: Pool, passing: str = "Success") -> Chances:
    advantages = _tally(pool, lambda result: result.advantages)
    found = {
        passing: chance(successes(pool), _passes),
        "Advantage": at_least(advantages, 1),
        "Threat": chance(advantages, lambda net: net < 0),
        "Triumph": at_least(_tally(pool, lambda result: result.triumphs), 1),
        "Despair": at_least(_tally(pool, lambda result: result.despairs), 1),
    }
    if len(pool.dice) <= _MOST_FOR_BOTH:
        found[f"{passing} with advantage"] = _passes_with(pool, lambda result: result.advantages)
        found[f"{passing} with Triumph"] = _passes_with(pool, lambda result: result.triumphs)
    return {name: odds for name, odds in found.items() if odds or name == passing}


def _odds(title: str, check: Check, passing: str, outcomes: Chances) -> Odds:
    shown = working.pool_lines(check, known=True)
    found, count = chances(check.pool, passing), successes(check.pool)
    return Odds(title, shown, found, "Successes", count, outcomes, ("Advantage", "Triumph"))


def attack(step: Step, attacker: Fighter, target: Fighter, command: Attack) -> list[Odds]:
    known = step.view.knows(target)
    if not known:
        bare = {"stated_melee_defence": 0, "stated_ranged_defence": 0, "armor": None}
        step.put(target.but(standing=None, sheet=target.sheet.but(adversary=0, weapons=(), **bare)))
    attacks.attack(step, [attacker], command)
    made = next((event for event in step.events if isinstance(event, Attacked)), None)
    if made is None:
        raise NotAllowed(f"{attacker.name} would drop before making that attack.")
    weapon = attacks.weapons_named(attacker, command.weapon)[0]

    def outcome(net: int) -> str:
        if not _passes(net):
            return "Miss"
        dealt = harm.past_soak(made.base + net, strike.soak_of(target, weapon))
        dealt = harm.after_resolve(target, dealt, made.stun)
        after = harm.suffered(target, dealt, as_strain=made.stun)
        if target.size > 1 and (fallen := target.alive - after.alive):
            return f"{plural(fallen, 'minion')} dropped"
        if after.status != target.status:
            return "Dropped"
        kind = ("strain", "strain") if made.stun and target.has_strain else ("wound", "wounds")
        return plural(dealt, *kind) if dealt else "No damage"

    outcomes = named(successes(made.check.pool), outcome) if known else {}
    odds = _odds(f"{weapon.name} · damage {made.base}", made.check, "Hit", outcomes)
    return [odds if known else replace(odds, working=(*odds.working, _BEFORE_DEFENCE))]


def roll(step: Step, actor: Fighter | None, command: Roll) -> list[Odds]:
    rolls.roll(step, actor, command)
    made = next(event for event in step.events if isinstance(event, Checked))
    if made.other and not step.view.knows(made.other):
        raise NotAllowed(
            f"Those odds rest on {made.other.name}'s skill, which only a GM knows. "
            "Give a difficulty as `tn` instead."
        )
    return [_odds(made.what.replace("{}", "an opponent"), made.check, "Success", {})]
