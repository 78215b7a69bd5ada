"""The turn's timer: when it starts anew, when it stops, and what it says."""

from collections.abc import Sequence

from engine.core import durations
from engine.core.cards import Card, countdown, timestamp
from engine.core.commands import Command, Fix, SetTimer, TimeUp, Undo
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.events import Event
from engine.core.fighters import Fighter, View, Who
from engine.core.game import AnyGame
from engine.core.step import AnyStep
from engine.core.text import listing, quote, some_of, yes_or_no
from engine.core.waiting import Timer
from engine.fight.outcomes import outcome

__all__ = [
    "Reminded",
    "TimedOut",
    "TimerSet",
    "after",
    "awaited",
    "line",
    "only_hits_wait",
    "read",
    "set_timer",
]

SHORTEST, LONGEST = durations.MINUTE, 30 * durations.DAY
_IDLE = "⏸️ The timer has paused, since nobody acted for a whole round. Any move starts it again."


def read(typed: str) -> str:
    """Check a value of `turn_timer`, and return it as it is stored."""
    if yes_or_no(typed) is False or typed.lower() in ("none", "never"):
        return "off"
    if not SHORTEST <= (seconds := durations.read(typed)) <= LONGEST:
        why = "under a minute" if seconds < SHORTEST else "over 30 days"
        raise RuleError(f"{quote(typed)} is {why}. A timer takes `1m` to `30d`, or `off`.")
    return durations.write(seconds)


class _Awaiting(Event):
    awaited: tuple[Who, ...]
    """Those who are up, or who have a hit to answer."""

    def _names(self, view: View) -> str:
        seen = (who for who in self.awaited if view.sees(who))
        names = dict.fromkeys("the GM" if who.npc else who.name for who in seen)
        return listing(names, most=6) or "the GM"

    def calls(self) -> Sequence[int | None]:
        return [who.owner for who in self.awaited] or [None]


class Reminded(_Awaiting):
    deadline: int = 0
    """0 once it has passed."""
    then: str = ""

    def tell(self, view: View) -> Card:
        names = self._names(view)
        if not self.deadline:
            lines = ("The turn still waits, and this is the last reminder.",)
            return Card(title=f"⏰ Time is up for {names}", lines=lines, tone="waiting")
        lines = (f"Half of the time is gone. It ends {timestamp(self.deadline)}{self.then}.",)
        return Card(title=f"⏰ Waiting for {names}", lines=lines, tone="waiting")


class TimedOut(_Awaiting):
    what: str

    def tell(self, view: View) -> Card:
        return Card(title=f"⏰ Time is up for {self._names(view)}", lines=some_of(self.what))


class TimerSet(Event):
    paused: bool

    def tell(self, view: View) -> Card:
        return Card(title="⏸️ The timer is paused" if self.paused else "⏰ The timer runs again")


def only_hits_wait(game: AnyGame, fight: AnyEncounter) -> bool:
    """Tell whether those who are up will play themselves as soon as the players have answered."""
    asked = fight.rules.npc_turns == "auto" and any(d.answerer for d in fight.decisions)
    up = game.up(fight) if asked else ()
    return bool(up) and all(fighter.npc and not fighter.manual for fighter in up)


def awaited(game: AnyGame, fight: AnyEncounter) -> tuple[Who, ...]:
    hit = (fight.fighters[d.fighter] for d in fight.decisions if d.fighter)
    up = [] if only_hits_wait(game, fight) else game.up(fight)
    fighters: dict[int, Fighter] = {f.id: f for f in (*up, *hit)}
    # A question for the GM, such as who is in a blast, counts as an NPC's.
    asked = [Who(id=0, name="")] if fight.waiting_for(None) else []
    return (*(fighter.who for fighter in fighters.values()), *asked)


def set_timer(game: AnyGame, step: AnyStep, command: SetTimer) -> None:
    if (timer := step.fight.timer) is None:
        raise RuleError(
            "No timer is running. Set one with `/campaign rules rule:turn_timer value:12h`; it "
            "runs from initiative until one side is down."
        )
    if command.paused and timer.paused == "by the GM":
        raise RuleError("The timer is paused already.")
    timer = timer.but(paused="by the GM") if command.paused else timer.but(paused=None, since=0)
    step.fight = step.fight.but(timer=timer)
    step.emit(TimerSet(paused=command.paused))


def line(fight: AnyEncounter) -> str:
    """Tell the deadline, for the tracker and a turn's ping."""
    if (timer := fight.timer) is None:
        return ""
    if timer.paused:
        return _IDLE if timer.paused == "idle" else "⏸️ The timer is paused"
    ends = "ended" if timer.stage == "expired" else "ends"
    return f"⏰ The time {ends} {countdown(timer.deadline)}"


def after(
    game: AnyGame, before: AnyEncounter, fight: AnyEncounter, command: Command | None, now: int
) -> Timer | None:
    """Return the timer that a step leaves. Without a command, only the rules have changed."""
    setting, number = fight.rules.turn_timer, game.round(fight) if fight.open else 0
    if setting == "off" or not number:
        return None
    period = durations.read(setting)
    timer, moved = fight.timer, fight.moment != before.moment
    if isinstance(command, Fix):
        timer = before.timer
        moved = (number, _up(game, fight)) != (game.round(before), _up(game, before))
    if outcome(fight, fight.view()):
        # The GM's pause holds for any reinforcements.
        return timer if timer and timer.paused == "by the GM" else None
    timer = timer or Timer(period=period, attended=number - 1)
    if isinstance(command, Undo):
        # The turn gets its old deadline back, unless that would strike again at once.
        moved = timer.deadline < now + SHORTEST
    if isinstance(command, TimeUp):
        # Orders that waited for a hit may not have fitted, and the player then needs time.
        moved |= fight.decisions != before.decisions
        idle = number > timer.attended + 1
        timer = timer.but(stage="expired", paused="idle" if idle else None)
    elif command is not None:
        moved |= timer.paused == "idle"
        paused = None if timer.paused == "idle" else timer.paused
        timer = timer.but(attended=min(number, game.round(before)), paused=paused)
    if moved or not timer.since or timer.period != period:
        return timer.but(period=period, since=now, stage="running")
    return timer


def _up(game: AnyGame, fight: AnyEncounter) -> list[int]:
    return [fighter.id for fighter in game.up(fight)]
