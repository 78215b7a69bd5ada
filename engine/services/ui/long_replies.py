"""Turning a reply that would flood a channel into a summary and a file."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.cards import Card, File, Reply
from engine.core.commands import Call, Command
from engine.core.encounter import AnyEncounter
from engine.core.text import listing, plural, some_of
from engine.render.exports import lines_of, plain
from engine.services.ui import replies
from engine.table import Receipt

__all__ = ["in_private", "reply"]

MOST_CARDS, MOST_TEXT = 50, 25_000
"""Either fills about five messages."""
_MOST_NAMED = 25
_ABOUT_IT = ("details", "fix")


def reply(call: Call, command: Command, receipt: Receipt) -> Reply:
    whole, outcome = replies.reply(call, command, receipt), receipt.outcome
    if whole.private and _is_long(whole.private):
        short = in_private(whole.private)
        whole = replace(whole, private=short.private, files=short.files, in_place=False)
    if not (_is_long(whole.public) and outcome.before and outcome.after):
        return whole
    # The cards that ask for something stay as they are.
    first, *rest = whole.public
    asking = [c for c in rest if c.menus or any(b.verb not in _ABOUT_IT for b in c.buttons)]
    results = [first, *(card for card in rest if card not in asking)]
    reports = [told.table for told in receipt.tellings if told.events[0].in_full and told.table]
    head, *later = reports or [first]
    summary = Card(
        title=f"{head.title}, and {plural(len(later), 'more round')}" if later else head.title,
        lines=some_of(
            first.title != head.title and first.title,
            *_changes(outcome.before, outcome.after),
            "The file tells it all, roll by roll.",
        ),
        tone=head.tone,
        buttons=tuple(b for card in results for b in card.buttons),
    )
    return replace(whole, public=(summary, *asking), report=_text(results))


def in_private(cards: Sequence[Card]) -> Reply:
    if not _is_long(cards):
        return Reply(private=tuple(cards))
    lines = ("That is too long to show here, so it comes as a file.",)
    card = Card(title=cards[0].title, lines=lines, buttons=cards[-1].buttons)
    return Reply(private=(card,), files=(File("details.txt", _text(cards).encode()),))


def _is_long(cards: Sequence[Card]) -> bool:
    return len(cards) > MOST_CARDS or sum([len("".join(c.lines)) for c in cards]) > MOST_TEXT


def _text(cards: Sequence[Card]) -> str:
    return plain("\n\n".join("\n".join((card.title, *lines_of(card))) for card in cards)) + "\n"


def _changes(before: AnyEncounter, after: AnyEncounter) -> tuple[str, ...]:
    """Say how each player's fighter stands, and which of the others were hurt or fell."""
    seen = [(before.fighters.get(f.id, f), f) for f in after.visible(after.view())]
    changed = [(old, new) for old, new in seen if new.harm != old.harm]
    fell = [new.name for old, new in changed if new.npc and old.status == "up" != new.status]
    hurt = [
        new.name for old, new in changed if new.npc and new.status == "up" and new.harm > old.harm
    ]
    return some_of(
        *(f"{new.name} is {new.health}" for _, new in changed if not new.npc),
        bool(fell) and f"{len(fell)} fell: {listing(fell, most=_MOST_NAMED)}",
        bool(hurt) and f"{len(hurt)} hurt: {listing(hurt, most=_MOST_NAMED)}",
    )
