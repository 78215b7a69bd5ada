"""A base for games whose sheets are read by a `Reader`."""

from collections.abc import Sequence
from typing import Any

from engine.core.encounter import F, P, R, T
from engine.core.game import Game, Reading, Stock
from engine.kit.sheet_text import Reader

__all__ = ["DeclaredGame"]


class DeclaredGame(Game[F, T, P, R]):
    reader: type[Reader[Any, Any]]

    @property
    def stock(self) -> Sequence[Stock]:
        return tuple(self.content[self.reader.stock])

    @property
    def example_stats(self) -> str:
        return self.reader.example

    def read_sheet(self, text: str, base: F | None = None) -> Reading:
        return self.reader.parse(text, base.sheet if base else None, self.content)
