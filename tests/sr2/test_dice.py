import pytest

from bot.play.dice import ScriptedDice
from engine.core.dice import Dice, FairSource
from engine.systems.sr2.dice import Term, open_test, success_test
from engine.systems.sr2.dice import Test as SuccessTest


def loaded(*faces):
    source = ScriptedDice(0)
    source.queue.extend(faces)
    return Dice(source), source.queue


def tn(value):
    return [Term(label="base", value=value)]


def test_a_die_at_or_above_the_target_number_succeeds():
    dice, _ = loaded(3, 4, 5, 6)
    assert success_test(dice, tn(4), 4).successes == 3


def test_the_target_number_is_never_below_2_so_a_1_always_fails():
    dice, _ = loaded(1, 2)
    test = success_test(dice, tn(-3), 2)
    assert (test.tn, test.successes) == (2, 1)


def test_6_6_1_makes_13():
    dice, _ = loaded(6, 6, 1)
    assert open_test(dice, 1).highest == 13


@pytest.mark.parametrize(("target", "successes", "left"), [(11, 1, 1), (13, 1, 0), (14, 0, 0)])
def test_a_6_is_rolled_again_only_while_that_can_matter(target, successes, left):
    dice, queue = loaded(6, 6, 1)
    assert success_test(dice, tn(target), 1).successes == successes
    assert len(queue) == left


def test_a_6_is_not_rolled_again_at_target_number_6():
    dice, queue = loaded(6, 6, 5)
    assert success_test(dice, tn(6), 2).successes == 2
    assert list(queue) == [5]


def test_sixes_are_rolled_again_in_waves_after_own_and_pool_dice():
    dice, _ = loaded(6, 2, 6, 6, 3, 4)
    test = success_test(dice, tn(20), 2, 1)
    assert (test.own, test.pool) == ((16, 2), (9,))


@pytest.mark.parametrize(("faces", "disaster"), [((1, 1, 1), True), ((1, 1, 2), False)])
def test_all_ones_is_a_disaster(faces, disaster):
    assert success_test(loaded(*faces)[0], tn(4), 2, 1).disaster is disaster


def test_the_fair_source_gives_every_face_and_no_other():
    source = FairSource()
    assert {source.face(6) for _ in range(1000)} == {1, 2, 3, 4, 5, 6}


class TestRoll:
    @pytest.mark.stored
    def test_bare_dice_need_no_fight(self, t):
        assert "3 dice: 2 successes" in t("ann: /roll what:3 tn:5", "5 6 4").public

    @pytest.mark.stored
    def test_the_target_number_is_4_unless_given(self, t):
        assert "1 success" in t("ann: /roll what:2", "4 3").public

    @pytest.mark.stored
    def test_an_open_test_keeps_the_highest_die(self, t):
        assert "Open Test 10" in t("ann: /roll what:2d6 tn:open", "6 5 4").public

    @pytest.mark.stored
    def test_dice_without_a_target_number_are_added(self, t):
        assert "2D6+3: 12" in t("ann: /roll what:2d6+3", "4 5").public

    @pytest.mark.stored
    def test_a_disaster_is_flagged(self, t):
        assert "disaster" in t("ann: /roll what:2", "1 1").public

    def test_a_skill_takes_wounds_mods_and_pool(self, t):
        t.duel("stealth 2")("gm: /damage target:Razor amount:1")
        said = t("ann: /roll what:stealth tn:3 mods:+1 pool:1", "5 4 5")
        assert "TN 5 = base 3, other +1, wounds +1" in said.public
        assert "2 successes" in said.public
        assert t.of("Razor")["combat_pool"] == 3

    def test_the_untrained_roll_the_linked_attribute_at_plus_4(self, t):
        t.duel("quickness 2")("ann: /roll what:stealth", "6 5 2")
        assert t.told(SuccessTest)[0].tn == 8
        assert t.told(SuccessTest)[0].successes == 1

    @pytest.mark.stored
    def test_a_character_rolls_between_fights(self, t):
        t.duel("willpower 2")("gm: /init end")
        assert "Razor rolls Willpower: 2 successes" in t("ann: /roll what:wil", "4 4").public

    @pytest.mark.parametrize(
        ("options", "words"),
        [
            ("what:201", "1 to 200"),
            ("what:99999999999999999999999", "1 to 200"),
            ("what:0", "1 to 200"),
            ("what:firearms", "no sheet"),
            ("what:3 tn:hard", "`tn`"),
            ("what:3 pool:2", "`pool`"),
            ("what:2d8 tn:4", "added up"),
            ("what:3 tn:open mods:+1", "Open Test"),
            ("what:3 mods:tripod", "does not bear"),
        ],
    )
    @pytest.mark.stored
    def test_refusals(self, t, options, words):
        t.refused(f"ann: /roll {options}", words)
