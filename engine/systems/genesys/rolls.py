"""`/roll`: a pool as typed, or a skill against a difficulty or an opponent."""

from contextlib import suppress

from engine.core.commands import Roll
from engine.core.dice import Sum
from engine.core.errors import AmbiguousName, RuleError, UnknownName
from engine.core.names import Names, words_in_reach
from engine.core.text import quote
from engine.systems.genesys import checks, dice, modifiers, pool_text, skills, story
from engine.systems.genesys.dice import Change, Term
from engine.systems.genesys.events import Checked
from engine.systems.genesys.modifiers import Mods
from engine.systems.genesys.pool_text import NoPool
from engine.systems.genesys.state import Fighter, Step


def is_pool(text: str) -> bool:
    try:
        return bool(pool_text.read(text))
    except AmbiguousName:
        return True
    except RuleError:
        # A slip of one letter is still meant as a pool, and deserves this game's error.
        return len(text) > 3 and sum(letter not in "ygbrpkw" for letter in text.lower()) == 1


def rollable(fighter: Fighter | None) -> Names[str]:
    own = (*fighter.sheet.skills, *fighter.sheet.own_skills) if fighter else ()
    return Names.of("skill", ((s, s) for s in (*own, *skills.GOVERNS, *skills.CHARACTERISTICS)))


def roll(step: Step, actor: Fighter | None, command: Roll) -> None:
    if dice_sum := Sum.read(command.what):
        raise RuleError(f"{dice_sum} is added up, so it takes no `tn`, `vs`, `pool` or `mods`.")
    skill, typed = _read(actor, command.what)
    mods = modifiers.read(command.mods, modifiers.ANY_CHECK, command.pool, step.fight.content)
    terms = [Term(label="" if skill is None else "as given", dice=typed)] if typed else []
    if command.tn and command.vs:
        raise RuleError("An opposed check takes its difficulty from `vs`. Leave `tn` out.")
    if command.tn:
        terms += _difficulty(pool_text.read_difficulty(command.tn))
    elif skill and typed:
        terms = _difficulty(typed)
    other = None
    if command.vs:
        other, opposition = _opposition(step, command.vs, skill)
        terms.append(opposition)
    if skill is None:
        _bare(step, actor, terms, mods, other, command)
    elif actor is None:
        raise RuleError(
            f"There is no sheet here to look {quote(skill)} up in. "
            "Type the pool, like `yygpp`; name a fighter with `as`; or `/init join` first."
        )
    else:
        _skilled(step, actor, skill, terms or checks.difficulty(0), mods, other, command)


def _difficulty(counts: dict[Change, int]) -> list[Term]:
    if counts.keys() <= {"difficulty"}:
        return checks.difficulty(counts.get("difficulty", 0))
    return [Term(label="as given", dice=counts)]


def _read(actor: Fighter | None, text: str) -> tuple[str | None, dict[Change, int]]:
    """A skill, a pool, or a skill and then its difficulty."""
    names, words = rollable(actor), skills.plain(text).split()
    for n in range(words_in_reach(words), 0, -1):
        if skill := names.exact(" ".join(words[:n])):
            rest = " ".join(words[n:])
            return skill, pool_text.read_difficulty(rest) if rest else {}
    try:
        if pool := pool_text.read(text):
            return None, pool
        raise NoPool(f"{quote(text)} holds no dice.")
    except NoPool as no_pool:
        with suppress(UnknownName):
            return names.find(" ".join(words)), {}
        if len(words) > 1:
            with suppress(UnknownName, NoPool):
                return names.find(" ".join(words[:-1])), pool_text.read_difficulty(words[-1])
        close = names.close_to(text)
        raise NoPool(f"{no_pool} Nor is it a skill.{close}") from None


def _opposition(step: Step, text: str, skill: str | None) -> tuple[Fighter | None, Term]:
    """`Guard perception`, `Guard`, or the opponent's own pool."""
    try:
        other, named = step.find_leading(text.split())
    except UnknownName as unknown:
        try:
            pool = pool_text.read(text)
        except NoPool:
            raise UnknownName(f"{unknown} Or give the opponent's pool, like `yyg`.") from None
        if not pool.keys() <= {"proficiency", "ability"}:
            raise RuleError(
                "`vs` takes the opponent's own yellow and green dice. Put others in `mods`."
            ) from None
        return None, Term(label="opposed", dice=dice.opposing(pool))
    if named:
        against = rollable(other).find(skills.plain(named))
    elif skill:
        against = skills.OPPOSED_BY.get(skill, skill)
    else:
        raise RuleError(f"Say which skill opposes it, like `{other.name} perception`.")
    own = checks.skill_term(other, checks.trained_as(other, against))
    veiled = own.veiled and f"opposed by {own.veiled}"
    return other, Term(label=f"opposed by {own.label}", dice=dice.opposing(own.dice), veiled=veiled)


def _tell(
    step: Step,
    actor: Fighter | None,
    what: str,
    check: dice.Check,
    other: Fighter | None,
    private: bool,
) -> None:
    step.emit(
        Checked(
            user=step.user,
            private=private,
            who=actor.who if actor else None,
            what=f"{what} against {{}}" if other else what,
            other=other.who if other else None,
            check=check,
        )
    )


def _bare(
    step: Step,
    actor: Fighter | None,
    terms: list[Term],
    mods: Mods,
    other: Fighter | None,
    command: Roll,
) -> None:
    """A typed pool is rolled as typed: nothing that affects a fighter is added to it."""
    if "hurt limb" in mods.situations:
        raise RuleError("`hurt limb` goes with a skill. For a typed pool, add the purple die.")
    side = (
        actor.side if actor and (command.actor or not step.gm) else "enemy" if step.gm else "ally"
    )
    spends = "story point" in mods.situations
    if spends:
        story.take(step, side)
    terms = [*terms, *mods.terms, *mods.surroundings, *dice.term("Story Point", "upgrade", spends)]
    check = dice.roll(step.dice, terms)
    named = actor if command.actor else None
    _tell(step, named, check.pool.short, check, other, command.private)
    if spends:
        story.hand_over(step, side)
    if actor and (named or not step.gm) and actor.stance.action_unrolled:
        step.put(step.fighter(actor.id).with_stance(action_unrolled=False))
    roller = actor if not step.gm else named
    if roller and not command.private:
        checks.open_balance(step, roller.id, check, target=other.id if other else None)


def _skilled(
    step: Step,
    actor: Fighter,
    skill: str,
    terms: list[Term],
    mods: Mods,
    other: Fighter | None,
    command: Roll,
) -> None:
    if actor.status == "dead":
        raise RuleError(f"{actor.name} is dead.")
    check = checks.make(step, actor.id, [checks.trained_as(actor, skill)], terms, mods)
    _tell(step, actor, skill.title(), check, other, command.private)
    checks.settle(step, actor.id)
    if not command.private:
        checks.open_balance(step, actor.id, check, target=other.id if other else None)
