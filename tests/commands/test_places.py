"""A member reads in the log only what they could see where it happened."""

import discord
import pytest

SECRETS = ("Ambush", "Zorblax", "heron")
PLOT = """
gm: /init start system:sr2 name:Ambush
gm: /init add name:Zorblax stats:Guard
gm: /damage target:Zorblax amount:3
gm: /log note text:heron
"""


async def found_by(server, who):
    """The secrets that a member can find, in every way of reading the log."""
    lines = ["show", "recap", "show fight:1", "recap fight:1", "search text:her"]
    text = "".join([(await server(f"{who}: /log {line}")).private for line in lines])
    member, here = server.member(who), server.simulator.here
    text += str(await member.autocomplete(here, "log recap", "fight", ""))
    await server(f"{who}: /log export format:markdown")
    *_, file = (a for message in here.history(viewer=member) for a in message.attachments)
    export = (await file.read()).decode()
    assert [word in export for word in SECRETS] == [word in text for word in SECRETS]
    return tuple(word for word in SECRETS if word in text)


@pytest.fixture
async def campaign(server):
    await server("gm: /campaign create name:Seattle system:sr2")
    return server


async def test_a_private_thread_is_for_its_members(campaign):
    await campaign(f"thread: Alley gm ann\n{PLOT}")
    await campaign("thread:")
    found = [await found_by(campaign, who) for who in ("gm", "ann", "bob")]
    assert found == [SECRETS, SECRETS, ()]
    await campaign("gm: /init start system:sr2 name:Docks")
    assert "Recap: Docks" in (await campaign("bob: /log recap fight:1")).private


async def test_whoever_is_put_out_of_a_thread_loses_it(campaign):
    await campaign(f"thread: Alley gm ann\nann: /roll what:3\n{PLOT}")
    campaign.env.backend.remove_thread_member(campaign.simulator.here.id, campaign.member("ann").id)
    await campaign("thread:")
    assert await found_by(campaign, "ann") == ()


async def test_a_deleted_thread_is_for_those_who_played_there(campaign):
    await campaign(f"thread: Alley gm ann bob\nann: /roll what:3\n{PLOT}\ngm: /init end")
    await campaign.simulator.bot.get_channel(campaign.simulator.here.id).delete()
    await campaign("thread:")
    assert [await found_by(campaign, who) for who in ("ann", "bob")] == [SECRETS, ()]


@pytest.mark.parametrize("open_to_all", [False, True])
async def test_a_second_channel_is_for_those_who_can_read_it(campaign, open_to_all):
    rights = {
        campaign.guild.default_role: discord.PermissionOverwrite(view_channel=open_to_all),
        campaign.member("gm"): discord.PermissionOverwrite(view_channel=True),
    }
    campaign.simulator.channel = campaign.guild.create_text_channel("prep", overwrites=rights)
    await campaign(f"gm: /campaign use name:Seattle\n{PLOT}")
    campaign.simulator.channel = campaign.channel
    assert await found_by(campaign, "ann") == (SECRETS if open_to_all else ())


async def test_a_public_thread_is_for_the_whole_channel(campaign):
    parent = campaign.simulator.bot.get_channel(campaign.channel.id)
    await parent.create_thread(name="open", type=discord.ChannelType.public_thread)
    campaign.simulator.channel = campaign.channel.threads[0]
    await campaign(PLOT)
    campaign.simulator.channel = campaign.channel
    assert await found_by(campaign, "bob") == SECRETS


async def test_ending_a_private_fight_from_the_channel_tells_only_the_gm(campaign):
    await campaign(f"thread: Alley gm ann\n{PLOT}\nann: /init join")
    await campaign("thread:")
    assert "Zorblax" in (await campaign("gm: /init end of:ann")).private
    seen = campaign.channel.history(viewer=campaign.member("bob"))
    assert not [m for m in seen for embed in m.embeds if "Ambush" in embed.title]
    assert await found_by(campaign, "bob") == ()


async def test_a_founder_gets_nothing_private_from_before_the_campaign(server):
    await server("ann: /log note text:Ambush private:true\nann: /log note text:hello")
    await server("thread: Alley ann\nann: /log note text:heron")
    await server("thread:\ngm: /campaign create name:Seattle\ngm: /campaign export")
    history = server.channel.history(viewer=server.member("gm"))
    copy = b"".join([await file.read() for message in history for file in message.attachments])
    assert [word in copy for word in (b"hello", b"Ambush", b"heron")] == [True, False, False]
    assert [await found_by(server, who) for who in ("gm", "ann")] == [(), ("Ambush", "heron")]
