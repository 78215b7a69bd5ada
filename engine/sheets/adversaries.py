"""Lists of adversaries for Genesys and Star Wars, and those in GenesysRef's books."""

import re

from engine.core.text import quote, split
from engine.sheets.draft import Draft, at, count, label, pairs, rows, term, whole, words
from engine.sheets.genesys import (
    KINDS,
    add_characteristics,
    add_feature,
    add_skill,
    add_threshold,
    skill_of,
    weapon_entry,
)

__all__ = ["adversary", "listed_weapon"]

_FEATURES = ("talents", "abilities", "powers", "gear", "equipment")


def adversary(data: object) -> Draft:
    draft, derived = Draft("genesys", words(at(data, "name"))), at(data, "derived")
    kind = _kind(draft, data)
    draft.entries.append(kind)
    add_characteristics(draft, at(data, "characteristics"))
    draft.rate("soak", at(derived, "soak"))
    add_threshold(draft, "wound", whole(at(derived, "wounds")))
    if kind == "nemesis":
        add_threshold(draft, "strain", whole(at(derived, "strain")))
    defence = at(derived, "defence") or at(derived, "defense")
    for n, side in enumerate(("melee", "ranged")):
        draft.rate(f"{side} defence", next(iter(rows(defence)[n:]), at(defence, side) or defence))
    _skills(draft, data, minion=kind == "minion")
    for feature in (each for group in _FEATURES for each in _listed(at(data, group))):
        add_feature(draft, at(feature, "name") or feature, count(feature, "ranks"))
    for spell in rows(at(data, "spells", "spells") or at(data, "spells")):
        draft.note("spell", at(spell, "name") or words(spell))
    if force := count(derived, "force"):
        draft.note("Force Rating", force)
    for weapon in _listed(at(data, "weapons")):
        draft.extras += filter(None, [listed_weapon(draft, weapon)])
    draft.unused += (name for name in ("description", "motivations", "tags") if at(data, name))
    return draft


def _listed(value: object) -> list[object]:
    return [*split(words(value))] if isinstance(value, str) else rows(value)


def _kind(draft: Draft, data: object) -> str:
    if (told := term(data, "type")) in KINDS:
        return told
    listed = _listed(at(data, "skills"))
    unranked = bool(listed) and not any(map(_rank, listed))
    kind = "minion" if unranked else "nemesis" if count(data, "derived", "strain") else "rival"
    draft.warnings.append(f"The type {quote(told)} is read as {kind}.")
    return kind


def _skills(draft: Draft, data: object, *, minion: bool) -> None:
    listed = at(data, "skills")
    # A weapon may be all that tells which characteristic its skill goes with.
    for weapon in rows(at(data, "weapons")):
        if skill_of(at(weapon, "skill"))[1]:
            add_skill(draft, at(weapon, "skill"), 0)
    for name, rank in pairs(listed):
        if whole(rank) is None and not minion:
            draft.warnings.append(f"The skill {quote(name)} is skipped: it has no rank.")
        add_skill(draft, name, 1 if minion else whole(rank) or 0)
    for skill in _listed(listed):
        rank = 1 if (given := _rank(skill)) is None or (minion and not given) else given
        add_skill(draft, at(skill, "name") or skill, rank, term(skill, "characteristic"))


def _rank(skill: object) -> int | None:
    """Return the rank of an object, or of words like `Melee 2`."""
    in_name = words(at(skill, "name") or skill).rpartition(" ")[2]
    given = (at(skill, "ranks"), at(skill, "rank"), in_name)
    return next((rank for rank in map(whole, given) if rank is not None), None)


def listed_weapon(draft: Draft, weapon: object) -> str:
    """Write a weapon's entry. One that has only a name waits for a compendium."""
    plus, damage = whole(at(weapon, "plus-damage")), at(weapon, "damage")
    name, skill = (
        label(at(weapon, "name") or weapon),
        at(weapon, "skill", "name") or at(weapon, "skill"),
    )
    if re.search(r"(?i)[(\[].*\bdamage\b", words(weapon)):
        return f"weapon {words(weapon)}"
    if plus is None and whole(damage) is None:
        # Older books give the printed profile as the description.
        profile = words(next(iter(rows(at(weapon, "description"))), at(weapon, "description")))
        if re.search(r"(?i)\bdamage:? \+?[0-9]", profile):
            bracketed = profile if profile.startswith("(") else f"({profile.rstrip('.')})"
            return f"weapon {name} {bracketed}"
        if not skill:
            return name and f"awaits {name}"
        draft.warnings.append(f"The {name}'s damage is {quote(damage or '')}, and is read as 0.")
    sign = "+" if plus is not None or words(damage).startswith("+") else ""
    qualities = _listed(at(weapon, "qualities") or at(weapon, "special"))
    amount = f"{sign}{(whole(damage) or 0) if plus is None else plus}"
    return weapon_entry(draft, weapon, amount, skill, qualities)
