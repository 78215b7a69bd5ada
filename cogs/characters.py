"""`/character`."""

from discord import Attachment, Interaction, User, app_commands

from cogs.base import Cog, Text, ask, ask_slowly, completing, content_of
from cogs.slash import slash
from engine.core.cards import Reply
from engine.core.commands import Call, CreateCharacter, EditCharacter, SaveRoster
from engine.core.errors import RuleError
from engine.services import Engine

MAX_PASTED = 6000
NAME = "Which one (yours)"
SYSTEM = "Its game, if not the one in play"
NPC = "GM: keep it as an opponent (yes, for a GM)"


class Characters(Cog):
    character = app_commands.Group(
        name="character", description="Sheets that the campaign keeps", guild_only=True
    )

    create = slash(CreateCharacter, "Make a character from a line of stats", character)

    @character.command(name="import", description="Read a file or a stat block, and check it")
    @app_commands.describe(
        file="From Chummer, Foundry, an adversary list, a spreadsheet, your notes or this bot",
        text="A pasted stat block. With neither this nor a file, a form opens",
        name="Its name, or which one of a list",
        system=SYSTEM,
        npc=NPC,
    )
    @completing("system")
    async def import_(
        self,
        interaction: Interaction,
        file: Attachment | None = None,
        text: app_commands.Range[str, None, MAX_PASTED] | None = None,
        name: Text | None = None,
        system: Text | None = None,
        npc: bool | None = None,
    ) -> None:
        async def question(engine: Engine, call: Call) -> Reply:
            raw = await content_of(engine, file, text)
            return await engine.preview_import(call, raw, name, system, npc)

        if file or text:
            await ask_slowly(interaction, question)
        else:
            await ask(interaction, lambda engine, call: engine.import_form(call, name, system, npc))

    @character.command(description="Change a sheet, its name or its player; wounds are kept")
    @app_commands.describe(
        name=NAME,
        stats="The changes. With no other option, a form opens",
        rename="Its new name",
        player="GM: the member who plays it from now on",
        companion_of="The character whose drone, spirit or pet it becomes, or nobody",
    )
    @completing("name", "companion_of")
    async def edit(
        self,
        interaction: Interaction,
        name: Text | None = None,
        stats: Text | None = None,
        rename: Text | None = None,
        player: User | None = None,
        companion_of: Text | None = None,
    ) -> None:
        async def question(engine: Engine, call: Call) -> Reply:
            if player and player.bot:
                raise RuleError("A bot cannot play a character. Choose a person as `player`.")
            command = EditCharacter(
                name=name,
                stats=stats or "",
                rename=rename,
                companion_of=companion_of,
                player=player.id if player else None,
                player_name=player.display_name if player else "",
            )
            return await engine.run(call, command)

        if stats or rename or player or companion_of:
            await ask(interaction, question)
        else:
            await ask(interaction, lambda engine, call: engine.edit_form(call, name))

    @character.command(description="Show a sheet, to you alone")
    @app_commands.describe(name=NAME)
    @completing("name")
    async def show(self, interaction: Interaction, name: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.character(call, name))

    @character.command(name="list", description="The campaign's characters")
    async def list_(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.characters(call))

    @character.command(description="A sheet as a text file that can be imported again")
    @app_commands.describe(name=NAME)
    @completing("name")
    async def export(self, interaction: Interaction, name: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.export_character(call, name))

    @character.command(description="Delete a character, NPC or roster; it asks first")
    @app_commands.describe(name="Which one")
    @completing("name")
    async def delete(self, interaction: Interaction, name: Text) -> None:
        await ask(interaction, lambda engine, call: engine.ask_to_delete(call, name))

    roster = slash(
        SaveRoster, "GM: save this fight's NPCs, to add them all again by one name", character
    )

    @character.command(description="Delete your characters and take your id out of the log")
    async def forget(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.ask_to_forget(call))
