"""`/effect` and `/contest`."""

from discord.app_commands import Group

from cogs.base import Cog
from cogs.slash import slash
from engine.core.commands import AddEffect, EndContest, RemoveEffect, RollContest, StartContest


class Effects(Cog):
    effect = Group(
        name="effect", description="Conditions on a fighter or the scene", guild_only=True
    )
    add = slash(AddEffect, "Lay a buff or a condition on your fighter; as GM, on anyone", effect)
    remove = slash(RemoveEffect, "End a buff or a condition", effect)


class Contests(Cog):
    contest = Group(name="contest", description="Chases, races, runs and grapples", guild_only=True)
    start = slash(StartContest, "Begin an extended test", contest)
    roll = slash(RollContest, "Roll the next exchange of your contest", contest)
    end = slash(EndContest, "End a contest as it stands", contest)
