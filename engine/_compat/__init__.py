"""Keeps every released function and class importable from the path that it was released at."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType

from engine._compat.paths import MOVED


def _add_old_names(module: ModuleType, old_path: str) -> None:
    """Make the module look up, when asked, the names that have left it."""
    moved = MOVED[old_path]

    def look_up(name: str) -> object:
        if name not in moved:
            raise AttributeError(f"module {old_path!r} has no attribute {name!r}")
        return resolve_name(moved[name])

    vars(module)["__getattr__"] = look_up


class _OldPath(Loader):
    def __init__(self, still_there: Loader | None) -> None:
        self._still_there = still_there

    def exec_module(self, module: ModuleType) -> None:
        old_path = module.__name__
        if self._still_there:
            module.__loader__ = self._still_there
            self._still_there.exec_module(module)
        elif "*" in MOVED[old_path]:
            # The old path yields the new module itself, so a patch to either reaches both.
            module = sys.modules[old_path] = import_module(MOVED[old_path]["*"])
        _add_old_names(module, old_path)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _OldPath(spec.loader)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
