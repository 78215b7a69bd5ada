import pytest

from tests.more import reach

SHOOT = "ann: /attack target:Thug"


def gun(qualities="", damage=6):
    return f"weapon Gun (ranged light, {damage}, crit 3, extreme, {qualities})"


@pytest.mark.parametrize(
    ("weapon", "band", "purple"),
    [
        *((gun(), b, n) for n, b in enumerate(("short", "medium", "long", "extreme"), 1)),
        (gun(), "30", 2),
        (gun(), "engaged", 2),
        ("weapon Assault rifle", "engaged", 3),
        ("weapon Bow", "engaged", 3),
        ("weapon Knife", "engaged", 2),
    ],
)
@pytest.mark.stored
def test_difficulty_by_range(t, weapon, band, purple):
    assert t.duel(weapon).pool(f"{SHOOT} range:{band}") == "ygg" + "p" * purple


@pytest.mark.parametrize(
    ("weapon", "options", "words"),
    [
        ("weapon Machine gun", "range:engaged", "Gunnery"),
        ("weapon Heavy pistol", "range:long", "reaches medium"),
        ("weapon Knife", "range:short", "engaged target"),
        ("weapon Heavy pistol", "mode:auto", "no mode"),
        ("weapon Heavy pistol", "times:2", "no use for `times`"),
        ("weapon Heavy pistol", "pool:2", "0 to 1"),
        ("weapon Heavy pistol", 'mods:"no kit"', "does not apply"),
        ("weapon Knife, weapon Bow", "weapon:Knife+Bow", "one-handed"),
    ],
)
def test_what_the_rules_do_not_allow(t, weapon, options, words):
    t.duel(weapon).refused(f"{SHOOT} {options}", words)


@pytest.mark.stored
def test_the_range_is_remembered(t):
    t.duel().pool(f"{SHOOT} range:medium")
    t.next_round()
    assert t.pool(SHOOT) == "yggpp"


@pytest.mark.parametrize(
    ("kara", "thug", "pool"),
    [
        ("", "defence 2/1", "yggpk"),
        ("weapon Knife", "defence 2/1", "yggppkk"),
        ("", "defence 6", "yggpkkkk"),
        ("", "adversary 1", "yggr"),
        ("", "adversary 2", "yggrp"),
        ("", "adversary 3", "yggrr"),
        ("", "silhouette 2", "yggp"),
        ("", "silhouette 3", "ygg"),
        ("silhouette 2", "silhouette 0", "yggpp"),
        ("weapon Knife", "armor Plate, weapon Sword", "yggppkk"),
        ("", "weapon Shield (melee, +0, crit 6, deflection 2)", "yggpkk"),
        (gun("accurate 2"), "", "yggbbp"),
        (gun("inaccurate 1"), "", "yggpk"),
        (gun("cumbersome 5"), "", "yggppp"),
        (gun("unwieldy 4"), "", "yggpp"),
        (gun("unwieldy 3, cumbersome 2"), "", "yggp"),
    ],
)
@pytest.mark.stored
def test_the_pool_follows_both_sheets(t, kara, thug, pool):
    assert t.duel(kara, thug).pool(SHOOT) == pool


def test_the_card_says_where_each_die_came_from(t):
    said = t.duel(thug="adversary 1, defence 1")(f"{SHOOT} mods:aim", "4 2 5 1 1 1").public
    for line in (
        "Agility 3, Ranged Light 1",
        "short range +1 purple",
        "aim +1 blue",
        "ranged defence +1 black",
    ):
        assert line in said
    assert "Adversary purple→red" in said
    assert "Kara hits Thug: 9 damage" in said


@pytest.mark.stored
def test_shooting_into_an_allys_melee(t):
    t.two_a_side()("gm: /attack as:Brand target:Thug", "1 1 1 1")
    assert t.pool("gm: /attack as:Kara target:Thug") == "gggr"


@pytest.mark.parametrize(
    ("quality", "words"), [("superior", "1 advantage"), ("inferior", "1 threat")]
)
def test_automatic_symbols(t, quality, words):
    assert words in t.duel(gun(quality)).shoot().public


@pytest.mark.parametrize(
    ("kara", "soak", "hit", "harm"),
    [
        (gun(damage=7), "soak 5", 1, (3, 0)),
        (gun(damage=7), "soak 5", 3, (5, 0)),
        (gun(damage=7), "soak 5", 0, (0, 0)),
        ("weapon Knife", "soak 2", 2, (4, 0)),
        (gun("pierce 2"), "soak 4", 1, (5, 0)),
        (gun("breach 1"), "soak 6", 1, (7, 0)),
        (gun("breach 1"), "armor Plate (reinforced)", 1, (5, 0)),
        (gun("stun damage"), "soak 3", 1, (0, 4)),
    ],
)
def test_damage_is_the_weapon_plus_successes_less_soak(t, kara, soak, hit, harm):
    t.duel(kara, f"nemesis, {soak}").shoot(hit=hit)
    assert t.harm("Thug") == harm


def test_a_hit_that_is_all_soaked_allows_no_critical(t):
    said = t.duel(gun(damage=3), "soak 9").shoot("3 advantage")
    assert ("Kara hits" in said.public, t.harm("Thug")) == (True, (0, 0))
    assert "critical" not in said.offered
    t.refused("ann: /spend what:critical", "past soak")


def test_unarmed_deals_brawn_and_may_deal_strain(t):
    said = t.duel(thug="nemesis").shoot("4 advantage", 2, "weapon:unarmed mode:strain")
    assert t.harm("Thug") == (0, 3)
    assert "knockdown" in said.offered
    t.refused("ann: /spend what:crit", "5 advantage")


@pytest.mark.stored
def test_two_weapons_use_the_lower_skill_and_characteristic(t):
    t.duel("brawn 2, ranged light 3, weapon Heavy pistol, weapon Knife")
    assert t.pool(f'{SHOOT} weapon:"pistol + knife"') == "ygppp"
    t.next_round()
    t.shoot("4 advantage")
    t('ann: /spend what:"second weapon"')
    assert t.harm("Thug") == (5 + 2, 0)
    t.refused('ann: /spend what:"second weapon"', "already hit")


@pytest.mark.stored
def test_limited_ammo_needs_a_reload_and_is_kept(t):
    t.duel(gun("limited ammo 1")).shoot(hit=0)
    t.next_round()
    t.refused(SHOOT, "out of ammunition")
    t("gm: /init end")
    t("gm: /init start system:genesys")
    t("ann: /init join")
    assert t.of("Kara")["ammo"] == {"Gun": 0}
    t("ann: /action name:reload")
    assert t.of("Kara")["ammo"] == {"Gun": 1}


def test_prepare_takes_its_manoeuvres_before_each_use(t):
    t.duel(gun("prepare 2")).refused(SHOOT, "name:prepare")
    t("ann: /action name:prepare")
    t.next_round()
    t.shoot(hit=0)
    t.next_round()
    t.refused(SHOOT, "name:prepare")


def test_slow_firing_waits_its_rounds(t):
    t.duel(gun("slow-firing 1")).shoot(hit=0)
    t.next_round()
    t.refused(SHOOT, "round 3")
    t.next_round()
    t.shoot()


@pytest.mark.parametrize(("size", "pool"), [(1, "ggp"), (6, "yygggp"), (10, "yygggp")])
@pytest.mark.stored
def test_a_minion_groups_rank_is_its_survivors_less_one_and_at_most_five(t, size, pool):
    t.duel(thug="minion, ranged light", count=size)
    assert t.pool("gm: /attack as:Thug target:Kara") == pool
    assert t.pool("gm: /roll as:Thug what:cool") == "gg"


@pytest.mark.parametrize(("wounds", "alive"), [(4, 3), (5, 2), (8, 2), (9, 1), (12, 1), (13, 0)])
def test_a_minion_falls_each_time_a_threshold_is_exceeded(t, wounds, alive):
    t.duel(thug="minion, wounds 4", count=3)(f"gm: /damage target:Thug amount:{wounds}", "")
    assert (t.of("Thug")["alive"], t.of("Thug")["status"]) == (alive, "up" if alive else "out")


@pytest.mark.stored
def test_one_hit_on_minions_is_soaked_once_and_a_critical_removes_one_more(t):
    t.duel(thug="minion, wounds 4, ranged light", count=4).shoot("3 advantage", 5)
    assert (t.harm("Thug"), t.of("Thug")["alive"]) == ((9, 0), 2)
    assert t.pool("gm: /attack as:Thug target:Kara") == "ygp"
    t("ann: /spend what:crit", "")
    assert (t.harm("Thug"), t.of("Thug")["alive"]) == ((14, 0), 1)


@pytest.mark.stored
def test_players_learn_no_soak_wounds_or_threshold_of_an_npc(t):
    said = t.duel(gun(damage=60), "nemesis, soak 37, wounds 83, strain 79").shoot("3 advantage")
    seen = said.public + said.private + t.tracker + t.ask("ann", "log", None).private
    seen += t.ask("ann", "status", "Thug").private + t("gm: /pass").public
    assert [n for n in ("37", "83", "79", "24") if n in seen] == []
    assert "61 - soak 37 = 24 wounds" in t.press("gm", reach(said, "Details")).private
