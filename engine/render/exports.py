"""The log as Markdown and JSON."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from engine.core import mentions
from engine.core.cards import BOLD, END, LINK, Card, File, bold
from engine.core.chronicle import Chapter, Fate, Passage
from engine.render.parts import Layout, LineParts, file_names

MAX_BYTES = 8_000_000
Writer = Callable[[str, Sequence[Chapter]], str]
FATES: dict[Fate, str] = {
    "replaced": "🔁 A later reroll or Fix replaced this.",
    "partly replaced": "🔁 A later reroll replaced part of this.",
}
_ADDRESS = re.compile(f"{LINK}([^{END}]*){END}")
_SPECIAL = re.compile(r"[\\`*_\[\]<>#|~&!]|:(?=//)")


def plain(text: str) -> str:
    return mentions.ANY_MARK.sub("", mentions.as_words(text))


def when(seconds: int) -> str:
    return mentions.when(seconds)


def lines_of(card: Card) -> list[str]:
    parts = (line for section in card.sections for line in (bold(section.title), *section.lines))
    return [*card.lines, *parts]


def _escaped(text: str) -> str:
    parts = _ADDRESS.split(" ".join(text.split()))
    parts[::2] = (_SPECIAL.sub(r"\\\g<0>", mentions.as_words(part)) for part in parts[::2])
    parts[1::2] = (f"<{address}>" for address in parts[1::2])
    return plain(re.sub(r"^([0-9]*)([-+.)=])", r"\1\\\2", "".join(parts)).replace(BOLD, "**"))


def _listed(card: Card, fate: Fate = "stands") -> Iterator[str]:
    strike = "~~" if fate == "replaced" else ""
    yield f"- {strike}**{_escaped(plain(card.title))}**{strike}"
    yield from (f"  - {strike}{_escaped(line)}{strike}" for line in lines_of(card))
    if fate in FATES:
        yield f"  - {FATES[fate]}"


def _paragraph(*lines: str) -> str:
    return "\n" + "".join(f"{line}\n" for line in lines)


def _markdown_opening(_: int, chapter: Chapter) -> str:
    recap = _paragraph(*_listed(chapter.recap)) if chapter.recap else ""
    return _paragraph(f"## {_escaped(chapter.title)}") + recap


def _markdown_passage(passage: Passage) -> str:
    stamp = f"{when(passage.at)} · {_escaped(passage.by)}{' · undone' * passage.undone}"
    lines = (line for card, fate in passage.judged() for line in _listed(card, fate))
    return _paragraph(stamp) + _paragraph(*lines)


MARKDOWN = Layout(
    "md", lambda title, _: f"# {_escaped(title)}\n", _markdown_opening, _markdown_passage
)


def _told(card: Card) -> dict[str, object]:
    return {"title": plain(card.title), "lines": [plain(line) for line in lines_of(card)]}


def _left_open(fields: dict[str, object], last: str) -> str:
    """Write the start of an object, up to the opening bracket of a last field that is a list."""
    return json.dumps(fields | {last: []}, ensure_ascii=False).removesuffix("]}") + "\n"


def _json_opening(_: int, chapter: Chapter) -> str:
    recap = _told(chapter.recap) if chapter.recap else None
    health = [vars(line) for line in chapter.lifelines]
    return _left_open({"title": chapter.title, "recap": recap, "health": health}, "entries")


def _json_passage(passage: Passage) -> str:
    cards = [_told(card) | {"fate": fate} for card, fate in passage.judged()]
    fields = {name: value for name, value in vars(passage).items() if name != "fates"}
    return json.dumps(fields | {"cards": cards}, ensure_ascii=False)


JSON = Layout(
    "json",
    lambda title, _: _left_open({"format": 1, "campaign": title}, "chapters"),
    _json_opening,
    _json_passage,
    closing="\n]}",
    foot="\n]}\n",
    between=",\n",
)


def as_markdown(title: str, chapters: Sequence[Chapter]) -> str:
    return MARKDOWN.whole(title, chapters)


def as_json(title: str, chapters: Sequence[Chapter]) -> str:
    return JSON.whole(title, chapters)


def _parts(write: Writer, title: str, chapters: Sequence[Chapter], most: int) -> Iterator[bytes]:
    """Halved until each part fits, and each a whole file of its kind."""
    data = write(title, chapters).encode()
    if len(data) <= most or sum(len(chapter.passages) for chapter in chapters) < 2:
        yield data
        return
    if len(chapters) == 1:
        only, half = chapters[0], len(chapters[0].passages) // 2
        first = replace(only, passages=only.passages[:half])
        chapters = [first, Chapter(only.title, only.passages[half:])]
    half = len(chapters) // 2
    yield from _parts(write, title, chapters[:half], most)
    yield from _parts(write, title, chapters[half:], most)


def files(write: Writer, suffix: str, title: str, chapters: Sequence[Chapter]) -> tuple[File, ...]:
    """Write chapters that are all in memory. `LogParts` takes a log of any size."""
    parts = list(_parts(write, title, chapters, MAX_BYTES))
    return tuple(map(File, file_names(title, suffix, len(parts)), parts))


def files_of_lines(name: str, suffix: str, lines: Sequence[str]) -> tuple[File, ...]:
    """No line is cut in two."""
    parts = LineParts(MAX_BYTES)
    parts.add(lines)
    return tuple(File(each.name, each.data) for each in parts.files(name, suffix))
