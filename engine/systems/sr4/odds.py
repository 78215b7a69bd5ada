"""The chances of a test, an attack, and each way to meet a hit."""

from collections.abc import Sequence
from functools import cache

from icepool import Die

from engine.core.commands import Attack, Roll, Soak
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.odds import Chances, Odds, Way, at_least, chance, contest, every_way, named
from engine.core.text import dotted
from engine.systems.sr4 import attack as attacks
from engine.systems.sr4 import blows, dice, rolls
from engine.systems.sr4.dice import Term
from engine.systems.sr4.events import Rolled, pool_line
from engine.systems.sr4.state import Blow, Decision, Fight, Fighter, Step

Boxes = tuple[int, bool]
"""How many, and whether they are Stun."""
_MISS: Boxes = (-1, False)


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
    if dodger and blows.is_quick(fight, victim):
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
        useful = soak.clip(blow.harm.dv + net - overkill, blow.harm.dv + net)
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
    for full in (False, True)[: 1 + (defends and not victim.stance.full_defence)]:
        guarded = victim.with_stance(full_defence=True) if full else victim
        spends = [None, *(("defence", "soak")[not defends :] if victim.edge else ())]
        for edge_on in spends:
            chosen = ["full defence"] * full + ["edge on soak"] * (edge_on == "soak")
            soak = Soak(choice=", ".join(chosen) or None, pool="1" if edge_on else None)
            label = dotted(full and "Full defence", edge_on and f"Edge on {edge_on}") or "As usual"
            outcomes = _outcomes(victim, _boxes(fight, guarded, blow, attack, edge_on))
            found.append(Way(label, soak, outcomes))
    return found
