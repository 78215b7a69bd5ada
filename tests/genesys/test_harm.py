import pytest

from engine.systems.genesys.effects import critical_at

SHOOT = "ann: /attack target:Thug"


def crit(t, roll, more="", who="Kara"):
    return t(f"gm: /damage target:{who} amount:critical", f"{roll} {more}")


def test_a_fighter_is_out_only_past_the_threshold_with_one_critical(t):
    t.duel("wounds 10")("gm: /damage target:Kara amount:10", "")
    assert t.of("Kara")["status"] == "up"
    t("gm: /damage target:Kara amount:1", "23")
    assert (t.of("Kara")["status"], t.of("Kara")["criticals"]) == ("out", ["Rattled"])
    t("gm: /damage target:Kara amount:50", "")
    assert t.harm("Kara") == (20, 0)


def test_strain_past_its_threshold_is_out_without_a_critical(t):
    t.duel("strain 10")('gm: /damage target:Kara amount:"10 strain" resist:true', "")
    assert (t.of("Kara")["status"], t.harm("Kara")) == ("up", (0, 10))
    t('ann: /damage target:Kara amount:"1 strain"', "")
    assert t.of("Kara")["status"] == "out"


@pytest.mark.parametrize(
    ("kind", "harm"), [("minion", (4, 0)), ("rival", (4, 0)), ("nemesis", (0, 4))]
)
def test_only_a_nemesis_has_strain(t, kind, harm):
    t.duel(thug=kind)('gm: /damage target:Thug amount:"4 strain"')
    assert t.harm("Thug") == harm


@pytest.mark.parametrize(
    ("options", "harm"),
    [
        ("amount:7", (7, 0)),
        ("amount:7 resist:true", (4, 0)),
        ('amount:7 armor:"pierce 2"', (6, 0)),
        ("amount:7 armor:5", (2, 0)),
        ('amount:"7 stun" resist:true', (0, 4)),
        ("amount:2 resist:true", (0, 0)),
    ],
)
def test_harm_from_outside_an_attack(t, options, harm):
    t.duel()(f"gm: /damage target:Kara {options}")
    assert (t.harm("Kara"), t.state["waiting"]) == (harm, [])


def test_soak_is_applied_afterwards_and_once(t):
    t.duel().refused("ann: /soak", "No hit is waiting")
    t("gm: /damage target:Kara amount:7")
    t("ann: /soak")
    assert t.harm("Kara") == (4, 0)
    t.refused("ann: /soak", "already soaked")
    t("gm: /soak mods:+1")
    assert t.harm("Kara") == (3, 0)
    t("gm: /damage target:Kara amount:2 resist:false")
    t.refused("ann: /soak", "No hit is waiting")


BANDS = [
    *((low, low + 4, 1) for low in range(1, 41, 5)),
    *((low, low + 4, 2) for low in range(41, 91, 5)),
    *((low, low + 4, 3) for low in range(91, 126, 5)),
    (126, 130, 4),
    (131, 140, 4),
    (141, 150, 4),
    (151, 400, 0),
]


def test_the_tables_bands_and_severities():
    rows = [(critical_at(low), critical_at(high)) for low, high, _ in BANDS]
    assert all(first == last for first, last in rows)
    assert len({first.name for first, _ in rows}) == len(BANDS)
    assert [first.severity for first, _ in rows] == [severity for *_, severity in BANDS]


def test_each_unhealed_critical_vicious_and_each_further_purchase_add_ten(t):
    t.duel("weapon Gun (ranged light, 6, crit 2, vicious 2)")
    crit(t, 23, who="Thug")
    t("gm: /roll what:cool as:Thug")
    t.shoot("6 advantage")
    assert "= 88" in t('ann: /spend what:"critical x2"', "48").public
    assert t.of("Thug")["criticals"] == ["Rattled", "Battered"]
    t.refused("ann: /spend what:critical", "already been bought")


@pytest.mark.parametrize(
    ("roll", "skill", "first", "second"),
    [
        (23, "cool", "ggk", "gg"),
        (38, "cool", "ggp", "gg"),
        (48, "medicine", "ggp", "ggp"),
        (48, "perception", "ggp", "ggp"),
        (48, "cool", "gg", "gg"),
        (53, "cool", "ggp", "ggp"),
        (53, "discipline", "ggp", "ggp"),
        (53, "stealth", "ggg", "ggg"),
        (58, "stealth", "gggp", "gggp"),
        (58, "athletics", "gggp", "gggp"),
        (63, "cool", "ggk", "ggk"),
        (68, "cool mods:boost", "gg", "gg"),
        (88, "cool", "ggp", "ggp"),
        (103, "cool", "ggk", "ggk"),
        (118, "cool", "ggr", "ggr"),
        (118, "vigilance", "ggrp", "ggrp"),
    ],
)
@pytest.mark.stored
def test_criticals_that_change_a_pool(t, roll, skill, first, second):
    t.duel()(f"gm: /init set who:Kara field:critical value:{roll}")
    assert [t.pool(f"ann: /roll what:{skill}") for _ in "12"] == [first, second]


def test_strain_prone_and_a_dropped_weapon(t):
    t.duel()
    crit(t, 3)
    crit(t, 33)
    assert (t.harm("Kara"), t.fighter("Kara").stance.prone) == ((0, 2), True)
    crit(t, 13, who="Thug")
    t("ann: /pass")
    assert "picks up the Heavy pistol" in t("gm: /attack target:Kara", "1 1 1 1").public


def test_the_slowed_must_take_the_last_slot_once(t):
    crit(t.two_a_side(), 8)
    t.refused("ann: /action name:aim", "last slot")
    t.next_round()
    t("ann: /action name:aim")


@pytest.mark.parametrize(("roll", "strain"), [(18, 2), (73, 4)])
def test_without_a_free_manoeuvre_the_first_costs_strain(t, roll, strain):
    t.duel()("ann: /pass")
    crit(t, roll)
    for _ in "12":
        t.next_round()
        t("ann: /action name:move")
    assert t.harm("Kara") == (0, strain)


def test_a_story_point_passes_to_the_other_side(t):
    crit(t.duel(), 28)
    assert t.story == (0, 2)


def test_staggered_through_the_next_turn(t):
    t.duel().shoot(hit=0)
    crit(t, 33)
    t.next_round()
    t.refused(SHOOT, "staggered")
    t("ann: /action name:move")
    t.next_round()
    t.shoot()


def test_the_attacker_may_repeat_the_attack_with_the_same_pool(t):
    t.duel().refused("ann: /spend what:repeat", "no check")
    t(f"{SHOOT} mods:aim", "2 8 8 1 1")
    assert "repeat attack" in t("ann: /spend what:crit", "78").offered
    t("ann: /spend what:repeat", "4 1 1 1 1")
    assert t.harm("Thug") == (5 + 6, 0)
    t.refused("ann: /spend what:repeat", "wide open")


def test_the_breathless_cannot_pay_strain(t):
    crit(t.duel(), 83)
    t.refused(f'{SHOOT} mods:"aim twice"', "neither strain nor an action")


def test_each_action_costs_two_strain(t):
    crit(t.duel(), 93)
    t.shoot()
    assert t.harm("Kara") == (0, 2)


@pytest.mark.parametrize(
    ("limb", "attack", "climb"),
    [("Weapon arm", "yggpp", "ggg"), ("Other arm", "yggp", "ggg"), ("Leg", "yggp", "gggp")],
)
@pytest.mark.stored
def test_the_gm_picks_the_broken_limb(t, limb, attack, climb):
    button = crit(t.duel(), 98).button(limb)
    t.press("gm", button)
    assert (t.pool(SHOOT), t.pool("ann: /roll what:athletics")) == (attack, climb)


def test_a_lost_arm_stays_lost_when_the_injury_heals(t):
    t.duel("weapon Assault rifle")("gm: /init set who:Kara field:critical value:103")
    t("gm: /init set who:Kara field:limb value:other")
    t("gm: /heal target:Kara amount:criticals")
    t.refused(SHOOT, "lost an arm")
    assert t.fight.decisions == ()


@pytest.mark.parametrize(
    ("face", "name"),
    [
        (3, "brawn"),
        (4, "agility"),
        (6, "agility"),
        (7, "intellect"),
        (8, "cunning"),
        (9, "presence"),
        (10, "willpower"),
    ],
)
@pytest.mark.parametrize(("roll", "healed"), [(108, 2), (128, 1)])
def test_a_random_characteristic_is_lowered(t, face, name, roll, healed):
    t.duel("brawn 2, agility 2")(f"gm: /init set who:Kara field:critical value:{roll}", str(face))
    assert t.fighter("Kara").characteristic(name) == 1
    t("gm: /heal target:Kara amount:critical")
    assert t.fighter("Kara").characteristic(name) == healed


@pytest.mark.parametrize(("roll", "line"), [(113, "ann: /action name:aim"), (123, SHOOT)])
def test_immobilised_or_staggered_until_healed(t, roll, line):
    t.duel()(f"gm: /init set who:Kara field:critical value:{roll}")
    t.next_round()
    t.next_round()
    t.refused(line, "can ")
    t("gm: /heal target:Kara amount:critical")
    t(line)


def test_bleeding_goes_on_while_down_with_a_new_critical_for_each_five_over(t):
    t.duel("wounds 10")("gm: /init set who:Kara field:critical value:135")
    t.next_round()
    assert t.harm("Kara") == (1, 1)
    t("gm: /init set who:Kara field:wounds value:14")
    t.next_round()
    t("gm: /pass", "13")
    assert (t.harm("Kara"), t.of("Kara")["criticals"]) == ((15, 2), ["Heavy bleeding", "Rattled"])


def test_a_critical_from_bleeding_is_never_bleeding_again(t):
    t.duel("wounds 10")
    for roll in (23, 23, 23, 135):
        t(f"gm: /init set who:Kara field:critical value:{roll}")
    t("gm: /init set who:Kara field:wounds value:14")
    t("gm: /damage target:Kara amount:1", "95 23")
    assert t.of("Kara")["criticals"][-1] == "Dizzy"


@pytest.mark.parametrize(("healed", "status"), [(False, "dead"), (True, "up")])
def test_a_mortal_wound_kills_when_the_next_round_ends(t, healed, status):
    t.duel()("gm: /init set who:Kara field:critical value:145")
    t.next_round()
    t("ann: /pass")
    assert t.of("Kara")["status"] == "up"
    if healed:
        t("gm: /heal target:Kara amount:mortal")
    t("gm: /pass")
    assert t.of("Kara")["status"] == status


def test_past_150_is_death(t):
    t.duel()('gm: /damage target:Kara amount:"critical +60"', "91")
    assert t.of("Kara")["status"] == "dead"
    t.refused("gm: /heal target:Kara", "everything")
    t("gm: /heal target:Kara amount:everything")
    assert t.of("Kara")["status"] == "up"


@pytest.mark.stored
def test_criticals_outlast_the_fight_and_healing_wounds(t):
    crit(t.duel(), 88)
    t("gm: /init end")
    t("gm: /heal target:party")
    assert t.pool("ann: /roll what:cool") == "ggp"
