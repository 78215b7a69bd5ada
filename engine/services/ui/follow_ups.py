"""What follows a result: what it offers, whose turn it is, and who must answer."""

from collections.abc import Sequence

from engine.core.cards import Button, Card, Tone
from engine.core.commands import (
    Act,
    Attack,
    Auto,
    Cast,
    Command,
    Declare,
    Fix,
    Heal,
    RollContest,
    Soak,
    Spend,
    Summon,
    Undo,
)
from engine.core.encounter import AnyEncounter
from engine.core.fighters import Fighter, View
from engine.core.text import some_of
from engine.fight import last_attack, outcome, steps, timers
from engine.services.ui import controls
from engine.systems import game_of

_WON = "No foe in sight is standing. GM: `/init end` closes the fight."
_ENDINGS: dict[str, tuple[str, Tone]] = {
    "won": ("🏆 The players win: no foe in sight is standing", "good"),
    "lost": ("☠️ The players lose: none of their side is standing", "harm"),
    "drawn": ("Nobody is left standing", "harm"),
}
IN_A_TURN = (Act, Attack, Auto, Cast, Declare, Fix, Heal, RollContest, Soak, Spend, Summon, Undo)


def follow(
    public: list[Card],
    private: list[Card],
    command: Command,
    before: AnyEncounter,
    after: AnyEncounter,
    caller: View,
    news: Sequence[str] = (),
) -> list[int | None]:
    """Add follow-up cards to the results, and return whom to call. None stands for the GMs."""
    game, table, called = game_of(after.system), after.view(), list[int | None]()
    up = game.up(after)
    moved = after.moment != before.moment and game.round(after) > 0
    add_offers(public, private, before, after, caller)
    if game.round(after) and (ending := _decided(before, after)):
        public.append(ending)
        called += [None] * (after.rules.npc_turns == "auto")
    elif moved:
        public.append(_turn_card(after, news))
        called += [fighter.owner for fighter in up] or [None]
    elif up and all(fighter.status != "up" for fighter in up) and public:
        extend(public, [controls.pass_button(after)], game.progress(after, table))
    elif isinstance(command, IN_A_TURN) and (public or not _is_about_a_queue(command, after)):
        _go_on(private if game.by_post(after) else public or private, before, after, caller)
    return called + _ask(public, private if caller.gm else [], before, after, moved=moved)


def _is_about_a_queue(command: Command, fight: AnyEncounter) -> bool:
    queued = steps.is_queued(command) or isinstance(command, Declare)
    return queued and not game_of(fight.system).by_post(fight)


def _decided(before: AnyEncounter, after: AnyEncounter) -> Card | None:
    """Mark the step in which the last of a side falls, as far as the table can see."""
    if (now := outcome(after, after.view())) is None or outcome(before, before.view()):
        return None
    title, tone = _ENDINGS[now]
    end = Button(label="End the fight", verb="end", ticket=after.id, primary=True)
    lines = ("The GM ends the fight, or plays on.",)
    return Card(title=title, lines=lines, tone=tone, buttons=(end, controls.pass_button(after)))


def add_offers(
    public: list[Card], private: list[Card], before: AnyEncounter, after: AnyEncounter, caller: View
) -> None:
    """Add what the rolls of a step can still buy."""
    for holder, card in _offers(before, after):
        if (seen := after.view().sees(holder)) or caller.gm:
            _offer(public if seen else private, card)


def _turn_card(fight: AnyEncounter, news: Sequence[str]) -> Card:
    game = game_of(fight.system)
    card, turn = game.turn_card(fight, fight.view()), controls.in_a_turn(game, fight, menu=True)
    buttons = (*card.buttons, *turn.buttons)
    if any(fighter.npc for fighter in game.up(fight)):
        buttons += (controls.auto_button(fight),)
    won = outcome(fight, fight.view()) in ("won", "drawn")
    return card.but(
        lines=(*card.lines, *turn.lines, *some_of(won and _WON, timers.line(fight)), *news),
        buttons=(*buttons, controls.pass_button(fight).but(primary=not buttons)),
        menus=(*card.menus, *turn.menus),
    )


def _go_on(cards: list[Card], before: AnyEncounter, after: AnyEncounter, caller: View) -> None:
    """Add to the result what is left of the caller's turn."""
    game, up = game_of(after.system), game_of(after.system).up(after)
    if game.current(after) and (caller.gm or game.may_pass(after, caller.user or 0)):
        acted = after.turn != before.turn or any(f != before.fighters.get(f.id) for f in up)
        own = acted or any(fighter.owner == caller.user for fighter in up)
        turn = controls.in_a_turn(game, after, menu=False) if own else Card(title="")
        buttons = turn.buttons
        if cards and any(map(last_attack.left_out, up)):
            cards[-1] = cards[-1].but(lines=(*cards[-1].lines, *turn.lines))
        done = controls.pass_button(after).but(
            primary=not (after.decisions or any(b.primary for b in buttons))
        )
        extend(cards, [*buttons, done], game.progress(after, after.view()) if acted else "")
    elif game.by_post(after) and not caller.gm:
        own = [d for f in after.owned_by(caller.user or 0) for d in game.doable(after, f)]
        extend(cards, [controls.ATTACK_BUTTON, controls.ACTIONS_BUTTON] if own else [])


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


def extend(cards: list[Card], buttons: Sequence[Button], footer: str = "") -> None:
    """Put buttons in front of the last card's."""
    if cards:
        last = cards[-1]
        cards[-1] = last.but(footer=footer or last.footer, buttons=(*buttons, *last.buttons))


def _offers(before: AnyEncounter, after: AnyEncounter) -> list[tuple[Fighter, Card]]:
    """Return the offers that are new, or have changed."""
    game = game_of(after.system)
    holders = [fighter for fighter in after.fighters.values() if fighter.offer > before.counter]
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
    """Return whom to ask for an answer: those whose questions changed, or whose turn has come."""

    def tickets(fight: AnyEncounter, fighter: int | None) -> list[int]:
        return [decision.id for decision in fight.waiting_for(fighter)]

    waiting = dict.fromkeys(decision.fighter for decision in after.decisions)
    return [i for i in waiting if i in called_up or tickets(before, i) != tickets(after, i)]
