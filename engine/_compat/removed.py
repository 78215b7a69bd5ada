"""Released functions that the product no longer needs, each in terms of what replaced it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from engine.core.commands import Add
from engine.core.game import AnyGame
from engine.services.library import rosters
from engine.systems.mutant import fields as mutant_fields
from engine.systems.sr2 import fields as sr2_fields
from engine.table import CommandContext


async def additions(scene: CommandContext, game: AnyGame, command: Add) -> list[Add]:
    saved = await rosters.saved_npcs(scene, game, command)
    texts = ("\n".join(game.write_sheet(npc.reading.sheet)) for npc in saved)
    return [npc.command.but(stats=next(texts)) for npc in saved] or [command]


def sr2_setters(fighter: Any) -> dict[str, tuple[Callable[..., Any], list[str]]]:
    return {name: (setter, []) for name, setter in sr2_fields.fields_of(fighter).items()}


def mutant_setters(fighter: Any) -> dict[str, Callable[..., Any]]:
    setters: dict[str, Any] = mutant_fields.fields_of(fighter)
    return {name: partial(setter, None) for name, setter in setters.items()}
