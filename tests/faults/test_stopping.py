import asyncio
import random
import signal

from benchmarks.standin.process import until
from benchmarks.standin.responses import error


async def keep_firing(host, channel, sent):
    while True:
        sent.append(shot := await host.fire(channel))
        await shot.answer()


async def test_kill_9_under_load_loses_nothing_and_halves_nothing(live):
    channels, sent = [await live.fight() for _ in range(4)], []
    for _ in range(3):
        players = [asyncio.create_task(keep_firing(live, c, sent)) for c in channels * 2]
        enough = len(sent) + random.randint(15, 50)
        await until(lambda enough=enough: len(sent) >= enough)
        await live.bot.stop(signal.SIGKILL)
        for player in players:
            player.cancel()
        await live.start()
        await live.caught_up()
        applied = live.applied(sent)
        assert {shot.id for shot in sent if shot.public} <= {shot.id for shot in applied}
        for channel in channels:
            assert await live.fired(channel) == sum(shot.channel is channel for shot in applied)
    assert "Razor" in (await live.shoot(channels[0])).public


async def test_sigterm_finishes_what_is_under_way_and_takes_no_more(live):
    channel = await live.fight()
    slow = live.discord.hold("POST /interactions/*")
    under_way = await live.discord.slash(channel, "damage", {"target": "Razor", "amount": "3"})
    await until(lambda: slow.hits)
    slow.times = 1
    live.bot.send(signal.SIGTERM)
    while "restarting" not in (await live.say(channel, "help")).private:
        pass
    late = await live.shoot(channel)
    slow.lift()
    assert await live.bot.exit_code() == 0
    assert live.applied([under_way, late]) == [under_way]
    assert "Razor" in under_way.public
    await live.tracker_shows(channel, "Physical 3")
    assert "Traceback" not in live.bot.output


async def test_after_a_crash_the_tracker_catches_up_and_its_buttons_work(host):
    await host.start()
    channel = await host.fight()
    lost = host.discord.fail("PATCH *", lambda _: error(503))
    await host.hurt(channel)
    await host.bot.stop(signal.SIGKILL)
    lost.lift()
    await host.start()
    await host.tracker_shows(channel, "Physical 1")
    await (await host.discord.press(channel, channel.pinned[0], "Pass", user=2)).answer()
    assert (await host.state(channel))["current"] == "Tank"
