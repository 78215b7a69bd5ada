"""One opponent more or fewer, as a forecast tries it."""

from collections import Counter

from engine.core.commands import Add, Adjust
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.core.fighters import Fighter
from engine.core.game import AnyGame, Reading
from engine.core.limits import MAX_FIGHTERS
from engine.core.names import stem
from engine.core.step import AnyStep
from engine.core.text import number
from engine.fight import participants
from engine.fight.events import Changed

__all__ = ["adjust", "commonest", "heads"]


def heads(game: AnyGame, fighters: list[Fighter]) -> int:
    return sum(map(game.heads, fighters))


def commonest(game: AnyGame, fight: AnyEncounter) -> list[Fighter]:
    """Return the standing opponents of the kind that there are most of."""
    standing = (f for f in fight.fighters.values() if f.status == "up" and not f.inert)
    foes, counts = [f for f in standing if f.npc and f.side == "enemy"], Counter[str]()
    for foe in foes:
        counts[stem(foe.name)] += game.heads(foe)
    return [foe for foe in foes if stem(foe.name) == counts.most_common(1)[0][0]]


def adjust(game: AnyGame, step: AnyStep, command: Adjust) -> None:
    if command.ticket not in (None, step.fight.counter):
        raise Stale("The fight has changed since that forecast. Make a new one with `/forecast`.")
    if not (kind := commonest(game, step.fight)):
        raise RuleError("No opponent is standing. Add some with `/init add`.")
    more = number(command.more, "The change", -heads(game, kind), MAX_FIGHTERS)
    step.new_id()
    if more > 0 and not _resized(game, step, kind[-1], more):
        last = kind[-1]
        add = Add(name="").but(
            name=last.group or stem(last.name),
            count=more,
            group=bool(last.group),
            hidden=last.hidden,
        )
        reading = Reading(last.with_buffs(()).sheet, (), ())
        participants.add_npc(game, step, participants.Npc(add, reading))
    for fighter in reversed(kind if more < 0 else []):
        if (fewer := min(-more, game.heads(fighter))) == game.heads(fighter):
            participants.take_out(game, step, [step.fighter(fighter.id)])
        elif fewer:
            _resized(game, step, fighter, -fewer)
        more += fewer


def _resized(game: AnyGame, step: AnyStep, fighter: Fighter, more: int) -> bool:
    if (after := game.with_more_heads(fighter, more)) is None:
        return False
    step.put(after)
    step.emit(Changed(who=after.who, how=f"is now {after.health}"))
    return True
