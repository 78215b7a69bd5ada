"""Painting an icon as a PNG. Pillow is loaded only when one is painted."""

from io import BytesIO

from engine.core.icons import CANVAS, Icon

__all__ = ["SIZE", "png"]

SIZE = 128
"""The pixels across an emoji."""


def png(icon: Icon) -> bytes:
    """Paint the icon large and shrink it, which smooths its edges."""
    from PIL import Image, ImageDraw

    image = Image.new("RGBA", (CANVAS, CANVAS))
    draw = ImageDraw.Draw(image)
    for points, colour, width in icon.shapes:
        if not width:
            draw.polygon(points, colour)
            continue
        draw.line(points, colour, width)
        for point in points:
            draw.circle(point, width / 2 - 0.5, colour)
    data = BytesIO()
    image.reduce(CANVAS // SIZE).save(data, "PNG")
    return data.getvalue()
