import pytest

from engine.core.commands import Soak
from tests.more import reach


def hit_razor(t, successes=3):
    """Tank's 9M lands with this many successes."""
    faces = ["6"] * successes + ["1"] * (4 - successes)
    return t("gm: /attack as:Tank target:Razor mods:-9", " ".join(faces))


@pytest.mark.stored
def test_9m_against_body_5_and_ballistic_4_is_resisted_at_5(t):
    t.duel(tank="armor 4/2")
    said = t("ann: /attack target:Tank", "4 4 4 4 1 1  5 5 4 4 4")
    assert "Serious wound" in said.public
    assert (
        "TN 5 = Power 9, armor -4" in t.ask("gm", "details", reach(said, "Details").ticket).private
    )
    assert t.boxes("Tank") == (6, 0)


def test_armor_never_takes_the_target_number_below_2(t):
    t.duel(tank="armor 12/0")("ann: /attack target:Tank", "4 1 1 1 1 1  2 2 2 1 1")
    assert t.boxes("Tank") == (1, 0)


@pytest.mark.parametrize(("system", "tn"), [("sr2", 4), ("sr2-book", 2)])
def test_wounds_raise_the_resistance_number_or_not(t, system, tn):
    t.duel("armor 9/0", system=system)("gm: /damage target:Razor amount:3")
    assert f"resist at TN {tn}" in hit_razor(t).public


@pytest.mark.parametrize(
    ("gun", "armor", "tn"),
    [("Ares Viper", "5/3", 3), ("Ares Viper", "5/1", 4), ("Super Shock", "5/3", 9)],
)
def test_flechettes_and_tasers_face_their_own_armor(t, gun, armor, tn):
    t.duel(f"armor {armor}", f"weapon {gun}")
    assert f"resist at TN {tn}" in hit_razor(t).public


def test_dermal_plating_adds_dice(t):
    t.duel(tank="dermal plating 2, armor 7/0")(
        "ann: /attack target:Tank", "4 1 1 1 1 1  1 1 2 2 2 2 2"
    )
    assert t.boxes("Tank") == (0, 0)


@pytest.mark.parametrize(
    ("pool_dice", "outcome", "boxes"),
    [("5 5 5 5", "clean miss", 0), ("5 5 5 1", "Moderate wound", 3)],
)
def test_the_clean_miss(t, pool_dice, outcome, boxes):
    hit_razor(t.duel("armor 4/0"))
    assert outcome in t("ann: /soak pool:4", f"1 1 1 {pool_dice}").public
    assert t.boxes("Razor") == (boxes, 0)


def test_body_successes_do_not_count_toward_a_clean_miss(t):
    hit_razor(t.duel("armor 4/0"), 1)
    t("ann: /soak pool:1", "5 5 5 1")
    assert t.fighter("Razor").monitor.physical == 1


def test_resistance_takes_any_number_of_pool_dice_but_only_those_left(t):
    hit_razor(t.duel("firearms 1, combat pool 9"))
    t.refused("ann: /soak pool:10", "9 Combat Pool dice left")
    t("ann: /soak pool:9")
    assert t.of("Razor")["combat_pool"] == 0


def test_combat_pool_is_half_of_three_attributes(t):
    assert t.duel("quickness 5, intelligence 4, willpower 4").of("Razor")["combat_pool"] == 6


@pytest.mark.parametrize(
    ("system", "next_action", "next_turn"), [("sr2", 1, 4), ("sr2-book", 4, 1)]
)
def test_the_pool_refreshes_each_turn_or_each_own_action(t, system, next_action, next_turn):
    t.duel(system=system)("ann: /roll what:firearms pool:3")
    t("gm: /pass to:Razor")
    assert t.of("Razor")["combat_pool"] == next_action
    t('gm: /init set who:Razor field:"combat pool" value:1')
    t('gm: /init set who:Tank field:"kept initiative" value:30')
    t("gm: /pass to:turn")
    assert t.of("Razor")["combat_pool"] == next_turn


class TestWaiting:
    def test_a_hit_on_a_player_with_pool_waits_and_pings_them(self, t):
        said = hit_razor(t.duel())
        assert (t.state["waiting"], t.boxes("Razor"), said.reply.pings) == (["Razor"], (0, 0), (2,))
        assert "Waiting for Razor" in t.tracker

    @pytest.mark.parametrize("field", ["field:pool value:0", "field:away value:true"])
    def test_with_nothing_to_choose_it_does_not_wait(self, t, field):
        t.duel()(f"gm: /init set who:Razor {field}")
        t("gm: /attack as:Tank target:Razor", "4 1 1 1  1 1 2")
        assert (t.state["waiting"], t.boxes("Razor")) == ([], (3, 0))

    def test_it_outlasts_a_pass_and_is_settled_before_acting(self, t):
        hit_razor(t.duel(), 1)
        t("ann: /pass")
        t("gm: /pass")
        t.refused("ann: /attack target:Tank", "/soak")
        t("ann: /soak", "2 2 2")
        assert t.boxes("Razor") == (3, 0)

    def test_it_is_resisted_from_the_old_pool_which_then_refreshes(self, t):
        t.duel()("ann: /roll what:firearms pool:3")
        hit_razor(t, 1)
        t("gm: /pass to:turn")
        t.refused("ann: /soak pool:2", "1 Combat Pool die left")
        t("ann: /soak pool:1", "2 2 2 2")
        assert t.of("Razor")["combat_pool"] == 4

    def test_hits_are_answered_oldest_first(self, t):
        hit_razor(t.duel(), 1)
        hit_razor(t, 2)
        t("gm: /soak", "2 2 2")
        assert (t.state["waiting"], t.boxes("Razor")) == (["Razor"], (3, 0))

    def test_soak_all_answers_every_hit_and_spends_nothing(self, t):
        hit_razor(t.duel(), 1)
        ticket = hit_razor(t, 1).button("Soak all").ticket
        t.dice.queue.extend([2] * 6)
        t.run("ann", Soak(ticket=ticket, everything=True))
        assert (t.state["waiting"], t.boxes("Razor"), t.of("Razor")["combat_pool"]) == (
            [],
            (6, 0),
            4,
        )

    def test_only_the_victims_player_or_a_gm_answers(self, t):
        hit_razor(t.duel())
        t.refused("bob: /soak", "No hit is waiting for you")
        t.refused("bob: /soak as:Razor", "their player or a GM")

    def test_npc_soak_ask_lets_the_gm_spend_an_npcs_pool(self, t):
        t.duel(tank="armor 5/0")("gm: /campaign rules rule:npc_soak value:ask")
        assert t("ann: /attack target:Tank", "4 1 1 1 1 1").reply.pings == (1,)
        assert "clean miss" in t("gm: /soak pool:2", "1 1 1 1 1 4 4").public

    @pytest.mark.stored
    def test_ending_the_fight_settles_it(self, t):
        hit_razor(t.duel(), 1)
        t("gm: /init end", "2 2 2")
        assert "Physical 3" in t.ask("ann", "status", None).private


def test_whose_turn_comes_with_a_hit_waiting_is_offered_soak_again(t):
    ticket = hit_razor(t.duel(), 4).button("Soak").ticket
    t("ann: /pass")
    assert t("gm: /pass").button("Soak").ticket == ticket
    t("gm: /init add name:Cop side:ally")
    assert "Razor cannot act" in t("ann: /soak", "2 2 2").public
