"""Firefight's own pictures of the dice and their symbols.

A symbol is drawn like its Unicode, so a reader who knows one knows the other. A die's outline tells
its sides. The dice that help are pale with dark symbols, and those that hinder are the reverse.
"""

from collections.abc import Iterable, Iterator
from math import cos, sin, tau
from typing import NamedTuple

from engine.core.icons import CANVAS, Icon, Point, Shape
from engine.systems.genesys.dice import FACES, Die
from engine.systems.genesys.pool_text import COLOURS, SQUARES
from engine.systems.genesys.working import MARKS, face_text

__all__ = ["icons"]

_Outline = list[tuple[float, float]]
"""Points around the origin, from -1 to 1, with y pointing down."""
_DARK, _PALE = "#16181d", "#ffffff"
_MIDDLE = CANVAS // 2
_WORDS = {
    "S": "success",
    "A": "advantage",
    "T": "triumph",
    "F": "failure",
    "H": "threat",
    "D": "despair",
    "L": "light",
    "K": "dark",
}


def _polygon(corners: int, radius: float = 1) -> _Outline:
    turns = (tau * n / corners for n in range(corners))
    return [(radius * sin(turn), -radius * cos(turn)) for turn in turns]


def _cross(reach: float, width: float) -> list[tuple[_Outline, float]]:
    return [([(-reach, -y), (reach, y)], width) for y in (reach, -reach)]


def _ring(radius: float) -> _Outline:
    points = _polygon(36, radius)
    return [*points, points[0]]


def _star() -> _Outline:
    pairs = zip(_polygon(10, 1.15)[::2], _polygon(10, 0.5)[1::2], strict=True)
    return [(x, y + 0.08) for pair in pairs for x, y in pair]


# Each symbol's strokes: an outline, and the width of its line, or 0 to fill it.
_STROKES: dict[str, list[tuple[_Outline, float]]] = {
    "S": [([(-0.72, 0.08), (-0.24, 0.62), (0.72, -0.62)], 0.46)],
    "A": [([(0, -0.95), (0.98, 0.75), (-0.98, 0.75)], 0)],
    "T": [(_star(), 0)],
    "F": _cross(0.62, 0.46),
    "H": [([(0, 0.95), (0.98, -0.75), (-0.98, -0.75)], 0)],
    "D": [(_ring(0.98), 0.22), *_cross(0.38, 0.28)],
    "L": [(_ring(0.72), 0.3)],
    "K": [(_polygon(36, 0.87), 0)],
}


class _Body(NamedTuple):
    outline: _Outline
    centre: Point
    """Where a single symbol lies."""
    pair: tuple[Point, Point]
    pair_size: int


_PENTAGON = [(x, y + 0.09) for x, y in _polygon(5, 0.99)]
_D12 = _Body(_PENTAGON, (256, 276), ((160, 262), (352, 262)), 90)
# An eight-sided die is a diamond with blunt corners, which leaves room for two symbols.
_DIAMOND: _Outline = [(0.95, -0.1), (0.95, 0.1), (0.1, 0.95), (-0.1, 0.95)]
_DIAMOND += [(-x, -y) for x, y in _DIAMOND]
_D8 = _Body(_DIAMOND, (256, 256), ((166, 256), (346, 256)), 84)
_SQUARE = [(-0.84, -0.84), (0.84, -0.84), (0.84, 0.84), (-0.84, 0.84)]
_D6 = _Body(_SQUARE, (256, 256), ((166, 166), (346, 346)), 102)
_SINGLE_SIZE = 132

# Each die's body, its colour, the colour of its rim, and that of its symbols.
_LOOKS: dict[Die, tuple[_Body, str, str, str]] = {
    "proficiency": (_D12, "#ffd43b", "#a37b00", _DARK),
    "ability": (_D8, "#5fd37a", "#1f7a38", _DARK),
    "boost": (_D6, "#8fd3ff", "#2b77b0", _DARK),
    "challenge": (_D12, "#c4202b", "#f0868c", _PALE),
    "difficulty": (_D8, "#6a2fb8", "#b897ec", _PALE),
    "setback": (_D6, "#111216", "#9a9fab", _PALE),
    "force": (_D12, "#ffffff", "#80848e", _DARK),
}
# A symbol by itself has a rim of the opposite shade, to show on light and dark screens alike.
_ALONE = {"S": "#3ecf6a", "A": "#5bbcff", "T": "#ffd43b", "F": "#ff6b6b", "H": "#c09bff"}
_ALONE |= {"D": "#ff6b6b", "L": _PALE, "K": _DARK}


def _placed(outline: Iterable[tuple[float, float]], at: Point, size: int) -> tuple[Point, ...]:
    return tuple((round(at[0] + x * size), round(at[1] + y * size)) for x, y in outline)


def _symbol(letter: str, at: Point, size: int, colour: str, rim: int = 0) -> Iterator[Shape]:
    """Yield a symbol's shapes, made thicker by `rim` on every side."""
    for outline, width in _STROKES[letter]:
        points = _placed(outline, at, size)
        yield Shape(points, colour, round(width * size) + 2 * rim if width else 0)
        if rim and not width:
            yield Shape((*points, points[0]), colour, 2 * rim)


def _die(die: Die, face: str) -> Iterator[Shape]:
    body, colour, rim, ink = _LOOKS[die]
    outline = _placed(body.outline, (_MIDDLE, _MIDDLE), _MIDDLE)
    yield Shape(outline, colour)
    yield Shape((*outline, outline[0]), rim, 26)
    if len(face) == 1:
        yield from _symbol(face, body.centre, _SINGLE_SIZE, ink)
    elif face:
        for letter, at in zip(face, body.pair, strict=True):
            yield from _symbol(letter, at, body.pair_size, ink)


def _alone(letter: str) -> Iterator[Shape]:
    colour, middle = _ALONE[letter], (_MIDDLE, _MIDDLE)
    yield from _symbol(letter, middle, 196, _PALE if colour == _DARK else _DARK, rim=18)
    yield from _symbol(letter, middle, 196, colour)


def _face_words(face: str) -> str:
    if len(face) == 2 and face[0] == face[1]:
        return f"2_{_WORDS[face[0]]}"
    return "_".join(_WORDS[letter] for letter in face) or "blank"


def icons() -> list[Icon]:
    """List every symbol, every die before it is rolled, and each different face of each die."""
    found = [Icon(MARKS[letter], words, tuple(_alone(letter))) for letter, words in _WORDS.items()]
    for die, faces in FACES.items():
        found.append(Icon(SQUARES[die], f"{COLOURS[die]}_die", tuple(_die(die, ""))))
        for face in dict.fromkeys(faces):
            words = f"{COLOURS[die]}_{_face_words(face)}"
            found.append(Icon(face_text(die, face), words, tuple(_die(die, face))))
    return found
