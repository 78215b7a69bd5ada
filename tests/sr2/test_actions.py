import pytest

from tests.sr2.test_shooting import AK, TOUGH, shoot


def do(t, *names):
    for name in names:
        t(f'ann: /action name:"{name}"')


@pytest.mark.parametrize(
    ("allowed", "then_refused"),
    [
        (["observe", "observe", "speak"], "observe"),
        (["use skill", "speak"], "observe"),
        (["observe"], "use skill"),
        (["speak", "speak", "speak"], "speak"),
        (["speak", "speak", "observe"], "observe"),
    ],
)
def test_one_free_and_two_simple_or_one_complex(t, allowed, then_refused):
    do(t.duel(), *allowed)
    t.refused(f'ann: /action name:"{then_refused}"', "two Simple or one Complex", "/pass")


def test_a_new_action_brings_a_new_budget(t):
    do(t.duel(), "use skill")
    t("ann: /pass")
    t("gm: /pass")
    t("ann: /action name:observe")
    assert t.fighter("Razor").stance.budget.simple == 1


def test_a_free_action_comes_out_of_turn_only_after_the_first_action(t):
    t.duel()("ann: /pass")
    t.refused("ann: /action name:observe", "not Razor's turn", "Tank is up")
    t("ann: /action name:prone")
    assert t.fighter("Razor").stance.prone
    t.refused("ann: /action name:speak", "not Razor's turn")
    t('gm: /init set who:Tank field:"kept initiative" value:30')
    t("gm: /pass to:turn")
    t.refused("ann: /action name:speak", "not Razor's turn")


def test_the_gm_acts_out_of_turn_and_past_the_limit(t):
    t.duel(tank=TOUGH)
    assert "GM's call: past the action limit" in t("gm: /attack target:Tank times:3").public
    assert "GM's call: out of turn" in t("gm: /attack as:Tank target:Razor").public


def test_who_is_out_cannot_act(t):
    t.duel()('gm: /damage target:Razor amount:"10 stun"')
    t.refused("ann: /attack target:Tank", "unconscious")


def test_aim_counts_up_to_half_the_skill_and_lasts_into_the_next_action(t):
    do(t.duel("firearms 5", TOUGH), "aim", "aim")
    t("gm: /pass to:Razor")
    t.refused("ann: /action name:aim", "half the skill")
    assert shoot(t, "range:long times:2") == [4, 7]


def test_aim_is_lost_on_any_other_action(t):
    do(t.duel(), "aim", "speak")
    assert shoot(t) == [4]


def test_aim_at_one_target_does_not_help_against_another(t):
    t.duel()("gm: /init add name:Guard")
    t("ann: /action name:aim target:Guard")
    assert shoot(t) == [4]


def test_a_called_shot_counts_once_however_it_is_given(t):
    do(t.duel(), "call shot")
    assert shoot(t, 'mods:"called shot"') == [8]


@pytest.mark.parametrize(
    ("sheet", "left", "rounds"),
    [
        ("weapon Ares Predator", "only a Free Action left", 15),
        ("smartlink, weapon Ares Predator", "1 Simple Action left", 15),
        ("weapon Ruger Super Warhawk", "only a Free Action left", 6),
    ],
)
def test_what_reloading_costs(t, sheet, left, rounds):
    t.duel(sheet)("gm: /init set who:Razor field:ammo value:0")
    assert left in t("ann: /action name:reload").public
    assert list(t.of("Razor")["ammo"].values()) == [rounds]


def test_a_clip_change_can_span_two_actions(t):
    shoot(t.duel(tank=TOUGH))
    t.refused("ann: /action name:reload", "remove clip", "insert clip")
    do(t, "remove clip")
    assert t.of("Razor")["ammo"] == {"Ares Predator": 0}
    t("gm: /pass to:Razor")
    do(t, "insert clip")
    shoot(t)
    assert t.of("Razor")["ammo"] == {"Ares Predator": 14}


@pytest.mark.parametrize(("sheet", "left"), [(AK, "only a Free"), (f"smartlink, {AK}", "1 Simple")])
def test_changing_mode_is_simple_or_with_a_smartgun_free(t, sheet, left):
    shoot(t.duel(sheet, TOUGH))
    t("gm: /pass to:Razor")
    assert left in t("ann: /attack target:Tank mode:BF").public


def test_changing_guns_takes_a_simple_action(t):
    shoot(t.duel(f"weapon Ares Predator, {AK}", TOUGH))
    t.refused("ann: /attack target:Tank weapon:AK", "ready weapon")
    t("ann: /action name:ready target:AK")
    t("gm: /pass to:Razor")
    shoot(t, "times:2")
    assert t.of("Razor")["ammo"]["AK-97 Carbine"] == 28


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("name:dance", "no action"),
        ("name:reload", "is full"),
        ("name:stand", "already standing"),
        ("name:insert", "old clip"),
        ("name:mode", "SA only"),
        ("name:prone target:Tank", "no `target`"),
    ],
)
def test_refusals(t, options, words):
    t.duel().refused(f"ann: /action {options}", words)


def test_aim_is_lost_when_the_attack_has_to_ready_another_gun(t):
    t.duel(f"weapon Ares Predator, {AK}", TOUGH)("ann: /action name:ready target:Ares")
    do(t, "aim")
    t("gm: /pass to:Razor")
    assert shoot(t, "weapon:SMG") == [4]


def test_before_initiative_a_player_can_reload_but_not_aim(t):
    t("gm: /init start system:sr2")
    t("ann: /init join stats:Guard")
    t("gm: /init set who:Ann field:ammo value:1")
    t.refused("ann: /action name:aim", "/init roll")
    do(t, "reload")
    assert t.of("Ann")["ammo"] == {"Browning Max-Power": 10}
