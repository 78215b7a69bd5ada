"""The chances of a test, and of an attack."""

from fractions import Fraction

import icepool
from icepool import Die, d10, d20

from engine.core.commands import Attack, Roll
from engine.core.odds import Chances, Odds, chance, every_way, total
from engine.core.text import dotted
from engine.systems.mutant import attacks, body, declaring, fields, wounds
from engine.systems.mutant.dice import Term, test
from engine.systems.mutant.events import Rolled
from engine.systems.mutant.state import Fighter, Order, Step

_MOST_DAMAGE = 200
"""Damage dice that can show more than this are not followed to the wound."""


def passes(terms: list[Term]) -> Fraction:
    return every_way(lambda dice: test(dice, "", 0, *terms).passed).probability(True)


def _working(terms: list[Term]) -> list[str]:
    (name, rating), *rest = terms
    parts = [f"{name} {rating}", *(f"{label} {value:+}" for label, value in rest if value)]
    return [f"Needs {sum(term.value for term in terms)} = {', '.join(parts)}"]


def attack(step: Step, attacker: Fighter, target: Fighter, command: Attack) -> list[Odds]:
    """One for each bullet of a volley."""
    *before, order = declaring.ordered(step, attacker, command.but(times=None))
    weapon, found = attacker.weapon(order.weapon), []
    aimed = bool(before) or attacks.is_aiming(attacker)
    for bullet, at in enumerate(order.at, start=1):
        mods = attacks.modifiers(step, attacker, order, at, bullet)
        terms = attacks.skill_terms(
            order, weapon.skill, attacker.sheet.skill(weapon.skill), mods, attacker
        )
        chances = {"On target": (hit := passes(terms))}
        if step.view.knows(target):
            defence = attacks.defence_terms(step, target, weapon, order)
            hit *= 1 - (passes(defence) if defence else 0)
            chances = {"Hit": hit, **chances}
        again = passes(attacks.skill_terms(order, *attacker.sheet.automatic(weapon), mods))
        for more in range(1, attacks.FOLLOW_UPS.get(order.mode, 0) + 1):
            chances[f"{more + 1} {'hits' if 'Hit' in chances else 'on target'}"] = hit * again**more
        outcomes: Chances = {}
        if step.view.knows(target) and weapon.damage.count * weapon.damage.sides <= _MOST_DAMAGE:
            first = _first_hit(step, attacker, target, order, aimed=aimed)
            outcomes = {
                "Miss": 1 - hit,
                **{name: hit * odds for name, odds in first.items() if odds},
            }
        title = dotted(weapon.name, order.mode, str(weapon.damage))
        found.append(Odds(title, _working(terms), chances, outcomes=outcomes))
    return found


def _first_hit(
    step: Step, attacker: Fighter, target: Fighter, order: Order, *, aimed: bool
) -> Chances:
    weapon, bonus = attacker.weapon(order.weapon), int(step.rules.aim_bonus) * aimed
    damage = total(attacks.damage_dice(attacker, weapon, order.at[0])).clip(0, None)
    if order.style == "focus":
        mst = every_way(lambda dice: test(dice, "MST", attacker.sheet.mst).passed)
        damage = icepool.map(attacks.focused, damage, mst)

    def on(part: body.Part) -> Die[int]:
        def harm(taken: int) -> int:
            after = wounds.with_damage(target, part, target.condition.damage.get(part, 0) + taken)
            return 2 if after.status != target.status else int(taken > 0)

        av = target.av(part)
        return icepool.map(lambda n, roll: wounds.past_armor(n, av, roll), damage, d10).map(harm)

    harm: Die[int] = d20.map(lambda face: body.location(face + bonus, melee=weapon.melee)).map(on)
    whose = "First hit: " if order.mode in attacks.FOLLOW_UPS else ""
    names = (f"{whose}{name}".capitalize() for name in ("no damage", "wounded", "dropped"))
    return {name: chance(harm, n.__eq__) for n, name in enumerate(names)}


def roll(step: Step, actor: Fighter | None, command: Roll) -> list[Odds]:
    fields.roll(step, actor, command)
    event = step.events[-1]
    assert isinstance(event, Rolled)
    terms = list(event.test.terms)
    return [Odds(event.test.name, _working(terms), {"Success": passes(terms)})]
