"""The last attack: keeping it, and making it again."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from engine.core.commands import Attack
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, LastAttack, View
from engine.core.game import AnyGame
from engine.core.step import AnyStep
from engine.core.text import shorten

_KEPT = ("weapon", "mode", "rounds", "times")


def remember(game: AnyGame, step: AnyStep, actors: Sequence[Fighter], command: Attack) -> None:
    fight, targets = step.fight, []
    with suppress(RuleError):
        names = fight.names_in(command.target, step.view) if command.target else []
        targets = [fighter.id for name in names for fighter in fight.find_all(name, step.view)]
    options = {name: str(value) for name in _KEPT if (value := getattr(command, name))}
    number = step.new_id()
    for actor in (step.fighter(each.id) for each in actors):
        last = LastAttack(
            number=number,
            targets=tuple(targets),
            options=options,
            in_hand=game.in_hand(actor),
            squad=command.actor if len(actors) > 1 else None,
            mods=step.for_the_table(command.mods or ""),
        )
        step.put(actor.but(last_attack=last))


def last_targets(fight: AnyEncounter, fighter: Fighter, view: View) -> list[Fighter]:
    """Return the targets of the last attack who still stand."""
    if fighter.last_attack is None:
        return []
    there = map(fight.fighters.get, fighter.last_attack.targets)
    return [target for target in there if target and target.status == "up" and view.sees(target)]


def last_options(game: AnyGame, fighter: Fighter) -> dict[str, str]:
    last = fighter.last_attack
    return dict(last.options) if last and last.in_hand == game.in_hand(fighter) else {}


def left_out(fighter: Fighter) -> str:
    """Name the last attack's modifiers, which the next does not take over."""
    return shorten(fighter.last_attack.mods, 80) if fighter.last_attack else ""


def at_hand(fight: AnyEncounter, fighter: Fighter, view: View) -> list[Fighter]:
    """Return whom one tap attacks: the last targets, or else the only foe."""
    if last := last_targets(fight, fighter, view):
        return last
    standing = list(islice(fight.each_foe(fighter.side, fight.view()), 2))
    return [] if len(standing) > 1 else standing


def again(game: AnyGame, fight: AnyEncounter, fighter: Fighter, view: View) -> Attack:
    if not (targets := at_hand(fight, fighter, view)):
        raise RuleError(f"{fighter.name} has no last target who still stands. Press Attack.")
    options, last = last_options(game, fighter), fighter.last_attack
    if last and len(targets) != len(last.targets) and "," in options.get("rounds", ""):
        raise RuleError("One of those targets is down. Press Attack, and choose anew.")
    return Attack.model_validate(
        {
            **options,
            "target": ", ".join(target.name for target in targets),
            "actor": (last and last.squad) or fighter.name,
        }
    )
