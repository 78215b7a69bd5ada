"""Exact chances. A game works them out with icepool, from the functions that resolve its rolls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from icepool import Die, Outcome

from engine.core.commands import Soak
from engine.core.dice import Dice, Sum

T = TypeVar("T", bound=Outcome[Any])
Chances = Mapping[str, Fraction]


@dataclass(frozen=True)
class Odds:
    """Of one roll, as far as the asker may know them."""

    title: str
    working: Sequence[str]
    chances: Chances
    """The first is the one that matters most."""
    counted: str = ""
    count: Die[int] | None = None
    """How many of what is `counted` the roll may give."""
    outcomes: Chances = field(default_factory=dict)
    """What it does to its target. They exclude each other."""
    leading: Sequence[str] = ()
    """The other `chances` that matter more than the count does."""


class Way(NamedTuple):
    """One way to answer a hit, and what it buys."""

    label: str
    soak: Soak
    outcomes: Chances


class _Unrolled(Exception):
    def __init__(self, sides: int) -> None:
        self.sides = sides


class _Path:
    def __init__(self, faces: Sequence[int], *, ends: bool) -> None:
        self._faces, self._ends = iter(faces), ends

    def face(self, sides: int) -> int:
        if (face := next(self._faces, None)) is None and not self._ends:
            raise _Unrolled(sides)
        return face or 1


def every_way(rule: Callable[[Dice], T], depth: int = 9) -> Die[T]:
    """What a rule gives of one die, by trying every face. Past `depth` throws, it shows a 1."""

    def after(*faces: int) -> Die[T]:
        try:
            return Die([rule(Dice(_Path(faces, ends=len(faces) >= depth)))])
        except _Unrolled as die:
            return Die([after(*faces, face) for face in range(1, die.sides + 1)])

    return after().simplify()


def chance(die: Die[T], wanted: Callable[[T], object]) -> Fraction:
    return Fraction(
        sum(ways for outcome, ways in die.items() if wanted(outcome)), die.denominator()
    )


def at_least(die: Die[int], count: int) -> Fraction:
    return chance(die, lambda outcome: outcome >= count)


def named(die: Die[Any], name: Callable[[Any], str]) -> dict[str, Fraction]:
    """Outcomes of one name are added up."""
    ways: dict[str, int] = {}
    for outcome, count in die.items():
        label = name(outcome)
        ways[label] = ways.get(label, 0) + count
    return {label: Fraction(count, die.denominator()) for label, count in ways.items() if count}


def contest(own: Die[int], other: Die[int]) -> dict[str, Fraction]:
    net = own - other
    return {"Win": at_least(net, 1), "Tie": net.probability(0)}


def total(dice: Sum) -> Die[int]:
    return dice.count @ Die(range(1, dice.sides + 1)) + dice.bonus


def percent(chance: Fraction) -> str:
    """Only what is impossible or certain reads as 0% or 100%."""
    if 0 < chance < Fraction(1, 100):
        return "<1%"
    return ">99%" if Fraction(99, 100) < chance < 1 else f"{round(chance * 100)}%"
