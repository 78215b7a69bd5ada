"""An attack's dice: skill, Avoid or Parry, MST or Automatic, then location, damage and armor."""

import pytest

from engine.core.commands import Attack
from engine.core.errors import RuleError
from engine.services.ui import odds
from engine.systems.mutant.body import location
from tests.more import reach
from tests.mutant.conftest import RIFLE

SWORD = "weapon Sword"


def test_both_location_columns():
    parts = ("left leg", "right leg", "left arm", "right arm", "stomach", "chest", "head")
    for melee, widths in ((True, (3, 3, 3, 3, 3, 3, 2)), (False, (3, 3, 2, 2, 4, 5, 1))):
        table = [part for part, n in zip(parts, widths, strict=True) for _ in range(n)]
        assert [location(roll, melee=melee) for roll in range(1, 21)] == table


@pytest.mark.parametrize(
    ("orders", "needed"),
    [
        ("attack Thug", 12),
        ("attack Thug at medium range", 9),
        ("attack Thug long", 6),
        ("attack Thug extreme", 3),
        ("controlled attack Thug", 12),
        ("controlled attack Thug medium", 11),
        ("controlled attack Thug long", 10),
        ("controlled attack Thug extreme", 9),
        ("charge Thug", 6),
        ("charge Thug medium", 3),
        ("shoot Thug -2", 10),
    ],
)
def test_a_roll_passes_at_or_under_the_modified_skill(t, orders, needed):
    t.duel().round(orders, f"{needed + 1}")
    assert t.taken() == {}
    t.round(orders, f"{needed} 6 15 4")
    assert t.taken() == {"chest": 4}


def test_a_one_always_passes_and_a_twenty_fails_and_both_are_flagged(t):
    assert "natural 20" in t.duel().round("attack Thug +30", "20").public
    assert "natural 1" in t.round("attack Thug -30", "1 6 1 2").public
    assert t.taken() == {"left leg": 2}


@pytest.mark.parametrize(
    ("kara", "thug", "stops"),
    [("", "avoid 5, parry 9", 5), (SWORD, "avoid 5, parry 9", 9), (SWORD, "avoid 8, parry 2", 8)],
)
def test_avoid_against_missiles_and_the_better_in_melee(t, kara, thug, stops):
    t.duel(kara, thug).round("attack Thug", f"2 {stops}")
    t.round("attack Thug", f"2 {stops + 1} 1 3")
    assert t.taken() == {"left leg": 3}


def test_a_blow_adds_the_damage_bonus_and_uses_the_close_column(t):
    t.duel(f"{SWORD}, damage bonus 2").round("attack Thug", "2 19 9 3")
    assert t.taken() == {"left arm": 5}


@pytest.mark.parametrize(("face", "part"), [(8, "stomach"), (17, "head"), (20, "head")])
def test_aiming_adds_to_the_location_roll(t, face, part):
    t.duel().round("aim, attack Thug", f"2 19 {face} 1")
    assert t.taken() == {part: 1}


@pytest.mark.parametrize(("mst", "roll", "taken"), [(10, 3, 6), (11, 5, 2), (11, 1, 1)])
def test_focusing_doubles_or_halves_the_damage(t, mst, roll, taken):
    t.duel(SWORD).round("focus Thug", f"2 19 {mst} 1 {roll}")
    assert t.taken() == {"left leg": taken}


def test_cover_holds_for_the_whole_round_and_the_silent_take_it(t):
    t.duel()("gm: /declare as:Thug orders:none")
    t.round("attack Thug", "8")
    assert ("cover", -5) in t.tests[0].terms
    t.round("attack Thug", "8 19 1 1")


def test_an_ambush_needs_surprise_and_has_no_penalty(t):
    t.duel().refused('ann: /declare orders:"ambush Thug"', "surprised")
    t("gm: /init set who:Thug field:surprised value:true")
    t.round("ambush Thug at extreme range", "12 19 1 1")
    t.refused("ann: /declare orders:same", "surprised")


@pytest.mark.parametrize(
    ("mode", "dice", "taken", "left"),
    [
        ("burst", "13", {}, 27),
        ("burst", "2 5", {}, 27),
        ("burst", "2 19 11   1 2", {"left leg": 2}, 27),
        ("burst", "2 19 10   1 2   4 3", {"left leg": 2, "right leg": 3}, 27),
        ("full auto", "2 19 11   1 2", {"left leg": 2}, 20),
        ("full auto", "2 19 10 11   1 2   1 1", {"left leg": 3}, 20),
        ("full auto", "2 19 10 10   1 2   1 1   4 1", {"left leg": 3, "right leg": 1}, 20),
    ],
)
def test_follow_up_rolls_stop_at_the_first_miss(t, mode, dice, taken, left):
    t.duel().round(f"{mode} Thug", dice)
    assert (t.taken(), t.of("Kara")["ammo"]) == (taken, {"Gun": left})


def test_each_bullet_of_a_volley_is_two_harder_and_has_its_own_target(t):
    t.duel()("gm: /init add name:Boss stats:'avoid 5'", "1")
    t("gm: /declare as:Boss orders:wait")
    t('ann: /attack target:"Thug, Boss" mode:volley rounds:"2, 1"')
    t("gm: /pass to:turn", "10 19 1 1   9   6 19 4 2")
    assert (t.taken(), t.taken("Boss")) == ({"left leg": 1}, {"right leg": 2})
    assert t.of("Kara")["ammo"] == {"Gun": 27}


def test_a_spray_is_three_harder_and_three_easier_to_avoid_for_friends_too(t):
    t.duel()("bob: /init join character:Bob stats:'avoid 5'", "1")
    t("bob: /declare orders:move")
    t.round("spray Thug, Bob", "9 8   9 9 1 2")
    assert (t.taken(), t.taken("Bob"), t.of("Kara")["ammo"]) == ({}, {"left leg": 2}, {"Gun": 10})


@pytest.mark.parametrize(("roll", "taken"), [(1, 2), (2, 3), (3, 4), (4, 5), (10, 5)])
def test_armor_of_three_against_five_damage(t, roll, taken):
    t.duel(thug="av chest 3").round("attack Thug", f"2 19 15 5 {roll}")
    assert (t.taken(), t.of("Thug")["av"]["chest"]) == ({"chest": taken}, 2)


def test_armor_that_stops_it_all_still_wears(t):
    t.duel(thug="av chest 9").round("attack Thug", "2 19 15 2 1")
    assert (t.taken(), t.of("Thug")["av"]["chest"]) == ({}, 8)


@pytest.mark.parametrize(("roll", "av"), [(3, 2), (4, 3)])
def test_the_switch_wears_armor_only_when_it_absorbs(t, roll, av):
    t.duel(thug="av chest 3")("gm: /campaign rules rule:armor_wear value:absorbed")
    t.round("attack Thug", f"2 19 15 5 {roll}")
    assert t.of("Thug")["av"]["chest"] == av


@pytest.mark.stored
def test_the_numbers_that_the_source_omits_are_switches(t):
    t.duel()("gm: /declare as:Thug orders:cover")
    t.refused("gm: /campaign rules rule:cover_penalty value:lots", "written like")
    for rule, value in (
        ("uncontrolled_range", "0, -1, -2, -4"),
        ("cover_penalty", "-2"),
        ("aim_bonus", "+9"),
    ):
        t(f'gm: /campaign rules rule:{rule} value:"{value}"')
    assert "vs 6" in t.round("aim, attack Thug extreme", "6 19 11 1").public
    assert t.taken() == {"head": 1}


def test_defence_can_cost_an_action(t):
    t.duel(thug="actions 2")("gm: /campaign rules rule:defence_costs_action value:on")
    t('gm: /declare as:Thug orders:"attack Kara"')
    said = t.round("attack Thug x3", "2 1   2 1   2 1 1")
    assert (t.taken(), "No action is left" in said.public) == ({"left leg": 1}, True)


@pytest.mark.parametrize(
    "line",
    [
        'ann: /declare orders:"attack Thug with Sword at extreme range"',
        'ann: /declare orders:"punch Thug at 11 m"',
        'ann: /declare orders:"charge Thug at medium range"',
        'ann: /action name:focus target:"Thug long"',
        "ann: /attack target:Thug range:medium",
        'gm: /declare as:Thug orders:"kick Kara at long range"',
    ],
)
def test_a_blow_does_not_reach_past_short_range(t, line):
    t.duel(SWORD).refused(line, "close combat", "move up")


def test_a_blow_out_of_reach_has_no_odds(t):
    fight = t.duel(SWORD).fight
    with pytest.raises(RuleError, match="does not reach long range"):
        odds.of_attack(fight, fight.view(2), Attack(target="Thug", range="long"))


def test_a_blow_does_not_take_the_range_of_a_shot(t):
    t.duel(f"{RIFLE}, {SWORD}").round("shoot Thug at long range", "19")
    said = t.round("shoot Thug, move, stab Thug", "19   12 19 1 2").public
    assert ("(Gun, long range)" in said, "(Sword)" in said) == (True, True)
    assert t.taken() == {"left leg": 2}
    assert "Guns 13 vs 12" in t.round("shoot Thug", "13").public


@pytest.mark.parametrize(
    ("armor", "table", "gm"),
    [
        (1, "🛡️ Thug's chest: stopped by armor", "🛡️ Thug's chest: stopped by armor, 7/7"),
        (3, "🩸 Thug's chest: less than 3 damage", "🩸 Thug's chest: 2 damage, 5/7"),
        (4, "🩸 Thug's chest: 3 damage", "🩸 Thug's chest: 3 damage, 4/7"),
    ],
)
@pytest.mark.stored
def test_a_hit_is_headed_by_what_got_through(t, armor, table, gm):
    said = t.duel(thug="av chest 3").round("attack Thug", f"2 19 15 3 {armor}")
    assert table in said.public
    assert gm in t.press("gm", reach(said, "Details")).private


@pytest.mark.parametrize("name", ["Kara", "Thug"])
def test_the_gms_damage_that_armor_stops_is_not_said_to_be_taken(t, name):
    t.duel("av chest 3", "av chest 3")
    said = t(f"gm: /damage target:{name} amount:3 location:chest resist:true", "1").public
    assert ("stopped by armor" in said, "takes" in said) == (True, False)
