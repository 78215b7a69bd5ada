"""What the games' tactics share."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from engine.core.commands import Act, Attack, Cast, Spend
from engine.core.encounter import F
from engine.core.fighters import Fighter

__all__ = ["NOT_READY", "act", "attack", "best", "cast", "spend"]

V = TypeVar("V")

NOT_READY = 0.5
"""What is left of a weapon's worth if it must first be reloaded or picked up."""
# Copies of these skip the cleaning that typed text needs.
_ACT, _ATTACK, _CAST, _SPEND = Act(name=""), Attack(), Cast(spell=""), Spend(what="")


def best(
    foes: Sequence[F], options: Callable[[F], Iterable[tuple[float, V]]]
) -> tuple[F, V] | None:
    """Return the first foe whom any option could harm, with the option that is worth the most."""
    for foe in foes:
        most, chosen = 0.0, None
        for worth, option in options(foe):
            if worth > most:
                most, chosen = worth, option
        if chosen is not None:
            return foe, chosen
    return None


def act(fighter: Fighter, name: str, target: str | None = None) -> Act:
    return _ACT.but(actor=fighter.name, name=name, target=target)


def attack(fighter: Fighter, foe: Fighter, **options: object) -> Attack:
    return _ATTACK.but(actor=fighter.name, target=foe.name, **options)


def cast(fighter: Fighter, foe: Fighter, **options: object) -> Cast:
    return _CAST.but(actor=fighter.name, target=foe.name, **options)


def spend(fighter: Fighter, what: str) -> Spend:
    return _SPEND.but(actor=fighter.name, what=what)
