"""How many interactions the common tasks take. A pass is not counted."""

import pytest

from bot.play import script

SQUAD = """
gm: /init start system:{system}
ann: /init join character:Razor stats:"Street Samurai"
bob: /init join character:Tank stats:"Troll Bruiser"
gm: /init add name:Guard count:6 group:true
gm: /init roll
"""


async def within(server, most, lines):
    parsed = [line for line in map(script.parse, lines.splitlines()) if line]
    assert sum(not isinstance(line, script.Faces) for line in parsed) <= most
    result = await server(lines)
    assert result.ok, result.private
    return result


async def test_from_the_invite_to_the_first_shot(server):
    lines = """
        gm: /init start system:sr2
        ann: click Join
        gm: /init add name:Guard
        dice: 6 6 1
        gm: click Roll initiative
        ann: click Attack Guard
    """
    assert "ann shoots Guard" in (await within(server, 5, lines)).public


async def test_the_same_attack_as_last_time(duel):
    await duel("dice: 2 2 2 2 2 2\nann: /attack target:Tank range:long\nann: /pass\ngm: /pass")
    result = await within(duel, 1, "ann: click Attack again")
    assert all(words in result.public for words in ("Razor shoots Tank", "long 6"))


async def test_a_samurais_two_bursts_at_one_guard(server):
    await server(SQUAD.format(system="sr2") + "gm: /pass to:Razor")
    lines = 'dice: 1 1 1 1 2  6 1 1 1 1 6\nann: /attack target:"Guard 1" weapon:Uzi times:2'
    await within(server, 1, lines)
    state = await server.state()
    assert (state["fighters"]["Razor"]["ammo"]["Uzi III"], state["waiting"]) == (24 - 6, [])
    assert state["fighters"]["Guard 1"]["damage"]["physical"] > 0


@pytest.mark.parametrize(
    "answers",
    [
        "ann: click Soak all\nbob: click Soak all",
        "bob: click Soak all\nann: click Soak all",
        "gm: click Resolve all",
    ],
)
async def test_six_guards_shoot_twice_each_at_two_players(server, answers):
    await server(SQUAD.format(system="sr2") + "gm: /pass to:Guard")
    lines = f'dice: {"5 1 1 " * 12}\ngm: /attack as:Guard target:"Razor, Tank" times:2\n{answers}'
    await within(server, 3, lines)
    state = await server.state()
    fired = [10 - f["ammo"].get("Browning Max-Power", 10) for f in state["fighters"].values()]
    assert (sum(fired), state["waiting"]) == (12, [])


async def test_an_sr4_shot_at_a_player(server):
    await server(SQUAD.format(system="sr4"))
    lines = f'dice: {"6 " * 7} {"2 " * 40}\ngm: /attack as:"Guard 1" target:Razor\nann: click Soak'
    await within(server, 2, lines)
    state = await server.state()
    assert (state["waiting"], state["fighters"]["Razor"]["status"]) == ([], "out")


async def test_an_sr4_squad_makes_one_card(server):
    await server(
        SQUAD.format(system="sr4") + f"dice: {'2 ' * 42}\ngm: /attack as:Guard target:Razor"
    )
    [card] = server.channel.history()[-1].embeds
    assert card.description.count("attacks Razor") == 6


async def test_a_wrong_modifier_is_corrected_with_a_button_and_its_form(duel):
    await duel("dice: 5 5 1 1 1 1\nann: /attack target:Tank mods:cover")
    gm = duel.member("gm")
    await gm.click(duel.channel.history()[-1], label="More…")
    form = await gm.click(duel.channel.history(viewer=gm)[-1], label="Fix")
    await duel("dice: 1 1 1 1 1")
    result = await duel.watch(gm.submit_modal(form, {"other": "+1"}))
    assert "**5 5** 1 1 1 1 → 2 successes" in result.public
    assert (await duel.state())["fighters"]["Tank"]["damage"]["physical"] == 6


async def test_orders_for_four_opponents_and_the_report(server):
    await server(
        "gm: /init start system:mutant\nann: click Join\n"
        "gm: /init add name:Guard count:4\ngm: /init roll"
    )
    lines = 'gm: /declare orders:"attack ann, move"\ngm: /pass'
    assert (await within(server, 2, lines)).public.count("Attack ann") >= 1
    fighters = (await server.state())["fighters"]
    assert (await server.state())["round"] == 2
    assert any(fighters[f"Guard {n}"]["ammo"]["Heavy pistol"] == 7 for n in range(1, 5))


async def test_a_panel_is_redrawn_in_place_and_goes_away_when_it_fires(duel):
    ann = duel.member("ann")

    def panels():
        seen = duel.channel.history(viewer=ann)
        return [m for m in seen if m.embeds and m.embeds[0].title == "Razor attacks Tank"]

    assert (await duel("ann: /attack")).public == ""
    [shown] = panels()
    ranges = shown.components[1].children[0]
    await duel.watch(ann.select(shown, ["range=long"], custom_id=ranges.custom_id))
    [shown] = panels()
    assert "TN 6" in shown.embeds[0].description
    await duel.restart()
    assert "TN 6 = long 6" in (await duel("ann: click Fire")).public
    assert panels() == []


@pytest.mark.parametrize(
    ("options", "words"),
    [("what:5 tn:6", "60%"), ("what:5 range:long", "`range`"), ("target:Tank tn:4", "`tn`")],
)
async def test_odds_are_private(duel, options, words):
    result = await duel(f"ann: /odds {options}")
    assert (result.public, words in result.private) == ("", True)
