"""Which part of a campaign's log a member may read."""

from dataclasses import dataclass

from engine.core.fighters import View
from engine.store import log
from engine.table import CommandContext


@dataclass(frozen=True)
class Reader:
    view: View
    places: frozenset[int]
    """The channels and private threads whose public entries they may read."""

    def saw(self, place: int) -> bool:
        """Tell whether they may know of a fight there. A GM knows of every one."""
        return self.view.gm or place in self.places


async def reader(scene: CommandContext) -> Reader:
    """Go by the member's access, and where that is unknown, by whether they played there."""
    call = scene.call
    here = frozenset((call.channel, call.home))
    played = await log.places(scene.sql, scene.campaign.id, call.user) if scene.campaign else {}
    elsewhere = [place for place in played if place not in here]
    known = {} if scene.gm else await call.server.may_read(elsewhere)
    readable = (place for place in elsewhere if known.get(place, played[place]))
    return Reader(View(call.user, gm=scene.gm), here.union(readable))
