"""Moving weapons and armor between fighters."""

import re
from typing import Any, TypeVar

from engine.core.encounter import P, R, T
from engine.core.errors import RuleError
from engine.core.names import Names, free_names, key
from engine.core.step import Step
from engine.core.text import listing, quote
from engine.kit.fighters import Fighter
from engine.kit.sheet_text import check_size

__all__ = ["give", "move_weapon", "names_of", "weapons_of"]

F = TypeVar("F", bound=Fighter)
_ARMOR = re.compile(r"(?i)\b(?:armou?r|jacket|vest|coat)\b")


def weapons_of(fighter: Fighter) -> list[Any]:
    return [each for each in vars(fighter.sheet)["weapons"] if fighter.can_part_with(each)]


def names_of(fighter: Fighter) -> list[str]:
    """Name all that a fighter could hand over."""
    return [*(weapon.name for weapon in weapons_of(fighter)), *filter(None, [fighter.armor_name])]


def give(step: Step[F, T, P, R], giver: F, taker: F, what: str) -> str:
    """Move the weapon or the armor that `what` names, and say what changed hands."""
    things = Names.of("", ((w.name, w) for w in weapons_of(giver)), any_word=True)
    armor = giver.armor_name
    if (
        not things.exact(what)
        and armor
        and (key(armor).startswith(key(what)) or _ARMOR.search(what))
    ):
        return _swap_armor(step, giver, taker)
    if (weapon := things.match(what)) is None:
        has = listing(names_of(giver), "or") or "nothing that could be handed over"
        raise RuleError(f"{giver.name} holds no {quote(what)}, but has {has}.")
    if giver.status == "up":
        giver.check_at_hand(weapon.name)
    name = move_weapon(step, giver, taker, weapon)
    return f"the {weapon.name}" + (f" (now called {name})" if name != weapon.name else "")


def _swap_armor(step: Step[F, T, P, R], giver: F, taker: F) -> str:
    """Nobody wears two suits, so the taker's own goes the other way."""
    if giver.worn == taker.worn:
        raise RuleError(f"{taker.name} wears the same armor already.")
    step.put(giver.wearing(taker.worn))
    step.put(taker.wearing(giver.worn))
    return f"the {giver.armor_name}" + (", in exchange for their own" if taker.armor_name else "")


def move_weapon(step: Step[F, T, P, R], giver: F, taker: F, weapon: Any) -> str:
    """Move a weapon with its ammunition and wear. Return its name on the taker's sheet."""
    theirs, own = vars(giver.sheet), vars(taker.sheet)
    check_size(weapons=(*own["weapons"], *own["awaited"], weapon))
    [name] = free_names(weapon.name, 1, (each.name for each in own["weapons"]))
    sheet = taker.sheet.but(weapons=(*own["weapons"], weapon.but(name=name)))
    if governs := theirs.get("own_skills", {}).get(weapon.skill):
        sheet = sheet.but(own_skills={weapon.skill: governs} | own["own_skills"])
    for field in giver.per_weapon:
        left, got = dict(getattr(giver.condition, field)), dict(getattr(taker.condition, field))
        got.pop(name, None)
        if weapon.name in left:
            got[name] = left.pop(weapon.name)
        giver, taker = giver.with_condition(**{field: left}), taker.with_condition(**{field: got})
    kept = tuple(each for each in theirs["weapons"] if each.name != weapon.name)
    dropped = tuple(each for each in giver.dropped if each != weapon.name)
    step.put(
        giver.letting_go(weapon.name).but(sheet=giver.sheet.but(weapons=kept), dropped=dropped)
    )
    step.put(taker.but(sheet=sheet))
    return name
