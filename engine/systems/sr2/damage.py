"""Damage codes, staging and the condition monitor."""

import re
from enum import IntEnum
from typing import Literal

from engine.core.errors import RuleError
from engine.core.model import Frozen, derived
from engine.core.text import number, quote

Track = Literal["physical", "stun"]
BOXES = 10


class Level(IntEnum):
    LIGHT = 1
    MODERATE = 2
    SERIOUS = 3
    DEADLY = 4

    @classmethod
    def read(cls, text: str) -> "Level | None":
        return next((x for x in cls if text.upper() in (x.name, x.letter)), None)

    @classmethod
    def of_track(cls, boxes: int) -> "Level | None":
        """A track reads as the highest level whose boxes are filled."""
        return _BY_BOXES[min(boxes, BOXES)]

    @property
    def boxes(self) -> int:
        return (1, 3, 6, 10)[self - 1]

    @property
    def letter(self) -> str:
        return self.word[0]

    @property
    def word(self) -> str:
        return ("Light", "Moderate", "Serious", "Deadly")[self - 1]

    def raised(self, steps: int) -> "Level":
        return Level(min(self + steps, Level.DEADLY))

    def shifted(self, steps: int) -> "Level | None":
        return self.raised(steps) if self + steps >= Level.LIGHT else None


_BY_BOXES = [
    max((level for level in Level if boxes >= level.boxes), default=None)
    for boxes in range(BOXES + 1)
]


def stage(level: Level, attack: int, resistance: int) -> Level | None:
    """The level follows the net successes, a step for every two, and can fall to nothing."""
    return level.shifted(int((attack - resistance) / 2))


def clean_miss(attack: int, pool_successes: int) -> bool:
    """The victim's Combat Pool dice alone beat the attack."""
    return pool_successes > attack


def split_track(text: str) -> tuple[str, Track | None]:
    """`3 stun` is (`3`, stun)."""
    found = re.search(r"\(?(stun|physical|phys)\b\)?", text, re.IGNORECASE)
    if not found:
        return text.strip(), None
    rest = text[: found.start()] + text[found.end() :]
    return rest.strip(), "stun" if found[1].lower() == "stun" else "physical"


class DamageCode(Frozen):
    power: int
    level: Level
    track: Track = "physical"
    flechette: bool = False

    @classmethod
    def parse(cls, text: str) -> "DamageCode | None":
        rest, track = split_track(text)
        parts = re.fullmatch(r"([0-9]+) ?([a-z]+) ?(\(f\))?", rest, re.IGNORECASE)
        if not parts or not (level := Level.read(parts[2])):
            return None
        power = number(parts[1], "Power", 1)
        return cls(power=power, level=level, track=track or "physical", flechette=bool(parts[3]))

    @classmethod
    def read(cls, text: str) -> "DamageCode":
        if code := cls.parse(text):
            return code
        raise RuleError(
            f"{quote(text)} is not a damage code. Give a Power and a level (L, M, S or D), "
            "like `9M` or `6S stun`."
        )

    def __str__(self) -> str:
        flechette, stun = "(f)" * self.flechette, " Stun" * (self.track == "stun")
        return f"{self.power}{self.level.letter}{flechette}{stun}"


class Monitor(Frozen):
    """Boxes filled. Physical runs on past 10 into overflow."""

    physical: int = 0
    stun: int = 0
    stable: bool = False
    tended: bool = False
    """First aid has been given for these wounds."""
    waited: int = 0
    """Minutes toward the next box of bleeding, or the next Healing Test."""
    rested: int = 0
    """Minutes toward the next test against Stun."""

    def hurt(self, boxes: int, track: Track) -> "Monitor":
        overflow = boxes if track == "physical" else max(0, self.stun + boxes - BOXES)
        if not overflow:
            return self.but(stun=self.stun + boxes, rested=0 if boxes else self.rested)
        return Monitor(physical=self.physical + overflow, stun=self.stun + boxes - overflow)

    def healed(self, boxes: int, track: Track) -> "Monitor":
        return self.with_boxes(max(0, self.boxes(track) - boxes), track)

    def with_boxes(self, boxes: int, track: Track) -> "Monitor":
        """Set a track. A new level starts its own wait for a Healing Test."""
        if Level.of_track(boxes) == Level.of_track(self.boxes(track)):
            return self.but(**{track: boxes})
        return self.but(**{track: boxes, "waited" if track == "physical" else "rested": 0})

    def with_stable(self, *, stable: bool) -> "Monitor":
        """Stop or start the bleeding. Minutes of bleeding do not count as rest, nor the reverse."""
        if stable == self.stable or self.physical < BOXES:
            return self.but(stable=stable)
        return self.but(stable=stable, waited=0)

    def boxes(self, track: Track) -> int:
        return self.physical if track == "physical" else self.stun

    @derived
    def modifier(self) -> int:
        """Added to target numbers, taken off Reaction. A full track counts as Serious."""
        levels = (Level.of_track(max(0, self.physical)), Level.of_track(max(0, self.stun)))
        return sum(min(level, Level.SERIOUS) for level in levels if level)

    @property
    def out(self) -> bool:
        return self.physical >= BOXES or self.stun >= BOXES

    def dead(self, body: int) -> bool:
        return self.physical > BOXES + body

    def health(self, body: int) -> str:
        if self.dead(body):
            return "dead"
        if self.out:
            deadly = "stabilised" if self.stable else "dying"
            return deadly if self.physical >= BOXES else "unconscious"
        worst = Level.of_track(max(self.physical, self.stun))
        return ("unhurt", "lightly hurt", "hurt", "badly hurt")[worst or 0]
