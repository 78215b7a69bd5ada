"""What a fighter who is up would do next, which decides a card's blue button."""

from engine.core.commands import Act, Attack
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.step import AnyStep, Step
from engine.fight import last_attack, selection

__all__ = ["can_go_on_attacking", "has_attacked", "should_reload"]

_AMMUNITION = ("fired", "ammo")
"""The fields in which the games' conditions count shots, by weapon."""


class _AboutToRoll(Exception):
    """The rules have checked all that they check, since no refusal depends on the dice."""


class _NoDice(Dice):
    def next_attack(self, attacker: int) -> None:
        raise _AboutToRoll


def can_go_on_attacking(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> bool:
    """Tell whether the rules allow the last attack once more, or a first one, on a foe in sight.

    The answer colours a public button, so it takes a gun for full if the table cannot count it.
    """
    if fighter.last_attack is None or (fighter.npc and not has_attacked(fight, fighter)):
        return fight.has_foes(fighter.side, fight.view())  # There is nothing to repeat yet.
    table, step = fight.view(), _within_the_limits(fight)
    if not table.knows(fighter):
        used = (name for name in _AMMUNITION if vars(fighter.condition).get(name))
        if full := {name: dict[str, int]() for name in used}:
            step.put(fighter.with_condition(**full))
    try:
        if last_attack.at_hand(fight, fighter, table):
            command = last_attack.again(game, fight, fighter, table)
        elif foes := fight.foes(fighter.side, table):
            command = Attack(actor=fighter.name, target=foes[0].name)
        else:
            return False
        game.attack(step, selection.actors(game, step, fighter.name), command)
    except RuleError:
        return False
    except _AboutToRoll:
        pass
    return True


def has_attacked(fight: AnyEncounter, fighter: Fighter) -> bool:
    """Tell whether the fighter has made an attack in the turn under way."""
    return fighter.last_attack is not None and fighter.last_attack.number > fight.moment


def should_reload(game: AnyGame, fight: AnyEncounter, fighter: Fighter) -> bool:
    """Tell whether the gun in hand is empty, and there is time to reload it."""
    ammo = game.summary(fighter).get("ammo")
    if not isinstance(ammo, dict) or ammo.get(game.in_hand(fighter)) != 0:
        return False
    try:
        game.act(_within_the_limits(fight), fighter, Act(name="reload"))
    except RuleError:
        return False
    return True


def _within_the_limits(fight: AnyEncounter) -> AnyStep:
    step: AnyStep = Step(fight, _NoDice(FairSource()), 0, gm=True)
    step.overrules = step.watched = False
    return step
