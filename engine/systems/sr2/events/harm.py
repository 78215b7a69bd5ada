"""Damage resisted, taken and healed."""

from typing import Literal

from engine.core.cards import Card, bold
from engine.core.events import Event, Wounding
from engine.core.fighters import View, Who
from engine.core.model import Frozen
from engine.core.notes import Did
from engine.core.text import dotted, listing, plural, some_of
from engine.systems.sr2 import working
from engine.systems.sr2.damage import DamageCode, Level, Monitor, Track
from engine.systems.sr2.dice import Test
from engine.systems.sr2.state import Fighter, Hit


class Harm(Frozen):
    """How a fighter stands afterwards."""

    who: Who
    monitor: Monitor
    health: str
    modifier: int | None = None
    """What the wounds add to target numbers, if that is not the monitor's own."""

    @classmethod
    def of(cls, fighter: Fighter) -> "Harm":
        return cls(
            who=fighter.who,
            monitor=fighter.monitor,
            health=fighter.health,
            modifier=fighter.wound_modifier,
        )

    def lines(self, view: View) -> tuple[str, ...]:
        state = f"{view.name(self.who)} is {bold(self.health)}"
        if not view.knows(self.who):
            return (state,)
        monitor = self.monitor
        physical, stun = working.tracks(monitor)
        modifier = monitor.modifier if self.modifier is None else self.modifier
        penalty = f"+{modifier} TN" if modifier and not monitor.out else None
        return some_of(
            dotted(state, penalty), monitor.physical > 0 and physical, monitor.stun > 0 and stun
        )


class Resistance(Frozen):
    hit: Hit
    test: Test
    centering: Test | None = None
    clean_miss: bool
    level: Level | None
    after: Harm
    pool: int
    refreshed: bool = False
    hull: Literal["stops", "lessens"] | None = None
    """What being a vehicle did to the hit."""

    @property
    def wounding(self) -> Wounding:
        return Wounding(self.hit.attacker, self.after.who.id, self.level.boxes if self.level else 0)

    @property
    def outcome(self) -> str:
        if self.level is None:
            return "clean miss" if self.clean_miss else "no damage"
        return f"{self.level.word} {'stun' if self.hit.code.track == 'stun' else 'wound'}"

    def lines(self, view: View) -> tuple[str, ...]:
        victim, test = self.after.who, self.test
        if self.hull == "stops":
            return ("A vehicle ignores Stun, Light damage, and any Power that its armor stops.",)
        if view.knows(victim):
            rolled = some_of(
                f"{victim.name} resists at {working.tn_line(test.terms)}", working.dice_line(test)
            )
        else:
            rolled = (f"{view.name(victim)} resists with {working.successes(test.successes)}",)
        return some_of(
            *rolled,
            self.centering is not None
            and view.knows(victim)
            and f"Centering: {working.dice_line(self.centering)}",
            test.disaster and working.DISASTER,
            self._staging(),
            *(self.after.lines(view) if self.level else ()),
            view.knows(victim) and self._pool(),
        )

    def _pool(self) -> str | None:
        name = {"drain": "Magic Pool", "spell": "Pool"}.get(
            self.hit.kind, "Control Pool" if self.hull else "Combat Pool"
        )
        if self.refreshed:
            return f"{name} now refreshes to {self.pool}"
        return f"{name} left: {self.pool}" if self.test.pool else None

    def _staging(self) -> str:
        attack, base = self.hit.successes, self.hit.code.level
        if self.clean_miss:
            return f"Combat Pool alone beats the attack's {attack}"
        score = (
            f"{attack} against {self.test.successes}"
            if self.hit.attacker and self.hit.kind != "blow"
            else "Resisted"
        )
        if self.hull and self.hit.kind != "spell":
            score += ", and a level less for a vehicle"
        if self.level == base:
            return f"{score}: stays {base.word}"
        return f"{score}: {base.word} → {self.level.word if self.level else 'nothing'}"


class Resisted(Event):
    resistance: Resistance

    def woundings(self) -> list[Wounding]:
        return [self.resistance.wounding]

    def tests_told(self) -> int:
        return 1

    def tell(self, view: View) -> Card | None:
        result = self.resistance
        victim, attacker = result.after.who, result.hit.attacker
        # Nothing was aimed at them, so the table would learn only that they are there.
        if (attacker is None or result.hit.kind in ("blast", "spell")) and not view.sees(victim):
            return None
        hit = result.hit
        what = hit.name if hit.kind == "spell" else str(hit.code)
        if hit.kind == "outside" and hit.name:
            what = f"a {hit.name} of {hit.code}"
        if hit.kind == "blow" and attacker and not view.knows(attacker):
            what = f"{hit.code.level.word} blow"
        source = (
            f"{view.name(attacker)}'s {what}"
            if attacker
            else "drain"
            if hit.kind == "drain"
            else what
        )
        return Card(
            title=f"{view.name(victim)} resists {source}: {result.outcome}",
            lines=result.lines(view),
            tone="harm" if result.level else "good",
        )


class Stands(Event):
    aside = "after"
    after: Harm

    def tell(self, view: View) -> Card | None:
        first, *rest = self.after.lines(view)
        return Card(title=first, lines=tuple(rest)) if view.sees(self.after.who) else None


class Threatened(Event):
    log_only = True
    victim: Who
    code: DamageCode

    def tell(self, view: View) -> Card | None:
        return (
            Card(title=f"{self.victim.name} faces {self.code}") if view.sees(self.victim) else None
        )


class Damaged(Event):
    boxes: int
    track: Track
    working: str
    after: Harm

    def tell(self, view: View) -> Card | None:
        who = self.after.who
        if not view.sees(who):
            return None
        if not view.knows(who):
            return Card(title=f"{who.name} takes damage", lines=self.after.lines(view), tone="harm")
        boxes = plural(self.boxes, f"{self.track.title()} box", f"{self.track.title()} boxes")
        lines = some_of(self.working, *self.after.lines(view))
        return Card(title=f"{who.name} takes {boxes}", lines=lines, tone="harm")


class Untouched(Did):
    """A spell failed against this target."""

    how: str = "is untouched: the spell fails"

    def tests_told(self) -> int:
        return 1


class Healed(Event):
    before: Monitor
    after: Harm

    def tests_told(self) -> int:
        return 1

    def tell(self, view: View) -> Card | None:
        who, before, after = self.after.who, self.before, self.after.monitor
        if not view.sees(who):
            return None
        healed = some_of(
            before.physical > after.physical and f"{before.physical - after.physical} Physical",
            before.stun > after.stun and f"{before.stun - after.stun} Stun",
        )
        what = f"heals {listing(healed)}" if healed else "has no such damage to heal"
        title = f"{who.name} {what if view.knows(who) else 'is tended'}"
        hint = not healed and after.stun > 0 and view.knows(who) and "For Stun, give `3 stun`."
        return Card(title=title, lines=some_of(*self.after.lines(view), hint), tone="good")
