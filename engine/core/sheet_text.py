"""The shape of sheet text, which every game shares: entries like `body 5` and `smartlink`."""

import re
from collections.abc import Callable, Iterator, Sequence

from engine.core.errors import RuleError
from engine.core.game import Stock
from engine.core.names import Names
from engine.core.text import clean, split

_RATED = r"[^\W\d_][^\d:=(]*[:=]? ?[0-9]+(?:/[0-9]+)?"


def entries(text: str, stock: Sequence[Stock], keep_whole: Callable[[str], bool]) -> Iterator[str]:
    """Each entry, with a stock fighter's name replaced by that fighter's entries.

    `body 5 quickness 4` is taken as two entries, unless `keep_whole` says that it is one.
    """
    ready_made = Names.of("stock fighter", ((fighter.name, fighter) for fighter in stock))
    typed = [re.sub(r"^[-*•] |\*\*|\.$", "", entry).strip() for entry in split(clean(text))]
    typed = [entry for entry in typed if entry]
    bases = [fighter for entry in typed if (fighter := ready_made.exact(entry))]
    if len(bases) > 1:
        raise RuleError(f"A sheet cannot be both {bases[0].name} and {bases[1].name}. Keep one.")
    for base in bases:
        yield from split(base.stats)
    for entry in typed:
        if ready_made.exact(entry):
            continue
        pairs = re.findall(_RATED, entry) if len(entry) <= 200 else []
        run_on = len(pairs) > 1 and " ".join(pairs) == entry and not keep_whole(entry)
        yield from pairs if run_on else [entry]


def label_and_value(entry: str) -> tuple[str, str] | None:
    """`Body: 5` is (`body`, `5`). The value starts at the first digit or sign."""
    found = re.fullmatch(r"([^\W\d_][^\d:=]*?) ?[:=]? ?([+-]?[0-9].*)", entry)
    return (found[1].lower(), found[2]) if found else None
