"""Shadowrun 4, with simplified house rules."""

from engine.core.game import Preset

PRESETS = {"sr4": Preset(title="Shadowrun 4, house rules", switches={})}
