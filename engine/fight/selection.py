"""Whom a command means, and whether its giver may act for them."""

from collections.abc import Sequence

from engine.core.commands import Command
from engine.core.encounter import AnyEncounter
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter, View
from engine.core.game import AnyGame
from engine.core.names import key
from engine.core.step import AnyStep
from engine.core.text import listing

TURN_PASSED = "That turn has already passed. The tracker shows who is up: `/init show`."


NO_FIGHT = "There is no fight in this channel. A GM opens one with `/init start`."


def check_options(game: AnyGame, system: str, command: Command) -> None:
    """Refuse an option that the game has no use for."""
    for option in command.game_options:
        used = option in game.options.get(command.slash, ())
        if getattr(command, option) is not None and not used:
            raise RuleError(
                f"{game.presets[system].title} has no use for `{option}`. Leave it out."
            )


def check_control(step: AnyStep, fighters: Sequence[Fighter], what: str = "act for") -> None:
    for fighter in fighters:
        if not step.gm and fighter.owner != step.user:
            who = "a GM" if fighter.npc else "their player or a GM"
            raise NotAllowed(f"Only {who} can {what} {step.view.name(fighter)}.")


def default_actor(game: AnyGame, fight: AnyEncounter, view: View) -> Fighter | None:
    """Return whoever is up for a GM, and otherwise the caller's own, preferring one who is up."""
    own = fight.owned_by(view.user) if view.user else []
    if len(own) > 1:
        up = game.up(fight)
        own.sort(key=lambda fighter: (fighter != game.current(fight), fighter not in up))
    return (game.current(fight) if view.gm else None) or next(iter(own), None)


def party(step: AnyStep, name: str) -> list[Fighter] | None:
    """Return the living player characters if the name is `party` and no fighter has it."""
    if key(name) != "party" or step.fight.exactly(name, step.view):
        return None
    if found := [f for f in step.fight.visible(step.view) if not f.npc and f.status != "dead"]:
        return found
    raise RuleError("No player character is here. Name a fighter instead of `party`.")


def actors(game: AnyGame, step: AnyStep, name: str | None) -> list[Fighter]:
    """Return whom `as` means: one fighter, or a group's standing members."""
    if name:
        named = party(step, name) or _squad(step, name) or step.find_all(name)
        step.involve(*named)
        check_control(step, named)
        return [fighter for fighter in named if fighter.status == "up"] or named[:1]
    if fighter := default_actor(game, step.fight, step.view):
        step.involve(fighter)
        return [fighter]
    if step.gm and game.round(step.fight) and (npcs := _standing_npcs(game, step)):
        raise RuleError(f"Who acts? Name them with `as`: {listing((f.name for f in npcs), 'or')}.")
    if step.gm and not step.fight.open:
        raise RuleError("Who acts? Name a character with `as`, or `party` for them all.")
    if step.gm:
        raise RuleError("Nobody is up. Name a fighter with `as`, or use `/init roll`.")
    raise RuleError("You have no fighter here. Enter with `/init join`.")


def _squad(step: AnyStep, name: str) -> list[Fighter]:
    """Return the fighters of this name, keeping to those added as a group if any were."""
    family = step.fight.family(name, step.view)
    return [fighter for fighter in family if fighter.group] or family


def acting(game: AnyGame, step: AnyStep) -> str:
    """Return the `as` that a tap stands for: the caller's fighter, or for a GM whoever is up."""
    up = [fighter for fighter in game.up(step.fight) if fighter.status == "up"]
    npcs = sorted(_standing_npcs(game, step), key=lambda fighter: fighter.hidden)
    first = (game.current(step.fight) or next(iter(npcs), None)) if step.gm else None
    if first is None:
        return actors(game, step, None)[0].name
    together = sum(fighter.group == first.group for fighter in up) > 1
    return first.group if first.group and together else first.name


def _standing_npcs(game: AnyGame, step: AnyStep) -> list[Fighter]:
    """Return the NPCs whose turn it is, or else all conscious NPCs."""
    standing = [f for f in step.fight.fighters.values() if f.npc and f.status == "up"]
    return [fighter for fighter in game.up(step.fight) if fighter.npc] or standing
