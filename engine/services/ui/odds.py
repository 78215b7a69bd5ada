"""`/odds`, and the odds on panels. Nothing here changes the fight, or needs the event loop."""

from collections.abc import Sequence

from engine.core.cards import Button, Card, Menu, Option, Section
from engine.core.commands import Attack, Cast, Roll, Summon
from engine.core.encounter import AnyEncounter, Decision
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.fighters import View
from engine.core.model import Frozen
from engine.core.odds import Odds, Way, total
from engine.core.step import AnyStep
from engine.core.text import dotted
from engine.fight import decisions, moves, selection
from engine.fight.steps import dry_run
from engine.services.ui import controls, odds_bars
from engine.systems import game_of

Question = Attack | Roll | Cast | Summon
ALL = Button(label="All the odds", verb="odds", ticket=0)
OF_A_HIT = "hit"
"""The argument of `ALL` when its ticket is a waiting hit's."""

_LONGEST_QUESTION = 88
_FEW_OUTCOMES = 2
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


def lines(odds: Odds, *, full: bool = False) -> tuple[str, ...]:
    """Draw the few chances that matter as bars, or with `full` all of them, over the working."""
    return (*(odds_bars.every(odds) if full else odds_bars.few(odds)), *filter(None, odds.working))


def has_more(found: Sequence[Odds]) -> bool:
    """Tell whether the few bars leave anything out."""
    return any(odds_bars.every(each) != odds_bars.few(each) for each in found)


def _asking_again(command: Question) -> Button | None:
    """Make the button for all the odds, which carries the question, if that fits its id."""
    given = command.model_dump(exclude_defaults=True)
    words = [command.slash, *(f"{name}={value}" for name, value in given.items())]
    question = "|".join(words)
    fits = len(question.encode()) <= _LONGEST_QUESTION and question.split("|") == words
    return ALL.but(argument=question) if fits else None


def question_in(argument: str) -> Question:
    """Read the question that a button for all the odds carries."""
    slash, *given = argument.split("|")
    kinds: dict[str, type[Question]] = {k.slash: k for k in (Attack, Roll, Cast, Summon)}
    return kinds[slash].model_validate(dict(each.split("=", 1) for each in given))


def card(fight: AnyEncounter, view: View, command: Question, *, full: bool = False) -> Card:
    """Show the odds that matter, with a button for the rest; or with `full`, all of them."""
    again = None if full else _asking_again(command)
    full = again is None
    if isinstance(command, Cast | Summon):
        found = of_magic(fight, view, command)
        parts = tuple(Section(title=each.title, lines=lines(each, full=full)) for each in found)
        shown = Card(title="Odds", sections=parts, footer="If nobody spends anything to resist")
    elif isinstance(command, Roll):
        found = of_roll(fight, view, command)
        shown = Card(title=f"Odds: {found[0].title}", lines=lines(found[0], full=full))
    else:
        found = of_attack(fight, view, command)
        sections = (
            Section(
                title=dotted(len(found) > 1 and f"Shot {n}", odds.title),
                lines=lines(odds, full=full),
            )
            for n, odds in enumerate(found, start=1)
        )
        title = f"Odds against {fight.find(command.target or '', view).name}"
        shown = Card(title=title, sections=tuple(sections), footer=footer(fight, found))
    if again and has_more(found):
        return shown.but(buttons=(again,))
    return shown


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
    if any(d.fighter and (view.gm or d.answerer == view.user) for d in fight.decisions):
        return oldest_hit(fight, view, None)
    if waiting:
        raise NotAllowed("That hit waits for someone else, so it is not yours to answer.")
    raise Stale(decisions.SETTLED)


def _value(way: Way) -> str:
    return f"{way.soak.pool or ''}|{way.soak.choice or ''}"


def ways_card(
    fight: AnyEncounter, view: View, decision: Decision[Frozen], *, full: bool = False
) -> Card:
    """Show what each answer to a hit buys, with a menu to give one."""
    game, victim = game_of(fight.system), fight.fighters[decision.fighter or 0]
    ways = game.ways(fight, decision, view)
    asking = game.decision_card(fight, fight.waiting_for(victim.id), view)
    options = (
        Option(label=way.label, value=_value(way), about=odds_bars.in_words(way.outcomes))
        for way in ways
    )
    menu = Menu(
        prompt="Answer with…",
        verb="answer",
        ticket=decision.id,
        argument="with",
        options=tuple(options),
    )
    soak = Button(label=asking.buttons[0].label, verb="answer", ticket=decision.id, primary=True)
    rest = () if full else (ALL.but(ticket=decision.id, argument=OF_A_HIT),)
    shown = ways if full else [ways[n] for n in sorted({0, len(ways) // 2, len(ways) - 1})]
    most = None if full else _FEW_OUTCOMES
    return Card(
        title=asking.title,
        lines=asking.lines[:1],
        sections=tuple(
            Section(title=w.label, lines=odds_bars.outcomes(w.outcomes, most)) for w in shown
        ),
        tone="waiting",
        menus=(menu, *controls.standing_menu(game, victim)),
        buttons=(soak, *rest, *(controls.resolve_all(fight) if view.gm else ())),
    )
