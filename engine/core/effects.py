"""Named conditions that the GM lays on a fighter or the scene. Each game reads their modifiers."""

from collections.abc import Callable
from dataclasses import replace

from engine.core.cards import Card
from engine.core.commands import Damage
from engine.core.encounter import Effect, F, P, R, T
from engine.core.events import Event
from engine.core.fighters import View, Who
from engine.core.names import key
from engine.core.notes import Then
from engine.core.step import Step
from engine.core.text import dotted, plural, some_of
from engine.core.traits import Trait


def describe(effect: Effect, *, known: bool) -> str:
    return dotted(
        known and ", ".join(map(str, effect.changes)),
        known and key(effect.mods) != key(effect.name) and effect.mods,
        known and bool(effect.initiative) and f"{effect.initiative:+} initiative dice",
        known and effect.damage and f"{effect.damage} each turn",
        known and effect.crash and f"{effect.crash} when it ends",
        bool(effect.caster) and "sustained",
        effect.turns is not None and f"{plural(effect.turns or 0, 'turn')} left",
    )


class EffectChanged(Event):
    effect: Effect
    on: Who | None
    how: str

    def tell(self, view: View) -> Card | None:
        if self.on and not view.sees(self.on):
            return None
        known = self.on is None or view.knows(self.on)
        name = self.effect.name[:1].upper() + self.effect.name[1:]
        effect = self.effect
        idle = known and not (effect.mods or effect.initiative or effect.damage or effect.changes)
        about = dotted(
            describe(effect, known=known),
            idle
            and ("it changes no rating" if effect.caster else "a reminder: it has no `modifier`"),
        )
        return Card(
            title=f"{name} {self.how} {self.on.name if self.on else 'the whole scene'}",
            lines=some_of(self.how == "affects" and about),
        )


def _tell(step: Step[F, T, P, R], effect: Effect, how: str) -> None:
    on = step.fighter(effect.on).who if effect.on else None
    step.emit(EffectChanged(effect=effect, on=on, how=how))


def add(step: Step[F, T, P, R], effect: Effect) -> None:
    """Lay an effect, in place of one of the same name in the same place."""
    kept = (e for e in step.fight.effects if (key(e.name), e.on) != (key(effect.name), effect.on))
    step.fight = replace(step.fight, effects=(*kept, effect))
    _tell(step, effect, "affects")
    count(step)


def remove(step: Step[F, T, P, R], effect: Effect) -> None:
    step.fight = replace(step.fight, effects=tuple(e for e in step.fight.effects if e != effect))
    if (caster := step.fight.called(effect.caster)) and effect.name in caster.spells_held:
        held = list(caster.spells_held)
        held.remove(effect.name)
        step.put(caster.holding_spells(tuple(held)))
    _tell(step, effect, "ends for")
    count(step)


def wear_off(
    step: Step[F, T, P, R], effect: Effect, damage: Callable[[Step[F, T, P, R], F, Damage], None]
) -> None:
    """End an effect, with any crash that follows it."""
    remove(step, effect)
    if effect.crash and effect.on and (user := step.fighter(effect.on)).status != "dead":
        damage(step, user, Damage(target="", amount=effect.crash, resist=False))


def count(step: Step[F, T, P, R]) -> None:
    """Bring each sheet in line with the effects that are on its fighter."""
    fight, laid = step.fight, dict[int | None, list[Trait]]()
    for effect in (each for each in fight.effects if each.changes and fight.in_force(each)):
        laid.setdefault(effect.on, []).append(Trait(name=effect.name, changes=effect.changes))
    for fighter in [f for f in fight.fighters.values() if laid or f.buffs]:
        buffs = (*laid.get(None, ()), *laid.get(fighter.id, ()))
        if buffs != fighter.buffs:
            step.put(after := fighter.with_buffs(buffs))
            if after.status != fighter.status:
                step.emit(Then(who=after.who, how=f"is now {after.health}"))


def drop_lapsed_spells(step: Step[F, T, P, R]) -> None:
    """End the spells that their casters no longer sustain."""
    for effect in (each for each in step.fight.effects if each.caster):
        caster = step.fight.called(effect.caster)
        if caster and effect.name not in caster.spells_held:
            remove(step, effect)


def end_turn(step: Step[F, T, P, R], damage: Callable[[Step[F, T, P, R], F, Damage], None]) -> None:
    """A game calls this when its round ends: damage is dealt, and durations run down."""
    for effect in step.fight.effects:
        for i in [effect.on] if effect.on else list(step.fight.fighters):
            if effect.damage and (victim := step.fighter(i)).status != "dead":
                damage(step, victim, Damage(target="", amount=effect.damage, resist=True))
        if effect.turns == 1:
            wear_off(step, effect, damage)
    left = (e.but(turns=e.turns - 1) if e.turns else e for e in step.fight.effects)
    step.fight = replace(step.fight, effects=tuple(left))
