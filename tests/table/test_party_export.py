"""A party comes back from a campaign export as it stood, even in mid-fight."""

import contextlib

from tests.harness import USERS, Table
from tests.table.test_campaign_import import parts, restore


def test_companions_counters_and_a_new_player_come_back_without_the_buffs(t, tmp_path):
    t.duel()("gm: /init add name:Rex stats:Hellhound owner:ann")
    t("ann: /counter name:nuyen change:500")
    t("ann: /effect add name:Ward modifier:'body +2'")
    t(f"gm: /character edit name:Razor rename:Blade player:{USERS['cy']}")
    with contextlib.closing(Table(tmp_path / "other.db")) as other:
        restore(other, parts(t))
        other("gm: /init start system:sr2")
        other("cy: /init join")
        blade, rex = map(other.fight.called, ("Blade", "Rex"))
    assert (blade.counters, blade.buffs) == ({"nuyen": 500}, ())
    assert (rex.master, rex.owner) == ("Blade", USERS["cy"])
