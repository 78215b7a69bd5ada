"""Sustained spells, which lie on their targets as effects."""

import re
from collections.abc import Sequence

from engine.core import effects
from engine.core.encounter import Effect, F, P, R, T
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.names import Names, key
from engine.core.step import Step
from engine.core.text import number, some_of
from engine.core.traits import Change
from engine.kit import trait_text
from engine.kit.sheets import BaseSheet, bounded

__all__ = ["Buff", "check_new", "drop", "sustain"]

_SCALE = re.compile(r"(per|after|at most) ?([0-9]*)(?: ?(?:success(?:es)?|hits?))?")


class Buff(Frozen):
    """What a sustained spell changes."""

    changes: tuple[Change, ...] = ()
    per: int = 0
    """The changes count once for each so many successes; with 0, once in all."""
    after: int = 0
    """The successes that count for nothing."""
    most: int = 0

    def at(self, successes: int, limit: int = 0) -> tuple[Change, ...]:
        """Return the changes that so many successes buy, which count `limit` times at most."""
        times = max(0, successes - self.after) // self.per if self.per else 1
        times = min(times, self.most or times, limit or times)
        return tuple(c._replace(by=bounded(c.by * times, -100)) for c in self.changes if times)

    def with_detail(self, words: str, sheet: BaseSheet) -> "Buff | None":
        """Read `armor +1`, `per 2 successes`, `after 1` or `at most 3`; None for anything else."""
        if found := _SCALE.fullmatch(words):
            field = found[1].removeprefix("at ")
            return self.but(**{field: number(found[2] or 1, "A number of successes", 0, 20)})
        changes = trait_text.read_change(words, sheet.conditions)
        if not changes or sheet.rating_called(changes[0].rating) is None:
            return None
        return self.but(changes=tuple(dict.fromkeys((*self.changes, *map(sheet.checked, changes)))))

    def details(self) -> tuple[str, ...]:
        return some_of(
            *map(str, self.changes),
            bool(self.per) and f"per {self.per}",
            bool(self.after) and f"after {self.after}",
            bool(self.most) and f"at most {self.most}",
        )


def check_new(step: Step[F, T, P, R], name: str, target: F) -> None:
    if any(
        key(e.name) == key(name) and e.on == target.id for e in step.fight.effects_on(target.id)
    ):
        raise RuleError(f"{target.name} has {name} already. End that first, with `drop spell`.")


def sustain(step: Step[F, T, P, R], caster: F, name: str, on: F, changes: Sequence[Change]) -> None:
    """Lay a spell on its target, or give it new changes if it lies there already."""
    caster = step.fighter(caster.id)
    there = any((e.name, e.on, e.caster) == (name, on.id, caster.name) for e in step.fight.effects)
    if not there:
        step.put(caster.holding_spells((*caster.spells_held, name)))
    effects.add(step, Effect(name=name, on=on.id, changes=tuple(changes), caster=caster.name))


def drop(step: Step[F, T, P, R], caster: F, words: str | None) -> str:
    """End the spell that `Armor` or `Armor on Razor` names, or else the newest. Return its name."""
    if not (held := list(caster.spells_held)):
        raise RuleError(f"{caster.name} is sustaining no spell.")
    typed, _, whom = (words or held[-1]).partition(" on ")
    name = Names.of("spell", ((each, each) for each in held)).find(typed)
    laid = [e for e in step.fight.effects if (e.name, e.caster) == (name, caster.name)]
    if whom and not (laid := [e for e in laid if e.on == step.find(whom).id]):
        raise RuleError(f"{caster.name} is sustaining no {name} there.")
    if laid:
        effects.remove(step, laid[-1])
    else:
        held.remove(name)
        step.put(caster.holding_spells(tuple(held)))
    return name
