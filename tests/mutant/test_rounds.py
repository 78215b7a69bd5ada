import pytest

from engine.render.messages import messages
from engine.systems.mutant import weapon_text
from engine.systems.mutant.sheet_text import STOCK, read
from tests.discord_limits import check_message
from tests.more import reach
from tests.mutant.conftest import RIFLE


def orders_of(t, who="ann", name=None):
    shown = t.ask(who, "status", name).private
    return shown.split("Orders: ")[1].split("\n")[0] if "Orders: " in shown else None


def test_the_tied_roll_off_until_they_are_apart(t):
    t("gm: /init start system:mutant")
    for name, bonus in (("A", 4), ("B", 6), ("C", 0), ("D", 5)):
        t(f'gm: /init add name:{name} stats:"initiative {bonus}"')
    said = t("gm: /init roll", "10 8 3 9   5 8 5   2 7").public
    assert said.split("\n")[1:5] == ["`14(8)` B", "`14(5)(7)` D", "`14(5)(2)` A", "`3` C"]


def test_initiative_stands_until_the_gm_rolls_it_again(t):
    t.duel().round("move", "")
    t("gm: /init roll", "1 9")
    assert (t.state["round"], t.tracker.index("` 9` Thug") < t.tracker.index("` 1` Kara")) == (
        2,
        True,
    )


def test_when_a_player_is_first_the_opponents_declare_first_and_openly(t):
    said = t.duel().round("move", "")
    assert (said.reply.pings, "opponents declare first" in said.public) == ((), True)
    t("gm: /declare orders:none")
    said = t('gm: /declare orders:"burst Kara"')
    assert (said.reply.pings, "attack Kara (Gun, burst)" in said.public) == ((2,), True)
    assert "burst" in t.tracker


@pytest.mark.stored
def test_otherwise_everyones_orders_are_secret(t):
    t.duel(first="Thug")("bob: /init join", "1")
    seen = t('gm: /declare as:Thug orders:"special: lay a mine"').public
    said = t('ann: /declare orders:"special: pick the lock"')
    assert (said.reply.discreet, "pick the lock" in said.private) == (True, True)
    seen += said.public + t.tracker + t("gm: /undo").public
    t('gm: /declare as:Kara orders:"special: pick the lock"')
    for method, argument in (("status", "Kara"), ("status", "Thug"), ("log", None)):
        seen += t.ask("bob", method, argument).private
    assert ("lock" in seen, "mine" in seen) == (False, False)
    assert orders_of(t) == orders_of(t, "gm", "Kara") == "pick the lock"
    t.refused("bob: /declare as:Kara orders:move", "Only their player")


@pytest.mark.stored
def test_attack_and_action_add_and_declare_replaces(t):
    t.duel()("ann: /action name:aim")
    t("ann: /attack target:Thug mode:burst range:long")
    t('ann: /action name:move target:"to the door"')
    assert orders_of(t) == "aim; attack Thug (Gun, burst, long range); move to the door"
    t("ann: /declare orders:cover")
    assert (orders_of(t), t.taken(), t.of("Kara")["ammo"]) == ("take cover", {}, {"Gun": 30})


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("Shoot thug twice", "attack Thug (Gun); attack Thug (Gun)"),
        ("aim then fire a burst at Th", "aim; attack Thug (Gun, burst)"),
        ("aimed shot on Thug; run 2 m north", "aim; attack Thug (Gun); move 2 north"),
        ("stab Thug with my knife", "attack Thug (Knife)"),
        ("stab Thug, shoot Thug", "attack Thug (Knife); attack Thug (Gun)"),
        ("I move to the door and burst Thug!", "move to the door; attack Thug (Gun, burst)"),
        ("go full auto on Thug", "attack Thug (Gun, full automatic)"),
        ("aim at Thug, fire 1 shot", "aim; attack Thug (Gun)"),
        ("shoot Thug two times and move", "attack Thug (Gun); attack Thug (Gun); move"),
        ("special: open it, slowly", "open it, slowly"),
        ("punch Thug", "attack Thug (Unarmed)"),
        ("rapid volley of 4 at Thug", "attack Thug (Gun, volley of 4)"),
        ("volley Thug 3 shots at 25 m", "attack Thug (Gun, volley of 3, medium range)"),
        ("focus on Thug", "focused attack on Thug (Knife)"),
        ("Full-auto Thug, reload", "attack Thug (Gun, full automatic); reload the Gun"),
    ],
)
@pytest.mark.stored
def test_orders_as_people_type_them(t, typed, understood):
    t.duel(f"{RIFLE}, weapon Knife")(f'ann: /declare orders:"{typed}"')
    assert orders_of(t) == understood


@pytest.mark.parametrize(
    ("orders", "words"),
    [
        ("move, move, controlled attack Thug", "4 actions, and Kara has 3"),
        ("spray Thug, spray Thug", "20 rounds, and the Gun would have 10"),
        ("take cover, move", "all actions"),
        ("aim, move", "must be the attack"),
        ("move, move, aim", "4 actions"),
        ("aim, spray Thug", "cannot be aimed"),
        ("volley 6 Thug", "2 to 5"),
        ("focus Thug", "close combat"),
        ("reload", "needs no reloading"),
        ("attack Nobody", "no fighter"),
        ("attack", "Say whom"),
        ("cover Thug", "is no order"),
        ("take cover and shoot Thug", "all actions"),
        ("dance", "special:"),
    ],
)
@pytest.mark.stored
def test_bad_orders_are_refused_and_the_earlier_ones_stand(t, orders, words):
    t.duel()("ann: /declare orders:move")
    t.refused(f'ann: /declare orders:"{orders}"', words)
    assert orders_of(t) == "move"


def test_a_reload_between_them_allows_two_sprays(t):
    t.duel().round("spray Thug, reload, spray Thug", "19 19")
    assert t.of("Kara")["ammo"] == {"Gun": 10}


@pytest.mark.stored
def test_same_repeats_the_last_round(t):
    t.duel().refused("ann: /declare orders:same", "no earlier")
    t.round("burst Thug, move", "19")
    t("ann: /declare orders:same")
    assert orders_of(t) == "attack Thug (Gun, burst); move"


def test_the_gm_goes_past_the_limit_by_adding_to_a_full_list(t):
    t.duel().refused('gm: /declare as:Thug orders:"attack Kara x4"', "4 actions")
    t('gm: /declare as:Thug orders:"attack Kara x3"')
    assert "the GM's call" in t("gm: /attack as:Thug target:Kara").private
    t.round("move", "19 19 19 19")


def test_whoever_drops_before_their_turn_loses_their_orders(t):
    t.duel()('gm: /declare as:Thug orders:"attack Kara"')
    said = t.round("attack Thug x2", "2 19 20 3").public
    assert ("not made. The target is down" in said, t.of("Kara")["ammo"]) == (True, {"Gun": 29})
    t.refused("ann: /attack target:Thug", "finish")
    t.round("finish Thug", "2 20 1")
    assert t.of("Thug")["status"] == "dead"


def test_a_wound_before_their_turn_costs_the_last_order(t):
    t.duel()('gm: /declare as:Thug orders:"attack Kara x3"')
    t.round("attack Thug", "2 19 20 2   19 19")
    assert t.of("Thug")["ammo"] == {"Gun": 28}


@pytest.mark.stored
def test_only_the_gm_resolves_and_one_undo_takes_it_back(t):
    t.duel()('ann: /declare orders:"attack Thug"')
    t.refused("ann: /pass", "Only a GM")
    before = t.state
    t("gm: /pass to:turn", "2 19 15 4")
    t("gm: /undo")
    assert (t.state, orders_of(t)) == (before, "attack Thug (Gun)")


@pytest.mark.stored
def test_the_report_shows_every_die_and_none_of_an_npcs_numbers(t):
    t.duel(thug="guns 77, avoid 1, av chest 83, bp chest 91")
    t('gm: /declare as:Thug orders:"attack Kara"')
    said = t.round("attack Thug", "2 19 15 4 7   20")
    for shown in ("Guns 2 vs 12", "Avoid 19", "location 15", "1d6: 4", "armor 7", "Guns 20"):
        assert shown in said.public
    assert [n for n in ("77", "83", "82", "91") if n in said.public + t.tracker] == []
    assert "AV 83" in t.press("gm", reach(said, "Details")).private


@pytest.mark.stored
def test_the_tracker_shows_who_has_declared_and_nudges_the_rest(t):
    t.duel()("bob: /init join character:Bob stats:Gunner", "3")
    t("ann: /declare orders:move")
    assert ("☑️ ` 9` Kara" in t.tracker, "⏳ ` 4` Bob" in t.tracker) == (True, True)
    assert t.ask("ann", "nudge").reply.pings == (3,)
    assert t("bob: /declare orders:wait").reply.pings == (1,)


@pytest.mark.stored
def test_four_against_four_with_a_restart_between_every_two_orders(t):
    t("gm: /init start system:mutant")
    players = {"gm": "Gm", "ann": "Ann", "bob": "Bob", "cy": "Cy"}
    for player in players:
        t(f"{player}: /init join")
    t("gm: /init add name:Ganger count:4")
    t("gm: /init roll", "8 7 6 5 4 3 2 1")
    for n, (player, name) in enumerate(players.items(), start=1):
        for line in (
            f'{player}: /attack as:{name} target:"Ganger {n}"',
            f'gm: /attack as:"Ganger {n}" target:{name}',
        ):
            t(line)
            t.restart()
    said = t("gm: /pass to:turn", "2 19 1 1 " * 4 + "2 19 1 2 " * 4)
    assert [t.taken(name) for name in t.state["fighters"]] == [{"left leg": 2}] * 4 + [
        {"left leg": 1}
    ] * 4
    assert [card.title.split(" ·")[0] for card in said.reply.public[1:5]] == list(players.values())


@pytest.mark.stored
def test_one_command_orders_a_squad_and_a_long_report_is_told_whole(t):
    t.duel("bp 99")("bob: /init join character:Bob stats:'bp 99'")
    t("gm: /init add name:Commando count:40")
    t('gm: /declare as:Commando orders:"burst Kara and Bob x4"')
    assert [orders_of(t, "gm", f"Commando {n}").split()[1] for n in (1, 2)] == ["Kara", "Bob"]
    said = t("gm: /pass to:turn")
    sent = messages(said.reply.public)
    for message in sent:
        check_message(message)
    assert (len(sent) > 4, said.public.count("▸ Attack")) == (True, 160)


def test_live_play_resolves_each_action_at_once_and_in_order(t):
    t("gm: /init start system:mutant")
    t("gm: /campaign rules rule:resolve value:live")
    t(f'ann: /init join character:Kara stats:"guns 12, {RIFLE}"')
    t("gm: /init add name:Guard")
    t("gm: /init roll", "9 1")
    t("ann: /action name:aim", "")
    t("ann: /attack target:Guard", "12 19 1 2")
    t.refused("ann: /attack target:Guard mods:controlled", "4 actions")
    t("ann: /pass")
    assert (t.taken("Guard"), t.current) == ({"right leg": 2}, "Guard")
    t.refused("ann: /action name:move", "not Kara's turn")
    t("gm: /action name:cover")
    t("gm: /pass")
    assert "cover -5" in t("ann: /attack target:Guard", "8").public


def test_orders_survive_a_change_to_live_play(t):
    t.duel()('ann: /declare orders:"attack Thug"')
    t("gm: /campaign rules rule:resolve value:live")
    t("ann: /pass", "2 19 1 1")
    assert (t.taken(), t.current) == ({"left leg": 1}, "Thug")


def test_a_sheet_and_its_defaults():
    reading = read(
        "initiative 3, actions 3, mst 12, avoid 6, parry 5, handguns 14, av chest 3, "
        "bp left leg 8, weapon Pistol (1d6, handguns, ammo 12)"
    )
    sheet = reading.sheet
    assert (reading.warnings, sheet.av, sheet.movement) == ((), {"chest": 3}, 3)
    assert list(sheet.bp.values()) == [3, 7, 6, 6, 6, 8, 7]
    assert (str(sheet.weapons[0].damage), sheet.weapons[0].ammo) == ("1D6", 12)


@pytest.mark.parametrize("stock", list(STOCK), ids=lambda stock: stock.name)
def test_the_stock_is_understood(stock):
    reading = read(stock.stats)
    assert reading.warnings == ()
    for weapon in reading.sheet.weapons:
        assert read(f"weapon {weapon_text.write(weapon)}").sheet.weapons == (weapon,)


@pytest.mark.stored
def test_orders_that_were_replaced_set_no_defaults(t):
    t.duel()('ann: /declare orders:"spray Thug at long range"')
    t('ann: /declare orders:"shoot Thug"')
    assert orders_of(t) == "attack Thug (Gun)"


@pytest.mark.stored
def test_a_hidden_fighter_shows_in_no_order_tie_or_undo(t):
    t.duel()("gm: /init add name:Sniper stats:'actions 3' hidden:true", "2 5 9")
    t('gm: /declare as:Thug orders:"move next to Sniper"')
    seen = t.tracker + t("gm: /pass").public + t("gm: /undo").public
    assert ("Sniper" in seen, "2(" in seen, "Combat report" in seen.split("undone")[1]) == (
        False,
        False,
        True,
    )


@pytest.mark.stored
def test_the_last_of_a_squad_takes_the_first_target(t):
    t.duel()("bob: /init join character:Bob stats:Gunner")
    t("gm: /init add name:Guard count:2")
    t.hurt("head", 3, '"Guard 1"')
    t('gm: /declare as:Guard orders:"attack Kara and Bob"')
    assert orders_of(t, "gm", "Guard 2") == "attack Kara (Heavy pistol)"
    t('ann: /declare orders:"spray Thug, Guard #2 at long range"')
    assert orders_of(t) == "attack Thug and Guard 2 (Gun, spray, long range)"


@pytest.mark.stored
def test_a_player_cannot_take_a_report_back(t):
    t.duel()("gm: /campaign rules rule:auto_pass value:on")
    assert "Combat report" in t("ann: /declare orders:wait").public
    t.refused("ann: /undo", "only a GM")


@pytest.mark.parametrize(
    ("resolve", "lines", "ending"),
    [
        ("report", [], "ends"),
        ("report", ["gm: /pass", "ann: /declare orders:move"], "ends after 1 round"),
        ("report", ["gm: /pass", "gm: /pass"], "ends after 2 rounds"),
        ("live", ["ann: /action name:move"], "ends after 1 round"),
        ("live", ["ann: /pass", "gm: /pass"], "ends after 1 round"),
        ("live", ["ann: /pass", "gm: /pass", "ann: /pass"], "ends after 2 rounds"),
    ],
)
def test_a_round_that_was_only_opened_is_not_counted(t, resolve, lines, ending):
    t.duel()(f"gm: /campaign rules rule:resolve value:{resolve}")
    for line in lines:
        t(line)
    assert t("gm: /init end").reply.public[0].title.endswith(ending)
