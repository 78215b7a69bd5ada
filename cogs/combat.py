"""A fighter's turn, and what it does to others."""

from discord import Interaction

from cogs.base import Cog, ask, run
from cogs.slash import slash
from engine.core.commands import (
    Act,
    Attack,
    Auto,
    Cast,
    Count,
    Damage,
    Declare,
    Give,
    Heal,
    Pass,
    Soak,
    Spend,
    Summon,
)


async def _attack(interaction: Interaction, command: Attack) -> None:
    await ask(interaction, lambda engine, call: engine.taps.attack(call, command))


async def _declare(interaction: Interaction, command: Declare) -> None:
    if command.orders is None and not command.say:
        await ask(interaction, lambda engine, call: engine.orders_form(call, command.actor))
    else:
        await run(interaction, command)


class Combat(Cog):
    attack = slash(Attack, "Attack; without a target, open the attack panel", handle=_attack)
    soak = slash(Soak, "Resist the oldest hit that waits for you")
    damage = slash(Damage, "Deal damage from outside an attack")
    heal = slash(Heal, "Treat someone or rest; as GM, remove damage outright")
    cast = slash(Cast, "Cast a spell, and resist its drain")
    summon = slash(Summon, "Summon a spirit as your companion, and resist the drain")
    give = slash(Give, "Hand over a weapon or armor, or take one from the fallen")
    counter = slash(Count, "Keep a number, such as nuyen or Good Karma")
    spend = slash(Spend, "Spend what a roll left over, or a point from a pool")
    pass_turn = slash(Pass, "End your action and call whoever is next")
    auto = slash(Auto, "Play the turn of whoever is up by simple tactics, and pass")
    action = slash(Act, "Aim, reload, drop prone, or anything else")
    declare = slash(
        Declare,
        "Play by post: give this round's orders in secret, or see what you have queued",
        handle=_declare,
    )
