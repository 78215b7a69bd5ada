import re

import pytest

from engine.systems.sr2 import fire_modes
from engine.systems.sr2.damage import DamageCode
from engine.systems.sr2.switches import Rules

AK = "weapon AK-97 Carbine"
TOUGH = "body 99, armor 99/99"


def tns(said):
    return [int(tn) for tn in re.findall(r"^TN (\d+)", said.public, re.MULTILINE)]


def shoot(t, options=""):
    return tns(t(f"ann: /attack target:Tank {options}"))


@pytest.mark.parametrize(
    ("distance", "tn"),
    [
        ("short", 4),
        ("medium", 5),
        ("long", 6),
        ("extreme", 9),
        ("0", 4),
        ("5", 4),
        ("6m", 5),
        ("20", 5),
        ("21", 6),
        ("40", 6),
        ("41", 9),
        ("60", 9),
    ],
)
def test_range_with_a_heavy_pistol(t, distance, tn):
    assert shoot(t.duel(), f"range:{distance}") == [tn]


@pytest.mark.parametrize(
    ("mods", "change"),
    [
        ("blind fire", 8),
        ("cover", 4),
        ("running target", 2),
        ("target stationary", -1),
        ("walking", 1),
        ("walking on bad ground", 2),
        ("shooter running", 4),
        ("running on bad ground", 6),
        ("in melee", 2),
        ("in melee x3", 6),
        ("two guns", 2),
        ("called shot", 4),
        ("second target", 2),
        ("smartlink", -2),
        ("smart goggles", -1),
        ("laser", -1),
        ("smartlink, laser, goggles", -2),
        ("smartlink, two guns", 2),
        ("laser, mist", 2),
        ("laser, light rain", 4),
        ("laser, partial light", 1),
        ("cover, running target, +1", 7),
        ("−2", -2),
        ("wind +1, -2 luck", -1),
        ("-9", -2),
        ("smartlink, two guns +2", 2),
        ("cover +2", 2),
        ("target walking", 0),
    ],
)
def test_ranged_modifiers(t, mods, change):
    assert shoot(t.duel(), f'mods:"{mods}"') == [4 + change]


# Normal; low-light, cybernetic and natural; thermographic, cybernetic and natural.
@pytest.mark.parametrize(
    ("condition", "changes"),
    [
        ("full darkness", [8, 8, 8, 4, 2]),
        ("minimal light", [6, 4, 2, 4, 2]),
        ("partial light", [2, 1, 0, 2, 1]),
        ("glare", [2, 4, 2, 4, 2]),
        ("mist", [2, 2, 0, 0, 0]),
        ("light smoke", [4, 4, 2, 0, 0]),
        ("heavy fog", [6, 6, 4, 1, 0]),
    ],
)
@pytest.mark.stored
def test_visibility_follows_the_shooters_eyes(t, condition, changes):
    t.duel(tank=TOUGH)
    found = []
    for eyes in ("human", "cybernetic low-light", "elf", "cybernetic thermographic", "troll"):
        t(f'gm: /init set who:Razor field:stats value:"{eyes}"')
        found += shoot(t, f'mods:"{condition}"')
        t("gm: /undo steps:2")
    assert found == [4 + change for change in changes]


def test_magnification_brings_the_target_nearer(t):
    t.duel("weapon Ares Predator (magnification 2)")
    assert shoot(t, "range:extreme") == [5]


def test_the_shooters_wounds_raise_the_target_number(t):
    t.duel()("gm: /damage target:Razor amount:1")
    t('gm: /damage target:Razor amount:"4 stun"')
    assert shoot(t) == [7]


@pytest.mark.parametrize(
    ("gun", "mode", "recoil"),
    [
        (AK, "SA", [0, 1]),
        (AK, "BF", [3, 6]),
        (f"{AK} (compensation 1)", "BF", [2, 5]),
        (f"{AK} (gas vent 3, shock pad)", "BF", [0, 2]),
        ("weapon Defiance T-250", "SA", [0, 2]),
        ("weapon Enfield AS-7 (shock pad)", "BF", [4, 10]),
    ],
)
def test_recoil_in_one_action(t, gun, mode, recoil):
    assert shoot(t.duel(gun, TOUGH), f"mode:{mode} times:2") == [4 + each for each in recoil]


def test_full_auto_of_5_and_then_5_has_recoil_5_and_10(t):
    t.duel(AK, TOUGH)
    assert tns(t("gm: /attack target:Tank mode:FA rounds:5 times:2")) == [9, 14]


def test_a_heavy_weapon_doubles_the_recoil_that_is_left(t):
    assert shoot(t.duel("weapon MMG", TOUGH), "rounds:8 mods:tripod") == [8]


@pytest.mark.parametrize(("system", "tn"), [("sr2", 6), ("sr2-book", 4)])
def test_recoil_lasts_the_turn_or_the_action(t, system, tn):
    shoot(t.duel(tank=TOUGH, system=system), "times:2")
    t("gm: /pass to:Razor")
    assert shoot(t) == [tn]
    t("gm: /pass to:turn", "6 1")
    assert shoot(t) == [4]


def test_single_shot_has_no_recoil_and_fires_once_an_action(t):
    shoot(t.duel("weapon Ruger Super Warhawk", TOUGH))
    t.refused("ann: /attack target:Tank", "once an action")
    t("gm: /pass to:Razor")
    assert shoot(t) == [4]


@pytest.mark.parametrize(
    ("base", "rounds", "switch", "code"),
    [
        ("6M", 1, "capped", "6M"),
        ("6M", 2, "capped", "8M"),
        ("6M", 3, "capped", "9S"),
        ("6M", 4, "capped", "10S"),
        ("6M", 5, "capped", "11S"),
        ("6M", 6, "capped", "12D"),
        ("6M", 10, "capped", "12D"),
        ("6L", 10, "capped", "15D"),
        ("7S", 10, "capped", "13D"),
        ("6M", 10, "uncapped", "16D"),
    ],
)
def test_automatic_fire(base, rounds, switch, code):
    assert str(fire_modes.damage(DamageCode.read(base), rounds, Rules(auto_power=switch))) == code


@pytest.mark.parametrize(("left", "code", "tn"), [(3, "9S", 7), (2, "8M", 6), (1, "6M", 4)])
def test_a_burst_fires_what_is_left(t, left, code, tn):
    t.duel("weapon Uzi III")(f"gm: /init set who:Razor field:ammo value:{left}")
    said = t("ann: /attack target:Tank")
    assert (f"· {code} ·" in said.public, tns(said)) == (True, [tn])
    assert t.of("Razor")["ammo"] == {"Uzi III": 0}
    t.refused("ann: /attack target:Tank", "empty", "/action reload")


def test_a_further_target_costs_2_in_that_action_only(t):
    t.duel("weapon Ares Predator (compensation 9)", TOUGH)("gm: /init add name:Guard")
    assert tns(t('ann: /attack target:"Tank, Guard"')) == [4, 6]
    t("gm: /pass to:Razor")
    assert shoot(t) == [4]


def test_a_called_shot_deals_a_level_more(t):
    t.duel()('ann: /attack target:Tank mods:"called shot +4, -4"', "4 1 1 1 1 1  2 2 2 2 2")
    assert t.boxes("Tank") == (6, 0)


def test_weapon_mode_and_range_are_remembered_but_not_mods_or_pool(t):
    t.duel(f"weapon Ares Predator, {AK} (compensation 9)", TOUGH)
    assert shoot(t, "weapon:AK mode:BF range:50 mods:cover pool:2") == [10]
    assert shoot(t) == [6]
    assert t.of("Razor")["ammo"] == {"Ares Predator": 15, "AK-97 Carbine": 24}
    assert t.of("Razor")["combat_pool"] == 2


def test_the_untrained_shoot_with_quickness_at_plus_4(t):
    said = t.duel("firearms 0, quickness 2")("ann: /attack target:Tank", "5 5")
    assert tns(said) == [8]


def test_a_miss_spends_the_round_and_is_not_resisted(t):
    said = t.duel()("ann: /attack target:Tank", "3 3 2 2 1 1")
    assert "Razor shoots Tank: miss" in said.public
    assert t.of("Razor")["ammo"] == {"Ares Predator": 14}


def test_the_second_shot_is_held_when_the_first_drops_the_target(t):
    said = t.duel()("ann: /attack target:Tank times:2", "5 5 5 5 1 1  2 2 2 2 2")
    assert "1 shot held" in said.public
    assert t.of("Razor")["ammo"] == {"Ares Predator": 14}


def test_a_group_shares_its_targets_out(t):
    t.duel()("bob: /init join character:Wisp stats:Guard")
    t("gm: /init add name:Ganger count:3 group:true")
    t('gm: /attack as:Ganger target:"Razor, Wisp"', "4 4 " * 3)
    assert t.state["waiting"] == ["Razor", "Wisp", "Razor"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "Tank"),
        ("target:Nobody", "no fighter"),
        ("target:Razor", "the attacker"),
        ("target:Tank weapon:Uzi", "Ares Predator"),
        ("target:Tank mode:BF", "fires SA"),
        ("target:Tank rounds:3", "only FA"),
        ("target:Tank range:61", "reaches 60 m"),
        ("target:Tank range:far", "There is no range"),
        ("target:Tank pool:5", "4 Combat Pool dice left"),
        ("target:Tank pool:-1", "`pool`"),
        ("target:Tank pool:1,2,3", "one for each shot"),
        ("target:Tank times:3", "two Simple"),
        ("target:Tank times:0", "`times`"),
        ("target:Tank mods:covr", "Did you mean partial cover"),
        ("target:Tank mods:running", "could be"),
        ('target:Tank mods:"cover, cover"', "twice"),
        ('target:Tank mods:"stationary, target running"', "Keep one"),
        ('target:Tank mods:"recoil 3"', "counted for you"),
        ('target:Tank mods:"called shot +2"', "either called shot"),
        ("target:Tank mods:fog", "light smoke or heavy smoke"),
        ("target:Razor as:Tank", "Only a GM"),
    ],
)
def test_refusals(t, options, words):
    t.duel().refused(f"ann: /attack {options}", words)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("rounds:2", "3 rounds or more"),
        ("rounds:31", "up to the 30"),
        ('mods:"called shot"', "full auto"),
    ],
)
def test_full_auto_refusals(t, options, words):
    t.duel(AK).refused(f"ann: /attack target:Tank mode:FA {options}", words)


def test_an_attack_takes_at_most_the_skill_in_pool_dice(t):
    t.duel("firearms 2, combat pool 9").refused("ann: /attack target:Tank pool:3", "Firearms 2")


def test_a_roll_past_the_dice_limit_is_refused(t):
    t.duel("firearms 100 +100, combat pool 9").refused("ann: /attack target:Tank pool:1", "200")


def test_recoil_shows_its_working(t):
    said = t.duel("weapon MMG", TOUGH)("ann: /attack target:Tank rounds:8 mods:tripod")
    assert "Recoil 4 = 8 rounds - 6 compensation, doubled" in said.public


def test_a_group_member_who_cannot_act_is_named_and_holds_nobody_up(t):
    t.duel()("gm: /init add name:Guard count:2 group:true")
    t('gm: /init set who:"Guard 2" field:ammo value:0')
    said = t("gm: /attack as:Guard target:Razor", "1 1 2")
    assert "Guard 2 cannot fire" in said.public
    assert "empty" not in said.public
    t('gm: /init set who:"Guard 1" field:ammo value:10')
    assert "Guard 1's Browning Max-Power is full" in t("gm: /action name:reload as:Guard").private
    assert t.of("Guard 2")["ammo"] == {"Browning Max-Power": 10}
