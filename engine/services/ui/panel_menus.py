"""Fitting a panel's dials into the menus that a message has room for."""

from collections.abc import Sequence

from engine.core.cards import Menu, Option
from engine.core.panels import PanelField, Pick
from engine.core.text import dotted, split
from engine.store.panels import Panel

_MENUS, _OPTIONS = 4, 25
# A message has room for four menus beside its buttons, so these share one when they must.
_SHARING = (
    ("weapon", "mode"),
    ("range", "pool"),
    ("range", "otherwise"),
    ("spell", "force"),
    ("actor", "weapon"),
    ("actor", "spell"),
    ("actor", "spirit"),
)
_TITLES = {"actor": "Who", "mods": "Modifiers", "pool": "Spend"}


def of(ticket: int, panel: Panel, dials: Sequence[PanelField]) -> tuple[Menu, ...]:
    """Make a menu for each setting that has something to choose from."""
    rows = {
        d.name: [d]
        for d in dials
        if len(d.picks) > 1 or (d.picks and d.picks[0].label != d.now and d.name != "actor")
    }
    for first, second in _SHARING:
        if len(rows) > _MENUS and first in rows and second in rows:
            rows[first] += rows.pop(second)
    if len(rows) > _MENUS:
        single = [name for name, row in rows.items() if not row[0].many]
        rows[single[-2]] += rows.pop(single[-1])
    return tuple(_menu(ticket, panel, row) for row in rows.values())


def value(dial: PanelField, pick: Pick) -> str:
    return f"{dial.name}={pick.label}"


def title(dial: str) -> str:
    return _TITLES.get(dial, dial.capitalize())


def _menu(ticket: int, panel: Panel, dials: Sequence[PanelField]) -> Menu:
    first = dials[0]
    if first.many:
        chosen = dict.fromkeys(split(panel.options.get(first.name, "")))
        about = {pick.label: pick.about for pick in first.picks}
        # What is chosen must stay in a list that loses its tail.
        late = [label for label in chosen if label not in list(about)[: _OPTIONS - len(chosen)]]
        listed = (
            Option(label=label, value=label, about=about.get(label, ""), chosen=label in chosen)
            for label in dict.fromkeys((*late, *about))
        )
        prompt = f"{title(first.name)}: none"
        return Menu(
            prompt=prompt,
            verb="dial",
            ticket=ticket,
            argument=first.name,
            options=tuple(listed),
            many=True,
        )
    options = (
        Option(
            label=f"{title(dial.name)}: {pick.label}" if len(dials) > 1 else pick.label,
            value=value(dial, pick),
            about=pick.about,
        )
        for dial, room in zip(dials, _shares(dials), strict=True)
        for pick in dial.picks[:room]
    )
    prompt = dotted(
        *(
            d.now if d.name == "mode" and len(dials) > 1 else f"{title(d.name)}: {d.now}"
            for d in dials
        )
    )
    return Menu(
        prompt=prompt,
        verb="dial",
        ticket=ticket,
        argument=f"one {first.name}",
        options=tuple(options),
    )


def _shares(dials: Sequence[PanelField]) -> list[int]:
    """Share the room out among the lists, shortening the longest first."""
    shares = [min(_OPTIONS, len(dial.picks)) for dial in dials]
    while sum(shares) > _OPTIONS:
        shares[shares.index(max(shares))] -= 1
    return shares
