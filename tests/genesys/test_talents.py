"""Talents, and the Force die. Kara has soak 3, and her pistol deals 6."""

import pytest

from engine.core.errors import NotAllowed
from engine.systems import game_of
from engine.systems.genesys.dice import Check

BLADE = "weapon Blade (melee, damage 8, crit 3, engaged)"


def blank(t, line):
    t.dice.queue.extend([1] * 100)
    try:
        return t(line)
    finally:
        t.dice.queue.clear()


def pool(t, line):
    blank(t, line)
    return t.told(Check)[0].pool.short


def struck(t, kara, weapon="Blade"):
    """Thug hits Kara with one success."""
    t.duel(f"wounds 20, {kara}", f"rival, {BLADE}")
    return blank(t, f"gm: /attack as:Thug target:Kara weapon:{weapon} mods:'1 success'")


def test_parry_takes_two_and_its_ranks_off_for_three_strain(t):
    button = struck(t, "Parry 2, weapon Sword").button("Parry")
    assert t.harm("Kara") == (9 - 3, 0)
    with pytest.raises(NotAllowed):
        t(f"bob: /action name:'{button.argument}'")
    t(f"ann: /action name:'{button.argument}'")
    assert t.harm("Kara") == (9 - 4 - 3, 3)
    t.refused("ann: /action name:parry", "no hit")


@pytest.mark.parametrize(
    ("kara", "weapon", "offered"),
    [
        ("Parry 1, weapon Heavy pistol", "Blade", []),
        ("Parry 1, weapon Sword", "Heavy", []),
        ("Reflect 1, weapon Sword", "Heavy", ["Reflect"]),
    ],
)
def test_parry_meets_blows_and_reflect_shots_with_a_blade_in_hand(t, kara, weapon, offered):
    labels = struck(t, kara, weapon).labels
    assert [label for label in labels if label in ("Parry", "Reflect")] == offered


def test_a_parry_takes_back_the_fall_and_its_critical(t):
    struck(t, "Parry 2, weapon Sword, wounds 4")
    assert t.of("Kara")["status"] != "up"
    t("ann: /action name:parry")
    assert (t.of("Kara")["status"], t.fighter("Kara").condition.injuries) == ("up", ())


def test_a_rival_pays_for_a_parry_in_wounds(t):
    t.duel(BLADE, "rival, Parry 3, weapon Sword").shoot()
    t("gm: /action name:parry")
    assert t.harm("Thug") == (9 - 5 - 2 + 3, 0)


@pytest.mark.parametrize(("band", "more"), [("short", 2), ("medium", 0)])
def test_point_blank_counts_only_up_close(t, band, more):
    t.duel("Point Blank 2").shoot(options=f"range:{band}")
    assert t.harm("Thug") == (6 + 1 + more - 2, 0)


def test_feral_strength_counts_in_melee(t):
    t.duel(f"Feral Strength 2, {BLADE}").shoot()
    assert t.harm("Thug") == (8 + 1 + 2 - 2, 0)


def test_quick_strike_boosts_until_the_target_has_had_a_turn(t):
    assert pool(t.duel("Quick Strike 2"), "ann: /attack target:Thug").count("b") == 2
    t.next_round()
    assert "b" not in pool(t, "ann: /attack target:Thug")


def test_side_step_upgrades_shots_for_strain(t):
    t.duel("Side Step 1")("ann: /action name:'side step'")
    assert t.harm("Kara") == (0, 1)
    assert "r" in pool(t, "gm: /attack as:Thug target:Kara")


def test_a_standing_dodge_pays_before_the_roll(t):
    t.duel("Dodge 2")("ann: /init set who:Kara field:standing value:'dodge 1'")
    assert pool(t, "gm: /attack as:Thug target:Kara").count("r") == 1
    assert t.harm("Kara") == (0, 1)


def test_second_wind_heals_strain_once(t):
    t.duel("Second Wind 2")("gm: /init set who:Kara field:strain value:5")
    t("ann: /action name:'second wind'")
    assert t.harm("Kara") == (0, 3)
    t.refused("ann: /action name:'second wind'")


def test_resolve_lessens_strain_to_no_less_than_one(t):
    t.duel("Resolve 2")("gm: /damage target:Kara amount:'5 strain'")
    t("gm: /damage target:Kara amount:'1 strain'")
    assert t.harm("Kara") == (0, 3 + 1)


def test_thresholds_and_soak_rise_with_their_talents():
    plain, tough = (
        game_of("genesys").read_sheet(f"brawn 2, {text}").sheet
        for text in ("", "Toughened 2, Grit 1, Enduring 1")
    )
    assert tough.wound_threshold == plain.wound_threshold + 4
    assert (tough.strain_threshold, tough.soak) == (plain.strain_threshold + 1, plain.soak + 1)


@pytest.mark.parametrize(
    ("faces", "told"), [("1 7", "3 dark"), ("8 12", "3 light"), ("6 9", "1 light · ● 1 dark")]
)
def test_the_force_dies_pips_cancel_nothing(t, faces, told):
    assert told in t.duel()("ann: /roll what:ww", faces).public


def struck_twice(t, wounds):
    """Return the Parry buttons under two hits that each bring 6 wounds through soak."""
    t.duel(f"wounds {wounds}, Parry 2, weapon Sword", f"rival, {BLADE}")
    line = "gm: /attack as:Thug target:Kara weapon:Blade mods:'1 success'"
    return [blank(t, line).button(label) for label in ("Parry", "Parry hit 2")]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_each_of_two_hits_can_be_parried_once(t, order):
    buttons = struck_twice(t, 20)
    for n in order:
        t(f"ann: /action name:'{buttons[n].argument}'")
        t.refused(f"ann: /action name:'{buttons[n].argument}'", "no hit")
    assert t.harm("Kara") == (2 + 2, 3 + 3)


def test_a_parry_takes_back_only_a_fall_that_its_own_hit_caused(t):
    first, second = struck_twice(t, 10)
    t.refused(f"ann: /action name:'{first.argument}'", "fallen since")
    t(f"ann: /action name:'{second.argument}'")
    t(f"ann: /action name:'{first.argument}'")
    assert (t.harm("Kara"), t.fighter("Kara").condition.injuries) == ((4, 6), ())


@pytest.mark.parametrize(
    "talents",
    [["Parry (Improved) 3"], ["Parry 3", "Parry (Improved)"], ["Parry 3", "Parry (Improved) 1"]],
)
def test_an_improved_parry_keeps_its_ranks(talents):
    game = game_of("genesys")
    imported = game.import_sheet(["brawn 2", *(f"note {each}" for each in talents)])
    typed = game.read_sheet(", ".join(talents))
    assert [each.sheet.bonus("parry") for each in (imported, typed)] == [3, 3]


def test_a_critical_does_not_name_an_npcs_talent(t):
    t.duel("wounds 4", f"rival, Lethal Blows 2, {BLADE}")
    said = blank(t, "gm: /attack as:Thug target:Kara weapon:Blade mods:'1 success'").public
    assert ("1 + 20 for a talent = 21" in said, "Lethal" in said) == (True, False)
