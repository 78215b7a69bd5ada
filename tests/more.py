"""Reaching the buttons that a card keeps under More."""

from engine.services.ui import folding


def every_button(said):
    """Return a reply's buttons by label, with those that its More holds."""
    cards = (*said.reply.public, *said.reply.private)
    shown = [button for card in cards for button in card.buttons]
    held = [b for more in shown if more.verb == "actions" for b in folding.unfolded(more.argument)]
    return {button.label: button for button in reversed((*shown, *held))}


def reach(said, label):
    return every_button(said)[label]
