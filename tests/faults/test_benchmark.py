"""The benchmark's fight stays playable. Nothing is timed here."""

from itertools import islice

import pytest

from benchmarks import history, load
from benchmarks.standin import stored


async def test_its_commands_are_accepted_and_a_refusal_stops_it(live):
    channel = live.channel()
    await load.open_fights(live.discord, live.database, [channel], fighters=10)
    load.check(live.database, await load.in_turn(live.discord, islice(load.mix([channel], 10), 40)))
    offered = await (await live.discord.complete(channel, "attack", "as", "Guard 6")).answer()
    assert "Guard 6" in [choice["value"] for choice in offered.choices]
    with pytest.raises(load.Refused, match="Nobody"):
        load.check(live.database, [await live.say(channel, "attack", target="Nobody")])
    await live.bot.stop()
    history.fill(live.database, 500)
    assert len(stored.applied(live.database)) == 500
