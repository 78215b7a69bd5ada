"""Discord says no, or not now. Play goes on."""

import asyncio

import discord
import pytest

from benchmarks.standin import payloads, stored
from benchmarks.standin.process import until
from benchmarks.standin.responses import error, too_many
from benchmarks.standin.world import text_of


def without(*flags):
    permissions = discord.Permissions.all()
    permissions.update(**dict.fromkeys(flags, False))
    return permissions


async def test_a_tracker_outlasts_429s_and_5xx(live):
    channel = await live.fight()
    responses = (too_many(0.05), too_many(0.05, everywhere=True), error(500), error(503))
    for boxes, response in enumerate(responses, start=1):
        fault = live.discord.fail("PATCH *", lambda _, response=response: response, times=1)
        assert "Razor" in (await live.hurt(channel)).public
        await live.tracker_shows(channel, f"Physical {boxes}")
        assert fault.hits == 1


async def test_an_answer_that_discord_does_not_take_is_posted_to_the_channel(live):
    channel = await live.fight()
    live.discord.fail("POST /interactions/*", lambda _: error(404, 10062))
    await live.discord.slash(channel, "log note", {"text": "The bridge is out"})
    await live.tracker_shows(channel, "The bridge is out")
    assert live.discord.served("POST /interactions/* 404") == 1


async def test_no_channel_waits_for_another(live):
    hung, limited, free = [await live.fight() for _ in range(3)]
    faults = (
        live.discord.hold(f"* /channels/{hung.id}/*"),
        live.discord.fail(f"* /channels/{limited.id}/*", lambda _: too_many(600)),
    )
    for channel in (hung, limited):
        await live.hurt(channel)
    await until(lambda: all(fault.hits for fault in faults))
    for channel in (hung, limited, free):
        assert "Razor" in (await live.hurt(channel)).public
    await live.tracker_shows(free, "Physical 1")


async def test_a_deleted_tracker_comes_back_pinned(live):
    channel = await live.fight()
    channel.messages.clear()
    await live.hurt(channel)
    await until(lambda: channel.pinned)
    await live.tracker_shows(channel, "Physical 1")
    await until(lambda: len(channel.messages) == 1)


async def test_a_tracker_over_an_hour_old_is_replaced_when_discord_will_not_edit_it(live):
    channels = [await live.fight(live.channel(backdate=7200)) for _ in range(2)]
    await live.caught_up()
    await until(lambda: all(channel.pinned for channel in channels))
    # Giving an edit up must not leave discord.py's limit on all requests in force.
    for channel, everywhere in zip(channels, (False, True), strict=True):
        channel.backdate, [old] = 0, channel.pinned
        capped = lambda _, e=everywhere: too_many(600, code=30046, everywhere=e)  # noqa: E731
        live.discord.fail(f"PATCH */{old['id']}", capped)
        await live.hurt(channel)
        await live.tracker_shows(channel, "Physical 1")
        await until(lambda channel=channel, old=old: channel.pinned not in ([], [old]))
        assert int(old["id"]) not in channel.messages


async def test_edits_of_an_old_tracker_are_spaced_and_it_stays(live):
    channel = await live.fight(live.channel(backdate=7200))
    await until(lambda: channel.pinned)
    [old], start = channel.pinned, live.discord.served("PATCH *")
    for _ in range(8):
        await live.hurt(channel)
        await asyncio.sleep(0.1)
    await live.tracker_shows(channel, "Physical 8")
    assert live.discord.served("PATCH *") - start <= 3
    live.discord.fail("PATCH *", lambda _: too_many(2.5, code=30046), times=1)
    await live.hurt(channel)
    await live.tracker_shows(channel, "Physical 9")
    assert channel.pinned == [old]


async def test_an_archived_thread_catches_up_when_it_is_opened(live):
    thread = await live.fight(live.channel(parent=99))
    await live.caught_up()
    await until(lambda: thread.pinned)
    await live.discord.gateway.dispatch(thread.guild, "GUILD_CREATE", payloads.guild(thread.guild))
    thread.archived = True
    await live.hurt(thread)
    await until(lambda: "is behind" in live.bot.output)
    behind = "SELECT e.revision > t.revision FROM encounters e, trackers t"
    assert stored.query(live.database, behind) == [1]
    thread.archived = False
    await live.discord.gateway.dispatch(thread.guild, "THREAD_UPDATE", payloads.channel_of(thread))
    await live.tracker_shows(thread, "Physical 1")


async def test_the_notice_of_a_pin_is_removed_and_nobody_elses(live):
    channel = live.channel()
    theirs = payloads.message(channel, {}) | {"type": 6, "author": payloads.user(2)}
    channel.messages[int(theirs["id"])] = theirs
    await live.fight(channel)
    await until(lambda: live.discord.served("DELETE * 204"))
    assert [message for message in channel.messages.values() if message["type"] == 6] == [theirs]


@pytest.mark.parametrize(
    ("voice", "code", "words"), [(True, 50019, "has no pins"), (False, 30003, "all the pins")]
)
async def test_a_pin_that_is_impossible_is_explained_once(live, voice, code, words):
    refused = live.discord.fail("PUT */pins/*", lambda _: error(400, code))
    channel = await live.fight(live.channel(voice=voice))
    await live.hurt(channel)
    await live.tracker_shows(channel, "Physical 1")
    await live.bot.stop()
    assert (live.told(words), refused.hits) == (1, 1)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("damage", {"target": "Razor", "amount": "1"}, "the command was done"),
        ("status", {"who": "Razor"}, "Nothing was done"),
        ("character edit", {"name": "Razor"}, "Nothing was done"),
    ],
)
async def test_a_refused_answer_is_followed_by_a_plain_one(live, name, options, words):
    channel = await live.fight()
    live.discord.fail("POST /interactions/*", lambda _: error(400, 50035), times=1)
    answer = await live.say(channel, name, **options)
    assert words in answer.private
    assert answer.messages[0]["embeds"] == []


async def test_a_right_that_is_missing_from_the_start_is_named_once(live):
    unpinned = await live.fight(live.channel(permissions=without("pin_messages")))
    silent = await live.fight(live.channel(permissions=without("send_messages")))
    for channel in (unpinned, silent) * 2:
        assert "Razor" in (await live.hurt(channel)).public
    await live.tracker_shows(unpinned, "Physical 2")
    await live.bot.stop()
    assert (live.told("Pin Messages"), live.told("Send Messages")) == (1, 1)
    assert live.discord.served("* 403") <= 1


async def test_a_right_that_is_lost_in_mid_fight_is_named_once(live):
    channel = await live.fight()
    channel.permissions = without("view_channel")
    for _ in range(3):
        assert "Razor" in (await live.hurt(channel)).public
    channel.permissions = without()
    await live.hurt(channel)
    await live.tracker_shows(channel, "Physical 4")
    await live.bot.stop()
    assert (live.told("View Channel"), live.discord.served("* 403")) == (1, 0)


async def test_a_403_that_was_not_foreseen_is_named_once_and_not_repeated(live):
    channel = await live.fight()
    forbidden = live.discord.fail("* /channels/*", lambda _: error(403, 50001))
    await live.hurt(channel)
    await until(lambda: "is behind" in live.bot.output)
    for _ in range(3):
        assert "Razor" in (await live.hurt(channel)).public
    forbidden.lift()
    await live.say(channel, "init show")
    await live.tracker_shows(channel, "Physical 4")
    await live.bot.stop()
    assert (live.told("cannot be posted"), forbidden.hits) == (1, 1)


async def test_an_edit_that_landed_though_it_seemed_to_fail_is_not_left_standing(live):
    channel = await live.fight()
    [tracker], held = channel.pinned, live.discord.hold("PATCH *")
    before = text_of(tracker)

    def lands_and_fails(_):
        tracker["embeds"] = [{"title": "Physical 1"}]
        return error(503)

    await live.hurt(channel)
    await until(lambda: held.hits)
    await live.say(channel, "undo")
    failed = live.discord.fail("PATCH *", lands_and_fails, times=1)
    held.lift()
    await until(lambda: failed.hits and text_of(channel.pinned[0]) == before)
