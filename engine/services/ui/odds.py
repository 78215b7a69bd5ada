"""`/odds`, and the odds on panels. Nothing here changes the fight, or needs the event loop."""

from collections.abc import Sequence
from fractions import Fraction

from engine.core.cards import Button, Card, Menu, Option, Section, bold
from engine.core.commands import Attack, Cast, Roll, Summon
from engine.core.encounter import AnyEncounter, Decision
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.fighters import View
from engine.core.model import Frozen
from engine.core.odds import Chances, Odds, Way, at_least, percent, total
from engine.core.step import AnyStep
from engine.core.text import dotted, some_of
from engine.fight import decisions, moves, selection
from engine.fight.steps import dry_run
from engine.services.ui import controls
from engine.systems import game_of

_MOST_COUNTS = 6
_LARGEST_SUM = 600
_NOTHING_SPENT = "If the target spends nothing"


def _out_of_turn(step: AnyStep) -> AnyStep:
    """Lift the limits of a turn, so that anyone may plan ahead. The view stays the asker's."""
    step.overrules = True
    return step


def of_attack(fight: AnyEncounter, view: View, command: Attack) -> Sequence[Odds]:
    game, step = game_of(fight.system), dry_run(fight, view)
    selection.check_options(game, fight.system, command)
    actor = selection.actors(game, step, command.actor)[0]
    names = fight.names_in(command.target or "", view)
    if len(names) > 1:
        raise RuleError("Odds are for one `target` at a time.")
    target = step.find(names[0])
    if target.id == actor.id or target.status == "dead":
        why = "the one attacking" if target.id == actor.id else "already dead"
        raise RuleError(f"{target.name} is {why}. Name another `target`.")
    return game.attack_odds(_out_of_turn(step), actor, target, command)


def of_roll(fight: AnyEncounter, view: View, command: Roll) -> Sequence[Odds]:
    game, step = game_of(fight.system), dry_run(fight, view)
    selection.check_options(game, fight.system, command)
    if dice := moves.plain_sum(command):
        if dice.count * dice.sides > _LARGEST_SUM:
            raise RuleError(f"Odds are given for dice that add up to {_LARGEST_SUM} at most.")
        return [Odds(str(dice), (), {}, "Total", total(dice))]
    actor = moves.rollers(game, step, command)[0]
    return game.roll_odds(_out_of_turn(step), actor, command)


def of_magic(fight: AnyEncounter, view: View, command: Cast | Summon) -> Sequence[Odds]:
    game, step = game_of(fight.system), dry_run(fight, view)
    actor = selection.actors(game, step, command.actor)[0]
    return game.magic_odds(_out_of_turn(step), actor, command)


def _listed(chances: Chances) -> str:
    """Join the chances so that a line breaks between them, and never inside one."""
    return dotted(
        *(f"{name} {percent(n)}".replace(" ", "\N{NO-BREAK SPACE}") for name, n in chances.items())
    )


def _counts(odds: Odds) -> str:
    """Describe the likely range of results, in a few steps."""
    if (die := odds.count) is None:
        return ""
    chances = {n: at_least(die, n) for n in die.outcomes() if n > 0}
    likely = [n for n, chance in chances.items() if chance >= Fraction(1, 100)]
    sure = sum(chances[n] > Fraction(99, 100) for n in likely)
    likely = likely[max(0, sure - 1) :]
    shown = likely[:: (len(likely) - 1) // _MOST_COUNTS + 1 or 1]
    counts = _listed({f"{n}+": chances[n] for n in shown})
    return counts and f"{odds.counted}: {counts}"


def _likely(outcomes: Chances) -> Chances:
    """Leave out the outcomes that would round to nothing."""
    return {name: chance for name, chance in outcomes.items() if chance >= Fraction(1, 200)}


def lines(odds: Odds) -> tuple[str, ...]:
    first, *rest = [f"{name} {percent(chance)}" for name, chance in odds.chances.items()] or [""]
    return some_of(
        dotted(bold(first), *rest),
        *odds.working,
        _counts(odds),
        bool(odds.outcomes) and f"🩸 {_listed(_likely(odds.outcomes))}",
    )


def card(fight: AnyEncounter, view: View, command: Attack | Roll | Cast | Summon) -> Card:
    if isinstance(command, Cast | Summon):
        found = of_magic(fight, view, command)
        parts = tuple(Section(title=each.title, lines=lines(each)) for each in found)
        return Card(title="Odds", sections=parts, footer="If nobody spends anything to resist")
    if isinstance(command, Roll):
        [odds] = of_roll(fight, view, command)
        return Card(title=f"Odds: {odds.title}", lines=lines(odds))
    found = of_attack(fight, view, command)
    sections = (
        Section(title=dotted(len(found) > 1 and f"Shot {n}", odds.title), lines=lines(odds))
        for n, odds in enumerate(found, start=1)
    )
    return Card(
        title=f"Odds against {fight.find(command.target or '', view).name}",
        sections=tuple(sections),
        footer=footer(fight, found),
    )


def footer(fight: AnyEncounter, found: Sequence[Odds]) -> str:
    can_spend = game_of(fight.system).standing_answers
    return _NOTHING_SPENT if can_spend and any(odds.outcomes for odds in found) else ""


def oldest_hit(fight: AnyEncounter, view: View, ticket: int | None) -> Decision[Frozen]:
    """Return the ticket's hit, or else the oldest that the asker may answer."""
    waiting = [d for d in fight.decisions if d.fighter and ticket in (None, d.id)]
    if own := [d for d in waiting if view.gm or d.answerer == view.user]:
        return own[0]
    if ticket is None:
        raise RuleError("No hit is waiting for you.")
    if any(decision.answerer == view.user for decision in fight.decisions):
        return oldest_hit(fight, view, None)
    if waiting:
        raise NotAllowed("That hit waits for someone else, so it is not yours to answer.")
    raise Stale(decisions.SETTLED)


def _value(way: Way) -> str:
    return f"{way.soak.pool or ''}|{way.soak.choice or ''}"


def ways_card(fight: AnyEncounter, view: View, decision: Decision[Frozen]) -> Card:
    """Show what each answer to a hit buys, with a menu to give one."""
    game, victim = game_of(fight.system), fight.fighters[decision.fighter or 0]
    ways = game.ways(fight, decision, view)
    asking = game.decision_card(fight, fight.waiting_for(victim.id), view)
    options = (
        Option(label=way.label, value=_value(way), about=_listed(_likely(way.outcomes)))
        for way in ways
    )
    menu = Menu(
        prompt="Answer with…",
        verb="answer",
        ticket=decision.id,
        argument="with",
        options=tuple(options),
    )
    soak = Button(label="Soak", verb="answer", ticket=decision.id, primary=True)
    return Card(
        title=asking.title,
        lines=asking.lines[:1],
        sections=tuple(Section(title=w.label, lines=(_listed(_likely(w.outcomes)),)) for w in ways),
        tone="waiting",
        menus=(menu, *controls.standing_menu(game, victim)),
        buttons=(soak,),
    )
