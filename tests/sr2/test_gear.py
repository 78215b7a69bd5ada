"""Grenades of one's own, heavy armor and the gyro mount."""

import pytest

from engine import sheets
from engine.sheets import own
from engine.systems import game_of
from engine.systems.sr2.damage import DamageCode
from engine.systems.sr2.dice import Test as SuccessTest
from engine.systems.sr2.sheet_text import lines, read, write
from engine.systems.sr2.state import Fighter

THROW = "ann: /attack target:Tank"


@pytest.mark.parametrize(
    ("weapon", "dice", "metres", "code"),
    [
        ("Egg (10S, grenade)", "4 1   5", 3, "7S"),
        ("Egg (10S, grenade, -2/m)", "4 1   5", 3, "4S"),
        ("Egg (10S, -2/m)", "4 1   5", 3, "4S"),
        ("Frag grenade (8M)", "4 1   5", 3, "5M"),
        ("Disc (10S, aerodynamic)", "4 1   5 4", 5, "5S"),
        ("Offensive grenade (aerodynamic)", "4 1   5 4", 5, "5S"),
        ("Tube (12S, grenade launcher)", "4 1 1 1 1 1   2 2 2", 2, "10S"),
    ],
)
def test_a_grenade_of_ones_own_scatters_and_makes_a_blast(t, weapon, dice, metres, code):
    t.duel(f"throwing weapons 2, weapon {weapon}")
    assert f"lands {metres} metres from" in t(THROW, dice).public
    t("gm: /soak")
    assert str(t.told(DamageCode)[0]) == code


def test_what_is_assumed_of_a_grenade_is_said():
    assert "-1 Power a metre for the Egg" in " ".join(read("weapon Egg (10S, grenade)").assumed)


def test_a_grenade_that_was_stored_without_a_falloff_has_a_blast():
    [egg] = read("weapon Egg (10S, grenade)").sheet.weapons
    assert egg.but(falloff=0).blast_falloff == 1


def test_the_blast_has_the_code_that_the_throw_showed(t):
    t.duel("weapon Grenade launcher")
    t(f"{THROW} mods:explosive", "4 1 1 1 1 1   1 1 1")
    assert str(t.told(DamageCode)[0]) == "11S"
    t("gm: /soak")
    assert str(t.told(DamageCode)[0]) == "11S"


@pytest.mark.parametrize(("metres", "tn"), [(12, 4), (20, 5), (21, 6), (80, 6), (81, 9), (120, 9)])
def test_an_aerodynamic_grenade_flies_thirty_times_strength(t, metres, tn):
    t.duel("strength 4, throwing weapons 2, weapon Offensive grenade (aerodynamic)")
    t.refused(f"{THROW} range:121", "120 m")
    t(f"{THROW} range:{metres}")
    assert t.told(SuccessTest)[0].tn == tn


@pytest.mark.parametrize(
    "text",
    [
        "weapon Egg (10S, grenade)",
        "weapon Egg (12M stun, aerodynamic, -2/m, ammo 5)",
        "weapon Tube (12S, grenade launcher)",
        "weapon Offensive grenade (aerodynamic)",
        "weapon Ingram Valiant (gyro mount 6, bipod)",
        "armor full heavy",
        "heavy armor 7/5",
        "body 4 (6)",
    ],
)
def test_it_survives_the_edit_form_and_an_export(text):
    sheet = read(text).sheet
    assert read(", ".join(write(sheet))).sheet == sheet
    exported = own.write(game_of("sr2"), Fighter(id=1, name="Razor", sheet=sheet))
    [again] = sheets.read(exported.encode())
    assert again.fighter.sheet == sheet


@pytest.mark.parametrize(
    ("entries", "pool", "armor"),
    [
        ("armor partial heavy", 4, "6/4"),
        ("armor full heavy", 2, "8/6"),
        ("armor full heavy, helmet", 2, "8/6"),
        ("heavy armor 7/5", 3, "7/5"),
        ("heavy armor 20/5", 0, "20/5"),
        ("armor partial heavy, quickness 6", 7, "6/4"),
        ("armor full heavy, combat pool 5", 5, "8/6"),
        ("armor jacket, helmet", 6, "6/4"),
        ("heavy coat 6/2", 6, "6/2"),
    ],
)
def test_heavy_armor_costs_a_pool_die_for_each_point_above_quickness(t, entries, pool, armor):
    text = f"quickness 4, intelligence 4, willpower 4, {entries}"
    assert t.duel(text).of("Razor")["combat_pool"] == pool
    assert f"rmor {armor}" in " ".join(lines(read(text).sheet))


def test_a_helmet_over_heavy_armor_is_warned_of():
    suit = read("armor partial heavy").sheet
    assert "its own helmet" in " ".join(read("helmet", suit).warnings)


@pytest.mark.parametrize(
    ("fitted", "options", "tn"),
    [
        ("gyro mount 5", "mode:SA mods:'shooter running'", 4),
        ("gyro mount 5", "mode:SA mods:'running on bad ground'", 5),
        ("gyro mount 5", "mode:BF mods:'shooter running'", 6),
        ("gyro mount 5", "mode:FA rounds:7 mods:'shooter running'", 10),
        ("gyro mount 5", "mode:SA mods:'target running'", 6),
        ("gyro mount 5", "mode:BF mods:'shooter running, gyro 6'", 5),
        ("gyro mount 5, gas vent 3", "mode:BF mods:'shooter running'", 4),
        ("gas vent 3", "mode:SA mods:'shooter running'", 8),
        ("regular", "mode:BF mods:'shooter running, gyro 6'", 5),
    ],
)
def test_a_gyro_mount_is_shared_between_recoil_and_movement(t, fitted, options, tn):
    t.duel(f"weapon AK-97 Carbine ({fitted})")
    t(f"ann: /attack target:Tank {options}")
    assert t.told(SuccessTest)[0].tn == tn
