"""The cards that ask one person for an answer: a waiting hit, a parry, or the GM's ruling."""

from collections.abc import Sequence

from engine.core.cards import Button, Card
from engine.core.encounter import AnyEncounter
from engine.services.ui import folding
from engine.systems import game_of

__all__ = ["ABOUT_A_HIT", "take_from", "waiting"]

ABOUT_A_HIT = "hit"
"""In the argument of a More button, it asks for the fighter's standing answers too."""


def take_from(results: list[Card]) -> list[Card]:
    """Remove the questions from a step's results, and return them with one card to a person."""
    asked: list[Card] = []
    for card in [each for each in results if each.tone == "waiting" and each.buttons]:
        results.remove(card)
        same = (n for n, old in enumerate(asked) if old.title == card.title)
        n = next((n for n in same if len(asked[n].buttons + card.buttons) < folding.MOST), None)
        if n is None:
            asked.append(card)
        else:
            lines = tuple(dict.fromkeys(asked[n].lines + card.lines))
            asked[n] = asked[n].but(lines=lines, buttons=asked[n].buttons + card.buttons)
    return [_finished(card, folding.MORE.but(argument=ABOUT_A_HIT)) for card in asked]


def waiting(
    before: AnyEncounter, after: AnyEncounter, called_up: Sequence[int]
) -> tuple[list[Card], list[Card], list[int | None]]:
    """Ask each who has something to answer.

    Returns the table's cards, those that only a GM may see, and whom they call.
    """
    if not after.decisions:
        return [], [], []
    game, table = game_of(after.system), after.view()
    public, secret, called = list[Card](), list[Card](), list[int | None]()
    for fighter in _to_ask(before, after, called_up):
        hits = after.waiting_for(fighter)
        seen = fighter is None or table.sees(after.fighters[fighter])
        card = game.decision_card(after, hits, table if seen else after.view(gm=True))
        ways = Button(label=folding.LABEL, verb="ways", ticket=hits[0].id)
        more = ways if fighter and game.standing_answers else folding.MORE
        asks = tuple({decision.answerer for decision in hits if decision.answerer})
        (public if seen else secret).append(_finished(card, more).but(asks=asks))
        called += [decision.answerer for decision in hits if decision.id > before.counter]
    return public, secret, called


def _finished(card: Card, more: Button) -> Card:
    """Add More, and make the first answer blue unless the game has chosen another."""
    blue = next((b for b in card.buttons if b.primary), next(iter(card.buttons), None))
    return card.but(buttons=(*folding.with_blue(card.buttons, blue), more))


def _to_ask(
    before: AnyEncounter, after: AnyEncounter, called_up: Sequence[int]
) -> list[int | None]:
    """Return whom to ask for an answer: those whose questions changed, or whose turn has come."""

    def tickets(fight: AnyEncounter, fighter: int | None) -> list[int]:
        return [decision.id for decision in fight.waiting_for(fighter)]

    asked = dict.fromkeys(decision.fighter for decision in after.decisions)
    return [i for i in asked if i in called_up or tickets(before, i) != tickets(after, i)]
