"""Commands that serve at any time."""

from discord import Interaction, app_commands

from cogs.base import Cog, Text, ask, completing, run
from cogs.combat import AS, MODS, POOL
from engine.core.commands import Roll, Undo


class Table(Cog):
    @app_commands.command(description="Show a condition monitor and sheet, to you alone")
    @app_commands.guild_only()
    @app_commands.describe(who="Whose: your fighter's, or for a GM whoever is up")
    @completing("who")
    async def status(self, interaction: Interaction, who: Text | None = None) -> None:
        await ask(interaction, lambda engine, call: engine.status(call, who))

    @app_commands.command(description="Roll a skill, an attribute or bare dice")
    @app_commands.guild_only()
    @app_commands.describe(
        what="A skill, an attribute, dice like 6 or yygpp, or a sum like 2d6+3",
        tn="The target number or difficulty, like: 4, open, hard",
        pool=POOL,
        mods=MODS,
        vs="Who opposes it, and with what, like: Guard perception",
        private="Only you and the GMs see it",
        actor=AS,
    )
    @app_commands.rename(actor="as")
    @completing("what", "tn", "pool", "mods", "vs", "actor")
    async def roll(
        self,
        interaction: Interaction,
        what: Text,
        tn: Text | None = None,
        pool: Text | None = None,
        mods: Text | None = None,
        vs: Text | None = None,
        private: bool = False,
        actor: Text | None = None,
    ) -> None:
        command = Roll(what=what, tn=tn, pool=pool, mods=mods, vs=vs, private=private, actor=actor)
        await run(interaction, command)

    @app_commands.command(description="GM: every number, to you alone")
    @app_commands.guild_only()
    async def screen(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.taps.screen(call))

    @app_commands.command(description="Take back the newest step of the fight")
    @app_commands.guild_only()
    @app_commands.describe(steps="GM: how many steps (1)")
    async def undo(self, interaction: Interaction, steps: int | None = None) -> None:
        await run(interaction, Undo(steps=steps))

    @app_commands.command(description="What to do next here")
    @app_commands.guild_only()
    async def help(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.help(call))
