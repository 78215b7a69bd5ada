"""Spending and refreshing the Combat Pool."""

from dataclasses import replace

from engine.core.errors import RuleError
from engine.core.text import number, plural
from engine.systems.sr2.state import Fighter, Step


def read(text: str | None, most: int) -> int:
    """A number of dice, or `all` for as many as may be used."""
    if text and text.lower() in ("all", "max"):
        return most
    return number(text or 0, "`pool`")


def spend(fighter: Fighter, dice: int) -> Fighter:
    if dice > fighter.pool:
        raise RuleError(
            f"{fighter.name} has {plural(fighter.pool, 'Combat Pool die', 'Combat Pool dice')} "
            f"left, not {dice}. {_way_out(fighter.pool)}"
        )
    return fighter.with_stance(pool_spent=fighter.stance.pool_spent + dice) if dice else fighter


def spend_on_test(
    fighter: Fighter, text: str | None, rating: int, name: str
) -> tuple[Fighter, int]:
    """A test takes no more pool dice than the rating that it rolls."""
    dice = read(text, min(rating, fighter.pool))
    if rating < dice <= fighter.pool:
        raise RuleError(
            f"Combat Pool adds at most as many dice as the rating: {fighter.name} has "
            f"{name.title()} {rating}. {_way_out(rating)}"
        )
    return spend(fighter, dice), dice


def _way_out(most: int) -> str:
    return f"Use `pool:{most}` or fewer." if most else "Leave `pool` out."


def refresh(step: Step, fighter_id: int) -> None:
    """Hits that still wait are resisted from the old pool, so they hold the refresh back."""
    if step.fight.waiting_for(fighter_id):
        decisions = tuple(
            d.but(payload=d.payload.but(holds_refresh=True)) if d.fighter == fighter_id else d
            for d in step.fight.decisions
        )
        step.fight = replace(step.fight, decisions=decisions)
    else:
        restore(step, fighter_id)


def restore(step: Step, fighter_id: int) -> None:
    if (fighter := step.fighter(fighter_id)).stance.pool_spent:
        step.put(fighter.with_stance(pool_spent=0))
