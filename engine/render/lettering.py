"""Writing short labels for pictures, in whatever font can spell them. It loads Pillow."""

import unicodedata
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

__all__ = ["can_spell", "label"]

# Pillow's own font has little more than ASCII. Most hosts have one of these.
_HOST_FONTS = ("DejaVuSans.ttf", "arial.ttf", "Arial.ttf", "LiberationSans-Regular.ttf")
_NO_CHARACTER = "\uffff"
_PROBE_SIZE = 12
_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@cache
def _own_font(size: int) -> _Font:
    return ImageFont.load_default(size)


@cache
def _host_font(size: int) -> _Font:
    for name in _HOST_FONTS:
        try:
            return ImageFont.truetype(name, size, layout_engine=ImageFont.Layout.BASIC)
        except OSError:
            continue
    return _own_font(size)


@lru_cache(maxsize=1024)
def _has(character: str) -> bool:
    """Tell whether the host's font has a character that needs no joining or reordering."""
    if unicodedata.bidirectional(character) in ("R", "AL", "AN", "NSM", "BN"):
        return False
    font = _host_font(_PROBE_SIZE)
    return bytes(font.getmask(character)) != bytes(font.getmask(_NO_CHARACTER))


def can_spell(text: str) -> bool:
    """Tell whether `label` would write the text properly."""
    return all(character.isascii() or _has(character) for character in text)


@lru_cache(maxsize=512)
def _glyph(character: str, size: int, own: bool) -> tuple[Image.Image, float]:
    """Return a character's mask and its advance. Drawing it anew takes far longer than pasting."""
    font = _own_font(size) if own else _host_font(size)
    advance = font.getlength(character)
    mask = Image.new("L", (round(advance) + 4, size * 4 // 3))
    ImageDraw.Draw(mask).text((1, size), character, 255, font, anchor="ls")
    return mask, advance


@lru_cache(maxsize=64)
def label(text: str, size: int, width: int) -> Image.Image:
    """Write one line as a mask. A wide one loses its middle, since names differ at the end."""
    text, own = " ".join(text[:200].split()), text.isascii()
    advances = [_glyph(character, size, own)[1] for character in text]
    if sum(advances) > width:
        tail = text[text.rindex(" ") :] if " " in text[-4:] else text[-3:]
        room, head = width - _glyph("…", size, own)[1] - sum(advances[-len(tail) :]), 0
        while head < len(text) and (room := room - advances[head]) >= 0:
            head += 1
        text = f"{text[:head].rstrip()}…{tail}"
    glyphs = [_glyph(character, size, own) for character in text]
    mask = Image.new("L", (round(sum(advance for _, advance in glyphs)) + 4, size * 4 // 3))
    x = 0.0
    for glyph, advance in glyphs:
        mask.paste(255, (round(x), 0), glyph)
        x += advance
    return mask
