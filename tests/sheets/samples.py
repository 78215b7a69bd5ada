"""Real files, which lie beside the project and not in it."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "shared" / "sheets"
needs_samples = pytest.mark.skipif(not FOLDER.is_dir(), reason="no files at ../shared/sheets")
_ALL = json.loads((FOLDER / "expected.json").read_bytes()) if FOLDER.is_dir() else {}
EXPECTED = {name: e for name, e in _ALL.get("files", _ALL).items() if (FOLDER / name).is_file()}
READABLE = [name for name, expected in EXPECTED.items() if "reject" not in expected]


def content(name):
    return (FOLDER / name).read_bytes()
