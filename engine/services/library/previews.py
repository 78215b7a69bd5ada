"""What the previews and forms of imports share."""

from collections.abc import Mapping, Sequence

from engine.core.cards import File, Input, Option, Section
from engine.render.exports import files_of_lines, plain
from engine.systems import keys, presets

__all__ = ["NOT_YET", "TO_CHECK", "sections", "system_input"]

NOT_YET = "Nothing is saved until you press Save."
TO_CHECK = "⚠️ Skipped, or to check"
_MOST_LINES = 15


def sections(
    lists: Mapping[str, Sequence[str]], most: Mapping[str, int]
) -> tuple[tuple[Section, ...], tuple[File, ...]]:
    """Make a section of each list. If any is cut short, a file holds them all in full."""
    shown, cut = [], False
    for title, lines in lists.items():
        room = most.get(title, _MOST_LINES)
        more = [f"and {len(lines) - room} more, in the attached file"] if len(lines) > room else []
        shown += [Section(title=title, lines=(*lines[:room], *more))] if lines else []
        cut = cut or bool(more)
    whole = (plain(line) for title, lines in lists.items() if lines for line in (title, *lines, ""))
    return tuple(shown), files_of_lines("preview", "txt", list(whole)) if cut else ()


def system_input(chosen: str | None) -> Input:
    options = (Option(label=presets()[g].title, value=g, chosen=g == chosen) for g in keys())
    return Input(name="system", label="Game", about="If it cannot be told", options=tuple(options))
