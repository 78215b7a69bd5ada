import pytest

from engine.systems.mutant.dice import Test as SkillTest


def test_a_hurt_arm_is_at_minus_five_and_then_useless(t):
    t.duel().hurt("right arm", 5)
    t.round("attack Thug", "8")
    assert t.tests[0].needed == 7
    t.hurt("right arm", 1)
    t.refused("ann: /attack target:Thug", "useless arm")
    t.round("switch hands, attack Thug", "13")
    assert t.tests[0].needed == 12


def test_a_two_handed_weapon_takes_the_worse_arm(t):
    t.duel("rifles 12, weapon Assault rifle").hurt("left arm", 5)
    t.round("attack Thug", "8")
    assert t.tests[0].needed == 7


@pytest.mark.parametrize(("left", "right", "move"), [(5, 0, 9), (6, 0, 4), (6, 7, 2), (0, 12, 2)])
def test_the_worse_leg_slows_a_fighter(t, left, right, move):
    t.duel("movement 9")
    for part, amount in (("left leg", left), ("right leg", right)):
        t(f'gm: /init set who:Kara field:"{part}" value:{amount}')
    t(f'ann: /declare orders:"move {move}"')
    t.refused(f'ann: /declare orders:"move {move + 1}"', f"can move {move}")


def test_chest_and_head_at_one_cost_two_actions(t):
    t.duel().hurt("chest", 6)
    t.hurt("head", 2)
    t("ann: /action name:move")
    t.refused("ann: /action name:move", "Kara has 1")


@pytest.mark.parametrize(("part", "bp"), [("head", 3), ("chest", 7), ("stomach", 6)])
def test_a_vital_part_at_nothing_is_unconscious_and_below_is_dead(t, part, bp):
    t.duel().hurt(part, bp)
    assert t.of("Kara")["status"] == "out"
    t.refused("ann: /action name:move", "unconscious")
    t.hurt(part, 1)
    assert t.of("Kara")["status"] == "dead"


@pytest.mark.parametrize(("care", "usable"), [("medical care", True), ("rest", False)])
def test_a_limb_at_twice_its_bp_needs_care_within_the_hour(t, care, usable):
    assert "within the hour" not in t.duel().hurt("right arm", 11).public
    assert "within the hour" in t.hurt("right arm", 1).public
    t(f'gm: /heal target:Kara method:"{care}" time:"1 hour"')
    t('gm: /heal target:Kara time:"9 weeks"')
    kara = t.fighter("Kara")
    assert (t.taken("Kara"), kara.arm_modifier(("right arm",)) == 0) == ({}, usable)


@pytest.mark.parametrize(
    ("care", "days"),
    [
        ("hospital with drugs", 5),
        ("hospital", 10),
        ("medical care", 10),
        ("rest", 20),
        ("on the move", 40),
    ],
)
def test_a_leg_of_eight_at_minus_six(t, care, days):
    t.duel("bp left leg 8").hurt("left leg", 14)
    for _ in range(days - 1):
        t(f'gm: /heal target:Kara method:"{care}"')
    assert t.taken("Kara") != {}
    t(f'gm: /heal target:Kara method:"{care}" time:1')
    assert t.taken("Kara") == {}


def test_in_hospital_that_leg_reaches_nothing_in_six_days(t):
    t.duel("bp left leg 8").hurt("left leg", 14)
    t('gm: /heal target:Kara method:hospital time:"6 days"')
    assert t.taken("Kara") == {"left leg": 8}


@pytest.mark.parametrize(
    ("spells", "lost"),
    [
        (["59 minutes"], False),
        (["30 minutes", "29 minutes"], False),
        (["60 minutes"], True),
        (["2 hours"], True),
        (["30 minutes", "30 minutes"], True),
        (["20 min", "20 min", "1 day 1 hour"], True),
    ],
)
@pytest.mark.stored
def test_short_spells_without_care_add_up_to_the_hour(t, spells, lost):
    t.duel().hurt("left leg", 14)
    t("gm: /init end")
    for spell in spells:
        t(f'gm: /heal target:Kara method:rest time:"{spell}"')
        t.restart()
    t('gm: /heal target:Kara method:hospital time:"30 days"')
    assert ("lost" in t.ask("ann", "status", None).private) == lost


def test_each_limb_has_its_own_hour_which_another_hit_does_not_renew(t):
    t.duel().hurt("left leg", 14)
    assert "within 20 minutes" in t('gm: /heal target:Kara time:"40 minutes"').public
    t.hurt("left leg", 1)
    t.hurt("left arm", 12)
    t('gm: /heal target:Kara time:"20 minutes"')
    assert t.fighter("Kara").condition.lost == ("left leg",)
    assert "needs care! 40 min" in t.tracker


def test_a_limb_that_is_healed_and_hurt_again_has_a_new_hour(t):
    t.duel().hurt("left leg", 14)
    t('gm: /heal target:Kara time:"40 minutes"')
    t("gm: /heal target:Kara amount:all")
    t.hurt("left leg", 14)
    assert "within 20 minutes" in t('gm: /heal target:Kara time:"40 minutes"').public


def test_hours_of_healing_add_up(t):
    t.duel().hurt("chest", 3)
    for spell in ("7 hours", "16 hours 59 minutes"):
        t(f'gm: /heal target:Kara method:rest time:"{spell}"')
    assert t.taken("Kara") == {"chest": 3}
    t('gm: /heal target:Kara method:rest time:"1 minute"')
    assert t.taken("Kara") == {"chest": 2}


@pytest.mark.stored
def test_days_heal_every_part_at_once_and_between_fights(t):
    t.duel("av chest 3").hurt("left leg", 8)
    t("gm: /damage target:Kara amount:5 location:chest resist:true", "9")
    t("gm: /init end")
    t('ann: /heal target:Kara method:"medical care" time:"2 days"')
    shown = t.ask("ann", "status", None).private
    assert "Chest      6/7  AV 2" in shown
    assert "Left leg   2/7" in shown


def test_damage_rolls_its_location_and_soak_the_armor(t):
    t.duel("av chest 3")("gm: /damage target:Kara amount:1d6", "16 5")
    assert t.taken("Kara") == {"chest": 5}
    t("ann: /soak", "2")
    assert (t.taken("Kara"), t.of("Kara")["av"]["chest"]) == ({"chest": 3}, 2)
    t.refused("ann: /soak", "No hit is waiting")
    t("gm: /damage target:Kara amount:1 location:melee", "19")
    t('gm: /damage target:Kara amount:"2 left arm"', "")
    assert t.taken("Kara") == {"chest": 3, "head": 1, "left arm": 2}


def test_the_gm_heals_outright(t):
    t.duel().hurt("chest", 9)
    t.hurt("left arm", 3)
    t('gm: /heal target:Kara amount:"4 chest"')
    t("gm: /heal target:Kara amount:1")
    assert (t.taken("Kara"), t.of("Kara")["status"]) == ({"chest": 4, "left arm": 2}, "up")


def test_a_plain_roll(t):
    t.duel()("ann: /roll what:guns mods:-2", "10")
    assert t.told(SkillTest)[0].passed
    t("ann: /roll what:mst", "11")
    assert not t.told(SkillTest)[0].passed
    t("bob: /roll what:14", "14")
    assert t.told(SkillTest)[0].passed
