"""Reading the lines of a script."""

import re
import shlex
from dataclasses import dataclass
from itertools import takewhile

from engine.core import durations
from engine.core.errors import RuleError

_LONGEST_WAIT = 3653 * durations.DAY


class Malformed(Exception):
    """A line that is not in the script format."""


@dataclass(frozen=True)
class Faces:
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Slash:
    member: str
    command: str
    options: dict[str, str]


@dataclass(frozen=True)
class Click:
    member: str
    label: str


@dataclass(frozen=True)
class Pick:
    member: str
    label: str


@dataclass(frozen=True)
class Thread:
    """Go to a private thread with these members, or without a name back to the channel."""

    name: str = ""
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Wait:
    seconds: int


Line = Faces | Slash | Click | Pick | Thread | Wait

_OPTION = re.compile(r"([A-Za-z_]+):(.*)", re.DOTALL)
_CURLY_VALUE = re.compile(r"(?<=[a-z]:)[\u201c\u201e]([^\u201c\u201d\"]*)[\u201c\u201d]")


def parse(line: str) -> Line | None:
    """None for a blank line or a comment."""
    line = line.strip()
    if not line or line.startswith("#"):
        return None
    member, _, rest = (part.strip() for part in line.partition(":"))
    if member.lower() == "dice" and ":" in line:
        return _faces(rest)
    if member and rest.startswith("/"):
        return _slash(member, _words(rest[1:]))
    if member and (tap := re.fullmatch(r"(click|pick)\s+(.+)", rest, re.IGNORECASE)):
        return (Click if tap[1].lower() == "click" else Pick)(member, _label(tap[2]))
    if member.lower() == "thread" and ":" in line:
        name, *members = _words(rest) or [""]
        return Thread(name, tuple(members))
    if member.lower() == "wait" and ":" in line:
        return _wait(rest.partition("#")[0])
    raise Malformed(
        "expected `NAME: /command`, `NAME: click LABEL`, `NAME: pick LABEL`, `dice: FACES`, "
        "`wait: TIME` or `thread: NAME MEMBERS`"
    )


def _wait(text: str) -> Wait:
    try:
        seconds = durations.read(text)
    except RuleError as error:
        raise Malformed(str(error)) from None
    if seconds > _LONGEST_WAIT:
        raise Malformed("one wait takes at most ten years")
    return Wait(seconds)


def _label(text: str) -> str:
    """Read a label, in which an apostrophe needs no quotes: `Dead Man's Trigger`."""
    if text.startswith(("'", '"')):
        return " ".join(_words(text))
    return " ".join(takewhile(lambda word: not word.startswith("#"), text.split()))


def _faces(text: str) -> Faces:
    faces = text.partition("#")[0].replace(",", " ").split()
    for face in faces:
        if not re.fullmatch(r"0*[1-9][0-9]{0,2}", face):
            raise Malformed(f"no die has the face {face}")
    return Faces(tuple(map(int, faces)))


def _words(text: str) -> list[str]:
    """As a shell splits them. Curly quotes around a whole value serve as quotes."""
    lexer = shlex.shlex(_CURLY_VALUE.sub(r'"\1"', text), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words = []
    try:
        for word in lexer:
            if word.startswith("#"):
                break
            words.append(word)
    except ValueError as error:
        raise Malformed(str(error).lower()) from None
    return words


def _slash(member: str, words: list[str]) -> Slash:
    path: list[str] = []
    options: dict[str, str] = {}
    for word in words:
        if option := _OPTION.fullmatch(word):
            if option[1].lower() in options:
                raise Malformed(f"the option {option[1]} is given twice")
            options[option[1].lower()] = option[2]
        elif options:
            raise Malformed(f"expected OPTION:VALUE, not {word!r}; quote a value that has spaces")
        else:
            path.append(word.lower())
    if not path:
        raise Malformed("a command's name must follow the slash")
    return Slash(member, " ".join(path), options)
