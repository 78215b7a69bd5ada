"""From a stored command to its reply: the results, then what is asked of whom."""

from collections.abc import Sequence

from engine.core.cards import BOLD, Button, Card, Reply, bold
from engine.core.commands import (
    Add,
    Attack,
    Auto,
    Begin,
    Call,
    Cast,
    Command,
    Fix,
    Heal,
    Join,
    Pass,
    Roll,
    RollContest,
    Soak,
    Start,
    Summon,
    TimeUp,
    Undo,
)
from engine.core.encounter import AnyEncounter
from engine.core.events import Summed
from engine.core.fighters import Fighter, View
from engine.core.text import dotted, listing
from engine.services.ui import follow_ups, questions, queue_card
from engine.systems import game_of
from engine.table import Receipt

MOST_CARDS = 30
_WITH_MODIFIERS = (Attack, Cast, Heal, Roll, RollContest, Soak, Summon)


def reply(call: Call, command: Command, receipt: Receipt) -> Reply:
    outcome = receipt.outcome
    gms = outcome.campaign.settings.gms if outcome.campaign else ()
    public, private = _results(receipt, gm=call.user in gms)
    called, because = list[int | None](), ""
    before, after = outcome.before, outcome.after
    asked = questions.take_from(public) if before and after and after.open else []
    if before and after and len(public) > 1 and not _is_a_report(receipt):
        title = _together(command, after, outcome.actors, len(public))
        public = [_as_one(title, public)] if title else public
    if public or call.user in gms:
        follow_ups.extend(public or private, _for_the_gm(command, receipt))
    if before and after and after.open:
        caller = after.view(call.user, gm=call.user in gms)
        called = follow_ups.follow(
            public, private, command, before, after, caller, outcome.news, asked
        )
        queue_card.add_controls(private, after, outcome.events)
        hurt = [] if isinstance(command, Undo) else _hurt(before, after, call.user)
        called += (user for event in outcome.events for user in event.calls())
        called += (fighter.owner for fighter in hurt)
        because = dotted(*(f"{fighter.name} is {fighter.health}" for fighter in hurt[:4]))
    elif outcome.resting and public:
        follow_ups.add_offers(public, [], *outcome.resting, View())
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
        stored=True,
        because=because,
    )


def _hurt(before: AnyEncounter, after: AnyEncounter, caller: int) -> list[Fighter]:
    """Return the fighters in sight whom the step hurt, and whose players did not give it."""
    return [
        f
        for f in after.fighters.values()
        if f.owner is not None and f.owner != caller and not f.hidden
        if (old := before.fighters.get(f.id, f)) is not f and f.harm > old.harm
    ]


def _together(command: Command, fight: AnyEncounter, actors: Sequence[int], cards: int) -> str:
    """Return a title, if the command was a squad's attack or answered many hits."""
    names = fight.view().names(fight.fighters[i] for i in actors)
    if isinstance(command, Fix) and cards > 3:
        return "The results, worked out anew"
    if isinstance(command, Soak) and (command.everything or command.everyone):
        return f"The hits on {listing(names, most=4)}"
    if isinstance(command, Attack) and len(actors) > 1:
        return f"The attacks of {listing(names, most=3)}"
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


def _for_the_gm(command: Command, receipt: Receipt) -> list[Button]:
    details = Button(label="Details", verb="details", ticket=receipt.entry)
    report = isinstance(command, Pass | TimeUp) and _is_a_report(receipt)
    report |= isinstance(command, Auto | Begin | Pass | TimeUp) and receipt.outcome.automatic
    if isinstance(command, Fix):
        return [details, Button(label="Fix", verb="fix", ticket=command.entry)]
    if receipt.rolled and receipt.outcome.plays and (report or _has_modifiers(command, receipt)):
        return [details, Button(label="Fix", verb="fix", ticket=receipt.entry)]
    # Whenever dice fell, or the button itself would tell that some were secret.
    rolled = receipt.rolled and not isinstance(command, Add | Join)
    return [details] if rolled or (not receipt.outcome.discreet and _withholds(receipt)) else []


def _withholds(receipt: Receipt) -> bool:
    """Tell whether the cards leave out numbers. A button must not betray who else is left out."""
    numbers = View(open_table=receipt.outcome.open_table, numbers=True)
    told = (each for each in receipt.tellings if each.table and each.table != each.gm)
    return any(not each.log_only and each.card_for(numbers) != each.table for each in told)


def _has_modifiers(command: Command, receipt: Receipt) -> bool:
    fight = receipt.outcome.after
    used = game_of(fight.system).options.get(command.slash, ["mods"]) if fight else ()
    summed = any(isinstance(event, Summed) for event in receipt.outcome.events)
    return isinstance(command, _WITH_MODIFIERS) and "mods" in used and not summed


def _results(receipt: Receipt, *, gm: bool) -> tuple[list[Card], list[Card]]:
    """Return the table's cards and the caller's own."""
    public, private = [], []
    for told in receipt.tellings:
        if told.log_only:
            continue
        mine = told.gm if gm else told.own
        if told.table:
            public.append(told.table)
        if mine and (not told.table or (receipt.outcome.discreet and mine != told.table)):
            private.append(mine)
    if _is_a_report(receipt):
        return public, private
    return _condensed(public), _condensed(private)


def _is_a_report(receipt: Receipt) -> bool:
    return any(told.events[0].in_full for told in receipt.tellings)


def _condensed(cards: list[Card]) -> list[Card]:
    """Turn a flood of results into a list of their outcomes."""
    if len(cards) <= MOST_CARDS:
        return cards
    *first, last = cards
    return [Card(title=f"{len(first)} results", lines=tuple(card.title for card in first)), last]


def pings(called: Sequence[int | None], gms: Sequence[int], caller: int) -> tuple[int, ...]:
    """Return whom to ping. None calls the GMs, unless one of them gave the command."""
    users = [user for user in called if user]
    if None in called and caller not in gms:
        users += gms
    return tuple(dict.fromkeys(users))
