import signal

from benchmarks.standin.process import until
from benchmarks.standin.world import text_of
from tests.faults.conftest import ANN, GM


async def test_the_same_interaction_twice_has_one_effect_and_shows_it(live):
    channel = await live.fight()
    for _ in range(10):
        shot = await live.fire(channel)
        await live.discord.deliver(shot)
        await until(lambda shot=shot: shot.public)
        assert "already" not in shot.private
    await live.bot.stop()
    assert await live.fired(channel) == 10


async def test_ten_commands_at_once_in_one_channel_all_count(live):
    channel = await live.fight()
    shots = [await live.fire(channel) for _ in range(10)]
    assert all(["Razor" in (await shot.answer()).public for shot in shots])
    assert await live.fired(channel) == 10
    await live.caught_up()


async def test_two_people_on_one_button_pass_once(live):
    channel = await live.fight()
    presses = [await live.discord.press(channel, channel.pinned[0], "Pass", u) for u in (ANN, GM)]
    loser, winner = sorted([await press.answer() for press in presses], key=lambda p: p.public)
    assert (live.applied(presses), loser.public, bool(loser.private)) == ([winner], "", True)
    assert (await live.state(channel))["current"] == "Tank"


async def test_what_expired_while_the_process_stood_still_is_not_applied(live):
    channel = await live.fight()
    live.bot.send(signal.SIGSTOP)
    shots = [await live.fire(channel) for _ in range(5)]
    await until(lambda: shots[-1].expired)
    live.bot.send(signal.SIGCONT)
    assert live.applied([await shot.answer() for shot in shots]) == []
    assert await live.fired(channel) == 0


async def test_in_a_flood_exactly_what_is_applied_is_shown(live):
    channels = [await live.fight() for _ in range(3)]
    shots = [await live.fire(channel) for channel in channels * 600]
    for shot in shots:
        await shot.answer()
    assert "Razor" in (await live.shoot(channels[0])).public
    assert await live.bot.stop() == 0
    # An answer that just misses its moment is posted to the channel.
    posted = sum(not m["pinned"] for channel in channels for m in channel.messages.values())
    announced = sum("Tank joins" in text_of(m) for c in channels for m in c.messages.values())
    shown = sum(bool(shot.public) for shot in shots) + posted - announced
    assert len(live.applied(shots)) == shown
    assert sum([await live.fired(channel) for channel in channels]) == shown + 1


async def test_a_step_that_waited_long_is_answered_late_and_still_shown(live):
    channel = live.channel()
    await live.say(channel, "init start", system="mutant")
    await live.say(channel, "init add", name="Brute", count=100)
    await live.say(channel, "init add", name="Guard", count=100, side="ally")
    await live.say(channel, "init roll")
    orders = await live.say(channel, "auto")
    await until(lambda: orders.messages)
    report = await live.discord.slash(channel, "pass", {}, age=1)
    await until(lambda: any("Combat report" in text_of(m) for m in channel.messages.values()))
    assert (report.first_answer["type"], live.applied([report])) == (5, [report])
    assert len(channel.messages) < 10
