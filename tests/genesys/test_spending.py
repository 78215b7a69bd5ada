import pytest

from engine.core.errors import NotAllowed, Stale
from tests.genesys.test_attack import SHOOT, gun

BACK = "gm: /attack as:Thug target:Kara"


def left(t, name="Kara"):
    return t.fighter(name).stance.balance.symbols


@pytest.mark.stored
def test_aim_attack_and_a_spend_take_two_interactions(t):
    said = t.duel()(f"{SHOOT} mods:aim", "2 8 5 1 1")
    t.press("ann", said.menus[0], "critical")
    assert (len(t.of("Thug")["criticals"]) > 0, left(t)) == (True, {})


@pytest.mark.stored
def test_a_menu_serves_once_and_undo_issues_a_fresh_one(t):
    menu = t.duel().shoot("4 advantage").menus[0]
    later = t.press("ann", menu, "setback").menus[0]
    with pytest.raises(Stale):
        t.press("ann", menu, "setback")
    fresh = t("ann: /undo").menus[0]
    for old in (menu, later):
        with pytest.raises(Stale):
            t.press("ann", old, "setback")
    t.restart()
    t.press("ann", fresh, "disarm")
    assert left(t) == {"advantage": 1}


@pytest.mark.parametrize("symbols", ["1 advantage", "3 advantage", "7 advantage", "3 threat"])
@pytest.mark.parametrize("hit", [0, 1])
@pytest.mark.stored
def test_everything_on_a_menu_can_be_bought(t, symbols, hit):
    t.duel(
        gun("auto-fire, linked 1, blast 5, burn 1, stun 2, sunder, guided 2, knockdown"), "nemesis"
    )
    t("bob: /init join")
    t('gm: /damage target:Kara amount:"3 strain"')
    offered = t.shoot(symbols, hit, "mode:auto").offered
    assert offered
    for value in offered:
        t(f'gm: /spend what:"{value}"')
        t("gm: /undo")


def test_a_spend_that_cannot_be_paid_is_refused_with_its_price(t):
    said = t.duel().shoot("2 advantage")
    assert "critical" not in said.offered
    t.refused("ann: /spend what:crit", "costs 3 advantage", "2 advantage left")
    t.refused('ann: /spend what:"boost, setback"', "nothing left")
    t.refused("ann: /spend what:blast", "no Blast")
    t.refused("ann: /spend what:juggle", "2 advantage: ")


def test_a_triumph_pays_any_cost_and_advantage_is_used_first(t):
    t.duel()(SHOOT, "12 8 5 1")
    t("ann: /spend what:setback")
    assert left(t) == {"advantage": 1, "triumph": 1}
    t("ann: /spend what:crit", "23")
    assert left(t) == {"advantage": 1}


def test_a_triumph_can_be_asked_for(t):
    t.duel()(SHOOT, "12 8 5 1")
    t('ann: /spend what:"crit with triumph"', "23")
    assert left(t) == {"advantage": 3}


@pytest.mark.stored
def test_good_symbols_are_the_rollers_and_bad_ones_the_other_sides(t):
    t.two_a_side()
    menu = t.shoot("2 advantage").menus[0]
    with pytest.raises(NotAllowed):
        t.press("bob", menu, "boost")
    t("gm: /attack as:Kara target:Thug", "1 1 1 7")
    t.refused('ann: /spend what:"suffer strain"', "Only a GM")
    t('gm: /spend what:"2 strain"')
    assert t.harm("Kara") == (0, 2)
    t("gm: /attack as:Boss target:Kara", "1 1 7")
    t("bob: /spend what:strain")
    assert t.harm("Boss") == (0, 1)


def test_a_balance_outlasts_the_pass_until_the_next_check(t):
    t.duel().shoot("4 advantage")
    t("ann: /pass")
    t("ann: /spend what:setback")
    assert "2 advantage of the attack unspent" in t("ann: /roll what:cool", "5 1").public
    t.refused("ann: /spend what:boost", "1 advantage left")


def test_the_tables_own_words(t):
    t.duel().shoot("3 advantage")
    assert (
        "the lamp, and its oil" in t('ann: /spend what:"2 advantage: the lamp, and its oil"').public
    )
    assert left(t) == {"advantage": 1}


def test_strain_is_recovered(t):
    t.duel()('gm: /damage target:Kara amount:"2 strain"')
    t.shoot("3 advantage")
    t('ann: /spend what:"strain x2"')
    assert (t.harm("Kara"), left(t)) == ((0, 0), {"advantage": 1})
    t.refused("ann: /spend what:strain", "that much strain")


def test_a_free_manoeuvre_is_never_a_third(t):
    t.duel().shoot("aim, 4 advantage")
    t("ann: /spend what:manoeuvre")
    t.refused("ann: /spend what:manoeuvre", "third")
    t("ann: /action name:cover")
    assert t.harm("Kara") == (0, 0)


@pytest.mark.parametrize(
    ("symbols", "what", "who", "first"),
    [
        ("1 advantage", "boost next ally", "Brand", "ggb"),
        ("1 advantage", "boost next ally", "Kara", "gg"),
        ("2 advantage", "boost", "Kara", "ggb"),
        ("2 advantage", "boost: Brand", "Brand", "ggb"),
        ("2 advantage", "setback", "Thug", "ggk"),
        ("2 threat", "boost", "Thug", "ggb"),
    ],
)
@pytest.mark.stored
def test_dice_for_the_next_check(t, symbols, what, who, first):
    t.two_a_side().shoot(symbols)
    t(f'gm: /spend what:"{what}"')
    assert [t.pool(f"gm: /roll what:cool as:{who}") for _ in "12"] == [first, "gg"]


@pytest.mark.parametrize(
    ("faces", "what", "who", "pool"),
    [
        ("12 1 1 1", "upgrade", "Kara", "yg"),
        ("12 1 1 1", "upgrade difficulty", "Thug", "ggp"),
        ("1 1 1 12", "upgrade difficulty", "Kara", "ggp"),
    ],
)
@pytest.mark.stored
def test_triumph_and_despair_upgrade(t, faces, what, who, pool):
    t.duel(thug="adversary 1")(SHOOT, faces)
    t(f'gm: /spend what:"{what}"')
    assert t.pool(f"gm: /roll what:cool as:{who}") == pool


@pytest.mark.stored
def test_defence_is_voided_for_the_round(t):
    t.duel(thug="defence 2").shoot("3 advantage")
    t('ann: /spend what:"void defence"')
    assert t.pool("gm: /attack as:Kara target:Thug") == "yggp"
    t.next_round()
    assert t.pool(SHOOT) == "yggpkk"


@pytest.mark.stored
def test_bought_defence_and_ignoring_the_dark_last_through_the_next_turn(t):
    t.duel().shoot("6 advantage")
    t('ann: /spend what:"ranged defence, ignore environment"')
    seen = []
    for _ in "12":
        t.next_round()
        seen.append((t.pool(BACK), t.pool(f"{SHOOT} mods:darkness")))
    assert seen == [("ggpk", "yggp"), ("ggp", "yggpkk")]


def test_hampering_takes_the_damage_back(t):
    t.duel().shoot("3 advantage", 20)
    t('ann: /spend what:"hamper: a shot in the boot"')
    assert (t.harm("Thug"), t.of("Thug")["criticals"]) == ((0, 0), [])


def test_two_triumphs_destroy_an_item(t):
    t.duel("ranged light 2")(SHOOT, "12 12 1 1")
    t("ann: /spend what:destroy")
    t.refused(BACK, "destroyed")


def test_threat_costs_cover_footing_and_gives_the_foe_a_manoeuvre(t):
    t.duel()("ann: /action name:cover")
    t.shoot("6 threat")
    t('gm: /spend what:"lose benefit, prone, foe manoeuvre"')
    stance = t.fighter("Kara").stance
    assert (stance.cover, stance.prone) == (False, True)
    assert "GM's call" not in t("gm: /action name:cover as:Thug").public


@pytest.mark.stored
def test_despair_empties_or_damages_the_weapon(t):
    t.duel(thug="adversary 3")(SHOOT, "1 1 1 12 12")
    t('gm: /spend what:"out of ammo, weapon damaged"')
    t.next_round()
    t.refused(SHOOT, "out of ammunition")
    t("ann: /action name:reload")
    assert t.pool(SHOOT) == "yggrrk"


def test_each_extra_hit_is_soaked_by_itself(t):
    t.duel(gun("linked 1", 7), "soak 5").shoot("4 advantage")
    t("ann: /spend what:linked")
    assert t.harm("Thug") == (3 + 3, 0)
    t.refused("ann: /spend what:linked", "at most 1")


@pytest.mark.stored
def test_auto_fire_is_declared_and_walks_to_targets_named_first(t):
    t.duel(gun("auto-fire"))("gm: /init add name:Boss stats:'nemesis, adversary 1'")
    t("gm: /init add name:Cook stats:rival")
    t.shoot("2 advantage")
    t.refused("ann: /spend what:auto-fire", "before the roll")
    t.refused("gm: /attack as:Kara target:Thug,Boss", "one target")
    t("gm: /undo")
    assert "🟥- 🟪-" in t.shoot("6 advantage", 1, "mode:auto", "Thug, Boss").public
    t.refused("ann: /spend what:auto-fire target:Cook", "not named")
    t('ann: /spend what:"auto-fire x2" target:Boss')
    assert (t.harm("Thug"), t.harm("Boss")) == ((5, 0), (10, 0))


@pytest.mark.parametrize(("hit", "cost", "thug", "boss"), [(2, 2, 6, 5), (0, 3, 3, 3)])
def test_blast_on_a_hit_and_on_a_miss(t, hit, cost, thug, boss):
    t.duel(gun("blast 5"))("gm: /init add name:Boss stats:nemesis")
    t("gm: /action name:engage as:Boss target:Thug")
    t.shoot("3 advantage", hit)
    t("ann: /spend what:blast")
    assert (t.harm("Thug")[0], t.harm("Boss")[0], sum(left(t).values())) == (thug, boss, 3 - cost)


def test_each_minion_soaks_a_blast(t):
    t.duel(gun("blast 4", 4), "minion, wounds 5", 4).shoot("2 advantage")
    t("ann: /spend what:blast")
    assert t.harm("Thug") == (3 + 3 * 3, 0)


def test_burn_deals_base_damage_at_the_start_of_each_turn(t):
    t.duel(gun("burn 2"), "wounds 30").shoot("2 advantage")
    t("ann: /spend what:burn")
    wounds = []
    for _ in range(3):
        t("ann: /pass")
        wounds.append(t.harm("Thug")[0])
        t("gm: /pass")
    assert wounds == [9, 13, 13]


@pytest.mark.parametrize(
    ("quality", "action", "faces"),
    [
        ("burn", '"put out fire"', "2 1 1 1"),
        ("burn", '"put out fire" target:soft', "2 1 1"),
        ("ensnare", "escape", "2 1 1 1 1"),
    ],
)
def test_an_action_ends_fire_or_a_snare(t, quality, action, faces):
    t.duel(gun(f"{quality} 3")).shoot("2 advantage")
    t(f"ann: /spend what:{quality}")
    t("ann: /pass")
    t(f"gm: /action name:{action}", faces)
    assert t.fighter("Thug").stance.effects == ()


@pytest.mark.parametrize(
    ("quality", "state"),
    [("concussive", "staggered"), ("disorient", "disoriented"), ("ensnare", "immobilised")],
)
def test_a_quality_lasts_its_rating_in_rounds(t, quality, state):
    t.duel(gun(f"{quality} 2")).shoot("2 advantage")
    t(f"ann: /spend what:{quality}")
    held = []
    for _ in range(3):
        t("ann: /pass")
        held.append(t.fighter("Thug").has(state))
        t("gm: /pass")
    assert held == [True, True, False]


def test_a_quality_needs_a_hit(t):
    t.duel(gun("stun 3")).shoot("2 advantage", 0)
    t.refused("ann: /spend what:stun", "needs a hit")


def test_stun_is_not_soaked_and_knockdown_costs_more_on_the_large(t):
    t.duel(gun("stun 3, knockdown"), "nemesis, silhouette 2").shoot("5 advantage")
    t("ann: /spend what:stun,knockdown")
    assert (t.harm("Thug"), t.fighter("Thug").stance.prone, left(t)) == ((5, 3), True, {})


@pytest.mark.stored
def test_sunder_wears_an_item_down_even_on_a_miss(t):
    t.duel(gun("sunder")).shoot("3 advantage", 0)
    pools = []
    for _ in "12":
        t("ann: /spend what:sunder")
        pools.append(t.pool(BACK))
    t("ann: /spend what:sunder")
    assert pools == ["ggpk", "ggpp"]
    t.refused(BACK, "major damage")
    t('gm: /init set who:Thug field:"wear Heavy pistol" value:none')
    assert t.pool(BACK) == "ggp"


def test_a_reinforced_item_ignores_sunder(t):
    t.duel(gun("sunder"), "weapon Sword (reinforced)").shoot("1 advantage")
    t.refused("ann: /spend what:sunder", "Reinforced")


def test_guided_attacks_again_when_the_round_ends(t):
    t.duel(gun("guided 3")).shoot("3 advantage", 0)
    t("ann: /spend what:guided")
    t("ann: /pass", "")
    assert "🟩✓✓ 🟩- 🟩- 🟪- 🟪-" in t("gm: /pass", "4 1 1 1 1").public
    assert t.harm("Thug") == (6, 0)


def test_story_points_start_at_one_a_player_and_one_for_the_gm(t):
    assert t.two_a_side().story == (2, 1)


@pytest.mark.stored
def test_each_side_may_spend_one_and_it_passes_after_the_check(t):
    t.duel()('gm: /spend what:"story point"')
    assert t.story == (1, 0)
    t.refused('gm: /spend what:"story point"', "One is the most")
    assert t.pool(f"{SHOOT} pool:1") == "yygr"
    assert t.story == (1, 1)


@pytest.mark.stored
def test_an_empty_pool_is_refused_and_undo_gives_a_point_back(t):
    t.duel()('ann: /spend what:"story point: I brought a rope"')
    assert t.story == (0, 2)
    t.refused(f"{SHOOT} pool:1", "no Story Point")
    t("gm: /undo")
    assert t.story == (1, 1)


@pytest.mark.stored
def test_story_points_last_across_fights_and_none_is_lost(t):
    t.duel()('ann: /spend what:"story point" target:Thug')
    t("gm: /init end")
    t("gm: /init start system:genesys")
    t("ann: /init join")
    assert t.story == (1, 1), "its check never came"
    t('gm: /init set who:players field:"story points" value:4')
    assert t.story == (4, 1)
    t('gm: /init set who:gm field:"story points" value:reset')
    assert t.story == (1, 1)


@pytest.mark.stored
def test_a_thread_shares_the_points_and_undo_takes_back_only_its_own(t):
    t.two_a_side()('ann: /spend what:"story point: a rope"')
    t("gm: /init start system:genesys", channel=7)
    t('gm: /init set who:gm field:"story points" value:9', channel=7)
    t("gm: /undo")
    assert t.story == (2, 8)


@pytest.mark.parametrize(
    ("what", "rest"),
    [
        ("3 advantage on a critical", {"triumph": 1}),
        ("triumph: crit", {"advantage": 3}),
        ("2 advantage for boost", {"advantage": 1, "triumph": 1}),
        ("boost to Kara", {"advantage": 1, "triumph": 1}),
        ("recover 2 strain", {"advantage": 1, "triumph": 1}),
    ],
)
def test_a_purchase_is_understood_as_people_say_it(t, what, rest):
    t.duel()('gm: /damage target:Kara amount:"2 strain"')
    t(SHOOT, "12 8 5 1")
    t.refused("ann: /spend what:triumph", "Say what it buys")
    t.dice.queue.append(23)
    assert "own idea" not in t(f'ann: /spend what:"{what}"').reply.public[0].title
    assert left(t) == rest


@pytest.mark.stored
def test_after_a_group_attack_the_gm_spends_from_whoever_can_pay(t):
    t.duel()("gm: /init add name:Sniper count:2 group:true")
    t("gm: /attack as:Sniper target:Kara", "1 1 8 1 1 1   1 1 1 1 1 1")
    t("gm: /spend what:setback")
    assert t.pool("ann: /roll what:cool") == "ggk"
