"""Taking a player's id, name and sheets out of what is stored."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from engine.core.cards import END, USER, Card
from engine.core.commands import Add, Join
from engine.store.log import Record

NOBODY = 0
NAME = "A player"
# No number in a fight is this long, so an id of that length is one wherever it stands.
_UNMISTAKABLE = 15
Fields = dict[str, Any]


@lru_cache(maxsize=8)
def _pattern(user: int) -> re.Pattern[str]:
    bare = f"|(?<![0-9]){user}(?![0-9])" if len(str(user)) >= _UNMISTAKABLE else ""
    return re.compile(
        f'(?P<field>"(?:owner|user|answerer)":){user}(?=[,}}])'
        f"|{USER}{user}(?: [^{END}]*)?{END}|<@!?{user}>{bare}"
    )


def without_id(doc: str, user: int) -> str:
    """Return stored JSON without the user's id, as a field's value or as a mention."""
    if str(user) not in doc:
        return doc
    return _pattern(user).sub(
        lambda found: f"{found['field']}{NOBODY}" if found["field"] else f"@{NAME}", doc
    )


def without_name(record: Record, user: int, characters: Collection[str], *, own: bool) -> Record:
    """Return an entry without the user's name and sheets. `own` says that it is their command."""
    for kind, event in record.events:
        if kind == "SheetRead" and _is_theirs(event, record, user, characters, own=own):
            record = _without_sheet(record, event)
        elif kind == "Appointed" and event["user"] == user:
            record = _renamed(record, event["name"])
    return _unsigned(record) if own else record


def _is_theirs(
    sheet: Fields, record: Record, user: int, characters: Collection[str], *, own: bool
) -> bool:
    if "owner" in sheet:
        return bool(sheet["owner"] == user)
    # Schema 3 did not record whose sheet it was.
    return (own and record.command != Add.slash) or sheet["name"] in characters


def _without_sheet(record: Record, read: Fields) -> Record:
    def kept(cards: tuple[Card, ...] | None) -> tuple[Card, ...] | None:
        left = tuple(card for card in cards or () if card.title != f"{read['name']}'s sheet")
        return left if left and left != record.table else None

    return record.but(
        events=tuple(each for each in record.events if each[1] is not read),
        own=kept(record.own),
        gm=kept(record.gm),
        plays=(),
    )


def _renamed(record: Record, name: str) -> Record:
    return _reworded(record, lambda text: text.replace(name, NAME, 1))


def _unsigned(record: Record) -> Record:
    signature = re.compile(f"(^Note by |^by |(?:^| · )GM ){re.escape(record.by)}$")

    def unsigned(text: str) -> str:
        return NAME if text == record.by else signature.sub(rf"\g<1>{NAME}", text)

    if record.command == Join.slash:
        record = _without_monitor(record)
    return _reworded(record, unsigned).but(by=NAME)


def _without_monitor(record: Record) -> Record:
    """Drop the pools and ammunition that a character's entrance showed."""
    shown = [tuple(e["monitor"]) for kind, e in record.events if kind == "Entered"]
    events = ((k, e | {"monitor": []} if k == "Entered" else e) for k, e in record.events)
    record = _each_card(record, lambda c: c.but(lines=()) if c.lines in shown else c)
    return record.but(events=tuple(events))


def _reworded(record: Record, change: Callable[[str], str]) -> Record:
    """Change the cards' text, and the events' own words, but not the fighters that they name."""

    def word(value: object) -> object:
        if isinstance(value, list):
            return [word(each) for each in value]
        return change(value) if isinstance(value, str) else value

    events = ((kind, {name: word(value) for name, value in e.items()}) for kind, e in record.events)
    record = _each_card(
        record, lambda c: c.but(title=change(c.title), lines=tuple(map(change, c.lines)))
    )
    return record.but(events=tuple(events))


def _each_card(record: Record, change: Callable[[Card], Card]) -> Record:
    audiences = {"table": record.table, "own": record.own, "gm": record.gm}
    return record.but(
        **{name: tuple(map(change, cards)) for name, cards in audiences.items() if cards}
    )
