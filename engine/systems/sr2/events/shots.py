"""Shots fired."""

from collections import Counter

from engine.core.cards import Card, Section, Tone, bold
from engine.core.events import Event, Feat, Wounding
from engine.core.fighters import View, Who
from engine.core.model import Frozen
from engine.core.text import dotted, listing, plural, some_of
from engine.systems.sr2 import working
from engine.systems.sr2.damage import DamageCode
from engine.systems.sr2.dice import Test
from engine.systems.sr2.events.harm import Resistance
from engine.systems.sr2.fire_modes import Recoil
from engine.systems.sr2.gear import Mode


class Shot(Frozen):
    shooter: Who
    target: Who
    weapon: str
    mode: Mode
    rounds: int
    loaded: int
    """Below 0 for a power, which has no ammunition."""
    code: DamageCode
    recoil: Recoil
    test: Test
    resistance: Resistance | None
    """None after a miss, and while the hit waits."""
    changes: tuple[str, ...]
    ruling: str | None
    grenade: bool = False
    power: str = ""
    """What traits and effects add to the damage."""

    @property
    def outcome(self) -> str:
        if self.grenade:
            return working.successes(self.test.successes)
        if self.resistance:
            return self.resistance.outcome
        return "hit" if self.test.successes else "miss"

    @property
    def tone(self) -> Tone:
        if self.resistance:
            return "harm" if self.resistance.level else "plain"
        return "waiting" if self.test.successes else "plain"

    def title(self, view: View) -> str:
        verb = "sends a grenade at" if self.grenade else "shoots"
        return f"{view.name(self.shooter)} {verb} {view.name(self.target)}: {self.outcome}"

    def lines(self, view: View) -> tuple[str, ...]:
        test = self.test
        if view.knows(self.shooter):
            rolled = some_of(
                bool(self.changes) and f"First: {listing(self.changes)}",
                dotted(
                    self.gun(view),
                    self.power and f"Power: {self.power}",
                    self.loaded >= 0
                    and f"{self.loaded if self.grenade else plural(self.loaded, 'round')} left",
                ),
                working.tn_line(test.terms),
                working.recoil_line(self.recoil),
                working.dice_line(test),
            )
        else:
            scene = working.scene_line(test.terms)
            rolled = (self.gun(view), dotted(scene, working.successes(test.successes)))
        return some_of(
            working.ruling_line(self.ruling),
            *rolled,
            test.disaster and working.DISASTER,
            *(self.resistance.lines(view) if self.resistance else ()),
        )

    def gun(self, view: View) -> str:
        mode = f"{self.mode} ({self.rounds})" if self.rounds > 1 else self.mode
        return dotted(
            view.sees(self.shooter) and self.weapon, not self.grenade and mode, str(self.code)
        )

    def brief(self, view: View) -> str:
        count = self.test.successes
        result = f"{bold('hit')}, {working.successes(count)}" if count else "miss"
        shot = f"{view.name(self.shooter)} → {view.name(self.target)}: {result}"
        return dotted(shot, self.test.disaster and working.DISASTER)


class Held(Frozen):
    """Fire that was asked for and not given."""

    shooter: Who
    why: str | None
    """None when the target was already down."""


class Fired(Event):
    shots: tuple[Shot, ...]
    held: tuple[Held, ...]

    def woundings(self) -> list[Wounding]:
        return [shot.resistance.wounding for shot in self.shots if shot.resistance]

    def feats(self) -> list[Feat]:
        return [feat for shot in self.shots for feat in working.feats(shot.shooter, shot.test)]

    def tests_told(self) -> int:
        return len({shot.shooter.id for shot in self.shots})

    def tell(self, view: View) -> Card:
        first, *more = self.shots
        if not more:
            lines = (*first.lines(view), *self._held(view))
            return Card(title=first.title(view), lines=lines, tone=first.tone)
        # A shot that has no working for this reader takes one line.
        brief = [s for s in self.shots if not s.resistance and not view.knows(s.shooter)]
        full = [s for s in self.shots if s.resistance or view.knows(s.shooter)]
        shared = (
            line
            for s in brief
            for line in some_of(
                working.ruling_line(s.ruling), s.gun(view), working.scene_line(s.test.terms)
            )
        )
        shooters = listing(view.names(s.shooter for s in self.shots), most=3)
        outcomes = Counter(shot.outcome for shot in self.shots)
        told = ", ".join(f"{name} x{n}" if n > 1 else name for name, n in outcomes.items())
        tones: list[Tone] = [shot.tone for shot in self.shots if shot.tone != "plain"]
        return Card(
            title=f"{plural(len(self.shots), 'shot')} by {shooters}: {told}",
            lines=(*dict.fromkeys(shared), *(s.brief(view) for s in brief), *self._held(view)),
            sections=tuple(Section(title=s.title(view), lines=s.lines(view)) for s in full),
            tone=tones[0] if tones else "plain",
        )

    def _held(self, view: View) -> tuple[str, ...]:
        spared = sum(held.why is None for held in self.held if view.sees(held.shooter))
        return some_of(
            spared > 0 and f"{plural(spared, 'shot')} held: the target is down",
            *(
                dotted(f"{held.shooter.name} cannot fire", view.knows(held.shooter) and held.why)
                for held in self.held
                if held.why and view.sees(held.shooter)
            ),
        )
