import signal

import pytest
from aiohttp import web

from benchmarks.standin.launch import stay_on_loopback
from benchmarks.standin.process import until
from benchmarks.standin.responses import error
from benchmarks.standin.world import APPLICATION, TOKEN


async def test_commands_are_synced_only_when_they_differ(live):
    syncs = []
    for change in ("", f"UPDATE notes SET value = 'old' WHERE name = 'commands of {APPLICATION}'"):
        await live.bot.stop(signal.SIGKILL)
        live.sql(change)
        await live.start()
        syncs.append(live.discord.served("PUT */commands *"))
    assert syncs == [1, 2]
    assert "Waiting" not in live.bot.output


async def test_the_log_holds_no_token_even_if_an_error_does(host):
    def circle(request):
        return web.Response(status=307, headers={"Location": request.path})

    log = host.database.with_name("firefight.log")
    await host.start(FIREFIGHT_LOG=str(log))
    channel = await host.fight()
    host.discord.fail("PATCH *", lambda _: error(503, message=f"No luck for {TOKEN}"), times=1)
    await host.hurt(channel)
    # aiohttp's error for this names the address, which holds the interaction's token.
    host.discord.fail("POST /interactions/*", circle)
    shot = await host.fire(channel)
    await until(lambda: "No luck" in host.bot.output and "did not arrive" in host.bot.output)
    await host.bot.stop()
    for text in (host.bot.output, log.read_text()):
        assert (TOKEN in text, shot.payload["token"] in text) == (False, False)


@pytest.mark.parametrize(
    ("event", "arguments"),
    [("socket.getaddrinfo", ("elsewhere", 443)), ("socket.connect", (None, ("elsewhere", 443)))],
)
def test_the_launcher_allows_nothing_but_loopback(event, arguments):
    with pytest.raises(RuntimeError, match="elsewhere"):
        stay_on_loopback(event, arguments)
