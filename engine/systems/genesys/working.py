"""Pools, symbols and monitors in words and Unicode."""

from collections.abc import Callable, Iterable, Mapping

from engine.core.cards import bold, icon
from engine.core.text import dotted, listing, plural, some_of
from engine.systems.genesys.dice import Change, Check, Die, Result, Symbol, Term
from engine.systems.genesys.gear import WEAR
from engine.systems.genesys.pool_text import COLOURS, SQUARES
from engine.systems.genesys.state import Fighter, Injury

MARKS = dict(zip("SATFHDLK", "✓▲★✗▼⊗○●", strict=True))
_NAMES: dict[Symbol, tuple[str, str]] = {
    "advantage": ("advantage", "advantage"),
    "triumph": ("Triumph", "Triumphs"),
    "threat": ("threat", "threat"),
    "despair": ("Despair", "Despairs"),
}
_MARK_OF: dict[Symbol, str] = {"advantage": "▲", "triumph": "★", "threat": "▼", "despair": "⊗"}
_COLOUR_OF: dict[Change, str] = dict(COLOURS.items())
_SHIFTS: dict[Change, str] = {
    "upgrade": "green→yellow",
    "downgrade": "yellow→green",
    "upgrade difficulty": "purple→red",
    "downgrade difficulty": "red→purple",
}
_MOST_DRAWN = 20
_BAR = 8
"""With more squares, `Wounds 11/13` would not fit beside them on a phone."""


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


def symbols(held: Mapping[Symbol, int], drawn: Callable[[str], str] = str) -> str:
    """Count symbols in Unicode and words. `drawn` may mark the Unicode as an icon."""
    return dotted(*(f"{drawn(_MARK_OF[each])} {count(each, n)}" for each, n in held.items() if n))


def price(cost: Mapping[Symbol, int]) -> str:
    return listing(count(symbol, n) for symbol, n in cost.items() if n) or "nothing"


def verdict(result: Result) -> str:
    """`success with 2 advantage and 1 Triumph`."""
    rest = leftovers(result)
    return ("success" if result.passed else "failure") + (f" with {price(rest)}" if rest else "")


def _pips(check: Check, drawn: Callable[[str], str] = str) -> str:
    light, dark = check.pips
    return dotted(
        light > 0 and f"{drawn('○')} {light} light", dark > 0 and f"{drawn('●')} {dark} dark"
    )


def outcome(check: Check) -> str:
    """Give the verdict, and any pips. Force dice alone neither succeed nor fail."""
    only_force = set(check.pool.dice) == {"force"}
    return dotted(not only_force and verdict(check.result), _pips(check))


def result_line(result: Result) -> str:
    net = result.successes
    if net > 0:
        first = f"{icon('✓')} {plural(net, 'success', 'successes')}"
    else:
        first = f"{icon('✗')} {plural(-net, 'failure')}" if net else "no success"
    return bold(dotted(first, symbols(leftovers(result), icon)))


def _change(change: Change, n: int) -> str:
    if change in _SHIFTS:
        return _SHIFTS[change] + (f" x{n}" if n > 1 else "")
    if change.startswith("remove"):
        return f"{change} x{n}"
    return f"{n:+} {_COLOUR_OF.get(change, change)}"


def sources(terms: Iterable[Term], *, known: bool) -> list[str]:
    """Say in words where the dice came from. The skill that starts a pool is only named."""
    found = []
    for place, term in enumerate(terms):
        changes = ", ".join(_change(change, n) for change, n in term.dice.items() if n)
        is_skill = place == 0 and term.dice.keys() <= {"proficiency", "ability"}
        if label := term.label if known or term.veiled is None else term.veiled:
            found.append(label if is_skill else f"{label} {changes}".strip())
    return found


def pool_lines(check: Check, *, known: bool) -> tuple[str, ...]:
    """Show a pool that has yet to be rolled. It is named too, so that nothing rests on colour."""
    dice = check.pool.dice
    drawn = "".join(icon(SQUARES[die]) for die in dice) if len(dice) <= _MOST_DRAWN else ""
    named = ", ".join(f"{dice.count(die)} {COLOURS[die]}" for die in dict.fromkeys(dice))
    pool = f"{drawn} {named}".strip() or "No dice"
    return some_of(pool, dotted(*sources(check.terms, known=known)))


def drawn_pool(check: Check) -> str:
    """Draw a pool's dice without their faces, or write them short if they are many."""
    dice = check.pool.dice
    if 0 < len(dice) <= _MOST_DRAWN:
        return "".join(icon(SQUARES[die]) for die in dice)
    return f"`{check.pool.short}`"


def face_text(die: Die, face: str) -> str:
    """Write a rolled die in Unicode: its colour, and then its symbols or a dash."""
    return SQUARES[die] + ("".join(MARKS[letter] for letter in face) or "-")


def check_lines(check: Check, *, known: bool) -> tuple[str, ...]:
    """Show a roll: its result, the dice as they fell, and where they came from."""
    return some_of(
        set(check.pool.dice) != {"force"} and result_line(check.result),
        bold(_pips(check, icon)),
        " ".join(icon(face_text(die, face)) for die, face in check.shown) or "No dice",
        dotted(*sources(check.terms, known=known)),
    )


def _bar(taken: int, threshold: int, square: str) -> str:
    """In eighths. Only a track that has reached its threshold looks full."""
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
