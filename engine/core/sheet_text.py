"""The shape of sheet text, which every game shares: entries like `body 5` and `smartlink`."""

import re
from collections.abc import Callable, Sequence, Sized
from typing import TypeVar

from engine.core import tables
from engine.core.errors import RuleError
from engine.core.game import Stock
from engine.core.model import Frozen
from engine.core.names import Names
from engine.core.text import clean, quote, split

W = TypeVar("W")

MAX_ENTRY = 200
_MOST = {"guns": 20, "weapons": 20, "skills": 50, "notes": 30}

_DECORATION = re.compile(
    r"^[-*•] |\*\*|\.$|^(?:attributes|skills|cyberware|gear) ?:", re.IGNORECASE
)
_RATED = re.compile(r"[^\W\d_][^\d:=(]*[:=]? ?[0-9]+(?:/[0-9]+)?(?: ?\([0-9]+\))?")


class _Stocks(Frozen):
    stock: tuple[Stock, ...]


def load_stock(game: str) -> tuple[Stock, ...]:
    return tables.load(game, "stock", _Stocks).stock


def unusable(warnings: Sequence[str], example: str) -> RuleError:
    return RuleError(
        f"Nothing in the sheet text could be used. {' '.join(warnings[:3])} "
        f"Write it like `{example}`."
    )


def check_size(**lists: Sized) -> None:
    for what, held in lists.items():
        if len(held) > _MOST[what]:
            raise RuleError(f"A sheet holds at most {_MOST[what]} {what}. Leave some out.")


def named_first(weapons: Sequence[W], named: Sequence[W]) -> tuple[W, ...]:
    """On a stock sheet, a weapon that was asked for by name is the one to have in hand."""
    return tuple(sorted(weapons, key=lambda weapon: weapon not in named))


def entries(
    text: str, stock: Sequence[Stock], keep_whole: Callable[[str], bool]
) -> tuple[Stock | None, list[str]]:
    """The stock fighter that the text names, if any, and its other entries.

    `body 5 quickness 4` is taken as two entries, unless `keep_whole` says that it is one.
    """
    ready_made = Names.of("stock fighter", ((fighter.name, fighter) for fighter in stock))
    base: Stock | None = None
    found: list[str] = []
    for typed in split(clean(text).replace("|", ",")):
        entry = _DECORATION.sub("", typed).strip()
        if len(entry) > MAX_ENTRY:
            raise RuleError(f"{quote(entry)} is too long for one entry. Put commas between them.")
        if fighter := ready_made.exact(entry):
            if base:
                raise RuleError(f"A sheet cannot be both {base.name} and {fighter.name}. Keep one.")
            base = fighter
        elif entry:
            pairs = _RATED.findall(entry)
            run_on = len(pairs) > 1 and " ".join(pairs) == entry and not keep_whole(entry)
            found += pairs if run_on else [entry]
    return base, found


def label_and_value(entry: str) -> tuple[str, str] | None:
    """`Body: 5` and `Body (5)` are (`body`, `5`). The value starts at the first digit or sign."""
    entry = re.sub(r"(?<=[^\W\d_]) ?\(([0-9]+)\)$", r" \1", entry)
    found = re.fullmatch(r"([^\W\d_][^\d:=()]*?) ?[:=]? ?((?:\+|(?<= )-)?[0-9].*)", entry)
    return (found[1].lower(), found[2]) if found and not found[1].endswith("-") else None
