"""A game's tables: the packaged rows, read when first needed, under any of a campaign's own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from engine.core.names import Names, key

__all__ = ["PACKAGED", "Content", "Table", "by_name"]

R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Table(Generic[R]):
    """Rows that are found by name. `what` is what a refusal calls one."""

    what: str
    load: Callable[[], Mapping[str, R]]
    aliases: Callable[[str, R], Iterable[str]] = lambda name, row: ()
    any_word: bool = False
    unlisted: frozenset[str] = frozenset()
    """The rows that only their whole name finds, and that are never offered or hinted at."""

    @cached_property
    def rows(self) -> Mapping[str, R]:
        return self.load()

    @cached_property
    def names(self) -> Names[R]:
        names = Names[R](self.what, any_word=self.any_word)
        for name, row in self.rows.items():
            add = names.add_unlisted if name in self.unlisted else names.add
            add(name, row, self.aliases(name, row))
        return names

    def find(self, typed: str) -> R:
        return self.names.find(typed)

    def exact(self, typed: str) -> R | None:
        return self.names.exact(typed)

    @cached_property
    def listed(self) -> Mapping[str, R]:
        return {name: row for name, row in self.rows.items() if name not in self.unlisted}

    def __iter__(self) -> Iterator[R]:
        return iter(self.listed.values())


def by_name(rows: Iterable[R]) -> dict[str, R]:
    return {row.name: row for row in rows}  # type: ignore[attr-defined]


@dataclass(frozen=True, eq=False)
class Content:
    """The tables as one campaign has them. `content[WEAPONS]` is that table with its own rows."""

    _own: Mapping[Table[Any], Table[Any]] = field(default_factory=dict)

    def __getitem__(self, table: Table[R]) -> Table[R]:
        return self._own.get(table, table)

    def with_rows(self, table: Table[R], rows: Mapping[str, R]) -> "Content":
        """Return it with these rows added. Each replaces a row of the same name."""
        return self.with_table(Table(table.what, lambda: rows), over=table)

    def with_table(self, own: Table[R], over: Table[R]) -> "Content":
        """Return it with one table's rows laid over another's. Neither is read until it is used."""
        under = self[over]

        def load() -> dict[str, R]:
            taken = set(map(key, own.rows))
            return {**own.rows, **{n: row for n, row in under.rows.items() if key(n) not in taken}}

        merged = replace(over, load=load, unlisted=own.unlisted | under.unlisted)
        return Content({**self._own, over: merged})


PACKAGED = Content()
