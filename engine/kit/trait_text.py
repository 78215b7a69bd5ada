"""Traits and changes as text: `Tough Hide (armor +2, damage +1 in melee)`."""

import re
from collections.abc import Collection

from engine.core.content import Table, by_name
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import key, valid_name
from engine.core.text import listing, number, quote, split
from engine.core.traits import INCLUDED, Change, Trait
from engine.kit import tables
from engine.kit.entries import name_and_details

__all__ = ["find", "read", "read_change", "table", "unranked"]

ANY = "any"
"""In a trait's name and changes, it stands for the skill or attribute that a sheet names."""
_CHANGE = re.compile(
    r"(?P<rating>[^\d+]+?):? ?(?P<by>[+-] ?[0-9]+)(?P<dice>d6)?(?: ?/ ?(?P<impact>[+-]?[0-9]+))?"
    r"(?P<when>[ (]\D*)?"
)
_FILLER = re.compile(r"[()]|\b(?:only|in|at|with|against|on|for|and|attacks?|damage)\b")
_RANKED = re.compile(r"(.+?)(?: \(?(?:rating |level |rank |\+)?([1-9]|i{1,3})\)?)?", re.IGNORECASE)


def read_change(text: str, conditions: Collection[str]) -> tuple[Change, ...]:
    """Read `damage +1 in melee` or `+1 reaction`. Return nothing for what is no change at all.

    `armor +2/+1` is two changes, to Ballistic and to Impact.
    """
    words = text.lower().replace("armour", "armor").replace("defense", "defence")
    words = re.sub(
        r"^([+-][0-9]+(?:d6)?) ([^\d(]+?)(?= (?:in|at|with|against) | ?\(|$)", r"\2 \1", words
    )
    if not (found := _CHANGE.fullmatch(words)) or (found["impact"] and found["rating"] != "armor"):
        return ()
    rating = "initiative dice" if found["dice"] else found["rating"].strip()
    rated = {"ballistic": found["by"], "impact": found["impact"]}
    when = _conditions(found["when"] or "", conditions)
    return tuple(
        Change(name, number(by, "A change", -MAX_RATING, MAX_RATING), when)
        for name, by in (rated if found["impact"] else {rating: found["by"]}).items()
    )


def _conditions(text: str, known: Collection[str]) -> tuple[str, ...]:
    """Take the longest names first, since one may hold another."""
    found = []
    for name in sorted((*known, INCLUDED), key=len, reverse=True):
        text, count = re.subn(rf"\b{name}\b", " ", text)
        found += [name] if count else []
    if rest := _FILLER.sub(" ", text).strip():
        raise RuleError(f"{quote(rest)} is no condition. Use {listing(known, 'or')}.")
    return tuple(found)


def read(text: str, conditions: Collection[str]) -> Trait:
    """Read a trait's name and the details in its brackets."""
    name, details = name_and_details(text)
    trait = Trait(name=valid_name(name))
    for words in split(details.lower()):
        if cost := re.fullmatch(
            r"essence(?: cost)?:? ?-?([0-6](?:\.[0-9]{1,4})?|\.[0-9]{1,4})", words
        ):
            trait = trait.but(essence=float(cost[1]))
        elif crash := re.fullmatch(r"crash:? ([1-9][0-9]?(?: stun| strain)?)", words):
            trait = trait.but(crash=crash[1], drug=True)
        elif words == "drug":
            trait = trait.but(drug=True)
        elif changes := read_change(words, conditions):
            trait = trait.but(changes=(*trait.changes, *changes))
        else:
            raise RuleError(
                f"{quote(words)} is no change to a rating. Write it like `armor +2`, or leave "
                "the brackets out to keep only the name."
            )
    return trait


class _File(Frozen):
    traits: tuple[str, ...]
    gives: dict[str, str] = {}  # noqa: RUF012


def table(game: str, conditions: Collection[str]) -> Table[Trait]:
    """Return the game's stock traits, which `data/<game>/talents.toml` has as text."""

    def load() -> dict[str, Trait]:
        file = tables.load(game, "talents", _File)
        traits = (read(text, conditions) for text in file.traits)
        return by_name(trait.but(gives=file.gives.get(trait.name, "")) for trait in traits)

    return Table("trait", load)


def unranked(name: str) -> str:
    """Return what two ranks of one trait have in common."""
    return key(re.sub(" [1-9]$", "", name))


def find(traits: Table[Trait], words: str) -> Trait | None:
    """Find a trait by its whole name. A rank that has no row of its own multiplies the changes."""
    if trait := traits.exact(words):
        return trait
    if not (found := _RANKED.fullmatch(re.sub(r"^(.+) ([1-9]) \((\D+)\)$", r"\1 \3 \2", words))):
        return None
    name = " ".join(re.sub("[():]", " ", found[1]).split())
    rank = 1 if not found[2] else int(found[2]) if found[2].isdigit() else len(found[2])
    if trait := traits.exact(f"{name} {rank}"):
        return trait
    if not (trait := traits.exact(name) or _for_a_rating(traits, name)) or not found[2]:
        return trait
    changes = (c._replace(by=max(-MAX_RATING, min(MAX_RATING, c.by * rank))) for c in trait.changes)
    return trait.but(
        name=f"{trait.name} {rank}", changes=tuple(changes), essence=round(trait.essence * rank, 4)
    )


def _for_a_rating(traits: Table[Trait], name: str) -> Trait | None:
    """Make `Improved Ability Firearms` of the row `Improved Ability any`."""
    words = name.split()
    for n in range(1, min(len(words), 5)):
        if row := traits.exact(" ".join((*words[:n], ANY))):
            rating = " ".join(words[n:]).lower()
            changes = (c._replace(rating=rating) if c.rating == ANY else c for c in row.changes)
            own = f"{row.name.removesuffix(ANY)}{rating.title()}"
            return row.but(name=own, changes=tuple(changes))
    return None
