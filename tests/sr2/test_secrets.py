"""A hidden fighter's name and presence stay off the table."""

from contextlib import closing

import pytest

from tests.harness import Table

HIDDEN = "gm: /init add name:Zzyzx stats:Guard hidden:true"
REASON = "mods:'a long way in the glare of Zzyzx +1'"


@pytest.mark.parametrize(
    "line",
    [
        "/action name:observe target:Zzyzx as:Tank",
        "/action name:speak target:'Now, zzyzx!' as:Razor",
        "/attack as:Tank target:Razor mods:'Zzyzx helps -1'",
        f"/attack as:Razor target:Tank {REASON}",
        f"/attack as:Razor target:Tank weapon:unarmed {REASON}",
        f"/roll as:Razor what:body {REASON}",
        f"/cast as:Razor spell:heal {REASON}",
        f"/heal as:Razor target:Razor method:'first aid' {REASON}",
        f"/soak as:Razor {REASON}",
        "/init set who:Razor field:armor value:'Zzyzx coat 4/2'",
    ],
)
@pytest.mark.stored
def test_a_gms_words_do_not_name_the_hidden(t, line):
    t.duel("spell Heal 3")(HIDDEN, "1")
    t("gm: /damage target:Razor amount:1")
    t("gm: /damage target:Razor amount:4L resist:true")
    assert "zz" not in t(f"gm: {line}").public.lower()
    assert "zz" not in t.ask("ann", "log", None).private.lower()


def test_an_attacker_who_is_hidden_after_the_shot_is_not_named(t):
    t.duel()("gm: /attack as:Tank target:Razor", "4 1 1 1")
    t("gm: /init set who:Tank field:hidden value:true")
    assert "Tank" not in t("ann: /soak", "1 2 2").public
    assert "Tank" not in t("ann: /spend what:reroll", "1 2 2").public


def seen_by_the_table(path, *, hidden):
    """Play a fight in which a hidden member of the Guard's group, if there is one, does nothing."""
    with closing(Table(path)) as t:
        t("gm: /init start system:sr2")
        t("ann: /init join character:Razor stats:'spell Sleep 3, weapon Offensive grenade'")
        t("gm: /init add name:Guard count:2 group:true")
        t(
            "gm: /init set who:'Guard 2' field:hidden value:true"
            if hidden
            else "gm: /init remove who:'Guard 2'"
        )
        also = ", Guard 2" if hidden else ""
        seen = []
        for line in (
            "gm: /init roll surprised:enemy",
            "gm: /pass to:Guard",
            "gm: /action name:observe as:'Guard 1'",
            f"gm: /cast as:Razor spell:sleep target:'Guard 1{also}' force:1 drain_pool:0",
            "gm: /attack as:Razor target:'Guard 1'",
            f"gm: /action name:blast target:'Guard 1@9{also}'",
        ):
            t.dice.queue.clear()
            t.dice.queue.extend([4] * 100)
            seen += [t(line).public, t.tracker]
            if "/pass" in line:
                seen.append(t.refused("ann: /action name:observe", "Guard 1 is up"))
        return seen


def test_the_table_sees_the_same_with_an_idle_hidden_fighter_as_without(tmp_path):
    without = seen_by_the_table(tmp_path / "without.db", hidden=False)
    assert seen_by_the_table(tmp_path / "with.db", hidden=True) == without
