"""What outlasts a fight."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from engine.core.encounter import Effect
from engine.core.fighters import Fighter
from engine.core.model import Frozen


class Settings(Frozen):
    gms: tuple[int, ...]
    system: str
    """The latest fight's, which serves between fights."""
    switches: dict[str, dict[str, str]]
    """By game: the switches that were set by hand, which outrank any preset."""
    pools: dict[str, dict[str, int]] = Field(default_factory=dict)
    """By game: the points that all of the campaign's fights share."""
    name: str = ""
    compendium: int = 0
    """How often the compendium has changed; 0 if there never was one."""


@dataclass(frozen=True)
class Campaign:
    id: int
    settings: Settings

    @property
    def name(self) -> str:
        return self.settings.name or f"Campaign {self.id}"


@dataclass(frozen=True)
class Character:
    id: int
    fighter: Fighter
    """As they stood when they last entered or left a fight."""
    encounter: int
    """Their latest fight."""
    fighting_in: int | None
    """That fight's channel, for as long as they are in it."""
    effects: tuple[Effect, ...] = ()
    """What lies on them between fights."""


class CharacterChange(NamedTuple):
    before: Character | None
    after: Character
