import asyncio
import logging

import aiohttp
import discord
import pytest
from discord.webhook.async_ import async_context

from bot.play.browser import set_up_sample
from bot.play.simulator import Crash
from engine.fight import steps
from engine.services.encounter import lifecycle

HIT = "dice: 5 5 5 5\ngm: /attack as:Tank target:Razor mods:-3"


async def test_a_whole_gunfight(duel):
    await duel("dice: 5 5 4 2 2 1  2 2 3 3 4\nann: /attack target:Tank")
    await duel("ann: click Pass\ndice: 6 2 2 2 4\ngm: /attack target:Razor")
    soaked = await duel("dice: 2 2 2 2 2\nann: click Soak + 2 pool")
    assert "Razor resists Tank's 9S: Serious wound" in soaked.public
    await duel("gm: click Pass\ndice: 6 6 6 6 1 1 5 5 5 5  1 1 2 2 2\nann: /attack target:Tank")
    fighters = (await duel.state())["fighters"]
    assert [(f["damage"]["physical"], f["status"]) for f in fighters.values()] == [
        (6, "up"),
        (16, "dead"),
    ]
    assert "Tank: dead" in (await duel("gm: /init end")).public
    assert (await duel.state(), duel.channel.pinned_messages()) == (None, [])


async def test_the_next_player_is_pinged_and_nobody_else_can_be(duel):
    await duel('gm: /init add name:"@everyone <@1>" stats:"reaction 1"\ngm: /pass to:Razor')
    sent = next(r.json["data"] for r in reversed(duel.env.http_requests) if "callback" in r.path)
    ann = duel.member("ann")
    assert sent["content"] == f"{ann.mention} Razor is up"
    assert sent["allowed_mentions"] == {"parse": [], "users": [ann.id]}


async def test_the_gm_is_pinged_when_a_player_passes_to_an_npc(duel):
    assert duel.member("gm").mention in (await duel("ann: /pass")).public


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ann: /attack target:Nobody", "no fighter"),
        ("gm: /damage target:Tank amount:9X", "9X"),
        ("ann: /attack target:Tank pool:50", "Combat Pool"),
        ("bob: /pass", "not your turn"),
        ("bob: click Pass", "not your turn"),
        ("ann: /init end", "Only a GM"),
        ("ann: click Details", "no button"),
        (f"ann: /roll what:{'9' * 5000}", "at most 4000"),
    ],
    ids=lambda value: value[:30],
)
async def test_bad_input_is_refused_privately(duel, line, words):
    before = await duel.state()
    result = await duel(line)
    assert (result.ok, result.public, await duel.state()) == (False, "", before)
    assert words in result.private


async def test_a_secret_command_is_answered_privately_and_announced_apart(duel):
    answer = await duel.member("gm").slash(duel.channel, "init add", name="Ogre", stats="body 17")
    assert (answer.ephemeral, answer.followups) == (True, [])
    announced = duel.channel.history(viewer=duel.member("ann"))[-1]
    assert (announced.embeds[0].title, announced.interaction_metadata) == ("Ogre joins", None)


async def test_buttons_survive_a_restart(duel):
    await duel(HIT)
    await duel.restart()
    assert (await duel("ann: click Soak")).ok
    await duel.restart()
    await duel("gm: /heal target:Razor\nann: click Pass")
    state = await duel.state()
    assert (state["waiting"], state["current"]) == ([], "Tank")


@pytest.mark.parametrize("label", ["Pass", "Soak"])
async def test_a_second_press_has_no_effect(duel, label):
    await duel(HIT)
    message = duel.channel.history()[-2 if label == "Pass" else -1]
    assert (await duel.press("ann", message, label)).ok
    state = await duel.state()
    again = await duel.press("gm", message, label)
    assert (again.ok, again.public, await duel.state()) == (False, "", state)
    assert "already" in again.private


@pytest.mark.parametrize("label", ["Pass", "Soak"])
async def test_a_button_after_the_fight_gets_a_private_note(duel, label):
    result = await duel(f"{HIT}\ngm: /init end\nann: click {label}")
    assert (result.ok, result.public) == (False, "")
    assert "fight is over" in result.private


async def test_two_victims_get_a_soak_all_button_each(duel):
    await duel("bob: /init join\ngm: /init add name:Cop count:2 group:true")
    await duel(f'dice: {"5 " * 12}\ngm: /attack as:Cop target:"Razor, bob" times:2')
    assert (await duel.state())["waiting"] == ["Razor", "Razor", "bob", "bob"]
    for who, message in zip(("ann", "bob"), duel.channel.history()[-2:], strict=True):
        assert (await duel.press(who, message, "Soak all")).ok
    assert (await duel.state())["waiting"] == []


async def test_a_channel_its_thread_and_a_forum_post_are_three_fights(duel):
    bot, forum = duel.simulator.bot, duel.guild.create_forum_channel("forum")
    await duel.env.settle()
    await bot.get_channel(duel.channel.id).create_thread(
        name="t", type=discord.ChannelType.public_thread
    )
    await bot.get_channel(forum.id).create_thread(name="post", content="Here we fight.")
    places = {"Cop": duel.channel.threads[0], "Ganger": forum.threads[0]}
    gm = duel.member("gm")
    for npc, place in places.items():
        assert (await duel.watch(gm.slash(place, "init start", system="sr2"))).ok
        assert (await duel.watch(gm.slash(place, "init add", name=npc))).ok
    for npc, place in places.items():
        assert list((await duel.state(place))["fighters"]) == [npc]
        assert len(duel.trackers(place)) == 1
    assert list((await duel.state())["fighters"]) == ["Razor", "Tank"]


async def test_a_gm_appoints_a_gm(duel):
    assert (await duel("gm: /campaign gm user:bob\nbob: /init add name:Guard")).ok


async def test_the_rules_are_listed_with_their_values(duel):
    result = await duel("gm: /campaign rules rule:pool_refresh value:action\nann: /campaign rules")
    assert r"`pool_refresh` turn / **\[action\]** · set by a GM" in result.private


async def test_the_log_pages_back(duel):
    assert (
        "The fight begins"
        not in (await duel("ann: /roll what:1\n" * 15 + "ann: /log show")).private
    )
    assert "The fight begins" in (await duel("ann: click Older")).private


@pytest.mark.parametrize(
    ("who", "words"),
    [("ann", "Up now: Razor"), ("bob", "Press Join"), ("gm", "As GM")],
)
async def test_help_fits_the_role(duel, who, words):
    assert words in (await duel(f"{who}: /help")).private


@pytest.mark.parametrize(
    ("who", "command", "option", "typed", "filled", "values"),
    [
        ("ann", "init start", "system", "book", {}, ["sr2-book"]),
        ("ann", "init join", "character", "raz", {}, ["Razor"]),
        ("gm", "init add", "name", "gang", {}, ["Ganger", "Gang Boss"]),
        ("ann", "init add", "name", "", {}, []),
        ("ann", "attack", "target", "", {}, ["Tank"]),
        ("ann", "attack", "weapon", "", {}, ["Ares Predator", "Unarmed"]),
        ("gm", "attack", "mode", "", {"as": "Tank"}, ["BF"]),
        ("ann", "attack", "mode", "", {"as": "Tank"}, []),
        ("ann", "attack", "pool", "", {}, ["1", "2", "3", "4"]),
        ("ann", "attack", "mods", "cover, blin", {}, ["cover, blind fire"]),
        ("ann", "attack", "as", "", {}, ["Razor"]),
        ("ann", "action", "name", "relo", {}, ["reload"]),
        ("ann", "action", "target", "", {"name": "reload"}, ["Ares Predator"]),
        ("gm", "pass", "to", "", {}, ["phase", "turn", "Razor", "Tank"]),
        ("gm", "init set", "field", "aw", {"who": "Tank"}, ["away"]),
        ("gm", "campaign rules", "value", "", {"rule": "npc_s"}, ["auto", "ask", "default"]),
    ],
)
async def test_autocomplete(duel, who, command, option, typed, filled, values):
    offered = await duel.member(who).autocomplete(duel.channel, command, option, typed, **filled)
    assert [choice["value"] for choice in offered] == values
    assert duel.simulator.errors.logged == []


async def test_autocomplete_keeps_to_25_choices_of_100_characters(duel):
    await duel(f"gm: /init add name:{'x' * 80} stats:Guard count:40")
    offered = await duel.member("ann").autocomplete(duel.channel, "attack", "target", "")
    assert len(offered) == 25
    assert max(len(choice["name"]) for choice in offered) <= 100


@pytest.mark.parametrize("line", ["ann: /pass", "ann: click Pass"])
async def test_an_unexpected_error_is_answered_with_a_reference(duel, monkeypatch, caplog, line):
    monkeypatch.setattr(steps, "STEPS", dict.fromkeys(steps.STEPS))
    with pytest.raises(Crash):
        await duel(line)
    [error] = [record for record in caplog.records if record.levelno == logging.ERROR]
    answer = duel.channel.history(viewer=duel.member("ann"))[-1]
    assert answer.flags.ephemeral
    assert error.args[0] in answer.content


async def test_a_reply_that_discord_drops_is_posted_to_the_channel(duel):
    duel.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await duel.member("ann").slash(duel.channel, "pass")
    assert duel.channel.last_message.embeds[0].title == "Tank is up"


async def test_a_reply_lost_to_the_network_is_posted_to_the_channel(duel, monkeypatch):
    async def disconnected(*_, **__):
        raise aiohttp.ServerDisconnectedError

    monkeypatch.setattr(type(async_context.get()), "create_interaction_response", disconnected)
    await duel.member("ann").slash(duel.channel, "pass")
    assert duel.channel.last_message.embeds[0].title == "Tank is up"


async def test_shutdown_finishes_what_is_under_way(duel, monkeypatch):
    bot, take_step, closing = duel.simulator.bot, lifecycle.take_step, []

    async def interrupted(*args):
        closing.append(asyncio.create_task(bot.close()))
        await asyncio.sleep(0)
        return await take_step(*args)

    async def disconnect(_):
        closing.append(duel.trackers()[0].embeds[0].description)

    monkeypatch.setattr(lifecycle, "take_step", interrupted)
    monkeypatch.setattr(discord.ext.commands.Bot, "close", disconnect)
    assert "Tank is up" in (await duel("ann: /pass")).public
    await closing[0]
    assert "**Tank**" in closing[1]
    assert "restarting" in (await duel("gm: /pass")).private


async def test_the_sample_fight_is_ready_to_play(server):
    await set_up_sample(server.simulator)
    assert (await server.state())["current"] == "Razor"
    assert list(server.simulator.members) == ["you", "gm"]


async def test_menus_work_across_a_restart_and_once(server):
    await server("""
        gm: /init start system:genesys
        ann: /init join character:Kara stats:"agility 2, weapon Heavy pistol"
        gm: /init add name:Thug stats:rival
        dice: 4 4   1 1
        gm: /init roll
        dice: 4 8 5 1
        ann: /attack target:Thug mods:aim
    """)
    card = server.channel.history()[-1]
    await server.restart()
    server.simulator.dice.queue.append(23)
    results = [await server.watch(server.member("ann").select(card, ["critical"])) for _ in "12"]
    assert [result.ok for result in results] == [True, False]
    assert (await server.state())["fighters"]["Thug"]["criticals"] == ["Rattled"]


async def test_orders_are_given_privately_and_a_form_outlives_a_restart(server):
    result = await server("""
        gm: /init start system:mutant
        ann: /init join character:Kara stats:Operative
        gm: /init add name:Guard count:2
        dice: 1 9 8
        gm: /init roll
        gm: /declare orders:"attack Kara"
    """)
    assert ("attack Kara" in result.private, "attack" in result.public) == (True, False)
    ann = server.member("ann")
    shown = await ann.slash(server.channel, "declare")
    await server.restart()
    menu = shown.modal["components"][0]["component"]
    values = {option["label"]: option["value"] for option in menu["options"]}
    picks = {
        "targets": [values["Guard 2"], values["At long range"]],
        "first": ["aim"],
        "second": ["attack|burst|Assault rifle"],
        "third": ["special"],
        "words": "kick the door",
    }
    result = await server.watch(ann.submit_modal(shown, picks))
    assert "attack Guard 2 (Assault rifle, burst, long range)" in result.private
    assert "kick the door" in result.private
    assert "burst" not in result.public
    assert "Combat report" in (await server("gm: click Pass")).public


async def test_a_ping_says_what_it_is_for(duel):
    [ping] = [message for message in duel.channel.history() if message.content]
    assert ping.content == f"<@{duel.member('ann').id}> Razor is up"


async def test_a_refused_pick_is_cleared_by_an_edit(duel):
    start = len(duel.env.http_requests)
    refused = await duel("bob: pick Aim")
    assert (refused.ok, refused.public, "⚠️" in refused.private) == (False, "", True)
    assert "Razor is up" not in refused.private
    assert duel.env.http_requests[start].json["type"] == 7
    assert (await duel("ann: pick Aim")).ok


async def test_the_panel_of_a_group_of_one_is_shown(server):
    lines = "gm: /init start system:genesys\ngm: /init add name:Thug count:3 group:true"
    await server(f"{lines}\ngm: /init roll\nann: /init join")
    assert "attacks ann" in (await server("gm: /attack")).private
