"""What a step did to whom, kept beside its log entry for recaps and charts."""

from collections.abc import Iterator, Sequence

from engine.core.encounter import AnyEncounter
from engine.core.events import Event, Feat, Wounding
from engine.core.fighters import Fighter, Status, Who
from engine.core.model import Frozen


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


class Trace(Frozen):
    marks: tuple[Mark, ...] = ()
    feats: tuple[Feat, ...] = ()


def of(before: AnyEncounter | None, after: AnyEncounter | None, events: Sequence[Event]) -> Trace:
    blows = [blow for event in events for blow in event.woundings()]
    marks = []
    for i, fighter in after.fighters.items() if before and after else ():
        old = before.fighters.get(i) if before else None
        if old is not fighter and (old is None or _looks(old) != _looks(fighter)):
            marks.append(_mark(old or fighter, fighter, [b for b in blows if b.on == fighter.id]))
    # Only players' rolls are ranked, since an NPC's would give its numbers away.
    feats = (feat for event in events for feat in event.feats() if not feat.who.npc)
    return Trace(marks=tuple(marks), feats=tuple(feats))


def _looks(fighter: Fighter) -> tuple[object, ...]:
    return fighter.name, fighter.owner, fighter.hidden, fighter.harm, fighter.health


def _mark(old: Fighter, new: Fighter, blows: Sequence[Wounding]) -> Mark:
    taken = new.harm - old.harm if blows else max(0, new.harm - old.harm)
    return Mark(
        who=new.who,
        health=new.health,
        status=new.status,
        vigour=round(min(1.0, max(0.0, new.vigour)), 2) if new.status == "up" else 0,
        taken=taken,
        fell=old.status == "up" and new.status != "up",
        dealt=tuple(_shares(taken, blows)),
    )


def _shares(taken: int, blows: Sequence[Wounding]) -> Iterator[tuple[Who, int]]:
    """A reworked blow tells its whole damage again, so only what changed is shared out."""
    if taken < 0 and blows[-1].by:
        yield blows[-1].by, taken
    for blow in blows:
        share = max(0, min(taken, blow.amount))
        taken -= share
        if blow.by and share:
            yield blow.by, share
