"""`/compendium`."""

from discord import Attachment, Interaction, app_commands

from cogs.base import Cog, Text, ask, ask_slowly, completing, download, run_slowly
from cogs.slash import slash
from engine.core.cards import Reply
from engine.core.commands import AddEntry, Call, RemoveEntry
from engine.services import Engine

__all__ = ["Compendium"]


class Compendium(Cog):
    compendium = app_commands.Group(
        name="compendium", description="The campaign's own gear and house rules", guild_only=True
    )

    add = slash(
        AddEntry, "GM: teach the campaign a thing, or replace a stock one", compendium, run_slowly
    )
    remove = slash(RemoveEntry, "GM: remove an entry; sheets that have it keep it", compendium)

    @compendium.command(name="import", description="GM: read a list of gear, and check it")
    @app_commands.describe(
        file="Chummer's tables, a list of weapons, a GenesysRef book, a CSV or an export",
        system="Its game, if not the one in play",
    )
    @completing("system")
    async def import_(
        self, interaction: Interaction, file: Attachment, system: Text | None = None
    ) -> None:
        async def question(engine: Engine, call: Call) -> Reply:
            engine.check_size(file.size)
            return await engine.preview_list(call, await download(file), system)

        await ask_slowly(interaction, question)

    @compendium.command(name="list", description="What the campaign has been taught, to you alone")
    @app_commands.describe(name="GM: only the entries with this in their names")
    @completing("name")
    async def list_(self, interaction: Interaction, name: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.entries(call, name))

    @compendium.command(description="GM: the compendium as a text file that can be imported again")
    async def export(self, interaction: Interaction) -> None:
        await ask_slowly(interaction, lambda engine, call: engine.export_entries(call))
