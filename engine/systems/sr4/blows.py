"""Defending against an attack, soaking it, and marking the boxes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.text import some_of
from engine.kit.sheets import named
from engine.systems.sr4 import drones, pools
from engine.systems.sr4.dice import Roll, Term, size
from engine.systems.sr4.events import Standing, Struck
from engine.systems.sr4.gear import Harm, Weapon
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.sheet import SPECIALISED, Sheet
from engine.systems.sr4.state import Blow, Fight, Fighter, Outcome, Question, Rules, Step, as_now


@dataclass(frozen=True)
class Answer:
    """What the victim chose."""

    edge_on: str | None = None
    defence: list[Term] = field(default_factory=list)
    soak: list[Term] = field(default_factory=list)


def hurt(fighter: Fighter, boxes: int, *, stun: bool) -> Fighter:
    """Stun past its track becomes Physical, box for box. Things take no Stun."""
    health = fighter.boxes
    on_stun = min(boxes, max(0, fighter.sheet.stun_boxes - health.stun)) if stun else 0
    if not boxes or (stun and not fighter.person):
        return fighter
    return fighter.with_health(
        stun=health.stun + on_stun,
        physical=health.physical + boxes - on_stun,
        stable=health.stable and on_stun == boxes,
        tended=False,
        mended=health.mended and on_stun == boxes,
    )


def suffer(fighter: Fighter, boxes: int, harm: Harm) -> tuple[Fighter, tuple[str, ...]]:
    """The boxes, and what comes with them."""
    seated = fighter.stance.prone or fighter.stance.riding is not None
    living = fighter.person and boxes > 0
    floored = living and boxes > fighter.sheet.body - 2 * harm.floors and not seated
    shocked = living and harm.electric and not fighter.boxes.shocked
    after = hurt(fighter.with_health(shocked=True) if shocked else fighter, boxes, stun=harm.stun)
    after = after.with_stance(prone=True) if floored else after
    if fighter.status == "up" and fighter.stance.triggered:
        after = after.with_stance(triggered=False)
    standing = after.status == "up"
    return after, some_of(
        floored and standing and "is knocked down", shocked and standing and "is at -2 until a rest"
    )


def defender(fight: Fight, victim: Fighter, blow: Blow) -> Fighter | None:
    """Who rolls the defence: for a vehicle that nobody rigs, its driver."""
    if blow.attack is None or blow.unaware or victim.status != "up":
        return None
    riders = (
        f for f in fight.fighters.values() if f.stance.riding == victim.id and f.stance.driving
    )
    if victim.person or victim.operator or blow.direct:
        return victim
    return next((f for f in riders if f.status == "up"), victim if victim.acts else None)


def _specialised(sheet: Sheet, skill: str, blow: Blow, held: Weapon | None = None) -> list[Term]:
    """Return the dice of a specialisation that counts in this defence."""
    name = sheet.specialisations.get(skill, "")
    fits = name.startswith(("melee", "parry") if blow.melee else "ranged")
    if name and held and held.uses == skill:
        fits = fits or held.is_one_of(name)
    return [Term(name.title(), SPECIALISED)] if fits else []


def _counterspelling(fight: Fight, victim: Fighter) -> Term:
    """Return the best Counterspelling of the victim's own, and of the friends who guard them."""
    guards = (
        f for f in fight.fighters.values() if f.stance.counterspells and f.side == victim.side
    )
    able = (f.sheet for f in (victim, *guards) if f.status == "up" and f.sheet.magic)
    ratings = (
        s.skills.get("counterspelling", 0) + s.bonus_dice.get("counterspelling", 0) for s in able
    )
    return Term("Counterspelling", max(ratings, default=0))


def defence_terms(fight: Fight, fighter: Fighter, blow: Blow) -> list[Term]:
    countered = [_counterspelling(fight, fighter)] if blow.spell else []
    if blow.direct and fighter.sheet.kind == "barrier":
        return [Term("Rating", fighter.sheet.structure)]
    if blow.spell and blow.direct:
        return [pools.attribute(fighter, "willpower" if blow.spell.mana else "body"), *countered]
    own = (
        _dodging(fighter, blow)
        if fighter.person
        else drones.defence(fight, fighter, melee=blow.melee)
    )
    bonuses = pools.named(fighter.sheet.bonuses("defence", blow.circumstances))
    return [*own, *countered, *bonuses, *blow.defence, *pools.hindrances(fight, fighter)]


def _dodging(fighter: Fighter, blow: Blow) -> list[Term]:
    sheet, held = fighter.sheet, fighter.weapon()
    terms = [pools.attribute(fighter, "reaction")]
    if blow.melee:
        able = (*([held.uses] if held.melee else []), "unarmed combat", "dodge")
        best = max(
            able,
            key=lambda skill: (
                sheet.skills.get(skill, 0)
                + sheet.bonus_dice.get(skill, 0)
                + size(_specialised(sheet, skill, blow, held))
            ),
        )
        terms = [*pools.skill(fighter, best, "reaction"), *_specialised(sheet, best, blow, held)]
    if fighter.stance.full_defence:
        dodge = sheet.skills.get("dodge", 0) + sheet.bonus_dice.get("dodge", 0)
        terms.append(Term("full defence", dodge))
        terms += (each for each in _specialised(sheet, "dodge", blow) if each not in terms)
    return terms


def immunity(victim: Fighter, harm: Harm) -> int:
    """Return the hardened armor that a spirit has against all that is not magical."""
    return 0 if harm.magical else 2 * victim.sheet.force


def armor_against(victim: Fighter, blow: Blow) -> int:
    more = victim.sheet.bonus("armor", blow.circumstances) + immunity(victim, blow.harm)
    return max(0, victim.armor(blow.harm.faces) + more + blow.barrier + blow.harm.ap)


def _hardened(victim: Fighter, harm: Harm) -> int:
    return min(victim.sheet.hardened, victim.armor(harm.faces)) + immunity(victim, harm)


def dv_at(blow: Blow, net: int) -> int:
    """Add the net hits. An indirect spell deals twice its Force at most."""
    return blow.harm.dv + (min(net, blow.harm.dv) if blow.spell and not blow.direct else net)


def soak_terms(victim: Fighter, blow: Blow) -> list[Term]:
    if victim.sheet.kind == "barrier":
        return [Term("Rating x2:", 2 * victim.sheet.structure)]
    if blow.direct:
        return []
    sheet, when = victim.sheet, blow.circumstances
    helps = (*sheet.sources("armor", str(blow.harm.faces)), *sheet.bonuses("armor", when))
    label = (
        f"Armor ({named(helps)})"
        if helps
        else "Immunity"
        if immunity(victim, blow.harm)
        else "Armor"
    )
    dice = [Term(sheet.label("soak dice", "soak dice"), sheet.soak_dice)] if sheet.soak_dice else []
    terms = [pools.attribute(victim, "body"), Term(label, armor_against(victim, blow))]
    return [*terms, *dice, *pools.named(sheet.bonuses("soak dice", when))]


def is_quick(fight: Fight, victim: Fighter, blow: Blow | None = None) -> bool:
    return victim.npc and fight.rules.quick_npcs == "on" and not (blow and blow.direct)


def can_dodge(fight: Fight, victim: Fighter, blow: Blow) -> bool:
    """Tell whether full defence would help against it."""
    return defender(fight, victim, blow) is not None and not blow.direct


def one_roll(defence: list[Term], soak: list[Term]) -> list[Term]:
    return [Term("Defence", size(defence)), *soak]


def is_stopped(blow: Blow, net: int) -> bool:
    return bool(blow.barrier) and blow.harm.dv + net <= blow.barrier + blow.harm.ap


def _has_a_choice(step: Step, victim: Fighter, blow: Blow) -> bool:
    if not victim.person or victim.status != "up" or step.answers_at_once(victim):
        return False
    dodges = can_dodge(step.fight, victim, blow) and not victim.stance.full_defence
    # An NPC that is asked at all is always asked, or the wait would give its Edge away.
    return dodges or victim.edge > 0 or victim.npc


def must_wait(step: Step, victim: Fighter, blow: Blow) -> bool:
    return bool(step.fight.waiting_for(victim.id)) or _has_a_choice(step, victim, blow)


def _struck(step: Step, blow: Blow, result: str, veiled: str | None = None) -> Struck:
    return Struck(
        attacker=blow.attacker and as_now(step.fight, blow.attacker),
        victim=step.fighter(blow.victim).who,
        setting=blow.setting,
        cause=blow.cause,
        attack=None if blow.spell else blow.attack,
        spell=blow.spell.name if blow.spell else "",
        result=result,
        veiled=result if veiled is None else veiled,
        anew=bool(blow.attack and blow.attack.edge not in (None, "before")),
    )


def land(step: Step, blow: Blow, rolls: Rolls) -> None:
    """Worked out at once, unless the victim has a choice to make or an older hit to settle."""
    victim = step.fighter(blow.victim)
    if blow.attack and not blow.attack.hits:
        step.emit(_struck(step, blow, "miss"))
        rolls.remember(blow, victim.id)
    elif must_wait(step, victim, blow):
        step.emit(_struck(step, blow, "" if blow.attack else f"{blow.harm.code} to soak", ""))
        step.ask(victim, Question(about=blow))
        rolls.remember(blow, victim.id)
    else:
        resolve(step, blow, rolls, Answer())


def resolve(step: Step, blow: Blow, rolls: Rolls, answer: Answer) -> None:
    before = step.fighter(blow.victim)
    attack = blow.attack.hits if blow.attack else 0
    dodger = defender(step.fight, before, blow)
    quick = bool(dodger) and is_quick(step.fight, before, blow)
    soak_pool = [*soak_terms(before, blow), *answer.soak]
    defence = None
    if dodger or "defence" in rolls.made:
        dodger = dodger or before
        terms = [*defence_terms(step.fight, dodger, blow), *answer.defence]
        if quick:
            terms = one_roll(terms, soak_pool)
        defence = rolls.roll(
            "defence",
            dodger,
            terms,
            edge=answer.edge_on == "defence" or (quick and bool(answer.edge_on)),
        )
    net = attack - (defence.hits if defence and not quick else 0)
    told = _struck(step, blow, "resisted" if blow.direct else "miss").but(
        defence=defence, anew=any(r.edge not in (None, "before") for r in rolls.made.values())
    )
    if blow.attack and net <= 0:
        rolls.made.pop("soak", None)
        step.emit(told)
    elif blow.direct:
        _wound(step, blow, net, None, told)
    elif is_stopped(blow, net):
        step.emit(told.but(result="stopped by the barrier", veiled="stopped by the barrier"))
    else:
        soak = (
            None if quick else rolls.roll("soak", before, soak_pool, edge=answer.edge_on == "soak")
        )
        _wound(step, blow, net, soak or defence, told.but(soak=soak))
    if not step.watched:
        return
    after = step.fighter(blow.victim)
    outcome = Outcome(after.id, before.boxes, before.stance.prone, after.boxes)
    # Acid may ruin the armor next, but Edge on this hit still meets it as it was.
    harm = blow.harm.but(faces=before.armor(blow.harm.faces))
    rolls.remember(blow.but(harm=harm), after.id, outcome=outcome)


class Wound(NamedTuple):
    boxes: int
    stun: bool
    converted: bool
    least: bool
    hardened: bool = False


def wound(victim: Fighter, blow: Blow, net: int, soaked: int, rules: Rules) -> Wound:
    harm, dv, hardened = blow.harm, dv_at(blow, net), _hardened(victim, blow.harm)
    if blow.direct:
        return Wound(0 if harm.stun and not victim.person else dv, harm.stun, False, False)
    if hardened and dv <= hardened + harm.ap:
        return Wound(0, stun=False, converted=False, least=False, hardened=True)
    convertible = rules.stun_conversion == "on" and not (harm.stun or harm.stays_physical)
    converts = convertible and dv <= armor_against(victim, blow)
    least = dv <= soaked and rules.minimum_stun == "on" and victim.person
    stun, boxes = harm.stun or converts or least, max(int(least), dv - soaked)
    return Wound(0 if stun and not victim.person else boxes, stun, converts, least)


def damage_at(fight: Fight, blow: Blow, hits: Mapping[str, int]) -> tuple[int, bool]:
    """Return the boxes that these hits, by role, would deal, and whether they are Stun.

    A roll that has not been made counts as no hits.
    """
    victim, defence = fight.fighters[blow.victim], hits.get("defence", 0)
    quick = "defence" in hits and is_quick(fight, victim, blow)
    net = hits.get("attack", 0) - (0 if quick else defence)
    if (blow.attack and net <= 0) or is_stopped(blow, net):
        return 0, False
    dealt = wound(victim, blow, net, defence if quick else hits.get("soak", 0), fight.rules)
    return dealt.boxes, dealt.stun and dealt.boxes > 0


def _wound(step: Step, blow: Blow, net: int, soak: Roll | None, told: Struck) -> None:
    victim, harm, soaked = step.fighter(blow.victim), blow.harm, soak.hits if soak else 0
    boxes, stun, converts, least, hardened = wound(victim, blow, net, soaked, step.rules)
    after, notes = suffer(victim, boxes, harm.but(stun=stun))
    step.put(after)
    if not step.watched:
        return
    net = dv_at(blow, net) - harm.dv
    working = (
        f"DV {harm.dv}"
        + (f" + {net} net" if net else "")
        + f" - {soaked} soaked" * (not blow.direct)
    )
    working += (
        f"; Stun, as {harm.dv + net} does not beat armor {armor_against(victim, blow)}" * converts
    )
    working += "; at least 1 Stun" * least
    if hardened:
        working = (
            f"DV {harm.dv + net} does not beat hardened armor {_hardened(victim, harm) + harm.ap}"
        )
    step.emit(
        told.but(
            result=f"{boxes} {'Stun' if stun else 'Physical'}" if boxes else "no damage",
            veiled="hit" if boxes else "no damage",
            sum=working,
            notes=notes,
            after=Standing.of(after),
        )
    )
