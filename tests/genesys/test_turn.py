import pytest

SHOOT, BACK = "ann: /attack target:Thug", "gm: /attack as:Thug target:Kara"


def test_one_action_one_manoeuvre_a_second_for_two_strain_never_a_third(t):
    t.duel()('ann: /action name:"take cover"')
    assert t.harm("Kara") == (0, 0)
    t("ann: /action name:aim")
    assert t.harm("Kara") == (0, 2)
    t.refused("ann: /action name:aim", "never a third")
    t.shoot()
    t.refused(SHOOT, "one action")


def test_giving_up_the_action_buys_the_second_manoeuvre(t):
    t.duel()('ann: /action name:"give up action"')
    t("ann: /action name:aim")
    t("ann: /action name:aim")
    assert t.harm("Kara") == (0, 0)
    t.refused(SHOOT, "one action")


def test_a_rival_pays_in_wounds_and_a_minion_with_its_action(t):
    t.duel()("gm: /init add name:Guard count:3")
    for name in ("Thug", "Guard"):
        t(f"gm: /pass to:{name}")
        t("gm: /action name:aim")
        said = t("gm: /action name:aim").public
    assert (t.harm("Thug"), t.harm("Guard")) == ((2, 0), (0, 0))
    assert "gives up the action" in said


def test_the_gm_may_go_past_any_limit_and_the_card_says_so(t):
    t.duel().shoot()
    assert "takes a second action: ⚠️ the GM's call" in t("gm: /attack target:Thug").public


def test_strain_for_a_manoeuvre_can_fell_a_fighter_but_not_in_mid_attack(t):
    t.duel()("gm: /init set who:Kara field:strain value:11")
    t.refused(f'{SHOOT} mods:"aim twice"', "would put Kara out")
    t("ann: /action name:aim")
    t("ann: /action name:aim")
    assert (t.of("Kara")["status"], t.harm("Kara")) == ("out", (0, 13))


@pytest.mark.parametrize(
    ("mods", "pool", "strain"),
    [
        ("aim", "yggbp", 0),
        ("aim twice", "yggbbp", 2),
        ("aim, aim", "yggbbp", 2),
        ("aim at location", "yggpkk", 0),
        ("called shot x2", "yggpk", 2),
    ],
)
@pytest.mark.stored
def test_aiming_in_the_attack(t, mods, pool, strain):
    assert t.duel().pool(f'{SHOOT} mods:"{mods}"') == pool
    assert t.harm("Kara") == (0, strain)


@pytest.mark.stored
def test_an_aim_lasts_into_the_next_turn_and_serves_once(t):
    t.duel()("ann: /action name:aim target:Thug")
    t.next_round()
    assert t.pool(f"{SHOOT} mods:aim") == "yggbbp"
    t.next_round()
    assert t.pool(SHOOT) == "yggp"


@pytest.mark.stored
def test_aiming_at_a_named_spot(t):
    t.duel()('ann: /action name:aim target:"weapon hand"')
    assert t.pool(SHOOT) == "yggpkk"


@pytest.mark.parametrize("other", ["move", "drop prone", "take cover", "skill check"])
@pytest.mark.stored
def test_anything_else_spoils_an_aim(t, other):
    t.duel()("ann: /action name:aim")
    t(f'ann: /action name:"{other}"')
    t.next_round()
    assert t.pool(SHOOT) == "yggp"


@pytest.mark.stored
def test_several_can_assist_and_it_serves_one_check(t):
    t.two_a_side()("gm: /init add name:Medic side:ally")
    t("bob: /action name:assist target:Kara")
    t.refused("bob: /action name:assist target:Kara", "already assisting")
    t.refused("bob: /action name:assist target:Thug", "same side")
    t("gm: /action name:assist target:Kara as:Medic")
    assert [t.pool("gm: /attack as:Kara target:Thug") for _ in "12"] == ["gggbbp", "gggp"]


@pytest.mark.stored
def test_the_prone_are_harder_to_shoot_and_easier_to_strike(t):
    t.duel()('ann: /action name:"drop prone"')
    assert (t.pool(BACK), t.pool(f"{BACK} weapon:unarmed")) == ("ggpk", "ggbpp")
    t("ann: /action name:stand")
    assert t.pool(f"{BACK} weapon:unarmed") == "ggpp"


@pytest.mark.stored
def test_a_guarded_stance_lasts_until_the_next_turn(t):
    t.duel()("ann: /action name:guarded")
    t.refused("ann: /action name:guarded", "does not stack")
    assert (t.pool(SHOOT), t.pool("ann: /roll what:athletics")) == ("yggpk", "ggg")
    t("ann: /pass")
    assert (t.pool(BACK), t.pool(f"{BACK} weapon:unarmed")) == ("ggp", "ggppk")
    t("gm: /pass")
    assert t.pool(f"{BACK} weapon:unarmed") == "ggpp"


@pytest.mark.stored
def test_cover_is_ranged_defence_until_they_move(t):
    t.duel()("ann: /action name:cover")
    t.next_round()
    assert t.pool(BACK) == "ggpk"
    t("ann: /action name:move")
    assert t.pool(BACK) == "ggp"


@pytest.mark.stored
def test_one_move_to_medium_and_two_for_each_band_beyond(t):
    t.duel("weapon Sniper rifle (limited ammo 20)")
    purple = []
    for _ in range(5):
        t('ann: /action name:"move away" target:Thug')
        purple.append(t.pool(SHOOT).count("p"))
        t.next_round()
    assert purple == [2, 2, 3, 3, 4]
    t("ann: /action name:move target:Thug")
    assert t.pool(SHOOT).count("p") == 4
    t.refused("ann: /action name:engage target:Thug", "5 manoeuvres")


@pytest.mark.stored
def test_engaging_and_disengaging_hold_for_both(t):
    t.duel()("ann: /action name:engage target:Thug")
    assert t.pool(BACK) == "ggpp"
    t("ann: /action name:disengage")
    assert t.pool(BACK) == "ggp"


def test_a_blow_engages_by_itself_only_while_that_is_free(t):
    t.duel("weapon Knife")
    t(f"{BACK} range:short")
    t("ann: /action name:cover")
    t.refused(SHOOT, "name:engage")
    t.next_round()
    assert "Kara engages Thug" in t.shoot().public
    assert t.harm("Kara")[1] == 0


def test_another_weapon_must_be_readied(t):
    t.duel("weapon Heavy pistol, weapon Assault rifle").shoot(hit=0)
    t.next_round()
    t("ann: /action name:cover")
    t.refused(f"{SHOOT} weapon:rifle", "name:ready")
    t.next_round()
    assert "readies the Assault rifle" in t.shoot(hit=0, options="weapon:rifle").public
    t.next_round()
    assert "Assault rifle" in t.shoot(hit=0).public


@pytest.mark.stored
def test_incidentals_cost_nothing(t):
    t.duel()
    for _ in range(3):
        t("ann: /action name:speak")
    assert t.pool(f"{SHOOT} mods:aim") == "yggbp"
    assert t.harm("Kara") == (0, 0)


def test_a_player_cannot_attack_before_initiative(t):
    t("gm: /init start system:genesys")
    t("ann: /init join")
    t("gm: /init add name:Thug")
    t.refused(SHOOT, "Initiative has not been rolled")


@pytest.fixture
def assisted(t):
    t.two_a_side()("gm: /action name:assist target:Kara as:Brand")
    t("gm: /pass to:Kara")
    return t


@pytest.mark.parametrize("free", ["what:cool", "what:cool private:true", "what:gg"])
@pytest.mark.stored
def test_a_free_roll_neither_gets_an_assist_nor_uses_it_up(assisted, free):
    assert assisted.pool(f"ann: /roll {free}") == "gg"
    assert assisted.pool(SHOOT) == "gggbp"


@pytest.mark.stored
def test_an_assist_serves_the_roll_of_a_skill_check(assisted):
    assisted('ann: /action name:"skill check"')
    assert [assisted.pool("ann: /roll what:cool") for _ in "12"] == ["ggb", "gg"]
    assert assisted.pool("gm: /attack as:Kara target:Thug") == "gggp"


@pytest.mark.stored
def test_a_skill_check_that_was_never_rolled_lapses_with_the_next_turn(assisted):
    assisted('ann: /action name:"skill check"')
    assisted("gm: /pass to:turn")
    assisted("ann: /action name:claim")
    assert (assisted.pool("ann: /roll what:cool"), assisted.pool(SHOOT)) == ("gg", "gggbp")


@pytest.mark.stored
def test_an_assist_serves_medicine(assisted):
    assisted("gm: /damage target:Brand amount:2")
    assert assisted.pool("ann: /heal target:Brand method:medicine") == "ggbp"


@pytest.mark.stored
def test_a_setback_on_the_next_action_is_not_shed_by_a_free_roll(t):
    t.two_a_side().shoot("2 threat")
    t('gm: /spend what:"setback: Brand"')
    assert t.pool("bob: /roll what:cool") == "gg"
    assert [t.pool("gm: /attack as:Brand target:Thug") for _ in "12"] == ["ggppk", "ggpp"]


@pytest.mark.stored
def test_a_newcomers_initiative_leaves_the_boost_for_the_next_ally(t):
    t.two_a_side().shoot("1 advantage")
    t('ann: /spend what:"boost next ally"')
    t("gm: /init add name:Friend stats:rival side:ally", "1 1")
    assert t.pool("bob: /roll what:cool") == "ggb"
