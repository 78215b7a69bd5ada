"""Pools, symbols and monitors in words and Unicode."""

from collections.abc import Iterable, Mapping

from engine.core.cards import bold
from engine.core.text import dotted, listing, plural, some_of
from engine.systems.genesys.dice import Change, Check, Result, Symbol, Term
from engine.systems.genesys.gear import WEAR
from engine.systems.genesys.pool_text import COLOURS, SQUARES
from engine.systems.genesys.state import Fighter, Injury

_MARKS = str.maketrans("SATFHDLK", "✓▲★✗▼⊗○●")
_NAMES: dict[Symbol, tuple[str, str]] = {
    "advantage": ("advantage", "advantage"),
    "triumph": ("Triumph", "Triumphs"),
    "threat": ("threat", "threat"),
    "despair": ("Despair", "Despairs"),
}
_MARK_OF: dict[Symbol, str] = {"advantage": "▲", "triumph": "★", "threat": "▼", "despair": "⊗"}
_SQUARE_OF: dict[Change, str] = dict(SQUARES.items())
_SHIFTS: dict[Change, str] = {
    "upgrade": "🟩→🟨",
    "downgrade": "🟨→🟩",
    "upgrade difficulty": "🟪→🟥",
    "downgrade difficulty": "🟥→🟪",
}
_MOST_SQUARES = 6
_BAR = 10


def count(symbol: Symbol, n: int) -> str:
    return plural(n, *_NAMES[symbol])


def leftovers(result: Result) -> dict[Symbol, int]:
    found: dict[Symbol, int] = {
        "advantage": result.advantages,
        "triumph": result.triumphs,
        "threat": -result.advantages,
        "despair": result.despairs,
    }
    return {symbol: n for symbol, n in found.items() if n > 0}


def symbols(held: Mapping[Symbol, int]) -> str:
    return dotted(*(f"{_MARK_OF[symbol]} {count(symbol, n)}" for symbol, n in held.items() if n))


def price(cost: Mapping[Symbol, int]) -> str:
    return listing(count(symbol, n) for symbol, n in cost.items() if n) or "nothing"


def verdict(result: Result) -> str:
    """`success with 2 advantage and 1 Triumph`."""
    rest = leftovers(result)
    return ("success" if result.passed else "failure") + (f" with {price(rest)}" if rest else "")


def _pips(check: Check) -> str:
    light, dark = check.pips
    return dotted(light > 0 and f"○ {light} light", dark > 0 and f"● {dark} dark")


def outcome(check: Check) -> str:
    """Give the verdict, and any pips. Force dice alone neither succeed nor fail."""
    only_force = set(check.pool.dice) == {"force"}
    return dotted(not only_force and verdict(check.result), _pips(check))


def result_line(result: Result) -> str:
    net = result.successes
    if net > 0:
        first = f"✓ {plural(net, 'success', 'successes')}"
    else:
        first = f"✗ {plural(-net, 'failure')}" if net else "no success"
    return bold(dotted(first, symbols(leftovers(result))))


def _change(change: Change, n: int) -> str:
    if change in _SQUARE_OF:
        square = _SQUARE_OF[change]
        return square * n if 0 < n <= _MOST_SQUARES else f"{n:+} {square}"
    if change in _SHIFTS:
        return _SHIFTS[change] + (f" x{n}" if n > 1 else "")
    return f"{change} x{n}" if change.startswith("remove") else f"+{n} {change}"


def sources(terms: Iterable[Term], *, known: bool) -> list[str]:
    """A line for each source of dice."""
    lines = []
    for term in terms:
        dice = "".join(_change(change, n) for change, n in term.dice.items() if n)
        if label := term.label if known or term.veiled is None else term.veiled:
            lines.append(f"{dice} {label}".strip())
    return lines


def pool_lines(check: Check, *, known: bool) -> tuple[str, ...]:
    """The pool is named in words, so that nothing rests on colour."""
    dice = check.pool.dice
    named = ", ".join(f"{dice.count(die)} {COLOURS[die]}" for die in dict.fromkeys(dice))
    return some_of(*sources(check.terms, known=known), f"Pool: {named or 'no dice'}")


def check_lines(check: Check, *, known: bool) -> tuple[str, ...]:
    faces = (f"{SQUARES[die]}{shown.translate(_MARKS) or '-'}" for die, shown in check.shown)
    result = set(check.pool.dice) != {"force"} and result_line(check.result)
    return some_of(*pool_lines(check, known=known), " ".join(faces), result, bold(_pips(check)))


def _bar(taken: int, threshold: int, square: str) -> str:
    """In tenths. Only a track that has reached its threshold looks full."""
    threshold = max(1, threshold)
    filled = _BAR if taken >= threshold else min(_BAR - 1, -(-taken * _BAR // threshold))
    return square * filled + "⬜" * (_BAR - filled)


def _next_loss(fighter: Fighter) -> str:
    if fighter.size == 1 or fighter.status != "up":
        return ""
    wounds = plural(fighter.wounds_to_next_loss, "more wound drops", "more wounds drop")
    return f"{wounds} the {'next' if fighter.alive > 1 else 'last'}"


def totals(fighter: Fighter) -> str:
    condition = fighter.condition
    return dotted(
        f"Wounds {condition.wounds}/{fighter.threshold}",
        _next_loss(fighter),
        fighter.has_strain and f"Strain {condition.strain}/{fighter.sheet.strain_threshold}",
    )


def tracks(fighter: Fighter) -> tuple[str, ...]:
    wounds, strain = fighter.condition.wounds, fighter.condition.strain
    most = fighter.sheet.strain_threshold
    return some_of(
        f"{_bar(wounds, fighter.threshold, '🟥')} Wounds {wounds}/{fighter.threshold}",
        _next_loss(fighter),
        fighter.has_strain and f"{_bar(strain, most, '🟨')} Strain {strain}/{most}",
    )


def injury_line(injury: Injury) -> str:
    part = f" ({injury.part.capitalize()})" if injury.part else ""
    row = injury.row
    lasts = row.lasting.dice or row.lasting.states or injury.part
    text = f": {row.text}" if lasts else ""
    if injury.rounds_left:
        text = f": dies when {'this' if injury.rounds_left == 1 else 'the next'} round ends"
    return f"🩸 {injury.name}{part}, severity {row.severity}{text}"


def posture(fighter: Fighter) -> list[str]:
    """What anyone can see of how they stand."""
    stance = fighter.stance
    aim = ("aiming at a spot" if stance.aims_at_location else "aiming") if stance.aims else ""
    effects = [
        effect.name + (f" ({effect.turns} turns)" if effect.turns > 1 else "")
        for effect in stance.effects
    ]
    counted = (
        n + (f" x{c}" if (c := effects.count(n)) > 1 else "") for n in dict.fromkeys(effects)
    )
    return list(
        some_of(
            stance.prone and "prone",
            stance.cover and "in cover",
            aim + (" x2" if stance.aims > 1 else ""),
            stance.held == () and bool(fighter.sheet.weapons) and "empty-handed",
            *counted,
        )
    )


def gear_notes(fighter: Fighter) -> list[str]:
    ammo = ((weapon.name, fighter.loaded(weapon)) for weapon in fighter.sheet.weapons)
    return [
        *(f"{name}: {left or 'no'} ammo" for name, left in ammo if left is not None),
        *(f"{name}: {WEAR[steps]}" for name, steps in fighter.condition.wear.items() if steps),
    ]
