"""Channels and threads are deleted, and servers remove the bot."""

import asyncio
import time

import pytest

from benchmarks.standin import payloads, stored
from benchmarks.standin.process import until
from benchmarks.standin.responses import error
from engine.services.campaign.servers import GRACE

OPEN = "SELECT channel FROM encounters WHERE open"
GONE = "SELECT guild FROM departures"


async def tell(host, channel, event, data):
    await host.discord.gateway.dispatch(channel.guild, event, data)


@pytest.mark.parametrize("how", ["thread", "parent", "unnoticed"])
async def test_a_fight_ends_with_its_thread(live, how):
    parent, elsewhere = live.channel(), await live.fight()
    thread = await live.fight(live.channel(parent=parent.id))
    server = payloads.guild(parent.guild) | {"channels": [payloads.channel_of(parent)]}
    await tell(live, parent, "GUILD_CREATE", server)
    await live.hurt(thread)
    await live.caught_up()
    if how == "thread":
        await tell(live, thread, "THREAD_DELETE", payloads.channel_of(thread))
    elif how == "parent":
        await tell(live, parent, "CHANNEL_DELETE", payloads.channel_of(parent))
    else:
        live.discord.fail(f"* /channels/{thread.id}/*", lambda _: error(404, 10003))
        await live.hurt(thread)
    await until(lambda: stored.query(live.database, OPEN) == [elsewhere.id])
    assert "as the channel was deleted" in (await live.say(parent, "log show")).private
    assert "Physical" in (await live.say(parent, "status", who="Razor")).private
    assert "cannot be undone" in (await live.say(parent, "campaign delete")).private


async def test_a_removal_is_noted_and_an_outage_or_a_return_is_not(host):
    channel = host.channel()
    host.discord.gateway.guilds = [channel.guild]
    await host.start()
    await host.fight(channel)
    server = payloads.guild(channel.guild)
    await tell(host, channel, "GUILD_CREATE", server)
    await tell(host, channel, "GUILD_DELETE", {"id": server["id"], "unavailable": True})
    await host.hurt(channel)
    assert stored.query(host.database, GONE) == []
    await tell(host, channel, "GUILD_DELETE", {"id": server["id"]})
    await until(lambda: stored.query(host.database, GONE) == [channel.guild])
    await asyncio.sleep(2.5)  # discord.py takes servers for part of the login until then.
    await tell(host, channel, "GUILD_CREATE", server)
    await until(lambda: stored.query(host.database, GONE) == [])


async def test_only_a_server_that_stayed_away_for_30_days_is_erased(live):
    away, recent, back, unnoticed = (live.channel(guild=n << 22) for n in (1, 2, 3, 4))
    for channel in (away, recent, back, unnoticed):
        await live.say(channel, "init start", system="sr2")
    await live.say(live.channel(guild=away.guild), "log note", text="outside any campaign")
    await live.bot.stop()
    live.discord.rest.interactions.clear()
    due = int(time.time()) - GRACE
    live.sql(
        "DELETE FROM departures; INSERT INTO departures VALUES "
        f"({away.guild}, {due}), ({recent.guild}, {due + 3600}), ({back.guild}, {due})"
    )
    live.discord.gateway.guilds = [back.guild]
    await live.start()
    await until(lambda: "Erased server" in live.bot.output)
    assert stored.query(live.database, GONE) == [recent.guild, unnoticed.guild]
    for table in ("campaigns", "encounters", "log", "channels"):
        left = stored.query(live.database, f"SELECT DISTINCT guild FROM {table} ORDER BY 1")
        assert left == [recent.guild, back.guild, unnoticed.guild]
