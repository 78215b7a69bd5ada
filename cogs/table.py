"""Commands that serve at any time."""

from functools import partial

from discord import Interaction, app_commands

from cogs.base import Cog, Text, ask, ask_slowly, completing, show_progress
from cogs.slash import slash
from engine.core.commands import Forecast, Roll, Undo


async def _forecast(interaction: Interaction, command: Forecast) -> None:
    progress = partial(show_progress, interaction)
    await ask_slowly(
        interaction, lambda engine, call: engine.forecasts.make(call, command, progress)
    )


class Table(Cog):
    roll = slash(Roll, "Roll a skill, an attribute or bare dice")
    undo = slash(Undo, "Take back the newest step of the fight")
    forecast = slash(
        Forecast, "GM: play the fight out many times, to see how it would go", handle=_forecast
    )

    @app_commands.command(description="Show a condition monitor and sheet, to you alone")
    @app_commands.guild_only()
    @app_commands.describe(who="Whose: your fighter's, or for a GM whoever is up")
    @completing("who")
    async def status(self, interaction: Interaction, who: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.status(call, who))

    @app_commands.command(description="GM: every number, to you alone")
    @app_commands.guild_only()
    async def screen(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.taps.screen(call))

    @app_commands.command(description="What to do next here")
    @app_commands.guild_only()
    async def help(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.help(call))
