"""Every button and menu: its custom id says what it means, so it works after a restart."""

import re
from typing import Any, Self, assert_never, cast

import discord

from cogs.base import ask
from engine.core.cards import Reply, Verb
from engine.core.commands import Act, Call, Command, Pass, Soak, Spend
from engine.render.buttons import CUSTOM_ID
from engine.services import Engine


class Pressed(discord.ui.DynamicItem[discord.ui.Item[Any]], template=CUSTOM_ID):
    def __init__(self, item: discord.ui.Item[Any], match: re.Match[str]) -> None:
        super().__init__(item)
        self._match = match

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item, match)

    async def callback(self, interaction: discord.Interaction) -> None:
        await ask(interaction, self._question)

    async def _question(self, engine: Engine, call: Call) -> Reply:
        verb, ticket = cast(Verb, self._match["verb"]), int(self._match["ticket"])
        picked = self.item.values[0] if isinstance(self.item, discord.ui.Select) else ""
        return await press(engine, call, verb, ticket, self._match["argument"], picked)


async def press(
    engine: Engine, call: Call, verb: Verb, ticket: int, argument: str, picked: str
) -> Reply:
    command: Command
    match verb:
        case "details":
            return await engine.details(call, ticket)
        case "log":
            return await engine.log(call, before=ticket)
        case "pass":
            command = Pass(ticket=ticket)
        case "soak":
            command = Soak(ticket=ticket, pool=argument or None)
        case "soakall":
            command = Soak(ticket=ticket, everything=True)
        case "choose":
            command = Soak(ticket=ticket, choice=argument)
        case "act":
            command = Act(ticket=ticket or None, name=argument, actor=picked or None)
        case "spend":
            command = Spend(ticket=ticket, what=picked or argument)
        case _:
            assert_never(verb)
    return await engine.run(call, command)
