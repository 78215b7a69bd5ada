import discord
import pytest

from bot.publisher import Publisher
from tests.commands.conftest import DUEL


def only_tracker(server):
    [tracker] = server.trackers()
    return tracker


async def test_the_tracker_is_pinned_and_stays_current(duel):
    await duel("gm: /damage target:Tank amount:3\ngm: /damage target:Razor amount:1\nann: /pass")
    await duel("dice: 5 5 5 5\ngm: /attack target:Razor mods:-9")
    [pinned] = duel.channel.pinned_messages()
    embed = pinned.embeds[0]
    assert pinned.id == only_tracker(duel).id
    for words in (
        "Combat Turn 1, phase 1",
        "▶️ ` 4` **Tank** 🟧 hurt",
        "Waiting for Razor",
        "` 9` Razor",
    ):
        assert words in embed.description
    assert [field.name for field in embed.fields] == ["Razor"]
    assert "🟥⬜⬜⬜⬜ ⬜⬜⬜⬜⬜ Physical 1" in embed.fields[0].value


async def test_a_buried_tracker_comes_to_the_bottom(duel):
    old = only_tracker(duel)
    await duel("ann: /init show")
    new = only_tracker(duel)
    assert new.id > old.id
    assert [message.id for message in duel.channel.pinned_messages()] == [new.id]


async def test_a_deleted_tracker_comes_back(duel):
    await only_tracker(duel).delete()
    await duel("ann: /pass")
    assert only_tracker(duel).pinned


async def test_a_tracker_too_old_to_edit_is_replaced(duel):
    old = only_tracker(duel)
    duel.env.inject_error("PATCH", "/channels/*/messages/*", status=429, code=30046)
    await duel("ann: /pass")
    assert only_tracker(duel).id != old.id
    assert "**Tank**" in only_tracker(duel).embeds[0].description


async def test_a_secret_step_does_not_touch_the_tracker(duel):
    assert (await duel("gm: /init add name:Guard hidden:true")).public == ""


async def test_undoing_the_end_pins_the_tracker_again(duel):
    await duel("gm: /init end")
    assert (only_tracker(duel).pinned, only_tracker(duel).components) == (False, [])
    await duel("gm: /undo")
    assert only_tracker(duel).pinned


async def test_start_up_refreshes_a_tracker_that_is_behind(duel, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Publisher, "refresh", lambda *_, **__: None)
        await duel("ann: /pass")
    assert "**Razor**" in only_tracker(duel).embeds[0].description
    await duel.restart()
    assert "**Tank**" in only_tracker(duel).embeds[0].description


async def test_a_burst_is_merged_into_one_edit(duel):
    bot, start = duel.simulator.bot, len(duel.env.http_requests)
    bot.publisher = Publisher(bot, bot.engine.trackers, delay=600)
    await duel("gm: /damage target:Razor amount:1\n" * 3)
    await duel.env.advance_time(601)
    assert [request.method for request in duel.env.http_requests[start:]].count("PATCH") == 1
    assert "Physical 3" in only_tracker(duel).embeds[0].fields[0].value


async def test_an_edit_that_fails_in_passing_is_tried_again(duel):
    duel.env.inject_error("PATCH", "/channels/*/messages/*", status=503, times=2)
    await duel("ann: /pass")
    assert "**Tank**" in only_tracker(duel).embeds[0].description


async def test_a_refusal_that_was_not_foreseen_is_named_and_not_repeated(server):
    server.env.inject_error("POST", "/channels/*/messages", status=403, code=50001, times=None)
    assert "cannot be posted" in (await server("gm: /init start system:sr2")).private
    await server("ann: /init join\nbob: /init join")
    assert sum(request.path.startswith("/channels") for request in server.env.http_requests) == 1


def deny(server, **permissions):
    overwrites = {server.simulator.bot.user: discord.PermissionOverwrite(**permissions)}
    channel = server.guild.create_text_channel("strict", overwrites=overwrites)
    server.channel = server.simulator.channel = channel


@pytest.fixture
async def plain_bot(server):
    """A bot without the administrator's role that simcord gives it."""
    for role in server.env.backend.guilds[server.guild.id].roles.values():
        if discord.Permissions(role.permissions).administrator:
            role.permissions = (
                discord.Permissions.text().value | discord.Permissions(view_channel=True).value
            )
    return server


async def test_without_the_right_to_pin_play_goes_on_and_it_is_named_once(plain_bot):
    deny(plain_bot, pin_messages=False, manage_messages=False)
    results = [await plain_bot(line) for line in DUEL.strip().splitlines()]
    assert sum("Pin Messages" in result.private for result in results if result) == 1
    assert "**Razor**" in only_tracker(plain_bot).embeds[0].description
    assert sum("/pins/" in request.path for request in plain_bot.env.http_requests) == 1


async def test_without_the_right_to_post_play_goes_on(plain_bot):
    deny(plain_bot, send_messages=False)
    await plain_bot(DUEL)
    start = len(plain_bot.env.http_requests)
    await plain_bot("ann: /pass")
    assert not any(r.path.startswith("/channels") for r in plain_bot.env.http_requests[start:])
    shown = await plain_bot("ann: /init show")
    assert "Send Messages" in shown.private
    assert "**Tank**" in shown.private
    seen = plain_bot.channel.history(viewer=plain_bot.member("ann"))
    assert "Tank joins" in [embed.title for message in seen for embed in message.embeds]
