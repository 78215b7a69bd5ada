"""A card's text as Discord Markdown. Everything but the card's own marks is escaped."""

import re
from functools import lru_cache

from engine.core.cards import BOLD, CHANNEL, END, TIME, USER

_SPECIAL = re.compile(r"[\\*_~|\[\]<`]|:(?=//)")
_STARTS_A_BLOCK = re.compile(r"^(?:(?=[>#]|-#|- )|([0-9]+)(?=\. ))")
_MARK = re.compile(f"([{USER}{CHANNEL}{TIME}])([0-9]+){END}")
_LINKS = {USER: "<@{}>", CHANNEL: "<#{}>", TIME: "<t:{}:f>"}
_ANY_MARK = re.compile(f"[{BOLD}-{END}]")


def length(text: str) -> int:
    """In UTF-16 units, which is never less than Discord's count."""
    if text.isascii():
        return len(text)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@lru_cache(maxsize=4096)
def _short(text: str) -> str:
    return _escaped(text)


def markdown(text: str) -> str:
    """A tracker repeats most of its lines at every step, so short ones are remembered."""
    return _short(text) if len(text) <= 100 else _escaped(text)


def _escaped(text: str) -> str:
    parts = re.split(r"(`[^`]+`)", " ".join(text.split("\n")))
    parts[::2] = [_SPECIAL.sub(r"\\\g<0>", part) for part in parts[::2]]
    text = _STARTS_A_BLOCK.sub(lambda found: f"{found[1] or ''}\\", "".join(parts))
    text = re.sub("@(everyone|here)", "@\u200b\\1", text)
    text = _MARK.sub(lambda found: _LINKS[found[1]].format(found[2]), text.replace(BOLD, "**"))
    return _ANY_MARK.sub("", text)


def clip(text: str, limit: int) -> str:
    """Cut from the middle, since a title ends with its outcome."""
    if 2 * len(text) <= limit or length(text) <= limit:
        return text
    head, tail = text[: limit // 2], text[-limit // 2 :]
    while length(head) + length(tail) + 1 > limit:
        head, tail = head[:-1], tail[1:]
    return head.rstrip("\\") + "…" + tail
