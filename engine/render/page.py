"""The log as one HTML page that needs nothing else, and runs nothing.

The markup is in `data/log/page.html.jinja`, which escapes every value that it is given.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from engine.core.cards import BOLD, END, LINK
from engine.core.chronicle import Chapter, Lifeline, Passage
from engine.render.exports import FATES, plain, when
from engine.render.parts import Layout

_WIDTH, _HEIGHT = 300, 30
_SPECIAL = re.compile(f"{LINK}(?P<link>https?://[^{END}]*){END}|`(?P<code>[^`]+)`")


class _Span(NamedTuple):
    """A stretch of a line that is all of one kind: `text`, `code` or `link`."""

    text: str
    kind: str
    bold: bool


class _Plot(NamedTuple):
    """A lifeline in the units of its picture."""

    joined: float
    path: str


def _spans(line: str) -> list[_Span]:
    spans = []
    for n, part in enumerate(line.split(BOLD)):
        # The pattern's two groups make every second and third piece a link and a code span.
        for place, piece in enumerate(_SPECIAL.split(part)):
            if piece:
                spans.append(_Span(plain(piece), ("text", "link", "code")[place % 3], n % 2 == 1))
    return spans


def _plot(line: Lifeline, passages: int) -> _Plot:
    points = [(n * _WIDTH / passages, (1 - left) * _HEIGHT) for n, left in line.points]
    steps, joined = "".join(f"H{x:.1f}V{y:.1f}" for x, y in points), round(points[0][0], 1)
    return _Plot(joined, f"M{joined} {_HEIGHT}{steps}H{_WIDTH}V{_HEIGHT}Z")


@cache
def _macros() -> Any:
    """Load Jinja2 and the template, which a bot that exports no log never needs."""
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(lambda name: (files("data") / "log" / name).read_text("utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(spans=_spans, plot=_plot, when=when)
    environment.globals.update(FATES=FATES, WIDTH=_WIDTH, HEIGHT=_HEIGHT)
    return environment.get_template("page.html.jinja").module


def _head(title: str, chapters: Sequence[str]) -> str:
    return str(_macros().head(title, chapters))


def _opening(number: int, chapter: Chapter) -> str:
    ends = (line.points[-1][0] + 1 for line in chapter.lifelines)
    length = max(chapter.length, len(chapter.passages), *ends)
    return str(_macros().opening(number, chapter, length))


def _passage(passage: Passage) -> str:
    return str(_macros().passage(passage))


HTML = Layout("html", _head, _opening, _passage, closing="</section>\n", foot="</html>")


def as_html(title: str, chapters: Sequence[Chapter]) -> str:
    return HTML.whole(title, chapters)
