"""`/soak`, and the card that asks for it."""

from collections.abc import Sequence

from engine.core.cards import Button, Card, bold
from engine.core.commands import Soak
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.panels import soak_all
from engine.core.text import dotted, plural
from engine.kit import blasts
from engine.systems.sr2 import grenades, melee, pool, resistance, working
from engine.systems.sr2.dice import target_number
from engine.systems.sr2.events.harm import Resisted
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.state import Decision, Fight, Fighter, Hit, Step

_HITS_LISTED = 6


def answer(step: Step, decision: Decision, command: Soak) -> None:
    hit = resistance.with_attacker_now(step.fight, decision.payload)
    if decision.fighter is None:
        grenades.explode(step, decision, command.choice or command.mods)
        return
    victim, tests = resistance.victim_of(step.fight, decision), Tests(step)
    step.settle(decision)
    tests.note(victim.id, hit.but(holds_refresh=False))
    result = None
    if hit.kind == "melee":
        melee.defend(step, victim, hit, tests, command)
    else:
        if command.choice:
            raise RuleError("Full defence is for melee.")
        pool_dice = pool.read(command.pool, resistance.available(victim, hit, step.rules))
        result = resistance.resist(step, victim, hit, tests, pool_dice, command.mods)
    held = any(d.payload.holds_refresh for d in step.fight.waiting_for(victim.id))
    if hit.holds_refresh and not held:
        pool.restore(step, victim.id)
        left = resistance.available(step.fighter(victim.id), hit, step.rules)
        result = result and result.but(pool=left, refreshed=True)
    if result:
        step.emit(Resisted(resistance=result))
    tests.offer()


def decision_card(fight: Fight, waiting: Sequence[Decision], view: View) -> Card:
    oldest, hit = waiting[0], waiting[0].payload
    if oldest.fighter is None:
        later = (
            f"After it: {_grenade(fight, d.payload, view)}. {d.payload.note}"
            for d in waiting[1:_HITS_LISTED]
        )
        return Card(
            title=f"Who is caught by {_grenade(fight, hit, view)}?",
            lines=(hit.note, *later, f"GM: {blasts.HOW}"),
            tone="waiting",
            buttons=blasts.buttons(
                oldest.id,
                aimed=hit.target in fight.fighters,
                scattered=grenades.off_target(hit) > 0,
            ),
        )
    victim = resistance.victim_of(fight, oldest)
    lines = [_hit_line(fight, victim, each.payload, view) for each in waiting[:_HITS_LISTED]]
    if len(waiting) > _HITS_LISTED:
        lines.append(f"and {len(waiting) - _HITS_LISTED} more")
    buttons = [Button(label=_word(hit), verb="soak", ticket=oldest.id, primary=True)]
    if view.knows(victim):
        line, more = _pool_choices(fight, victim, oldest)
        lines.append(line)
        buttons += more
    if len(waiting) > 1:
        lines.append(f"{_word(hit)} takes the first hit. Soak all spends no pool.")
        buttons.append(soak_all(fight, waiting))
    one = {"melee": "meet a melee attack", "spell": "resist a spell", "drain": "resist drain"}
    what = f"resist {len(waiting)} hits" if waiting[1:] else one.get(hit.kind, "resist a hit")
    return Card(
        title=f"{view.name(victim)} must {what}",
        lines=tuple(lines),
        tone="waiting",
        buttons=tuple(buttons),
    )


def _word(hit: Hit) -> str:
    return "Defend" if hit.kind == "melee" else "Soak"


def _grenade(fight: Fight, hit: Hit, view: View) -> str:
    seen, target = hit.attacker and view.sees(hit.attacker), fight.fighters.get(hit.target or 0)
    return f"the {hit.name if seen else 'grenade'}" + (f" at {view.name(target)}" if target else "")


def most_pool(fight: Fight, victim: Fighter, hit: Hit) -> int:
    """A melee defence takes no more than the skill."""
    left = resistance.available(victim, hit, fight.rules)
    if hit.kind == "melee":
        return min(left, melee.guard_rating(victim).pool_limit)
    return left


def _pool_choices(fight: Fight, victim: Fighter, oldest: Decision) -> tuple[str, list[Button]]:
    hit = oldest.payload
    left, most = resistance.available(victim, hit, fight.rules), most_pool(fight, victim, hit)
    name, own = resistance.own_dice(victim, hit)
    if hit.kind == "melee":
        rating = melee.guard_rating(victim)
        name, own = rating.name.title(), rating.dice
    buttons = [
        Button(
            label=f"{_word(hit)} + {dice} pool", verb="soak", ticket=oldest.id, argument=str(dice)
        )
        for dice in sorted({(most + 1) // 2, most} - {0})
    ]
    if hit.kind == "melee" and left:
        label = f"Full defence, {left} pool"
        buttons.append(
            Button(label=label, verb="choose", ticket=oldest.id, argument="full defence")
        )
    which = {"drain": "Magic Pool", "spell": "pool dice"}.get(hit.kind, victim.pool_name)
    return dotted(
        plural(own, f"{name} die", f"{name} dice"), f"{left or 'no'} {which} left"
    ), buttons


def _hit_line(fight: Fight, victim: Fighter, hit: Hit, view: View) -> str:
    if hit.kind == "melee":
        tn = f"defend at TN {target_number(melee.defence_terms(fight, victim, hit))}"
    else:
        tn = f"resist at TN {target_number(resistance.terms(victim, hit, fight.rules))}"
    known = view.knows(victim)
    return dotted(
        bold(
            hit.name
            if hit.kind in ("spell", "melee")
            else str(hit.code)
            if known or hit.kind != "drain"
            else "Drain"
        ),
        working.successes(hit.successes) if hit.attacker else None,
        known and tn,
    )
