"""What was released still imports from where it was, and still works."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from engine._compat.paths import MOVED

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("old_path", MOVED)
def test_an_old_path_gives_what_took_its_place(old_path):
    module = import_module(old_path)
    for name, now in MOVED[old_path].items():
        assert (module if name == "*" else getattr(module, name)) is resolve_name(now)
    assert not hasattr(module, "never_released")


def test_the_usual_ways_to_import_work_in_a_fresh_process():
    program = (
        "from engine.services import shelf, access; import engine.services.play;"
        "from engine.table import Scene; from engine.core.panels import Dial, Doable;"
        "print(shelf.Played.__name__, access.actors.__module__, engine.services.play.__name__)"
    )
    said = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert said.split() == ["SavedCharacter", "engine.fight.selection", "engine.fight.moves"]


def test_the_product_uses_no_old_path():
    moved_away = [old for old, now in MOVED.items() if "*" in now or old.endswith("steps")]
    program = (
        "import sys, bot.cli, bot.play.runner;"
        f"print([m for m in {[*moved_away, 'engine._compat.removed']} if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"[]"
