"""The log as one HTML page that needs nothing else, and runs nothing."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files

from engine.core.cards import BOLD, END, LINK, Card
from engine.core.chronicle import Chapter, Fate, Lifeline, Passage
from engine.render.exports import FATES, lines_of, plain, when
from engine.render.parts import Layout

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


def _opening(number: int, chapter: Chapter) -> str:
    parts = [f'<section id="c{number}"><h2>{escape(chapter.title)}</h2>']
    if chapter.recap:
        parts.append(_card(chapter.recap))
    if lines := chapter.lifelines:
        length = max(chapter.length, len(chapter.passages), *(c.points[-1][0] + 1 for c in lines))
        parts += [
            "<figure><figcaption>Health, from the start of the fight to its end</figcaption>",
            *(_lifeline(line, length) for line in lines),
            "</figure>",
        ]
    return "\n".join(parts) + "\n"


def _passage(passage: Passage) -> str:
    stamp = f"{when(passage.at)} · {escape(passage.by)}{' · undone' * passage.undone}"
    cards = "".join(_card(*each) for each in passage.judged())
    style = "undone" if passage.undone else ""
    return f'<article class="{style}"><small>{stamp}</small>{cards}</article>\n'


@cache
def _style() -> str:
    return (files("data") / "log" / "page.css").read_text(encoding="utf-8")


def _head(title: str, chapters: Sequence[str]) -> str:
    links = (f'<li><a href="#c{n}">{escape(each)}</a></li>' for n, each in enumerate(chapters))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape(title)}</title><style>{_style()}</style>\n"
        f"<h1>{escape(title)}</h1><nav><ul>{''.join(links)}</ul></nav>\n"
    )


HTML = Layout("html", _head, _opening, _passage, closing="</section>\n", foot="</html>")


def as_html(title: str, chapters: Sequence[Chapter]) -> str:
    return HTML.whole(title, chapters)
