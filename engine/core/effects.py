"""Named conditions that the GM lays on a fighter or the scene. Each game reads their modifiers."""

from collections.abc import Callable
from dataclasses import replace

from engine.core.cards import Card
from engine.core.commands import Damage
from engine.core.encounter import Effect, F, P, R, T
from engine.core.events import Event
from engine.core.fighters import View, Who
from engine.core.names import key
from engine.core.step import Step
from engine.core.text import dotted, plural, some_of


def describe(effect: Effect, *, known: bool) -> str:
    return dotted(
        known and key(effect.mods) != key(effect.name) and effect.mods,
        known and bool(effect.initiative) and f"{effect.initiative:+} initiative dice",
        known and effect.damage and f"{effect.damage} each turn",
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
        idle = known and not (self.effect.mods or self.effect.initiative or self.effect.damage)
        about = dotted(
            describe(self.effect, known=known), idle and "a reminder: it has no `modifier`"
        )
        return Card(
            title=f"{name} {self.how} {self.on.name if self.on else 'the whole scene'}",
            lines=some_of(self.how == "affects" and about),
        )


def _tell(step: Step[F, T, P, R], effect: Effect, how: str) -> None:
    on = step.fighter(effect.on).who if effect.on else None
    step.emit(EffectChanged(effect=effect, on=on, how=how))


def add(step: Step[F, T, P, R], effect: Effect) -> None:
    """It replaces one of the same name in the same place."""
    kept = (e for e in step.fight.effects if (key(e.name), e.on) != (key(effect.name), effect.on))
    step.fight = replace(step.fight, effects=(*kept, effect))
    _tell(step, effect, "affects")


def remove(step: Step[F, T, P, R], effect: Effect) -> None:
    step.fight = replace(step.fight, effects=tuple(e for e in step.fight.effects if e != effect))
    _tell(step, effect, "ends for")


def end_turn(step: Step[F, T, P, R], damage: Callable[[Step[F, T, P, R], F, Damage], None]) -> None:
    """A game calls this when its round ends: damage is dealt, and durations run down."""
    for effect in step.fight.effects:
        for i in [effect.on] if effect.on else list(step.fight.fighters):
            if effect.damage and (victim := step.fighter(i)).status != "dead":
                damage(step, victim, Damage(target="", amount=effect.damage, resist=True))
        if effect.turns == 1:
            remove(step, effect)
    left = (e.but(turns=e.turns - 1) if e.turns else e for e in step.fight.effects)
    step.fight = replace(step.fight, effects=tuple(left))
