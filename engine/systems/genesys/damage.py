"""`/damage` and `/soak`: harm from outside an attack."""

import re
from collections.abc import Sequence

from engine.core.commands import Damage, Soak
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.notes import Did, Then
from engine.core.text import counted, items, number, quote, some_of
from engine.systems.genesys import harm
from engine.systems.genesys.state import Fighter, OutsideHarm, Step

_AMOUNT = re.compile(r"(.*?) ?(wounds?|w|damage|strain|s|stun(?: damage)?)?")
_CRITICAL = re.compile(r"crit(?:ical)?(?: injury)? ?([+-][0-9]+)?")


def damage(step: Step, victim: Fighter, command: Damage) -> None:
    text = command.amount.lower()
    if command.armor and command.resist is False:
        raise RuleError("`armor` counts only when the damage is soaked. Leave one of them out.")
    soaked = bool(command.resist or command.armor)
    if found := _CRITICAL.fullmatch(text):
        if soaked or victim.status == "dead":
            raise RuleError("A critical is not soaked, and does nothing to the dead.")
        if victim.kind == "minion" and not victim.alive:
            raise RuleError(f"{victim.name} is {victim.health}, so a critical would do nothing.")
        extra = number(found[1] or 0, "A critical's bonus", -MAX_RATING)
        harm.critical(step, victim.id, "outside an attack", extra=extra)
        if extra and victim.kind == "minion":
            step.emit(Then(who=victim.who, how=f"rolls no injury, so the {extra:+} is not used"))
        return
    found = _AMOUNT.fullmatch(text.replace("\n", " "))
    assert found is not None
    unit = found[2] or "wounds"
    amount, rolled = _amount(step, found[1], command.amount)
    as_strain, soakable = unit.startswith("s"), unit not in ("s", "strain")
    soak = _soak(victim, command.armor) if soaked and soakable else None
    what = "stun damage" if unit.startswith("stun") else "strain" if as_strain else "damage"
    remember = soakable and command.resist is not False and step.fight.open
    notes = some_of(
        soaked and not soakable and "Strain is never soaked.",
        remember and not soaked and "Not soaked. If soak should count, use `/soak`.",
    )
    how, lines = f"takes {amount} {what}", (*rolled, *notes)
    step.emit(Did(who=victim.who, how=how, veiled="takes damage", secret_lines=lines, tone="harm"))
    _land(step, victim, amount, as_strain, soak, remember=remember)


def _amount(step: Step, text: str, typed: str) -> tuple[int, list[str]]:
    if dice := Sum.read(text):
        faces = step.dice.roll(dice.count, dice.sides)
        return max(0, sum(faces) + dice.bonus), [f"{dice}: {' '.join(map(str, faces))}"]
    if re.fullmatch(r"[+-]?[0-9]+", text):
        return number(text, "The amount", 1), []
    raise RuleError(
        f"{quote(typed)} is not an amount of damage. Give wounds (`3`), `4 strain`, "
        "`6 stun` (strain that can be soaked), dice (`1d6`) or `critical`."
    )


def _soak(victim: Fighter, text: str | None) -> int:
    """Their own, changed by `+1` or `pierce 2`; or a plain number in its place."""
    pierce, added = 0, 0
    for entry in items(text, "mods"):
        word, n = counted(entry.lower(), MAX_RATING)
        if re.fullmatch(r"[+-] ?[0-9]+", entry):
            added += number(entry, "A change of soak", -MAX_RATING, MAX_RATING)
        elif re.fullmatch(r"[0-9]+", entry):
            added += number(entry, "Soak", 0, MAX_RATING) - victim.soak
        elif word in ("pierce", "breach") and n > 0:
            pierce += n * (harm.BREACH if word == "breach" else 1)
        else:
            raise RuleError(
                f"{quote(entry)} does not change soak. Try `+1`, `pierce 2` or a total."
            )
    return max(0, harm.soak_against(victim, pierce) + added)


def _land(
    step: Step, victim: Fighter, amount: int, as_strain: bool, soak: int | None, *, remember: bool
) -> None:
    harm.land(step, victim.id, amount, soak=soak, as_strain=as_strain)
    after = step.fighter(victim.id)
    record = OutsideHarm(
        number=step.new_id(),
        amount=amount,
        as_strain=as_strain,
        soak=soak,
        before=victim.condition,
        after=after.condition,
    )
    step.put(after.with_stance(outside_harm=record if remember else None))


def soak_afterwards(step: Step, fighters: Sequence[Fighter], command: Soak) -> bool:
    """Works the newest such harm out again, with soak."""
    harmed = [(f, each) for f in fighters if (each := f.stance.outside_harm)]
    if not (open_ := [(f, each) for f, each in harmed if each.after == f.condition]):
        return False
    victim, record = max(open_, key=lambda pair: pair[1].number)
    soak = _soak(victim, command.mods)
    if record.soak is not None and (not command.mods or soak == record.soak):
        raise RuleError(f"{victim.name} has already soaked that. `mods` can change the soak.")
    if (record.before.injuries, record.before.dead) != (record.after.injuries, record.after.dead):
        raise RuleError("That damage caused a critical. A GM can `/undo` it and give `resist`.")
    step.typed_numbers_of(victim)
    step.put(victim := victim.but(condition=record.before))
    step.emit(Did(who=victim.who, how="soaks the last damage"))
    _land(step, victim, record.amount, record.as_strain, soak, remember=True)
    return True
