"""What the bot does by itself is done once, and is seen, whenever it is killed."""

import signal

from benchmarks.standin import stored
from benchmarks.standin.process import until
from benchmarks.standin.responses import error
from benchmarks.standin.world import text_of
from tests.faults.conftest import ANN


def posts(channel, words):
    return [message for message in channel.messages.values() if words in text_of(message)]


async def all_posted(host):
    await until(lambda: stored.query(host.database, "SELECT count(*) FROM outbox") == [0])


async def with_queued_orders(host):
    """Tank is up, and Razor fires once that turn has passed."""
    channel = await host.fight()
    await host.say(channel, "pass", ANN)
    await host.say(channel, "attack", ANN, target="Tank", queue=True)
    return channel


async def test_a_chain_that_was_stored_but_not_shown_is_posted_after_a_kill(live):
    channel = await with_queued_orders(live)
    held = live.discord.hold("POST /interactions/*")
    await live.discord.slash(channel, "pass", {}, user=1)
    await until(lambda: held.hits)
    await live.bot.stop(signal.SIGKILL)
    held.times = 0
    await live.start()
    await all_posted(live)
    assert (len(posts(channel, "queued orders")), await live.fired(channel)) == (1, 1)


async def test_a_chain_that_was_shown_is_not_posted_again(live):
    channel = await with_queued_orders(live)
    assert "queued orders" in (await live.say(channel, "pass")).public
    await all_posted(live)
    assert posts(channel, "queued orders") == []


async def test_a_deadline_fires_once_after_downtime_and_is_posted_until_it_is_seen(live):
    channel = await with_queued_orders(live)
    await live.say(channel, "campaign rules", rule="turn_timer", value="1h")
    await live.say(channel, "campaign rules", rule="on_timeout", value="pass")
    await live.caught_up()
    await live.bot.stop()
    live.sql("UPDATE encounters SET due = 1, doc = json_set(doc, '$.data.timer.since', 1)")
    refused = live.discord.fail(
        f"POST /channels/{channel.id}/messages", lambda _: error(403, 50013, "No"), times=1
    )
    await live.start()
    await until(lambda: refused.hits)
    await live.bot.stop(signal.SIGKILL)
    await live.start()
    await all_posted(live)
    assert (len(posts(channel, "Time is up")), await live.fired(channel)) == (1, 1)


async def test_a_post_whose_file_is_refused_comes_without_it_and_says_so(live):
    channel = await with_queued_orders(live)
    await live.bot.stop()
    channel.permissions.attach_files = False
    doc = '{"v":1,"data":{"cards":[{"title":"A long round"}],"pings":[],"because":"","report":"x"}}'
    live.sql(f"INSERT INTO outbox (id, encounter, due, tries, doc) VALUES (1, 1, 1, 2, '{doc}')")
    await live.start()
    await all_posted(live)
    [post] = posts(channel, "A long round")
    assert "The file could not be attached" in post["content"]
