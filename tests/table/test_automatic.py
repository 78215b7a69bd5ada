"""Automatic turns, and where they meet undo, Fix, secrets, groups, restarts and the recap."""

import pytest

from engine.core.commands import Fix, Forecast
from engine.core.errors import RuleError
from engine.systems import GAMES
from tests.harness import Said
from tests.more import reach
from tests.table.test_properties import without_ids

EVERY_GAME = pytest.mark.parametrize("system", [game.key for game in GAMES])
AUTO = "gm: /campaign rules rule:npc_turns value:auto"


def brawl(t, system, foes="name:Foe stats:Guard"):
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    t(f"gm: /init add {foes}")
    t("gm: /init roll")


def attacked_by(t, name):
    fighter = t.fight.called(name)
    return (
        [t.fight.fighters[i].name for i in fighter.last_attack.targets]
        if fighter.last_attack
        else []
    )


def test_a_turn_uses_both_actions_and_passes(t):
    said = t.tap("gm", t.duel()("ann: /pass"), "Auto")
    assert t.of("Tank")["ammo"]["Ares Predator"] == 13
    assert ("Tank shoots Razor" in said.public, t.current) == (True, "Razor")


def test_it_reloads_and_stands_up(t):
    t.duel()("gm: /init set who:Razor field:ammo value:0")
    t("ann: /auto")
    assert t.of("Razor")["ammo"]["Ares Predator"] == 15
    t("gm: /init set who:Razor field:prone value:true")
    t("gm: /pass")
    t("ann: /auto")
    assert not t.fight.called("Razor").stance.prone


def test_a_player_plays_only_their_own_turn(t):
    t.duel()("gm: /pass to:Tank")
    t.refused("ann: /auto", "not your turn")
    t.refused("ann: /auto who:Tank", "Only a GM")


def test_a_button_works_once_and_after_a_restart(t):
    turn = t.duel()("gm: /pass to:Tank")
    t.restart()
    t.tap("gm", turn, "Auto")
    with pytest.raises(RuleError, match="already passed"):
        t.tap("gm", turn, "Auto")


@EVERY_GAME
def test_one_undo_takes_it_all_back(t, system):
    brawl(t, system, "name:Foe stats:Guard count:3 group:true")
    t(AUTO)
    before = t.fight
    t("gm: /auto")
    assert t.fight != before
    t("gm: /undo")
    assert without_ids(t.fight) == without_ids(before)


@EVERY_GAME
def test_a_fight_is_played_to_its_end_and_recapped(t, system):
    brawl(t, system)
    t(AUTO)
    for _ in range(200):
        if "End the fight" in (said := t("gm: /auto")).labels:
            break
    t.refused("gm: /auto", "One side is down")
    recap = t.tap("gm", said, "End the fight").public
    assert ("Recap" in recap, "fell to" in recap) == (True, True)


@EVERY_GAME
def test_it_spares_friends_the_fallen_and_the_hidden(t, system):
    t(f"gm: /init start system:{system}")
    t("gm: /init add name:Foe stats:Guard")
    t("gm: /init add name:Mate stats:Guard")
    t("gm: /init add name:Ghost stats:Guard side:ally hidden:true")
    t("gm: /init add name:Body stats:Guard side:ally")
    t("gm: /init add name:Pal stats:Guard side:ally")
    t("gm: /init roll")
    t("gm: /damage target:Body amount:40" + " location:chest" * (system == "mutant"))
    if system != "mutant":
        t("gm: /pass to:Foe")
    said = t("gm: /auto who:Foe")
    assert (attacked_by(t, "Foe"), "Ghost" in said.public) == (["Pal"], False)


def test_a_preferred_target_comes_first(t):
    t.duel()("gm: /init add name:Cop side:ally")
    for name in ("Cop", "Razor"):
        t(f"gm: /init set who:Tank field:target value:{name}")
        t("gm: /heal target:Cop")
        t("gm: /pass to:Tank")
        t("gm: /auto")
        assert attacked_by(t, "Tank") == [name]
        t("gm: /undo")


def test_the_fight_runs_on_until_a_person_is_needed(t):
    t.duel()(AUTO)
    said = t("ann: /pass")
    assert ("Tank shoots Razor" in said.public, t.current) == (True, "Razor")
    t("gm: /undo")
    t("gm: /init set who:Tank field:manual value:true")
    said = t("ann: /pass")
    assert (t.current, said.reply.pings) == ("Tank", (1,))


def test_a_hidden_npc_waits_and_is_never_named(t):
    t.duel()("gm: /init set who:Tank field:hidden value:true")
    t("gm: /init add name:Wall stats:Guard")
    t("gm: /init set who:Wall field:manual value:true")
    t(AUTO)
    t("gm: /pass to:Tank")
    assert attacked_by(t, "Tank") == []
    t("gm: /init set who:Tank field:target value:Razor")
    said = t("gm: /pass to:Tank")
    assert (attacked_by(t, "Tank"), "Tank" in said.public) == (["Razor"], False)


def test_fix_changes_an_automatic_attack_with_the_same_dice(t):
    t.duel("body 1", "combat pool 0")("gm: /pass to:Tank")
    t.dice.queue.extend([4] * 8)
    said = t("gm: /auto")
    assert t.state["waiting"] == ["Razor"]
    t.run("gm", Fix(entry=reach(said, "Fix").ticket, answers={"who": "Tank", "other": "+1"}))
    assert t.state["waiting"] == []


def test_a_fight_in_which_nobody_can_harm_anybody_stops(t):
    t("gm: /init start system:sr2")
    for name, side in (("Wall", "enemy"), ("Gate", "ally")):
        t(f"gm: /init add name:{name} side:{side} stats:'vehicle, body 9, armor 40, pilot 3'")
    t(AUTO)
    assert "Nobody in sight can harm anybody" in t("gm: /init roll").public


class TestTheForecast:
    def forecast(self, t, who="gm", **options):
        return Said(t.wait(t.engine.forecasts.make(t.call(who), Forecast(fights=20, **options))))

    def test_it_is_the_gms_alone_and_changes_nothing(self, t):
        commits = t.duel().commits()
        said = self.forecast(t)
        assert (said.public, t.commits()) == ("", commits)
        for words in ("The players win", "Razor", "20 fights", "margin of error", "It assumes"):
            assert words in said.private
        with pytest.raises(RuleError, match="GM"):
            self.forecast(t, "ann")

    def test_one_more_is_tried_applied_once_and_undone(self, t):
        tried = t.tap("gm", self.forecast(t.duel()), "One more Tank")
        assert (len(t.fight.fighters), "Tank x2" in tried.private) == (2, True)
        t.tap("gm", tried, "Apply")
        assert len(t.fight.fighters) == 3
        with pytest.raises(RuleError, match="changed since"):
            t.tap("gm", tried, "Apply")
        t("gm: /undo")
        assert len(t.fight.fighters) == 2

    def test_a_roster_meets_the_party_without_a_fight(self, t):
        t.duel()("gm: /character roster name:Docks")
        t("gm: /init end")
        said = self.forecast(t, roster="Docks")
        assert "each player's last character" in said.private
        t.tap("gm", t.tap("gm", said, "One more Tank"), "Apply")
        assert "Tank x2" in self.forecast(t, roster="Docks").private

    def test_it_uses_the_campaigns_own_gear(self, t):
        t("gm: /init start system:sr2")
        t("gm: /compendium add entry:'weapon Doom (40D, SA, heavy pistol, ammo 99)'")
        t("ann: /init join stats:'reaction 30, firearms 30, weapon Doom'")
        t("gm: /init add name:Guard")
        assert "Trivial" in self.forecast(t).private

    def test_when_time_runs_out_it_reports_the_fights_that_it_finished(self, t):
        t.duel().engine.forecasts.seconds = 0.5
        reply = t.wait(t.engine.forecasts.make(t.call("gm"), Forecast(fights=100_000)))
        assert "Time ran out before all 100,000" in Said(reply).private


def test_npcs_wait_rather_than_pile_hits_on_a_player(t):
    t("gm: /init start system:sr2")
    t(AUTO)
    t("ann: /init join stats:'reaction 1, body 90, armor 20/20, combat pool 9'")
    t("gm: /init add name:Foe count:4 stats:'Guard, firearms 20'")
    t("gm: /init set who:Ann field:'kept initiative' value:1")
    t("gm: /init roll")
    assert (t.state["waiting"], t.state["round"]) == (["Ann", "Ann"], 1)
    t("ann: /soak")
    assert "shoots Ann" in t("ann: /soak").public
