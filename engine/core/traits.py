"""Changes to ratings, which a trait makes for good and an effect for a while."""

from typing import NamedTuple

from engine.core.model import Frozen
from engine.core.text import some_of

__all__ = ["INCLUDED", "Change", "Trait"]

INCLUDED = "included"
"""A condition that never holds: the sheet's totals have this change in them already."""


class Change(NamedTuple):
    rating: str
    by: int
    when: tuple[str, ...] = ()
    """It counts only on an attack of which all of these are true, such as `melee`."""

    def __str__(self) -> str:
        return " ".join((f"{self.rating} {self.by:+}", *self.when))


class Trait(Frozen):
    """An implant, power, talent or drug. Without changes it is only a name."""

    name: str
    changes: tuple[Change, ...] = ()
    essence: float = 0
    drug: bool = False
    """It counts only once it is taken, as an effect."""
    crash: str = ""
    """The damage that a drug deals when it wears off."""
    gives: str = ""
    """An entry of sheet text that comes with it, such as a weapon."""

    @property
    def counts(self) -> bool:
        return bool(self.changes or self.essence or self.gives)

    def __str__(self) -> str:
        details = some_of(
            self.drug and "drug",
            *map(str, self.changes),
            bool(self.essence) and f"essence {self.essence:g}",
            self.crash and f"crash {self.crash}",
        )
        return f"{self.name} ({', '.join(details)})" if details else self.name
