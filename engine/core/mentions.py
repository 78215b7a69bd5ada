"""Mentions and links in a note: from Discord's markup to a card's marks, and on to plain words."""

import re
from collections.abc import Callable
from datetime import UTC, datetime

from engine.core.cards import BOLD, CHANNEL, END, ICON, LINK, ROLE, TIME, USER

MARK = re.compile(
    f"(?P<kind>[{USER}{ROLE}{CHANNEL}{TIME}{LINK}])(?P<to>[^ {END}]*+) ?(?P<name>[^{END}]*){END}"
)
"""What is pointed to, such as an id or an address, and then its name if that is known."""
ANY_MARK = re.compile(f"[{BOLD}-{ICON}]")

_TYPED = re.compile(
    r"<(?P<sign>@&|@!?|#)(?P<id>[0-9]{1,19})>"
    r"|<t:(?P<time>[0-9]{1,10})(?::[a-zA-Z])?>"
    r"|<a?(?P<emoji>:\w{1,32}:)[0-9]{1,19}>"
    r"|<(?P<command>/[\w -]{1,100}):[0-9]{1,19}>"
    # A closing bracket belongs to an address only if the address opened it.
    r"|(?<![^\s(\[])<?(?P<address>https?://(?:[^\s<>\"\\()]|\([^\s<>\"\\()]{0,99}\)){1,499}"
    r"(?<=[\w/=#)]))>?"
)
_SOUND = re.compile(
    f"{BOLD}|{ICON}|[{USER}{ROLE}{CHANNEL}][0-9]{{1,19}}(?: [^{BOLD}-{ICON}]{{0,200}})?{END}"
    f'|{TIME}[0-9]{{1,10}}{END}|{LINK}https?://[^\\s<>"\\\\{BOLD}-{ICON}]*{END}'
)
_KINDS = {"@": USER, "@!": USER, "@&": ROLE, "#": CHANNEL}
_NAMELESS = {USER: "@someone", ROLE: "@a role", CHANNEL: "#a channel"}


def ids_in(text: str) -> list[int]:
    """List the users, roles and channels that typed text mentions."""
    return list(dict.fromkeys(int(found["id"]) for found in _TYPED.finditer(text) if found["id"]))


def marked(text: str, name_of: Callable[[int], str | None] = lambda _: None) -> str:
    """Turn the mentions and addresses in typed text into marks."""

    def mark(found: re.Match[str]) -> str:
        if found["id"]:
            named = f"{found['id']} {name_of(int(found['id'])) or ''}".rstrip()
            return f"{_KINDS[found['sign']]}{named}{END}"
        if found["time"]:
            return f"{TIME}{found['time']}{END}"
        if found["address"]:
            return f"{LINK}{found['address']}{END}"
        return found["emoji"] or found["command"]

    return _TYPED.sub(mark, text)


def without_sound_marks(text: str) -> str:
    """Remove bold, icons, and each mark that `marked` or a card's own links could have made."""
    return _SOUND.sub("", text)


def when(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


def spelled(mark: re.Match[str]) -> str:
    """Spell one mark out for a reader who is not in Discord."""
    kind, name = mark["kind"], mark["name"]
    if kind == LINK:
        return mark["to"]
    if kind == TIME:
        return when(int(mark["to"]))
    return _NAMELESS[kind][0] + name if name else _NAMELESS[kind]


def as_words(text: str) -> str:
    """Spell out every mention, time and link, and leave icons as Unicode. Bold marks stay."""
    text = text.replace(ICON, "")
    return MARK.sub(spelled, text) if END in text else text
