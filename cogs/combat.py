"""A fighter's turn, and what it does to others."""

from discord import Interaction, app_commands

from cogs.base import Cog, Text, ask, completing, run
from engine.core.commands import Act, Attack, Cast, Damage, Declare, Heal, Pass, Soak, Spend

AS = "Who does it: your fighter, or for a GM whoever is up"
MODS = "Named modifiers and numbers, like: cover, darkness, +1"
POOL = "Pool dice to add to the roll, or 1 for a point of Edge or a Story Point"
HOW = {
    "weapon": "With what (the last one used)",
    "mode": "Fire mode (the last one used)",
    "rounds": "How many rounds, in a mode that lets you choose",
    "range": "A band or metres (the last for this target)",
}


class Combat(Cog):
    @app_commands.command(description="Attack; without a target, open the attack panel")
    @app_commands.guild_only()
    @app_commands.describe(
        target="Whom; a list, where the game allows several",
        **HOW,
        pool=POOL,
        mods=MODS,
        times="Make the same attack this many times",
        actor=AS,
    )
    @app_commands.rename(actor="as")
    @completing("target", "weapon", "mode", "range", "pool", "mods", "actor")
    async def attack(
        self,
        interaction: Interaction,
        target: Text | None = None,
        weapon: Text | None = None,
        mode: Text | None = None,
        rounds: Text | None = None,
        range: Text | None = None,
        pool: Text | None = None,
        mods: Text | None = None,
        times: int | None = None,
        actor: Text | None = None,
    ) -> None:
        command = Attack(
            target=target,
            weapon=weapon,
            mode=mode,
            rounds=rounds,
            range=range,
            pool=pool,
            mods=mods,
            times=times,
            actor=actor,
        )
        await ask(interaction, lambda engine, call: engine.taps.attack(call, command))

    @app_commands.command(description="Resist the oldest hit that waits for you")
    @app_commands.guild_only()
    @app_commands.describe(
        pool="Pool dice to add, or 1 for a point of Edge",
        mods="What changes the roll or the soak, like: -1",
        actor="Who resists: your fighter, or for a GM whoever is waited for, or all",
    )
    @app_commands.rename(actor="as")
    @completing("pool", "mods", "actor")
    async def soak(
        self,
        interaction: Interaction,
        pool: Text | None = None,
        mods: Text | None = None,
        actor: Text | None = None,
    ) -> None:
        await run(interaction, Soak(pool=pool, mods=mods, actor=actor))

    @app_commands.command(description="Deal damage from outside an attack")
    @app_commands.guild_only()
    @app_commands.describe(
        target="Who takes it",
        amount="In the game's notation, like: 3, 3 stun, 9M, 4 strain, 1d6",
        resist="The victim resists or soaks it first",
        armor="Which armor counts when it is resisted, or a rating",
        location="Where it lands, in games with hit locations",
    )
    @completing("target", "amount", "armor", "location")
    async def damage(
        self,
        interaction: Interaction,
        target: Text,
        amount: Text,
        resist: bool | None = None,
        armor: Text | None = None,
        location: Text | None = None,
    ) -> None:
        command = Damage(
            target=target, amount=amount, resist=resist, armor=armor, location=location
        )
        await run(interaction, command)

    @app_commands.command(description="Treat someone or rest; as GM, remove damage outright")
    @app_commands.guild_only()
    @app_commands.describe(
        target="A fighter, or party",
        amount="What to heal, like: 3, 3 stun, 2 strain, all (all)",
        method="By the game's rules, like: medicine, rest",
        time="How long, like: 3 days",
        mods="What changes the healer's roll",
        actor="The healer: your fighter, or for a GM whoever is up",
    )
    @app_commands.rename(actor="as")
    @completing("target", "amount", "method", "time", "mods", "actor")
    async def heal(
        self,
        interaction: Interaction,
        target: Text,
        amount: Text | None = None,
        method: Text | None = None,
        time: Text | None = None,
        mods: Text | None = None,
        actor: Text | None = None,
    ) -> None:
        command = Heal(
            target=target, amount=amount, method=method, time=time, mods=mods, actor=actor
        )
        await run(interaction, command)

    @app_commands.command(description="Cast a spell, and resist its drain")
    @app_commands.guild_only()
    @app_commands.describe(
        spell="One on your sheet",
        target="On whom; for an area spell, everyone in it",
        force="How strong (as you know it)",
        pool="Magic Pool dice for the spell",
        drain_pool="Magic Pool dice against the drain; leave it out to be asked",
        mods=MODS,
        actor=AS,
    )
    @app_commands.rename(actor="as")
    @completing("spell", "target", "pool", "drain_pool", "mods", "actor")
    async def cast(
        self,
        interaction: Interaction,
        spell: Text,
        target: Text | None = None,
        force: int | None = None,
        pool: Text | None = None,
        drain_pool: Text | None = None,
        mods: Text | None = None,
        actor: Text | None = None,
    ) -> None:
        command = Cast(
            spell=spell,
            target=target,
            force=force,
            pool=pool,
            drain_pool=drain_pool,
            mods=mods,
            actor=actor,
        )
        await run(interaction, command)

    @app_commands.command(description="Spend what a roll left over, or a point from a pool")
    @app_commands.guild_only()
    @app_commands.describe(
        what="Like: reroll, critical, story point, 2 advantage: I kick the door shut",
        target="On whom",
        actor="Whose roll: yours, or for a GM the newest",
    )
    @app_commands.rename(actor="as")
    @completing("what", "target", "actor")
    async def spend(
        self,
        interaction: Interaction,
        what: Text,
        target: Text | None = None,
        actor: Text | None = None,
    ) -> None:
        await run(interaction, Spend(what=what, target=target, actor=actor))

    @app_commands.command(name="pass", description="End your action and call whoever is next")
    @app_commands.guild_only()
    @app_commands.describe(to="GM: jump to a fighter, the next phase or the next turn")
    @completing("to")
    async def pass_turn(self, interaction: Interaction, to: Text | None = None) -> None:
        await run(interaction, Pass(to=to))

    @app_commands.command(description="Aim, reload, drop prone, or anything else")
    @app_commands.guild_only()
    @app_commands.describe(name="What you do", target="To whom, or with what", actor=AS)
    @app_commands.rename(actor="as")
    @completing("name", "target", "actor")
    async def action(
        self,
        interaction: Interaction,
        name: Text,
        target: Text | None = None,
        actor: Text | None = None,
    ) -> None:
        await run(interaction, Act(name=name, target=target, actor=actor))

    @app_commands.command(description="Play by post: give this round's orders, in secret")
    @app_commands.guild_only()
    @app_commands.describe(
        orders="Like: aim, attack Guard, move. Or same. Leave it out for a form",
        actor="Whose: your fighter's, or for a GM an NPC, a group, or all enemies",
    )
    @app_commands.rename(actor="as")
    @completing("orders", "actor")
    async def declare(
        self, interaction: Interaction, orders: Text | None = None, actor: Text | None = None
    ) -> None:
        if orders is None:
            await ask(interaction, lambda engine, call: engine.orders_form(call, actor))
        else:
            await run(interaction, Declare(orders=orders, actor=actor))
