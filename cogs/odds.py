"""`/odds`: the options of one `/roll` or one `/attack`, and nothing rolled."""

from discord import Interaction, app_commands

from cogs.base import Cog, Text, ask_slowly, completing
from cogs.combat import AS, HOW, MODS, POOL
from engine.core.cards import Reply
from engine.core.commands import Attack, Call, Roll
from engine.core.errors import RuleError
from engine.services import Engine


def _command(options: dict[str, str | int | None]) -> Attack | Roll:
    given = {name: value for name, value in options.items() if value is not None}
    kind = Roll if "what" in given else Attack
    if spare := [name for name in given if name not in kind.model_fields]:
        way = "Leave it or `what` out." if kind is Roll else "Add `what`, or leave it out."
        raise RuleError(
            f"`{spare[0]}` is for the odds of {'an attack' if kind is Roll else 'a roll'}. {way}"
        )
    return kind.model_validate(given)


class Odds(Cog):
    @app_commands.command(
        description="The exact odds of an attack, a roll, or a hit that waits for you"
    )
    @app_commands.guild_only()
    @app_commands.describe(
        target="An attack on whom",
        **HOW,
        times="How many shots",
        what="A roll instead: a skill, an attribute or dice",
        tn="The roll's target number or difficulty",
        vs="Who opposes the roll, and with what",
        pool=POOL,
        mods=MODS,
        actor=AS,
    )
    @app_commands.rename(actor="as")
    @completing("target", "weapon", "mode", "range", "what", "tn", "vs", "pool", "mods", "actor")
    async def odds(
        self,
        interaction: Interaction,
        target: Text | None = None,
        weapon: Text | None = None,
        mode: Text | None = None,
        rounds: Text | None = None,
        range: Text | None = None,
        times: int | None = None,
        what: Text | None = None,
        tn: Text | None = None,
        vs: Text | None = None,
        pool: Text | None = None,
        mods: Text | None = None,
        actor: Text | None = None,
    ) -> None:
        attack = {
            "target": target,
            "weapon": weapon,
            "mode": mode,
            "rounds": rounds,
            "range": range,
        }
        roll = {"what": what, "tn": tn, "vs": vs}
        both = {"pool": pool, "mods": mods, "actor": actor}

        async def question(engine: Engine, call: Call) -> Reply:
            return await engine.taps.odds(
                call, _command({**attack, "times": times, **roll, **both})
            )

        await ask_slowly(interaction, question)
