"""Foundry's Genesys actors."""

import re
from collections import Counter

from engine.core.text import quote
from engine.sheets.draft import Draft, NotASheet, at, count, label, pairs, rows, term, whole, words
from engine.sheets.genesys import (
    KINDS,
    add_characteristics,
    add_feature,
    add_skill,
    add_threshold,
    weapon_entry,
)

__all__ = ["foundry"]

_COUNTED = re.compile(
    r"system\.(?:characteristics\.|soak$|defense\.|(?:wounds|strain)\.(?:max|threshold))"
)
_IDLE = ("archetype", "career", "gear", "container")


def foundry(actor: object) -> Draft:
    kind, system, items = (
        term(actor, "type"),
        at(actor, "system"),
        rows(at(actor, "items")),
    )
    if kind not in (*KINDS, "character"):
        raise NotASheet(f"That Foundry actor is a {quote(kind)}, not a character or adversary.")
    draft, changes = Draft("genesys", words(at(actor, "name"))), _changes(actor, items)
    draft.entries += [kind] if kind in KINDS else []
    base = pairs(at(system, "characteristics"))
    rated = {n.lower(): (whole(v) or 0) + changes[f"system.characteristics.{n}"] for n, v in base}
    add_characteristics(draft, rated)
    worn = [
        at(i, "system")
        for i in items
        if kind == "character"
        and term(i, "type") == "armor"
        and at(i, "system", "state") == "equipped"
    ]
    own = (
        rated.get("brawn", 0) + sum(count(each, "soak") for each in worn)
        if kind == "character"
        else 0
    )
    draft.rate("soak", own + count(system, "soak") + changes["system.soak"])
    for side in ("melee", "ranged"):
        armor = max((count(each, "defense") for each in worn), default=0)
        draft.rate(
            f"{side} defence",
            count(system, "defense", side) + armor + changes[f"system.defense.{side}"],
        )
    for track, field in (("wound", "wounds"), ("strain", "strain")):
        key = "threshold" if kind == "minion" else "max"
        if (most := whole(at(system, field, key))) is not None:
            add_threshold(draft, track, most + changes[f"system.{field}.{key}"])
            draft.taken[field] = max(0, count(system, field, "value"))
    if kind == "minion":
        draft.rate("minions", at(system, "groupSize"), low=1)
    _other_effects(draft, actor)
    for item in items:
        _item(draft, item, rated, minion=kind == "minion")
    return draft


def _changes(actor: object, items: list[object]) -> Counter[str]:
    """Add up the enabled effects. A talent's count once for each rank."""
    ranks = {
        words(at(item, "_id")): count(item, "system", "rank")
        for item in items
        if term(item, "type") == "talent"
    }
    changes: Counter[str] = Counter()
    for effect in (each for each in rows(at(actor, "effects")) if not at(each, "disabled")):
        times = ranks.get(words(at(effect, "origin")).split(".")[-1]) or 1
        for change in (each for each in rows(at(effect, "changes")) if count(each, "mode") == 2):
            changes[words(at(change, "key"))] += count(change, "value") * times
    return changes


def _other_effects(draft: Draft, actor: object) -> None:
    for effect in (each for each in rows(at(actor, "effects")) if not at(each, "disabled")):
        changes = [c for c in rows(at(effect, "changes")) if "encumbrance" not in term(c, "key")]
        if any(count(c, "mode") != 2 or not _COUNTED.match(term(c, "key")) for c in changes):
            name = words(at(effect, "name") or at(effect, "label"))
            draft.warnings.append(f"The effect {quote(name)} is on in Foundry, and is not counted.")


def _item(draft: Draft, item: object, rated: dict[str, int], *, minion: bool) -> None:
    name, data, kind = at(item, "name"), at(item, "system"), term(item, "type")
    if kind == "skill":
        add_skill(draft, name, 1 if minion else count(data, "rank"), term(data, "characteristic"))
    elif kind == "injury":
        draft.note("injury", name)
        draft.warnings.append(
            f"The injury {quote(label(name))} is only noted. The GM can `/init set` a `critical`."
        )
    elif kind == "weapon":
        adds, base = term(data, "damageCharacteristic"), count(data, "baseDamage")
        damage = f"+{base}" if adds == "brawn" else str(base + rated.get(adds, 0))
        skill, qualities = next(iter(rows(at(data, "skills"))), ""), rows(at(data, "qualities"))
        weapon = {"name": name, "critical": at(data, "critical"), "range": at(data, "range")}
        draft.extras.append(weapon_entry(draft, weapon, damage, skill, qualities))
    elif kind in _IDLE:
        draft.unused.append(words(name))
    else:
        add_feature(draft, name, count(data, "rank"))
