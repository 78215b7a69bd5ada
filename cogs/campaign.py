"""`/campaign` and `/log`."""

from discord import Interaction, User, app_commands

from cogs.base import Cog, ask, completing, run
from engine.core.commands import Appoint, SetRule


class Campaign(Cog):
    campaign = app_commands.Group(
        name="campaign", description="This channel's campaign", guild_only=True
    )

    @campaign.command(description="Show the table's rule switches, or as GM set one")
    @app_commands.describe(rule="The switch", value="Its new value, or default")
    @completing("rule", "value")
    async def rules(
        self, interaction: Interaction, rule: str | None = None, value: str | None = None
    ) -> None:
        if value is None:
            await ask(interaction, lambda engine, call: engine.rules(call, rule))
        else:
            await run(interaction, SetRule(rule=rule or "", value=value))

    @campaign.command(description="GM or server manager: appoint a GM, or remove one")
    @app_commands.describe(user="Who", remove="Take the role away instead")
    async def gm(self, interaction: Interaction, user: User, remove: bool = False) -> None:
        await run(
            interaction,
            Appoint(user=user.id, name=user.display_name, is_bot=user.bot, remove=remove),
        )


class Log(Cog):
    log = app_commands.Group(name="log", description="The campaign log", guild_only=True)

    @log.command(description="Show what has happened, to you alone")
    async def show(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.log(call))
