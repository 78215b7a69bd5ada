"""Finding a thing by the name that someone typed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from itertools import accumulate, islice, takewhile
from typing import Generic, Protocol, TypeVar

from engine.core.errors import AmbiguousName, RuleError, UnknownName
from engine.core.limits import MAX_NAME
from engine.core.text import clean, listing, quote, unquote

T = TypeVar("T")
K = TypeVar("K", bound=str)
_MOST_COMPARED = 300


class _Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=_Named)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without its case, accents, quotes or spacing."""
    letters = unicodedata.normalize("NFKD", clean(name)).casefold()
    return re.sub(r"[\u0300-\u036f\s'\"_.\-]", "", letters)


def called(name: str, things: Iterable[N]) -> N | None:
    """Return the thing of just that name, which spares building `Names` for it."""
    for thing in things:
        if thing.name == name:
            return thing
    return None


def stem(name: str) -> str:
    """`Guard` of `Guard 2`."""
    return re.sub(" [0-9]+$", "", name)


def words_in_reach(words: Iterable[str]) -> int:
    """Count the leading words that could still be one name, however loosely it is typed."""
    lengths = accumulate(len(word) + 1 for word in words)
    return sum(1 for _ in takewhile(lambda length: length <= 2 * MAX_NAME, lengths))


def valid_name(text: str) -> str:
    name = unquote(" ".join(clean(text).split()))
    if not key(name):
        raise RuleError(f"{quote(text)} will not do as a name. Use at least one letter.")
    if len(name) > MAX_NAME:
        raise RuleError(f"A name has at most {MAX_NAME} characters; this one has {len(name)}.")
    return name


def free_names(name: str, count: int, taken: Iterable[str]) -> list[str]:
    """The name itself if one is wanted and it is free, else the next numbered ones."""
    used = {key(other) for other in taken}
    bare = key(name) in used
    if count == 1 and not bare and key(f"{name} 1") not in used:
        return [name]
    numbered = (f"{name} {n}" for n in range(1 + bare, len(used) + count + 2))
    return [new for new in numbered if key(new) not in used][:count]


class Names(Generic[T]):
    """An exact name wins, then a unique prefix; otherwise the error lists the candidates."""

    def __init__(self, what: str, *, any_word: bool = False) -> None:
        """With `any_word`, a later word serves as a prefix too: `Predator` for `Ares Predator`."""
        self._what = what
        self._any_word = any_word
        self._things: dict[str, T] = {}
        self._spellings: dict[str, str] = {}
        self._tails: list[tuple[str, str]] = []
        self._unlisted: dict[str, T] = {}

    @classmethod
    def of(
        cls, what: str, things: Iterable[tuple[str, T]], *, any_word: bool = False
    ) -> "Names[T]":
        names = cls(what, any_word=any_word)
        for name, thing in things:
            names.add(name, thing)
        return names

    @classmethod
    def words(cls, what: str, spellings: Mapping[K, Iterable[str]]) -> "Names[K]":
        """Make names that stand for themselves, each with its other spellings."""
        names = Names[K](what)
        for name, others in spellings.items():
            names.add(name, name, others)
        return names

    def add(self, name: str, thing: T, aliases: Iterable[str] = ()) -> None:
        self._things[name] = thing
        for spelling in (name, *aliases):
            self._spellings.setdefault(key(spelling), name)
            words = spelling.split() if self._any_word else []
            self._tails += ((key("".join(words[n:])), name) for n in range(1, len(words)))

    def add_unlisted(self, name: str, thing: T, aliases: Iterable[str] = ()) -> None:
        """Add a thing that only its whole name finds, and that no refusal hints at."""
        for spelling in (name, *aliases):
            self._unlisted.setdefault(key(spelling), thing)

    def exact(self, typed: str) -> T | None:
        if (spelled := key(typed)) in self._unlisted:
            return self._unlisted[spelled]
        name = self._spellings.get(spelled)
        return None if name is None else self._things[name]

    def match(self, typed: str) -> T | None:
        """Return what `find` would, or None where it would refuse."""
        if (thing := self.exact(typed)) is not None:
            return thing
        starting = self._starting(key(typed))
        if not starting and typed[-1:] in ("s", "S"):
            return self.exact(typed[:-1])
        return self._things[starting[0]] if len(starting) == 1 else None

    def find(self, typed: str) -> T:
        if (thing := self.match(typed)) is not None:
            return thing
        if several := self._starting(key(typed)):
            raise AmbiguousName(f"{quote(typed)} could be {listing(several, 'or')}. Which?")
        raise UnknownName(f"There is no {self._what} {quote(typed)}.{self._hint(typed)}")

    def _starting(self, start: str) -> list[str]:
        if not start:
            return []
        found = {name: 0 for spelled, name in self._spellings.items() if spelled.startswith(start)}
        if found:
            return list(found)
        return list({name: 0 for tail, name in self._tails if tail.startswith(start)})

    def close_to(self, typed: str) -> str:
        """` Did you mean …?`, or nothing."""
        wanted, spellings = key(typed)[:MAX_NAME], list(self._spellings)
        if len(spellings) > _MOST_COMPARED:  # Comparing thousands would hold up the bot.
            spellings = list(islice((s for s in spellings if s[:2] == wanted[:2]), _MOST_COMPARED))
        close = get_close_matches(wanted, spellings, n=3, cutoff=0.7)
        meant = dict.fromkeys(self._spellings[spelling] for spelling in close)
        return f" Did you mean {listing(meant, 'or')}?" if meant else ""

    def _hint(self, typed: str) -> str:
        every = f" Choose from {listing(self._things, 'or')}." if self._things else ""
        return self.close_to(typed) or every
