"""The d20 roll."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.core.content import Table
from engine.core.dice import Dice
from engine.core.encounter import Effect
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.text import items, number


class Term(NamedTuple):
    label: str
    value: int


class Test(Frozen):
    name: str
    terms: tuple[Term, ...]
    face: int

    @property
    def needed(self) -> int:
        return sum(term.value for term in self.terms)

    @property
    def passed(self) -> bool:
        """At or under the skill. A 1 always passes, and a 20 always fails."""
        return self.face == 1 or (self.face != 20 and self.face <= self.needed)


def test(dice: Dice, name: str, rating: int, *modifiers: Term) -> Test:
    terms = (Term(name, rating), *(term for term in modifiers if term.value))
    return Test(name=name, terms=terms, face=dice.of(name).roll(1, 20)[0])


NAMED = Table[str]("modifier", dict)
"""A campaign's own modifiers, each with its number."""


def read_modifiers(
    text: str | None, label: str = "as given", named: Table[str] = NAMED
) -> list[Term]:
    terms = []
    for each in items(text, "mods"):
        value = named.exact(each)
        name = each.lower() if value else label
        terms.append(Term(name, number(value or each, "A modifier", -MAX_RATING, MAX_RATING)))
    return terms


def read_effect(effect: Effect) -> Effect:
    read_modifiers(effect.mods)
    return effect


def of_effects(effects: Iterable[Effect]) -> list[Term]:
    return [term for effect in effects for term in read_modifiers(effect.mods, effect.name)]
