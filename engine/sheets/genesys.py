"""Foundry's Genesys actors, and adversary lists."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

from engine.core.text import quote, some_of
from engine.sheets.draft import Draft, NotASheet, at, count, label, pairs, rows, term, whole, words
from engine.systems.genesys import skills
from engine.systems.genesys.gear import QUALITIES, UNRATED
from engine.systems.genesys.weapon_text import WEAPONS

_KINDS = ("minion", "rival", "nemesis")
_ALSO_CALLED = {"lightsaber": "melee", "gunner": "gunnery"}


def _characteristics(draft: Draft, values: object) -> None:
    for name in skills.CHARACTERISTICS:
        draft.rate(name, at(values, name), low=1)


def _skill_name(text: object) -> str:
    name = re.sub("[0-9/]", " ", skills.plain(label(text))).strip()
    return skills.SKILL_NAMES.exact(name) or _ALSO_CALLED.get(name, name)


def _skill(draft: Draft, text: object, rank: int, characteristic: str = "") -> None:
    name = _skill_name(text)
    if rank <= 0 or not name:
        return
    if characteristic in skills.CHARACTERISTICS and skills.GOVERNS.get(name) != characteristic:
        draft.extras.append(f"{name} ({characteristic}) {rank}")
        return
    if name.split()[0] not in skills.GOVERNS and (
        close := get_close_matches(name, skills.GOVERNS, 1, 0.8)
    ):
        draft.warnings.append(f"The skill {quote(name)} is read as {close[0].title()}.")
        name = close[0]
    draft.extras.append(f"{name} {rank}")


def _weapon(draft: Draft, name: object, damage: str, rest: Iterable[str]) -> None:
    details = ", ".join(some_of(damage, *rest))
    draft.extras.append(f"weapon {label(name) or 'Weapon'} ({details})")


def _quality(name: object, rating: int) -> str:
    quality = QUALITIES.exact(label(name))
    return label(name) if quality is None or quality in UNRATED else f"{quality} {max(1, rating)}"


def _threshold(draft: Draft, name: str, value: int | None) -> None:
    if value == 0:
        draft.warnings.append(f"The {name} threshold is 0 in the file, which looks unfinished.")
    draft.rate(f"{name} threshold", value, low=int(name != "wound"))


def foundry(actor: object) -> Draft:
    kind, system, items = (
        term(actor, "type"),
        at(actor, "system"),
        rows(at(actor, "items")),
    )
    if kind not in (*_KINDS, "character"):
        raise NotASheet(f"That Foundry actor is a {quote(kind)}, not a character or adversary.")
    draft, changes = Draft("genesys", words(at(actor, "name"))), _changes(actor, items)
    draft.entries += [kind] if kind in _KINDS else []
    base = pairs(at(system, "characteristics"))
    rated = {n.lower(): (whole(v) or 0) + changes[f"system.characteristics.{n}"] for n, v in base}
    _characteristics(draft, rated)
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
            _threshold(draft, track, most + changes[f"system.{field}.{key}"])
            draft.taken[field] = max(0, count(system, field, "value"))
    if kind == "minion":
        draft.rate("minions", at(system, "groupSize"), low=1)
    for item in items:
        _item(draft, item, minion=kind == "minion")
    return draft


def _changes(actor: object, items: list[object]) -> Counter[str]:
    """What the enabled effects add. A talent's count once for each rank."""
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


def _item(draft: Draft, item: object, *, minion: bool) -> None:
    name, data, kind = at(item, "name"), at(item, "system"), term(item, "type")
    if kind == "skill":
        _skill(
            draft,
            name,
            1 if minion else count(data, "rank"),
            words(at(data, "characteristic")).lower(),
        )
    elif kind == "talent" and label(name).lower().startswith("adversary"):
        draft.rate("adversary", whole(label(name).split()[-1]) or count(data, "rank") or 1)
    elif kind == "injury":
        draft.warnings.append(
            f"The injury {quote(label(name))} is skipped. The GM can `/init set` a `critical`."
        )
    elif kind == "weapon":
        adds, base = words(at(data, "damageCharacteristic")).lower(), count(data, "baseDamage")
        if adds in skills.CHARACTERISTICS[1:]:
            rated = draft.entries[: 1 + len(skills.CHARACTERISTICS)]  # The kind may come first.
            base += next((int(e.split()[1]) for e in rated if e.startswith(f"{adds} ")), 0)
        qualities = (
            _quality(at(q, "name"), count(q, "rating")) for q in rows(at(data, "qualities"))
        )
        skill = _skill_name(next(iter(rows(at(data, "skills"))), ""))
        rest = (
            skill,
            f"crit {count(data, 'critical') or '-'}",
            label(at(data, "range")),
            *qualities,
        )
        _weapon(draft, name, f"damage {'+' * (adds == 'brawn')}{base}", rest)


def adversary(data: object) -> Draft:
    draft, derived = Draft("genesys", words(at(data, "name"))), at(data, "derived")
    listed, kind = at(data, "skills"), term(data, "type")
    if kind not in _KINDS:
        told, kind = (
            kind,
            "minion" if rows(listed) else "nemesis" if count(derived, "strain") else "rival",
        )
        draft.warnings.append(f"The type {quote(told)} is read as {kind}.")
    draft.entries.append(kind)
    _characteristics(draft, at(data, "characteristics"))
    draft.rate("soak", at(derived, "soak"))
    _threshold(draft, "wound", whole(at(derived, "wounds")))
    if kind == "nemesis":
        _threshold(draft, "strain", whole(at(derived, "strain")))
    for side, value in zip(
        ("melee", "ranged"), rows(at(derived, "defence") or at(derived, "defense")), strict=False
    ):
        draft.rate(f"{side} defence", value)
    for name, rank in pairs(listed) or [(name, 1) for name in rows(listed)]:
        _skill(draft, name, whole(rank) or 0)
    for talent in (*rows(at(data, "talents")), *rows(at(data, "abilities"))):
        if found := re.fullmatch(
            r"(adversary|silhouette) ([0-9])", label(at(talent, "name") or talent).lower()
        ):
            draft.entries.append(found[0])
    for weapon in rows(at(data, "weapons")):
        _listed_weapon(draft, weapon)
    return draft


def _listed_weapon(draft: Draft, weapon: object) -> None:
    plus, damage = whole(at(weapon, "plus-damage")), whole(at(weapon, "damage"))
    name = label(at(weapon, "name") or weapon)
    if plus is None and damage is None:
        if WEAPONS.exact(name):
            draft.extras.append(f"weapon {name}")
        else:
            draft.warnings.append(f"{quote(name)} is skipped: the file gives it no damage.")
        return
    adds = plus is not None or words(at(weapon, "damage")).startswith("+")
    qualities = (label(each) for each in rows(at(weapon, "qualities")))
    rest = (
        _skill_name(at(weapon, "skill")),
        f"crit {count(weapon, 'critical') or '-'}",
        label(at(weapon, "range")),
    )
    rated = (each if each[-1:].isdigit() else _quality(each, 1) for each in qualities)
    _weapon(draft, name, f"damage {'+' * adds}{damage if plus is None else plus}", (*rest, *rated))
