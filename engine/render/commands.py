"""Mentions of the bot's own commands, which Discord lets a reader tap."""

import re
from collections.abc import Iterable

__all__ = ["linked", "register"]

_SPAN = re.compile(r"`/([a-z]+(?: [a-z]+)?)`")
_ids: dict[str, int] = {}


def register(commands: Iterable[tuple[str, int]]) -> None:
    """Note each command's whole name, with the id that Discord gave it or its group."""
    _ids.clear()
    _ids.update(commands)


def linked(markdown: str) -> str:
    """Turn `/init start` into a mention. A name that is not registered stays as it is."""
    return _SPAN.sub(lambda s: f"</{s[1]}:{_ids[s[1]]}>" if s[1] in _ids else s[0], markdown)
