"""Healing outright, stabilising, first aid and rest."""

import re

from engine.core import effects
from engine.core.commands import Heal
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import hours_in, number, plural, quote, some_of
from engine.systems.sr4 import budget, dice, modifiers, pools
from engine.systems.sr4.dice import Term
from engine.systems.sr4.events import Rolled, Side, Standing, Stands
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.state import Aid, Fighter, Health, Outcome, Step

THRESHOLD = 2
METHODS: Names[str] = Names("method")
METHODS.add("first aid", "first aid", ["medkit"])
METHODS.add("stabilise", "stabilise", ["stabilize"])
METHODS.add("rest", "rest", ["natural", "sleep"])


def healed(fighter: Fighter, physical: int = 0, stun: int = 0) -> Fighter:
    boxes = fighter.boxes
    after = fighter.with_health(
        physical=max(0, boxes.physical - physical), stun=max(0, boxes.stun - stun)
    )
    return after if after.dying else after.with_health(stable=False, bleeding=0)


def heal(step: Step, patient: Fighter, command: Heal) -> None:
    """A number is Physical boxes unless it says Stun."""
    text, how = (command.amount or "all").lower(), "is healed"
    found = re.fullmatch(r"(all|[+-]?[0-9]+)? ?(p|physical|s|stun)?", text)
    if text == "edge":
        after, how = patient.with_condition(edge_spent=0), "has all their Edge again"
    elif text in ("armor", "armour"):
        after, how = patient.with_condition(armor_ruined=False), "has new armor"
    elif text == "all":
        after = patient.with_health(**dict(Health()))
    elif found:
        every = max(patient.boxes.physical, patient.boxes.stun)
        boxes = every if found[1] in (None, "all") else number(found[1], "`amount`", 1)
        stun = (found[2] or "").startswith("s")
        after = healed(patient, boxes * (not stun), boxes * stun)
    else:
        raise RuleError(
            f"{quote(command.amount)} is not an amount to heal. "
            "Give `3`, `3 stun`, `all`, `edge` or `armor`."
        )
    step.put(after)
    step.emit(Did(who=patient.who, how=how, tone="good"))
    step.emit(Stands(after=Standing.of(after)))


def treat(step: Step, healer: Fighter | None, patient: Fighter, command: Heal) -> None:
    method, patient = METHODS.find(command.method or "rest"), step.fighter(patient.id)
    if patient.status == "dead" or not patient.person or patient.sheet.force:
        raise RuleError(f"That does nothing for {patient.name}. A GM can `/heal` by `amount`.")
    if method == "rest":
        _rest(step, patient, command)
        return
    if healer is None:
        raise RuleError("First aid needs a healer. Name one with `as`.")
    if command.time or (command.amount or "stun").lower() not in ("stun", "physical"):
        raise RuleError("First aid takes no `time`, and as `amount` only `stun` or `physical`.")
    stun = (command.amount or "").lower() == "stun" or not patient.boxes.physical
    aid = Aid(patient=patient.id, stabilise=method == "stabilise", stun=stun)
    _check_needed(patient, aid)
    mods = modifiers.read(command.mods, content=step.fight.content).only("edge")
    healer = budget.pay(step, healer.id)
    terms = [
        *pools.skill(healer, "first aid"),
        *mods.terms,
        *pools.sight(healer, mods.visibility, step.fight.content),
    ]
    rolls = Rolls(step)
    terms += pools.hindrances(step.fight, healer)
    rolls.roll("test", healer, [*terms, *pools.last_die(healer, terms)], edge="edge" in mods.flags)
    give(step, aid, rolls)


def _check_needed(patient: Fighter, aid: Aid) -> None:
    if aid.stabilise:
        if not patient.dying or patient.boxes.stable:
            raise RuleError(f"{patient.name} is {patient.health}, and needs no stabilising.")
    elif not (patient.boxes.stun if aid.stun else patient.boxes.physical):
        raise RuleError(f"{patient.name} has no such damage.")
    elif patient.boxes.tended:
        raise RuleError(f"First aid works once, and {patient.name} has had it for these wounds.")


def give(step: Step, aid: Aid, rolls: Rolls) -> None:
    """Two hits stabilise. First aid heals the hits above two, up to the skill."""
    roll, before = rolls.made["test"], step.fighter(aid.patient)
    healer = step.fighter(roll.by)
    if aid.stabilise:
        after = before.with_health(stable=roll.hits >= THRESHOLD)
        title = "{} stabilises {}" if after.boxes.stable else "{} fails to stabilise {}"
    else:
        boxes = min(max(0, roll.hits - THRESHOLD), healer.sheet.skills.get("first aid", 0))
        after = healed(before, boxes * (not aid.stun), boxes * aid.stun).with_health(tended=True)
        title = f"{{}} gives first aid to {{}}: {'it helps' if boxes else 'no help'}"
    step.put(after)
    side = Side(who=healer.who, roll=roll, needed=THRESHOLD if aid.stabilise else THRESHOLD + 1)
    step.emit(Rolled(title=title, named=(healer.who, before.who), sides=(side,)))
    step.emit(Stands(after=Standing.of(after)))
    rolls.remember(aid, outcome=Outcome(before.id, before.boxes, before.stance.prone, after.boxes))


def _rest(step: Step, patient: Fighter, command: Heal) -> None:
    """Body + Willpower each hour for Stun, and twice Body each day for Physical: a box a hit."""
    if not step.gm and (step.fight.open or patient.owner != step.user):
        raise NotAllowed("A player rests their own character, between fights. Ask a GM.")
    if command.amount or command.actor:
        raise RuleError("Rest takes a `time`, and no `amount` or `as`.")
    if patient.dying and not patient.boxes.stable:
        raise RuleError(f"{patient.name} is dying, and must be stabilised first.")
    hours, mods = (
        hours_in(command.time or "1 hour"),
        modifiers.read(command.mods, content=step.fight.content).only(),
    )
    body, will = patient.sheet.body, patient.sheet.attribute("willpower")
    lines: list[str] = []
    for stun, pool, tests in ((True, body + will, hours), (False, 2 * body, hours // 24)):
        results: list[int] = []
        while len(results) < tests and (patient.boxes.stun if stun else patient.boxes.physical):
            results.append(dice.roll(step.dice, patient.id, [Term("", pool), *mods.terms]).hits)
            patient = healed(patient, results[-1] * (not stun), results[-1] * stun)
        rolled = plural(pool, "die", "dice")
        each = f"Stun, {rolled} an hour" if stun else f"Physical, {rolled} a day"
        hits = "1 hit" if results == [1] else f"{', '.join(map(str, results[:40]))} hits"
        lines += some_of(bool(results) and f"{each}: {hits}")
    step.put(patient := patient.with_health(shocked=False))
    for effect in step.fight.effects:
        if (effect.on, effect.name.lower()) == (patient.id, "electricity"):
            effects.remove(step, effect)
    span = plural(hours // 24, "day") if hours >= 24 else plural(hours, "hour")
    step.emit(Did(who=patient.who, how=f"rests for {span}", secret_lines=tuple(lines), tone="good"))
    step.emit(Stands(after=Standing.of(patient)))
