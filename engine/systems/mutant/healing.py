"""Healing outright, and over time at each level of care."""

import re

from engine.core.commands import Heal
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import listing, minutes_in, number, plural, quote
from engine.systems.mutant.body import PART_SETS, PARTS, Part
from engine.systems.mutant.state import MINUTES_TO_SAVE_A_LIMB, Condition, Fighter, Step
from engine.systems.mutant.wounds import with_damage

QUARTERS_A_DAY = {
    "on the move": 2,
    "rest": 4,
    "medical care": 8,
    "hospital": 8,
    "hospital with drugs": 16,
}
CARE: Names[str] = Names("level of care")
CARE.add("on the move", "on the move", ["moving", "move", "on the run"])
CARE.add("rest", "rest", ["resting", "natural"])
CARE.add("medical care", "medical care", ["care", "medical treatment", "doctor", "first aid"])
CARE.add("hospital", "hospital", ["hosp"])
CARE.add("hospital with drugs", "hospital with drugs", ["drugs"])
_SPENT = {"on the move": "on the move", "rest": "resting"}
_QUALIFIED = ("medical care", "hospital", "hospital with drugs")
_DAY = 24 * 60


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
    minutes = minutes_in(command.time) if command.time else 0 if limbs and qualified else _DAY
    after = patient
    for part in PARTS:
        after = _mend(after, part, QUARTERS_A_DAY[care], minutes)
    waiting = {limb: patient.condition.untended.get(limb, 0) + minutes for limb in limbs}
    after = _after_waiting(after, {} if qualified else waiting)
    spent = _SPENT.get(care, f"in {care}")
    how = f"spends {_span(minutes)} {spent}" if minutes else f"gets {care}"
    _told(step, patient, after, how, *(f"The {limb} {_fate(after, limb)}." for limb in limbs))


def _mend(fighter: Fighter, part: Part, rate: int, minutes: int) -> Fighter:
    """Heal one part for some minutes, and keep what falls short of a whole BP."""
    coarse, fine = dict(fighter.condition.mending), dict(fighter.condition.mending_fine)
    most = fighter.sheet.bp[part]
    # Counted in 1440ths of a quarter, a minute heals what a day does in quarters.
    carried = coarse.pop(part, 0) * _DAY + fine.pop(part, 0)
    now = mended(fighter.bp(part) * _DAY, carried, rate, minutes)
    bp, fraction = divmod(min(now, 4 * most * _DAY), 4 * _DAY)
    quarters, rest = divmod(fraction, _DAY)
    return with_damage(fighter, part, most - bp).with_condition(
        mending=coarse | ({part: quarters} if quarters else {}),
        mending_fine=fine | ({part: rest} if rest else {}),
    )


def _after_waiting(fighter: Fighter, waited: dict[Part, int]) -> Fighter:
    """Lose each limb that has waited an hour for care. The others go on waiting."""
    waiting = {limb: n for limb, n in waited.items() if n < MINUTES_TO_SAVE_A_LIMB}
    lost = (*fighter.condition.lost, *(limb for limb in waited if limb not in waiting))
    return fighter.with_condition(needs_care=tuple(waiting), untended=waiting, lost=lost)


def _fate(fighter: Fighter, limb: Part) -> str:
    if limb in fighter.condition.lost:
        return "had no care within the hour, and is lost"
    if limb in fighter.condition.needs_care:
        return f"needs care within {plural(fighter.minutes_to_save(limb), 'minute')}, or is lost"
    return "is seen to in time"


def _span(minutes: int) -> str:
    counts = {"day": minutes // _DAY, "hour": minutes % _DAY // 60, "minute": minutes % 60}
    return listing(plural(count, unit) for unit, count in counts.items() if count)
