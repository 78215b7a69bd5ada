"""The dice that a skill or an attribute rolls, and what wounds add."""

from typing import NamedTuple

from engine.core.errors import RuleError
from engine.core.names import Names
from engine.systems.sr2.dice import Term
from engine.systems.sr2.sheet import TRAITS, Sheet
from engine.systems.sr2.state import Fighter

UNTRAINED = Term(label="untrained", value=4)


class Rating(NamedTuple):
    name: str
    dice: int
    pool_limit: int
    terms: tuple[Term, ...] = ()


def of_skill(sheet: Sheet, skill: str) -> Rating:
    """The untrained roll the linked attribute at +4, and have no rating to add pool dice to."""
    if rating := sheet.skills.get(skill):
        return Rating(skill, rating + sheet.bonus_dice.get(skill, 0), rating)
    return Rating(skill, sheet.attribute(TRAITS.skills[skill]), 0, (UNTRAINED,))


def rollable(sheet: Sheet) -> list[str]:
    return list(dict.fromkeys([*sheet.skills, *TRAITS.attributes, "reaction", *TRAITS.skills]))


def find(sheet: Sheet, typed: str) -> Rating:
    names: Names[str] = Names("skill or attribute")
    for name in rollable(sheet):
        names.add(name, name, TRAITS.attributes.get(name, ()))
    names.add("intelligence", "intelligence", ["perception"])
    try:
        name = names.find(typed)
    except RuleError as error:
        raise RuleError(f"{error} Or give a number of dice.") from None
    if name in sheet.skills or name in TRAITS.skills:
        return of_skill(sheet, name)
    return Rating(name, sheet.attribute(name), sheet.attribute(name))


def wound_terms(fighter: Fighter) -> list[Term]:
    modifier = fighter.monitor.modifier
    return [Term(label="wounds", value=modifier)] if modifier else []
