"""What the importers for Genesys share."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from engine.core.text import quote, some_of
from engine.kit.sheets import note_text
from engine.sheets.draft import Draft, at, count, label, term, words
from engine.systems.genesys import skills
from engine.systems.genesys.gear import BAND_NAMES, QUALITIES, UNRATED

__all__ = [
    "KINDS",
    "add_characteristics",
    "add_feature",
    "add_skill",
    "add_threshold",
    "skill_of",
    "weapon_entry",
]

KINDS = ("minion", "rival", "nemesis")
_ALSO_CALLED = {"gunner": "gunnery", "lightsabre": "lightsaber"}


def add_characteristics(draft: Draft, values: object) -> None:
    for name in skills.CHARACTERISTICS:
        draft.rate(name, at(values, name), low=1)


def add_threshold(draft: Draft, name: str, value: int | None) -> None:
    if value == 0:
        draft.warnings.append(f"The {name} threshold is 0 in the file, which looks unfinished.")
    draft.rate(f"{name} threshold", value, low=int(name != "wound"))


def skill_of(text: object) -> tuple[str, str]:
    """Return a skill's name, and any characteristic given with it: `Lightsaber (Willpower)`."""
    *first, last = re.sub("[0-9/+]", " ", skills.plain(label(text))).split() or [""]
    governs = last if first and last in skills.CHARACTERISTICS else ""
    name = " ".join(first if governs else [*first, last])
    return skills.SKILL_NAMES.exact(name) or _ALSO_CALLED.get(name, name), governs


def _respelt(draft: Draft, name: str) -> str:
    """Return the listed skill that a name is a misspelling of, or else the name."""
    if name in skills.OTHER_SKILLS or name in skills.GOVERNS:
        return name
    specific = name.split()[0] in skills.GOVERNS and name.split()[0] not in skills.COMBAT
    if not specific and (close := get_close_matches(name, skills.GOVERNS, 1, 0.8)):
        told = f"The skill {quote(name)} is read as {close[0].title()}."
        draft.warnings += [] if told in draft.warnings else [told]
        return close[0]
    return name


def add_skill(draft: Draft, text: object, rank: int, characteristic: str = "") -> None:
    name, governs = skill_of(text)
    if not name or (rank <= 0 and name in skills.GOVERNS and not governs):
        return
    if governs := governs or (characteristic if characteristic in skills.CHARACTERISTICS else ""):
        draft.extras.append(f"{name} ({governs}) {max(0, rank)}")
    elif rank > 0:
        draft.extras.append(f"{_respelt(draft, name)} {rank}")


def add_feature(draft: Draft, name: object, rank: int = 0) -> None:
    """Add a talent or an ability: as a rating if the bot runs it, or else as a note."""
    text = words(name).partition(":")[0] if len(words(name)) > 60 else words(name)
    if found := re.fullmatch(r"(?i)(adversary|silhouette):? ?\(?([0-9])?\)?(?: \(.*)?", text):
        draft.entries.append(f"{found[1]} {found[2] or rank or 1}")
    else:
        draft.note(text, rank if rank > 1 and not text[-1:].isdigit() else 0)


def _quality(given: object) -> str:
    """Write a quality, which is given as `Pierce 2` or as an object with a name and ranks."""
    found = re.fullmatch(r"(.*?) ?([0-9]*)", label(at(given, "name") or given))
    assert found is not None
    rating = int(found[2] or 0) or max(count(given, each) for each in ("ranks", "value", "rating"))
    if (quality := QUALITIES.exact(found[1])) is None:
        return found[1] and f"note {found[1]} {rating or ''}".strip()
    return quality if quality in UNRATED else f"{quality} {max(1, rating)}"


def weapon_entry(
    draft: Draft, weapon: object, damage: str, skill: object, qualities: Iterable[object]
) -> str:
    """Write a weapon from an object with its `name`, `critical`, `range` and any remarks."""
    name, band = label(at(weapon, "name")) or "Weapon", term(weapon, "range")
    if band and not BAND_NAMES.exact(band):
        draft.warnings.append(f"The {name}'s range is {quote(band)}, and is read as extreme.")
        band = "extreme"
    skill_name = skill_of(skill)[0]
    remarks = note_text(
        re.sub(r"[()\[\]]", " ", words(at(weapon, "details") or at(weapon, "notes")))
    )
    details = some_of(
        f"damage {damage}",
        skill_name and f"skill {_respelt(draft, skill_name)}",
        f"crit {count(weapon, 'critical') or count(weapon, 'crit') or '-'}",
        band,
        *map(_quality, qualities),
        remarks and f"note {remarks}",
        "custom",
    )
    return f"weapon {name} ({', '.join(details)})"
