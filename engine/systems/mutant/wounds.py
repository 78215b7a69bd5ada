"""Armor, damage to a body part, and what that does."""

import re
from collections.abc import Sequence

from engine.core.commands import Damage, Soak
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import key
from engine.core.notes import Did
from engine.core.text import number, plural, quote
from engine.systems.mutant import body
from engine.systems.mutant.body import ARMS, LEGS, VITAL, Part
from engine.systems.mutant.events import Blow, Wounded
from engine.systems.mutant.state import Fighter, OutsideHarm, Step


def absorbed(av: int, roll: int) -> int:
    """A d10 at or under the AV stops the difference, and one more."""
    return max(0, av - roll + 1)


def past_armor(damage: int, av: int, roll: int) -> int:
    return max(0, damage - absorbed(av, roll))


def land(
    step: Step, victim_id: int, blow: Blow, *, av: int | None, by: Fighter | None = None
) -> None:
    """`av` is None for damage that meets no armor."""
    before = after = step.fighter(victim_id)
    part, taken = blow.part, blow.damage
    if av:
        [roll] = step.dice.of("armor").roll(1, 10)
        taken = past_armor(blow.damage, av, roll)
        blow = blow.but(av=av, armor=roll)
        if before.av(part) and (step.rules.armor_wear == "hit" or roll <= av):
            wear = before.condition.wear
            after = after.with_condition(wear=wear | {part: wear.get(part, 0) + 1})
    step.put(after := with_damage(after, part, after.condition.damage.get(part, 0) + taken))
    step.emit(
        Wounded(
            who=after.who,
            blow=blow.but(taken=taken),
            bp=(after.bp(part), after.sheet.bp[part]),
            effects=effects(before, after, part),
            by=by.who if by else None,
        )
    )


def with_damage(fighter: Fighter, part: Part, total: int) -> Fighter:
    """A limb that has taken twice its BP needs care within the hour."""
    condition, limit = fighter.condition, 2 * fighter.sheet.bp[part]
    damage = {p: n for p, n in (condition.damage | {part: total}).items() if n}
    needs_care = [each for each in condition.needs_care if each != part or total >= limit]
    untended = {limb: n for limb, n in condition.untended.items() if limb in needs_care}
    worse = total > condition.damage.get(part, 0)
    if part not in (*VITAL, *condition.lost, *needs_care) and total >= limit and worse:
        needs_care.append(part)
    return fighter.with_condition(damage=damage, needs_care=tuple(needs_care), untended=untended)


def effects(before: Fighter, after: Fighter, part: Part) -> tuple[str, ...]:
    """What has newly come of it. Each follows the fighter's name."""
    if after.status != before.status:
        return (" is dead" if after.status == "dead" else " passes out",)
    found = []
    was, now = (min(2, max(0, fighter.bp(part))) for fighter in (before, after))
    if now != was and now < 2 and after.status == "up":
        if part in ARMS:
            found.append(f"'s {part} " + ("is at -5" if now else "is useless"))
        elif part in LEGS:
            found.append(f" moves at {'half' if now else 'a quarter'} speed")
        else:
            found.append(" loses an action")
    if part in after.condition.needs_care and part not in before.condition.needs_care:
        found.append(f"'s {part} needs care within the hour, or is lost")
    return tuple(found)


def roll_location(step: Step, *, melee: bool, bonus: int = 0) -> tuple[Part, tuple[int, int]]:
    [face] = step.dice.of("location").roll(1, 20)
    return body.location(face + bonus, melee=melee), (face, bonus)


def damage(step: Step, victim: Fighter, command: Damage) -> None:
    if command.armor and command.resist is False:
        raise RuleError("`armor` counts only when the damage is resisted. Leave one of them out.")
    amount, where = command.amount.lower(), command.location
    if not where and (named := re.fullmatch(r"(\S+) (?:to )?(?:the )?(\D+)", amount)):
        if named[2] not in ("bp", "damage"):
            where = named[2]
        amount = named[1]
    dice = Sum.read(amount)
    if not dice and not re.fullmatch(r"[+-]?[0-9]+", amount):
        raise RuleError(f"{quote(command.amount)} is not an amount of damage. Give `3` or `1d6`.")
    location = None
    if key(where or "missile") in ("missile", "random", "roll", "melee", "close", "closecombat"):
        part, location = roll_location(step, melee=key(where or "").startswith(("mel", "clo")))
    else:
        part = body.PART_NAMES.find(where or "")
    faces = step.dice.roll(dice.count, dice.sides) if dice else ()
    total = max(0, sum(faces) + dice.bonus) if dice else number(amount, "The amount", 1)
    av = None
    if command.resist or command.armor:
        av = number(command.armor, "`armor`", 0, MAX_RATING) if command.armor else victim.av(part)
    later = av is None and command.resist is None and victim.av(part) > 0 and step.fight.open
    hint = ("No armor was rolled. If it should count, use `/soak`.",) if later else ()
    verb, veiled = ("is hit for", "is hit") if av else ("takes", "takes damage")
    how = f"{verb} {plural(total, 'point')} of damage"
    step.emit(Did(who=victim.who, how=how, veiled=veiled, secret_lines=hint, tone="harm"))
    land(
        step,
        victim.id,
        Blow(part=part, location=location, dice=dice, faces=faces, damage=total),
        av=av,
    )
    after = step.fighter(victim.id)
    record = OutsideHarm(
        number=step.new_id(),
        part=part,
        amount=total,
        before=victim.condition,
        after=after.condition,
    )
    step.put(after.with_stance(outside_harm=record if later else None))


def soak_afterwards(step: Step, fighters: Sequence[Fighter], command: Soak) -> bool:
    harmed = [
        (f, each) for f in fighters if (each := f.stance.outside_harm) and each.after == f.condition
    ]
    if not harmed:
        return False
    victim, record = max(harmed, key=lambda pair: pair[1].number)
    step.put(victim := victim.but(condition=record.before).with_stance(outside_harm=None))
    step.emit(Did(who=victim.who, how="rolls armor against the last damage"))
    land(step, victim.id, Blow(part=record.part, damage=record.amount), av=victim.av(record.part))
    return True
