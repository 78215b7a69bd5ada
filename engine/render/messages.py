"""Laying cards out as messages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import discord

from engine.core.cards import ICON, MORE_LABEL, Button, Card, File, Menu, Section, Tone
from engine.render import buttons, emojis
from engine.render.charts import illustrated
from engine.render.commands import linked
from engine.render.markdown import clip, length, markdown, measured, wrapped

CONTENT, TITLE, DESCRIPTION, FIELDS, FIELD, TOTAL, EMBEDS = 2000, 256, 4096, 25, 1024, 6000, 10
_FOOTER = 200
_PHONE_ROW = 3
# Discord stops drawing the markup of a message that has a great deal of it.
_MOST_EMOJIS = 100
_ROOM_FOR_MORE = 40
# Of a card that must fit one message, the sections may take this much from the lines.
_SECTIONS_SHARE = 2400

COLOURS: dict[Tone, int] = {
    "plain": 0x80848E,
    "turn": 0x5865F2,
    "waiting": 0xF0B232,
    "harm": 0xDA373C,
    "good": 0x23A55A,
}


@dataclass
class Message:
    content: str | None = None
    embeds: list[discord.Embed] = field(default_factory=list)
    rows: list[Sequence[Button]] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    pings: Sequence[int] = ()
    files: list[File] = field(default_factory=list)

    def attachments(self) -> list[discord.File]:
        return [
            discord.File(file.stream(), file.name, description=file.description or None)
            for file in self.files
        ]

    def view(self) -> discord.ui.View:
        return buttons.view(self.menus, self.rows)

    def drawn(self) -> dict[str, Any]:
        """Return the embeds and the controls as Discord's JSON."""
        return {
            "embeds": [embed.to_dict() for embed in self.embeds],
            "components": buttons.components(self.menus, self.rows),
        }

    def mentions(self) -> discord.AllowedMentions:
        users = [discord.Object(user) for user in self.pings]
        return discord.AllowedMentions(everyone=False, roles=False, users=users, replied_user=False)

    def takes(
        self, embed: discord.Embed, rows: Sequence[Sequence[Button]], menus: Sequence[Menu]
    ) -> bool:
        """Two buttons with one label could not be told apart, so they never share a message."""
        labels = [button.label for row in (*self.rows, *rows) for button in row]
        return (
            len(self.embeds) < EMBEDS
            and sum(map(_size, (*self.embeds, embed))) <= TOTAL
            and sum(map(len, (self.rows, rows, self.menus, menus))) <= buttons.ROWS
            and len(set(labels)) == len(labels)
        )

    def add_rows(self, rows: Sequence[Sequence[Button]]) -> None:
        """The last card's buttons go nearest to it, a few share one row, and More comes last."""
        if not rows:
            return
        self.rows[:0] = rows
        every = [button for row in self.rows for button in row]
        if any(button.label == MORE_LABEL for button in every[:-1]):
            self.rows = _even(sorted(every, key=lambda button: button.label == MORE_LABEL))
        elif 0 < len(every) <= _PHONE_ROW:
            self.rows = [every]


def notice(text: str) -> Message:
    """A refusal or a warning."""
    return Message(content=clip(f"⚠️ {markdown(text)}", CONTENT))


def messages(cards: Iterable[Card], pings: Sequence[int] = (), because: str = "") -> list[Message]:
    """Everything on the cards, over as many messages as it takes."""
    cards = list(cards)
    laid: list[Message] = []
    held: list[list[Card]] = []
    for number, given in enumerate(cards, start=1):
        card, picture = illustrated(given, f"health-{number}.png")
        embeds = list(_embeds(card))
        for embed in embeds:
            rows, menus = (_rows(card), card.menus) if embed is embeds[-1] else ([], ())
            apart = card.asks and laid and (laid[-1].rows or laid[-1].menus)
            if not laid or apart or not laid[-1].takes(embed, rows, menus):
                laid.append(Message())
                held.append([])
            laid[-1].embeds.append(embed)
            laid[-1].menus += menus
            laid[-1].add_rows(rows)
        held[-1].append(card)
        if picture:
            embeds[-1].set_image(url=f"attachment://{picture.name}")
            laid[-1].files.append(picture)
    for message in laid:
        _show_icons(message.embeds)
    if laid and pings:
        _ping(laid, held, pings[:50], because)
    return laid


def _ping(
    laid: Sequence[Message], held: Sequence[Sequence[Card]], pings: Sequence[int], because: str
) -> None:
    """Call each user once: on the last message that asks them something, or else on the first."""
    places = {user: n for n, cards in enumerate(held) for card in cards for user in card.asks}
    for n, message in enumerate(laid):
        if users := [user for user in pings if places.get(user, 0) == n]:
            others = [c for cards in held for c in cards if not c.asks or set(c.asks) & set(users)]
            called = " ".join(f"<@{user}>" for user in users)
            message.pings = users
            message.content = f"{called} {_reason(held[n] if n else others, because)}".strip()


def _reason(cards: Sequence[Card], because: str) -> str:
    """Say what a ping is for, since a phone's notification shows no embeds."""
    asking = [card for card in cards if card.tone in ("turn", "waiting") and not card.tag]
    # What a roll can still buy is a card of menus alone, and nobody waits for it.
    asking = [card for card in asking if card.buttons or not card.menus] or asking
    titles = [title for title in (because, *(card.title for card in asking)) if title]
    titles = titles or [c.title for c in cards if c.title][-1:]
    return clip(" · ".join(map(markdown, titles)), TITLE)


def single(card: Card) -> Message:
    """A card in one message. What does not fit is cut from the end, and counted."""
    embed = _blank(card)
    embed.set_footer(text=clip(card.footer, _FOOTER) or None)
    fields = [part for section in card.sections for part in _fields(section)]
    wanted = min(_SECTIONS_SHARE, sum(length(name + value) for name, value in fields))
    room = min(DESCRIPTION, TOTAL - _size(embed) - wanted - _ROOM_FOR_MORE) - _ROOM_FOR_MORE
    shown, *cut = list(_chunks(card.lines, room)) or [[]]
    more = [f"… and {sum(map(len, cut))} more lines"] if cut else []
    embed.description = "\n".join(shown + more) or None
    for number, (name, value) in enumerate(fields):
        if number == FIELDS - 1 or _size(embed) + length(name + value) > TOTAL - _ROOM_FOR_MORE:
            embed.add_field(
                name=f"… and {len(fields) - number} more", value="`/status`", inline=False
            )
            break
        embed.add_field(name=name, value=value, inline=False)
    _show_icons([embed])
    return Message(embeds=[embed], rows=_rows(card), menus=list(card.menus))


def _show_icons(embeds: Sequence[discord.Embed]) -> None:
    """Give emojis to each of a message's embeds that has room for them, and Unicode to the rest.

    This comes last, so emojis never change how a reply is divided into messages.
    """
    left = _MOST_EMOJIS
    for embed in embeds:
        texts = [embed.description or "", *(part.value or "" for part in embed.fields)]
        if ICON not in "".join(texts):
            continue
        shown, count = list(map(emojis.with_emojis, texts)), sum(map(emojis.count, texts))
        growth = sum(map(length, shown)) - sum(map(length, texts))
        if (
            count <= left
            and length(shown[0]) <= DESCRIPTION
            and all(length(value) <= FIELD for value in shown[1:])
            and sum(map(_size, embeds)) + growth <= TOTAL
        ):
            left -= count
        else:
            shown = list(map(emojis.without_emojis, texts))
        embed.description = shown[0] or None
        for n, (part, value) in enumerate(zip(embed.fields, shown[1:], strict=True)):
            embed.set_field_at(n, name=part.name, value=value, inline=False)


def _rows(card: Card) -> list[Sequence[Button]]:
    return _even(card.buttons)


def _even(every: Sequence[Button]) -> list[Sequence[Button]]:
    """Make rows as even as they can be, since a phone wraps a full row."""
    count = len(every)
    width = ceil(count / ceil(count / buttons.ROW)) if count else 1
    return [every[i : i + width] for i in range(0, count, width)]


def _blank(card: Card, *, titled: bool = True) -> discord.Embed:
    title = clip(markdown(card.title), TITLE) if titled else None
    return discord.Embed(title=title, colour=COLOURS[card.tone])


def _embeds(card: Card) -> Iterator[discord.Embed]:
    embed = _blank(card)
    for chunk in _chunks(card.lines, DESCRIPTION, card.links_commands):
        if embed.description:
            yield embed
            embed = _blank(card, titled=False)
        embed.description = "\n".join(chunk).strip() or None
    for section in card.sections:
        for name, value in _fields(section, card.links_commands):
            if len(embed.fields) == FIELDS or _size(embed) + length(name + value) > TOTAL - _FOOTER:
                yield embed
                embed = _blank(card, titled=False)
            embed.add_field(name=name, value=value, inline=False)
    yield embed.set_footer(text=clip(card.footer, _FOOTER)) if card.footer else embed


def _fields(section: Section, links: bool = False) -> Iterator[tuple[str, str]]:
    name = clip(markdown(section.title), TITLE)
    for chunk in _chunks(section.lines, FIELD, links):
        yield name, "\n".join(chunk)
        name = "…"


def _chunks(lines: Iterable[str], limit: int, links: bool = False) -> Iterator[list[str]]:
    """The lines as Markdown, in runs that each fit the limit."""
    chunk: list[str] = []
    used = 0
    for whole in lines:
        first = measured(whole)
        for line, size in _pieces(whole, limit, links) if links or first[1] > limit else (first,):
            if chunk and used + size > limit:
                yield chunk
                chunk, used = [], 0
            chunk.append(line)
            used += size + 1
    if any(chunk):
        yield chunk


def _pieces(whole: str, limit: int, links: bool) -> Iterator[tuple[str, int]]:
    for piece in wrapped(whole, limit, icons=True):
        yield (line := clip(linked(piece) if links else piece, limit)), length(line)


def _size(embed: discord.Embed) -> int:
    texts = [embed.title, embed.description, embed.footer.text]
    texts += (text for part in embed.fields for text in (part.name, part.value))
    return sum(length(text) for text in texts if text)
