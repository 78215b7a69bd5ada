"""The registry of games. A new game is a folder here, a folder in data/ and a line below."""

from collections.abc import Sequence
from typing import Any

from engine.core.compendium import Entry
from engine.core.content import PACKAGED, Content
from engine.core.game import AnyGame, Game, Preset
from engine.core.names import Names
from engine.core.switches import Rules
from engine.systems.genesys.game import Genesys
from engine.systems.mutant.game import MutantChronicles
from engine.systems.sr2.game import Shadowrun2
from engine.systems.sr4.game import Shadowrun4

GAMES: list[Game[Any, Any, Any, Any]] = [
    Shadowrun2(),
    Shadowrun4(),
    Genesys(),
    MutantChronicles(),
]


def presets() -> dict[str, Preset]:
    """Everything that `/init start` can name. The first is the default."""
    return {system: preset for game in GAMES for system, preset in game.presets.items()}


def find_system(typed: str) -> str:
    names: Names[str] = Names("system")
    for system, preset in presets().items():
        names.add(system, system, [preset.title])
    return names.find(typed)


def game_of(system: str) -> AnyGame:
    for game in GAMES:
        if system in game.presets:
            return game
    raise KeyError(system)


def rules_of(system: str, chosen: dict[str, dict[str, str]]) -> Rules:
    """A preset's switches, under those that the campaign chose."""
    game = game_of(system)
    return game.rules_type.model_validate(game.presets[system].switches | chosen.get(game.key, {}))


def content_of(entries: Sequence[Entry], *, gm: bool) -> Content:
    """Return every game's tables under a campaign's entries, as a GM or a player knows them."""
    content = PACKAGED
    for game in GAMES:
        if own := [entry for entry in entries if entry.game == game.key]:
            content = game.content_with(content, own, gm=gm)
    return content
