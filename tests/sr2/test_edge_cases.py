"""Where two rules meet."""

import pytest

from engine.systems.sr2.dice import Test as SuccessTest

MAGE = "magic 6, willpower 6, sorcery 6, karma 3, spell Armor 3 (sustained), spell Mana Bolt 3"
THROWER = "throwing weapons 2, weapon Offensive grenade"


@pytest.mark.stored
def test_the_button_takes_a_grenade_as_it_landed(t):
    t.duel(THROWER)
    said = t("ann: /attack target:Tank weapon:grenade", "2 2   6")
    assert "the Offensive grenade at Tank" in said.public
    assert "4S" in t.press("gm", said.button("As it landed")).public


def test_a_blast_cannot_place_one_fighter_twice(t):
    t.duel(THROWER)("ann: /attack target:Tank weapon:grenade", "2 2   6")
    t.refused("gm: /action name:blast target:'Tank@2, Tank@3'", "two distances")


@pytest.mark.parametrize(("on", "counts"), [("Tank", True), ("Razor", False)])
def test_cover_hinders_whoever_shoots_at_it(t, on, counts):
    t.duel()(f"gm: /effect add name:cover target:{on}")
    said = t("ann: /attack target:Tank", "2 2 2 2 2 2")
    assert ("partial cover +4" in said.public) == counts


def test_cover_hinders_a_combat_spell_and_the_rest_of_the_table_does_not(t):
    t.duel(MAGE)("gm: /effect add name:cover target:Tank")
    t.refused("ann: /cast spell:'Mana Bolt' target:Tank mods:'called shot'", "is for shots")
    said = t("ann: /cast spell:'Mana Bolt' target:Tank drain_pool:0", "5 5 5   5 5 5 5 5 5")
    assert "the spell fails" in said.public


def test_blind_fire_is_nothing_to_a_willpower_test(t):
    t.duel("willpower 2")("gm: /effect add name:Blind target:Razor modifier:'blind fire'")
    t("ann: /roll what:willpower", "4 4")
    assert t.told(SuccessTest)[0].successes == 2


@pytest.mark.stored
def test_a_spell_that_karma_saves_is_sustained_until_its_caster_falls(t):
    t.duel(MAGE)("ann: /cast spell:Armor drain_pool:0", "1 2 2   5 5 5 5 5 5")
    t("ann: /spend what:reroll", "5 5 5")
    assert "sustains Armor" in t.ask("ann", "status", None).private
    t("gm: /damage target:Razor amount:'10 stun'")
    assert "sustains" not in t.ask("ann", "status", None).private
    t("gm: /heal target:Razor amount:all")
    assert "sustains" not in t.ask("ann", "status", None).private


def test_karma_reworks_an_opposed_test(t):
    t.duel("stealth 3")("ann: /roll what:stealth vs:2", "4 2 2   4 4")
    assert "wins by 1" in t("ann: /spend what:reroll", "5 5").public
    assert t.told(SuccessTest)[0].successes == 3


def test_karma_goes_on_the_last_roll_even_of_bare_dice(t):
    t.duel("stealth 2")("ann: /roll what:stealth", "4 4")
    t("ann: /roll what:3", "2 2 4")
    t("ann: /spend what:reroll", "5 5")
    assert t.told(SuccessTest)[0].successes == 3


@pytest.mark.parametrize(
    ("what", "why"), [("2 rerolls", "one reroll at a time"), ("team", "buys"), ("2 karma", "buys")]
)
def test_karma_is_not_spent_on_a_guess(t, what, why):
    t.duel("stealth 2")("ann: /roll what:stealth", "2 2")
    t.refused(f"ann: /spend what:'{what}'", why)


def test_two_half_hours_of_rest_make_an_hour(t):
    t.duel("body 2")("gm: /damage target:Razor amount:'1 stun'")
    t("gm: /heal target:Razor time:'30 minutes'")
    t("gm: /heal target:Razor time:'30 minutes'", "4 4")
    assert t.boxes("Razor") == (0, 0)


def test_a_rest_says_when_the_next_healing_test_is_due(t):
    t.duel()("gm: /damage target:Razor amount:6")
    assert "due in 12 days" in t("gm: /heal target:Razor time:'1 week 1 day'").public
    t.refused("gm: /heal target:Razor method:bleed", "is not bleeding")


def test_three_who_strike_together_outnumber_one_by_two(t):
    t.duel("unarmed combat 3")("gm: /init add name:Thug stats:'unarmed combat 1' count:3")
    assert "defend at TN 6" in t("gm: /attack as:Thug target:Razor", "2 2 2").public
