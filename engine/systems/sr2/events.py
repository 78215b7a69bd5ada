"""What can happen in a Shadowrun 2 fight, and how each reader is told."""

from collections import Counter
from itertools import groupby

from engine.core.cards import Card, Section, Tone, bold
from engine.core.dice import Sum
from engine.core.events import Event
from engine.core.fighters import View, Who
from engine.core.model import Frozen
from engine.core.text import dotted, listing, plural, some_of
from engine.systems.sr2 import working
from engine.systems.sr2.damage import DamageCode, Level, Monitor, Track
from engine.systems.sr2.dice import Test
from engine.systems.sr2.fire_modes import Recoil
from engine.systems.sr2.gear import Mode
from engine.systems.sr2.state import Fighter, Hit


def _ruling(ruling: str | None) -> str | None:
    return ruling and f"GM's call: {ruling}"


class Harm(Frozen):
    """How a fighter stands afterwards."""

    who: Who
    monitor: Monitor
    health: str

    @classmethod
    def of(cls, fighter: Fighter) -> "Harm":
        return cls(who=fighter.who, monitor=fighter.monitor, health=fighter.health)

    def lines(self, view: View) -> tuple[str, ...]:
        state = f"{view.name(self.who)} is {bold(self.health)}"
        if not view.knows(self.who):
            return (state,)
        monitor = self.monitor
        physical, stun = working.tracks(monitor)
        penalty = f"+{monitor.modifier} TN" if monitor.modifier and not monitor.out else None
        return some_of(
            dotted(state, penalty), monitor.physical > 0 and physical, monitor.stun > 0 and stun
        )


class Resistance(Frozen):
    hit: Hit
    test: Test
    clean_miss: bool
    level: Level | None
    after: Harm
    pool: int
    refreshed: bool = False

    @property
    def outcome(self) -> str:
        if self.level is None:
            return "clean miss" if self.clean_miss else "no damage"
        return f"{self.level.word} {'stun' if self.hit.code.track == 'stun' else 'wound'}"

    def lines(self, view: View) -> tuple[str, ...]:
        victim, test = self.after.who, self.test
        if view.knows(victim):
            rolled = some_of(
                f"{victim.name} resists at {working.tn_line(test.terms)}", working.dice_line(test)
            )
        else:
            rolled = (f"{view.name(victim)} resists with {working.successes(test.successes)}",)
        return some_of(
            *rolled,
            test.disaster and working.DISASTER,
            self._staging(),
            *(self.after.lines(view) if self.level else ()),
            view.knows(victim) and self._pool(),
        )

    def _pool(self) -> str | None:
        if self.refreshed:
            return f"Combat Pool now refreshes to {self.pool}"
        return f"Combat Pool left: {self.pool}" if self.test.pool else None

    def _staging(self) -> str:
        attack, base = self.hit.successes, self.hit.code.level
        if self.clean_miss:
            return f"Combat Pool alone beats the attack's {attack}"
        score = f"{attack} against {self.test.successes}" if self.hit.attacker else "Resisted"
        if self.level == base:
            return f"{score}: stays {base.word}"
        return f"{score}: {base.word} → {self.level.word if self.level else 'nothing'}"


class Shot(Frozen):
    shooter: Who
    target: Who
    weapon: str
    mode: Mode
    rounds: int
    loaded: int
    code: DamageCode
    recoil: Recoil
    test: Test
    resistance: Resistance | None
    """None after a miss, and while the hit waits."""
    changes: tuple[str, ...]
    ruling: str | None

    @property
    def outcome(self) -> str:
        if self.resistance:
            return self.resistance.outcome
        return "hit" if self.test.successes else "miss"

    @property
    def tone(self) -> Tone:
        if self.resistance:
            return "harm" if self.resistance.level else "plain"
        return "waiting" if self.test.successes else "plain"

    def title(self, view: View) -> str:
        return f"{view.name(self.shooter)} shoots {view.name(self.target)}: {self.outcome}"

    def lines(self, view: View) -> tuple[str, ...]:
        test = self.test
        if view.knows(self.shooter):
            rolled = some_of(
                bool(self.changes) and f"First: {listing(self.changes)}",
                dotted(self.gun(view), f"{plural(self.loaded, 'round')} left"),
                working.tn_line(test.terms),
                working.recoil_line(self.recoil),
                working.dice_line(test),
            )
        else:
            scene = working.scene_line(test.terms)
            rolled = (self.gun(view), dotted(scene, working.successes(test.successes)))
        return some_of(
            _ruling(self.ruling),
            *rolled,
            test.disaster and working.DISASTER,
            *(self.resistance.lines(view) if self.resistance else ()),
        )

    def gun(self, view: View) -> str:
        mode = f"{self.mode} ({self.rounds})" if self.rounds > 1 else self.mode
        return dotted(view.sees(self.shooter) and self.weapon, mode, str(self.code))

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
            for line in some_of(_ruling(s.ruling), s.gun(view), working.scene_line(s.test.terms))
        )
        shooters = listing(dict.fromkeys(view.name(s.shooter) for s in self.shots), most=3)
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
        spared = sum(held.why is None for held in self.held)
        return some_of(
            spared > 0 and f"{plural(spared, 'shot')} held: the target is down",
            *(
                dotted(f"{held.shooter.name} cannot fire", view.knows(held.shooter) and held.why)
                for held in self.held
                if held.why and view.sees(held.shooter)
            ),
        )


class Resisted(Event):
    resistance: Resistance

    def tell(self, view: View) -> Card | None:
        result = self.resistance
        victim, attacker = result.after.who, result.hit.attacker
        if attacker is None and not view.sees(victim):
            return None
        source = f"{view.name(attacker)}'s {result.hit.code}" if attacker else result.hit.code
        return Card(
            title=f"{view.name(victim)} resists {source}: {result.outcome}",
            lines=result.lines(view),
            tone="harm" if result.level else "good",
        )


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


class Healed(Event):
    before: Monitor
    after: Harm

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


class Acted(Event):
    who: Who
    says: str
    at: Who | None
    words: str
    detail: str
    costs: tuple[str, ...]
    lost_aim: bool
    ruling: str | None

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        known = view.knows(self.who)
        at = f" at {view.name(self.at)}" if self.at else ""
        costs = f"{' + '.join(self.costs)} Action" if self.costs else None
        lines = some_of(
            _ruling(self.ruling),
            self.words,
            known and dotted(self.detail, costs, "the aim is lost" if self.lost_aim else None),
        )
        return Card(title=f"{self.who.name} {self.says}{at}", lines=lines)


class Initiative(Frozen):
    who: Who
    reaction: int = 0
    wounds: int = 0
    faces: tuple[int, ...] = ()
    total: int = 0
    missed: int = 0
    """Phases that were gone when they joined."""
    sits_out: str | None = None

    def result(self, view: View) -> tuple[str, str]:
        """What stands before the name, and after it."""
        if self.sits_out:
            return "-", self.sits_out
        late = self.missed > 0 and f"less {10 * self.missed} for joining late"
        wounds = f" - {self.wounds} wounds" if self.wounds else ""
        rolled = (
            f"Reaction {self.reaction + self.wounds}{wounds} + {' + '.join(map(str, self.faces))}"
        )
        how = rolled if self.faces else "set by the GM"
        return str(self.total), dotted(view.knows(self.who) and how, late)


class InitiativeRolled(Event):
    turn: int
    rolls: tuple[Initiative, ...]
    late: bool = False

    def tell(self, view: View) -> Card | None:
        rolls = [roll for roll in self.rolls if view.sees(roll.who)]
        if self.late and not rolls:
            return None
        lines = tuple(
            dotted(f"`{total:>2}` {listing(roll.who.name for roll in tied)}", how)
            for (total, how), tied in groupby(rolls, lambda roll: roll.result(view))
        )
        title = "Initiative on joining" if self.late else f"Combat Turn {self.turn}: initiative"
        return Card(title=title, lines=lines)


class FieldSet(Event):
    who: Who
    field: str
    value: str
    health: str | None
    """The new word, if it changed."""

    def tell(self, view: View) -> Card | None:
        now = f"{self.who.name} is {self.health}"
        if view.knows(self.who):
            title = f"The GM sets {self.who.name}'s {self.field} to {self.value}"
            return Card(title=title, lines=some_of(self.health and now))
        return Card(title=now) if self.health and view.sees(self.who) else None


class _Roll(Event):
    user: int
    private: bool

    def kept_from(self, view: View) -> bool:
        return self.private and not view.shares_secrets_of(self.user)


class Rolled(_Roll):
    who: Who | None
    what: str
    test: Test

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view):
            return None
        test, who = self.test, self.who
        known = who is None or view.knows(who)
        result = working.successes(test.successes) if test.terms else f"Open Test {test.highest}"
        what = self.what.title() or (plural(len(test.own), "die", "dice") if known else "dice")
        if who is None:
            title = f"{what}: {result}"
        else:
            title = f"{view.name(who)} rolls{f' {what}' if view.sees(who) else ''}: {result}"
        lines = some_of(
            known and bool(test.terms) and working.tn_line(test.terms),
            known and working.dice_line(test),
            test.disaster and working.DISASTER,
        )
        return Card(title=title, lines=lines)


class Summed(_Roll):
    dice: Sum
    faces: tuple[int, ...]

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view):
            return None
        bonus = f" {self.dice.bonus:+}" if self.dice.bonus else ""
        return Card(
            title=f"{self.dice}: {sum(self.faces) + self.dice.bonus}",
            lines=(" + ".join(map(str, self.faces)) + bonus,),
        )
