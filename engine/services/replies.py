"""From a stored command to its reply: the results, then what is asked of whom."""

from collections.abc import Sequence

from engine.core.cards import Button, Card, Reply
from engine.core.commands import (
    Act,
    Attack,
    Call,
    Cast,
    Command,
    Declare,
    Heal,
    RollContest,
    Soak,
    Spend,
    Start,
    Undo,
)
from engine.core.encounter import AnyEncounter
from engine.core.fighters import Fighter
from engine.systems import game_of
from engine.table import Receipt

MOST_CARDS = 30
IN_A_TURN = (Act, Attack, Cast, Declare, Heal, RollContest, Soak, Spend, Undo)


def pass_button(fight: AnyEncounter) -> Button:
    return Button(label="Pass", verb="pass", ticket=fight.moment)


def reply(call: Call, command: Command, receipt: Receipt) -> Reply:
    outcome = receipt.outcome
    gms = outcome.campaign.settings.gms if outcome.campaign else ()
    public, private, details = _results(receipt, gm=call.user in gms)
    called: list[int | None] = []
    before, after = outcome.before, outcome.after

    if details:
        _extend(public, details)
    if before and after and after.open:
        game, table = game_of(after.system), after.view()
        up = game.up(after)
        moved = after.moment != before.moment and game.round(after) > 0
        may_pass = call.user in gms or game.may_pass(after, call.user)
        for holder, card in _offers(before, after):
            if table.sees(holder) or call.user in gms:
                _offer(public if table.sees(holder) else private, card)
        if moved:
            card = game.turn_card(after, table)
            button = pass_button(after).but(primary=not card.buttons)
            public.append(card.but(buttons=(*card.buttons, button)))
            called += [fighter.owner for fighter in up] or [None]
        elif up and may_pass and isinstance(command, IN_A_TURN):
            acted = after.turn != before.turn or any(f != before.fighters.get(f.id) for f in up)
            progress = game.progress(after, table) if acted else ""
            if game.current(after):
                _extend(public or private, pass_button(after), progress)
        for fighter in _to_ask(before, after, [f.id for f in up if moved]):
            waiting = after.waiting_for(fighter)
            if fighter is None or table.sees(after.fighters[fighter]):
                public.append(game.decision_card(after, waiting, table))
            elif call.user in gms:
                private.append(game.decision_card(after, waiting, after.view(gm=True)))
            called += [decision.answerer for decision in waiting if decision.id > before.counter]
    # The first answer to a discreet command must be a private one.
    if not private and (outcome.discreet or not public):
        private.append(Card(title="Done"))

    changed = (after.id,) if before and after else ()
    return Reply(
        public=tuple(public),
        private=tuple(private),
        pings=pings(called, gms, call.user),
        discreet=outcome.discreet,
        trackers=(*changed, *outcome.trackers),
        repost=isinstance(command, Start),
    )


def _results(receipt: Receipt, *, gm: bool) -> tuple[list[Card], list[Card], Button | None]:
    """The table's cards, the caller's own, and a button if a GM could learn more."""
    public, private, secrets = [], [], False
    for told in receipt.tellings:
        if told.log_only:
            continue
        mine = told.gm if gm else told.own
        if told.table:
            public.append(told.table)
            secrets |= told.table != told.gm
        if mine and (not told.table or (receipt.outcome.discreet and mine != told.table)):
            private.append(mine)
    details = Button(label="Details", verb="details", ticket=receipt.entry)
    offered = details if secrets and not receipt.outcome.discreet else None
    if any(told.events[0].in_full for told in receipt.tellings):
        return public, private, offered
    return _condensed(public), _condensed(private), offered


def _condensed(cards: list[Card]) -> list[Card]:
    """A flood of results becomes a list of their outcomes."""
    if len(cards) <= MOST_CARDS:
        return cards
    *first, last = cards
    return [Card(title=f"{len(first)} results", lines=tuple(card.title for card in first)), last]


def _extend(cards: list[Card], button: Button, footer: str = "") -> None:
    """Put a button in front of the last card's."""
    if cards:
        last = cards[-1]
        cards[-1] = last.but(footer=footer or last.footer, buttons=(button, *last.buttons))


def _offers(before: AnyEncounter, after: AnyEncounter) -> list[tuple[Fighter, Card]]:
    """The offers that are new, or have changed."""
    game, known = game_of(after.system), {0, *(f.offer for f in before.fighters.values())}
    holders = (fighter for fighter in after.fighters.values() if fighter.offer not in known)
    return [(holder, card) for holder in holders if (card := game.offer_card(after, holder))]


def _offer(cards: list[Card], offer: Card) -> None:
    if offer.title:
        cards.append(offer)
    elif cards and len(cards[-1].menus) < 3:
        last = cards[-1]
        cards[-1] = last.but(menus=last.menus + offer.menus, buttons=last.buttons + offer.buttons)


def _to_ask(
    before: AnyEncounter, after: AnyEncounter, called_up: Sequence[int]
) -> list[int | None]:
    """Of those who have something to answer: whose questions changed, or whose turn has come."""

    def tickets(fight: AnyEncounter, fighter: int | None) -> list[int]:
        return [decision.id for decision in fight.waiting_for(fighter)]

    waiting = dict.fromkeys(decision.fighter for decision in after.decisions)
    return [i for i in waiting if i in called_up or tickets(before, i) != tickets(after, i)]


def pings(called: Sequence[int | None], gms: Sequence[int], caller: int) -> tuple[int, ...]:
    """None calls the GMs, unless one of them is at the keyboard."""
    users = [user for user in called if user]
    if None in called and caller not in gms:
        users += gms
    return tuple(dict.fromkeys(users))
