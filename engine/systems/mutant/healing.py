"""Healing outright, and over days at each level of care."""

import re

from engine.core.commands import Heal
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import hours_in, listing, number, plural, quote, some_of
from engine.systems.mutant.body import PART_SETS, PARTS, Part
from engine.systems.mutant.state import Condition, Fighter, Step
from engine.systems.mutant.wounds import with_damage

QUARTERS_A_DAY = {"on the move": 2, "rest": 4, "medical care": 8, "hospital": 16}
CARE: Names[str] = Names("level of care")
CARE.add("on the move", "on the move", ["moving", "move", "on the run"])
CARE.add("rest", "rest", ["resting", "natural"])
CARE.add("medical care", "medical care", ["care", "medical treatment", "doctor", "first aid"])
CARE.add("hospital", "hospital", ["hospital with drugs", "drugs"])
_SPENT = dict(
    zip(QUARTERS_A_DAY, ("on the move", "resting", "in medical care", "in hospital"), strict=True)
)
_QUALIFIED = ("medical care", "hospital")


def _told(step: Step, before: Fighter, after: Fighter, how: str, *lines: str) -> None:
    changed = (part for part in PARTS if before.bp(part) != after.bp(part))
    parts = (
        f"{p.capitalize()} {before.bp(p)} → {after.bp(p)}/{after.sheet.bp[p]}" for p in changed
    )
    step.put(after)
    said = (*lines, f"{after.name} is {after.health}")
    step.emit(Did(who=after.who, how=how, lines=said, secret_lines=tuple(parts), tone="good"))


def heal(step: Step, patient: Fighter, command: Heal) -> None:
    """A number heals that much in every part, unless it names one."""
    text = (command.amount or "all").lower()
    if text == "everything":
        _told(step, patient, patient.but(condition=Condition()), "is as good as new")
        return
    if text in ("armor", "armour"):
        _told(step, patient, patient.with_condition(wear={}), "has their armor repaired")
        return
    found = re.fullmatch(r"(all|[+-]?[0-9]+)? ?(?:bp)? ?(\D*)", text)
    if not found or (parts := PART_SETS.exact(found[2] or "all")) is None:
        raise RuleError(
            f"{quote(command.amount)} is not an amount to heal. "
            "Give `3`, `3 chest`, `all`, `armor` or `everything`."
        )
    after = patient
    for part in parts:
        taken = after.condition.damage.get(part, 0)
        healed = taken if found[1] in (None, "all") else number(found[1], "`amount`", 1)
        after = with_damage(after, part, max(0, taken - healed))
    _told(step, patient, after, "is healed")


def mended(bp: int, quarters: int, rate: int, days: int) -> int:
    """In quarters of a BP. Below 0 a part heals at half the rate."""
    now, slow = 4 * bp + quarters, rate // 2 * days
    if now + slow <= 0:
        return now + slow
    return 2 * (now + slow) if now < 0 else now + 2 * slow


def treat(step: Step, healer: Fighter | None, patient: Fighter, command: Heal) -> None:
    care = CARE.find(command.method or "rest")
    if not step.gm and (step.fight.open or patient.owner != step.user):
        raise NotAllowed("A player passes days for their own character, between fights. Ask a GM.")
    if command.amount or command.actor:
        raise RuleError("Days of healing take a `method` and a `time`, and no `amount` or `as`.")
    if patient.status == "dead":
        raise RuleError(f"{patient.name} is dead.")
    limbs, qualified = patient.condition.needs_care, care in _QUALIFIED
    hours = hours_in(command.time) if command.time else 0 if limbs and qualified else 24
    if hours % 24 and not (limbs and hours == 1):
        raise RuleError("Healing counts in whole days. Give `time` like `2 days`.")
    after = patient.with_condition(
        needs_care=(), lost=(*patient.condition.lost, *(() if qualified else limbs))
    )
    for part in PARTS:
        after = _days(after, part, QUARTERS_A_DAY[care], hours // 24)
    fate = "is seen to in time" if qualified else "had no care within the hour, and is lost"
    span = plural(hours // 24, "day") if hours >= 24 else plural(hours, "hour") if hours else ""
    how = f"spends {span} {_SPENT[care]}" if span else f"gets {care}"
    _told(step, patient, after, how, *some_of(bool(limbs) and f"The {listing(limbs)} {fate}."))


def _days(fighter: Fighter, part: Part, rate: int, days: int) -> Fighter:
    mending, most = dict(fighter.condition.mending), fighter.sheet.bp[part]
    now = mended(fighter.bp(part), mending.pop(part, 0), rate, days)
    bp, fraction = divmod(min(now, 4 * most), 4)
    fighter = with_damage(fighter, part, most - bp)
    return fighter.with_condition(mending=mending | ({part: fraction} if fraction else {}))
