"""Pools as people type them: `yygpp`, `2y 1g 2p`, `2 ability vs hard`."""

import re
from collections import Counter

from engine.core.errors import AmbiguousName, RuleError
from engine.core.limits import MAX_DICE
from engine.core.text import listing, number, quote
from engine.systems.genesys.dice import DICE, DIFFICULTIES, LETTERS, Change, Die, Pool

SQUARES: dict[Die, str] = dict(zip(DICE, "🟨🟩🟦🟥🟪⬛⬜", strict=True))
COLOURS: dict[Die, str] = dict(
    zip(DICE, ("yellow", "green", "blue", "red", "purple", "black", "white"), strict=True)
)
WORDS: dict[str, Die] = {
    **{die: die for die in DICE},
    **{colour: die for die, colour in COLOURS.items()},
    "prof": "proficiency",
    "proficiencies": "proficiency",
    "abilities": "ability",
    "diff": "difficulty",
    "difficulties": "difficulty",
}
_BY_TYPE: dict[str, Die] = {"a": "ability", "c": "challenge", "d": "difficulty", "s": "setback"}
_BY_LETTER = {letter: die for die, letter in LETTERS.items()} | _BY_TYPE
_FROM_SQUARES = str.maketrans({SQUARES[die]: LETTERS[die] for die in DICE} | {"\ufe0f": ""})
_FILLER = re.compile(r"\b(?:vs|versus|against|and|dice|die|x)\b\.?|[,+/;]")


class NoPool(RuleError):
    """The text may still be something else, such as a skill."""


def die_called(word: str) -> Die | None:
    return WORDS.get(word) or WORDS.get(word.removesuffix("s"))


def read(text: str) -> dict[Change, int]:
    counts: Counter[Die] = Counter()
    letters: Counter[str] = Counter()
    pairs = _counted(text)
    for index, (count, word) in enumerate(pairs):
        if word in DIFFICULTIES:
            counts["difficulty"] += DIFFICULTIES.index(word)
        elif word == "difficulty" and index and pairs[index - 1][1] in DIFFICULTIES:
            continue
        elif die := die_called(word):
            counts[die] += count
        elif unknown := [letter for letter in dict.fromkeys(word) if letter not in _BY_LETTER]:
            raise NoPool(
                f"{quote(text)} is no pool: no die has the letter {listing(unknown, 'or', 4)}. "
                "Use y yellow, g green, b blue, r red, p purple, k black and w for the Force."
            )
        else:
            letters[word] += count
    if _ambiguous(set(+letters)):
        purple, yellow = (_spelt(_with(counts, letters, p)) for p in ("difficulty", "proficiency"))
        raise AmbiguousName(
            f"In {quote(text)}, p could be proficiency or purple. "
            f"For proficiency type `{yellow}`; for purple, `{purple}`."
        )
    total = _with(counts, letters, "difficulty")
    return {die: total[die] for die in DICE if total[die]}


def _counted(text: str) -> list[tuple[int, str]]:
    """Each word or letter with its count, which stands before it unless all stand behind."""
    plain = _FILLER.sub(" ", text.lower().translate(_FROM_SQUARES)).strip()
    tokens = re.findall(r"[0-9]+|[^\s0-9]+", plain)
    if behind := bool(tokens) and tokens[-1].isascii() and tokens[-1].isdigit():
        tokens.reverse()
    pairs, count = [], None
    for token in tokens:
        if re.fullmatch("[0-9]+", token):
            if count is not None:
                break
            count = number(token, "A number of dice", 0, MAX_DICE)
            continue
        whole = token in DIFFICULTIES or die_called(token) or set(token) - _BY_LETTER.keys()
        first, *rest = [token] if whole else token[:: -1 if behind else 1]
        pairs += [(1 if count is None else count, first), *((1, letter) for letter in rest)]
        count = None
    if count is not None or not pairs:
        raise NoPool(f"{quote(text)} is no pool. Write it like `yygpp` or `2y 1g 2p`.")
    return pairs[:: -1 if behind else 1]


def _ambiguous(letters: set[str]) -> bool:
    return "p" in letters and bool(letters & set("acd")) and not letters & set("ygrk")


def _with(counts: Counter[Die], letters: Counter[str], p: Die) -> Counter[Die]:
    total = counts.copy()
    for letter, count in letters.items():
        total[p if letter == "p" else _BY_LETTER[letter]] += count
    return total


def _spelt(counts: Counter[Die]) -> str:
    return Pool(tuple(die for die in DICE for _ in range(counts[die]))).short


def read_difficulty(text: str) -> dict[Change, int]:
    """A name, a number of purple dice, or a pool."""
    if re.fullmatch(r"[+-]?[0-9]+", text):
        return {"difficulty": number(text, "A difficulty", 0, MAX_DICE)}
    try:
        return read(text)
    except NoPool:
        raise NoPool(
            f"{quote(text)} is no difficulty. Give a number of purple dice, a pool like `rpk`, "
            f"or {listing(DIFFICULTIES, 'or')}."
        ) from None
