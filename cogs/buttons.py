"""Every button: its custom id says what it means, so it works after a restart."""

import re
from typing import Any, Self, assert_never, cast

import discord

from cogs.base import ask
from engine.core.cards import Reply, Verb
from engine.core.commands import Call, Pass, Soak
from engine.render.buttons import CUSTOM_ID
from engine.services import Engine


class Pressed(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=CUSTOM_ID):
    def __init__(self, match: re.Match[str]) -> None:
        super().__init__(discord.ui.Button(custom_id=match[0]))
        self._match = match

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(match)

    async def callback(self, interaction: discord.Interaction) -> None:
        await ask(interaction, self._question)

    async def _question(self, engine: Engine, call: Call) -> Reply:
        ticket, argument = int(self._match["ticket"]), self._match["argument"]
        verb = cast(Verb, self._match["verb"])
        match verb:
            case "pass":
                return await engine.run(call, Pass(ticket=ticket))
            case "soak":
                return await engine.run(call, Soak(ticket=ticket, pool=argument or None))
            case "soakall":
                return await engine.run(call, Soak(ticket=ticket, everything=True))
            case "details":
                return await engine.details(call, ticket)
            case "log":
                return await engine.log(call, before=ticket)
            case _:
                assert_never(verb)
