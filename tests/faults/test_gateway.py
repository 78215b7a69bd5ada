import time

from benchmarks.standin import stored
from benchmarks.standin.responses import error
from bot import logins


async def test_a_dropped_gateway_resumes_and_applies_only_what_can_still_be_answered(live):
    channel, gateway = await live.fight(), live.discord.gateway
    outage = live.discord.hold("GET /")
    await gateway.drop()
    expired, fresh = await live.fire(channel, age=10), await live.fire(channel)
    outage.lift()
    await expired.answer()
    assert "Razor" in (await fresh.answer()).public
    assert live.applied([expired, fresh]) == [fresh]
    assert (gateway.logins, gateway.resumes, await live.fired(channel)) == (1, 1, 1)


async def test_as_many_shards_are_run_as_discord_asks_for_and_each_login_counts(host):
    host.discord.gateway.shards, began = 2, time.time()
    await host.start()
    for shard in (0, 1):
        channel = host.channel(guild=(2 + shard) << 22)
        assert "1D6" in (await host.say(channel, "roll", what="1d6")).public
    [paid_off] = stored.query(host.database, f"SELECT value FROM notes WHERE name='{logins.NOTE}'")
    assert float(paid_off) >= began + 2 * logins.INTERVAL


async def test_a_token_that_is_reset_stops_the_bot_with_instructions(live):
    live.discord.gateway.token = "another"
    await live.discord.gateway.drop()
    assert await live.bot.exit_code() == 1
    assert "did not accept DISCORD_TOKEN" in live.bot.output
    assert "Traceback" not in live.bot.output


async def test_an_outage_at_start_is_named(host):
    host.discord.fail("GET /gateway/bot", lambda _: error(503))
    code, output = await host.run()
    assert (code, "Cannot reach Discord" in output, "Traceback" in output) == (1, True, False)
