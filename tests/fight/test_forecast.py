"""Forecasts against exact odds, and automatic fights that end without a refusal."""

import os
from fractions import Fraction
from math import comb

import pytest

from bot.play.dice import ScriptedDice
from engine.core.dice import Dice
from engine.core.errors import RuleError
from engine.core.step import Step
from engine.fight import automatic, balancing, forecast, outcome
from engine.services.ui import forecast_card
from engine.systems import GAMES, game_of, presets
from tests.arena import Arena
from tests.harness import text

FIGHTS = int(os.environ.get("FIREFIGHT_TEST_FIGHTS", "60"))


def staged(system, *lines):
    t = Arena()
    t(f"gm: /init start system:{system}")
    for line in lines:
        t(line)
    return t


def tally_of(t, fights, seed=1, seconds=600):
    return list(forecast.tallies(t.fight, fights, seed, seconds))[-1]


def mixed(system, seed):
    """Every ready-made fighter comes up in turn, alone or in a group, in sight or hidden."""
    stock = game_of(system).stock
    players, foes = [s.name for s in stock if s.player], [s.name for s in stock if not s.player]
    return staged(
        system,
        f"ann: /init join character:Ann stats:'{players[seed % len(players)]}'",
        f"bob: /init join character:Bob stats:'{players[seed // 3 % len(players)]}'",
        "gm: /init add name:Pal stats:Guard side:ally",
        f"gm: /init add name:Foe stats:'{foes[seed % len(foes)]}' count:2 group:{seed % 2 == 0}",
        f"gm: /init add name:Lurker stats:Guard hidden:{seed % 5 == 0}",
    )


def played_out(fight, seed, *, watched):
    game = game_of(fight.system)
    step = Step(forecast.prepared(game, fight), Dice(ScriptedDice(seed)), 0, gm=True)
    step.watched = watched
    assert forecast.play_out(game, step)
    return step.fight


@pytest.mark.parametrize("system", presets())
def test_automatic_fights_end_without_a_refusal(system, monkeypatch):
    refused, real = [], automatic.Autopilot._make

    def spy(self, command, fighter):
        made = real(self, command, fighter)
        refused.extend([] if made else [command])
        return made

    monkeypatch.setattr(automatic.Autopilot, "_make", spy)
    ends = [outcome(played_out(mixed(system, n).fight, n, watched=True)) for n in range(FIGHTS)]
    assert refused == []
    assert ends.count("won") > 0
    assert ends.count(None) < FIGHTS / 10


@pytest.mark.parametrize("system", presets())
def test_the_same_dice_give_the_same_fight_whether_or_not_it_is_watched(system):
    for seed in range(25):
        start = mixed(system, seed).fight
        told, silent = (played_out(start, seed, watched=w) for w in (True, False))
        assert [f.condition for f in told.fighters.values()] == [
            f.condition for f in silent.fighters.values()
        ]
        assert game_of(system).round(told) == game_of(system).round(silent)


def assert_near(tally, exact):
    """Allow four standard errors."""
    assert abs(tally.share("won") - exact) < 4 * (exact * (1 - exact) / tally.fights) ** 0.5


def first_to_hit(first, second):
    return first / (1 - (1 - first) * (1 - second))


class TestDuelsWithExactOdds:
    """Any hit ends each duel, and Ann always goes first."""

    def test_sr4(self):
        """A pool of n hits a defence of one die if it has two hits, or one against none."""

        def hits(n):
            none, one = (
                comb(n, k) * Fraction(1, 3) ** k * Fraction(2, 3) ** (n - k) for k in (0, 1)
            )
            return float(1 - none - one / 3)

        sheet = "reaction 1, agility 1, edge 0, weapon Cannon (40P, SS, heavy pistol, ammo 999)"
        t = staged(
            "sr4",
            f"ann: /init join character:Ann stats:'pistols 1, initiative 30, {sheet}'",
            f"gm: /init add name:Foe stats:'pistols 3, {sheet}'",
        )
        assert_near(tally_of(t, 1500), first_to_hit(hits(2), hits(4)))

    def test_sr2(self):
        """Each die hits TN 4 half of the time. One die cannot stage Deadly damage down."""
        sheet = "body 1, combat pool 0, weapon Cannon (20D, SS, heavy pistol, ammo 999)"
        t = staged(
            "sr2",
            f"ann: /init join character:Ann stats:'firearms 1, {sheet}'",
            f"gm: /init add name:Foe stats:'firearms 2, {sheet}'",
            "gm: /init set who:Ann field:'kept initiative' value:9",
            "gm: /init set who:Foe field:'kept initiative' value:5",
        )
        tally = tally_of(t, 1500)
        assert_near(tally, first_to_hit(1 / 2, 3 / 4))
        assert tally.rounds == pytest.approx(1 / (1 - 1 / 2 * 1 / 4), abs=0.05)
        assert tally.down["Ann"] / tally.fights == pytest.approx(tally.share("lost"))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_a_seed_repeats_a_forecast_and_the_fight_is_untouched(game):
    t = mixed(game.key, 1)
    before = t.fight.but(fighters={i: f.model_copy(deep=True) for i, f in t.fight.fighters.items()})
    assert tally_of(t, 10) == tally_of(t, 10)
    assert t.fight == before


def test_a_fight_that_nobody_can_win_is_undecided():
    t = staged("sr2", "gm: /init add name:Pal stats:Guard side:ally")
    t("gm: /init add name:Wall stats:'vehicle, body 9, armor 40, pilot 1'")
    assert tally_of(t, 5).share("undecided") == 1


def test_it_stops_when_time_runs_out():
    assert list(forecast.tallies(mixed("sr4", 1).fight, 10, 1, seconds=-1)) == []


@pytest.mark.parametrize(("won", "margin"), [(50, 0.096), (100, 0.037)])
def test_the_margin_is_the_far_end_of_the_wilson_interval(won, margin):
    tally = forecast.Tally()
    tally.lengths.update({("won", 1): won, ("lost", 1): 100 - won})
    assert tally.margin == pytest.approx(margin, abs=0.001)


@pytest.mark.parametrize(
    ("line", "fights", "words"),
    [
        ("gm: /init add name:Guard", 1, "players' side"),
        ("ann: /init join", 1, "No opponent"),
        ("ann: /init join", 0, "from 1 to 100000"),
    ],
)
def test_a_forecast_that_could_tell_nothing_is_refused(line, fights, words):
    with pytest.raises(RuleError, match=words):
        forecast.check(staged("sr2", line).fight, fights)


def test_those_whom_wounds_leave_no_action_are_in_a_stalemate():
    """A Serious wound takes 3 off Reaction, which is 3 for the troll and 2 for the guard."""
    t = staged(
        "sr2",
        "ann: /init join character:Tank stats:'Troll Bruiser'",
        "gm: /init add name:Guard",
        "gm: /damage target:Tank amount:6",
        "gm: /damage target:Guard amount:6",
    )
    tally = tally_of(t, 3)
    assert (tally.share("undecided"), tally.rounds) == (1, 1)
    t("gm: /init roll")
    assert "Nobody in sight can harm anybody" in t("gm: /auto").public


class TestTheCard:
    def card(self, t, fights=200, **down):
        """Make the card of fights that were all won, in which some went down so many times."""
        names = dict.fromkeys((fighter.name for fighter in t.fight.fighters.values()), 0)
        tally = forecast.Tally(down=names | down, dead=names)
        tally.lengths["won", 1] = fights
        trial = forecast_card.Trial(balancing.commonest(game_of(t.fight.system), t.fight))
        return forecast_card.card(t.fight, tally, fights, trial)

    def test_a_parked_car_is_no_opponent(self):
        t = staged("sr4", "ann: /init join", "gm: /init add name:Guard", "gm: /init add name:Car")
        card = self.card(t)
        assert card.lines[0] == "Against Guard"
        assert [button.label for button in card.buttons] == ["One more Guard"]

    def test_the_word_counts_characters_and_not_their_drones(self):
        rigger = "ann: /init join character:Ann stats:'Drone Rigger'"
        t = staged("sr2", rigger, "gm: /init add name:Guard")
        assert self.card(t, Ann=80).title.endswith("Hard")
        assert self.card(t, **{"Patrol Drone": 200}).title.endswith("Trivial")

    def test_what_happened_once_is_never_0_percent(self):
        t = staged(
            "sr2", "ann: /init join character:Ann stats:Mercenary", "gm: /init add name:Guard"
        )
        assert "<1%` Ann" in text([self.card(t, Ann=1)])

    def test_it_says_who_is_left_out(self):
        pal = "gm: /init add name:Pal stats:Guard side:ally"
        t = staged("sr2", pal, "gm: /init add name:Guard")
        assert "The allies fight alone" in text([self.card(t)])
        t("ann: /init join character:Ann stats:Mercenary")
        t("gm: /init set who:Ann field:away value:true")
        shown = text([self.card(t)])
        assert ("take no turns: Ann" in shown, "alone" in shown) == (True, False)
