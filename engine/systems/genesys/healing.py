"""Healing: outright, by Medicine, painkillers and rest, and the check after a fight."""

import re
from contextlib import ExitStack, suppress

from engine.core.commands import Heal
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names, key
from engine.core.notes import Did, Then
from engine.core.text import hours_in, listing, number, plural, quote, some_of
from engine.systems.genesys import budget, checks, manoeuvres, modifiers, story, working
from engine.systems.genesys.dice import Term, term
from engine.systems.genesys.events import Checked, Hurt, RecoveryOffered
from engine.systems.genesys.state import Condition, Fighter, Injury, Step

PAINKILLERS = (5, 4, 3, 2, 1)
WEEK = 7
METHODS: Names[str] = Names("method")
METHODS.add("medicine", "medicine", ["first aid", "medic"])
METHODS.add("painkiller", "painkiller", ["painkillers", "stimpack"])
METHODS.add("rest", "rest", ["sleep", "night"])


def _lessened(patient: Fighter, wounds: int = 0, strain: int = 0) -> Fighter:
    condition = patient.condition
    return patient.with_condition(
        wounds=max(0, condition.wounds - wounds), strain=max(0, condition.strain - strain)
    )


def _without(patient: Fighter, injury: Injury) -> Fighter:
    injuries = list(patient.condition.injuries)
    injuries.remove(injury)
    return patient.with_condition(injuries=tuple(injuries))


def _injury(patient: Fighter, text: str, *, worst: bool = True) -> Injury:
    injuries = patient.condition.injuries
    if not injuries:
        raise RuleError(f"{patient.name} has no critical injury.")
    if key(text) in ("", "crit", "critical", "criticalinjury"):
        return (max if worst else min)(injuries, key=lambda injury: injury.row.up_to)
    return Names.of("critical injury", ((i.name, i) for i in reversed(injuries))).find(text)


def heal(step: Step, patient: Fighter, command: Heal) -> None:
    """Criticals are kept unless they are named. Only `everything` raises the dead."""
    text, condition = (command.amount or "all").lower(), patient.condition
    found = re.fullmatch(r"(all|[+-]?[0-9]+)? ?(wounds?|w|strain|s|stun)?", text)
    if text == "everything":
        after = patient.but(condition=Condition(ammo=condition.ammo, wear=condition.wear))
    elif condition.dead:
        raise RuleError(f"{patient.name} is dead. `amount:everything` brings them back.")
    elif key(text) in ("criticals", "crits", "allcriticals"):
        after = patient.with_condition(injuries=())
    elif found:
        every = found[1] in (None, "all")
        n = max(condition.wounds, condition.strain) if every else number(found[1], "`amount`", 1)
        strain = (found[2] or "").startswith("s")
        if strain and not patient.has_strain:
            raise RuleError(f"A {patient.kind} takes strain as wounds. Heal those instead.")
        after = _lessened(patient, n * (not strain), n * (strain or (every and not found[2])))
    elif condition.injuries or key(text).startswith("crit"):
        after = _without(patient, _injury(patient, text))
    else:
        raise RuleError(
            f"{quote(command.amount)} is not an amount to heal. "
            "Give `3`, `2 strain`, `all`, a critical's name, `criticals` or `everything`."
        )
    step.put(after)
    kept = listing(injury.name for injury in after.condition.injuries)
    lines = some_of(kept and f"Criticals still to heal: {kept}")
    step.emit(Did(who=patient.who, how="is healed", secret_lines=lines, tone="good"))
    step.emit(Hurt.of(after))


def treat(step: Step, healer: Fighter | None, patient: Fighter, command: Heal) -> None:
    method, patient = METHODS.find(command.method or "rest"), step.fighter(patient.id)
    used = {"medicine": ("amount", "mods"), "rest": ("amount", "time"), "painkiller": ()}[method]
    for option in ("amount", "mods", "time"):
        if getattr(command, option) and option not in used:
            raise RuleError(f"`{option}` does not go with {method}. Leave it out.")
    if patient.status == "dead":
        raise RuleError(f"{patient.name} is dead.")
    with suppress(budget.Dropped):
        if method == "rest":
            _rest(step, patient, command)
        elif method == "painkiller":
            own_turn = patient if patient.id in step.turn.active else None
            painkiller(step, healer if command.actor or not step.gm else own_turn, patient)
        elif healer is None:
            raise RuleError("Medicine needs a healer. Name one with `as`.")
        else:
            _medicine(step, step.fighter(healer.id), patient, command)


def medicine_difficulty(patient: Fighter) -> tuple[int, str]:
    wounds, threshold = patient.condition.wounds, patient.threshold
    if wounds > threshold:
        return 3, "over the wound threshold"
    return (
        (2, "over half the wound threshold")
        if 2 * wounds > threshold
        else (1, "up to half the wound threshold")
    )


def _medicine(step: Step, healer: Fighter, patient: Fighter, command: Heal) -> None:
    budget.check_up(healer)
    mods = modifiers.read(command.mods, modifiers.MEDICINE, content=step.fight.content)
    injury = _injury(patient, command.amount) if command.amount else None
    if patient.size > 1:
        raise RuleError("Medicine does not raise fallen minions. A GM can `/heal` by `amount`.")
    if not injury and not patient.condition.wounds:
        raise RuleError(f"{patient.name} has no wounds. For a critical, give `amount:critical`.")
    if (injury or patient.condition).tended:
        rule = f"Medicine has been tried on {injury.name if injury else patient.name} already."
        budget.overrule(step, healer, f"{rule} It works once an encounter.", "tries again")
    base = (injury.row.severity, injury.name) if injury else medicine_difficulty(patient)
    terms: list[Term] = [
        *checks.difficulty(*base),
        *term("on oneself", "difficulty", 2 * (healer.id == patient.id)),
    ]
    if "no kit" in mods.situations:
        terms += modifiers.house_rule("no kit", "no kit", "difficulty", step.fight.content)
    with ExitStack() as stack:
        if step.turn.round:
            stack.enter_context(budget.action(step, healer.id))
        step.put(step.fighter(healer.id).with_stance(aims=0, action_unrolled=True))
        check = checks.make(step, healer.id, ["medicine"], terms, mods)
        other = patient.who if patient.id != healer.id else None
        what = "Medicine on {}" if other else "Medicine"
        step.emit(Checked(who=healer.who, what=what, other=other, check=check))
        result, patient = check.result, step.fighter(patient.id)
        symbols = dict(working.leftovers(result))
        if injury:
            _mend(step, patient, injury, result.passed)
        else:
            strain = min(symbols.get("advantage", 0), patient.condition.strain) * result.passed
            symbols["advantage"] = symbols.get("advantage", 0) - strain
            _restore(step, patient.with_condition(tended=True), max(0, result.successes), strain)
        checks.settle(step, healer.id)
        checks.open_balance(step, healer.id, check, symbols={s: n for s, n in symbols.items() if n})


def _mend(step: Step, patient: Fighter, injury: Injury, passed: bool) -> None:
    after = _without(patient, injury)
    if not passed:
        after = after.with_condition(injuries=(*after.condition.injuries, injury.but(tended=True)))
    step.put(after)
    how = f"'s {injury.name} {'is healed' if passed else 'remains'}"
    step.emit(Then(who=patient.who, how=how))


def _restore(step: Step, patient: Fighter, wounds: int, strain: int) -> None:
    step.put(after := _lessened(patient, wounds, strain))
    wounds = patient.condition.wounds - after.condition.wounds
    strain = patient.condition.strain - after.condition.strain
    healed = listing(
        some_of(wounds > 0 and plural(wounds, "wound"), strain > 0 and f"{strain} strain")
    )
    step.emit(Hurt.of(after, f"Heals {healed or 'nothing'}"))


def painkiller(step: Step, giver: Fighter | None, patient: Fighter) -> None:
    if patient.status == "dead" or patient.size > 1 or not patient.condition.wounds:
        raise RuleError(
            f"A painkiller would do nothing for {patient.name}, who is {patient.health}."
        )
    if giver and step.turn.round and patient.condition.painkillers >= len(PAINKILLERS):
        manoeuvres.refuse_idle(
            step,
            giver,
            f"{patient.name} has had {len(PAINKILLERS)} painkillers, "
            "and another heals nothing until after a night's rest.",
        )
    if giver:
        manoeuvres.pay(step, giver.id)
    patient = step.fighter(patient.id)
    taken = patient.condition.painkillers
    heals = PAINKILLERS[taken] if taken < len(PAINKILLERS) else 0
    step.emit(
        Did(who=patient.who, how=f"takes a painkiller, number {taken + 1} today", tone="good")
    )
    _restore(step, patient.with_condition(painkillers=taken + 1), heals, 0)


def _rest(step: Step, patient: Fighter, command: Heal) -> None:
    """Each night heals 1 wound and all strain; each seventh brings a check against one critical."""
    if not step.gm and (step.fight.open or patient.owner != step.user):
        raise NotAllowed("A player rests their own character, between fights. Ask a GM.")
    if urgent := listing(patient.urgent):
        raise RuleError(f"{patient.name} would not last the night: {urgent} must be healed first.")
    hours = hours_in(command.time or "1 night")
    if hours < 6:
        raise RuleError("Rest counts in nights. Give `time` like `1 night` or `2 weeks`.")
    nights = max(1, hours // 24)
    if command.amount:
        _injury(patient, command.amount)
    step.emit(Did(who=patient.who, how=f"rests for {plural(nights, 'night')}", tone="good"))
    weeks, odd = divmod(patient.condition.nights + nights, WEEK)
    odd = odd if patient.condition.injuries else 0
    patient = patient.with_new_encounter().with_condition(painkillers=0, nights=odd)
    _restore(step, patient, nights, patient.condition.strain)
    wanted = command.amount or ""
    for _ in range(weeks):
        if not (patient := step.fighter(patient.id)).condition.injuries:
            break
        injury = _injury(patient, wanted, worst=False)
        check = checks.make(
            step, patient.id, ["resilience"], checks.difficulty(injury.row.severity, injury.name)
        )
        step.emit(Checked(who=patient.who, what="Resilience after a week", check=check))
        checks.settle(step, patient.id)
        if check.result.passed:
            _mend(step, step.fighter(patient.id), injury, True)
            wanted = ""


def offer_recovery(step: Step) -> None:
    """The fight is over: what lasted only for it lapses, and the strained get their check."""
    strained = False
    for fighter in list(step.fight.fighters.values()):
        story.give_back(step, *story.staked(fighter))
        if not fighter.npc:
            due = fighter.condition.strain > 0 and fighter.status != "dead"
            step.put(fighter.with_new_encounter().with_condition(may_recover=due))
            strained |= due
            if fighter.status != "dead" and (urgent := listing(fighter.urgent)):
                lines = ("Treat it with `/heal`, method `medicine`, amount `critical`.",)
                how = f"needs a medic at once: {urgent}"
                step.emit(Did(who=fighter.who, how=how, lines=lines, tone="harm"))
    if strained:
        step.emit(RecoveryOffered())


def recover(step: Step, fighter: Fighter, skill: str) -> None:
    if not fighter.condition.may_recover:
        raise RuleError(
            f"{fighter.name} has no check to make. It comes once, after a fight that left strain."
        )
    if skill:
        skill = Names.of("skill for this", [(s, s) for s in ("discipline", "cool")]).find(skill)
    pools = {s: checks.skill_term(fighter, s).dice for s in ("discipline", "cool")}
    skill = skill or max(pools, key=lambda s: (sum(pools[s].values()), pools[s]["proficiency"]))
    check = checks.make(step, fighter.id, [skill], checks.difficulty(0))
    step.emit(Checked(who=fighter.who, what=f"{skill.title()} to recover", check=check))
    fighter = step.fighter(fighter.id).with_condition(may_recover=False)
    _restore(step, fighter, 0, max(0, check.result.successes))
    checks.settle(step, fighter.id)
