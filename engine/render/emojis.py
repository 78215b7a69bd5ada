"""The application's emojis, which take the place of the Unicode that a card marks as an icon."""

import re
from collections.abc import Iterable

from engine.core.cards import ICON

__all__ = ["count", "register", "with_emojis", "without_emojis"]

_MARKED = re.compile(f"{ICON}([^{ICON}\\s]+){ICON}")
_markup: dict[str, str] = {}


def register(emojis: Iterable[tuple[str, str]]) -> None:
    """Note the Unicode of each icon, with the markup of the emoji that shows it."""
    _markup.clear()
    _markup.update(emojis)


def count(markdown: str) -> int:
    """Count the icons that are marked in the text."""
    return markdown.count(ICON) // 2


def with_emojis(markdown: str) -> str:
    """Turn each icon into its emoji. One that has none stays Unicode."""
    if _markup:
        markdown = _MARKED.sub(lambda found: _markup.get(found[1], found[1]), markdown)
    return without_emojis(markdown)


def without_emojis(markdown: str) -> str:
    """Leave each icon as its Unicode."""
    return markdown.replace(ICON, "")
