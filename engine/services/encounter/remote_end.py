"""Ending a fight from outside its channel, which may no longer exist."""

from dataclasses import replace

from engine.core.commands import Call
from engine.core.names import Names
from engine.services import access
from engine.services.history import log
from engine.services.library import characters
from engine.store import encounters
from engine.store.encounters import Venue
from engine.table import CommandContext

__all__ = ["call_at", "open_fights", "own_call"]

# No interaction's id is negative. Imported entries use the small ones.
_OWN_CALLS = -(2**62)


async def open_fights(scene: CommandContext) -> dict[str, Venue]:
    """Map the labels of the campaign's open fights, and the characters in them, to their venues."""
    access.check_gm(scene, "use `/init end`")
    venues = await encounters.venues(scene.sql, campaign=access.campaign_of(scene).id)
    labels, by_channel = await log.fights(scene), {venue.channel: venue for venue in venues}
    fighting = (c for c in await characters.fighting(scene) if c.fighting_in in by_channel)
    return {labels[venue.encounter]: venue for venue in venues} | {
        c.fighter.name: by_channel[c.fighting_in or 0] for c in fighting
    }


async def call_at(scene: CommandContext, name: str) -> tuple[Call, int]:
    """Return the call as if it were made where that fight or character is, and the fight's id."""
    known = await open_fights(scene)
    names = Names.of("open fight, or character in one, called", known.items(), any_word=True)
    venue = names.find(name)
    return replace(scene.call, channel=venue.channel, shown_in=venue.place), venue.encounter


def own_call(venue: Venue, at: int, received: float) -> Call:
    """Make a call for the bot itself, with a GM's rights."""
    return Call(
        id=_OWN_CALLS - venue.encounter,
        guild=venue.guild,
        channel=venue.channel,
        home=venue.home,
        user=venue.gm,
        user_name="Firefight, as the channel was deleted",
        manager=False,
        at=at,
        received=received,
        shown_in=venue.place,
        defer=_nobody_waits,
    )


async def _nobody_waits() -> bool:
    return True
