"""`/roll`: a skill, attributes or bare dice; plain, against a threshold, or opposed."""

import re

from engine.core.commands import Roll
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.limits import MAX_DICE, MAX_RATING
from engine.core.names import Names
from engine.core.text import number, plural, quote
from engine.systems.sr4 import dice, drones, modifiers, pools
from engine.systems.sr4.dice import Term
from engine.systems.sr4.events import Rolled, Side, hits
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.sheet import ATTRIBUTE_NAMES, LINKED, SKILL_NAMES, TRAITS
from engine.systems.sr4.state import Fighter, Step, Test, as_now


def rollable(fighter: Fighter) -> list[str]:
    return list(dict.fromkeys((*fighter.sheet.skills, *TRAITS.attributes, *LINKED)))


def _bare(text: str) -> int | None:
    total = Sum.read(text)
    if total and (total.sides != 6 or total.bonus):
        raise RuleError(f"{total} is added up, so it takes no `tn`, `vs`, `pool` or `mods`.")
    found = re.fullmatch(r"([+-]?[0-9]+) ?(?:dice|die|d|d6)?", text.lower())
    return number(found[1], "The number of dice", 1, MAX_DICE) if found else None


def rating(fighter: Fighter, text: str) -> tuple[str, list[Term]]:
    """A skill with its attribute, or any sum such as `body + willpower` or `pistols + logic`."""
    names = Names.of("skill or attribute", ((name, name) for name in rollable(fighter)))
    parts = [
        ATTRIBUTE_NAMES.exact(part) or SKILL_NAMES.exact(part) or names.find(part)
        for part in text.split("+")[:4]
    ]
    attributes = [part for part in parts if part in TRAITS.attributes]
    skills = [part for part in parts if part not in attributes]
    if len(skills) > 1 or (skills and len(attributes) > 1):
        raise RuleError("A test is a skill and one attribute, or attributes alone.")
    name = " + ".join(part.title() for part in parts)
    if skills:
        return name, pools.skill(fighter, skills[0], next(iter(attributes), None))
    return name, [pools.attribute(fighter, each) for each in attributes]


def threshold_of(command: Roll) -> int | None:
    return number(command.tn, "`tn`, the hits needed,", 1, MAX_RATING) if command.tn else None


def roll(step: Step, actor: Fighter | None, command: Roll) -> None:
    mods, edge = (
        modifiers.read(command.mods, content=step.fight.content).only(),
        pools.wants_edge(command.pool),
    )
    if command.tn and command.vs:
        raise RuleError("An opposed test has no threshold. Leave `tn` or `vs` out.")
    threshold = threshold_of(command)
    shoots = SKILL_NAMES.exact(command.what) == "gunnery"
    if actor and not shoots and ATTRIBUTE_NAMES.exact(command.what) != "body":
        actor = step.fight.operator_of(actor) or actor
    if (count := _bare(command.what)) is not None:
        name, terms = plural(count, "die", "dice"), [Term("Dice", count), *mods.terms]
        if mods.visibility:
            raise RuleError("Visibility depends on whose eyes. With bare dice, give a number.")
    elif actor:
        name, terms = rating(actor, command.what)
        if shoots and actor.acts and not actor.person:
            terms = drones.attack(step.fight, actor)
        looks = "Perception" in name
        seen = pools.visibility(step.fight, actor, mods) if looks else mods.visibility
        terms += [
            *mods.terms,
            *pools.sight(actor, seen, step.fight.content),
            *pools.hindrances(step.fight, actor),
        ]
    else:
        raise RuleError(
            f"There is no sheet here to look {quote(command.what)} up in. "
            "Give a number of dice, name a fighter with `as`, or `/init join` first."
        )
    if count is not None and step.gm and not (command.actor or edge):
        actor = None
    rolls = Rolls(step, number=-1 if actor is None else 0)
    if actor:
        step.typed_numbers_of(actor)
        rolls.roll("test", actor, terms, edge=edge)
    elif edge:
        raise RuleError("`pool` spends a fighter's Edge. Name one with `as`.")
    else:
        rolls.made["test"] = dice.roll(step.dice, 0, terms)
    other = _oppose(step, rolls, command.vs, command.what) if command.vs else None
    tell(
        step,
        Test(
            name=name,
            threshold=threshold,
            against=other.who if other else None,
            private=command.private,
        ),
        rolls,
    )


def _oppose(step: Step, rolls: Rolls, text: str, what: str) -> Fighter | None:
    """`vs` is a number of dice, or a fighter and what they roll."""
    if (count := _bare(text)) is not None:
        rolls.made["opposing"] = dice.roll(step.dice.of("opposing"), 0, [Term("Dice", count)])
        return None
    other, skill = step.find_leading(text.split())
    _, terms = rating(other, skill or what)
    rolls.roll("opposing", other, [*terms, *pools.hindrances(step.fight, other)])
    return other


def tell(step: Step, test: Test, rolls: Rolls) -> None:
    own, opposing = rolls.made["test"], rolls.made.get("opposing")
    actor = step.fight.fighters.get(own.by)
    who, result = actor.who if actor else None, hits(own)
    needed = opposing.hits + 1 if opposing else test.threshold or 1
    sides = [Side(who=who, roll=own, label="" if who else "Pool", needed=needed)]
    if opposing:
        against = test.against and as_now(step.fight, test.against)
        net = own.hits - opposing.hits
        result = f"{'wins' if net > 0 else 'loses'} by {abs(net)}" if net else "a tie"
        label = "" if against else "Against"
        sides.append(Side(who=against, roll=opposing, label=label, needed=own.hits + 1))
    elif test.threshold:
        verdict = "success" if own.hits >= test.threshold else "failure"
        result = f"{verdict}, {result} of {test.threshold}"
    name = "dice" if test.name[:1].isdigit() and actor and actor.npc else test.name
    title = f"{{}} rolls {name}: {result}" if who else f"{name}: {result}"
    named = (who,) if who else ()
    step.emit(
        Rolled(user=step.user, private=test.private, title=title, named=named, sides=tuple(sides))
    )
    if actor:
        rolls.remember(test)
