"""Offline play: the real cogs on a simulated Discord."""
