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

    @cached_property
    def rows(self) -> Mapping[str, R]:
        return self.load()

    @cached_property
    def names(self) -> Names[R]:
        names = Names[R](self.what, any_word=self.any_word)
        for name, row in self.rows.items():
            names.add(name, row, self.aliases(name, row))
        return names

    def find(self, typed: str) -> R:
        return self.names.find(typed)

    def exact(self, typed: str) -> R | None:
        return self.names.exact(typed)

    def __iter__(self) -> Iterator[R]:
        return iter(self.rows.values())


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
        under, taken = self[table], set(map(key, rows))

        def load() -> dict[str, R]:
            return {
                **rows,
                **{name: row for name, row in under.rows.items() if key(name) not in taken},
            }

        return Content({**self._own, table: replace(table, load=load)})


PACKAGED = Content()
