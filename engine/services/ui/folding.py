"""Keeping a card to six buttons, all of them one person's, by folding the rest under More.

A More button names what it holds in its argument, like `details:12 fix:12`. Every card that asks
something has one, and since two buttons with one label never share a message, each such card
arrives in a message of its own.
"""

from collections.abc import Collection, Sequence

from engine.core.cards import MORE_LABEL, Button, Card

__all__ = [
    "GM_ONLY",
    "LABEL",
    "MORE",
    "MOST",
    "fitted",
    "gather",
    "holding",
    "unfolded",
    "with_blue",
]

MOST = 6
LABEL = MORE_LABEL
MORE = Button(label=LABEL, verb="actions", ticket=0)
GM_ONLY = ("Details", "Fix", "Auto")
_PASS = Button(label="Pass", verb="pass", ticket=0)
"""It is under More only where a card puts it there, because just a GM may pass."""

# In the order in which they give up their places.
_FOLDABLE = (
    Button(label="Summon", verb="panel", ticket=0, argument="summon"),
    Button(label="Fix", verb="fix", ticket=0),
    Button(label="Details", verb="details", ticket=0),
    Button(label="Auto", verb="auto", ticket=0),
    Button(label="Join", verb="join", ticket=0),
    Button(label="Nudge", verb="nudge", ticket=0),
    Button(label="Cast", verb="panel", ticket=0, argument="cast"),
    Button(label="Attack", verb="panel", ticket=0, argument="attack"),
)
_ORDER = tuple(button.label for button in _FOLDABLE)


def with_blue(buttons: Sequence[Button], blue: Button | None) -> tuple[Button, ...]:
    """Make that button blue, and no other."""
    return tuple(b if b.primary == (b is blue) else b.but(primary=b is blue) for b in buttons)


def holding(buttons: Sequence[Button]) -> Button:
    """Make a More button that holds these."""
    return MORE.but(argument=" ".join(f"{b.label.lower()}:{b.ticket}" for b in buttons))


def unfolded(argument: str) -> list[Button]:
    """Return the buttons that a More button with this argument holds."""
    known = {button.label.lower(): button for button in (*_FOLDABLE, _PASS)}
    held = (each.partition(":") for each in argument.split())
    return [known[name].but(ticket=int(ticket)) for name, _, ticket in held if name in known]


def fitted(card: Card, *, first: Collection[str] = ()) -> Card:
    """Fold a card's buttons until six are left, beginning with the labels in `first`."""
    return _folded([card], _surplus(card.buttons, (), first))[0]


def gather(cards: list[Card], *, for_a_player: bool, apart: bool) -> None:
    """Leave one person's buttons under a run of cards, which will share a message.

    A player's run gives up the GM's buttons. With `apart`, a question follows in another message.
    """
    buttons = [button for card in cards for button in card.buttons]
    ends = apart and any(card.buttons or card.menus for card in cards)
    if ends and not any(button.label == LABEL for button in buttons):
        cards[-1] = cards[-1].but(buttons=(*cards[-1].buttons, MORE))
        buttons.append(MORE)
    cards[:] = _folded(cards, _surplus(buttons, GM_ONLY if for_a_player else ()))


def _surplus(
    buttons: Sequence[Button], always: Collection[str], first: Collection[str] = ()
) -> list[Button]:
    """Choose the buttons to fold. The blue one always stays."""
    if len(buttons) <= MOST and not always:
        return []
    order = (*first, *_ORDER)
    able = [button for button in buttons if button.label in order and not button.primary]
    able.sort(key=lambda button: order.index(button.label))
    folded = [button for button in able if button.label in always]
    has_more = any(button.label == LABEL for button in buttons)
    for button in (each for each in able if each not in folded):
        if len(buttons) - len(folded) + (bool(folded) and not has_more) <= MOST:
            break
        folded.append(button)
    return [button for button in buttons if button in folded]


def _folded(cards: Sequence[Card], folded: Sequence[Button]) -> list[Card]:
    """Take those buttons off the cards, and end the last card that had any with their More."""
    if not folded:
        return [_more_last(card) for card in cards]
    host = max(n for n, card in enumerate(cards) if card.buttons)
    earlier = (b.argument for card in cards for b in card.buttons if b.label == LABEL)
    more = holding([*(b for argument in earlier for b in unfolded(argument)), *folded])
    kept = [[b for b in card.buttons if b not in folded and b.label != LABEL] for card in cards]
    kept[host].append(more)
    return [card.but(buttons=tuple(own)) for card, own in zip(cards, kept, strict=True)]


def _more_last(card: Card) -> Card:
    if not card.buttons or card.buttons[-1].label == LABEL:
        return card
    return card.but(buttons=tuple(sorted(card.buttons, key=lambda b: b.label == LABEL)))
