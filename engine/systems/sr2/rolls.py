"""`/roll`: a skill, an attribute or bare dice."""

import re

from engine.core.commands import Roll
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.limits import MAX_DICE, MAX_RATING
from engine.core.text import number, quote
from engine.systems.sr2 import modifiers, pool, skills
from engine.systems.sr2.dice import Term, open_test, success_test
from engine.systems.sr2.events.rolls import Rolled
from engine.systems.sr2.skills import Rating
from engine.systems.sr2.state import Fighter, Step

AVERAGE_TN = 4
MOD_KINDS: tuple[modifiers.Kind, ...] = ("situation", "visibility", "vision")


def roll(step: Step, actor: Fighter | None, command: Roll) -> None:
    dice = Sum.read(command.what)
    if (bare := _bare_dice(command.what, dice)) is not None:
        rating = Rating("", bare, bare)
        # Bare dice are the user's own, unless they draw on a fighter.
        actor = actor if command.pool or command.actor else None
    elif actor:
        rating = skills.find(actor.sheet, command.what)
    else:
        raise RuleError(
            f"There is no sheet here to look {quote(command.what)} up in. "
            "Give a number of dice, name a fighter with `as`, or `/init join` first."
        )
    _test(step, actor, rating, command)


def _bare_dice(what: str, dice: Sum | None) -> int | None:
    if dice and (dice.sides != 6 or dice.bonus):
        raise RuleError(f"{dice} is added up, so it takes no `tn`, `pool` or `mods`.")
    if dice:
        return dice.count
    found = re.fullmatch(r"([+-]?[0-9]+) ?(?:dice|die|d)?", what, re.IGNORECASE)
    return number(found[1], "The number of dice", 1, MAX_DICE) if found else None


def _test(step: Step, actor: Fighter | None, rating: Rating, command: Roll) -> None:
    pool_dice = 0
    if actor:
        actor, pool_dice = pool.spend_on_test(
            actor, command.pool, rating.pool_limit, rating.name or "dice"
        )
        step.put(actor)
        step.typed_numbers_of(actor)
    elif command.pool:
        raise RuleError("`pool` needs a fighter's Combat Pool. Add the dice to `what` instead.")
    if (command.tn or "").lower() == "open":
        if command.mods:
            raise RuleError("An Open Test has no target number for `mods` to change.")
        test = open_test(step.dice, rating.dice, pool_dice)
    else:
        base = number(command.tn or AVERAGE_TN, "`tn`, unless it is `open`,", 1, MAX_RATING)
        terms = [
            Term(label="base", value=base, plain_to_see=True),
            *modifiers.read(command.mods, MOD_KINDS).terms(actor.sheet.eyes if actor else ()),
            *(skills.wound_terms(actor) if actor else ()),
            *rating.terms,
        ]
        test = success_test(step.dice, terms, rating.dice, pool_dice)
    who = actor.who if actor else None
    step.emit(Rolled(user=step.user, private=command.private, who=who, what=rating.name, test=test))
