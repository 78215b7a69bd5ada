"""Genesys."""

from engine.core.game import Preset

PRESETS = {"genesys": Preset(title="Genesys", switches={})}
