"""The log as one HTML page that needs nothing else, and runs nothing."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from engine.core.cards import BOLD, END, LINK, Card
from engine.core.chronicle import Chapter, Fate, Lifeline
from engine.render.exports import FATES, lines_of, plain, when

_WIDTH, _HEIGHT = 300, 30


def _text(text: str) -> str:
    marked = re.sub(f"{BOLD}([^{BOLD}]*){BOLD}", r"<b>\1</b>", escape(text))
    marked = re.sub(f"{LINK}([^{END}]*){END}", r'<a href="\1" rel="noreferrer">\1</a>', marked)
    return plain(re.sub("`([^`<]+)`", r"<code>\1</code>", marked))


def _card(card: Card, fate: Fate = "stands") -> str:
    lines = "".join(f"<p>{_text(line)}</p>" for line in lines_of(card))
    style = f"{card.tone} replaced" if fate == "replaced" else card.tone
    note = f"<small>{FATES[fate]}</small>" if fate in FATES else ""
    return f'<div class="card {style}"><h3>{_text(card.title)}</h3>{lines}{note}</div>'


def _lifeline(line: Lifeline, passages: int) -> str:
    steps = "".join(
        f"H{n * _WIDTH / passages:.1f}V{(1 - left) * _HEIGHT:.1f}" for n, left in line.points
    )
    start = line.points[0][0] * _WIDTH / passages
    return (
        f'<div class="life {"npc" if line.npc else "pc"}"><span><b>{escape(line.name)}</b>'
        f'<small>{escape(line.health)}</small></span><svg viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'preserveAspectRatio="none" role="img" aria-label="Health over the fight">'
        f'<path d="M{start:.1f} {_HEIGHT}{steps}H{_WIDTH}V{_HEIGHT}Z"/></svg></div>'
    )


def _chapter(number: int, chapter: Chapter) -> Iterator[str]:
    yield f'<section id="c{number}"><h2>{escape(chapter.title)}</h2>'
    if chapter.recap:
        yield _card(chapter.recap)
    if chapter.lifelines:
        yield "<figure><figcaption>Health, from the start of the fight to its end</figcaption>"
        length = max(len(chapter.passages), *(c.points[-1][0] + 1 for c in chapter.lifelines))
        yield from (_lifeline(line, length) for line in chapter.lifelines)
        yield "</figure>"
    for passage in chapter.passages:
        stamp = f"{when(passage.at)} · {escape(passage.by)}{' · undone' * passage.undone}"
        cards = "".join(_card(*each) for each in passage.judged())
        style = "undone" if passage.undone else ""
        yield f'<article class="{style}"><small>{stamp}</small>{cards}</article>'
    yield "</section>"


def as_html(title: str, chapters: Sequence[Chapter]) -> str:
    style = (files("data") / "log" / "page.css").read_text(encoding="utf-8")
    links = (f'<li><a href="#c{n}">{escape(c.title)}</a></li>' for n, c in enumerate(chapters))
    return "\n".join(
        (
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">",
            f"<title>{escape(title)}</title><style>{style}</style>",
            f"<h1>{escape(title)}</h1><nav><ul>{''.join(links)}</ul></nav>",
            *(part for n, chapter in enumerate(chapters) for part in _chapter(n, chapter)),
            "</html>",
        )
    )
