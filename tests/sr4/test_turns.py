import pytest

from engine.core.errors import Stale
from tests.sr4.conftest import hits

SHOOT, BACK = "ann: /attack target:Guard", "gm: /attack as:Guard target:Razor"


def test_the_score_is_initiative_plus_hits_and_an_ambush_adds_two_dice(t):
    t("gm: /init start system:sr4")
    t("gm: /init add name:A stats:'body 3'")
    t("ann: /init join character:B stats:'body 3'")
    t("gm: /init roll surprised:enemy", "3 2 4 5 5 6 " + hits(1, 8))
    assert [t.of(name)["initiative"] for name in "AB"] == [9, 7]
    t("gm: /pass to:turn", "2 " * 12)


def test_passes(t):
    assert t.line_up(A=(5, 3), B=(9, 1), C=(7, 2)).rest_of_turn() == "B C A C A A"


def test_ties_go_to_edge_then_initiative_then_reaction(t):
    t("gm: /init start system:sr4")
    for name, stats in zip(
        "ABCD", ("body 3", "reaction 4, intuition 2", "intuition 4", "edge 2"), strict=True
    ):
        t(f"gm: /init add name:{name} stats:'{stats}'")
    assert t.begin(A=8, B=8, C=8, D=8).rest_of_turn() == "D C B A"


def test_a_wound_moves_the_score_at_once_and_costs_or_gives_nobody_a_turn(t):
    t.line_up(A=(10, 1), B=(9, 1), C=(8, 1), D=(7, 1))("gm: /pass")
    for name in "ABC":
        t(f"gm: /damage target:{name} amount:9")
    assert (t.current, t.of("B")["initiative"]) == ("B", 6)
    t("gm: /heal target:A")
    assert t.rest_of_turn() == "B D C"


def test_at_no_initiative_a_fighter_does_not_act(t):
    t.line_up(A=(9, 1), B=(2, 2))("gm: /damage target:B amount:6")
    assert t.rest_of_turn() == "A"


@pytest.mark.parametrize(("passes", "rest"), [(1, "A A"), (3, "A Late A Late")])
def test_who_joins_in_the_second_pass_gets_only_the_passes_left(t, passes, rest):
    t.line_up(A=(9, 3))("gm: /pass")
    t(f"gm: /init add name:Late stats:'passes {passes}'", "2 " * 6)
    assert t.rest_of_turn() == rest


@pytest.mark.parametrize(("gone", "rest"), [("A", "B C"), ("B", "C"), ("C", "B")])
def test_removal_skips_nobody(t, gone, rest):
    t.line_up(A=(9, 1), B=(8, 1), C=(7, 1))("gm: /pass")
    t(f"gm: /init remove who:{gone}")
    assert t.rest_of_turn() == rest


@pytest.mark.stored
def test_the_unnoticed_get_one_action_before_initiative_against_no_defence(t):
    t("gm: /init start system:sr4")
    t("ann: /init join stats:'pistols 3, weapon Colt America L36'")
    t("gm: /init add name:Guard stats:'body 3'")
    t.refused(SHOOT, "unnoticed")
    t("gm: /init set who:Ann field:unnoticed value:true")
    assert t.counts(SHOOT) == [6, 3]
    t.refused(SHOOT, "Initiative has not been rolled")


def test_edge_before_the_roll_adds_dice_and_every_six_rolls_again(t):
    assert "5 hits" in t.duel()("ann: /roll what:body pool:1", "6 5 2 6 2   6 2   5").public
    t.refused("ann: /spend what:reroll", "one point of Edge")
    t("ann: /roll what:body pool:1 mods:-9", "2 2")
    t.refused("ann: /roll what:body pool:1", "no Edge left")
    t("gm: /heal target:Razor amount:edge")
    assert t.of("Razor")["edge"] == 2


@pytest.mark.parametrize(
    ("what", "faces", "result"),
    [("reroll", "5 2", "2 hits\n"), ("edge dice", "6 2 5", "3 hits\n"), ("glitch", "", "1 hit\n")],
)
def test_edge_after_the_roll(t, what, faces, result):
    t.duel()("ann: /roll what:body", "6 1 1")
    assert result in t(f'ann: /spend what:"{what}"', faces).public
    assert t.of("Razor")["edge"] == 1


def test_a_reroll_works_the_attack_out_anew_with_every_other_die_kept(t):
    t.duel()(SHOOT, hits(2, 6) + hits(1, 3) + hits(3, 3))
    assert (t.boxes("Guard"), t.of("Guard")["prone"]) == ((3, 0), False)
    t("ann: /spend what:reroll", hits(2, 4))
    assert (t.boxes("Guard"), t.of("Guard")["prone"]) == ((5, 0), True)


@pytest.mark.stored
def test_a_reroll_can_turn_a_miss_into_a_hit(t):
    menu = t.duel()(SHOOT, hits(0, 6)).menus[0]
    t.dice.queue.extend(map(int, (hits(1, 6) + hits(0, 6)).split()))
    t.press("ann", menu, "reroll")
    assert t.boxes("Guard") == (6, 0)
    with pytest.raises(Stale):
        t.press("ann", menu, "edge dice")


@pytest.mark.parametrize(("what", "boxes"), [("reroll", (3, 0)), ("reroll defence", (0, 0))])
def test_the_victim_can_reroll_either_roll(t, what, boxes):
    t.duel()(BACK, hits(1, 6))
    t("ann: /soak", hits(0, 6))
    t(f'ann: /spend what:"{what}"', "5 5 5")
    assert (t.boxes("Razor"), t.of("Razor")["prone"]) == (boxes, False)


def test_the_offer_lapses_when_either_rolls_again(t):
    t.duel()(SHOOT, hits(0, 6))
    t("gm: /roll what:body as:Guard")
    t.refused("ann: /spend what:reroll", "still open")


@pytest.mark.stored
def test_edge_on_the_defence_or_the_soak(t):
    t.duel()(BACK, hits(3, 6))
    assert t.counts("ann: /soak pool:1") == [5, 3]
    t("gm: /heal target:Razor")
    t(BACK, hits(3, 6))
    assert t.counts('ann: /soak mods:"edge on soak"') == [3, 5]


def test_edge_to_go_first_and_for_one_more_pass(t):
    t.line_up(A=(9, 2), B=(5, 1))("gm: /init set who:B field:edge value:2")
    t('gm: /spend what:"go first" as:B')
    t('gm: /spend what:"extra pass" as:B')
    assert [t.rest_of_turn(), t.rest_of_turn()] == ["B A A B", "A B A"]


def test_edge_on_initiative_before_and_after(t):
    t("gm: /init start system:sr4")
    t("ann: /init join stats:'edge 2'")
    t("ann: /spend what:initiative")
    t("gm: /init roll", hits(2, 8))
    assert t.of("Ann")["initiative"] == 8
    t("ann: /pass", hits(1, 6))
    t("ann: /spend what:reroll", hits(3, 5))
    assert t.of("Ann")["initiative"] == 10


def test_dead_mans_trigger_always_works(t):
    t.duel("agility 6")("gm: /damage target:Razor amount:10")
    t.refused(SHOOT, "trigger")
    t("ann: /spend what:trigger", "")
    t(SHOOT, hits(1, 6) + hits(0, 6))
    t.refused(SHOOT, "cannot act")
    t.refused("ann: /spend what:trigger", "once")
    assert t.boxes("Guard") == (6, 0)
