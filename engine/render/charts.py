"""A card's chart as an attachment: the picture, and the same in words."""

import logging

from engine.core.cards import Card, File, Section
from engine.core.charts import Chart, ChartRow
from engine.core.text import shorten, some_of
from engine.render.markdown import clip

__all__ = ["ALT_TEXT", "alt_text", "illustrated"]

log = logging.getLogger(__name__)

ALT_TEXT = 1024
"""The longest description that Discord takes for an attachment."""


def illustrated(card: Card, file_name: str) -> tuple[Card, File | None]:
    """Draw the card's chart, if it has one. The card gains the names that could not be drawn."""
    if (chart := card.chart) is None:
        return card, None
    try:
        from engine.render import chart_picture

        data, labels = chart_picture.png(chart), chart_picture.stand_ins(chart)
    except Exception:
        # What the card tells is stored already, and must be seen with or without its picture.
        log.exception("A health chart could not be drawn")
        return card, None
    if key := tuple(f"{label} is {chart.rows[n].name}" for n, label in labels.items()):
        card = card.but(sections=(*card.sections, Section(title="In the chart", lines=key)))
    return card, File(file_name, data, alt_text(chart))


def alt_text(chart: Chart) -> str:
    """Tell how each fighter on the chart fared."""
    more = chart.more > 0 and f"{chart.more} more not shown."
    sentences = some_of("Chart of health over the fight.", *map(_course, chart.rows), more)
    return clip(" ".join(sentences), ALT_TEXT)


def _course(row: ChartRow) -> str:
    """Use no numbers: for a player, an NPC's points only stand for its words."""
    levels = [left for _, left in row.points]
    lowest, last = min(levels), levels[-1]
    course = some_of(
        row.points[0][0] > 0 and "joined late",
        lowest < last and ("got back up" if lowest == 0 else "recovered some health"),
        f"{row.health} at the end",
    )
    return f"{shorten(row.name, 30)}: {', '.join(course)}."
