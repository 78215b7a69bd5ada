"""Timers through the cogs, with a script's `wait`."""

import pytest

from bot.play import script


async def test_waiting_does_each_thing_as_it_falls_due(duel):
    await duel("gm: /campaign rules rule:on_timeout value:pass")
    assert "<t:" in (await duel("gm: /campaign rules rule:turn_timer value:12h")).public
    assert (await duel("wait: 5h")).public == ""
    told = (await duel("wait: 8h")).public
    assert told.index("Waiting for Razor") < told.index("Time is up for Razor")
    assert duel.member("gm").mention in told
    assert (await duel.state())["current"] == "Tank"
    assert "has paused" in (await duel("wait: 30d")).public


async def test_a_line_is_typed_into_the_panel(duel):
    await duel("ann: click Attack")
    ann = duel.member("ann")
    form = await ann.click(duel.channel.history(viewer=ann)[-1], label="Say…")
    await duel.watch(ann.submit_modal(form, {"say": "Drop it, <@1> **now**"}))
    assert r"Drop it, \<@1> \*\*now\*\*" in (await duel("ann: click Fire")).public


@pytest.mark.parametrize("line", ["wait: 13", "wait:", "wait: soon", "wait: 999999d"])
def test_a_wait_needs_a_length_of_time(line):
    with pytest.raises(script.Malformed):
        script.parse(line)
