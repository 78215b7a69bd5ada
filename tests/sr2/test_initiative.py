import pytest


def add(t, name, stats, more=""):
    t(f'gm: /init add name:{name} stats:"{stats}" {more}')


def test_reaction_5_and_a_7_on_2d6_acts_on_12_and_2(t):
    t("gm: /init start system:sr2")
    add(t, "A", "reaction 5, initiative dice 2")
    t("gm: /init roll", "3 4")
    assert t.fight.turn.score == 12
    t("gm: /pass")
    assert t.fight.turn.score == 2


def test_reaction_is_half_of_quickness_and_intelligence_and_the_die_does_not_explode(t):
    t("gm: /init start system:sr2")
    add(t, "A", "quickness 5, intelligence 4")
    t("gm: /init roll", "6")
    assert t.fight.turn.score == 10


@pytest.mark.parametrize(("total", "actions"), [(1, 1), (10, 1), (11, 2), (20, 2), (21, 3)])
def test_a_fighter_acts_while_the_total_is_above_0(t, total, actions):
    assert len(t.line_up(A=total).rest_of_turn().split()) == actions


@pytest.mark.parametrize(("system", "order"), [("sr2", "A B A B A"), ("sr2-book", "A A B A B")])
def test_27_against_12_in_phases_and_in_countdown(t, system, order):
    assert t.line_up(system, A=27, B=12).rest_of_turn() == order


@pytest.mark.stored
def test_a_switch_can_be_set_alone_and_back(t):
    t.line_up(A=27, B=12)("gm: /campaign rules rule:turn_order value:countdown")
    assert t.rest_of_turn() == "A A B A B"
    t("gm: /campaign rules rule:turn_order value:default")
    assert t.rest_of_turn() == "A B A B A"


def test_ties_go_to_reaction_then_to_the_order_of_joining(t):
    t("gm: /init start system:sr2")
    for name, reaction in (("A", 3), ("B", 5), ("C", 3)):
        add(t, name, f"reaction {reaction}")
    t("gm: /init roll", "5 3 5")
    assert t.rest_of_turn() == "B A C"


def test_wounds_lower_reaction_before_the_roll_and_not_in_mid_turn(t):
    t.duel()("gm: /damage target:Razor amount:6")
    t("gm: /pass")
    t("gm: /pass")
    assert t.fight.turn.score == 9
    t("gm: /pass", "4 1")
    assert t.fight.turn.score == 14


def test_at_reaction_0_a_fighter_does_not_act(t):
    t.duel()("gm: /damage target:Tank amount:6")
    t("gm: /pass to:turn", "1")
    assert t.rest_of_turn() == "Razor Razor"


def test_the_fastest_fighter_who_is_out_gets_no_action_in_a_new_turn(t):
    t.line_up(A=25, B=5)("gm: /damage target:A amount:10")
    t("gm: /pass to:turn")
    assert t.rest_of_turn() == "B"


@pytest.mark.parametrize("line", ["gm: /init remove who:A", "gm: /damage target:A amount:10"])
def test_when_one_who_has_acted_goes_nobody_is_skipped(t, line):
    t.line_up(A=9, B=8, C=7)("gm: /pass")
    t(line)
    assert t.rest_of_turn() == "B C"


@pytest.mark.parametrize(("passes", "then"), [(0, (1, "B")), (1, (1, "C")), (2, (2, "A"))])
def test_removing_the_current_fighter_moves_the_turn_on(t, passes, then):
    t.line_up(A=9, B=8, C=7)
    for _ in range(passes):
        t("gm: /pass")
    t(f"gm: /init remove who:{t.current}")
    assert (t.state["round"], t.current) == then


def test_removing_the_only_fighter_leaves_a_fight_that_can_go_on(t):
    t.line_up(A=9)("gm: /init remove who:A")
    assert t.current is None
    t("gm: /init add name:Guard")
    assert t.current == "Guard"


def test_when_everyone_is_down_the_turn_stops(t):
    t.line_up(A=9)("gm: /damage target:A amount:10")
    assert "Nobody can act" in t("gm: /pass").public
    t("gm: /heal target:A")
    t("gm: /pass")
    assert t.current == "A"


def test_a_player_can_end_a_phase_and_a_turn(t):
    t.duel()("gm: /init remove who:Tank")
    assert "phase 2" in t("ann: /pass").public
    t("ann: /pass", "1")
    assert (t.state["round"], t.current) == (2, "Razor")


def test_who_joins_in_the_second_phase_gets_only_what_is_left(t):
    t.line_up(A=13)("gm: /pass")
    t('gm: /init add name:B stats:"reaction 20"', "5")
    assert t.rest_of_turn() == "A B B"


def test_who_is_healed_does_not_get_back_the_actions_that_they_missed(t):
    t.line_up(A=25, B=22)("gm: /damage target:B amount:10")
    t("gm: /pass")
    t("gm: /heal target:B")
    assert t.rest_of_turn() == "A B A B"


@pytest.mark.parametrize("surprised", ["Tank", "enemy"])
def test_the_surprised_sit_out_the_first_turn_only(t, surprised):
    t("gm: /init start system:sr2")
    t('ann: /init join character:Razor stats:"reaction 1"')
    add(t, "Tank", "reaction 9")
    t(f"gm: /init roll surprised:{surprised}", "5 1 1  " + "4 " * 9 + "1")
    assert t.current == "Razor"
    t("ann: /pass", "1 1")
    assert t.current == "Tank"


def test_a_group_rolls_once_and_acts_together(t):
    t("gm: /init start system:sr2")
    t("gm: /init add name:Guard count:3 group:true")
    add(t, "Boss", "reaction 1")
    assert "Guard 1, Guard 2 and Guard 3 are up" in t("gm: /init roll", "6 1").public
    t("gm: /attack target:Boss times:2")
    assert t.current == "Guard 2"
    t("gm: /pass")
    assert t.current == "Boss"


def test_initiative_set_once_holds_for_one_turn(t):
    t("gm: /init start system:sr2")
    add(t, "A", "reaction 3")
    t("gm: /init set who:A field:initiative value:25")
    t("gm: /init roll", "")
    assert t.fight.turn.score == 25
    t("gm: /pass to:turn", "2")
    assert t.fight.turn.score == 5


def test_setting_initiative_in_mid_turn_gives_nobody_a_second_action_in_the_phase(t):
    t.line_up(A=9, B=8, C=7, D=6)("gm: /pass")
    t("gm: /init set who:A field:initiative value:10")
    t("gm: /init set who:D field:initiative value:10")
    assert t.rest_of_turn() == "B D C"


def test_the_gm_can_jump_to_a_fighter_and_nobody_loses_an_action(t):
    t.line_up(A=9, B=8, C=7)("gm: /pass to:C")
    assert t.rest_of_turn() == "C B"


def test_the_gm_can_jump_to_the_next_phase(t):
    t.line_up(A=19, B=18, C=7)("gm: /pass to:phase")
    assert t.rest_of_turn() == "A B"


def test_who_is_away_is_skipped(t):
    t.duel()("ann: /init set who:Razor field:away value:true")
    assert t.rest_of_turn() == "Tank"


def test_auto_pass_moves_the_turn_when_the_actions_are_spent(t):
    t.duel()("gm: /campaign rules rule:auto_pass value:on")
    t("ann: /action name:observe")
    assert t.current == "Razor"
    t("ann: /action name:observe")
    assert t.current == "Tank"


class TestCountdown:
    """A has acted on 27 and is up on 17; B waits on 8."""

    @pytest.fixture
    def t(self, t):
        t.line_up("sr2-book", A=27, B=8)("gm: /pass")
        return t

    def test_setting_initiative_keeps_an_action_that_is_still_to_come(self, t):
        t("gm: /init set who:B field:initiative value:9")
        assert t.rest_of_turn() == "A B A"

    @pytest.mark.parametrize(("reaction", "order"), [(3, "A B A C"), (22, "A C B A C")])
    def test_a_late_joiner_loses_only_what_the_count_has_passed(self, t, reaction, order):
        t(f'gm: /init add name:C stats:"reaction {reaction}"', "3")
        assert t.rest_of_turn() == order

    def test_the_next_phase_is_the_next_number(self, t):
        t("gm: /pass to:phase")
        assert t.current == "B"
