"""The dice that a skill or an attribute rolls, and what wounds add."""

from collections.abc import Collection
from typing import NamedTuple

from engine.core.errors import RuleError
from engine.core.model import remembered
from engine.core.names import Names
from engine.kit.sheets import named
from engine.systems.sr2.dice import Term
from engine.systems.sr2.gear import Weapon
from engine.systems.sr2.sheet import TRAITS, Sheet
from engine.systems.sr2.state import Fighter

UNTRAINED = Term(label="untrained", value=4)


class Rating(NamedTuple):
    name: str
    dice: int
    pool_limit: int
    terms: tuple[Term, ...] = ()
    because: str = ""
    """The traits and effects that are in its dice."""


def of_skill(sheet: Sheet, skill: str) -> Rating:
    """The untrained roll the linked attribute at +4, and have no rating to add pool dice to."""
    if rating := sheet.skills.get(skill):
        dice = rating + sheet.bonus_dice.get(skill, 0)
        return Rating(skill, dice, rating, because=named(sheet.sources(skill)))
    return of_attribute(sheet, TRAITS.skills[skill])._replace(
        name=skill, pool_limit=0, terms=(UNTRAINED,)
    )


def of_attribute(sheet: Sheet, name: str) -> Rating:
    rating = sheet.attribute(name)
    return Rating(name, rating, rating, because=named(sheet.sources(name, f"{name} alone")))


@remembered
def of_weapon(sheet: Sheet, skill: str) -> Rating:
    """Return the dice for a weapon's skill. Without it a critter has Reaction, a drone Pilot."""
    if skill in sheet.skills or sheet.person:
        return of_skill(sheet, skill)
    if sheet.vehicle:
        return Rating("pilot", sheet.pilot, 0)
    return of_attribute(sheet, "reaction")


def is_magical(attacker: Fighter, weapon: Weapon) -> bool:
    return weapon.magical or bool(attacker.sheet.force) or weapon.name.startswith("Killing Hands")


def in_an_attack(
    rating: Rating, attacker: Fighter, weapon: Weapon, target: Fighter | None, when: Collection[str]
) -> Rating:
    """Add an attack's bonus dice. A mundane weapon meets a spirit with Willpower alone."""
    sheet = attacker.sheet
    if target and target.sheet.force and not is_magical(attacker, weapon):
        will = sheet.pilot if sheet.vehicle and not attacker.operator else sheet.willpower
        return Rating("willpower", will, 0, because="Willpower, against a spirit")
    if not (more := sheet.bonuses("attack", when)):
        return rating
    because = ", ".join(filter(None, (rating.because, named(more))))
    return rating._replace(dice=max(0, rating.dice + sum(by for _, by in more)), because=because)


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
        return of_weapon(sheet, name) if sheet.vehicle and sheet.pilot else of_skill(sheet, name)
    return of_attribute(sheet, name)


def wound_terms(fighter: Fighter) -> list[Term]:
    modifier = fighter.wound_modifier
    return [Term(label="wounds", value=modifier)] if modifier else []
