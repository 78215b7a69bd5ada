"""Range bands between pairs of fighters. A pair's range is unknown until something gives it."""

from engine.core.fighters import View
from engine.kit.ranges import FARTHEST, read_band
from engine.systems.genesys.gear import BAND_NAMES, Band
from engine.systems.genesys.state import Distance, Fight, Fighter, Step

MOVES: dict[Band, int] = {"engaged": 0, "short": 1, "medium": 2, "long": 4, "extreme": 6}
"""Manoeuvres from engaged."""
_BAND_AT = {moves: band for band, moves in MOVES.items()}
_METRES: dict[Band, int] = {
    "engaged": 2,
    "short": 10,
    "medium": 50,
    "long": 150,
    "extreme": FARTHEST,
}


def read(text: str) -> Band:
    return BAND_NAMES.exact(text) or read_band(text, _METRES)


def at(band: Band) -> Distance:
    return Distance(band, MOVES[band])


def between(one: Fighter, other: Fighter) -> Distance | None:
    return one.stance.distances.get(other.id)


def place(step: Step, one: int, other: int, distance: Distance) -> None:
    for fighter, far in ((step.fighter(one), other), (step.fighter(other), one)):
        if fighter.stance.distances.get(far) != distance:
            step.put(fighter.with_stance(distances=fighter.stance.distances | {far: distance}))


def moved(distance: Distance, by: int) -> Distance:
    """Half way between two bands, the one that was left still counts."""
    moves = distance.moves + by
    return Distance(_BAND_AT.get(moves, distance.band), moves)


def engaged_with(fight: Fight, fighter: Fighter) -> list[Fighter]:
    near = (i for i, distance in fighter.stance.distances.items() if distance.band == "engaged")
    return [fight.fighters[i] for i in near if i in fight.fighters]


def in_melee_with(fight: Fight, fighter: Fighter, view: View) -> list[Fighter]:
    """Return those engaged with the fighter who stand, as far as this reader knows."""
    return [f for f in engaged_with(fight, fighter) if f.status == "up" and view.sees(f)]
