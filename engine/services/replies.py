"""From a stored command to its reply: the results, then what is asked of whom."""

from collections.abc import Sequence

from engine.core.cards import BOLD, Button, Card, Reply, bold
from engine.core.commands import (
    Act,
    Add,
    Attack,
    Call,
    Cast,
    Command,
    Declare,
    Fix,
    Heal,
    Join,
    Pass,
    Roll,
    RollContest,
    Soak,
    Spend,
    Start,
    Undo,
)
from engine.core.encounter import AnyEncounter
from engine.core.events import Summed
from engine.core.fighters import Fighter, View
from engine.core.text import listing
from engine.services import controls
from engine.systems import game_of
from engine.table import Receipt

MOST_CARDS = 30
IN_A_TURN = (Act, Attack, Cast, Declare, Fix, Heal, RollContest, Soak, Spend, Undo)
_WITH_MODIFIERS = (Attack, Cast, Heal, Roll, RollContest, Soak)
pass_button = controls.pass_button


def reply(call: Call, command: Command, receipt: Receipt) -> Reply:
    outcome = receipt.outcome
    gms = outcome.campaign.settings.gms if outcome.campaign else ()
    public, private, secrets = _results(receipt, gm=call.user in gms)
    called: list[int | None] = []
    before, after = outcome.before, outcome.after
    if before and after and public[1:] and (title := _together(command, before, after)):
        public = [_as_one(title, public)]
    elif isinstance(command, Fix) and public[3:]:
        public = [_as_one("The results, worked out anew", public)]
    if public or call.user in gms:
        _extend(public or private, _for_the_gm(command, receipt, secrets=secrets))
    if before and after and after.open:
        game, table = game_of(after.system), after.view()
        up = game.up(after)
        moved = after.moment != before.moment and game.round(after) > 0
        for holder, card in _offers(before, after):
            if table.sees(holder) or call.user in gms:
                _offer(public if table.sees(holder) else private, card)
        if moved:
            public.append(_turn_card(after))
            called += [fighter.owner for fighter in up] or [None]
        elif up and all(fighter.status != "up" for fighter in up) and public:
            _extend(public, [pass_button(after)], game.progress(after, table))
        elif isinstance(command, IN_A_TURN):
            _go_on(
                private if game.by_post(after) else public or private,
                before,
                after,
                after.view(call.user, gm=call.user in gms),
            )
        called += _ask(public, private if call.user in gms else [], before, after, moved=moved)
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


def _together(command: Command, before: AnyEncounter, after: AnyEncounter) -> str:
    """A title, if the command was a squad's attack or answered many hits."""
    if isinstance(command, Soak) and (command.everything or command.everyone):
        left = {decision.id for decision in after.decisions}
        victims = (
            before.fighters.get(d.fighter or 0) for d in before.decisions if d.id not in left
        )
        names = dict.fromkeys(after.view().name(victim) for victim in victims if victim)
        return f"The hits on {listing(names, most=4)}"
    squad = [
        f
        for f in after.fighters.values()
        if f.last_attack and f.last_attack.number > before.counter
    ]
    if isinstance(command, Attack) and squad[1:]:
        return f"The attacks of {listing(dict.fromkeys(map(after.view().name, squad)), most=3)}"
    return ""


def _as_one(title: str, cards: Sequence[Card]) -> Card:
    lines = (
        line for card in cards for line in ("", bold(card.title.replace(BOLD, "")), *card.lines)
    )
    return Card(
        title=title,
        lines=tuple(lines)[1:],
        sections=tuple(section for card in cards for section in card.sections),
        tone="harm" if any(card.tone == "harm" for card in cards) else "plain",
        buttons=tuple(dict.fromkeys(button for card in cards for button in card.buttons)),
    )


def _for_the_gm(command: Command, receipt: Receipt, *, secrets: bool) -> list[Button]:
    details = Button(label="Details", verb="details", ticket=receipt.entry)
    report = isinstance(command, Pass) and any(t.events[0].in_full for t in receipt.tellings)
    if isinstance(command, Fix):
        return [details, Button(label="Fix", verb="fix", ticket=command.entry)]
    if receipt.rolled and receipt.outcome.plays and (report or _has_modifiers(command, receipt)):
        return [details, Button(label="Fix", verb="fix", ticket=receipt.entry)]
    # Whenever dice fell, or the button itself would tell that some were secret.
    rolled = receipt.rolled and not isinstance(command, Add | Join)
    return [details] if rolled or (secrets and not receipt.outcome.discreet) else []


def _has_modifiers(command: Command, receipt: Receipt) -> bool:
    fight = receipt.outcome.after
    used = game_of(fight.system).options.get(command.slash, ["mods"]) if fight else ()
    summed = any(isinstance(event, Summed) for event in receipt.outcome.events)
    return isinstance(command, _WITH_MODIFIERS) and "mods" in used and not summed


def _turn_card(fight: AnyEncounter) -> Card:
    game = game_of(fight.system)
    card, turn = game.turn_card(fight, fight.view()), controls.in_a_turn(game, fight, menu=True)
    buttons = (*card.buttons, *turn.buttons)
    return card.but(
        lines=(*card.lines, *turn.lines),
        buttons=(*buttons, pass_button(fight).but(primary=not buttons)),
        menus=(*card.menus, *turn.menus),
    )


def _go_on(cards: list[Card], before: AnyEncounter, after: AnyEncounter, caller: View) -> None:
    """The result carries what is left of the caller's turn."""
    game, up = game_of(after.system), game_of(after.system).up(after)
    if game.current(after) and (caller.gm or game.may_pass(after, caller.user or 0)):
        acted = after.turn != before.turn or any(f != before.fighters.get(f.id) for f in up)
        own = acted or any(fighter.owner == caller.user for fighter in up)
        buttons = controls.in_a_turn(game, after, menu=False).buttons if own else ()
        done = pass_button(after).but(
            primary=not (after.decisions or any(b.primary for b in buttons))
        )
        _extend(cards, [*buttons, done], game.progress(after, after.view()) if acted else "")
    elif game.by_post(after) and not caller.gm:
        own = [d for f in after.owned_by(caller.user or 0) for d in game.doable(after, f)]
        _extend(cards, [controls.ATTACK_BUTTON, controls.ACTIONS_BUTTON] if own else [])


def _ask(
    public: list[Card],
    gms_own: list[Card],
    before: AnyEncounter,
    after: AnyEncounter,
    *,
    moved: bool,
) -> list[int | None]:
    """Add a card for each who has something to answer. Returns whom that calls."""
    game, table, called, victims = game_of(after.system), after.view(), [], 0
    for fighter in _to_ask(before, after, [f.id for f in game.up(after) if moved]):
        waiting = after.waiting_for(fighter)
        seen = fighter is None or table.sees(after.fighters[fighter])
        card = game.decision_card(after, waiting, table if seen else after.view(gm=True))
        if fighter and game.standing_answers:
            more = Button(label="Odds and more", verb="ways", ticket=waiting[0].id)
            victims += seen
            everyone = controls.resolve_all(after) if victims == 2 and seen else ()
            card = card.but(buttons=(*card.buttons, more, *everyone))
        (public if seen else gms_own).append(card)
        called += [decision.answerer for decision in waiting if decision.id > before.counter]
    return called


def _results(receipt: Receipt, *, gm: bool) -> tuple[list[Card], list[Card], bool]:
    """The table's cards, the caller's own, and whether a GM could learn more."""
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
    if any(told.events[0].in_full for told in receipt.tellings):
        return public, private, secrets
    return _condensed(public), _condensed(private), secrets


def _condensed(cards: list[Card]) -> list[Card]:
    """A flood of results becomes a list of their outcomes."""
    if len(cards) <= MOST_CARDS:
        return cards
    *first, last = cards
    return [Card(title=f"{len(first)} results", lines=tuple(card.title for card in first)), last]


def _extend(cards: list[Card], buttons: Sequence[Button], footer: str = "") -> None:
    """Put buttons in front of the last card's."""
    if cards:
        last = cards[-1]
        cards[-1] = last.but(footer=footer or last.footer, buttons=(*buttons, *last.buttons))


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
