"""A fighter's check: the dice from their skill and from all that is affecting them."""

from collections.abc import Iterable, Iterator, Sequence

from engine.core.notes import Then
from engine.systems.genesys import dice, modifiers, story, working
from engine.systems.genesys.dice import Change, Check, Term, term
from engine.systems.genesys.modifiers import Mods
from engine.systems.genesys.skills import CHARACTERISTICS
from engine.systems.genesys.state import Balance, Fighter, Limb, Step

_ON_FOOT = ("athletics", "coordination", "stealth")


def trained_as(fighter: Fighter, skill: str, *, two_handed: bool = False) -> str:
    """Settings split Melee and Ranged differently, so a sheet's own kind of it serves."""
    family = skill.split()[0]
    if skill in fighter.sheet.skills or family not in ("melee", "ranged"):
        return skill
    kindred = f"{family} {'heavy' if two_handed else 'light'}" if skill == family else family
    return kindred if kindred in fighter.sheet.skills else skill


def skill_term(fighter: Fighter, *skills: str) -> Term:
    """Of several skills, the lowest rank and the lowest characteristic."""
    governs = min((fighter.sheet.governs(skill) for skill in skills), key=fighter.characteristic)
    skill = min(skills, key=fighter.rank)
    rating, rank = fighter.characteristic(governs), fighter.rank(skill)
    label = fighter.sheet.label(f"{governs.title()} {rating}", governs)
    if skill not in CHARACTERISTICS:
        label += ", " + fighter.sheet.label(f"{skill.title()} {rank}", skill)
    veiled = skill.title() if fighter.npc else None
    return Term(label=label, dice=dice.skill_dice(rating, rank), veiled=veiled)


def _affecting(fighter: Fighter, kinds: set[str], limbs: Sequence[Limb | None]) -> Iterator[Term]:
    for name, rule in fighter.rules():
        if rule.dice and (not rule.on or kinds & set(rule.on)):
            yield Term(label=name, dice=rule.dice)
    if fighter.has("disoriented"):
        yield from term("disoriented", "setback")
    for injury in fighter.condition.injuries:
        if injury.row.does == "break limb" and injury.part in limbs:
            yield from term(injury.name, "difficulty")


def make(
    step: Step,
    fighter_id: int,
    skills: Sequence[str],
    terms: Iterable[Term],
    mods: Mods | None = None,
    arms: Sequence[Limb] = (),
    *,
    for_initiative: bool = False,
) -> Check:
    """Roll it, and use up what was waiting for it. `arms` are those that an attack uses.

    Story Points pass on when the caller has told of the check: see `settle`.
    """
    mods = mods or Mods()
    if "story point" in mods.situations:
        story.stake(step, step.fighter(fighter_id).side, step.fighter(fighter_id))
    fighter = step.fighter(fighter_id)
    kinds = {*skills, *map(fighter.sheet.governs, skills), *(["combat"] if arms else [])}
    limbs: list[Limb | None] = [*arms]
    if kinds & set(_ON_FOOT):
        limbs.append("leg")
    if "hurt limb" in mods.situations:
        limbs = [None, "weapon arm", "other arm", "leg"]
    laid = modifiers.of_effects(step.fight.effects_on(fighter_id), step.fight.content)
    named = {each.label for each in mods.surroundings}
    surroundings = [*mods.surroundings, *(t for t in laid.surroundings if t.label not in named)]
    every = [
        skill_term(fighter, *skills),
        *terms,
        *_affecting(fighter, kinds, limbs),
        *(() if for_initiative else _boosts_for_the_side(step, fighter)),
        *mods.terms,
        *laid.terms,
        *(() if fighter.has("ignores surroundings") else surroundings),
    ]
    if fighter.has("no boost"):
        boosts = sum(each.dice.get("boost", 0) for each in every)
        every += term("no boost dice", "remove boost", boosts)
    return dice.roll(step.dice, every)


def _boosts_for_the_side(step: Step, fighter: Fighter) -> list[Term]:
    waiting = step.turn.boosts
    kept = tuple(each for each in waiting if each[0] != fighter.side or each[1] == fighter.id)
    if kept != waiting:
        step.set_turn(step.turn.but(boosts=kept))
    return term("an ally's advantage", "boost", len(waiting) - len(kept))


def settle(step: Step, fighter_id: int) -> None:
    """What waited for the check is used up."""
    fighter = step.fighter(fighter_id)
    if fighter.stance.action_unrolled:
        fighter = fighter.counted_down("action").with_stance(action_unrolled=False)
    step.put(fighter.counted_down("check"))
    story.hand_over(step, *story.staked(fighter))


def open_balance(step: Step, fighter_id: int, check: Check, **about: object) -> None:
    """Leftover symbols replace those of the last check. If there are none, an attack's stay."""
    if not step.fight.open and step.fighter(fighter_id).npc:
        return
    old = step.fighter(fighter_id).stance.balance
    if old and old.strike and old.symbols and "strike" not in about:
        if not working.leftovers(check.result):
            return
        how = f"leaves {working.price(old.symbols)} of the attack unspent"
        step.emit(Then(who=step.fighter(fighter_id).who, how=how))
    ticket = step.new_id()
    balance = Balance(
        number=ticket, round=step.turn.round, symbols=working.leftovers(check.result)
    ).but(**about)
    step.put(step.fighter(fighter_id).with_stance(balance=balance).but(offer=ticket))


def difficulty(purple: int, why: str = "") -> list[Term]:
    names = dice.DIFFICULTIES
    name = names[purple].title() if purple < len(names) else f"difficulty {purple}"
    counts: dict[Change, int] = {"difficulty": purple}
    return [Term(label=f"{name}: {why}" if why else name, dice=counts)]
