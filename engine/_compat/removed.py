"""Released functions that the product no longer needs, each in terms of what replaced it."""

from engine.core.commands import Add
from engine.core.game import AnyGame
from engine.services.library import rosters
from engine.table import CommandContext


async def additions(scene: CommandContext, game: AnyGame, command: Add) -> list[Add]:
    saved = await rosters.saved_npcs(scene, game, command)
    texts = ("\n".join(game.write_sheet(npc.reading.sheet)) for npc in saved)
    return [npc.command.but(stats=next(texts)) for npc in saved] or [command]
