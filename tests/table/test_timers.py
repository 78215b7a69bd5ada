"""The turn's timer, and catching up after a gap."""

import asyncio

import pytest

from engine.core import durations
from engine.core.commands import Pass
from engine.core.errors import RuleError
from engine.systems import GAMES
from tests.more import reach

HOUR = 3600


def timed(t, on_timeout="pass"):
    t("gm: /campaign rules rule:turn_timer value:12h")
    t(f"gm: /campaign rules rule:on_timeout value:{on_timeout}")
    return t


def deadline(t, hours=12):
    return f"<t:{t.time + hours * HOUR}:R>"


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("12H", "12h"), ("90 min", "1h30m"), ("1.5 hours", "1h30m"), ("1 day", "24h"), ("No", "off")],
)
def test_a_time_is_read_as_people_write_it(t, typed, stored):
    t.duel()(f"gm: /campaign rules rule:turn_timer value:'{typed}'")
    assert t.fight.rules.turn_timer == stored


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("59s", "under a minute"),
        ("31d", "over 30 days"),
        ("12", "no length"),
        ("1,000 minutes", "no length"),
        ("3 months", "no length"),
    ],
)
def test_a_bad_time_is_refused(t, typed, why):
    t.duel().refused(f"gm: /campaign rules rule:turn_timer value:'{typed}'", why)


def test_every_time_reads_back():
    for seconds in (60, 61, 5400, 86400, 86460, 30 * 86400):
        assert durations.read(durations.write(seconds)) == seconds


def test_the_ping_and_tracker_show_the_deadline(t):
    timed(t.duel())
    assert deadline(t) in t.tracker
    t.time += 100
    assert deadline(t) in t("ann: /pass").public
    t("gm: /campaign rules rule:turn_timer value:off")
    assert ("<t:" in t.tracker, t.later(99 * HOUR)) == (False, [])


def test_one_reminder_at_half_time_and_then_the_turn_passes(t):
    timed(t.duel())
    assert t.later(6 * HOUR - 1) == []
    [reminder] = t.later(1)
    assert ("Waiting for Razor" in reminder.public, reminder.reply.pings) == (True, (2,))
    t.restart()
    assert t.later(6 * HOUR - 1) == []
    [passed] = t.later(1)
    assert (t.current, deadline(t) in passed.public, passed.reply.pings) == ("Tank", True, (2, 1))


def test_remind_moves_nothing_and_then_keeps_quiet(t):
    [said] = timed(t.duel(), "remind").later(12 * HOUR)
    assert ("last reminder" in said.public, t.current, t.later(999 * HOUR)) == (True, "Razor", [])


def test_auto_answers_the_hit_and_plays_the_turn(t):
    timed(t.duel("body 20"), "auto")("gm: /attack as:Tank target:Razor", "4 1 1 1")
    [said] = t.later(12 * HOUR)
    assert (t.state["waiting"], "Razor shoots Tank" in said.public) == ([], True)


@pytest.mark.parametrize("on_timeout", ["pass", "auto"])
def test_a_grenade_goes_off_as_it_landed_and_the_turn_still_passes(t, on_timeout):
    timed(t.duel(tank="body 30, armor 20/20"), on_timeout)
    t("gm: /init add name:Bomber stats:'Guard, weapon Offensive Grenade'")
    t("gm: /pass to:Bomber")
    t("gm: /attack weapon:grenade target:Tank")
    [blast] = t.fight.waiting_for(None)
    t.later(12 * HOUR)
    assert (blast in t.fight.decisions, t.current == "Bomber") == (False, False)


def test_after_downtime_it_fires_once(t):
    assert len(timed(t.duel()).later(1000 * HOUR)) == 1
    assert (t.current, deadline(t) in t.tracker) == ("Tank", True)


def test_undo_brings_the_old_deadline_back_unless_it_has_passed(t):
    old = deadline(timed(t.duel()))
    t.later(HOUR)
    t("ann: /pass")
    t.later(6 * HOUR)
    t("gm: /undo")
    assert old in t.tracker
    t.later(6 * HOUR)
    t("gm: /undo")
    assert (t.current, deadline(t) in t.tracker, t.later(1)) == ("Razor", True, [])


@pytest.mark.parametrize("timer_first", [True, False])
def test_a_timer_that_meets_a_press_has_one_effect(t, timer_first):
    timed(t.duel()).time += 12 * HOUR
    timers, press = t.engine.timers, Pass(ticket=t.fight.moment)

    async def both():
        [due] = await timers.due()
        jobs = [timers.fire(*due), timers.fire(*due), t.engine.run(t.call("ann"), press)]
        if timer_first:
            jobs[2] = after_a_moment(jobs[2])
        return await asyncio.gather(*jobs, return_exceptions=True)

    async def after_a_moment(job):
        await asyncio.sleep(0.05)
        return await job

    assert sum(not isinstance(result, RuleError) for result in t.wait(both())) == 1
    assert t.current == "Tank"


def test_the_gm_pauses_it(t):
    timed(t.duel()).refused("ann: /init timer paused:true", "GM")
    screen = t.tap("gm", t.tap("gm", t.pinned, "GM screen"), "Pause the timer")
    t("ann: /pass")
    assert (t.later(99 * HOUR), "paused" in t.tracker) == ([], True)
    t.tap("gm", screen, "Start the timer")
    assert deadline(t) in t.tracker


def test_the_gms_pause_outlasts_a_wave_of_foes(t):
    timed(t.duel())("gm: /init timer paused:true")
    t("gm: /damage target:Tank amount:10")
    t("gm: /init add name:Cop")
    assert (t.later(99 * HOUR), "paused" in t.tracker) == ([], True)


@pytest.mark.parametrize("system", ["genesys", "mutant"])
def test_it_chooses_no_moves_for_a_manual_fighter_who_is_up_with_others(t, system):
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    for name in ("Boss", "Foe"):
        t(f"gm: /init add name:{name} stats:Guard")
        t(f"gm: /init set who:{name} field:initiative value:{9 if system == 'genesys' else 40}")
    t("gm: /init set who:Boss field:manual value:true")
    timed(t, "auto")("gm: /init roll")
    ammo = t.of("Boss")["ammo"]
    [said] = t.later(12 * HOUR)
    assert ("Boss takes the" in said.public, t.of("Boss")["ammo"]) == (False, ammo)


@pytest.mark.parametrize("on_timeout", ["pass", "auto"])
@pytest.mark.parametrize("system", [game.key for game in GAMES])
def test_an_abandoned_fight_pauses_after_one_whole_round(t, system, on_timeout):
    tough = {"genesys": "wounds 99", "mutant": "av head 99, av chest 99, av stomach 99"}
    tough = tough.get(system, "body 30, armor 20/20")
    t(f"gm: /init start system:{system}")
    t(f"ann: /init join stats:'Guard, {tough}'")
    t(f"gm: /init add name:Foe stats:'Guard, {tough}'")
    t("gm: /init add name:Zzyzx stats:Guard hidden:true")
    timed(t, on_timeout)("gm: /init roll")
    posts = [said.public for _ in range(20) for said in t.later(12 * HOUR)]
    assert (t.state["round"], "has paused" in posts[-1], "Zzyzx" in str(posts)) == (2, True, False)
    t("gm: /pass")
    assert deadline(t) in t.tracker


def test_in_mutant_it_resolves_the_round(t):
    t("gm: /init start system:mutant")
    t("ann: /init join")
    t("gm: /init add name:Guard")
    t("gm: /init set who:Guard field:initiative value:40")
    timed(t)("gm: /init roll")
    [said] = t.later(12 * HOUR)
    assert ("Combat report, round 1" in said.public, t.state["round"]) == (True, 2)
    assert "Whoever has no orders takes cover." in said.public


def test_a_timer_waits_for_what_has_not_been_seen(t):
    timers = timed(t.duel()).engine.timers
    t.time += 12 * HOUR
    t.wait(timers.fire(*t.wait(timers.due())[0]))
    t.time += 50 * HOUR
    [post] = t.wait(timers.posts())
    assert t.wait(timers.due()) == []
    t.wait(timers.posted(post.id, post.encounter))
    assert (t.current, deadline(t) in t.tracker) == ("Tank", True)


def test_it_stops_when_one_side_is_down_or_the_fight_is_over(t):
    timed(t.duel())("gm: /damage target:Tank amount:10")
    assert t.later(99 * HOUR) == []
    t("gm: /undo")
    t("gm: /init end")
    assert t.later(99 * HOUR) == []


class TestCatchingUp:
    def hurt_while_away(self, t, gap):
        t.duel()("ann: /init set who:Razor field:standing value:'spend nothing'")
        t("gm: /init add name:Zzyzx stats:Guard hidden:true")
        t("gm: /init set who:Zzyzx field:initiative value:0")
        t("ann: /pass")
        hit = t("gm: /attack target:Razor", "4 1 1 1  1 1 2")
        t("gm: /damage target:Zzyzx amount:3")
        t("gm: /damage target:Tank amount:6")
        t("gm: /undo")
        t.time += gap
        return hit, t("gm: /pass to:Razor").public

    def test_the_ping_tells_what_was_missed_and_no_secret(self, t):
        hit, ping = self.hurt_while_away(t, 2 * HOUR)
        assert (hit.reply.pings, hit.reply.because) == ((2,), "Razor is hurt")
        assert "Since your last turn\nRazor was hit by Tank, and is hurt.\n" in ping
        assert ("Zzyzx" in ping, "Tank is" in ping) == (False, False)

    def test_those_who_only_joined_are_no_news(self, t):
        t.duel()("ann: /pass")
        t("gm: /init add name:Cop")
        t.time += 2 * HOUR
        assert "Since your last turn\nNobody has been hurt." in t("gm: /pass to:Razor").public

    def test_a_table_that_is_present_needs_none(self, t):
        assert "Since your last turn" not in self.hurt_while_away(t, 300)[1]


@pytest.mark.parametrize("system", [game.key for game in GAMES])
def test_nudge_works_in_every_game(t, system):
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    t("gm: /init roll")
    assert t.press("gm", reach(t.pinned, "Nudge")).reply.pings == (2,)


def test_an_npc_that_waits_for_an_answer_calls_no_gm_and_keeps_its_turn(t):
    t("gm: /init start system:sr2")
    t("gm: /campaign rules rule:npc_turns value:auto")
    t("ann: /init join stats:'reaction 1, body 90, armor 20/20, combat pool 9'")
    t("gm: /init add name:Foe count:2 stats:'Guard, firearms 20'")
    t("gm: /init set who:Ann field:'kept initiative' value:1")
    timed(t)("gm: /init roll")
    waiting = t.current
    [reminder] = t.later(6 * HOUR)
    assert (reminder.reply.pings, "GM" in reminder.public) == ((2,), False)
    [said] = t.later(6 * HOUR)
    assert f"{waiting} shoots Ann" in said.public
