"""What a game offers for play by tapping."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.core.cards import Button, Choice
from engine.core.encounter import Decision, Encounter, F, P, R, T

SPEND_NOTHING = "spend nothing"
"""The standing answer that every game with waiting hits has."""


class Pick(NamedTuple):
    label: str
    sets: Mapping[str, str]
    """The command's options that it changes. An empty value leaves the option out."""
    about: str = ""


class PanelField(NamedTuple):
    """One setting on a panel."""

    name: str
    now: str
    picks: Sequence[Pick]
    many: bool = False
    """It sets the option of its name to a list."""


def dial(name: str, now: str, choices: Iterable[Choice], *, many: bool = False) -> PanelField:
    picks = [Pick(choice.value, {name: choice.value}, choice.hint) for choice in choices]
    return PanelField(name, now, picks, many)


def pool_dial(now: str | None, most: int) -> PanelField:
    picks = (Pick(f"{n} pool", {"pool": str(n)}) for n in range(1, most + 1))
    return PanelField(
        "pool", f"{now} pool" if now else "none", [Pick("none", {"pool": ""}), *picks]
    )


def point_dial(now: str | None, point: str, left: int) -> PanelField:
    """For a game whose `pool` is one point or none."""
    picks = [Pick("none", {"pool": ""}), Pick(point, {"pool": "1"}, f"{left} left")]
    return PanelField("pool", point if now not in (None, "0") else "none", picks[: 1 + bool(left)])


class AvailableAction(NamedTuple):
    """An `/action` that a fighter can take now; or one of the three below, which open a panel."""

    name: str
    about: str = ""
    target: str = ""
    asks: bool = False
    """It needs a fighter as its target."""


ATTACK, CAST, SUMMON = map(AvailableAction, ("attack", "cast", "summon"))


def soak_all(fight: Encounter[F, T, P, R], waiting: Sequence[Decision[P]]) -> Button:
    newest = str(fight.decisions[-1].id)
    return Button(label="Soak all", verb="soakall", ticket=waiting[-1].id, argument=newest)


def word_for(*, melee: bool, thrown: bool = False) -> str:
    """Return the label of the button that attacks with such a weapon."""
    return "Strike" if melee else "Throw" if thrown else "Fire"
