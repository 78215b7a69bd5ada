"""The registry of games. A new game is a folder here, a folder in data/ and a line below.

A game's rules are imported when it is first played. Its package holds only its `PRESETS`.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from engine.core import effort
from engine.core.compendium import Entry
from engine.core.content import PACKAGED, Content
from engine.core.game import AnyGame, Game, Preset
from engine.core.names import Names
from engine.core.switches import Rules

_CLASSES = {
    "sr2": "Shadowrun2",
    "sr4": "Shadowrun4",
    "genesys": "Genesys",
    "mutant": "MutantChronicles",
}
"""By folder, the class in its `game.py`."""
_loaded: dict[str, AnyGame] = {}

GAMES: list[Game[Any, Any, Any, Any]]
"""Every game, which asking for it loads. A program may add its own to this list."""


def __getattr__(name: str) -> list[AnyGame]:
    if name != "GAMES":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    games: list[AnyGame] = globals().setdefault(name, list(map(_load, _CLASSES)))
    return games


def _added() -> list[AnyGame]:
    return [game for game in globals().get("GAMES", ()) if game is not _loaded.get(game.key)]


def _load(key: str) -> AnyGame:
    if key not in _loaded:
        effort.spend(effort.ALL)
        _loaded.setdefault(key, getattr(import_module(f"{__name__}.{key}.game"), _CLASSES[key])())
    return _loaded[key]


@cache
def _built_in() -> dict[str, tuple[str, Preset]]:
    """Map each system to its game's key and its preset."""
    packages = {key: import_module(f"{__name__}.{key}") for key in _CLASSES}
    return {s: (key, each) for key, it in packages.items() for s, each in it.PRESETS.items()}


def keys() -> list[str]:
    """List the games' keys, without loading any."""
    return [*_CLASSES, *(game.key for game in _added())]


def presets() -> dict[str, Preset]:
    """Return everything that `/init start` can name. The first is the default."""
    own = {system: preset for system, (_, preset) in _built_in().items()}
    return own | {system: preset for game in _added() for system, preset in game.presets.items()}


def find_system(typed: str) -> str:
    names: Names[str] = Names("system")
    for system, preset in presets().items():
        names.add(system, system, [preset.title])
    return names.find(typed)


def is_loaded(system: str) -> bool:
    return system not in _built_in() or _built_in()[system][0] in _loaded


def game_of(system: str) -> AnyGame:
    if found := _built_in().get(system):
        return _loaded.get(found[0]) or _load(found[0])
    for game in _added():
        if system in game.presets:
            return game
    raise KeyError(system)


def rules_of(system: str, chosen: dict[str, dict[str, str]]) -> Rules:
    """Return a preset's switches, under those that the campaign chose."""
    game = game_of(system)
    return game.rules_type.model_validate(game.presets[system].switches | chosen.get(game.key, {}))


def content_of(entries: Sequence[Entry], *, gm: bool) -> Content:
    """Return every game's tables under a campaign's entries, as a GM or a player knows them."""
    content = PACKAGED
    for key in keys():
        if own := [entry for entry in entries if entry.game == key]:
            content = game_of(key).content_with(content, own, gm=gm)
    return content
