"""Success Tests and Open Tests."""

from collections.abc import Iterable

from engine.core.dice import Dice
from engine.core.model import Frozen, derived

LOWEST_TN = 2


class Term(Frozen):
    """One part of a target number."""

    label: str
    value: int
    plain_to_see: bool = False
    """It comes from the scene, not from a sheet, so it is shown even for an NPC."""


def target_number(terms: Iterable[Term]) -> int:
    return max(LOWEST_TN, sum([term.value for term in terms]))


class Test(Frozen):
    """Each die's total. An Open Test has no terms."""

    terms: tuple[Term, ...]
    own: tuple[int, ...]
    pool: tuple[int, ...]
    extra: int = 0
    rerolls: int = 0
    bought: int = 0
    saved: bool = False
    """What Karma has paid for: dice among `own`, rerolls, successes, and no disaster."""
    hardest: int = 0
    """An area spell's highest TN, which its sixes go on for. `terms` give its lowest."""
    because: str = ""
    """What traits and effects add to it, for the card."""

    @property
    def tn(self) -> int:
        return target_number(self.terms)

    @derived
    def successes(self) -> int:
        """The Rule of One needs no check: no target number is below 2."""
        return self.against(self.tn)

    def against(self, tn: int) -> int:
        """An area spell reads one roll against each target's number."""
        rolled = len([total for total in self.own + self.pool if total >= tn])
        return rolled + self.bought if rolled else 0

    @property
    def failures(self) -> int:
        return len(self.own + self.pool) - self._count(self.own + self.pool)

    @property
    def pool_successes(self) -> int:
        return self._count(self.pool)

    @property
    def highest(self) -> int:
        return max(self.own + self.pool, default=0)

    @property
    def disaster(self) -> bool:
        return self.highest == 1 and not self.saved

    def _count(self, totals: tuple[int, ...]) -> int:
        tn = self.tn
        return sum(total >= tn for total in totals)


def success_test(
    dice: Dice, terms: Iterable[Term], own: int, pool: int = 0, hardest: int = 0
) -> Test:
    terms = tuple(terms)
    totals = _rule_of_six(dice, own + pool, max(target_number(terms), hardest))
    return Test(terms=terms, own=totals[:own], pool=totals[own:], hardest=hardest)


def open_test(dice: Dice, own: int, pool: int = 0) -> Test:
    totals = _rule_of_six(dice, own + pool, float("inf"))
    return Test(terms=(), own=totals[:own], pool=totals[own:])


def with_karma(dice: Dice, test: Test, use: str, count: int) -> Test:
    """Apply a use of Karma. A reroll keeps every success, and never makes a disaster."""
    enough = max(test.tn, test.hardest) if test.terms else float("inf")
    if use == "reroll":
        new = iter(_rule_of_six(dice, test.failures, enough))
        own, pool = (
            tuple(n if n >= test.tn else next(new) for n in each) for each in (test.own, test.pool)
        )
        return test.but(own=own, pool=pool, rerolls=test.rerolls + 1, saved=not test.disaster)
    if use == "extra die":
        return test.but(own=test.own + _rule_of_six(dice, count, enough), extra=test.extra + count)
    return test.but(bought=test.bought + count) if use == "buy success" else test.but(saved=True)


def _rule_of_six(dice: Dice, count: int, enough: float) -> tuple[int, ...]:
    """A 6 is rolled again and added, wave by wave, until the die has reached `enough`."""
    totals = [0] * count
    rolling = list(range(count))
    while rolling:
        wave = list(zip(rolling, dice.roll(len(rolling), 6), strict=True))
        for die, face in wave:
            totals[die] += face
        rolling = [die for die, face in wave if face == 6 and totals[die] < enough]
    return tuple(totals)
