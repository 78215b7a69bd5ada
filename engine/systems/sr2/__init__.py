"""Shadowrun, second edition. docs/sr2.md gives the rules as they are played here."""

from engine.core.game import Preset
from engine.systems.sr2 import switches

PRESETS = {
    "sr2": Preset(title="Shadowrun 2", switches={}),
    "sr2-book": Preset(title="Shadowrun 2, by the book", switches=switches.BOOK),
}
