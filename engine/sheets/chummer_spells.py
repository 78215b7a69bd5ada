"""Chummer's spells, as its saves and its table of spells hold them."""

import re
from xml.etree.ElementTree import Element

from engine.core.text import some_of
from engine.sheets.draft import label
from engine.sheets.elements import text_of
from engine.systems.sr4.sheet import ATTRIBUTE_NAMES

__all__ = ["entry"]

_RANGES = {"T": "touch", "LOS": "sight", "LOS (A)": "area"}


def entry(spell: Element) -> str:
    """Write a spell as sheet text, with all its details."""
    name, extra = label(text_of(spell, "name")), label(text_of(spell, "extra"))
    raised = ATTRIBUTE_NAMES.exact(extra) if name == "Increase Attribute" else None
    descriptors = text_of(spell, "descriptor") or text_of(spell, "descriptors")
    details = some_of(
        *(label(each).lower() for each in descriptors.split(",")),
        "mana" if text_of(spell, "type") == "M" else "physical",
        _RANGES.get(text_of(spell, "range")),
        text_of(spell, "damage") in ("P", "S") and f"damage {text_of(spell, 'damage')}",
        text_of(spell, "duration") == "S" and "sustained",
        f"drain {re.sub('[()]', '', text_of(spell, 'dv'))}",
        raised and f"{raised} +1, per 1",
    )
    name = f"Increase {raised.title()}" if raised else f"{name} {extra}".strip()
    return f"spell {name} ({', '.join(dict.fromkeys(details))})"
