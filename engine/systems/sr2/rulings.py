"""Tests that the GM calls for: surprise and knockdown. And the placing of a blast."""

from collections.abc import Sequence

from engine.core.commands import Act
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import key
from engine.systems.sr2 import grenades, skills
from engine.systems.sr2.damage import Level
from engine.systems.sr2.dice import Term, open_test, success_test
from engine.systems.sr2.events.rolls import Side, Tested
from engine.systems.sr2.state import Fighter, Step


def surprise(step: Step, victims: Sequence[Fighter]) -> set[int]:
    """Who sits the first Combat Turn out. The stealthiest of the others sets the target number."""
    everyone = [fighter for fighter in step.fight.fighters.values() if fighter.status == "up"]
    ids, sides = {f.id for f in victims}, {f.side for f in victims}
    caught = {fighter.id for fighter in everyone if fighter.stance.surprised}
    at_risk = [f for f in everyone if f.id in ids - caught and not f.sheet.never_surprised]
    others = [fighter for fighter in everyone if fighter.id not in ids]
    ambushers = [fighter for fighter in others if fighter.side not in sides] or others
    if not at_risk or not ambushers:
        return caught | {fighter.id for fighter in at_risk}
    ambusher = max(ambushers, key=lambda f: (f.sheet.skills.get("stealth", 0), f.sheet.quickness))
    stealth = open_test(step.dice, skills.of_skill(ambusher.sheet, "stealth").dice)
    told = []
    for victim in at_risk:
        terms = [Term(label="Stealth", value=stealth.highest), *skills.wound_terms(victim)]
        test = success_test(step.dice, terms, victim.sheet.reaction)
        told.append(Side(who=victim.who, test=test, named=True))
        caught |= set() if test.successes else {victim.id}
    _tell_surprise(step, Side(who=ambusher.who, test=stealth, named=True), told)
    return caught


def _tell_surprise(step: Step, ambusher: Side, victims: Sequence[Side]) -> None:
    """Put hidden victims on a card of their own, which the table does not get."""
    title, table = "Surprise: Stealth against Reaction", step.fight.view()
    unseen = tuple(side.who for side in victims if side.who and not table.sees(side.who))
    if seen := [side for side in victims if side.who not in unseen]:
        step.emit(Tested(title=title, sides=(ambusher, *seen)))
    if unseen:
        sides = [side for side in victims if side.who in unseen]
        step.emit(
            Tested(title=title, named=unseen, sides=tuple(sides if seen else [ambusher, *sides]))
        )


def ruling(step: Step, command: Act) -> bool:
    name = key(command.name)
    if name not in ("blast", "knockdown"):
        return False
    if not step.gm:
        raise NotAllowed(f"Only a GM can call for `{name}`.")
    if name == "knockdown":
        if not (who := command.target or command.actor):
            raise RuleError("Name whoever was hit as `target`.")
        for fighter in step.find_all(who):
            knockdown(step, fighter)
    elif waiting := step.fight.waiting_for(None):
        grenades.explode(step, waiting[0], command.target)
    else:
        raise RuleError("No grenade is waiting to go off.")
    return True


def knockdown(step: Step, fighter: Fighter) -> None:
    """More successes than the wound's level keep their feet, and none is prone."""
    if (wound := fighter.stance.last_wound) is None or fighter.status != "up":
        raise RuleError(
            f"{fighter.name} is {fighter.health}, and has no hit to be knocked down by."
        )
    hurt = skills.wound_terms(fighter) if step.rules.wounded_resistance == "on" else []
    test = success_test(
        step.dice, [Term(label="knockdown", value=wound.tn), *hurt], fighter.sheet.body
    )
    stands = test.successes > min(wound.level, Level.SERIOUS)
    prone = fighter.stance.prone or not test.successes
    # The wound has been built on, so Karma can no longer change it.
    step.put(fighter.with_stance(prone=prone, last_wound=None, last_test=step.new_id()))
    result = (
        "stays standing"
        if stands
        else "is pushed back 1 m"
        if test.successes
        else "is knocked prone"
    )
    step.emit(
        Tested(
            title=f"{{}} {result}", named=(fighter.who,), sides=(Side(who=fighter.who, test=test),)
        )
    )
