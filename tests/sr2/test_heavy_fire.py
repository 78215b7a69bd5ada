import pytest

from engine.systems.sr2.dice import Test as SuccessTest
from tests.more import reach
from tests.sr2.test_shooting import AK

SHOOT = "ann: /attack target:Tank"
MISS = "1 2 2 2 2 2 "


@pytest.mark.parametrize(
    ("razor", "mods", "recoil", "left"),
    [("", "regular", 10, 20), ("", "2 m apart", 12, 18), ("smartlink", "apart 2", 10, 20)],
)
def test_walking_fire_is_one_action_with_rounds_and_pool_for_each(t, razor, mods, recoil, left):
    t.duel(f"{razor}, {AK}")("gm: /init add name:Cop", "1")
    said = t(
        f'{SHOOT},Cop mode:FA rounds:"5, 5" pool:"1, 2" mods:"{mods}"', MISS + "2 " + MISS + "2 2"
    ).public
    assert ("recoil +5" in said, f"further target +2, recoil +{recoil}" in said) == (True, True)
    assert (list(t.of("Razor")["ammo"].values()), t.of("Razor")["combat_pool"]) == ([left], 1)
    t.refused(f"{SHOOT} mode:FA", "Complex")


@pytest.mark.parametrize(
    ("load", "armor", "tn", "boxes"),
    [
        ("explosive", "5/3", 5, (3, 0)),
        ("EX", "5/3", 6, (3, 0)),
        ("gel", "5/3", 4, (0, 3)),
        ("APDS", "5/3", 7, (3, 0)),
        ("flechette", "5/3", 3, (3, 0)),
        ("flechette", "0/0", 9, (6, 0)),
    ],
)
@pytest.mark.parametrize("how", ["mods", "reload", "sheet"])
@pytest.mark.stored
def test_ammunition(t, load, armor, tn, boxes, how):
    t.duel(f"weapon Ares Predator ({load if how == 'sheet' else 'regular'})", f"armor {armor}")
    if how == "reload":
        t(f"ann: /action name:reload target:{load}")
        t("gm: /pass to:Razor")
    said = t(SHOOT + f" mods:{load}" * (how == "mods"), "4 1 1 1 1 1   1 2 2 2 2")
    assert t.boxes("Tank") == boxes
    assert f"resists at TN {tn}" in t.press("gm", reach(said, "Details")).private


@pytest.mark.parametrize(
    ("successes", "result"),
    [(3, "stays standing"), (2, "pushed back"), (1, "pushed back"), (0, "prone")],
)
def test_knockdown_from_power_nine_and_a_moderate_wound(t, successes, result):
    t.duel(system="sr2-book")("gm: /damage target:Tank amount:9M")
    t.refused("ann: /action name:knockdown target:Tank", "Only a GM")
    assert (
        result
        in t(
            "gm: /action name:knockdown target:Tank", "4 " * successes + "3 " * (5 - successes)
        ).public
    )


@pytest.mark.stored
def test_a_bow_reaches_by_strength_and_faces_impact(t):
    t.duel("strength 4, projectile weapons 2, smartlink, weapon Bow", "armor 9/2")
    t.refused(f"{SHOOT} range:241", "240 m")
    said = t(f"{SHOOT} range:40", "5 4   1 2 2 2 2")
    assert ("TN 5 = medium (40 m) 5\n" in said.public, t.boxes("Tank")) == (True, (3, 0))
    assert "resists at TN 4" in t.press("gm", reach(said, "Details")).private


@pytest.mark.parametrize(
    ("grenade", "metres", "code"),
    [
        ("Offensive", 3, "7S"),
        ("Offensive", 6, "4S"),
        ("Defensive", 3, "4S"),
        ("Defensive", 6, "out of the blast"),
        ("Concussion", 2, "10M Stun"),
    ],
)
def test_a_blast_waits_for_the_gm_and_weakens_with_distance(t, grenade, metres, code):
    t.duel(f"throwing weapons 2, weapon {grenade} grenade")
    assert "lands 3 metres from" in t(SHOOT, "4 1   5").public
    assert code in t(f"gm: /action name:blast target:Tank@{metres}").public
    assert t.fight.decisions == ()


@pytest.mark.parametrize(("system", "tn"), [("sr2", 5), ("sr2-book", 7)])
def test_which_armor_faces_a_blast_and_that_pool_makes_no_clean_miss(t, system, tn):
    t.duel("armor 5/3", "throwing weapons 1", system)
    t("gm: /init set who:Tank field:stats value:'weapon Offensive grenade'")
    t("gm: /attack as:Tank weapon:grenade target:Razor", "4   1")
    assert f"resist at TN {tn}" in t("gm: /soak").public
    t("ann: /soak pool:2", "1 1 1   5 5")
    assert t.boxes("Razor") == (6, 0)


def test_a_launched_grenade_scatters_three_dice_less_four_a_success(t):
    assert (
        "lands 4 metres" in t.duel("weapon Grenade launcher")(SHOOT, "4 4 1 1 1 1   4 4 4").public
    )


def test_a_held_action_comes_ahead_of_whoever_is_up_who_then_goes_on(t):
    t.duel()("ann: /action name:delay")
    assert t.current == "Tank"
    t("gm: /action name:observe")
    t(SHOOT, MISS)
    assert t.current == "Razor"
    assert "Tank is up" in t("ann: /pass").public
    t.refused(SHOOT, "not Razor's turn")
    assert "only a Free Action left" in t("gm: /action name:observe").public


def test_a_held_action_is_lost_when_the_next_comes(t):
    t.duel()("ann: /action name:delay")
    t("gm: /pass")
    t("ann: /pass")
    t.refused("ann: /action name:interrupt", "holds no action")


@pytest.mark.parametrize(
    ("stats", "dice", "order"),
    [
        ("body 3", "5 2   4 4 4   1", "Cop"),
        ("body 3", "5 2   5 1 1   1 6", "Tank Cop"),
        ("combat sense", "1 6", "Tank Cop"),
    ],
)
def test_surprise_is_stealth_against_reaction(t, stats, dice, order):
    t("gm: /init start system:sr2")
    t("gm: /init add name:Cop stats:'stealth 2' side:ally")
    t(f"gm: /init add name:Tank stats:'{stats}'")
    t("gm: /init roll surprised:enemy", dice)
    assert t.rest_of_turn() == order


def test_an_opposed_test(t):
    said = t.duel("stealth 3")(
        'ann: /roll what:stealth vs:"Tank perception"', "4 5 6   4 1 1"
    ).public
    assert "wins by 2" in said


@pytest.mark.parametrize(
    ("razor", "roll", "most"),
    [("computer 5, intelligence 5, mpcp 7", "computer", 4), ("car 2, rigger", "car", 2)],
)
def test_hacking_and_control_pools_go_on_plain_rolls(t, razor, roll, most):
    t.duel(razor).refused(f"ann: /roll what:{roll} pool:{most + 1}", str(most))
    t(f"ann: /roll what:{roll} pool:{most}")
    assert t.of("Razor")["combat_pool"] == t.fight.fighters[1].sheet.combat_pool


def test_smoke_on_the_scene_gives_each_their_own_modifier(t):
    t.duel("troll")("gm: /effect add name:smoke")
    t("gm: /campaign rules rule:open_table value:on")
    t(SHOOT, MISS)
    assert t.told(SuccessTest)[0].tn == 4
    t("gm: /attack as:Tank target:Razor", "1 2 2 2")
    assert t.told(SuccessTest)[0].tn == 8
