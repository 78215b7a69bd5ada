"""The parts of a tracker and of a turn's card that look the same in every game."""

from collections.abc import Callable, Container, Iterable, Sequence

from engine.core.cards import Card, Section
from engine.core.encounter import F
from engine.core.fighters import Fighter, View
from engine.core.text import dotted, listing, shorten, some_of

__all__ = ["monitors", "nobody_up", "row", "short", "shown", "up_card"]


def short(name: str) -> str:
    return shorten(name, 40)


def row(fighter: Fighter, label: str, *details: str | bool | None) -> str:
    """Make a fighter's line. A player character has a monitor in place of a word for its health."""
    return dotted(
        label,
        fighter.npc and fighter.side == "ally" and "ally",
        (fighter.npc or fighter.status != "up") and fighter.health,
        *details,
        bool(fighter.operator) and not fighter.npc and "rigged",
        fighter.away and "away",
        fighter.hidden and "hidden",
    )


def monitors(
    fighters: Iterable[F], up: Container[int], lines: Callable[[F], tuple[str, ...]]
) -> tuple[Section, ...]:
    """Make a section for each player character, with those who are up first."""
    players = sorted((f for f in fighters if not f.npc), key=lambda f: f.id not in up)
    return tuple(Section(title=player.name, lines=lines(player)) for player in players)


def shown(up: Sequence[F], view: View) -> list[F]:
    """Return those who are seen, or one hidden fighter to stand for all if none is."""
    return [fighter for fighter in up if view.sees(fighter)] or list(up[:1])


def up_card(up: Iterable[Fighter], view: View, *lines: str | bool | None) -> Card:
    names = [short(name) for name in view.names(up)]
    title = f"{listing(names, most=4)} {'are' if len(names) > 1 else 'is'} up"
    return Card(title=title, lines=some_of(*lines), tone="turn")


def nobody_up(round_name: str) -> Card:
    advice = f"The GM can `/pass` to begin the next {round_name}, or `/init end`."
    return Card(title="Nobody can act", lines=(advice,))
