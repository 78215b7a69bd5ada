"""The log as Markdown and JSON, and cutting an export into files that Discord takes."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from engine.core import mentions
from engine.core.cards import BOLD, END, LINK, Card, File, bold
from engine.core.chronicle import Chapter, Fate, Passage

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


def as_markdown(title: str, chapters: Sequence[Chapter]) -> str:
    out = [f"# {_escaped(title)}"]
    for chapter in chapters:
        out += ["", f"## {_escaped(chapter.title)}"]
        out += ["", *_listed(chapter.recap)] if chapter.recap else []
        for passage in chapter.passages:
            stamp = f"{when(passage.at)} · {_escaped(passage.by)}{' · undone' * passage.undone}"
            out += ["", stamp, "", *(line for each in passage.judged() for line in _listed(*each))]
    return "\n".join(out) + "\n"


def as_json(title: str, chapters: Sequence[Chapter]) -> str:
    def told(card: Card) -> dict[str, object]:
        return {"title": plain(card.title), "lines": [plain(line) for line in lines_of(card)]}

    def entry(passage: Passage) -> dict[str, object]:
        cards = [told(card) | {"fate": fate} for card, fate in passage.judged()]
        fields = {name: value for name, value in vars(passage).items() if name != "fates"}
        return fields | {"cards": cards}

    written = [
        {
            "title": chapter.title,
            "recap": told(chapter.recap) if chapter.recap else None,
            "health": [vars(line) for line in chapter.lifelines],
            "entries": list(map(entry, chapter.passages)),
        }
        for chapter in chapters
    ]
    whole = {"format": 1, "campaign": title, "chapters": written}
    return json.dumps(whole, ensure_ascii=False, indent=1)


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


def _named(name: str, suffix: str, parts: Sequence[bytes]) -> tuple[File, ...]:
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "firefight"
    numbers = [f"-{n + 1}-of-{len(parts)}" if parts[1:] else "" for n in range(len(parts))]
    return tuple(File(f"{stem}{n}.{suffix}", data) for n, data in zip(numbers, parts, strict=True))


def files(write: Writer, suffix: str, title: str, chapters: Sequence[Chapter]) -> tuple[File, ...]:
    return _named(title, suffix, list(_parts(write, title, chapters, MAX_BYTES)))


def files_of_lines(name: str, suffix: str, lines: Sequence[str]) -> tuple[File, ...]:
    """No line is cut in two."""
    parts: list[bytearray] = []
    for line in (f"{each}\n".encode() for each in lines):
        if not parts or len(parts[-1]) + len(line) > MAX_BYTES:
            parts.append(bytearray())
        parts[-1] += line
    return _named(name, suffix, [bytes(part) for part in parts])
