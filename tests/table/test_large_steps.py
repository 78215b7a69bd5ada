"""A large step is worked out in a thread, and keeps every guarantee of a small one."""

import asyncio
import threading
from dataclasses import replace

import pytest

from bot.delivery import public_messages
from engine import table
from engine.core import deadline, effort
from engine.core.commands import Damage, Pass, Roll, SetRule, Start
from engine.core.errors import RuleError, Stale, TooLate
from engine.core.names import Names
from engine.core.server import Server
from engine.services.history import recap
from engine.services.ui import long_replies, replies
from engine.store import compendium, documents, encounters, log, snapshots
from engine.store.drafts import Conflict
from engine.store.restoring import Builder
from engine.systems import game_of, presets
from tests.harness import Table
from tests.table.random_play import Play
from tests.table.test_campaign_import import parts, restore
from tests.table.test_properties import attempt

HURT = Damage(target="Tank", amount="1")
ELSEWHERE = {"channel": 200, "home": 200}


@pytest.fixture
def all_large(monkeypatch):
    monkeypatch.setattr(table, "SMALL", -1)


@pytest.fixture
def held(monkeypatch):
    """Holds each draft just before its end, until `go` is set."""
    arrived, go, real = threading.Event(), threading.Event(), replies.reply

    def reply(*args):
        if threading.current_thread() is not threading.main_thread():
            arrived.set()
            assert go.wait(20)
        return real(*args)

    async def begin(t, call, command):
        monkeypatch.setattr(table, "SMALL", -1)
        task = asyncio.create_task(t.engine.run(call, command))
        assert await asyncio.to_thread(arrived.wait, 20)
        monkeypatch.setattr(table, "SMALL", 10**6)
        return task

    monkeypatch.setattr(replies, "reply", reply)
    yield begin, go
    go.set()


@pytest.mark.parametrize("system", [system for system in presets() if system != "sr2-book"])
def test_random_play_comes_out_the_same_either_way(tmp_path, system, monkeypatch):
    played = []
    for limit in (10**6, 5):
        monkeypatch.setattr(table, "SMALL", limit)
        t = Table(tmp_path / f"{limit}.db", seed=3)
        play = Play(t, system, 3, rulings=True)
        said = [attempt(t, *play.next()) for _ in range(120)]
        played.append(
            ([str(each) if isinstance(each, RuleError) else each for each in said], t.state)
        )
        t.close()
    assert played[0] == played[1]


def test_another_table_plays_on_while_its_own_waits(t, held):
    begin, go = held

    async def play():
        large = await begin(t, t.call("gm"), HURT)
        own = asyncio.create_task(t.engine.run(t.call("gm"), HURT))
        await t.engine.run(t.call("bob", **ELSEWHERE), Start(system="sr2"))
        assert (large.done(), own.done()) == (False, False)
        go.set()
        await asyncio.gather(large, own)

    t.duel().wait(play())
    assert t.boxes("Tank") == (2, 0)
    t("gm: /undo steps:2")
    assert t.boxes("Tank") == (0, 0)


def test_a_change_from_another_channel_makes_it_begin_again(t, held):
    begin, go = held
    t.duel()("gm: /campaign create name:Docks")
    t("gm: /campaign use name:Docks", **ELSEWHERE)
    t("gm: /init set who:Tank field:hidden value:true")

    async def play():
        large = await begin(t, t.call("gm"), HURT)
        await t.engine.run(t.call("gm", **ELSEWHERE), SetRule(rule="open_table", value="on"))
        go.set()
        return await large

    assert "Tank" in t.wait(play()).public[0].title
    assert t.boxes("Tank") == (1, 0)


def test_two_presses_of_one_button_have_one_effect(t, all_large):
    press = Pass(ticket=t.duel().fight.moment)

    async def both():
        jobs = (t.engine.run(t.call(who), press) for who in ("ann", "gm"))
        return await asyncio.gather(*jobs, return_exceptions=True)

    assert sorted(isinstance(each, Stale) for each in t.wait(both())) == [False, True]
    t.refused("ann: /pass", "not your turn")


@pytest.mark.parametrize("granted", [True, False])
def test_a_slow_one_asks_for_time_and_is_dropped_only_without_it(t, held, granted, monkeypatch):
    (begin, go), asked = held, asyncio.Event()

    async def defer():
        asked.set()
        return granted

    async def play():
        large = await begin(t, replace(t.call("gm"), defer=defer), HURT)
        await asked.wait()
        t.now += 60
        go.set()
        return await asyncio.gather(large, return_exceptions=True)

    t.duel()
    monkeypatch.setattr(deadline, "DEFER_AFTER", 0.01)
    [result] = t.wait(play())
    assert (isinstance(result, TooLate), t.boxes("Tank")) == (not granted, (int(granted), 0))


def test_a_long_report_is_a_summary_and_a_file(t):
    t("gm: /init start system:mutant")
    t("ann: /init join")
    t("gm: /init add name:Guard count:60")
    t("gm: /init add name:Zzyzx stats:Guard hidden:true")
    t("gm: /init roll")
    t("gm: /declare as:Guard orders:'attack Ann'")
    said = t("gm: /pass")
    assert (len(said.reply.public) <= 3, "Ann is " in said.public) == (True, True)
    assert all(f"Guard {n} " in said.reply.report for n in range(1, 61))
    assert "Zzyzx" not in said.public + said.reply.report
    [file] = t.tap("gm", said, "Details").reply.files
    assert b"Zzyzx" in file.data


def test_a_long_report_keeps_its_title_when_the_last_orders_set_it_off(t, monkeypatch):
    t("gm: /init start system:mutant")
    t("gm: /campaign rules rule:auto_pass value:on")
    t("ann: /init join")
    t("gm: /init add name:Guard")
    t("gm: /init roll")
    t("gm: /declare as:Guard orders:wait")
    monkeypatch.setattr(long_replies, "MOST_TEXT", 0)
    summary = t("ann: /declare orders:wait").reply.public[0]
    assert summary.title.endswith("Combat report, round 1")
    assert summary.lines[0] == "Orders are in for Ann"


def test_a_summary_of_several_rounds_says_so(t):
    t("gm: /init start system:mutant")
    t("gm: /campaign rules rule:npc_turns value:auto")
    t("gm: /init add name:Guard count:31")
    t("gm: /init add name:Ally stats:Guard count:31 side:ally")
    reply = t("gm: /init roll").reply
    rounds = reply.report.count("Combat report")
    assert rounds > 1
    assert f"round 1, and {rounds - 1} more round" in reply.public[0].title


def test_an_import_that_begins_again_keeps_to_the_ids_set_aside_for_it(t, monkeypatch):
    t.duel()
    files, real, tries = parts(t), Builder.finish, []

    async def finish(builder, sql):
        await real(builder, sql)
        tries.append(sql)
        effort.spend(effort.ALL)

    monkeypatch.setattr(Builder, "finish", finish)
    t("gm: /init end")
    restore(t, files)
    assert (len(tries) > 1, t.query("SELECT id FROM characters")) == (True, [(1,), (2,)])


def test_a_large_read_comes_out_the_same_and_asks_discord_on_the_loop(t, monkeypatch):
    threads = set()

    class Watched(Server):
        async def may_read(self, places):
            threads.add(threading.current_thread())
            return {}

    def read():
        ann, engine = replace(t.call("ann"), server=Watched()), t.engine
        questions = (engine.log(ann), engine.search(ann, "Tank"), engine.recap(ann))
        others = (engine.characters(ann), engine.details(t.call("gm"), entry))
        return [t.wait(each) for each in (*questions, *others)]

    t.duel()("ann: /attack target:Tank")
    [(entry,)] = t.query("SELECT max(id) FROM log")
    small = read()
    monkeypatch.setattr(table, "SMALL", -1)
    assert (read(), threads) == (small, {threading.main_thread()})


@pytest.fixture
def wide(t):
    """A fight of a few steps, each of which changed 100 fighters."""
    t("gm: /init start system:sr2")
    t("gm: /init add name:Guard count:100 group:true")
    for n in range(12):
        t(f"gm: /init set who:Guard field:physical value:{1 + n % 2 * 3}")
    return t


def test_the_recap_of_a_few_wide_steps_is_made_off_the_loop(wide, monkeypatch):
    threads, real = [], recap.card

    def card(*args, **options):
        threads.append(threading.current_thread())
        return real(*args, **options)

    monkeypatch.setattr(recap, "card", card)
    wide.ask("gm", "recap")
    assert [each is threading.main_thread() for each in threads] == [False]


def test_a_page_of_the_log_reads_only_what_it_shows(wide, monkeypatch):
    read, real = set(), log.read
    monkeypatch.setattr(log, "read", lambda row: read.add(row["id"]) or real(row))
    [page] = wide.ask("gm", "log").reply.private
    assert len(read) == len(page.sections) < 14


def test_undoing_many_steps_holds_each_fighter_once(wide):
    sql, fight = wide.engine._database.reads, wide.fight.id
    whole, thin = (wide.wait(f(sql, fight, 12)) for f in (snapshots.newest, snapshots.to_merge))
    assert (list(thin), sum(len(each.fighters) for each in thin.values())) == (list(whole), 100)
    assert snapshots.merged(list(thin.values())) == snapshots.merged(list(whole.values()))


@pytest.fixture
def conflicts(monkeypatch):
    found = []
    monkeypatch.setattr(Conflict, "__init__", lambda error: found.append(error))
    return found


@pytest.mark.parametrize(
    ("method", "rows"),
    [
        ("preview_list", b"name,damage\nPopgun,9M\nPeashooter,4L\n"),
        ("preview_import", b"name,body,quickness\nBruiser,6,3\nRunner,3,6\n"),
    ],
)
def test_saving_a_file_needs_no_second_try(t, conflicts, monkeypatch, method, rows):
    preview = t.duel().ask("gm", method, rows)
    monkeypatch.setattr(table, "SMALL", -1)
    assert (t.tap("gm", preview, "Save").reply.stored, conflicts) == (True, [])
    with pytest.raises(Stale, match="saved already"):
        t.tap("gm", preview, "Save")


@pytest.fixture
def shelved(t):
    """A fight whose campaign has a large compendium, which has just been changed."""
    gear = "".join(f"weapon Gun Mk{n} (9M, SA, heavy pistol)\n" for n in range(3000))
    t.tap("gm", t.duel().ask("gm", "preview_list", gear.encode()), "Save")
    t("gm: /compendium remove name:'Gun Mk7'")
    return t


def test_a_large_compendium_is_read_outside_the_lock_and_indexed_off_the_loop(shelved, monkeypatch):
    t = shelved
    locked, threads, keep, add = [], set(), compendium._keep, Names.add

    def keeping(*args):
        locked.append(t.engine._database.writes.lock.locked())
        return keep(*args)

    def adding(names, name, *args):
        if name == "Gun Mk9":
            threads.add(threading.current_thread())
        add(names, name, *args)

    monkeypatch.setattr(compendium, "_keep", keeping)
    monkeypatch.setattr(Names, "add", adding)
    t("gm: /init add name:Guard stats:'weapon Gun Mk8'")
    assert (locked, len(threads), threading.main_thread() in threads) == ([False], 1, False)
    t("gm: /compendium add entry:'modifier fog +2'")
    t("gm: /init add name:Sentry stats:'weapon Gun Mk8'")
    assert threading.main_thread() not in threads
    assert [w.name for w in t.fight.called("Sentry").sheet.weapons] == ["Gun Mk8"]


def test_commands_that_come_together_share_one_reading_of_the_compendium(shelved, monkeypatch):
    t, read, keep = shelved, [], compendium._keep
    monkeypatch.setattr(compendium, "_keep", lambda *args: read.append(args) or keep(*args))

    async def together():
        threads = (t.call("gm", channel=300 + n) for n in range(3))
        typing = (t.engine.suggest(t.call("gm"), "attack", "target", "", {}) for _ in range(3))
        return await asyncio.gather(*typing, *(t.engine.run(c, Roll(what="2d6")) for c in threads))

    assert (all(t.wait(together())), len(read)) == (True, 1)


@pytest.mark.parametrize("system", presets())
def test_a_long_document_is_read_as_a_short_one_is(t, system, monkeypatch):
    play = Play(t, system, 5, rulings=True)
    for _ in range(60):
        attempt(t, *play.next())
    game = game_of(system)
    kinds = {"fighters": game.fighter_type, "log": log.Record, "snapshots": snapshots.Snapshot}
    docs = [(kinds[name], doc) for name in kinds for (doc,) in t.query(f"SELECT doc FROM {name}")]
    short = [documents.load(*each) for each in docs]
    monkeypatch.setattr(documents, "_LONG", 0)
    assert short
    assert [documents.load(*each) for each in docs] == short


def test_no_fight_is_read_for_a_rule_or_a_post_that_leaves_its_timer_alone(t, monkeypatch):
    t.duel()("gm: /campaign rules rule:turn_timer value:1h")
    fight, read, real = t.fight.id, [], encounters.stamped

    async def stamped(sql, encounter):
        read.append(sql is t.engine._database.reads)
        return await real(sql, encounter)

    t("gm: /pass")
    monkeypatch.setattr(encounters, "stamped", stamped)
    t.wait(t.engine.timers.posted(0, late_for=fight))
    t("gm: /campaign rules rule:open_table value:on")
    assert all(read), "only by a reader, outside the lock"


def test_the_long_report_of_a_fight_ended_from_elsewhere_is_private(t, monkeypatch):
    t("gm: /campaign create name:Docks")
    t("gm: /campaign use name:Docks", **ELSEWHERE)
    t.duel()
    monkeypatch.setattr(long_replies, "MOST_TEXT", 0)
    reply = t("gm: /init end of:Razor", **ELSEWHERE).reply
    assert (public_messages(reply), reply.files[0].name) == ([], "report.txt")
