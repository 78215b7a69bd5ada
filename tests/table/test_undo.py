import re

import pytest

from engine.core.commands import Pass, Soak
from engine.core.errors import Stale


def test_the_gm_takes_back_an_attack_and_the_log_keeps_it(t):
    before = t.duel().state
    t("ann: /attack target:Tank pool:2", "5 5 5 5 5 5 5 5  1 1 1 1 2")
    t("gm: /undo")
    assert t.state == before
    log = t.ask("ann", "log").private
    assert re.search("Razor shoots Tank: Deadly wound\n.* Ann · ↩️ undone by Gm\n", log)


def test_a_step_that_changed_nothing_is_still_the_one_undone(t):
    t.duel()("gm: /damage target:Tank amount:1")
    t("gm: /damage target:Tank amount:2L resist:true", "5 5 5 5 5")
    t("gm: /undo")
    assert t.boxes("Tank") == (1, 0)


def test_the_last_200_steps_can_be_undone_and_no_more_are_kept(t):
    t.duel()
    for n in range(1, 211):
        t(f"gm: /init set who:Tank field:ammo value:{n}")
    t("gm: /undo steps:200")
    assert t.of("Tank")["ammo"] == {"Ares Predator": 10}
    t.refused("gm: /undo", "nothing to undo")


def test_asking_for_too_many_steps_undoes_none(t):
    t.duel().refused("gm: /undo steps:4", "Only 3 steps")


def test_a_player_takes_back_their_own_step_that_rolled_no_dice(t):
    t.duel()("ann: /pass")
    t.refused("bob: /undo", "not yours")
    t("ann: /undo")
    assert t.current == "Razor"
    t.refused("ann: /undo", "not yours")
    t("ann: /attack target:Tank")
    t.refused("ann: /undo", "rolled dice")


def test_undo_issues_fresh_buttons_and_the_old_stay_dead(t):
    first = t.duel().fight.moment
    second = t.run("ann", Pass(ticket=first)).button("Pass").ticket
    fresh = t("gm: /undo").button("Pass").ticket
    for old in (first, second):
        with pytest.raises(Stale):
            t.run("gm", Pass(ticket=old))
    t.run("ann", Pass(ticket=fresh))
    assert t.current == "Tank"


def test_undoing_a_soak_asks_again(t):
    old = t.duel()("gm: /attack as:Tank target:Razor", "5 5 5 5").button("Soak").ticket
    t.run("ann", Soak(ticket=old))
    said = t("gm: /undo")
    assert (t.state["waiting"], said.reply.pings) == (["Razor"], (2,))
    assert said.button("Soak").ticket != old


def test_a_button_whose_moment_holds_outlives_an_undo(t):
    ticket = t.duel().fight.moment
    t("gm: /damage target:Tank amount:1")
    t("gm: /undo")
    t.run("ann", Pass(ticket=ticket))
    assert t.current == "Tank"


def test_a_fight_that_was_ended_by_accident_comes_back_whole(t):
    t.duel()("gm: /attack as:Tank target:Razor", "5 5 5 5")
    before = t.state
    t("gm: /init end")
    assert t.state is None
    t("gm: /undo")
    assert t.state == before
    t("gm: /init start system:sr2", channel=101)
    t.refused("ann: /init join", "can be in only one", channel=101)


def test_the_end_stands_once_a_character_has_changed(t):
    t.duel()("gm: /init end")
    t("gm: /damage target:Razor amount:1")
    t.refused("gm: /undo steps:1", "Razor has changed since")


def test_the_end_stands_once_a_character_has_joined_another_fight(t):
    t.duel()("gm: /init end")
    t("gm: /init start system:sr2", channel=101)
    t("ann: /init join", channel=101)
    t.refused("gm: /undo", "Razor has joined the fight in")


def test_undoing_a_join_forgets_the_character_that_it_made(t):
    t("gm: /init start system:sr2")
    t("ann: /init join character:Rzaor stats:Guard")
    t("ann: /undo")
    t("ann: /init join")
    assert list(t.state["fighters"]) == ["Ann"]


def test_a_button_of_the_last_fight_never_matches_the_next(t):
    old = t.duel().fight.moment
    t("gm: /init end")
    t.duel()
    with pytest.raises(Stale):
        t.run("gm", Pass(ticket=old))


@pytest.mark.parametrize(
    "lines", [["/campaign rules rule:open_table value:on"], ["/init end", "/heal target:Razor"]]
)
def test_undo_does_not_reach_past_a_change_that_is_no_step(t, lines):
    t.duel()
    for line in lines:
        t(f"gm: {line}")
    t.refused("gm: /undo", "cannot be undone", "steps:1")
    assert "1 step undone" in t("gm: /undo steps:1").public
