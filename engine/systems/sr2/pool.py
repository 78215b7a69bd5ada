"""Spending and refreshing the Combat, Magic, Hacking and Control Pools."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from engine.core.errors import RuleError
from engine.core.text import number
from engine.systems.sr2.state import Fighter, Step
from engine.systems.sr2.switches import Rules

Name = Literal["combat", "magic", "hacking", "control"]
NAMES: tuple[Name, ...] = get_args(Name)


def size(fighter: Fighter, name: Name, rules: Rules) -> int:
    sheet = fighter.sheet
    if name == "combat":
        return fighter.pool_size
    stated: int | None = getattr(sheet, f"stated_{name}_pool")
    if stated is not None:
        return stated
    if name == "hacking":
        return (sheet.intelligence + sheet.mpcp) // 3 if sheet.mpcp else 0
    if name == "control":
        return sheet.reaction if sheet.rigger else 0
    magic = sheet.magic
    return sheet.skills.get("sorcery", 0) if magic and rules.magic_pool != "magic" else magic


def left(fighter: Fighter, name: Name, rules: Rules) -> int:
    if name == "combat" or fighter.status != "up":
        return fighter.pool
    return max(0, size(fighter, name, rules) - fighter.stance.others_spent.get(name, 0))


def draw(fighter: Fighter, names: Sequence[Name], dice: int, rules: Rules) -> Fighter:
    """From each pool in turn."""
    if names == ("combat",):
        return spend(fighter, dice)
    if dice > (there := sum(left(fighter, name, rules) for name in names)):
        which = " and ".join(name.title() for name in names)
        raise RuleError(
            f"{fighter.name} has {there} in the {which} Pool, not {dice}. {_way_out(there)}"
        )
    for name in names:
        taken, spent = min(dice, left(fighter, name, rules)), fighter.stance.others_spent
        dice -= taken
        if taken and name == "combat":
            fighter = spend(fighter, taken)
        elif taken:
            fighter = fighter.with_stance(others_spent=spent | {name: spent.get(name, 0) + taken})
    return fighter


def read(text: str | None, most: int) -> int:
    """A number of dice, or `all` for as many as may be used."""
    if text and text.lower() in ("all", "max"):
        return most
    return number(text or 0, "`pool`")


def spend(fighter: Fighter, dice: int) -> Fighter:
    if dice > fighter.pool:
        left = f"{fighter.pool} {fighter.pool_name} {'die' if fighter.pool == 1 else 'dice'}"
        raise RuleError(f"{fighter.name} has {left} left, not {dice}. {_way_out(fighter.pool)}")
    return fighter.with_stance(pool_spent=fighter.stance.pool_spent + dice) if dice else fighter


def spend_on_test(
    fighter: Fighter, text: str | None, rating: int, name: str
) -> tuple[Fighter, int]:
    """A test takes no more pool dice than the rating that it rolls."""
    dice = read(text, min(rating, fighter.pool))
    if dice and name == "willpower" and not rating:
        raise RuleError("A mundane weapon attacks a spirit without pool. Leave `pool` out.")
    if rating < dice <= fighter.pool:
        raise RuleError(
            f"{fighter.pool_name} adds at most as many dice as the rating: {fighter.name} has "
            f"{name.title()} {rating}. {_way_out(rating)}"
        )
    return spend(fighter, dice), dice


def for_a_shot(fighter: Fighter, skill: str, rules: Rules) -> Name:
    """Return the pool that a shot draws on unless another is named."""
    return "control" if skill == "gunnery" and size(fighter, "control", rules) else "combat"


def spend_on_shot(
    fighter: Fighter, text: str | None, rating: int, skill: str, rules: Rules
) -> tuple[Fighter, int]:
    """Spend `2`, `control 2` or `combat 2`. A rigger's Gunnery draws on the Control Pool."""
    if text is None:
        return fighter, 0
    words = text.lower()
    name = next((each for each in NAMES if each in words), None) or for_a_shot(
        fighter, skill, rules
    )
    words = re.sub(f"{name}|pool", "", words).strip()
    if name == "combat" or (fighter.operator and name == "control"):
        return spend_on_test(fighter, words, rating, skill)
    if (name, skill) != ("control", "gunnery"):
        raise RuleError("A shot takes Combat Pool, or with Gunnery a rigger's Control Pool.")
    if (dice := read(words, min(rating, left(fighter, name, rules)))) > rating:
        raise RuleError(f"Control Pool adds at most as many dice as Gunnery. {_way_out(rating)}")
    return draw(fighter, (name,), dice, rules), dice


def lend(step: Step, rigger_id: int, earlier_body: int) -> None:
    """Keep a rigger's Control Pool, and what is spent of it, with the vehicle that they are in."""
    rigger, earlier = step.fighter(rigger_id), step.fighter(earlier_body)
    others = rigger.stance.others_spent
    spent = others.get("control", 0) if earlier.id == rigger.id else earlier.stance.pool_spent
    if (body := step.fight.body_of(rigger)).id != rigger.id:
        step.put(body.with_stance(lent_pool=size(rigger, "control", step.rules), pool_spent=spent))
    elif earlier.id != rigger.id:
        step.put(rigger.with_stance(others_spent=others | {"control": spent}))


def _way_out(most: int) -> str:
    return f"Use `pool:{most}` or fewer." if most else "Leave `pool` out."


def refresh(step: Step, fighter_id: int) -> None:
    """Hits that still wait are resisted from the old pool, so they hold the refresh back."""
    waiting = step.fight.waiting_for(fighter_id)
    for decision in waiting:
        step.amend(decision, decision.payload.but(holds_refresh=True))
    if not waiting:
        restore(step, fighter_id)


def restore(step: Step, fighter_id: int) -> None:
    stance = (fighter := step.fighter(fighter_id)).stance
    if stance.pool_spent or stance.others_spent:
        step.put(fighter.with_stance(pool_spent=0, others_spent={}, spell_defence=0))
