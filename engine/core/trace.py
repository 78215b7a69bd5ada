"""What a step did to whom, kept beside its log entry for recaps and charts."""

from collections.abc import Iterator, Sequence

from engine.core.encounter import AnyEncounter
from engine.core.events import Event, Feat, Wounding
from engine.core.fighters import Fighter, Status, View, Who
from engine.core.model import Frozen
from engine.core.step import AnyStep


class Mark(Frozen):
    """How a fighter stands after the step."""

    who: Who
    health: str
    status: Status
    vigour: float
    taken: int
    """Damage in this step. Below zero where a reroll took some back."""
    fell: bool
    dealt: tuple[tuple[Who, int], ...]
    """Who did how much of it."""
    hits: tuple[Who, ...] | None = None
    """The attacker of each hit that did damage, if that is not one for each of `dealt`."""

    @property
    def hits_by(self) -> Sequence[Who]:
        return [by for by, amount in self.dealt if amount > 0] if self.hits is None else self.hits


class Rework(Frozen):
    """What a step took back in order to work a test out anew."""

    test: int
    feats: tuple[Feat, ...]
    marks: tuple[Mark, ...]
    """How those whom the test had hurt or healed stood before it."""
    by: int | None = None
    """The attacker, where it may not be the last in their step to have dealt damage."""


class Trace(Frozen):
    marks: tuple[Mark, ...] = ()
    feats: tuple[Feat, ...] = ()
    open_table: bool = False
    """The table was told everything at the time."""
    tests: tuple[int, ...] = ()
    """The numbers of the tests that it rolled for."""
    rework: Rework | None = None
    replayed: tuple[tuple[int, "Trace"], ...] = ()
    """Of a Fix: the entries that it played again, with what each now does."""
    fixed: int = 0
    """Of a Fix: the entry that it changed. From there on it told the results anew."""

    @property
    def replaces(self) -> bool:
        return bool(self.rework or self.replayed)

    def view_for(self, reader: View) -> View:
        return View(reader.user, reader.gm, self.open_table)


def of(before: AnyEncounter | None, after: AnyEncounter | None, events: Sequence[Event]) -> Trace:
    blows = [blow for event in events for blow in event.woundings()]
    marks, earlier = [], before.fighters if before else {}
    for i, fighter in after.fighters.items() if before and after else ():
        old = earlier.get(i)
        if old is not fighter and (old is None or _looks_changed(old, fighter)):
            marks.append(_mark(old or fighter, fighter, [b for b in blows if b.on == fighter.id]))
    # Only players' rolls are ranked, since an NPC's would give its numbers away.
    feats = (feat for event in events for feat in event.feats() if not feat.who.npc)
    open_table = after is not None and after.rules.open_table == "on"
    return Trace(marks=tuple(marks), feats=tuple(feats), open_table=open_table)


def of_step(before: AnyEncounter, step: AnyStep) -> Trace:
    """Trace a step. One that works a test out anew is measured from before that test."""
    if step.reworked is None:
        return of(before, step.fight, step.events).but(tests=tuple(step.tests))
    test, feats, restored, by = step.reworked
    marks = (
        _mark(fighter, fighter, ()).but(taken=fighter.harm - before.fighters[i].harm)
        for i, fighter in restored.fighters.items()
        if _looks(fighter) != _looks(before.fighters[i])
    )
    rework = Rework(test=test, feats=tuple(feats), marks=tuple(marks), by=by)
    return of(restored, step.fight, step.events).but(tests=tuple(step.tests), rework=rework)


def _looks_changed(old: Fighter, new: Fighter) -> bool:
    same = old.condition is new.condition and old.sheet is new.sheet and old.who is new.who
    return not same and _looks(old) != _looks(new)


def _looks(fighter: Fighter) -> tuple[object, ...]:
    return fighter.name, fighter.owner, fighter.hidden, fighter.harm, fighter.health


def _mark(old: Fighter, new: Fighter, blows: Sequence[Wounding]) -> Mark:
    taken = new.harm - old.harm if blows else max(0, new.harm - old.harm)
    shares = list(_shares(taken, blows))
    hits = tuple(by for by, amount, hit in shares if hit and amount > 0)
    return Mark(
        who=new.who,
        health=new.health,
        status=new.status,
        vigour=round(min(1.0, max(0.0, new.vigour)), 2) if new.status == "up" else 0,
        taken=taken,
        fell=old.status == "up" and new.status != "up",
        dealt=tuple((by, amount) for by, amount, _ in shares),
        hits=None if len(hits) == len(shares) else hits,
    )


def _shares(taken: int, blows: Sequence[Wounding]) -> Iterator[tuple[Who, int, bool]]:
    """Share out what the monitor really gained, which a full track can make less than was dealt."""
    if taken < 0 and blows[-1].by:
        yield blows[-1].by, taken, False
    for blow in blows:
        share = max(0, min(taken, blow.amount))
        taken -= share
        if blow.by and share:
            yield blow.by, share, blow.hit
