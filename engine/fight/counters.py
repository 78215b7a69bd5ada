"""`/counter`: named numbers on a character, or on the party."""

import re
from collections.abc import Mapping

from engine.core.cards import Card
from engine.core.commands import Count
from engine.core.encounter import AnyEncounter
from engine.core.errors import NotAllowed, RuleError
from engine.core.events import Event
from engine.core.fighters import SERVICES, Fighter, View, Who
from engine.core.game import AnyGame
from engine.core.limits import MAX_COUNT, MAX_COUNTERS
from engine.core.names import Names, key, valid_name
from engine.core.step import AnyStep
from engine.core.text import dotted, quote, some_of
from engine.fight import selection

__all__ = ["USUAL", "Counted", "count", "is_counter", "line", "lines", "of_the_party"]

USUAL = ("nuyen", "Good Karma", "XP")
_IN_THE_POOLS = "counter:"
_AMOUNT = re.compile(r"([+-]?) ?([0-9]{1,12}|[0-9]{1,3}(?:[, ][0-9]{3}){1,3})")


class Counted(Event):
    who: Who | None
    """None for the party."""
    name: str
    before: int
    after: int

    def tell(self, view: View) -> Card | None:
        if self.who and not view.knows(self.who):
            return None
        whose, change = self.who.name if self.who else "The party", self.after - self.before
        lines = some_of(bool(change) and f"{change:+,}, from {self.before:,}")
        return Card(title=f"{whose}: {self.name} {self.after:,}", lines=lines)


def of_the_party(pools: Mapping[str, int]) -> dict[str, int]:
    return {
        n.removeprefix(_IN_THE_POOLS): v for n, v in pools.items() if n.startswith(_IN_THE_POOLS)
    }


def line(counters: Mapping[str, int]) -> str:
    return dotted(*(f"{name} {value:,}" for name, value in counters.items()))


def lines(fight: AnyEncounter) -> tuple[str, ...]:
    """List the counters of the party and of each player character."""
    owned = [(f.name, f.counters) for f in fight.fighters.values() if not f.npc and not f.departs]
    every = (("Party", of_the_party(fight.pools)), *owned)
    return tuple(f"🧮 {name}: {line(counters)}" for name, counters in every if counters)


def is_counter(fighter: Fighter, name: str) -> bool:
    return key(name) in map(key, (*USUAL, *fighter.counters))


def count(game: AnyGame, step: AnyStep, command: Count) -> None:
    if key(command.who or "") != "party" or step.fight.exactly("party", step.view):
        for fighter in _holders(game, step, command):
            name, new = _changed(step, fighter.who, fighter.counters, command)
            kept = {n: value for n, value in (fighter.counters | {name: new}).items() if value}
            step.put(fighter.but(counters=kept))
        return
    if not step.gm and not step.fight.owned_by(step.user):
        raise NotAllowed("Only a GM, or a player who has a character here, can do that.")
    name, new = _changed(step, None, of_the_party(step.fight.pools), command)
    step.set_pool(_IN_THE_POOLS + name, new)


def _holders(game: AnyGame, step: AnyStep, command: Count) -> list[Fighter]:
    if command.who:
        names = step.fight.names_in(command.who, step.view)
        found = list({f.id: f for name in names for f in step.find_all(name)}.values())
    elif step.gm:
        raise RuleError("Whose counter? Give `who`: characters, or `party` for what they share.")
    else:
        own = step.fight.owned_by(step.user)
        spirits = [fighter for fighter in own if fighter.summoned and key(command.name) == SERVICES]
        found = spirits[-1:] or own[:1] or selection.actors(game, step, None)
    step.typed_numbers_of(*found)
    if command.change is not None or any(fighter.npc for fighter in found):
        selection.check_control(step, found, "count for")
    return found


def _changed(
    step: AnyStep, who: Who | None, counters: Mapping[str, int], command: Count
) -> tuple[str, int]:
    """Tell of the change, and return the counter's name with its new value."""
    known = Names.of("counter", ((name, name) for name in (*counters, *USUAL, SERVICES)))
    name = known.exact(command.name) or valid_name(step.for_the_table(command.name))
    old = new = counters.get(name, 0)
    if command.change is not None:
        if not (found := _AMOUNT.fullmatch(command.change)):
            raise RuleError(
                f"{quote(command.change)} is no whole number. `+5` and `-5` change a counter, "
                "and `5` sets it."
            )
        new = int(found[1] + re.sub("[, ]", "", found[2])) + (old if found[1] else 0)
    if not 0 <= new <= MAX_COUNT:
        raise RuleError(
            f"{name} is {old:,}, and that would make it {new:,}. "
            f"A counter runs from 0 to {MAX_COUNT:,}."
        )
    if new and name not in counters and len(counters) >= MAX_COUNTERS:
        raise RuleError(f"There is room for {MAX_COUNTERS} counters. Setting one to 0 removes it.")
    step.emit(Counted(who=who, name=name, before=old, after=new))
    return name, new
