"""Parsing XML safely, and reading values out of its elements."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from engine.sheets.draft import NotASheet, whole, words

__all__ = ["is_on", "number_of", "parse", "text_of"]

MAX_DEPTH = 60
# The parser copies a namespace into the name of every element in it.
_LONG_NAMESPACE = re.compile(r"""xmlns(?::[^\s=:]*+)?\s*+=\s*+(?:"[^"]{200}|'[^']{200})""")


def text_of(node: Element, path: str) -> str:
    return words(node.findtext(path))


def number_of(node: Element, path: str) -> int:
    return whole(text_of(node, path)) or 0


def is_on(node: Element, path: str) -> bool:
    """Tell whether a switch is on, as it is unless it is said to be off."""
    return text_of(node, path).lower() != "false"


def parse(text: str) -> Element:
    if _LONG_NAMESPACE.search(text):
        raise NotASheet("That XML is no file of Chummer's: it declares too long a namespace.")
    try:
        root = fromstring(re.sub(r"^<\?xml.*?\?>", "", text, flags=re.DOTALL), forbid_dtd=True)
    except DefusedXmlException:
        raise NotASheet(
            "That XML declares entities or a document type, which is not allowed."
        ) from None
    except (ParseError, ValueError) as error:
        raise NotASheet(f"That XML is cut short or damaged: {error}.") from None
    level, root.tag = [root], root.tag.lower()
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node]
        for node in level:
            node.tag = node.tag.lower()
    if level:
        raise NotASheet("That file is nested too deeply to be a character.")
    return root
