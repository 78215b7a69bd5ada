"""What follows by itself from any step: spells lapse, riggers drop out, and spirits serve."""

from engine.core import effects
from engine.core.commands import Attack, Command, Pass
from engine.core.fighters import SERVICES
from engine.core.game import AnyGame
from engine.core.notes import Did, Then
from engine.core.step import AnyStep
from engine.core.text import plural

__all__ = ["after", "at_rest", "at_the_end"]


def after(step: AnyStep, command: Command) -> None:
    if isinstance(command, Attack):
        _use_a_service(step)
    for vehicle in [fighter for fighter in step.fight.fighters.values() if fighter.operator]:
        rigger = step.fight.operator_of(vehicle)
        if rigger is None or rigger.status != "up" or vehicle.status != "up":
            step.put(vehicle.but(operator=None))
            if rigger and rigger.status == "up":
                step.emit(Did(who=rigger.who, how="is thrown out of {}", other=vehicle.who))
    if step.fight.effects or not (step.automatic or isinstance(command, Attack | Pass)):
        effects.drop_lapsed_spells(step)
        effects.count(step)


def _use_a_service(step: AnyStep) -> None:
    for spirit in map(step.fighter, step.actors):
        if spirit.summoned and not spirit.serving and (owed := spirit.counters.get(SERVICES)):
            step.put(spirit.but(serving=True, counters=spirit.counters | {SERVICES: owed - 1}))
            left = f"{plural(owed - 1, 'service')} left after this fight"
            step.emit(Then(who=spirit.who, how=f"has {left}", veiled="serves its master"))


def at_the_end(game: AnyGame, step: AnyStep) -> None:
    """End all effects and spells with the fight. A drug takes its toll."""
    for effect in (each for each in step.fight.effects if each.crash):
        effects.wear_off(step, effect, game.damage)
    step.fight = step.fight.but(effects=())
    for fighter in step.fight.fighters.values():
        step.put(fighter.with_buffs(()).holding_spells(()))
        if fighter.departs and not fighter.npc:
            step.emit(Did(who=fighter.who, how="returns to where it came from"))


def at_rest(game: AnyGame, step: AnyStep, fighter_id: int) -> None:
    """Between fights, let a resting character's drugs wear off, and their spells end."""
    name = step.fighter(fighter_id).name
    for effect in step.fight.effects:
        if effect.caster == name or (effect.on == fighter_id and effect.crash):
            effects.wear_off(step, effect, game.damage)
