"""Razor has Strength 6 and 4 dice. Tank defends with 3 and resists with Body 5."""

import re

import pytest

from tests.more import reach

STRIKE = "ann: /attack target:Tank"


def brawl(t, razor="", tank=""):
    weapon = "" if "weapon" in razor else ", weapon Spurs"
    return t.duel(f"strength 6, unarmed combat 4, {razor}{weapon}", f"unarmed combat 3, {tank}")


def tns(t, line):
    t("gm: /campaign rules rule:open_table value:on")
    return [int(n) for n in re.findall(r"^TN (\d+)", t(line).public, re.M)][:2]


@pytest.mark.parametrize(
    ("dice", "tank", "razor"),
    [
        ("4 4 1 1   4 4 1   1 2 2 2 2", (3, 0), (0, 0)),
        ("4 4 4 1   4 1 1   1 2 2 2 2", (6, 0), (0, 0)),
        ("4 4 4 1   4 1 1   6 6 6 2 2", (3, 0), (0, 0)),
        ("4 1 1 1   4 4 4   2 2 1", (0, 0), (0, 6)),
        ("2 2 1 1   2 2 1", (0, 0), (0, 0)),
    ],
)
def test_the_winner_stages_up_and_body_alone_stages_down(t, dice, tank, razor):
    brawl(t)(STRIKE, dice)
    assert (t.boxes("Tank"), t.boxes("Razor")) == (tank, razor)


@pytest.mark.parametrize(
    ("razor", "mods", "numbers"),
    [
        ("", "+0", [4, 4]),
        ("weapon Katana", "+0", [3, 5]),
        ("troll, weapon Sword", "+0", [2, 6]),
        ("", "2 friends", [2, 6]),
        ("", "foes 6, friends 1", [8, 2]),
        ("", "superior position", [3, 4]),
        ("", "inferior position", [4, 3]),
        ("", "opponent prone", [2, 4]),
        ("", "minimal light", [7, 7]),
        ("elf", "partial light", [4, 5]),
        ("", "full darkness", [12, 12]),
    ],
)
def test_both_target_numbers(t, razor, mods, numbers):
    assert tns(brawl(t, razor), f'{STRIKE} mods:"{mods}"') == numbers


def test_without_any_melee_skill_it_is_strength_at_plus_four(t):
    assert tns(t.duel("weapon Knife", "unarmed combat 3"), STRIKE) == [8, 4]


def test_each_further_target_is_two_harder_in_one_complex_action(t):
    brawl(t)("gm: /init add name:Cop stats:'unarmed combat 1'", "1")
    said = t(f"{STRIKE},Cop", "1 2 2 2  2 2 2   5 5 5 5  2")
    assert "further target +2" in said.public
    t.refused(STRIKE, "Complex")


@pytest.mark.parametrize(
    ("weapon", "tn"), [("Katana", 4), ("Stun baton", 4), ("Monofilament whip", 8)]
)
@pytest.mark.stored
def test_impact_armor_counts_and_half_of_it_against_shock(t, weapon, tn):
    said = brawl(t, f"weapon {weapon}", "armor 9/5")(STRIKE, "5 1 1 1   1 1 2   1 2 2 2 2")
    assert f"resists at TN {tn}" in t.press("gm", reach(said, "Details")).private


@pytest.mark.stored
def test_a_player_chooses_pool_or_full_defence(t):
    brawl(t)("gm: /attack as:Tank target:Razor weapon:unarmed", "4 4 1")
    t.refused("ann: /soak pool:5", "Combat Pool")
    t("ann: /soak pool:2", "4 4 1 1  4 1   1 2 2 2 2")
    assert t.boxes("Tank") == (3, 0)
    t("gm: /pass to:turn")
    said = t("gm: /attack as:Tank target:Razor weapon:unarmed", "6 6 1")
    t.dice.queue.extend([1, 2, 2, 2, 1, 1, 1, 4, 4, 4, 1])
    assert "clean miss" in t.press("ann", said.button("Full defence, 4 pool")).public


def test_the_verdict_names_the_winner_alone(t):
    said = t.duel("unarmed combat 2", "unarmed combat 1")(
        "ann: /attack target:Tank weapon:Unarmed", "5 5  5  1 1 1 1 2"
    )
    assert "Razor wins the exchange: 2 against 1\n" in said.public
