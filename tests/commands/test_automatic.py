"""Automatic fights, forecasts and the sample, through the cogs."""

import re

import pytest

from bot.play import sample
from engine.systems import GAMES

EVEN_DUEL = """
gm: /init start system:sr2
gm: /init add name:Pal side:ally stats:"{sheet}, firearms 1"
gm: /init add name:Foe stats:"{sheet}, firearms 2"
gm: /init set who:Pal field:"kept initiative" value:9
gm: /init set who:Foe field:"kept initiative" value:5
""".format(sheet="body 1, combat pool 0, weapon Cannon (20D, SS, heavy pistol, ammo 999)")


async def test_a_forecast_agrees_with_whole_fights(server):
    """Pal hits half of the time and Foe three times in four, so Pal wins four duels in seven."""
    await server(EVEN_DUEL)
    shown = (await server("gm: /forecast fights:1000")).private
    assert abs(int(re.search(r"([0-9]+)%` \**The players win", shown)[1]) - 400 / 7) < 6
    await server("gm: /campaign rules rule:npc_turns value:auto")
    won = 0
    for _ in range(60):
        ending = (await server("gm: /init roll")).public
        assert ("players win" in ending) != ("players lose" in ending)
        won += "players win" in ending
        await server("gm: /undo")
    assert abs(won - 60 * 4 / 7) < 13


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
async def test_a_newcomer_finishes_the_sample_in_their_own_seat(server, game):
    host = sample.Host(server.simulator)
    await sample.set_up(server.simulator, game.key)
    for _ in range(300):
        await host.look()
        if (state := await server.state()) is None:
            break
        await server("You: /soak" if state["waiting"] else "You: /auto")
    titles = [embed.title for message in server.channel.history() for embed in message.embeds]
    assert re.match("🏆 You won|☠️ You lost", titles[-1])
    assert any("Recap" in title for title in titles)
    await server.member("You").click(server.channel.history()[-1], label="Play again")
    assert await host.look()
    assert (await server.state())["round"] == 1


async def test_the_sample_plays_a_round_in_which_the_player_leaves_an_action_unused(server):
    host = sample.Host(server.simulator)
    await sample.set_up(server.simulator, "mutant")
    assert server.channel.history()[-1].embeds[0].title.startswith("👋 You are McBride")
    assert not await host.look()
    await server('You: /attack target:"Guard 1" times:2')
    assert (await host.look(), await host.look()) == (True, False)
    await server.member("You").click(server.channel.history()[-1], label="Play the round")
    assert await host.look()
    state = await server.state()
    assert (state["round"], state["fighters"]["McBride"]["ammo"]["Assault rifle"]) == (2, 28)


async def test_the_sample_writes_commands_out_since_the_browser_draws_no_mentions(server):
    await sample.set_up(server.simulator, "sr2")
    assert "`/attack`" in (await server("You: /help")).private
