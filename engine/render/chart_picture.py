"""Drawing a health chart as a PNG that reads on a phone. It loads Pillow.

A phone shows it at about half its size. Height is health, stripes mark an NPC, a cross marks a
fall, and dots the time before a fighter joined, so nothing rests on colour.
"""

from functools import cache
from io import BytesIO
from itertools import pairwise

from PIL import Image, ImageDraw

from engine.core.charts import COLUMNS, Chart, ChartRow
from engine.render.lettering import can_spell, label

__all__ = ["png", "stand_ins"]

_WIDTH, _MARGIN, _HEAD, _ROW, _FOOT = 530, 14, 48, 60, 40
_COLUMN, _TRACK = 5, 48
_LEFT = _WIDTH - _MARGIN - COLUMNS * _COLUMN
_NAME_WIDTH = _LEFT - _MARGIN - 12
_LARGE, _SMALL = 26, 23

# One byte a pixel is several times quicker to compress. The first shades run from the page to the
# ink, so that pasting a letter's mask smooths it.
_PAGE, _FAINT, _INK = 0, 24, 31
_EMPTY, _PLAYER, _NPC, _STRIPE = 32, 33, 34, 35
_SHADES = [round(dark + (255 - dark) * n / _INK) for n in range(_INK + 1) for dark in (30, 31, 34)]
_PALETTE = bytes([*_SHADES, *bytes.fromhex("3a3d44 7db4ff f0a04b a85f14")])


def stand_ins(chart: Chart) -> dict[int, str]:
    """Give a short label, by row, to each fighter whose name no font here can spell."""
    return {n: f"#{n + 1}" for n, row in enumerate(chart.rows) if not can_spell(row.name)}


def png(chart: Chart) -> bytes:
    bottom = _HEAD + len(chart.rows) * _ROW
    image = Image.new("L", (_WIDTH, bottom + _FOOT), _PAGE)
    _write(image, "Health", _MARGIN, 8, _LARGE)
    _write(image, "start", _LEFT, 11, _SMALL, _FAINT)
    end = label("end", _SMALL, _WIDTH)
    image.paste(_FAINT, (_WIDTH - _MARGIN - end.width + 3, 11), end)
    labels = stand_ins(chart)
    for n, row in enumerate(chart.rows):
        top = _HEAD + n * _ROW
        _write(image, labels.get(n, row.name), _MARGIN, top - 5, _LARGE)
        _write(image, row.health, _MARGIN, top + 22, _SMALL, _FAINT)
        _track(image, row, top + 2)
    if chart.more:
        _write(image, f"and {chart.more} more", _MARGIN, bottom + 2, _SMALL, _FAINT)
    _key(image, bottom + 2)
    image.putpalette(_PALETTE)
    data = BytesIO()
    image.save(data, "PNG", compress_level=1)
    return data.getvalue()


def _write(image: Image.Image, text: str, x: int, y: int, size: int, shade: int = _INK) -> None:
    image.paste(shade, (x, y), label(text, size, _NAME_WIDTH))


@cache
def _fill(npc: bool) -> Image.Image:
    """Make a full track, over which the lost health is then painted."""
    image = Image.new("L", (COLUMNS * _COLUMN, _TRACK), _NPC if npc else _PLAYER)
    if npc:
        draw = ImageDraw.Draw(image)
        for x in range(-_TRACK, image.width, 14):
            draw.line((x, _TRACK + 4, x + _TRACK + 8, -4), _STRIPE, 4)
    return image


def _track(image: Image.Image, row: ChartRow, top: int) -> None:
    draw, floor = ImageDraw.Draw(image), top + _TRACK
    columns = sorted(dict(row.points).items())
    points = [(column * _COLUMN, left) for column, left in (*columns, (COLUMNS, 0))]
    joined = _LEFT + points[0][0]
    for x in range(_LEFT, joined - 4, 12):
        image.paste(_FAINT // 2, (x, top + _TRACK // 2 - 2, x + 4, top + _TRACK // 2 + 2))
    image.paste(_fill(row.npc).crop((0, 0, _WIDTH - _MARGIN - joined, _TRACK)), (joined, top))
    falls, before = [], None
    for (start, left), (end, _) in pairwise(points):
        if left < 100:
            height = max(4, _TRACK * left // 100) if left else 0
            draw.rectangle((_LEFT + start, top, _LEFT + end - 1, floor - height - 1), _EMPTY)
        if not left and before != 0:
            falls.append(min(_LEFT + start + 16, _WIDTH - _MARGIN - 10))
        before = left
    for x in falls:
        _cross(draw, x, top + _TRACK // 2)


def _cross(draw: ImageDraw.ImageDraw, x: int, y: int) -> None:
    for slope in (8, -8):
        draw.line((x - 8, y - slope, x + 8, y + slope), _INK, 5)


def _key(image: Image.Image, top: int) -> None:
    for x, words, npc in ((_LEFT, "player", False), (_LEFT + 120, "NPC", True)):
        image.paste(_fill(npc).crop((0, 0, 28, 20)), (x, top + 4))
        _write(image, words, x + 34, top, _SMALL, _FAINT)
    _cross(ImageDraw.Draw(image), _LEFT + 226, top + 14)
    _write(image, "down", _LEFT + 239, top, _SMALL, _FAINT)
