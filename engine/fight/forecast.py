"""Playing a fight out many times, with everyone on the game's tactics."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from engine.core.commands import Begin
from engine.core.dice import Dice, check_count
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.game import AnyGame
from engine.core.step import AnyStep, Step
from engine.core.text import number
from engine.fight import steps
from engine.fight.automatic import harm_in
from engine.fight.outcomes import is_stalemate, outcome
from engine.systems import game_of

__all__ = ["MOST_FIGHTS", "Tally", "check", "play_out", "prepared", "tallies"]

MOST_FIGHTS = 100_000
MOST_ROUNDS = 200
QUIET_ROUNDS = 40
"""A fight in which nobody is hurt for this long is undecided."""
_Z = 1.96


class _Seeded(Dice):
    """Dice that keep no record, since nobody fixes a forecast's fights."""

    def __init__(self, seed: int) -> None:
        super().__init__(self)
        self._random = random.Random(seed).random

    def face(self, sides: int) -> int:
        return int(self._random() * sides) + 1

    def next_attack(self, attacker: int) -> None:
        return

    def roll(self, count: int, sides: int) -> tuple[int, ...]:
        check_count(count)
        return tuple([int(self._random() * sides) + 1 for _ in range(count)])


@dataclass
class Tally:
    """What came of the fights that were played."""

    lengths: Counter[tuple[str, int]] = field(default_factory=Counter)
    """By outcome (`won`, `lost` or `undecided`) and number of rounds."""
    down: dict[str, int] = field(default_factory=dict)
    dead: dict[str, int] = field(default_factory=dict)
    """By name, for the players' side. `down` includes the dead."""

    @property
    def fights(self) -> int:
        return self.lengths.total()

    def share(self, result: str) -> float:
        return sum(n for (each, _), n in self.lengths.items() if each == result) / self.fights

    @property
    def rounds(self) -> float:
        return sum(rounds * n for (_, rounds), n in self.lengths.items()) / self.fights

    @property
    def margin(self) -> float:
        """Return how far the share of wins could be off, at 95%, by the Wilson interval."""
        n, won = self.fights, self.share("won")
        spread = _Z * sqrt(won * (1 - won) / n + (_Z / (2 * n)) ** 2)
        return (spread + abs(0.5 - won) * _Z**2 / n) / (1 + _Z**2 / n)

    def add(self, fight: AnyEncounter, rounds: int) -> None:
        result = outcome(fight)
        self.lengths[result if result in ("won", "lost") else "undecided", rounds] += 1
        for fighter in (each for each in fight.fighters.values() if each.side == "ally"):
            name, status = fighter.name, fighter.status
            self.down[name] = self.down.get(name, 0) + (status != "up")
            self.dead[name] = self.dead.get(name, 0) + (status == "dead")

    def facts(self) -> dict[str, Any]:
        """Return it as `firefight forecast --json` prints it."""
        return {
            "fights": self.fights,
            "players_win": self.share("won"),
            "opponents_win": self.share("lost"),
            "undecided": self.share("undecided"),
            "rounds": self.rounds,
            "fighters": {
                name: {"down": down / self.fights, "dead": self.dead[name] / self.fights}
                for name, down in self.down.items()
            },
        }


def check(fight: AnyEncounter, fights: int) -> None:
    """Refuse a forecast that could tell nothing."""
    number(fights, "`fights`", 1, MOST_FIGHTS)
    sides = {f.side for f in fight.fighters.values() if f.status == "up" and not f.inert}
    if "enemy" not in sides:
        raise RuleError("No opponent is standing. Add some with `/init add`, or name a `roster`.")
    if "ally" not in sides:
        raise RuleError(
            "Nobody stands on the players' side. Have them join, or `/init add` some allies."
        )


def prepared(game: AnyGame, fight: AnyEncounter) -> AnyEncounter:
    """Return the fight with everyone in the open, and with an answer for every hit."""
    fighters = {}
    for i, fighter in fight.fighters.items():
        asked = not fighter.npc or fight.rules.npc_soak == "ask" or not game.standing_answers
        standing = fighter.standing or (game.usual_answer(fighter) if asked else None)
        fighters[i] = fighter.but(hidden=False, standing=standing)
    return fight.but(fighters=fighters)


def play_out(game: AnyGame, step: AnyStep, deadline: float = float("inf")) -> bool:
    """Play until the fight is decided or gets nowhere. False if the time runs out first."""
    if not game.round(step.fight):
        steps.carry_out(game, step, Begin())
    pilot, first = steps.autopilot(game, step), game.round(step.fight)
    now, hurt_in, harm = first, first, harm_in(step.fight)
    while not outcome(step.fight):
        if time.monotonic() > deadline:
            return False
        made = pilot.moves
        if not pilot.advance(lambda _: True):
            pilot.move_on()
        if (later := game.round(step.fight)) != now:
            now, before, harm = later, harm, harm_in(step.fight)
            hurt_in = now if harm != before else hurt_in
            stuck = now - hurt_in == 1 and is_stalemate(game, step.fight)
            if stuck or now - hurt_in >= QUIET_ROUNDS or now - first >= MOST_ROUNDS:
                break
        elif pilot.moves == made and not outcome(step.fight):
            break
    return True


def tallies(fight: AnyEncounter, fights: int, seed: int, seconds: float) -> Iterator[Tally]:
    """Play the fight out so many times or for so long, and yield the tally after each."""
    game = game_of(fight.system).with_content(fight.content)
    start, dice, tally = prepared(game, fight), _Seeded(seed), Tally()
    deadline, earlier = time.monotonic() + seconds, max(0, game.round(fight) - 1)
    for _ in range(fights):
        step = Step(start, dice, 0, gm=True)
        step.watched = False
        if not play_out(game, step, deadline):
            return
        tally.add(step.fight, max(1, game.rounds_played(step.fight) - earlier))
        yield tally
