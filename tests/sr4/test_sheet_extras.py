"""Soak dice, pain tolerance, hardened armor and specialisations, in play."""

import pytest

from engine.systems.sr4.dice import Roll
from tests.arena import Arena


def duel(shooter="", target=""):
    t = Arena()
    t("gm: /init start system:sr4")
    t(f'gm: /init add name:Ace stats:"agility 4, body 9, {shooter}"')
    t(f'gm: /init add name:Mark stats:"body 4, reaction 1, {target}"')
    t("gm: /init roll")
    return t


def pools(t):
    return [len(roll.faces) for roll in t.told(Roll)]


@pytest.mark.parametrize(
    ("skill", "weapon", "dice"),
    [
        ("Automatics (Assault Rifles) 3", "AK-97", 9),
        ("Automatics 3 (Assault Rifles +2)", "AK-97", 9),
        ("Automatics (Assault Rifles) 3 (+2)", "Steyr TMP", 7),
        ("Pistols (Semi-Automatics) 3 (5)", "Colt America L36", 9),
        ("Pistols (Semi-Automatics) 3", "Ruger Super Warhawk", 7),
        ("Pistols (Revolvers) 3", "Ruger Super Warhawk", 9),
        ("Blades (Knives) 3", "Knife", 9),
        ("Blades (Swords) 3", "Knife", 7),
        ("Blades (Shivs) 3", "Spike (3P, blade, one of shivs)", 9),
        ("Whip 5 (body)", "Lash (3P, blade, whip)", 14),
    ],
)
def test_what_a_weapon_rolls(skill, weapon, dice):
    t = duel(f"weapon {weapon}, {skill}")
    t("gm: /attack as:Ace target:Mark")
    assert pools(t)[0] == dice


def test_a_specialisation_that_is_also_typed_counts_once():
    t = duel("Automatics (Assault Rifles) 3, AK-97")
    t("gm: /attack as:Ace target:Mark mods:specialisation")
    assert pools(t)[0] == 9


def test_soak_dice_are_rolled_with_body_and_armor():
    t = duel(target="armor 2/2, soak dice 3")
    t("gm: /damage target:Mark amount:5P resist:true")
    assert pools(t) == [9]


@pytest.mark.parametrize(
    ("stats", "boxes", "dice"),
    [("pain tolerance 2", 4, 0), ("pain tolerance 2", 5, -1), ("wound step 2", 4, -2)],
)
def test_wound_modifiers(stats, boxes, dice):
    t = duel(target=stats)
    t(f"gm: /damage target:Mark amount:{boxes}")
    assert t.fighter("Mark").wounds == dice


@pytest.mark.parametrize(("amount", "boxes"), [("6P", 0), ("7P", 7), ("6P AP -1", 6)])
def test_hardened_armor_stops_what_does_not_beat_it(amount, boxes):
    t = duel(target="hardened armor 6")
    t.dice.queue.extend([2] * 20)
    t(f'gm: /damage target:Mark amount:"{amount}" resist:true')
    assert t.boxes("Mark") == (boxes, 0)
