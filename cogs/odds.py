"""`/odds`: the options of one `/roll` or one `/attack`, and nothing rolled."""

from typing import Any

from discord import Interaction

from cogs.base import Cog, ask_slowly
from cogs.slash import from_options, options_of
from engine.core.commands import Attack, Roll, option
from engine.core.errors import RuleError


def _command(options: dict[str, str | int | None]) -> Attack | Roll:
    given = {name: value for name, value in options.items() if value is not None}
    kind = Roll if "what" in given else Attack
    if spare := [name for name in given if name not in kind.model_fields]:
        way = "Leave it or `what` out." if kind is Roll else "Add `what`, or leave it out."
        raise RuleError(
            f"`{spare[0]}` is for the odds of {'an attack' if kind is Roll else 'a roll'}. {way}"
        )
    return kind.model_validate(given)


async def _odds(interaction: Interaction, options: dict[str, Any]) -> None:
    await ask_slowly(interaction, lambda engine, call: engine.taps.odds(call, _command(options)))


_ORDER = "target weapon mode rounds range times what tn vs pool mods actor"


class _Asked(Attack):
    target: str | None = option("An attack on whom")
    times: int | None = option("How many shots")
    what: str | None = option("A roll instead: a skill, an attribute or dice")
    tn: str | None = option("The roll's target number or difficulty")
    vs: str | None = option("Who opposes the roll, and with what")


class Odds(Cog):
    odds = from_options(
        "odds",
        "The exact odds of an attack, a roll, or a hit that waits for you",
        {name: options_of(_Asked)[name] for name in _ORDER.split()},
        _odds,
    )
