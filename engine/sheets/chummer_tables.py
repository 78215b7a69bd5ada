"""Chummer's own tables of weapons, armor and spells, as entries for a compendium."""

from xml.etree.ElementTree import Element, SubElement

from engine.core.text import quote, some_of
from engine.sheets import chummer_spells, chummer_weapons, elements
from engine.sheets.draft import Draft, NotASheet, label, whole, words
from engine.sheets.elements import text_of

__all__ = ["read"]


def read(text: str) -> Draft:
    root, draft = elements.parse(text), Draft("sr4", "")
    if root.tag == "character":
        raise NotASheet("That is a character, not a list of gear. `/character import` reads it.")
    parts = (*root.iterfind("accessories/accessory"), *root.iterfind("mods/mod"))
    by_name = {text_of(part, "name"): part for part in parts}
    for weapon in root.iterfind("weapons/weapon"):
        named = (*weapon.iterfind("accessories/accessory"), *weapon.iterfind("mods/mod"))
        fitted = [by_name.get(name, _part(name)) for name in (words(each.text) for each in named)]
        chummer_weapons.add(weapon, fitted, draft, chummer_weapons.Bearer())
    draft.entries = [entry for entry in draft.extras if entry.startswith("weapon ")]
    for piece in root.iterfind("armors/armor"):
        _armor(piece, draft)
    draft.entries += map(chummer_spells.entry, root.iterfind("spells/spell"))
    if not draft.entries and not draft.warnings:
        raise NotASheet("That XML is none of Chummer's tables of weapons, armor or spells.")
    draft.unused += some_of("prices", "availability", bool(parts) and "accessories and mods alone")
    return draft


def _part(name: str) -> Element:
    """Stand in for a part that the file names, and does not describe."""
    part = Element("mod")
    SubElement(part, "name").text = name
    return part


def _armor(piece: Element, draft: Draft) -> None:
    name, ratings = label(text_of(piece, "name")), [text_of(piece, side) for side in "bi"]
    ballistic, impact = map(whole, ratings)
    if ballistic is None or impact is None or min(ballistic, impact) < 0:
        draft.warnings.append(f"{quote(name)} is skipped: its armor is {quote('/'.join(ratings))}.")
        return
    sign = "+" if any(rating.startswith("+") for rating in ratings) else ""
    draft.entries.append(f"armor {name} ({sign}{ballistic}/{sign}{impact})")
