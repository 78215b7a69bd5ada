"""What the bot did by itself, kept until it has been posted."""

from typing import NamedTuple

from engine.core.cards import Card, Reply
from engine.core.model import Frozen
from engine.store import documents
from engine.store.sql import Sql

__all__ = ["Post", "due", "hurry", "next_due", "postpone", "put", "remove"]


class _Content(Frozen):
    cards: tuple[Card, ...]
    pings: tuple[int, ...]
    because: str
    report: str = ""


class Post(NamedTuple):
    id: int
    encounter: int
    channel: int
    tries: int
    sent: int
    reply: Reply


def put(sql: Sql, entry: int, encounter: int, at: int, reply: Reply) -> None:
    doc = documents.dump(
        _Content(cards=reply.public, pings=reply.pings, because=reply.because, report=reply.report)
    )
    statement = "INSERT INTO outbox (id, encounter, due, doc) VALUES (?, ?, ?, ?)"
    sql.later(statement, entry, encounter, at, doc)


async def due(sql: Sql, now: int, count: int) -> list[Post]:
    rows = await sql.rows(
        "SELECT o.id, encounter, channel, tries, sent, o.doc FROM outbox o "
        "JOIN encounters e ON e.id = encounter WHERE o.due <= ? ORDER BY o.due, o.id LIMIT ?",
        now,
        count,
    )
    found = []
    for entry, encounter, channel, tries, sent, doc in rows:
        content = documents.load(_Content, doc)
        reply = Reply(
            public=content.cards,
            pings=content.pings,
            because=content.because,
            report=content.report,
        )
        found.append(Post(entry, encounter, channel, tries, sent, reply))
    return found


async def next_due(sql: Sql) -> int | None:
    [[at]] = await sql.rows("SELECT min(due) FROM outbox")
    return None if at is None else int(at)


def postpone(sql: Sql, entry: int, at: int, tries: int, sent: int) -> None:
    sql.later("UPDATE outbox SET due = ?, tries = ?, sent = ? WHERE id = ?", at, tries, sent, entry)


def hurry(sql: Sql) -> None:
    sql.later("UPDATE outbox SET due = 0")


def remove(sql: Sql, entry: int) -> None:
    sql.later("DELETE FROM outbox WHERE id = ?", entry)
