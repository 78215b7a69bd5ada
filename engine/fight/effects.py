"""`/effect`."""

from contextlib import suppress

from engine.core import effects
from engine.core.commands import AddEffect, Damage, RemoveEffect
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter, Effect
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.game import AnyGame
from engine.core.limits import MAX_DICE, MAX_EFFECTS, MAX_NAME
from engine.core.names import Names, key, valid_name
from engine.core.step import AnyStep, Step
from engine.core.text import listing, number, shorten
from engine.fight import moves

_SCENE = ("scene", "thescene", "everyone", "all")


def _places(step: AnyStep, target: str | None) -> list[Fighter | None]:
    if target is None or key(target) in _SCENE:
        return [None]
    return [*moves.targets(step, target)]


def add(game: AnyGame, step: AnyStep, command: AddEffect) -> None:
    if max(len(command.modifier or ""), len(command.damage or "")) > MAX_NAME:
        raise RuleError(f"`modifier` and `damage` take at most {MAX_NAME} characters.")
    effect = Effect(
        name=valid_name(command.name),
        mods=step.for_the_table(command.modifier or ""),
        initiative=number(command.initiative or 0, "`initiative`", -10, min(10, MAX_DICE)),
        damage=command.damage or "",
        turns=None if command.duration is None else number(command.duration, "`duration`", 1),
    )
    # A name that the game knows, such as smoke, is no fighter's.
    known, stock = game.check_effect(effect), False
    with suppress(RuleError):
        stock = not command.modifier and game.read_effect(effect) != effect
    effect = known if stock else known.but(name=step.for_the_table(known.name))
    _check_damage(game, step, effect.damage)
    for fighter in _places(step, command.target):
        effects.add(step, effect.but(on=fighter.id if fighter else None))
    if len(step.fight.effects) > MAX_EFFECTS:
        raise RuleError(f"A fight holds at most {MAX_EFFECTS} effects. `/effect remove` some.")


def _check_damage(game: AnyGame, step: AnyStep, amount: str) -> None:
    """Try the damage on a stand-in now, so that it cannot refuse the end of a round later."""
    if amount:
        trial = Step(step.fight, Dice(FairSource()), step.user, gm=True)
        sheet = game.read_sheet(game.stock[0].name).sheet
        trial.put(victim := game.fighter_type(id=trial.new_id(), name="Anyone", sheet=sheet))
        game.damage(trial, victim, Damage(target="", amount=amount, resist=True))


def remove(game: AnyGame, step: AnyStep, command: RemoveEffect) -> None:
    places = [f.id if f else None for f in _places(step, command.target)]
    there = [e for e in step.fight.effects if command.target is None or e.on in places]
    if not there:
        raise RuleError("There is no effect there to remove.")
    name = Names.of("effect", ((e.name, e.name) for e in there)).find(command.name)
    for effect in (each for each in there if key(each.name) == key(name)):
        step.involve(*([step.fighter(effect.on)] if effect.on else []))
        effects.remove(step, effect)


def lines(fight: AnyEncounter, view: View, on: Fighter | None = None) -> list[str]:
    """List the effects for the tracker, or with `on` for one fighter's status."""
    places: dict[str, list[str]] = {}
    for effect in fight.effects_on(on.id) if on else fight.effects:
        holder = fight.fighters.get(effect.on or 0)
        if holder is None or view.sees(holder):
            about = effects.describe(effect, known=holder is None or view.knows(holder))
            name = shorten(effect.name, 40) + (f" ({about})" if about else "")
            places.setdefault(name, []).append(shorten(holder.name, 40) if holder else "everyone")
    return [f"✨ {name}: {listing(names, most=4)}" for name, names in places.items()][:10]
