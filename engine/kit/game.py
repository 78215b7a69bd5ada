"""A base for games whose sheets, options and actions are declared."""

from collections.abc import Sequence
from typing import Any, cast

from engine.core.cards import Choice
from engine.core.commands import Act
from engine.core.compendium import Entry, EntryReading
from engine.core.content import PACKAGED, Content, Table
from engine.core.encounter import Effect, F, P, R, T
from engine.core.errors import RuleError
from engine.core.game import Game, Reading, Stock, Typing
from engine.core.model import Frozen
from engine.core.names import key
from engine.core.step import Step
from engine.core.text import split
from engine.kit import actions, belongings, common_actions, trait_text
from engine.kit.compendium import Compendium
from engine.kit.fighters import Fighter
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
        return effect.but(mods=modifiers.spelled_out(mods, self.content, self._is_stock_modifier))

    def _is_stock_modifier(self, typed: str) -> bool:
        try:
            self.with_content(PACKAGED).check_effect(Effect(name="any", mods=typed))
        except RuleError:
            return False
        return True

    def with_changes(self, effect: Effect, on: F | None, /) -> Effect:
        if not issubclass(self.reader, FullReader):
            return effect
        sheet = cast(BaseSheet, on.sheet) if on else self.reader.blank
        if not (effect.mods or effect.initiative or effect.damage):
            carried = next((d for d in sheet.drugs if key(d.name) == key(effect.name)), None)
            trait = carried or trait_text.find(self.content[self.reader.traits], effect.name)
            if trait and trait.changes:
                changes = tuple(map(sheet.checked, trait.changes))
                return effect.but(name=trait.name, changes=changes, crash=trait.crash)
        changes, rest = (), []
        for entry in split(effect.mods):
            read = trait_text.read_change(entry, sheet.conditions)
            if read and sheet.rating_called(read[0].rating):
                changes += tuple(map(sheet.checked, read))
            else:
                rest.append(entry)
        return effect.but(mods=", ".join(rest), changes=changes) if changes else effect

    @property
    def drug_names(self) -> Sequence[str]:
        traits = self.content[self.reader.traits] if issubclass(self.reader, FullReader) else ()
        return [trait.name for trait in traits if trait.drug]

    def act_in_common(self, step: Step[F, T, P, R], actor: F, command: Act, /) -> bool:
        row = self.actions.names.match(command.name)
        if row is None or not row.common or not isinstance(actor, Fighter):
            return False
        actions.find(self.actions, step, command)
        actor.check_standing()

        def pay() -> Fighter:
            self.pay(step, actor.id, row.name)
            return cast(Fighter, step.fighter(actor.id))

        doing = common_actions.Doing(self, step, actor, command.target or "", pay)
        common_actions.ACTIONS[row.name](doing)
        return True

    def pay(self, step: Step[F, T, P, R], fighter_id: int, action: str, /) -> None:
        """Charge a fighter for one of the common actions, or refuse it."""
        raise NotImplementedError

    def belongings(self, fighter: F, /) -> Sequence[str]:
        return belongings.names_of(fighter) if isinstance(fighter, Fighter) else ()

    def give(self, step: Step[F, T, P, R], giver: F, taker: F, what: str, /) -> str:
        if not isinstance(giver, Fighter) or not isinstance(giver.sheet, BaseSheet):
            return super().give(step, giver, taker, what)
        return belongings.give(cast(Any, step), giver, cast(Fighter, taker), what)

    @classmethod
    def choices(cls, typing: Typing[F, T, P, R]) -> Sequence[Choice] | None:
        return suggest(cls.options, cls.actions, typing)
