"""A number on a sheet, declared once.

Reading and writing sheet text, showing a sheet, `/init set` and its autocomplete all follow from
`luck: Annotated[int, Stat("luck", 1, 9)] = 1` on the sheet's model.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names
from engine.core.text import number

__all__ = ["Stat", "Stats"]


@dataclass(frozen=True)
class Stat:
    name: str
    low: int = 0
    high: int = MAX_RATING
    aliases: tuple[str, ...] = ()
    _: KW_ONLY
    shown: bool = True
    """False if the game shows it in a line of its own making, or not at all."""
    always: bool = False
    """It is written out even at its default."""
    set_as: str = ""
    """Its name in `/init set`, where the plain one means what is left of it."""
    usual: int | None = None
    """Its value where the sheet keeps it in a mapping, and leaves it out."""
    field: str = ""
    """Where the sheet keeps it. If that is a mapping, it is kept there under its name."""

    def of(self, sheet: Frozen) -> int | None:
        value: Any = getattr(sheet, self.field)
        return value.get(self.name) if isinstance(value, dict) else value

    def in_effect(self, sheet: Frozen) -> int | None:
        """Return its value, even if that follows from a property of the same name."""
        value = self.of(sheet)
        return getattr(sheet, self.name.replace(" ", "_"), self.usual) if value is None else value

    def read(self, text: str | int) -> int:
        return number(text, self.name.capitalize(), self.low, self.high)

    def change(self, sheet: Frozen, value: int) -> dict[str, object]:
        """Return the fields of the sheet that make it this value."""
        old = getattr(sheet, self.field)
        return {self.field: old | {self.name: value} if isinstance(old, dict) else value}


class Stats:
    """The stats that are declared on a sheet's model, after any that are given here."""

    def __init__(self, model: type[Frozen], *first: Stat) -> None:
        declared = [
            replace(stat, field=name)
            for name, field in model.model_fields.items()
            for stat in field.metadata
            if isinstance(stat, Stat)
        ]
        self._all = (*first, *declared)
        self._defaults = {name: field.default for name, field in model.model_fields.items()}
        self.names = Names[Stat]("entry")
        for stat in self._all:
            self.names.add(stat.name, stat, stat.aliases)

    def __iter__(self) -> Iterator[Stat]:
        return iter(self._all)

    def _stated(self, stat: Stat, sheet: Frozen) -> bool:
        return stat.of(sheet) not in (None, self._defaults[stat.field])

    def write(self, sheet: Frozen) -> list[str]:
        """Return the entries of sheet text for them."""
        return [f"{s.name} {s.of(sheet)}" for s in self if s.always or self._stated(s, sheet)]

    def shown(self, sheet: Frozen) -> list[str]:
        """Return the words for those that are off their default, and in no other line."""
        return [f"{s.name} {s.of(sheet)}" for s in self if s.shown and self._stated(s, sheet)]
