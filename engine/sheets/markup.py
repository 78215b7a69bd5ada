"""Notes in Markdown, wiki markup or HTML, as plain lines that still know their headings."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from engine.core.text import clean

__all__ = ["BOLD", "Line", "lines"]

BOLD = 7
"""The level of a line that is all bold, which people use as a lesser heading."""
_LONGEST_JOINED = 400

_AS_MARKDOWN = (
    (r"\x1b\[[0-9;]{0,40}m", ""),
    (r"<!--[^<]*+-->|<(style|script|title)\b[^<]*+</\1>", ""),
    (r"(<t[dh]\b[^<>]*+>)\s{0,40}<p\b[^<>]*+>", r"\1"),
    (r"\s{0,40}(?:</p>\s{0,40})?</t[dh]>\s{0,40}(?:</tr>)?", " |"),
    (r"\s{0,40}(?:</?t(?:head|body)>\s{0,40}){0,2}<tr\b[^<>]*+>\s{0,40}", "\n|"),
    (r"</?(?:div|p|li|ul|ol|br|hr|h[1-6]|table|summary|details|section)\b[^<>]*+>", "\n"),
    (r"</?[a-z!][a-z0-9]*+(?:\s[^<>]*+)?/?>", ""),
    (r"!\[[^\[\]]*+\]\([^()]*+\)|\[([^\[\]]*+)\]\((?:https?:|[./#])[^()]*+\)", r"\1"),
    (r"\[\[(?:[^\[\]|]*+\|)?([^\[\]|]*+)\]\]", r"\1"),
    (r"\\([-*_+.()\[\]#])", r"\1"),
    (r"\\\|", "/"),
)
# What a page's edge has broken.
_JOINED = (
    (r"\b(wound|strain|m/r|initiative)\s+(threshold|defen[cs]e|passes)", r"\1 \2"),
    (r"(?<=[a-z):]) ?\n\s*+(?=[0-9]+(?: ?/ ?[0-9]+)? ?$)", " "),
    (r"(?<=[a-z0-9]) ?\n ?(?=[(\[][^\n]*+)", " "),
)
_HEADING = re.compile(r"(#{1,6}) ?([^#].*?) ?#*|(={1,6}) ?([^=].*?) ?=+")
_ALL_BOLD = re.compile(r"(\*\*|__|'{3})([^*_0-9]+)\1:?")
_DECORATION = re.compile(
    r"^(?:>+ ?)*(?:[-+•·◦▪] (?:\[[ x]\] )?|[•·◦▪]|-(?=[a-z])|[0-9]{1,2}[.)] )?"
    r"|\*+|__|'{2,}|~~|(?<!\w)_|_(?!\w)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Line:
    text: str
    level: int = 0
    """1 to 6 for a heading, `BOLD`, or 0."""
    cells: tuple[str, ...] = ()
    """Those of a table's row."""
    apart: bool = False
    """An empty line is above it."""


def lines(text: str) -> list[Line]:
    text = re.sub(r"(?i)<h([1-6])\b[^<>]*+>", lambda tag: f"\n{'#' * int(tag[1])} ", text)
    text = text.replace("\r\n", "\n")
    for pattern, plain in _AS_MARKDOWN:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    # Tabs part the cells of a table that was copied from a page or a spreadsheet.
    text = re.sub(r"(?m)^(?!\|)(?=[^\t\n]++\t+[^\t\n])", "|", html.unescape(text))
    text = clean(re.sub(r"(?m)^\|.*", lambda row: row[0].replace("\t", "|"), text).replace("`", ""))
    for pattern, plain in _JOINED:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE | re.MULTILINE)
    return list(_unbroken(_marked(text)))


def _plain(text: str) -> str:
    return " ".join(_DECORATION.sub("", text).split())


def _wiki_rows(found: Iterable[str]) -> Iterator[str]:
    """Put each row of a wiki's table on one line, as its cells may have a line each."""
    inside, cells = False, list[str]()
    for line in found:
        if inside and re.match(r"!|\|(?![-}+])", line):
            cells += (cell.rpartition("|")[2] for cell in re.split(r"\|\||!!", line[1:]))
            continue
        if cells:
            yield f"|{'|'.join(cells)} |"
        inside, cells = line.startswith("{|") or (inside and not line.startswith("|}")), []
        yield "|" if inside and line.startswith("|-") else line
    if cells:
        yield f"|{'|'.join(cells)} |"


def _marked(text: str) -> Iterator[Line]:
    found, apart = list(_wiki_rows(each.strip() for each in text.split("\n"))), False
    for line, below in zip(found, [*found[1:], ""], strict=True):
        if re.fullmatch(r"[-=_*+|:' ]*|\{\|.*|\|\}", line):
            apart = apart or "|" not in line
            continue
        if heading := _HEADING.fullmatch(line):
            yield Line(_plain(heading[2] or heading[4]), len(heading[1] or heading[3]), apart=apart)
        elif line[0] in "|!" or (line.count("|") > 1 and not re.search("[a-zA-Z]:? [0-9]", line)):
            wiki = re.search(r"\|\| | !!", line) and not re.search(r"[^|]\|$", line)
            cells = re.split(
                r"\|\||!!" if wiki else r"\|", line.lstrip("!").removeprefix("|").removesuffix("|")
            )
            plain = tuple(map(_plain, (cell.strip() for cell in cells)))
            yield Line(" ".join(filter(None, plain)), cells=plain, apart=apart)
        elif re.fullmatch("={3,}|-{3,}", below) and not re.search("[0-9:]", line):
            yield Line(_plain(line), 1 if "=" in below else 2, apart=apart)
        else:
            yield Line(_plain(line), BOLD if _ALL_BOLD.fullmatch(line) else 0, apart=apart)
        apart = False


def _unbroken(found: Iterator[Line]) -> Iterator[Line]:
    """Join a line whose brackets are open with those that close them."""
    pending: list[Line] = []
    for line in (each for each in found if each.text):
        if pending and (line.level or line.cells or line.apart):
            yield from pending
            pending = []
        pending.append(line)
        text = " ".join(each.text for each in pending)
        if len(re.findall(r"[(\[]", text)) <= len(re.findall(r"[)\]]", text)):
            yield replace(pending[0], text=text)
            pending = []
        elif len(text) > _LONGEST_JOINED or line.level or line.cells:
            yield from pending
            pending = []
    yield from pending
