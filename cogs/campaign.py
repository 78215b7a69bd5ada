"""`/campaign` and `/log`."""

from typing import Literal

from discord import Attachment, Interaction, User, app_commands

from cogs.base import Cog, Text, ask, ask_slowly, completing, download, run
from cogs.slash import slash
from engine.core.cards import Reply
from engine.core.commands import Appoint, Call, CreateCampaign, Note, SetRule, UseCampaign
from engine.services import Engine

FIGHT = "Which fight"


class Campaign(Cog):
    campaign = app_commands.Group(
        name="campaign", description="This channel's campaign", guild_only=True
    )

    create = slash(CreateCampaign, "Begin a campaign in this channel, as its GM", campaign)
    use = slash(UseCampaign, "GM: play one of your campaigns in this channel", campaign)

    @campaign.command(description="GM: all that is stored about this campaign, to you alone")
    async def export(self, interaction: Interaction) -> None:
        await ask_slowly(interaction, lambda engine, call: engine.export_campaign(call))

    @campaign.command(name="import", description="Restore a campaign here from its export")
    @app_commands.describe(file="The export's jsonl file, or one of its parts")
    async def import_(self, interaction: Interaction, file: Attachment) -> None:
        async def question(engine: Engine, call: Call) -> Reply:
            engine.imports.check_size(file.size)
            return await engine.imports.preview(call, file.filename, await download(file))

        await ask_slowly(interaction, question)

    @campaign.command(description="GM: delete this campaign for good; it asks first")
    async def delete(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.ask_to_delete_campaign(call))

    @campaign.command(description="Show the table's rule switches, or as GM set one")
    @app_commands.describe(rule="The switch", value="Its new value, or default")
    @completing("rule", "value")
    async def rules(
        self, interaction: Interaction, rule: Text | None = None, value: Text | None = None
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
    @app_commands.describe(fight=FIGHT)
    @completing("fight")
    async def show(self, interaction: Interaction, fight: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.log(call, None, fight))

    @log.command(description="Find entries by their words")
    @app_commands.describe(text="Words that must all occur")
    async def search(self, interaction: Interaction, text: Text) -> None:
        await ask(interaction, lambda engine, call: engine.search(call, text))

    note = slash(Note, "Write something into the log", log)

    @log.command(description="Delete a note of yours, or as GM anyone's; it asks first")
    @app_commands.describe(text="Words of the note. Without them, choose among the newest")
    async def delete(self, interaction: Interaction, text: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.ask_to_delete_note(call, text or ""))

    @log.command(description="A fight in a few lines, to you alone")
    @app_commands.describe(fight=f"{FIGHT} (the last)")
    @completing("fight")
    async def recap(self, interaction: Interaction, fight: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.recap(call, fight))

    @log.command(description="The log as a file, to you alone")
    @app_commands.describe(kind="A page with charts (html), markdown or json")
    @app_commands.rename(kind="format")
    async def export(
        self, interaction: Interaction, kind: Literal["html", "markdown", "json"] = "html"
    ) -> None:
        await ask_slowly(interaction, lambda engine, call: engine.export_log(call, kind))
