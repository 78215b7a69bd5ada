"""`/effect`."""

from contextlib import suppress

from engine.core import effects
from engine.core.commands import AddEffect, Damage, RemoveEffect
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter, Effect
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter, View
from engine.core.game import AnyGame
from engine.core.limits import MAX_DICE, MAX_EFFECTS, MAX_LIST, MAX_NAME
from engine.core.names import Names, key, valid_name
from engine.core.step import AnyStep, Step
from engine.core.text import listing, number, shorten
from engine.fight import moves, selection

MOST_MODIFIER = 200
_SCENE = ("scene", "thescene", "everyone", "all")


def _places(game: AnyGame, step: AnyStep, target: str | None) -> list[Fighter | None]:
    """Return whom an effect is for. A player's is for their own fighters, and a GM's for any."""
    everywhere = target is not None and key(target) in _SCENE
    if step.gm and (target is None or everywhere):
        if not step.fight.open:
            raise RuleError("Between fights there is no scene. Name a `target`, or `party`.")
        return [None]
    if everywhere:
        raise NotAllowed("Only a GM can change the effects on the whole scene.")
    fighters = moves.targets(step, target) if target else selection.actors(game, step, None)
    selection.check_control(step, fighters, "change the effects on")
    return [*fighters]


def add(game: AnyGame, step: AnyStep, command: AddEffect) -> None:
    if len(command.modifier or "") > MOST_MODIFIER or len(command.damage or "") > MAX_NAME:
        raise RuleError(
            f"`modifier` takes at most {MOST_MODIFIER} characters, and `damage` at most {MAX_NAME}."
        )
    given = Effect(
        name=valid_name(command.name),
        mods=step.for_the_table(command.modifier or ""),
        initiative=number(command.initiative or 0, "`initiative`", -10, min(10, MAX_DICE)),
        damage=command.damage or "",
        turns=None if command.duration is None else number(command.duration, "`duration`", 1),
        own=not step.gm,
    )
    _check_damage(game, step, given.damage)
    for fighter in _places(game, step, command.target):
        effect = _read(game, step, given, fighter).but(on=fighter.id if fighter else None)
        _check_room(step, effect)
        effects.add(step, effect)
    if len(step.fight.effects) > MAX_EFFECTS:
        raise RuleError(f"A fight holds at most {MAX_EFFECTS} effects. `/effect remove` some.")


def _read(game: AnyGame, step: AnyStep, given: Effect, on: Fighter | None) -> Effect:
    effect = game.with_changes(given, on)
    known = game.check_effect(effect) if effect.mods or not effect.changes else effect
    # A name that the game knows, such as smoke, is no fighter's.
    with suppress(RuleError):
        if not given.mods and game.read_effect(given) != given:
            return known
    return known.but(name=step.for_the_table(known.name))


def _check_room(step: AnyStep, effect: Effect) -> None:
    there = [each for each in step.fight.effects if each.on == effect.on]
    old = next((each for each in there if key(each.name) == key(effect.name)), None)
    if old and (old.caster or old.crash):
        raise RuleError(f"{old.name} is there already. End it first, with `/effect remove`.")
    if old and not (step.gm or old.own):
        raise NotAllowed(f"The GM has laid {old.name} there. Give yours another `name`.")
    if not step.gm and not old and len(there) >= MAX_LIST:
        raise RuleError(f"A player lays at most {MAX_LIST} effects on one fighter.")


def _check_damage(game: AnyGame, step: AnyStep, amount: str) -> None:
    """Try the damage on a stand-in now, so that it cannot refuse the end of a round later."""
    if amount:
        trial = Step(step.fight, Dice(FairSource()), step.user, gm=True)
        sheet = game.read_sheet(game.stock[0].name).sheet
        trial.put(victim := game.fighter_type(id=trial.new_id(), name="Anyone", sheet=sheet))
        game.damage(trial, victim, Damage(target="", amount=amount, resist=True))


def remove(game: AnyGame, step: AnyStep, command: RemoveEffect) -> None:
    if command.target:
        places = [f.id if f else None for f in _places(game, step, command.target)]
        there = [effect for effect in step.fight.effects if effect.on in places]
    else:
        there = [effect for effect in step.fight.effects if _may_end(step, effect)]
    if not there:
        raise RuleError(f"There is no effect {'there' if step.gm else 'of yours'} to remove.")
    name = Names.of("effect", ((e.name, e.name) for e in there)).find(command.name)
    for effect in (each for each in there if key(each.name) == key(name)):
        if not _may_end(step, effect):
            raise NotAllowed(f"{effect.name} is not yours, so only a GM can end it.")
        step.involve(*([step.fighter(effect.on)] if effect.on else []))
        effects.wear_off(step, effect, game.damage)


def _may_end(step: AnyStep, effect: Effect) -> bool:
    on = step.fight.fighters.get(effect.on or 0) if effect.own else None
    holder = step.fight.called(effect.caster) or on
    return step.gm or (holder is not None and holder.owner == step.user)


def lines(fight: AnyEncounter, view: View, on: Fighter | None = None) -> list[str]:
    """List the effects for the tracker, or with `on` for one fighter's status."""
    places: dict[str, list[str]] = {}
    for effect in fight.effects_on(on.id) if on else filter(fight.in_force, fight.effects):
        holder = fight.fighters.get(effect.on or 0)
        if holder is None or view.sees(holder):
            about = effects.describe(effect, known=holder is None or view.knows(holder))
            name = shorten(effect.name, 40) + (f" ({about})" if about else "")
            places.setdefault(name, []).append(shorten(holder.name, 40) if holder else "everyone")
    return [f"✨ {name}: {listing(names, most=4)}" for name, names in places.items()][:10]
