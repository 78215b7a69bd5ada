"""`/init`: setting a fight up and keeping its order."""

from discord import Interaction, app_commands

from cogs.base import Cog, ask
from cogs.slash import slash
from engine.core.commands import Add, Begin, End, Join, Remove, Reveal, SetField, SetTimer, Start


class Initiative(Cog):
    init = app_commands.Group(name="init", description="Set a fight up and run it", guild_only=True)
    start = slash(Start, "Open a fight in this channel or thread", init)
    join = slash(Join, "Enter the fight with a saved, ready-made or new character", init)
    add = slash(Add, "GM: add NPCs, a companion, or the party", init)
    roll = slash(Begin, "GM: roll initiative for everyone and begin", init)
    set_field = slash(SetField, "GM: set any of a fighter's numbers", init)

    @init.command(description="Bring the tracker to the bottom of the channel")
    async def show(self, interaction: Interaction) -> None:
        await ask(interaction, lambda engine, call: engine.show(call))

    timer = slash(SetTimer, "GM: pause the turn's timer, or start it anew", init)
    remove = slash(Remove, "GM: take a fighter out of the fight", init)
    reveal = slash(Reveal, "GM: show a hidden fighter to the players", init)
    end = slash(End, "GM: finish the fight, with a recap", init)
