"""A weapon in sheet text, like `Zip Gun (6L, SS, ammo 1)`, from a game's declared details."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from engine.core.errors import RuleError
from engine.core.limits import MAX_NUMBER
from engine.core.names import Names, valid_name
from engine.core.text import number, quote, some_of, split
from engine.kit.entries import name_and_details
from engine.kit.sheet_text import Notes

__all__ = [
    "RANGES",
    "SAYS_WEAPON",
    "Detail",
    "Stated",
    "entry",
    "flag",
    "hands",
    "modes",
    "named",
    "parse",
    "rated",
    "skill",
    "write",
]

SAYS_WEAPON = re.compile(r"weapons?\b ?[:=]? ?(.+)", re.IGNORECASE)
Stated = dict[str, Any]
"""The fields of a weapon that its details have given so far."""


class Detail(NamedTuple):
    read: Callable[[str, Stated], Stated | None]
    """Returns the fields that these words give, or None if they are some other detail."""
    show: Callable[[Any], str | bool | None] = lambda weapon: None
    last: bool = False
    """It takes almost any words, so the others are tried first."""


def rated(field: str, pattern: str, shown: str, low: int = 0, high: int = MAX_NUMBER) -> Detail:
    """Declare a number, which is the pattern's first group that matches. 0 is not shown."""

    def read(words: str, _: Stated) -> Stated | None:
        if not (found := re.fullmatch(pattern, words)):
            return None
        return {field: number(next(filter(None, found.groups())), f"A weapon's {field}", low, high)}

    return Detail(read, lambda weapon: (n := getattr(weapon, field)) and shown.format(n))


def flag(field: str, pattern: str, shown: str, *, value: bool = True) -> Detail:
    return Detail(
        lambda words, _: {field: value} if re.fullmatch(pattern, words) else None,
        lambda weapon: getattr(weapon, field) == value and shown,
    )


def named(field: str, find: Callable[[str], str | None], usual: str = "") -> Detail:
    """Declare a word from a list. The `usual` one is not shown."""
    return Detail(
        lambda words, _: {field: name} if (name := find(words)) else None,
        lambda weapon: getattr(weapon, field) != usual and getattr(weapon, field),
    )


def modes(names: Names[Any]) -> Detail:
    def read(words: str, stated: Stated) -> Stated | None:
        found = [names.exact(each) for each in words.split("/")]
        every = dict.fromkeys((*stated.get("modes", ()), *found))
        return {"modes": tuple(every)} if all(found) else None

    return Detail(read, lambda weapon: "/".join(weapon.modes))


def hands(usually_two: Callable[[Any], object]) -> Detail:
    """Declare the grip, which is shown only where it is not the usual one."""

    def read(words: str, _: Stated) -> Stated | None:
        found = re.fullmatch(r"(one|two|1|2)[ -]?hand(?:ed|s)?", words)
        return {"two_handed": found[1] in ("two", "2")} if found else None

    def show(weapon: Any) -> str | bool:
        unusual = weapon.two_handed != bool(usually_two(weapon))
        return unusual and ("two-handed" if weapon.two_handed else "one-handed")

    return Detail(read, show)


def _bands(words: str, _: Stated) -> Stated | None:
    if not (found := re.fullmatch(r"ranges?:? ?((?:[0-9]{1,5} ?/ ?){3}[0-9]{1,5}) ?m?", words)):
        return None
    bands = tuple(map(int, found[1].split("/")))
    if list(bands) != sorted(set(bands)) or not bands[0]:
        raise RuleError(f"{quote(words)} must rise from short to extreme: `ranges 5/15/30/50`.")
    return {"bands": bands}


RANGES = Detail(_bands, lambda w: bool(w.bands) and f"ranges {'/'.join(map(str, w.bands))}")
"""The metres at which a weapon's own short, medium, long and extreme range end."""
_CUSTOM = Detail(lambda words, _: {"custom": True} if words == "custom" else None)


def skill(find: Callable[[str], str | None], own: Iterable[str] = ()) -> Detail:
    """Declare the skill: one of the game's, one of the sheet's `own`, or any after `skill`."""
    names = Names.of("skill", ((name, name) for name in own))

    def read(words: str, _: Stated) -> Stated | None:
        said = re.fullmatch(r"skill:? ([^\W\d_]\D*)", words)
        typed = said[1] if said else words
        name = find(typed) or names.exact(typed) or (said and valid_name(typed))
        return {"skill": name} if name else None

    return Detail(read, lambda w: w.skill and (w.skill if find(w.skill) else f"skill {w.skill}"))


def entry(weapon: Any, written: str, read_back: Any) -> str:
    """Return a weapon's entry. `custom` keeps a stock weapon of its name from filling any gaps."""
    return f"weapon {written}" if read_back == weapon else f"weapon {written[:-1]}, custom)"


def parse(
    entry: str, details: Sequence[Detail], notes: Notes, plain: Callable[[str], str] = str.lower
) -> tuple[str, Stated]:
    """Return a weapon's name, and what its brackets state. What they cannot is noted."""
    said = SAYS_WEAPON.fullmatch(entry)
    typed, inside = name_and_details(said[1] if said else entry)
    name, stated = valid_name(typed), Stated()
    in_order = sorted((*details, _CUSTOM), key=lambda detail: detail.last)
    for words in (re.sub(r"(?i)^(?:w/ ?|with )", "", each) for each in split(inside)):
        readings = (detail.read(plain(words), stated) for detail in in_order)
        if (fields := next((each for each in readings if each is not None), None)) is None:
            notes.warnings.append(
                f"{quote(words)} on the {name} was not understood, and is left out."
            )
        stated |= fields or {}
    return name, stated


def write(weapon: Any, details: Iterable[Detail]) -> str:
    return f"{weapon.name} ({', '.join(some_of(*(detail.show(weapon) for detail in details)))})"
