import pytest

from engine.systems.genesys.sheet import Sheet
from engine.systems.genesys.state import Condition, Fighter


@pytest.mark.parametrize(
    ("wounds", "after", "standing"),
    [(0, 6, 3), (4, 10, 3), (5, 10, 3), (6, 12, 2), (10, 15, 2), (15, 20, 1), (20, 26, 0)],
)
def test_a_critical_removes_exactly_one_minion(t, wounds, after, standing):
    t.duel(thug="minion, wounds 5", count=4)(f"gm: /init set who:Thug field:wounds value:{wounds}")
    t("gm: /damage target:Thug amount:critical")
    assert (t.harm("Thug")[0], t.of("Thug")["alive"]) == (after, standing)


def test_a_bought_critical_removes_one_when_the_hit_ends_on_a_threshold(t):
    t.duel(thug="minion, wounds 5", count=4).shoot("3 advantage", hit=6)
    assert (t.harm("Thug")[0], t.of("Thug")["alive"]) == (10, 3)
    t("ann: /spend what:critical")
    assert t.of("Thug")["alive"] == 2


def test_a_critical_on_minions_names_what_it_cannot_use(t):
    t.duel(thug="minion", count=2)
    assert "+20 is not used" in t('gm: /damage target:Thug amount:"critical +20"').public
    t("gm: /damage target:Thug amount:critical")
    t.refused("gm: /damage target:Thug amount:critical", "wiped out")


@pytest.mark.parametrize(("wounds", "more"), [(0, 5), (4, 1), (5, 4), (8, 1), (9, 4), (12, 1)])
def test_three_minions_of_threshold_four_fall_at_5_9_and_13(wounds, more):
    sheet = Sheet(kind="minion", size=3, stated_wounds=4)
    group = Fighter(id=1, name="Mob", sheet=sheet, condition=Condition(wounds=wounds))
    assert group.wounds_to_next_loss == more


@pytest.mark.stored
def test_only_who_knows_a_groups_wounds_sees_those_to_its_next_loss(t):
    t.duel(thug="minion, wounds 5", count=3)
    said, line = t("gm: /damage target:Thug amount:7"), "4 more wounds drop the next"
    for told in (said, t.ask("gm", "status", "Thug"), t.tap("gm", t.pinned, "GM screen")):
        assert line in told.private
    status = t.ask("ann", "status", "Thug")
    assert "more wound" not in said.public + t.tracker + status.public + status.private
    assert "1 more wound drops the last" in t("gm: /damage target:Thug amount:8").private
    assert "more wound" not in t("gm: /damage target:Thug amount:1").private
