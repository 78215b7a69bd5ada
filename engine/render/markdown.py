"""A card's text as Discord Markdown. Everything but the card's own marks is escaped."""

import re
from collections.abc import Iterator
from functools import lru_cache

from engine.core.cards import BOLD, CHANNEL, END, ICON, LINK, ROLE, STRIKE, TIME, USER
from engine.core.mentions import MARK, spelled

_SPECIAL = re.compile(r"[\\*_~|\[\]<`]|:(?=//)")
_STARTS_A_BLOCK = re.compile(r"^(?:(?=[>#]|-#|- )|([0-9]+)(?=\. ))")
_LIVE = {USER: "<@{}>", ROLE: "<@&{}>", CHANNEL: "<#{}>", TIME: "<t:{}:f>", LINK: "<{}>"}
_LEFT_OVER = re.compile(f"[{BOLD}-{STRIKE}]")
_MORE_THAN_BOLD = re.compile(rf"{_SPECIAL.pattern}|{_STARTS_A_BLOCK.pattern}|[@\n{USER}-{STRIKE}]")
_NOT_ESCAPED = re.compile(f"(`[^`]+`|[{''.join(_LIVE)}][^{END}]*{END})")
_WORD = re.compile(f"[{''.join(_LIVE)}][^{END}]*{END} *|[^ {''.join(_LIVE)}]{{1,100}} *| +")


def length(text: str) -> int:
    """In UTF-16 units, which is never less than Discord's count."""
    if text.isascii():
        return len(text)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _measured(text: str) -> tuple[str, int]:
    return (line := _escaped(text)), length(line)


_short = lru_cache(maxsize=4096)(_measured)


def markdown(text: str) -> str:
    """Write a card's text as Markdown, with its icons as Unicode."""
    return measured(text.replace(ICON, ""))[0]


def measured(text: str) -> tuple[str, int]:
    """Return a line as Markdown with its icons' marks, and the `length` of that."""
    # A tracker repeats most of its lines at every step, so short ones are remembered.
    return _short(text) if len(text) <= 100 else _measured(text)


def _escaped(text: str) -> str:
    if not _MORE_THAN_BOLD.search(text):
        return text.replace(BOLD, "**")
    parts = _NOT_ESCAPED.split(" ".join(text.split("\n")))
    parts[::2] = map(_literal, parts[::2])
    text = _STARTS_A_BLOCK.sub(lambda found: f"{found[1] or ''}\\", "".join(parts))
    text = re.sub("@(everyone|here)", "@\u200b\\1", MARK.sub(_live, text))
    return _LEFT_OVER.sub("", text.replace(BOLD, "**").replace(STRIKE, "~~"))


def _literal(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _live(mark: re.Match[str]) -> str:
    """Name a user in words if we can: a client that has not met them would show a bare id."""
    if mark["kind"] == USER and mark["name"]:
        return _literal(spelled(mark))
    if mark["kind"] == TIME and mark["name"]:
        return f"<t:{mark['to']}:R>"
    return _LIVE[mark["kind"]].format(mark["to"])


def wrapped(text: str, limit: int, *, icons: bool = False) -> Iterator[str]:
    """Yield a line as Markdown. One that is too long is broken between words, and loses none.

    With `icons`, their marks stay in it, for the caller to turn into emojis or remove.
    """
    text = text if icons else text.replace(ICON, "")
    whole, size = measured(text)
    if size <= limit:
        yield whole
        return
    piece, used, bold = "", 0, False
    for word in _WORD.findall(text):
        size = length(_escaped(word))
        if piece and used + size > limit - len("****"):
            yield _escaped(piece.rstrip() + BOLD * bold)
            piece, used = BOLD * bold, 0
        piece, used = piece + word, used + size
        bold ^= word.count(BOLD) % 2 == 1
    yield _escaped(piece)


def clip(text: str, limit: int) -> str:
    """Cut from the middle, since a title ends with its outcome."""
    if 2 * len(text) <= limit or length(text) <= limit:
        return text
    head, tail = text[: limit // 2], text[-limit // 2 :]
    while length(head) + length(tail) + 1 > limit:
        head, tail = head[:-1], tail[1:]
    return head.rstrip("\\") + "…" + tail
