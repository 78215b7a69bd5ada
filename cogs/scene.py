"""`/effect` and `/contest`."""

from discord import Interaction, app_commands

from cogs.base import Cog, Text, completing, run
from cogs.combat import AS, MODS
from engine.core.commands import AddEffect, EndContest, RemoveEffect, RollContest, StartContest


class Effects(Cog):
    effect = app_commands.Group(
        name="effect", description="Conditions on a fighter or the scene", guild_only=True
    )

    @effect.command(description="GM: lay a named condition on fighters or the whole scene")
    @app_commands.describe(
        name="One of the game's, like smoke, or your own",
        target="On whom (the whole scene)",
        modifier="To their rolls, written like mods",
        initiative="Extra initiative dice",
        duration="Combat Turns or rounds, counting this one (until removed)",
        damage="Resisted at the end of each Combat Turn or round",
    )
    @completing("name", "target")
    async def add(
        self,
        interaction: Interaction,
        name: Text,
        target: Text | None = None,
        modifier: Text | None = None,
        initiative: int | None = None,
        duration: int | None = None,
        damage: Text | None = None,
    ) -> None:
        command = AddEffect(
            name=name,
            target=target,
            modifier=modifier,
            initiative=initiative,
            duration=duration,
            damage=damage,
        )
        await run(interaction, command)

    @effect.command(description="GM: end a condition")
    @app_commands.describe(name="Which", target="For whom (wherever it is)")
    @completing("name", "target")
    async def remove(
        self, interaction: Interaction, name: Text, target: Text | None = None
    ) -> None:
        await run(interaction, RemoveEffect(name=name, target=target))


class Contests(Cog):
    contest = app_commands.Group(
        name="contest", description="Chases, races, runs and grapples", guild_only=True
    )

    @contest.command(description="Begin an extended test")
    @app_commands.describe(
        kind="A run, foot chase, vehicle chase, ram, race or grapple",
        who="Who runs, flees or attacks: your fighter, or for a GM whoever is up",
        against="Who opposes them",
        threshold="GM: the net hits that decide it (6)",
        mods="GM: what the first has for the whole contest, like: faster, better handling",
    )
    @completing("kind", "who", "against", "mods")
    async def start(
        self,
        interaction: Interaction,
        kind: Text,
        who: Text | None = None,
        against: Text | None = None,
        threshold: int | None = None,
        mods: Text | None = None,
    ) -> None:
        command = StartContest(
            kind=kind, actor=who, against=against, threshold=threshold, mods=mods
        )
        await run(interaction, command)

    @contest.command(description="Roll the next exchange of your contest")
    @app_commands.describe(
        mods=MODS,
        pool="1 for a point of Edge",
        helpers="Who lends a hand, on either side",
        actor=AS,
    )
    @app_commands.rename(actor="as")
    @completing("mods", "pool", "helpers", "actor")
    async def roll(
        self,
        interaction: Interaction,
        mods: Text | None = None,
        pool: Text | None = None,
        helpers: Text | None = None,
        actor: Text | None = None,
    ) -> None:
        await run(interaction, RollContest(mods=mods, pool=pool, helpers=helpers, actor=actor))

    @contest.command(description="End a contest as it stands")
    @app_commands.describe(who="Anyone in it, if there are several")
    @completing("who")
    async def end(self, interaction: Interaction, who: Text | None = None) -> None:
        await run(interaction, EndContest(actor=who))
