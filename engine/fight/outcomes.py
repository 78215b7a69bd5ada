"""Whether a fight is decided, or never can be."""

from typing import Literal

from engine.core.encounter import AnyEncounter
from engine.core.fighters import View
from engine.core.game import AnyGame

__all__ = ["Outcome", "is_stalemate", "outcome"]

Outcome = Literal["won", "lost", "drawn"]
_GM = View(gm=True)


def outcome(fight: AnyEncounter, view: View | None = None) -> Outcome | None:
    """Tell how it has ended for the players' side, as far as the reader (by default a GM) sees."""
    present, standing, view = set(), set(), view or _GM
    for fighter in fight.fighters.values():
        if fighter.side not in standing and not fighter.inert and view.sees(fighter):
            present.add(fighter.side)
            if fighter.status == "up":
                standing.add(fighter.side)
                if len(standing) == 2:
                    return None
    if len(beaten := present - standing) == 2:
        return "drawn"
    return "won" if "enemy" in beaten else "lost" if beaten else None


def is_stalemate(game: AnyGame, fight: AnyEncounter) -> bool:
    """Tell whether none of those in sight can harm a foe."""
    standing = [f for f in fight.visible(fight.view()) if f.status == "up" and not f.inert]
    return not any(
        game.can_harm(fight, fighter, foe)
        for fighter in standing
        for foe in standing
        if foe.side != fighter.side and not fighter.away
    )
