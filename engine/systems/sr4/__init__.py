"""Shadowrun 4, with simplified house rules."""
