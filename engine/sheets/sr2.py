"""What the importers for Shadowrun 2 share."""

import re
from collections.abc import Sequence

from engine.core.text import quote, some_of
from engine.sheets.draft import Draft, label, words
from engine.systems.sr2.gear import CLASSES, GEAR, WEAPONS
from engine.systems.sr2.sheet import TRAITS

__all__ = [
    "ATTRIBUTES",
    "add_attributes",
    "add_skill",
    "add_spell",
    "add_traits",
    "add_weapon",
    "class_of",
    "skill_name",
]

ATTRIBUTES = ("body", "quickness", "strength", "charisma", "intelligence", "willpower")
_CLASS_WORDS = {
    "smg": "SMG",
    "pistol": "heavy pistol",
    "shotgun": "shotgun",
    "rifle": "assault rifle",
    "bow": "bow",
    "projectile": "bow",
    "cannon": "assault cannon",
    "heavy": "LMG",
    "throwing": "thrown",
}
_BY_NAME = {
    "smartlink": r"smart ?(?:gun )?link",
    "cybernetic low-light": "low.light",
    "cybernetic thermographic": "thermo",
    "combat sense": "(?:combat|sixth) sense",
    "rigger": "vehicle control rig",
}


def add_attributes(draft: Draft, rated: dict[str, int], reaction: int, dice: int) -> None:
    for name in ATTRIBUTES:
        draft.rate(name, rated[name], low=1)
    total = max(0, (rated["quickness"] + rated["intelligence"]) // 2 + reaction)
    if not total:
        draft.warnings.append("Reaction works out to 0, so this character gets no actions.")
    draft.rate("reaction", total)
    draft.rate("initiative dice", dice, low=1)


def add_traits(draft: Draft, race: str, implants: Sequence[str]) -> None:
    draft.entries += [race] if race in TRAITS.metatypes else []
    names = " ".join(implants).lower()
    draft.entries += (trait for trait, pattern in _BY_NAME.items() if re.search(pattern, names))
    if race not in TRAITS.metatypes:
        draft.note(race)


def skill_name(name: object) -> str:
    return " ".join(re.sub("[0-9/+_]", " ", label(name)).lower().split())


def add_skill(draft: Draft, name: object, rating: int, bonus: int = 0) -> None:
    if rating > 0 and (text := skill_name(name)):
        draft.extras.append(f"skill {text} {rating}" + (f" +{bonus}" if bonus > 0 else ""))


def add_spell(
    draft: Draft, name: object, force: int, drain: object, details: Sequence[str]
) -> None:
    code = re.search(
        r"([+-] ?[0-9]+)?[\])]{0,9} ?([LMSD])\b", words(drain).split("2", 1)[-1].upper()
    )
    if code:
        details = [*details, f"{(code[1] or '+0').replace(' ', '')} {code[2]}"]
    draft.extras.append(f"spell {label(name)} {force} ({', '.join(details)})")


def add_weapon(
    draft: Draft, name: object, code: object, details: Sequence[str], *, stun: bool = False
) -> None:
    found = re.match(r"(\(?str(?: ?\+ ?[0-9]+)?\)?|[0-9]+) ?([lmsd])\b(.*)", words(code).lower())
    if not found:
        draft.warnings.append(
            f"{quote(label(name))} is skipped: its damage is {quote(words(code))}."
        )
        draft.note(name)
        return
    damage = (
        found[1] + found[2] + "(f)" * ("(f)" in found[3]) + " stun" * (stun or "stun" in found[3])
    )
    draft.extras.append(f"weapon {label(name)} ({', '.join(some_of(damage, *details))})")


def class_of(name: object, hint: str, bands: tuple[int, ...] = ()) -> str:
    """Tell a weapon's class by a stock name, by its range bands, or by a word in its type."""
    if stock := WEAPONS.exact(label(name)):
        return stock.kind
    by_bands = (each.name for each in GEAR.classes if bands and each.bands == bands)
    said = f"{hint} {label(name)}".lower().replace("holdout", "hold-out")
    longest_first = sorted(GEAR.classes, key=lambda each: -len(each.name))
    by_name = (each.name for each in longest_first if each.bands and each.name.lower() in said)
    by_word = (kind for word, kind in _CLASS_WORDS.items() if word in said)
    if found := next(by_bands, None) or next(by_name, None):
        return found
    found, pistols = next(by_word, ""), ("hold-out", "heavy pistol")
    if found in pistols and any(bands):
        return min(pistols, key=lambda kind: abs(CLASSES.find(kind).bands[-1] - bands[-1]))
    return found
