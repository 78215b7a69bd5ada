"""Writing an export piece by piece into files that Discord takes, each whole of its kind."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.core.cards import SpooledFile
from engine.core.chronicle import Chapter, Passage

__all__ = ["Layout", "LineParts", "LogParts", "file_names"]


@dataclass(frozen=True)
class Layout:
    """How one format writes each piece of a log."""

    suffix: str
    head: Callable[[str, Sequence[str]], str]
    """Takes the campaign's name and the titles of the file's chapters."""
    opening: Callable[[int, Chapter], str]
    passage: Callable[[Passage], str]
    closing: str = ""
    foot: str = ""
    between: str = ""
    """What separates two chapters, or two passages."""

    def whole(self, title: str, chapters: Sequence[Chapter]) -> str:
        written = (
            self.opening(n, each) + self.between.join(map(self.passage, each.passages))
            for n, each in enumerate(chapters)
        )
        body = self.between.join(chapter + self.closing for chapter in written)
        return self.head(title, [chapter.title for chapter in chapters]) + body + self.foot


def file_names(name: str, suffix: str, count: int) -> list[str]:
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "firefight"
    if count == 1:
        return [f"{stem}.{suffix}"]
    return [f"{stem}-{n}-of-{count}.{suffix}" for n in range(1, count + 1)]


def _named(files: Sequence[SpooledFile], name: str, suffix: str) -> tuple[SpooledFile, ...]:
    for file, its_name in zip(files, file_names(name, suffix, len(files)), strict=True):
        file.name = its_name
    return tuple(files)


class LineParts:
    """Collects lines in files of at most `most` bytes. No line is cut in two."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._files: list[SpooledFile] = []
        self._part = bytearray()

    def add(self, lines: Iterable[str]) -> None:
        for line in (f"{each}\n".encode() for each in lines):
            if len(self._part) + len(line) > self._most:
                self._end_part()
            self._part += line

    def files(self, name: str, suffix: str, *, numbered: bool = False) -> tuple[SpooledFile, ...]:
        """With `numbered`, the JSON object that begins each file says which part of how many."""
        self._end_part()
        for n, file in enumerate(self._files if numbered else ()):
            start = f'{{"part": {n + 1}, "parts": {len(self._files)}, '.encode()
            self._files[n] = SpooledFile("", [start, file.data[1:]])
        return _named(self._files, name, suffix)

    def _end_part(self) -> None:
        if self._part:
            self._files.append(SpooledFile("", [bytes(self._part)]))
            self._part.clear()


class LogParts:
    """Collects chapters and their passages in files of at most `most` bytes."""

    def __init__(self, layout: Layout, title: str, most: int) -> None:
        self._layout = layout
        self._title = title
        self._room = most - len((layout.head(title, []) + layout.closing + layout.foot).encode())
        self._files: list[SpooledFile] = []
        self._body = bytearray()
        self._titles: list[str] = []
        self._listed = 0
        """The bytes that the file's head needs to list its chapters."""
        self._next: Chapter | None = None
        self.chapter = ""
        """The title of the chapter that was written in last."""

    def begin(self, chapter: Chapter) -> None:
        """Start a chapter. It is left out unless a passage follows."""
        self._next = chapter

    def add(self, passage: Passage) -> None:
        text = self._layout.passage(passage)
        if self._body and not self._write(text):
            self._end_part()
            self._next = self._next or Chapter(self.chapter, ())
        if not self._body:
            self._write(text)

    def _write(self, passage: str) -> bool:
        """Add a passage, and its chapter's opening if that is due. False if the file is full."""
        layout, chapter, listed = self._layout, self._next, 0
        if chapter is None:
            text = layout.between + passage
        else:
            before = layout.closing + layout.between if self._body else ""
            text = before + layout.opening(len(self._titles), chapter) + passage
            heads = (layout.head(self._title, titles) for titles in ([chapter.title], []))
            listed = len(next(heads).encode()) - len(next(heads).encode()) + len(str(self._room))
        data = text.encode()
        if self._body and len(self._body) + len(data) + self._listed + listed > self._room:
            return False
        self._body += data
        if chapter:
            self._titles.append(chapter.title)
            self._listed += listed
            self.chapter, self._next = chapter.title, None
        return True

    def files(self) -> tuple[SpooledFile, ...]:
        self._end_part()
        return _named(self._files, self._title, self._layout.suffix)

    def _end_part(self) -> None:
        layout = self._layout
        head = layout.head(self._title, self._titles)
        foot = (layout.closing if self._body else "") + layout.foot
        self._files.append(SpooledFile("", [head.encode(), bytes(self._body), foot.encode()]))
        self._body, self._titles, self._listed = bytearray(), [], 0
