"""Replies, buttons, panels, screens, odds, autocomplete and help."""
