"""The shape of sheet text, which every game shares: entries like `body 5` and `smartlink`."""

import re
from collections.abc import Callable, Iterator, Sequence

from engine.core.errors import RuleError
from engine.core.game import Stock
from engine.core.names import Names
from engine.core.text import clean, quote, split

__all__ = ["MAX_ENTRIES", "MAX_ENTRY", "entries", "label_and_value", "name_and_details"]

MAX_ENTRY = 400
MAX_ENTRIES = 500

_DECORATION = re.compile(
    r"^[-*•] |\*\*|\.$|^(?:attributes|skills|cyberware|gear) ?:", re.IGNORECASE
)
_RATED = re.compile(r"[^\W\d_][^\d:=(]*+[:=]? ?[0-9]+(?:/[0-9]+)?(?: ?\([0-9]+\))?")


def _refuse(why: str) -> None:
    raise RuleError(why)


def entries(
    text: str,
    stock: Sequence[Stock],
    keep_whole: Callable[[str], bool],
    complain: Callable[[str], None] = _refuse,
) -> tuple[Stock | None, list[str]]:
    """Return the stock fighter that the text names, if any, and its other entries.

    `body 5 quickness 4` is taken as two entries, unless `keep_whole` says that it is one.
    `complain` is told of what cannot be taken, and by default refuses the text.
    """
    ready_made = Names.of("stock fighter", ((fighter.name, fighter) for fighter in stock))
    base: Stock | None = None
    found: list[str] = []
    for entry in _undecorated(text):
        if len(entry) > MAX_ENTRY:
            complain(f"{quote(entry)} is too long for one entry. Put commas between them.")
        elif (fighter := ready_made.exact(entry)) and base:
            complain(f"A sheet cannot be both {base.name} and {fighter.name}. Keep one.")
        elif fighter:
            base = fighter
        else:
            pairs = _RATED.findall(entry)
            run_on = len(pairs) > 1 and " ".join(pairs) == entry and not keep_whole(entry)
            found += pairs if run_on else [entry]
        if len(found) > MAX_ENTRIES:
            complain(
                f"A sheet holds at most {MAX_ENTRIES} entries, which leaves no room for "
                f"{quote(found[MAX_ENTRIES])} and all after it."
            )
            break
    return base, found[:MAX_ENTRIES]


def _undecorated(text: str) -> Iterator[str]:
    typed = split(clean(text).replace("|", ","))
    return filter(None, (_DECORATION.sub("", each).strip() for each in typed))


def name_and_details(entry: str) -> tuple[str, str]:
    """Split `Duster (5/3)` into `Duster` and `5/3`."""
    name, *rest = re.split(r"[(\[]", entry, maxsplit=1)
    return name.strip(), re.sub(r"[)\]]$", "", "".join(rest))


def label_and_value(entry: str) -> tuple[str, str] | None:
    """Split `Body: 5` or `Body (5)` into `body` and `5`, at the first digit or sign."""
    entry = re.sub(r"(?<=[^\W\d_]) ?\(([0-9]+)\)$", r" \1", entry)
    found = re.fullmatch(r"([^\W\d_][^\d:=()]*?) ?[:=]? ?((?:\+|(?<= )-)?[0-9].*)", entry)
    return (found[1].lower(), found[2]) if found and not found[1].endswith("-") else None
