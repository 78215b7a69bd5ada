"""A base for games whose sheets, options and actions are declared."""

from collections.abc import Sequence
from typing import Any

from engine.core.cards import Choice
from engine.core.compendium import Entry, EntryReading
from engine.core.content import Content, Table
from engine.core.encounter import Effect, F, P, R, T
from engine.core.game import Game, Reading, Stock, Typing
from engine.core.model import Frozen
from engine.kit.compendium import Compendium
from engine.kit.full_reader import FullReader
from engine.kit.options import Options, suggest
from engine.kit.sheet_text import Reader
from engine.kit.sheets import BaseSheet

__all__ = ["DeclaredGame"]


class DeclaredGame(Game[F, T, P, R]):
    reader: type[Reader[Any, Any]]
    options: Options[Typing[F, T, P, R]]
    actions: Table[Any]
    compendium: Compendium | None = None

    @property
    def stock(self) -> Sequence[Stock]:
        return tuple(self.content[self.reader.stock])

    @property
    def example_stats(self) -> str:
        return self.reader.example

    def read_sheet(self, text: str, base: F | None = None) -> Reading:
        return self.reader.parse(text, base.sheet if base else None, self.content)

    def import_sheet(self, entries: Sequence[str]) -> Reading:
        return self.reader.for_import(self.content).reading("\n".join(entries))

    @property
    def entry_examples(self) -> Sequence[str]:
        return self.compendium.examples if self.compendium else ()

    def read_entry(self, text: str, /) -> EntryReading:
        return self.compendium.read(self.key, text) if self.compendium else super().read_entry(text)

    def has_stock(self, entry: Entry, /) -> bool:
        return self.compendium is not None and self.compendium.has_stock(entry)

    def content_with(self, content: Content, entries: Sequence[Entry], *, gm: bool) -> Content:
        return self.compendium.lay(content, entries, gm=gm) if self.compendium else content

    def armed(self, sheet: Frozen, /) -> Frozen:
        if issubclass(self.reader, FullReader) and isinstance(sheet, BaseSheet) and sheet.awaited:
            armed: Frozen = self.reader.armed(sheet, self.content)
            return armed
        return sheet

    def spelled_out(self, effect: Effect) -> Effect:
        """Give an effect the values of the campaign's modifiers that it names, or is named for."""
        if self.compendium is None:
            return effect
        modifiers = self.compendium.modifiers
        mods = effect.mods or self.content[modifiers.named].exact(effect.name) or ""
        return effect.but(mods=modifiers.spelled_out(mods, self.content))

    @classmethod
    def choices(cls, typing: Typing[F, T, P, R]) -> Sequence[Choice] | None:
        return suggest(cls.options, cls.actions, typing)
