import pytest

from engine.core.errors import RuleError
from tests.sr4.conftest import hits

AT_RAZOR = "gm: /action name:blast target:Razor@2"


@pytest.fixture
def thrown(t):
    """A grenade is in the air at Guard, who is the last to act."""
    t.duel("weapon High explosive grenade")("ann: /attack target:Guard", "5 2")
    t("ann: /pass")
    return t


def clock(t):
    return t.state["round"], t.current


@pytest.mark.parametrize("line", ["gm: /pass", "gm: /pass to:turn", "gm: /pass to:pass"])
@pytest.mark.stored
def test_the_next_turn_waits_until_the_blast_is_placed(thrown, line):
    t = thrown
    said = t(line)
    assert (clock(t), "End of Combat Turn 1" in t.tracker) == ((1, None), True)
    t.refused(line, "name:blast")
    t.refused("ann: /pass", "who is in the blast")
    t.refused("ann: /action name:aim", "not Razor's turn")
    t.refused("ann: /spend what:'extra pass'", "already over")
    assert "Combat Turn 2" in t.tap("gm", said, "On target").public
    assert clock(t) == (2, "Razor")
    t("gm: /undo")
    assert clock(t) == (1, None)


@pytest.mark.stored
def test_pass_pressed_twice_skips_neither_the_blast_nor_a_turn(thrown):
    t, button = thrown, thrown.pinned.button("Pass")
    t.press("gm", button)
    for _ in range(2):
        with pytest.raises(RuleError):
            t.press("gm", button)
        if t.fight.waiting_for(None):
            t(AT_RAZOR)
    assert clock(t) == (1, None)


def test_whoever_the_blast_drops_does_not_act_in_the_next_turn(thrown):
    t = thrown
    t("gm: /init set who:Razor field:edge value:0")
    t("gm: /pass")
    t("gm: /action name:blast target:Razor@0", hits(0, 3))
    assert clock(t) == (2, "Guard")


@pytest.mark.parametrize(
    "lines",
    [
        ["gm: /pass"],
        ["ann: /soak", "gm: /pass"],
        ["ann: /soak", "ann: /spend what:'edge dice'"],
        ["ann: /soak pool:1"],
        ["gm: /init set who:Razor field:away value:true"],
        ["gm: /init remove who:Razor"],
    ],
)
def test_the_next_turn_waits_for_a_players_soak_and_edge(thrown, lines):
    t = thrown
    t("gm: /pass")
    assert "Pass" in t(AT_RAZOR).labels
    for line in lines:
        assert clock(t) == (1, None)
        t(line)
    assert t.state["round"] == 2


def test_two_grenades_are_both_placed_and_the_turn_ends_only_once(thrown):
    t = thrown
    t("gm: /init set who:Razor field:ammo value:1")
    t("gm: /attack as:Razor")
    t("gm: /effect add name:fire target:Guard damage:2P")
    t("gm: /pass", hits(0, 3))
    t("gm: /action name:blast target:nobody")
    t("gm: /init add name:Late stats:'reaction 1'", hits(0, 4))
    assert clock(t) == (1, None)
    t("gm: /action name:blast target:nobody", hits(0, 4))
    assert (clock(t), t.boxes("Guard")) == ((2, "Razor"), (2, 0))


def test_ending_the_fight_sets_the_grenade_off_and_begins_no_turn(thrown):
    thrown("gm: /pass")
    assert "after 1 Combat Turn" in thrown("gm: /init end", hits(0, 3)).public
