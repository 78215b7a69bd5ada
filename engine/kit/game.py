"""A base for games whose sheets, options and actions are declared."""

from collections.abc import Sequence
from typing import Any

from engine.core.cards import Choice
from engine.core.content import Table
from engine.core.encounter import F, P, R, T
from engine.core.game import Game, Reading, Stock, Typing
from engine.kit.options import Options, suggest
from engine.kit.sheet_text import Reader

__all__ = ["DeclaredGame"]


class DeclaredGame(Game[F, T, P, R]):
    reader: type[Reader[Any, Any]]
    options: Options[Typing[F, T, P, R]]
    actions: Table[Any]

    @property
    def stock(self) -> Sequence[Stock]:
        return tuple(self.content[self.reader.stock])

    @property
    def example_stats(self) -> str:
        return self.reader.example

    def read_sheet(self, text: str, base: F | None = None) -> Reading:
        return self.reader.parse(text, base.sheet if base else None, self.content)

    @classmethod
    def choices(cls, typing: Typing[F, T, P, R]) -> Sequence[Choice] | None:
        return suggest(cls.options, cls.actions, typing)
