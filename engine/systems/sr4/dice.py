"""Hits, glitches, and what Edge does to a roll."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from engine.core.dice import Dice
from engine.core.model import Frozen

EdgeUse = Literal["before", "dice", "reroll", "glitch"]


class Term(NamedTuple):
    """One part of a pool."""

    label: str
    dice: int
    plain_to_see: bool = False
    """It comes from the scene, not from a sheet, so it is shown even for an NPC."""


def size(terms: Iterable[Term]) -> int:
    return max(0, sum([term.dice for term in terms]))


def is_glitch(ones: int, dice: int) -> bool:
    return ones > 0 and 2 * ones >= dice


class Roll(Frozen):
    by: int
    terms: tuple[Term, ...]
    faces: tuple[int, ...]
    again: tuple[int, ...] = ()
    """What the sixes gave when Edge let them roll again."""
    edge: EdgeUse | None = None
    steady: bool = False
    """It was no glitch before Edge was spent on it, so it is none afterwards."""
    waived: int = 0
    """Hits from Edge that do not count, because they would leave the spender worse off."""

    @property
    def hits(self) -> int:
        faces = self.faces + self.again
        return faces.count(5) + faces.count(6) - self.waived

    @property
    def glitch(self) -> bool:
        spared = self.steady or self.edge == "glitch"
        return not spared and is_glitch(self.faces.count(1), len(self.faces))

    @property
    def critical(self) -> bool:
        return self.glitch and not self.hits


def _sixes_again(dice: Dice, wave: tuple[int, ...]) -> tuple[int, ...]:
    more: tuple[int, ...] = ()
    while wave := dice.roll(wave.count(6), 6):
        more += wave
    return more


def roll(dice: Dice, by: int, terms: Iterable[Term], edge: int = 0) -> Roll:
    """Edge before the roll adds its dice, even to a pool of none, and every 6 rolls again."""
    terms = tuple([term for term in terms if term.dice])
    faces = dice.roll(size(terms) + edge, 6)
    if not edge:
        return Roll(by=by, terms=terms, faces=faces)
    return Roll(by=by, terms=terms, faces=faces, again=_sixes_again(dice, faces), edge="before")


def with_edge(dice: Dice, old: Roll, use: EdgeUse, edge: int) -> Roll:
    """Apply Edge after the roll. It never brings a glitch of its own."""
    old = old.but(steady=not old.glitch)
    if use == "reroll":
        kept = tuple(face for face in old.faces if face >= 5)
        return old.but(faces=kept + dice.roll(len(old.faces) - len(kept), 6), edge=use)
    if use == "dice":
        added = dice.roll(edge, 6)
        return old.but(faces=old.faces + added, again=_sixes_again(dice, added), edge=use)
    return old.but(edge=use)
