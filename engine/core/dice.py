"""Where faces come from, and the record of every die that a command rolled."""

import re
import secrets
from typing import Protocol

from engine.core.errors import RuleError
from engine.core.limits import MAX_DICE, MAX_NUMBER
from engine.core.model import Frozen
from engine.core.text import number


class Source(Protocol):
    def face(self, sides: int) -> int: ...


class FairSource:
    """The operating system's randomness."""

    def face(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1


class Throw(Frozen):
    sides: int
    faces: tuple[int, ...]


class Dice:
    """One command's dice."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.thrown: list[Throw] = []

    def roll(self, count: int, sides: int) -> tuple[int, ...]:
        check_count(count)
        faces = tuple(self._source.face(sides) for _ in range(count))
        if faces:
            self.thrown.append(Throw(sides=sides, faces=faces))
        return faces


def check_count(count: int) -> None:
    if count > MAX_DICE:
        raise RuleError(f"One roll takes at most {MAX_DICE} dice, not {count}. Roll fewer.")


class Sum(Frozen):
    """Dice that are added up, such as `2d6+3`."""

    count: int
    sides: int
    bonus: int

    @classmethod
    def read(cls, text: str) -> "Sum | None":
        parts = re.fullmatch(r"([0-9]*)d([0-9]+)([+-][0-9]+)?", text.lower().replace(" ", ""))
        if not parts:
            return None
        return cls(
            count=number(parts[1] or 1, "The number of dice", 1, MAX_DICE),
            sides=number(parts[2], "A die's sides", 2),
            bonus=number(parts[3] or 0, "The bonus", -MAX_NUMBER),
        )

    def __str__(self) -> str:
        return f"{self.count}D{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")
