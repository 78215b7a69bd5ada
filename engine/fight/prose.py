"""`say`: a player's own line beside what they do."""

from engine.core.commands import Act, Attack, Cast, Declare
from engine.core.errors import RuleError
from engine.core.game import AnyGame
from engine.core.notes import Spoke
from engine.core.step import AnyStep
from engine.fight import orders, selection

__all__ = ["MOST_SAID", "say"]

MOST_SAID = 1000


def say(game: AnyGame, step: AnyStep, command: Attack | Act | Cast | Declare) -> None:
    """Tell the line now or, with orders that are secret until a report, keep it for that."""
    find = orders.ordered if isinstance(command, Declare) else selection.actors
    speaker, words = find(game, step, command.actor)[0], step.for_the_table(command.say or "")
    later = game.by_post(step.fight) and game.round(step.fight) > 0
    if later and not isinstance(command, Declare):
        words = f"{speaker.line}\n{words}".strip()
    if len(words) > MOST_SAID:
        raise RuleError(
            f"`say` takes at most {MOST_SAID} characters, not {len(words)}. Shorten it."
        )
    if later:
        step.put(speaker.but(line=words))
    else:
        step.emit(Spoke(who=speaker.who, words=words))
