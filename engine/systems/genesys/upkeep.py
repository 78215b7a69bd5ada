"""What happens by itself at the start and end of a turn, and at the end of a round."""

from engine.core import effects
from engine.core.notes import Did
from engine.systems.genesys import damage, harm, strike
from engine.systems.genesys.events import Hurt
from engine.systems.genesys.state import Budget, Fighter, Step


def _put(step: Step, fighter: Fighter) -> None:
    if fighter != step.fighter(fighter.id):
        step.put(fighter)


def start_turn(step: Step, fighter_id: int) -> None:
    fighter = step.fighter(fighter_id)
    fire = fighter.effect("burning")
    fresh = fighter.with_stance(budget=Budget(), action_unrolled=False, has_had_a_turn=True)
    _put(step, fresh.counted_down("turn start", "ticks"))
    if fighter.status == "dead" or (fighter.kind == "minion" and not fighter.alive):
        return
    if fire:
        left = "The fire goes out." if fire.turns == 1 else "The action `put out fire` can end it."
        step.emit(Did(who=fighter.who, how="burns", lines=(left,), tone="harm"))
        harm.land(step, fighter_id, fire.amount, soak=fighter.soak)
    if fighter.has("bleeding") and step.fighter(fighter_id).status != "dead":
        step.emit(Did(who=fighter.who, how="bleeds: 1 wound and 1 strain", tone="harm"))
        if fighter.has_strain:
            bled = step.fighter(fighter_id)
            step.put(bled.with_condition(strain=bled.condition.strain + 1))
        harm.land(step, fighter_id, 1 if fighter.has_strain else 2)


def end_turn(step: Step, fighter_id: int) -> None:
    fighter = step.fighter(fighter_id).counted_down("turns")
    _put(step, fighter.with_stance(parryable=()) if fighter.stance.parryable else fighter)


def end_round(step: Step) -> None:
    """Time also passes for those who had no turn: the fallen burn and bleed."""
    for i in sorted(step.fight.fighters.keys() - {*step.turn.acted, *step.turn.late}):
        if i not in step.turn.begun:
            start_turn(step, i)
        end_turn(step, i)
    effects.end_turn(step, damage.damage)
    for i in list(step.fight.fighters):
        _guided(step, step.fighter(i))
    for i in list(step.fight.fighters):
        fighter = step.fighter(i).counted_down("round")
        if (balance := fighter.stance.balance) and balance.round < step.turn.round:
            fighter = fighter.with_stance(balance=None).but(offer=0)
        _put(step, fighter)
        _mortal_wounds(step, fighter)


def _guided(step: Step, attacker: Fighter) -> None:
    if attacker.stance.guided:
        step.put(attacker.with_stance(guided=()))
    for each in attacker.stance.guided:
        target = step.fight.fighters.get(each.targets[0])
        if target and target.status != "dead":
            strike.guide(step, attacker.id, each)


def _mortal_wounds(step: Step, fighter: Fighter) -> None:
    injuries = fighter.condition.injuries
    if fighter.status == "dead" or not any(injury.rounds_left for injury in injuries):
        return
    injuries = tuple(i.but(rounds_left=i.rounds_left - 1) if i.rounds_left else i for i in injuries)
    dead = any(injury.rounds_left == 0 for injury in injuries)
    step.put(fighter := fighter.with_condition(injuries=injuries, dead=dead))
    if dead:
        step.emit(Did(who=fighter.who, how="dies of a mortal wound", tone="harm"))
        step.emit(Hurt.of(fighter))
    else:
        how = "dies when this round ends, unless the mortal wound is healed"
        step.emit(Did(who=fighter.who, how=how, tone="harm"))
