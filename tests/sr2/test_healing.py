import re

import pytest

from engine.systems.sr2.dice import Test as SuccessTest
from tests.more import reach

AID = "ann: /heal target:Tank method:'first aid'"


@pytest.mark.parametrize(("boxes", "tn", "left"), [(2, 4, 0), (5, 6, 1), (9, 8, 3)])
@pytest.mark.stored
def test_first_aid_heals_one_level_once(t, boxes, tn, left):
    t.duel("biotech 2", "body 3")(f"gm: /damage target:Tank amount:{boxes}")
    t(AID, "6 6" + " 6 6" * (tn > 6))
    assert (t.boxes("Tank"), f"TN {tn}" in t.ask("gm", "log", None).private) == (
        (left, 0),
        True,
    )
    t.refused(AID, "works once" if left else "has none")


def test_without_a_medkit_it_is_four_harder(t):
    t.duel("biotech 1")("gm: /damage target:Razor amount:1")
    t("ann: /heal target:Razor method:biotech mods:'no medkit'", "5")
    assert t.told(SuccessTest)[0].tn == 9


def test_a_deadly_wound_bleeds_a_box_every_ten_minutes_until_stabilised(t):
    t.duel("biotech 1")("gm: /damage target:Tank amount:10")
    for _ in "12":
        t("gm: /heal target:Tank time:'15 minutes'", "")
    assert t.boxes("Tank") == (13, 0)
    t.refused("gm: /heal target:Tank time:'1 hour'", "bleed to death")
    t(AID, "6 4")
    t("gm: /heal target:Tank time:'1 day'", "")
    assert (t.boxes("Tank"), t.of("Tank")["status"]) == ((13, 0), "out")


def test_the_gm_can_let_someone_bleed_out(t):
    t.duel()("gm: /damage target:Tank amount:10")
    t("gm: /heal target:Tank method:bleed time:'1 hour'")
    assert t.of("Tank")["status"] == "dead"


@pytest.mark.stored
def test_natural_healing_is_a_body_test_each_interval_and_a_level_a_success(t):
    t.duel("body 2")("gm: /damage target:Razor amount:7")
    t("gm: /damage target:Razor amount:'4 stun'")
    t("gm: /init end")
    t("ann: /heal target:Razor method:rest time:'2 hours'", "5 4   3 1")
    t("ann: /heal target:Razor time:'19 days'", "")
    assert "Physical 7" in t.ask("ann", "status", None).private
    said = t("ann: /heal target:Razor time:'11 days'", "6 5 2   5 4").public
    assert ("Physical 1" in said, "Stun" in said) == (True, False)


@pytest.mark.parametrize(
    ("patient", "tn"),
    [
        ("body 3", 6),
        ("body 4", 5),
        ("body 6", 5),
        ("body 7", 4),
        ("body 9", 4),
        ("body 10", 3),
        ("body 3, dermal plating 3", 6),
        ("body 6 (8)", 5),
        ("body 4, sorcery 2", 7),
    ],
)
@pytest.mark.stored
def test_first_aid_goes_by_the_patients_natural_body(t, patient, tn):
    t.duel("biotech 1", patient)("gm: /damage target:Tank amount:M")
    said = t(AID, "2")
    assert f"TN {tn} =" in t.press("gm", reach(said, "Details")).private
    assert "Body" not in said.public


def due(t, time, dice=""):
    said = t(f"gm: /heal target:Razor method:rest time:'{time}'", dice).public
    return re.findall(r"Healing Test for (\w+) is due in (.+?)\\?\.", said)


def test_the_next_healing_test_is_told_for_each_track(t):
    t.duel("body 1")("gm: /damage target:Razor amount:'M stun'")
    assert due(t, "5 minutes") == [("Stun", "55 minutes")]
    t("gm: /damage target:Razor amount:L")
    assert due(t, "10 minutes") == [("Stun", "50 minutes"), ("Physical", "23 hours and 50 minutes")]
    assert due(t, "50 minutes", "2") == [("Stun", "1 hour"), ("Physical", "23 hours")]


@pytest.mark.parametrize(
    "change", ["/heal target:Razor amount:3", "/init set who:Razor field:physical value:3"]
)
def test_a_new_level_starts_its_own_wait(t, change):
    t.duel()("gm: /damage target:Razor amount:S")
    assert due(t, "19 days") == [("Physical", "1 day")]
    t(f"gm: {change}")
    assert due(t, "1 day") == [("Physical", "9 days")]


def test_time_spent_bleeding_is_no_rest(t):
    t.duel()("gm: /damage target:Razor amount:D")
    assert due(t, "5 minutes") == []
    t("gm: /init set who:Razor field:stable value:true")
    assert due(t, "1 day") == [("Physical", "29 days")]
