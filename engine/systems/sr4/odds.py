"""The chances of a test, an attack, and each way to meet a hit."""

from collections.abc import Sequence
from functools import cache

from icepool import Die

from engine.core.commands import Attack, Cast, Roll, Soak, Summon
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.odds import Chances, Odds, Way, at_least, chance, contest, every_way, named
from engine.core.text import dotted
from engine.systems.sr4 import attack as attacks
from engine.systems.sr4 import blows, casting, dice, pools, rolls
from engine.systems.sr4.dice import Term
from engine.systems.sr4.events import Rolled, pool_line
from engine.systems.sr4.state import Blow, Decision, Fight, Fighter, Step

Boxes = tuple[int, bool]
"""How many, and whether they are Stun."""
_MISS: Boxes = (-1, False)
_MOST_TARGETS = 3


@cache
def _one_die(*, edge: bool) -> Die[int]:
    return every_way(lambda d: dice.roll(d, 0, [Term("", int(not edge))], int(edge)).hits, 6)


def hits(terms: Sequence[Term], edge: int = 0) -> Die[int]:
    return (dice.size(terms) + edge) @ _one_die(edge=bool(edge))


def _pool_line(terms: Sequence[Term], edge: int) -> str:
    return pool_line(terms) + (f", and {edge} for Edge" if edge else "")


def _glitch(count: int) -> Chances:
    ones = count @ Die([1, 0, 0, 0, 0, 0])
    return {"Glitch": chance(ones, lambda n: dice.is_glitch(n, count))}


def _boxes(
    fight: Fight, victim: Fighter, blow: Blow, attack: Die[int], edge_on: str | None = None
) -> Die[Boxes]:
    edge = victim.sheet.attribute("edge")
    dodger, soak_pool = blows.defender(fight, victim, blow), blows.soak_terms(victim, blow)
    if dodger and blows.is_quick(fight, victim, blow):
        soak_pool = blows.one_roll(blows.defence_terms(fight, dodger, blow), soak_pool)
        edge_on = edge_on and "soak"
    elif dodger:
        attack -= hits(blows.defence_terms(fight, dodger, blow), edge * (edge_on == "defence"))
    soak = hits(soak_pool, edge * (edge_on == "soak"))

    # Soaking more than the damage changes nothing, nor does dealing more than both tracks hold.
    overkill = victim.sheet.physical_boxes + victim.sheet.stun_boxes
    most = soak.max_outcome() + blows.armor_against(victim, blow) + overkill

    def after(net: int) -> Die[Boxes] | Boxes:
        if (blow.attack and not net) or blows.is_stopped(blow, net):
            return _MISS
        useful = soak.clip(blows.dv_at(blow, net) - overkill, blows.dv_at(blow, net))
        return useful.map(lambda soaked: blows.wound(victim, blow, net, soaked, fight.rules)[:2])

    return attack.clip(0, most).map(after)


def _outcomes(victim: Fighter, boxes: Die[Boxes]) -> Chances:
    """In threes, since every three boxes cost a die."""

    def name(outcome: Boxes) -> str:
        count, stun = outcome
        if count <= 0:
            return "Miss" if count else "No damage"
        if victim.status == "up" and blows.hurt(victim, count, stun=stun).status != "up":
            return "Dropped"
        return ("1-2", "3-5", "6-8", "9+")[min(3, count // 3)] + " boxes"

    return dict(sorted(named(boxes, name).items(), key=lambda item: item[0] == "Dropped"))


def attack(step: Step, attacker: Fighter, target: Fighter, command: Attack) -> list[Odds]:
    found = []
    for aimed in attacks.declare(step, attacker, [target.id], command):
        edge = attacker.sheet.attribute("edge") * aimed.edge
        rolled, count = hits(aimed.terms, edge), dice.size(aimed.terms) + edge
        chances = {"1+ hits": at_least(rolled, 1)}
        outcomes: Chances = {}
        if aimed.blow and step.view.knows(target):
            blow = aimed.blow.but(attack=dice.Roll(by=attacker.id, terms=(), faces=()))
            boxes = _boxes(step.fight, target, blow, rolled)
            chances = {
                "Hit": chance(boxes, lambda outcome: outcome != _MISS),
                "Physical": chance(boxes, lambda outcome: outcome[0] > 0 and not outcome[1]),
            }
            outcomes = _outcomes(target, boxes)
        bullets = aimed.shot.bullets
        title = dotted(
            aimed.shot.weapon.name, aimed.harm.code, bullets > 1 and f"{bullets} bullets"
        )
        working = [_pool_line(aimed.terms, edge)]
        found.append(Odds(title, working, {**chances, **_glitch(count)}, "Hits", rolled, outcomes))
    return found


def magic(step: Step, caster: Fighter, command: Cast | Summon) -> list[Odds]:
    """Return the odds of a spell against its first few targets or of a summoning, then of drain."""
    what, terms = casting.declare(step, caster, command)
    edge, on_drain = (
        caster.sheet.attribute("edge") * pools.wants_edge(each)
        for each in (command.pool, command.drain_pool)
    )
    rolled, working, spell = hits(terms, edge), [_pool_line(terms, edge)], what.spell
    drain: Die[int] = Die([what.drain])
    if spell is None:
        resisted = hits([Term("", what.force)])
        drain = resisted.map(lambda n: max(casting.LEAST_SUMMONING_DRAIN, 2 * n))
        services = rolled - resisted
        found = [
            Odds("Summoning", working, {"It comes": at_least(services, 1)}, "Services", services)
        ]
    else:
        found = [Odds(spell.name, working, {"1+ hits": at_least(rolled, 1)}, "Hits", rolled)]
        known = [
            t
            for t in map(step.fighter, what.targets)
            if step.view.knows(t) and (t.person or not spell.mana)
        ]
        for target in known[:_MOST_TARGETS] if spell.attack else ():
            blow = casting.blow_of(caster, what, spell, target.id)
            boxes = _boxes(
                step.fight,
                target,
                blow.but(attack=dice.Roll(by=caster.id, terms=(), faces=())),
                rolled,
            )
            chances = {"Hit": chance(boxes, lambda outcome: outcome != _MISS)}
            found.append(Odds(f"On {target.name}", [], chances, outcomes=_outcomes(target, boxes)))
        if spell.heals and not step.view.knows(step.fighter(what.targets[0])):
            return [Odds(spell.name, ["The odds rest on numbers that only the GM knows."], {})]
    stun = what.force <= caster.sheet.magic
    taken = (drain - hits(casting.drain_terms(caster), on_drain)).clip(0, None)
    title = (
        f"Drain {what.drain}{'S' if stun else 'P'}"
        if spell
        else f"Drain, {'Stun' if stun else 'Physical'}"
    )
    outcomes = _outcomes(caster, taken.map(lambda n: (n, stun)))
    return [*found, Odds(title, [], {"No drain": 1 - at_least(taken, 1)}, outcomes=outcomes)]


def roll(step: Step, actor: Fighter | None, command: Roll) -> list[Odds]:
    rolls.roll(step, actor, command)
    event = step.events[-1]
    assert isinstance(event, Rolled)
    own, *others = event.sides
    count = len(own.roll.faces)
    edge = count - dice.size(own.roll.terms)
    rolled = hits(own.roll.terms, edge)
    threshold = rolls.threshold_of(command)
    chances = {"Success" if threshold else "1+ hits": at_least(rolled, threshold or 1)}
    for other in others:
        if other.who is None or step.view.knows(other.who):
            chances = contest(rolled, hits(other.roll.terms))
    working = [_pool_line(own.roll.terms, edge)]
    return [Odds(command.what.capitalize(), working, {**chances, **_glitch(count)}, "Hits", rolled)]


def ways(fight: Fight, decision: Decision, view: View) -> list[Way]:
    if not isinstance(blow := decision.payload.about, Blow):
        raise RuleError("A blast has no odds until its victims are placed.")
    victim, found = fight.fighters[blow.victim], []
    defends = blows.defender(fight, victim, blow) is not None
    attack: Die[int] = Die([blow.attack.hits if blow.attack else 0])
    for full in (False, True)[
        : 1 + (blows.can_dodge(fight, victim, blow) and not victim.stance.full_defence)
    ]:
        guarded = victim.with_stance(full_defence=True) if full else victim
        spends = [None, *(("defence", "soak")[not defends :] if victim.edge else ())]
        for edge_on in (each for each in spends if not (blow.direct and each == "soak")):
            chosen = ["full defence"] * full + ["edge on soak"] * (edge_on == "soak")
            soak = Soak(choice=", ".join(chosen) or None, pool="1" if edge_on else None)
            label = dotted(full and "Full defence", edge_on and f"Edge on {edge_on}") or "As usual"
            outcomes = _outcomes(victim, _boxes(fight, guarded, blow, attack, edge_on))
            found.append(Way(label, soak, outcomes))
    return found
