"""Where faces come from, and the record of every die that a command rolled."""

import re
import secrets
from collections import Counter
from collections.abc import Iterable
from typing import Protocol, Self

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


class Replay:
    """A source that gives the same faces again after `rewind`, so a restart rerolls nothing."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._drawn: list[tuple[int, int]] = []
        self._at = 0

    def rewind(self) -> Self:
        self._at = 0
        return self

    def face(self, sides: int) -> int:
        if self._at >= len(self._drawn) or self._drawn[self._at][0] != sides:
            self._drawn[self._at :] = [(sides, self._source.face(sides))]
        self._at += 1
        return self._drawn[self._at - 1][1]


class Throw(Frozen):
    sides: int
    faces: tuple[int, ...]
    purpose: str = ""


class Dice:
    """One command's dice. Where it is worked out anew, `kept` is what it rolled before.

    A kept throw serves only its own purpose, so that a change to one pool moves no other's faces.
    """

    def __init__(self, source: Source, kept: Iterable[Throw] = (), entry: int = 0) -> None:
        self._source = source
        self.entry = entry
        self.kept = list(kept)
        self._attacks: Counter[int] = Counter()
        self._attack = self._role = ""
        self.thrown: list[Throw] = []

    def next_attack(self, attacker: int) -> None:
        self._attacks[attacker] += 1
        self._attack, self._role = f"{attacker}.{self._attacks[attacker]}", ""

    def next_move(self) -> None:
        self._attack = self._role = ""

    def origin(self, victim: int | None) -> str:
        return f"{self.entry}/{self._attack}/{victim or ''}"

    @staticmethod
    def victim_in(origin: str) -> int:
        return int(origin.rpartition("/")[2] or 0)

    def answering(self, origin: str) -> None:
        self._attack, self._role = origin, ""

    def of(self, role: str) -> Self:
        """Say what the next throws are for."""
        self._role = role
        return self

    def roll(self, count: int, sides: int) -> tuple[int, ...]:
        check_count(count)
        if not count:
            return ()
        purpose = f"{self._attack} {self._role}".strip()
        faces = self._take(purpose, sides)
        faces += tuple(self._source.face(sides) for _ in range(count - len(faces)))
        # Faces that are spare now stay on record, since a later change may need them again.
        self.thrown.append(Throw(sides=sides, faces=faces, purpose=purpose))
        return faces[:count]

    def _take(self, purpose: str, sides: int) -> tuple[int, ...]:
        for n, throw in enumerate(self.kept):
            if (throw.purpose, throw.sides) == (purpose, sides):
                return self.kept.pop(n).faces
        return ()

    def again(self, kept: Iterable[Throw], entry: int) -> "Dice":
        return Dice(self._source, kept, entry)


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
