"""`/init`: setting a fight up and keeping its order."""

from typing import Literal

from discord import Interaction, app_commands

from cogs.base import Cog, Text, ask, completing, run
from engine.core.commands import Add, Begin, End, Join, Remove, Reveal, SetField, Start

_STATS = "Ratings and gear, separated by commas; /help shows an example for this game"


class Initiative(Cog):
    init = app_commands.Group(name="init", description="Set a fight up and run it", guild_only=True)

    @init.command(description="Open a fight in this channel or thread")
    @app_commands.describe(system="The game", name="What to call the fight")
    @completing("system")
    async def start(self, interaction: Interaction, system: Text, name: Text | None = None) -> None:
        await run(interaction, Start(system=system, name=name))

    @init.command(description="Enter the fight with a saved, ready-made or new character")
    @app_commands.describe(character="Yours, a ready-made one, or a new name", stats=_STATS)
    @completing("character")
    async def join(
        self, interaction: Interaction, character: Text | None = None, stats: Text | None = None
    ) -> None:
        await run(interaction, Join(character=character, stats=stats))

    @init.command(description="GM: add ready-made or typed NPCs")
    @app_commands.describe(
        name="A ready-made opponent, or any name if you give stats",
        stats=_STATS,
        count="How many: they are numbered, or make one minion group",
        group="They share one initiative and act together",
        side="Whose side they are on (enemy)",
        hidden="Players do not see them until you reveal them",
    )
    @completing("name")
    async def add(
        self,
        interaction: Interaction,
        name: Text,
        stats: Text | None = None,
        count: int = 1,
        group: bool = False,
        side: Literal["enemy", "ally"] = "enemy",
        hidden: bool = False,
    ) -> None:
        command = Add(name=name, stats=stats, count=count, group=group, side=side, hidden=hidden)
        await run(interaction, command)

    @init.command(description="GM: roll initiative for everyone and begin")
    @app_commands.describe(surprised="Who is caught unawares: names, enemy or ally")
    @completing("surprised")
    async def roll(self, interaction: Interaction, surprised: Text | None = None) -> None:
        await run(interaction, Begin(surprised=surprised))

    @init.command(name="set", description="GM: set any of a fighter's numbers")
    @app_commands.describe(
        who="A fighter or a group",
        field="Initiative, boxes, a pool, ammunition, stats, away…",
        value="A number, true or false, or sheet text",
    )
    @completing("who", "field", "value")
    async def set_field(
        self, interaction: Interaction, who: Text, field: Text, value: Text
    ) -> None:
        await run(interaction, SetField(who=who, field=field, value=value))

    @init.command(description="Bring the tracker to the bottom of the channel")
    async def show(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.show(call))

    @init.command(description="GM: take a fighter out of the fight")
    @app_commands.describe(who="A fighter or a group")
    @completing("who")
    async def remove(self, interaction: Interaction, who: Text) -> None:
        await run(interaction, Remove(who=who))

    @init.command(description="GM: show a hidden fighter to the players")
    @app_commands.describe(who="A hidden fighter or group")
    @completing("who")
    async def reveal(self, interaction: Interaction, who: Text) -> None:
        await run(interaction, Reveal(who=who))

    @init.command(description="GM: finish the fight, with a recap")
    @app_commands.describe(of="A fight in another channel or thread, or a character who is in it")
    @completing("of")
    async def end(self, interaction: Interaction, of: Text | None = None) -> None:
        await run(interaction, End(of=of))
