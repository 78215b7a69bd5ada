"""`/roll`: a skill, an attribute or bare dice."""

import re

from engine.core.commands import Roll
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.limits import MAX_DICE, MAX_RATING
from engine.core.text import number, quote
from engine.systems.sr2 import modifiers, pool, skills
from engine.systems.sr2.dice import Term, Test, open_test, success_test
from engine.systems.sr2.events.rolls import Rolled, Side, Tested
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.modifiers import Mods
from engine.systems.sr2.skills import Rating
from engine.systems.sr2.state import Fighter, Step

AVERAGE_TN = 4
OPPOSING = "opposing roll"
MOD_KINDS: tuple[modifiers.Kind, ...] = ("situation", "visibility", "vision", "karma")
_POOL_FOR: dict[str, pool.Name] = {
    "computer": "hacking",
    "car": "control",
    "bike": "control",
    "sorcery": "magic",
    "conjuring": "magic",
}


def roll(step: Step, actor: Fighter | None, command: Roll) -> None:
    dice = Sum.read(command.what)
    if actor and command.what.lower() != "body":
        actor = step.fight.operator_of(actor) or actor
    # Karma can be spent on a player's bare dice as well.
    own = actor if actor and not actor.npc and actor.owner == step.user else None
    if (bare := _bare_dice(command.what, dice)) is not None:
        rating = Rating("", bare, bare)
        # Bare dice are the user's own, unless they draw on a fighter.
        actor = (
            actor
            if command.pool or command.actor or "karma" in (command.mods or "").lower()
            else None
        )
    elif actor:
        rating = skills.find(actor.sheet, command.what)
    else:
        raise RuleError(
            f"There is no sheet here to look {quote(command.what)} up in. "
            "Give a number of dice, name a fighter with `as`, or `/init join` first."
        )
    _test(step, actor, actor or own, rating, command)


def _bare_dice(what: str, dice: Sum | None) -> int | None:
    if dice and (dice.sides != 6 or dice.bonus):
        raise RuleError(f"{dice} is added up, so it takes no `tn`, `pool` or `mods`.")
    if dice:
        return dice.count
    found = re.fullmatch(r"([+-]?[0-9]+) ?(?:dice|die|d)?", what, re.IGNORECASE)
    return number(found[1], "The number of dice", 1, MAX_DICE) if found else None


def _draw(step: Step, actor: Fighter, rating: Rating, text: str | None) -> int:
    """`pool:2`, from the pool that goes with the skill; or by name, `pool:"hacking 2"`."""
    text = (text or "").lower()
    named = next((name for name in pool.NAMES if name in text), None)
    usual = _POOL_FOR.get(rating.name, "combat")
    name = named or (usual if pool.size(actor, usual, step.rules) else "combat")
    text = re.sub(f"{name}|pool", "", text).strip()
    if name == "control" and (body := step.fight.body_of(actor)).id != actor.id:
        actor, name = body, "combat"  # The vehicle has the rigger's Control Pool as its own.
    if name == "combat":
        actor, dice = pool.spend_on_test(actor, text, rating.pool_limit, rating.name or "dice")
    else:
        dice = pool.read(text, min(rating.dice, pool.left(actor, name, step.rules)))
        if dice > rating.dice:
            raise RuleError(f"A pool adds at most as many dice as the roll has: {rating.dice}.")
        actor = pool.draw(actor, (name,), dice, step.rules)
    step.put(actor)
    step.typed_numbers_of(actor)
    return dice


def _terms(
    step: Step, actor: Fighter | None, rating: Rating, tn: str | None, mods: Mods, *, sees: bool
) -> list[Term]:
    base = number(tn or AVERAGE_TN, "`tn`, unless it is `open`,", 1, MAX_RATING)
    if actor:
        mods = modifiers.with_effects(mods, step.fight.effects_on(actor.id), sees=sees)
    return [
        Term(label="base", value=base, plain_to_see=True),
        *mods.terms(actor.sheet.eyes if actor else ()),
        *(skills.wound_terms(actor) if actor else ()),
        *rating.terms,
    ]


def _test(
    step: Step, actor: Fighter | None, holder: Fighter | None, rating: Rating, command: Roll
) -> None:
    mods = modifiers.typed_in(step, command.mods, MOD_KINDS)
    if not actor and (command.pool or mods.of("karma")):
        raise RuleError(
            "`pool` needs a fighter's Combat Pool, and Karma their own. "
            "Add the dice to `what` instead."
        )
    pool_dice = _draw(step, actor, rating, command.pool) if actor else 0
    tests, is_open = Tests(step) if holder else None, (command.tn or "").lower() == "open"
    if is_open and (command.mods or command.vs):
        raise RuleError("An Open Test has no target number for `mods` to change, and no `vs`.")
    terms = (
        []
        if is_open
        else _terms(
            step, actor, rating, command.tn, mods, sees=command.what.lower().startswith("perc")
        )
    )
    if is_open:
        test = open_test(step.dice, rating.dice, pool_dice)
    elif actor and tests:
        test = tests.roll(
            "roll",
            actor.id,
            terms,
            rating.dice,
            pool_dice,
            mods.total("karma"),
            because=rating.because,
        )
    else:
        test = success_test(step.dice, terms, rating.dice, pool_dice)
    who = actor.who if actor else None
    if holder and tests:
        tests.keep("roll", holder.id, test)
    if command.vs:
        _oppose(step, Side(who=who, test=test, named=who is not None), rating, command, tests)
    else:
        step.emit(
            Rolled(user=step.user, private=command.private, who=who, what=rating.name, test=test)
        )
    if tests:
        tests.offer(rating.name, private=command.private)


def margin(own: Test, other: Test) -> str:
    net = own.successes - other.successes
    return f"{'wins' if net > 0 else 'loses'} by {abs(net)}" if net else "a tie"


def _oppose(step: Step, own: Side, rating: Rating, command: Roll, tests: Tests | None) -> None:
    """`vs` is a number of dice, or a fighter and what they roll. Both roll at the same base TN."""
    other, words = None, (command.vs or "").split()
    if (bare := _bare_dice(command.vs or "", None)) is not None:
        theirs = Rating("", bare, bare)
    else:
        other, skill = step.find_leading(words)
        theirs = skills.find(other.sheet, skill or rating.name or "?")
    terms = _terms(
        step,
        other,
        theirs,
        command.tn,
        modifiers.typed_in(step, None),
        sees=words[-1].lower().startswith("perc"),
    )
    test = success_test(step.dice.of(OPPOSING), terms, theirs.dice)
    if tests and other and not command.private:
        tests.keep(OPPOSING, other.id, test)
    elif tests:
        tests.made[f"0 {OPPOSING}"] = test
    result = margin(own.test, test)
    what = f"{rating.name.title() or 'dice'} against {theirs.name.title() or 'dice'}: {result}"
    step.emit(
        Tested(
            user=step.user,
            private=command.private,
            title=f"{{}} rolls {what}" if own.who else what.capitalize(),
            named=(own.who,) if own.who else (),
            sides=(own, Side(who=other.who if other else None, test=test, named=True)),
        )
    )
