import pytest

from engine.core.commands import Attack
from engine.core.fighters import View
from engine.services.ui import odds
from engine.systems import game_of

SHOOT = "ann: /attack target:Guard"
BURSTS_ONLY = "weapon Gun (5P, BF/FA, SMG, ammo 40)"
CASES = [
    ("", {}, 40, 1),
    ("", {"mode": "SA"}, 40, 1),
    ("", {"mode": "BF"}, 40, 3),
    ("", {"mode": "full auto"}, 40, 6),
    ("", {"mode": "FA", "rounds": "1"}, 40, 1),
    ("", {"mode": "FA"}, 4, 4),
    ("", {"mode": "BF"}, 1, 1),
    (BURSTS_ONLY, {}, 40, 3),
    (BURSTS_ONLY, {}, 2, 2),
]


@pytest.mark.parametrize(("gun", "options", "loaded", "bullets"), CASES)
@pytest.mark.stored
def test_the_panel_the_odds_and_the_shot_agree_on_the_bullets(t, gun, options, loaded, bullets):
    t.duel(f"agility 9, {gun}", "reaction 12")(f"gm: /init set who:Razor field:ammo value:{loaded}")
    command, (razor, guard) = Attack(target="Guard", **options), t.fight.fighters.values()
    dials = {dial.name: dial for dial in game_of("sr4").dials(t.fight, razor, guard, command)}
    [chances] = odds.of_attack(t.fight, View(2), command)
    typed = " ".join(f'{name}:"{value}"' for name, value in options.items())
    assert dials["mode"].now.startswith(f"{bullets} bullet")
    assert chances.working[0].startswith(f"{13 - bullets} dice")
    assert t.counts(f"{SHOOT} {typed}")[:2] == [13 - bullets, 13 - bullets]
    assert t.of("Razor")["ammo"] == {"Gun": loaded - bullets}


@pytest.mark.stored
def test_attack_again_fires_the_same_burst_and_then_what_is_left(t):
    t.duel("agility 9", "body 99")("gm: /init set who:Razor field:ammo value:14")
    t(f"{SHOOT} mode:FA")
    for left in (2, 0):
        t.tap("ann", t("gm: /pass to:turn"), "Attack again")
        assert t.of("Razor")["ammo"] == {"Gun": left}
    t.refused("gm: /attack as:Razor target:Guard mode:FA", "is empty")


def test_rounds_that_were_asked_for_are_never_cut_short(t):
    t.duel()("gm: /init set who:Razor field:ammo value:2")
    t.refused(f"{SHOOT} rounds:3", "2 rounds left", "`rounds:2`")


def test_a_burst_whose_recoil_leaves_no_dice_says_so(t):
    t.duel("agility 2").refused(f"{SHOOT} mode:FA", "no dice", "Fewer `rounds`")


@pytest.mark.stored
def test_a_distance_with_a_fraction_is_remembered_in_its_band(t):
    t.duel(guard="body 99")
    pools = [t.counts(f"gm: /attack as:Razor target:Guard {far}")[0] for far in ("range:10.5", "")]
    assert pools == [4, 4]
