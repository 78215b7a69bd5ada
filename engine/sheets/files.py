"""Any imported file's size and encoding, and telling XML and JSON from text."""

import json
import re

from engine.core.decoding import decode
from engine.sheets.draft import NotASheet

__all__ = ["MAX_FILE", "check_size", "json_in", "text_of", "xml_in"]

MAX_FILE = 8 * 1024 * 1024
MAX_DEPTH = 60
# A terminal's colour codes, in one or two bytes a character. They would not pass for text.
_COLOURS = re.compile(rb"\x1b(\0?)\[\1(?:[0-9;]\1){0,40}m\1")
_HTML = re.compile(
    "!doctype html|h[1-6]|div|p|span|table|tr|td|ul|ol|li|b|i|a|em|strong|br|hr|img|pre|center|body"
    "|details|summary|section|article|style|font|blockquote|aside|figure|head|meta",
    re.IGNORECASE,
)
_STRINGS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?')


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise NotASheet(f"That file has {size / 2**20:.1f} MB, and the most is 8 MB.")


def text_of(raw: bytes) -> str:
    """Return a file's text, without any fences of a code block."""
    check_size(len(raw))
    try:
        text = decode(_COLOURS.sub(b"", raw)).lstrip("\ufeff \t\r\n")
    except UnicodeError:
        raise NotASheet("That file is not text, or is cut short.") from None
    if not text or "\0" in text:
        raise NotASheet("That file is empty." if not text else "That file is not text.")
    return re.sub(r"(?m)^```\w*[ \r]*$", "", text)


def xml_in(text: str) -> str | None:
    """Return the XML that a file is, perhaps under a title. HTML is text, like any other notes."""
    start = re.search(r"^[ \t]*<(\?xml|!doctype \w+|[a-z]+(?=[ >]))", text[:2000], re.I | re.M)
    if start is None or _HTML.fullmatch(start[1]) or re.search("(?i)<html", text[:2000]):
        return None
    is_xml = not start.start() or start[1].lower() in ("?xml", "character", "characters", "chummer")
    return text[start.start() :].lstrip() if is_xml else None


def json_in(text: str) -> object:
    """Return the JSON that a file is, perhaps under a title, or None if it is not JSON."""
    head = text[:2000]
    start = re.search(r'^[ \t]*(?:\{\s*(?:"|\}|\Z)|\[\s*(?:[\[{"\]0-9]|\Z))', head, re.M)
    # Notes have lines like `[15 (clip)]` and `[[Seattle]]`.
    if start is None or not (re.search(r'"\s*:', head) or not re.search(r"[^\W\d]{2} ", head)):
        return None
    return _parsed(text[start.start() :])


def _parsed(text: str) -> object:
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", _STRINGS.sub("", text)):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_DEPTH:
            raise NotASheet("That file is nested too deeply to be a character.")
    try:
        return json.loads(text, strict=False)
    except ValueError as error:
        raise NotASheet(f"That JSON is cut short or damaged: {error}.") from None
