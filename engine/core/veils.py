"""Keeping hidden fighters' names out of words that a GM typed."""

import re
from collections.abc import Iterable

from engine.core.fighters import SOMEONE, Fighter, View
from engine.core.names import key, stem

_PIECE = re.compile(r"[^\W_]+|\S")


def veil(text: str, fighters: Iterable[Fighter], view: View) -> str:
    """Return the text with "Someone" in place of each name that this reader may not know.

    The longest name wins, so a visible Guard 1 is still named beside a hidden Guard.
    """
    secret = _secret_names(fighters, view)
    if not any(secret.values()):
        return text
    longest = max(map(len, secret))
    pieces = [piece for piece in _PIECE.finditer(text) if key(piece[0])]
    parts, copied, first = [], 0, 0
    while first < len(pieces):
        spelled, last, hidden = "", first, False
        for n in range(first, len(pieces)):
            spelled += key(pieces[n][0])
            if len(spelled) > longest:
                break
            if spelled in secret:
                last, hidden = n, secret[spelled]
        if hidden:
            parts += [text[copied : pieces[first].start()], SOMEONE]
            copied = pieces[last].end()
        first = last + 1
    return "".join((*parts, text[copied:]))


def _secret_names(fighters: Iterable[Fighter], view: View) -> dict[str, bool]:
    """Map each way to name a fighter to whether only hidden fighters answer to it."""
    secret: dict[str, bool] = {}
    for fighter in fighters:
        family = key(stem(fighter.name))
        for name in {key(fighter.name), key(fighter.group or ""), family, f"{family}s"} - {""}:
            secret[name] = secret.get(name, True) and not view.sees(fighter)
    return secret
