"""`/odds`: the options of one `/roll` or one `/attack`, and nothing rolled."""

from typing import Any

from discord import Interaction

from cogs.base import Cog, ask_slowly
from cogs.slash import from_options, options_of
from engine.core.commands import Attack, Cast, Roll, Summon, option
from engine.core.errors import RuleError

_KINDS: dict[str, tuple[type[Roll | Cast | Summon], str]] = {
    "what": (Roll, "a roll"),
    "spell": (Cast, "a spell"),
    "spirit": (Summon, "a summoning"),
}


def _command(options: dict[str, str | int | None]) -> Attack | Roll | Cast | Summon:
    given = {name: value for name, value in options.items() if value is not None}
    asked = next((name for name in _KINDS if name in given), None)
    kind = _KINDS[asked][0] if asked else Attack
    if spare := [name for name in given if name not in kind.model_fields]:
        others = (item for item in _KINDS.items() if spare[0] in item[1][0].model_fields)
        needs, (_, what) = next(others, ("", (Roll, "an attack")))
        what = "an attack" if asked and spare[0] in Attack.model_fields else what
        way = f"Leave it or `{asked}` out." if asked else f"Add `{needs}`, or leave it out."
        raise RuleError(f"`{spare[0]}` is for the odds of {what}. {way}")
    if kind is Summon and "force" not in given:
        raise RuleError("Give the spirit's `force`.")
    return kind.model_validate(given)


async def _odds(interaction: Interaction, options: dict[str, Any]) -> None:
    await ask_slowly(interaction, lambda engine, call: engine.taps.odds(call, _command(options)))


_ORDER = "target weapon mode rounds range times what tn vs pool mods actor spell spirit force"


class _Asked(Attack):
    target: str | None = option("An attack on whom")
    times: int | None = option("How many shots")
    what: str | None = option("A roll instead: a skill, an attribute or dice")
    tn: str | None = option("The roll's target number or difficulty")
    vs: str | None = option("Who opposes the roll, and with what")
    spell: str | None = option("A spell instead")
    spirit: str | None = option("A summoning instead")
    force: int | None = option("The Force of the spell or the spirit")


class Odds(Cog):
    odds = from_options(
        "odds",
        "The exact odds of an attack, a roll, a spell, or a hit that waits for you",
        {name: options_of(_Asked)[name] for name in _ORDER.split()},
        _odds,
    )
