"""Keeping hidden fighters' names out of words that a GM typed."""

import re
from collections.abc import Iterable, Sequence

from engine.core.fighters import SOMEONE, Fighter, View
from engine.core.names import key, stem

_PIECE = re.compile(r"[^\W_]+|\S")
_WORD = re.compile(r"\b[^\W\d_a-z][^\W\d_]{3,}")
_SHORTEST = 3


def veil(text: str, fighters: Iterable[Fighter], view: View) -> str:
    """Return the text with "Someone" in place of each name that this reader may not know.

    The longest name wins, so a visible Guard 1 is still named beside a hidden Guard.
    """
    fighters = list(fighters)
    secret = _secret_names(fighters, view)
    if not any(secret.values()):
        return text
    if key(text) not in secret and _short_for_the_hidden(text, fighters, view):
        return SOMEONE
    # A single word of a name counts only with its capital, or "Dark Lord" would hide a dark alley.
    words = {word for f in fighters if not view.sees(f) for word in _WORD.findall(f.name)}
    words -= {word for f in fighters if view.sees(f) for word in _WORD.findall(f.name)}
    longest = max(map(len, secret))
    pieces = [piece for piece in _PIECE.finditer(text) if key(piece[0])]
    parts, copied, first = [], 0, 0
    while first < len(pieces):
        spelled, last, hidden = "", first, pieces[first][0] in words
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


def _short_for_the_hidden(text: str, fighters: Sequence[Fighter], view: View) -> bool:
    """Tell whether the whole text begins a name or a word of it, and only of hidden ones."""
    typed = key(text)
    meant = [
        f
        for f in fighters
        if any(key(part).startswith(typed) for part in (f.name, *f.name.split()))
    ]
    return len(typed) >= _SHORTEST and bool(meant) and not any(map(view.sees, meant))


def _secret_names(fighters: Iterable[Fighter], view: View) -> dict[str, bool]:
    """Map each way to name a fighter to whether only hidden fighters answer to it."""
    secret: dict[str, bool] = {}
    for fighter in fighters:
        family = key(stem(fighter.name))
        for name in {key(fighter.name), key(fighter.group or ""), family, f"{family}s"} - {""}:
            secret[name] = secret.get(name, True) and not view.sees(fighter)
    return secret
