"""The parts of a tracker and of a turn's card that look the same in every game."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from engine.core.cards import BOLD, Card, Section, bold
from engine.core.encounter import F
from engine.core.fighters import Fighter, View
from engine.core.text import dotted, listing, shorten, some_of

__all__ = [
    "DONE",
    "TO_COME",
    "UP",
    "Look",
    "folded",
    "headed",
    "health_mark",
    "is_hurt",
    "look",
    "monitors",
    "nobody_up",
    "row",
    "sections",
    "short",
    "shown",
    "up_card",
]

UP, TO_COME, DONE = "▶️", "▫️", "☑️"
_PHONE_WIDTH = 39
"""The characters of ordinary text that an embed holds on a screen 390 px wide."""
_SOUND = "🟩"
_HEALTH_MARKS = {
    word: mark
    for mark, words in {
        _SOUND: ("unhurt", "intact"),
        "🟨": ("lightly hurt", "strained", "injured"),
        "🟧": ("hurt", "damaged"),
        "🟥": ("badly hurt", "gravely injured"),
        "💤": ("unconscious", "stabilised", "overcome by strain"),
        "🩸": ("dying",),
        "💀": ("dead", "wiped out", "disrupted"),
        "💥": ("destroyed", "wrecked", "holed"),
    }.items()
    for word in words
}

Fact = str | bool | None


def short(name: str) -> str:
    return shorten(name, 40)


def health_mark(fighter: Fighter) -> str:
    """Pick the mark for a fighter's health word, so that it tells no more than the word does."""
    word = fighter.health
    if mark := _HEALTH_MARKS.get(word):
        return mark
    if fighter.status != "up":
        return "💀" if fighter.status == "dead" else "💤"
    # A group is "3 strong" until one of it falls.
    return _SOUND if word.endswith(" strong") or not fighter.harm else "🟧"


def is_hurt(fighter: Fighter) -> bool:
    """Tell whether a fighter's monitor has anything on it."""
    return bool(fighter.harm) or health_mark(fighter) != _SOUND


def folded(lines: Iterable[str], prefix: str = "") -> tuple[str, ...]:
    """Break each line that is too long for a phone between its facts."""
    done: list[str] = []
    for line in filter(None, lines):
        first, *rest = line.split(" · ")
        done.append(prefix + first)
        for fact in rest:
            longer = f"{done[-1]} · {fact}"
            within_markup = done[-1].count(BOLD) % 2 or done[-1].count("`") % 2
            if within_markup or len(longer) <= _PHONE_WIDTH:
                done[-1] = longer
            else:
                done.append(prefix + fact)
    return tuple(done)


class Look(NamedTuple):
    """All that a tracker shows of one fighter, apart from their place in the order.

    It follows from the fighter alone, so a game makes it in a `remembered` function, and a step
    redraws only those whom it changed.
    """

    name: str
    state: str
    below: tuple[str, ...] = ()
    """The numbers of a hurt NPC, for a reader who knows them."""
    monitor: Section | None = None
    """The boxes of a hurt player character."""
    spent: str = ""
    """What an unhurt player character has left of all that they have drawn on."""

    def lines(self, lead: str = "", more: str = "", *, up: bool = False) -> tuple[str, ...]:
        """Write the fighter's line between what the order adds to it, and any lines under it."""
        line = f"{bold(self.name) if up else self.name} {self.state}"
        line = f"{lead} {line}" if lead else line
        return (f"{line} · {more}" if more else line, *self.below)


def look(
    fighter: F,
    *tags: Fact,
    known: bool,
    numbers: Callable[[F], str],
    boxes: Callable[[F], Iterable[str]],
    spent: Callable[[F], str] | None = None,
) -> Look:
    """Describe a fighter: one line if they are unhurt, and else `boxes` or an NPC's `numbers` too.

    `tags` say how they stand, and are left out once they are down.
    """
    name, word = short(fighter.name), fighter.health
    mark, player = _HEALTH_MARKS.get(word) or health_mark(fighter), not fighter.npc
    state = dotted(
        f"{mark} {word}",
        not player and fighter.side == "ally" and "ally",
        *(tags if any(tags) and fighter.status == "up" else ()),
        player and bool(fighter.operator) and "rigged",
        fighter.away and "away",
        fighter.hidden and "hidden",
    )
    if not (player or known) or not is_hurt(fighter):
        used = spent(fighter) if player and spent else ""
        return Look(name, state, spent=used and f"{name}: {used}")
    if player:
        return Look(name, state, monitor=Section(title=name, lines=folded(boxes(fighter))))
    return Look(name, state, below=folded([numbers(fighter)], "↳ "))


def sections(looks: Iterable[Look]) -> tuple[Section, ...]:
    """Gather what goes under the order: the boxes of the hurt, then what the unhurt have left."""
    looks = list(looks)
    found = [each.monitor for each in looks if each.monitor is not None]
    if spent := tuple([each.spent for each in looks if each.spent]):
        found.append(Section(title="Left to spend", lines=spent))
    return tuple(found)


def headed(heading: str, lines: Sequence[str]) -> list[str]:
    """Put a heading over some lines, unless there are none."""
    return [bold(heading), *lines] if lines else []


def row(fighter: Fighter, label: str, *details: str | bool | None) -> str:
    """Make a plain line, for a game that gives every player character one of the `monitors`."""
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
