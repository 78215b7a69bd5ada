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
    Roll,
    RollContest,
    Soak,
    Spend,
    StartContest,
    Summon,
    Undo,
)
from engine.core.encounter import AnyEncounter
from engine.core.fighters import Fighter, View
from engine.core.text import listing, some_of
from engine.fight import automatic, last_attack, outcome, steps, timers
from engine.services.ui import controls, folding, questions
from engine.systems import game_of

_WON = "No foe in sight is standing. GM: `/init end` closes the fight."
_ENDINGS: dict[str, tuple[str, Tone]] = {
    "won": ("🏆 The players win: no foe in sight is standing", "good"),
    "lost": ("☠️ The players lose: none of their side is standing", "harm"),
    "drawn": ("Nobody is left standing", "harm"),
}
IN_A_TURN = (
    Act,
    Attack,
    Auto,
    Cast,
    Declare,
    Fix,
    Heal,
    RollContest,
    Soak,
    Spend,
    StartContest,
    Summon,
    Undo,
)


def follow(
    public: list[Card],
    private: list[Card],
    command: Command,
    before: AnyEncounter,
    after: AnyEncounter,
    caller: View,
    news: Sequence[str] = (),
    asked: Sequence[Card] = (),
) -> list[int | None]:
    """Add follow-up cards to the results, and return whom to call. None stands for the GMs.

    `asked` are the questions that the step itself put, which go after everything else.
    """
    game, table, called = game_of(after.system), after.view(), list[int | None]()
    up, with_the_turn = game.up(after), None
    moved = after.moment != before.moment and game.round(after) > 0
    awaited: list[Fighter] = []
    add_offers(public, private, before, after, caller)
    if game.round(after) and (ending := _decided(before, after)):
        public.append(ending)
        called += [None] * (after.rules.npc_turns == "auto")
    elif moved and (awaited := _holding_up(after, up)):
        public.append(_held_up_card(after, awaited, news))
        called += [fighter.owner for fighter in awaited]
    elif moved:
        owners = [fighter.owner for fighter in up]
        # The menus that spend an NPC's roll stay out of the message with a player's turn.
        npc_offers = any(card.menus for card in public) and any(
            f.npc and f.offer > before.counter for f in after.fighters.values()
        )
        asks = filter(None, owners) if npc_offers else ()
        turn = _turn_card(after, news).but(asks=tuple(asks))
        if game.by_post(after):
            said = [card for card in public if _repeats(turn, card)]
            public[:] = [card for card in public if card not in said]
            turn = turn.but(buttons=(*turn.buttons, *(b for card in said for b in card.buttons)))
        public.append(turn)
        called += owners or [None]
        with_the_turn = public
    elif up and all(fighter.status != "up" for fighter in up) and public:
        extend(public, controls.ending_in_pass(after, ()), game.progress(after, table))
        with_the_turn = public
    elif isinstance(command, IN_A_TURN) and (public or not _is_about_a_queue(command, after)):
        cards = private if game.by_post(after) else public or private
        with_the_turn = cards if _go_on(cards, before, after, caller) else None
    called_up = [fighter.id for fighter in (*up, *awaited) if moved]
    hits, secret, waited_for = questions.waiting(before, after, called_up)
    players = controls.asks_a_player(game, after)
    if awaited or (isinstance(command, Roll) and not caller.gm and with_the_turn is None):
        players, with_the_turn = True, public
    for cards, following in ((public, [*asked, *hits]), (private, secret if caller.gm else [])):
        folding.gather(
            cards, for_a_player=players and cards is with_the_turn, apart=bool(following)
        )
        cards += following
    return called + waited_for


def _is_about_a_queue(command: Command, fight: AnyEncounter) -> bool:
    queued = steps.is_queued(command) or isinstance(command, Declare)
    return queued and not game_of(fight.system).by_post(fight)


def _decided(before: AnyEncounter, after: AnyEncounter) -> Card | None:
    """Mark the step in which the last of a side falls, as far as the table can see."""
    if (now := outcome(after, after.view())) is None or outcome(before, before.view()):
        return None
    title, tone = _ENDINGS[now]
    end = controls.end_button(after)
    lines = ("The GM ends the fight, or plays on.",)
    return Card(title=title, lines=lines, tone=tone, buttons=(end, controls.pass_button(after)))


def add_offers(
    public: list[Card], private: list[Card], before: AnyEncounter, after: AnyEncounter, caller: View
) -> None:
    """Add what the rolls of a step can still buy."""
    for holder, card in _offers(before, after):
        if (seen := after.view().sees(holder)) or caller.gm:
            _offer(public if seen else private, card)


def _repeats(turn: Card, card: Card) -> bool:
    """Tell whether the call for orders says all that a card does, as it does of open orders."""
    bare = not (card.menus or card.sections)
    return bare and bool(card.lines) and set(card.lines) <= set(turn.lines)


def _holding_up(fight: AnyEncounter, up: Sequence[Fighter]) -> list[Fighter]:
    """Return the players' fighters who have hits to answer, if NPCs wait for that to play on."""
    if not fight.decisions or fight.rules.npc_turns != "auto":
        return []
    if any(not fighter.npc or fighter.manual for fighter in up):
        return []
    hit = dict.fromkeys(d.fighter for d in fight.decisions if d.answerer and d.id < fight.moment)
    if not any(foe.id in hit for fighter in up for foe in automatic.targets(fight, fighter)[:1]):
        return []
    # All are named, since naming one would tell whom the NPC means to attack.
    return [f for i in hit if i and fight.view().sees(f := fight.fighters[i])]


def _held_up_card(fight: AnyEncounter, awaited: Sequence[Fighter], news: Sequence[str]) -> Card:
    """Say what an NPC's turn waits for. The GM's ways to go on regardless are under More."""
    turn = game_of(fight.system).turn_card(fight, fight.view())
    names = listing((fighter.name for fighter in awaited), most=4)
    waits = f"⏳ Waiting for {names} to answer. Then the NPCs play on by themselves."
    held = (controls.ATTACK_BUTTON, controls.auto_button(fight), controls.pass_button(fight))
    lines = (waits, *some_of(timers.line(fight)), *news)
    return Card(title=turn.title, lines=lines, buttons=(folding.holding(held),))


def _turn_card(fight: AnyEncounter, news: Sequence[str]) -> Card:
    game = game_of(fight.system)
    card, turn = game.turn_card(fight, fight.view()), controls.in_a_turn(game, fight, menu=True)
    buttons = (*card.buttons, *turn.buttons)
    if any(fighter.npc for fighter in game.up(fight)):
        buttons += (controls.auto_button(fight),)
    won = outcome(fight, fight.view()) in ("won", "drawn")
    buttons = controls.ending_in_pass(fight, buttons)
    if game.by_post(fight) and controls.asks_a_player(game, fight):
        # By post only a GM passes.
        buttons = (*buttons[:-2], folding.holding(buttons[-2:-1]))
    return card.but(
        lines=(*card.lines, *turn.lines, *some_of(won and _WON, timers.line(fight)), *news),
        buttons=buttons,
        menus=(*card.menus, *turn.menus),
    )


def _go_on(cards: list[Card], before: AnyEncounter, after: AnyEncounter, caller: View) -> bool:
    """Add to the result what is left of the caller's turn, and tell whether there is any."""
    game, up = game_of(after.system), game_of(after.system).up(after)
    if game.current(after) and (caller.gm or game.may_pass(after, caller.user or 0)):
        acted = after.turn != before.turn or any(f != before.fighters.get(f.id) for f in up)
        turn = controls.in_a_turn(game, after, menu=False)
        if cards and any(map(last_attack.left_out, up)):
            cards[-1] = cards[-1].but(lines=(*cards[-1].lines, *turn.lines))
        footer = game.progress(after, after.view()) if acted else ""
        extend(cards, controls.ending_in_pass(after, turn.buttons), footer)
        return True
    if game.by_post(after) and not caller.gm:
        own = [d for f in after.owned_by(caller.user or 0) for d in game.doable(after, f)]
        extend(cards, [controls.ATTACK_BUTTON.but(primary=True), folding.MORE] if own else [])
        return bool(own)
    return False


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
