"""Every button, menu and form: its custom id says what it means, so it works after a restart."""

import re
from typing import Any, Self, assert_never, cast

import discord

from cogs.base import Cog, ask, run
from engine.core.cards import Reply, Verb
from engine.core.commands import Act, Call, Command, Declare, Pass, Soak, Spend
from engine.render.buttons import CUSTOM_ID
from engine.render.forms import answers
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
        case "declare":
            return await engine.orders_form(call, picked or None)
        case "nudge":
            return await engine.nudge(call)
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


class Forms(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data = dict(interaction.data or {})
        match = CUSTOM_ID.fullmatch(str(data.get("custom_id")))
        if interaction.type is discord.InteractionType.modal_submit and match:
            await run(
                interaction, submitted(int(match["ticket"]), match["argument"], answers(data))
            )


def submitted(ticket: int, argument: str, given: dict[str, str]) -> Command:
    fighter, _, together = argument.partition(" ")
    return Declare(ticket=ticket, fighter=int(fighter), together=together, answers=given)
