"""Choosing which chances to show, and drawing them as bars."""

from collections.abc import Sequence
from fractions import Fraction

from engine.core.bars import bar
from engine.core.cards import bold
from engine.core.odds import Chances, Odds, at_least, percent
from engine.core.text import dotted

__all__ = ["every", "few", "in_words", "outcomes"]

_FEW, _MOST_COUNTS = 3, 8
_WIDTH = 8
_NO_BREAK = "\N{NO-BREAK SPACE}"
_LIKELY, _LUCKY = Fraction(2, 3), Fraction(1, 4)


def few(odds: Odds) -> tuple[str, ...]:
    """Draw the main chance, the two that come next, and that of dropping the target."""
    drops = {
        name: n for name, n in _likely({**odds.chances, **odds.outcomes}).items() if _drops(name)
    }
    first = list(odds.chances.items())[:1]
    leading = [(name, odds.chances[name]) for name in odds.leading if name in odds.chances]
    counts = [each for each in _counts(odds).items() if each[1] not in dict(first).values()]
    aims = (_LIKELY, _LUCKY) if first else (Fraction(9, 10), Fraction(1, 2), Fraction(1, 10))
    near = _nearest(dict(counts), aims)
    others = [each for each in odds.chances.items() if not _drops(each[0])]
    shown = list(dict([*first, *leading, *near, *others]).items())[:_FEW]
    return _rows(dict(shown) | drops, stress=bool(first))


def every(odds: Odds) -> tuple[str, ...]:
    """Draw every chance, the likely range of the count, and each outcome."""
    counts = list(_counts(odds).items())
    steps = dict(counts[:: (len(counts) - 1) // _MOST_COUNTS + 1 or 1])
    first, harm = dict(list(odds.chances.items())[:1]), outcomes(odds.outcomes)
    return (
        *_rows({**first, **steps, **odds.chances}, stress=bool(odds.chances)),
        *(("🩸 What comes of it:", *harm) if harm else ()),
    )


def outcomes(chances: Chances, most: int | None = None) -> tuple[str, ...]:
    """Draw outcomes that exclude each other, or only the `most` likeliest, in their own order."""
    likely = _likely(chances)
    kept = sorted(likely, key=lambda name: -likely[name])[:most]
    return _rows({name: chance for name, chance in likely.items() if name in kept})


def in_words(chances: Chances) -> str:
    """Join outcomes so that a line breaks between them, and never inside one."""
    parts = (f"{name} {percent(chance)}" for name, chance in _likely(chances).items())
    return dotted(*(part.replace(" ", _NO_BREAK) for part in parts))


def _rows(chances: Chances, *, stress: bool = False) -> tuple[str, ...]:
    """Put each bar first and in a code span, which lines the bars up on any screen."""
    rows: list[str] = []
    for name, chance in chances.items():
        words, drawn = f"{name} {percent(chance)}", bar(float(chance), _WIDTH)
        rows.append(
            f"`{drawn.replace(' ', _NO_BREAK)}` {bold(words) if stress and not rows else words}"
        )
    return tuple(rows)


def _nearest(counts: Chances, aims: Sequence[Fraction]) -> list[tuple[str, Fraction]]:
    """Pick for each aim the count whose chance is closest to it, and no count twice."""
    left = dict(counts)
    for aim in aims[: len(left)]:
        del left[min((abs(chance - aim), name) for name, chance in left.items())[1]]
    return [(name, chance) for name, chance in counts.items() if name not in left]


def _drops(name: str) -> bool:
    return name.lower().endswith(("drop", "dropped")) and "minions" not in name


def _counts(odds: Odds) -> dict[str, Fraction]:
    """Return the chance of each count or more, from the last that is sure to the last over 1%."""
    if (die := odds.count) is None:
        return {}
    chances = {n: at_least(die, n) for n in die.outcomes() if n > 0}
    likely = [n for n, chance in chances.items() if chance >= Fraction(1, 100)]
    sure = sum(chances[n] > Fraction(99, 100) for n in likely)
    counted = odds.counted.lower()
    words = "{n}+ {counted}" if counted.endswith("s") else "{counted} {n}+"
    return {
        words.format(n=n, counted=counted).capitalize(): chances[n]
        for n in likely[max(0, sure - 1) :]
    }


def _likely(chances: Chances) -> Chances:
    """Leave out what would round to nothing."""
    return {name: chance for name, chance in chances.items() if chance >= Fraction(1, 200)}
