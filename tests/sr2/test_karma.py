import pytest

from tests.more import reach

SHOOT = "ann: /attack target:Tank"


def karma(t):
    return t.of("Razor")["karma"], int(t.tracker.split("Team Karma ")[1].split()[0])


@pytest.mark.parametrize(("razor", "own"), [("human", 1), ("dwarf", 2), ("karma 5", 5)])
def test_what_there_is_at_first(t, razor, own):
    assert karma(t.duel(razor)) == (own, 2)


def test_rerolls_cost_one_then_two_then_three_and_keep_every_other_die(t):
    t.duel("karma 5")(SHOOT, "4 1 1 1 1 1   1 2 2 2 2")
    seen = [t.boxes("Tank")[0]]
    for faces in ("4 1 1 1 1", "4 4 1 1"):
        t("ann: /spend what:reroll", faces)
        seen.append(t.boxes("Tank")[0])
    assert (seen, karma(t)) == ([3, 6, 10], (2, 2))
    t.refused("ann: /spend what:reroll", "costs 3 Karma")


@pytest.mark.stored
def test_a_miss_can_become_a_hit_from_the_menu_and_from_the_teams_pool(t):
    said = t.duel("karma 0")(SHOOT, "1 2 2 2 2 2")
    t.dice.queue.extend([4] + [1] * 10)
    t.press("ann", said.menus[0], said.offered[0])
    assert (t.boxes("Tank"), karma(t)) == ((3, 0), (0, 1))


def test_extra_dice_before_and_after_up_to_the_skill(t):
    t.duel("karma 9, stealth 3")("ann: /roll what:stealth mods:'karma 2'", "1 2 2 2 2")
    t.refused("ann: /spend what:'2 extra dice'", "up to the rating")
    assert "1 success" in t("ann: /spend what:'extra die'", "4").public
    assert karma(t) == (6, 2)


def test_a_disaster_is_cancelled(t):
    assert "disaster" in t.duel()("ann: /roll what:body", "1 1 1").public
    assert "💥" not in t("ann: /spend what:'cancel disaster'", "").public


def test_a_bought_success_needs_a_rolled_one_and_is_gone_for_good(t):
    t.duel("karma 3")("ann: /roll what:body", "1 2 2")
    t.refused("ann: /spend what:'buy success'", "one of its own")
    t("ann: /spend what:reroll", "4 2 2")
    assert "2 successes" in t("ann: /spend what:'buy success'", "").public
    t("gm: /heal target:party amount:karma")
    assert karma(t) == (2, 2)


def test_the_victim_rerolls_resistance_until_they_roll_again(t):
    t.duel("karma 3")("gm: /attack as:Tank target:Razor", "4 1 1 1")
    t("ann: /soak", "1 2 2")
    t("ann: /spend what:reroll", "6 6 6 5 5 5")
    assert t.boxes("Razor") == (1, 0)
    t("gm: /damage target:Razor amount:1")
    t.refused("ann: /spend what:'extra die'", "still open")


def test_a_reroll_can_turn_a_lost_melee(t):
    t.duel("unarmed combat 3", "unarmed combat 2")(f"{SHOOT} weapon:unarmed", "4 1 1   4 4   1 1 2")
    assert t.boxes("Razor") == (0, 3)
    t("ann: /spend what:reroll", "4 1   1 1 1 1 2")
    assert (t.boxes("Razor"), t.boxes("Tank")) == ((0, 0), (0, 3))


def test_a_gift_to_the_team(t):
    t.duel("karma 3")("ann: /spend what:'give 2 to the team'")
    assert karma(t) == (1, 4)
    t("gm: /init set who:team field:karma value:1")
    assert karma(t) == (1, 1)


def test_the_hand_of_fate_saves_once_for_the_whole_pool(t):
    t.duel("karma 3").refused("ann: /spend what:fate", "dying or dead")
    t("gm: /damage target:Razor amount:30")
    t("ann: /spend what:'hand of fate'")
    assert (t.of("Razor")["status"], karma(t)) == ("out", (0, 2))
    t.refused("ann: /spend what:fate", "comes once")


@pytest.mark.parametrize(("system", "left"), [("sr2", (0, 0)), ("sr2-book", (1, 2))])
@pytest.mark.stored
def test_when_karma_returns(t, system, left):
    t.duel(system=system)("ann: /roll what:body", "1 2 2")
    t("ann: /spend what:reroll", "1 2 2")
    t("ann: /spend what:'team reroll'", "1 2 2")
    t("gm: /init end")
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    t("gm: /init roll")
    assert karma(t) == left


def sleep_on_a_mixed_crowd(t, dice):
    """Tank has Willpower 3, and the Cop 5."""
    t.duel("willpower 2, spell Sleep 3, karma 3", "willpower 3")
    t("gm: /init add name:Cop stats:'willpower 5'", "1")
    return t("ann: /cast spell:sleep target:Tank,Cop drain_pool:0", dice)


@pytest.mark.stored
def test_an_area_spell_counts_its_successes_against_each_target(t):
    said = sleep_on_a_mixed_crowd(t, "4 4 3   1 2 2   2 2")
    assert "Against Tank: 3 successes\nAgainst Cop: 0 successes\n" in said.public
    assert "Cop: 0 successes · TN 5 = Willpower 5" in t.press("gm", reach(said, "Details")).private
    assert "reroll spell" not in said.offered
    t.refused("ann: /spend what:reroll", "succeeded against any target")
    assert t.boxes("Tank") == (0, 10)


def test_a_reroll_of_an_area_spell_keeps_the_dice_that_reached_anyone(t):
    sleep_on_a_mixed_crowd(t, "4 3 2   1 2 2   2 2")
    said = t("ann: /spend what:reroll", "5   1 2 2 2 2").public
    assert "Against Tank: 3 successes\nAgainst Cop: 1 success\n" in said
    assert (t.boxes("Tank"), t.boxes("Cop")) == ((0, 10), (0, 6))


def test_a_rerolled_six_goes_on_for_the_hardest_target(t):
    t.duel("willpower 1, spell Sleep 1")("gm: /init add name:Cop stats:'willpower 8'", "1")
    t("ann: /cast spell:sleep target:Tank,Cop drain_pool:0", "2   2")
    assert "Tank and Cop: 1 success" in t("ann: /spend what:reroll", "6 2" + " 1" * 11).public


def test_a_reroll_makes_no_disaster(t):
    t.duel()("ann: /roll what:body", "2 2 3")
    assert "💥" not in t("ann: /spend what:reroll", "1 1 1").public


def test_karma_is_not_taken_for_first_aid_that_has_worked(t):
    t.duel("biotech 2")("gm: /damage target:Tank amount:M")
    assert t("ann: /heal target:Tank method:'first aid'", "6 2").offered == []
    t.refused("ann: /spend what:reroll", "would change nothing")


def test_karma_is_not_taken_for_a_hit_that_did_no_damage(t):
    t.duel()("gm: /damage target:Razor amount:4L resist:true")
    assert t("ann: /soak", "4 4 1").offered == []
    t.refused("ann: /spend what:'extra die'", "would change nothing")


def test_a_failed_heal_is_closed_once_the_gm_has_healed_the_patient(t):
    t.duel("spell Heal 2")("gm: /damage target:Tank amount:M")
    t("ann: /cast spell:heal target:Tank drain_pool:0", "1 2   2 2 2")
    t("gm: /heal target:Tank amount:all")
    t.refused("ann: /spend what:reroll", "still open")


def test_a_spell_that_was_dropped_is_closed(t):
    t.duel("spell Armor 2 (sustained, +0 L)")("ann: /cast spell:armor drain_pool:0", "4 1   2 2 2")
    t("ann: /action name:'drop spell'")
    t.refused("ann: /spend what:reroll", "still open")


def test_a_reroll_keeps_the_refresh_that_waiting_drain_held_back(t):
    t.duel("spell Mana Bolt 2")("ann: /cast spell:mana target:Tank pool:2", "1 2 2 2")
    t("gm: /pass to:turn")
    t("ann: /spend what:reroll", "1 2 2 2")
    assert "Magic Pool now refreshes to 6" in t("ann: /soak").public


def test_a_wound_that_karma_undid_knocks_nobody_down(t):
    t.duel()("gm: /damage target:Razor amount:4L resist:true")
    t("ann: /soak", "1 2 2")
    t("ann: /spend what:reroll", "4 4 4")
    t.refused("gm: /action name:knockdown target:Razor", "no hit")


def test_the_hand_of_fate_is_not_spent_on_the_stable(t):
    t.duel()("gm: /damage target:Razor amount:D")
    t("gm: /init set who:Razor field:stable value:true")
    t.refused("ann: /spend what:fate", "will live")
