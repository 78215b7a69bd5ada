"""Mutant Chronicles, as played by post."""

from engine.core.game import Preset

PRESETS = {"mutant": Preset(title="Mutant Chronicles", switches={})}
