import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from engine.core.cards import Reply
from engine.core.commands import Damage, End, Join, Pass, Soak, Start
from engine.core.errors import Stale, TooLate
from engine.services import Engine, StoreError
from engine.services.encounter import lifecycle
from engine.services.ui import replies
from engine.store import database, documents, recent, snapshots
from engine.systems.sr2.state import Fighter

HURT = Damage(target="Tank", amount="1")


def together(t, *commands):
    async def run():
        runs = (t.engine.run(t.call(who), command) for who, command in commands)
        return await asyncio.gather(*runs, return_exceptions=True)

    return t.wait(run())


def test_a_fight_survives_a_restart(t):
    t.duel()("gm: /attack as:Tank target:Razor", "5 5 5 5")
    before = t.fight
    t.restart()
    assert t.fight == before


def test_the_log_entry_holds_who_when_and_every_die(t):
    t.duel()("ann: /attack target:Tank", "5 1 1 1 1 2  1 2 3 4 5")
    [(user, at, doc)] = t.query("SELECT user, at, unzipped(doc) FROM log ORDER BY id DESC LIMIT 1")
    record = json.loads(doc)["data"]
    assert (user, at, record["events"][0][0]) == (2, 1000, "sr2.Fired")
    assert [throw["faces"] for throw in record["dice"]] == [[5, 1, 1, 1, 1, 2], [1, 2, 3, 4, 5]]


def test_a_roll_before_the_first_fight_is_logged_and_stays_in_its_channel(t):
    t("ann: /roll what:1d100", "83")
    assert "1D100: 83" not in t.ask("ann", "log", channel=200, home=200).private
    t("gm: /init start system:sr2")
    assert "1D100: 83" in t.ask("bob", "log").private


def test_a_repeated_interaction_has_one_effect(t):
    call = t.duel().call("gm")
    t.wait(t.engine.run(call, HURT))
    with pytest.raises(Stale):
        t.wait(t.engine.run(call, HURT))
    assert t.boxes("Tank") == (1, 0)


def test_commands_that_arrive_together_all_count(t):
    together(t.duel(), *[("gm", HURT)] * 9)
    assert t.boxes("Tank") == (9, 0)


def test_the_gm_and_the_player_press_pass_together(t):
    press = Pass(ticket=t.duel().fight.moment)
    first, second = together(t, ("ann", press), ("gm", press))
    assert (bool(first.public), type(second), t.current) == (True, Stale, "Tank")


def test_the_gm_and_the_player_press_soak_together(t):
    t.duel()("gm: /attack as:Tank target:Razor", "5 1 1 1")
    press = Soak(ticket=t("gm: /attack as:Tank target:Razor", "5 1 1 1").button("Soak").ticket)
    together(t, ("ann", press), ("gm", press))
    assert t.state["waiting"] == ["Razor"]


def test_a_command_that_waited_too_long_is_dropped(t):
    call = t.duel().call("gm")
    t.now += 3
    with pytest.raises(TooLate):
        t.wait(t.engine.run(call, HURT))
    assert t.boxes("Tank") == (0, 0)


def test_a_command_that_became_too_late_while_it_ran_is_dropped(t, monkeypatch):
    def slow(*_):
        t.now += 3
        return Reply()

    t.duel()
    monkeypatch.setattr(replies, "reply", slow)
    t.refused("gm: /damage target:Tank amount:1", "nothing was done")


@pytest.mark.parametrize("failure", [OSError, asyncio.CancelledError])
def test_a_failure_in_mid_transaction_changes_nothing(t, monkeypatch, failure):
    def fail(*_):
        raise failure

    before = t.duel().commits()
    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "push", fail)
        with pytest.raises(failure):
            t.run("gm", HURT)
    assert t.commits() == before
    t.run("gm", HURT)
    assert t.boxes("Tank") == (1, 0)


def test_a_reader_never_sees_a_write_that_is_half_done(t, monkeypatch):
    seen = []

    async def peek(scene, *rest):
        await scene.sql.run("DELETE FROM fighters WHERE id = 2")
        seen.extend((await t.engine.state(100))["fighters"])
        raise Stale("seen enough")

    t.duel()
    monkeypatch.setattr(lifecycle, "take_step", peek)
    t.refused("gm: /pass", "seen enough")
    assert seen == ["Razor", "Tank"]


def in_one_commit(t, *commands):
    async def run():
        calls = (t.engine.run(t.call(who), command) for who, command in commands)
        return await asyncio.gather(*calls, return_exceptions=True)

    return [type(result).__name__ for result in t.wait(run())]


def test_a_refusal_takes_back_only_its_own_part_of_a_shared_commit(t, monkeypatch):
    real = replies.reply

    def refuse_bob(call, *rest):
        if call.user_name == "Bob":
            raise Stale("no")
        return real(call, *rest)

    t.duel()
    monkeypatch.setattr(replies, "reply", refuse_bob)
    assert in_one_commit(t, ("gm", HURT), ("bob", Join()), ("gm", HURT)) == [
        "Reply",
        "Stale",
        "Reply",
    ]
    t.restart()
    assert (t.boxes("Tank"), list(t.state["fighters"])) == ((2, 0), ["Razor", "Tank"])
    assert t.query("SELECT count(*) FROM characters") == [(1,)]


def test_a_commit_that_fails_is_told_to_all_who_shared_it_and_leaves_nothing_in_memory(t):
    t.duel().run("gm", HURT)
    t.query(
        "CREATE TRIGGER broken BEFORE INSERT ON log WHEN new.user = 2 "
        "BEGIN SELECT RAISE(ABORT, 'broken'); END"
    )
    told = in_one_commit(t, ("gm", HURT), ("gm", HURT), ("ann", Damage(target="Razor", amount="1")))
    assert "Reply" not in told
    t.run("gm", HURT)
    assert (t.boxes("Tank"), t.boxes("Razor")) == ((2, 0), (0, 0))


def test_a_change_to_the_campaign_reaches_a_fight_that_is_in_memory(t):
    t.duel().run("gm", HURT)
    t("gm: /campaign gm user:3 name:Bob", channel=7)
    t.run("bob", HURT)
    assert t.boxes("Tank") == (2, 0)


def test_an_idle_fight_leaves_memory_and_plays_on(t):
    t.duel().run("gm", HURT)
    kept = t.engine._table.recent
    t.engine.forget_idle_fights()
    assert len(kept) == 1
    t.now += recent.IDLE
    t.engine.forget_idle_fights()
    assert len(kept) == 0
    t.run("gm", HURT)
    assert t.boxes("Tank") == (2, 0)


def test_a_step_keeps_only_the_fighters_that_it_changed(t):
    t.duel()("gm: /init add name:Guard count:60")
    t.run("gm", HURT)
    [(doc,)] = t.query("SELECT unzipped(doc) FROM snapshots ORDER BY entry DESC LIMIT 1")
    assert [f["data"]["name"] for f in json.loads(doc)["data"]["fighters"].values()] == ["Tank"]


class TestVersions:
    def test_unknown_fields_are_not_dropped_in_silence(self, t):
        t.duel().query("UPDATE fighters SET doc = json_set(doc, '$.data.sheet.luck', 1)")
        t.restart()
        with pytest.raises(ValueError, match="luck"):
            t.run("gm", HURT)

    def test_newer_data_is_refused(self, t):
        t.duel().query("UPDATE fighters SET doc = json_set(doc, '$.v', 99)")
        t.restart()
        with pytest.raises(StoreError, match="newer"):
            t.run("gm", HURT)

    def test_older_data_is_upgraded_on_reading_and_in_snapshots(self, t, monkeypatch):
        def upgrade(model, data):
            return data | {"name": data["name"] + "!"} if model is Fighter else data

        t.duel().run("gm", HURT)
        monkeypatch.setattr(documents, "UPGRADES", [upgrade])
        t("gm: /undo")
        assert t.boxes("Tank!") == (0, 0)

    async def test_a_migration_that_fails_leaves_the_last_version(self, tmp_path, monkeypatch):
        path, scripts = tmp_path / "a.db", database.migrations()
        await (await Engine.open(path)).close()
        monkeypatch.setattr(
            database, "migrations", lambda: [*scripts, "CREATE TABLE half (x); OOPS;"]
        )
        with pytest.raises(StoreError):
            await Engine.open(path)
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("PRAGMA user_version").fetchone() == (len(scripts),)
            assert not connection.execute("PRAGMA table_info(half)").fetchall()

    @pytest.mark.parametrize(
        ("sql", "words"),
        [
            ("PRAGMA user_version = 99", "newer Firefight"),
            ("CREATE TABLE x (y)", "another program"),
        ],
    )
    async def test_a_database_that_is_not_ours_to_change_is_left_alone(self, tmp_path, sql, words):
        path = tmp_path / "a.db"
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(sql)
        before = path.read_bytes()
        with pytest.raises(StoreError, match=words):
            await Engine.open(path)
        assert path.read_bytes() == before

    async def test_a_file_that_is_no_database_is_refused(self, tmp_path):
        path = tmp_path / "a.db"
        path.write_text("my notes " * 100)
        with pytest.raises(StoreError, match="not a database"):
            await Engine.open(path)


def test_ending_a_characters_fight_never_ends_the_next_one(t):
    async def run():
        late = t.engine.run(t.call("gm", channel=7), End(of="Razor"))
        first = (t.engine.run(t.call("gm"), each) for each in (End(), Start(system="sr2")))
        return await asyncio.gather(late, *first, return_exceptions=True)

    t.duel().wait(run())
    assert t.state["fighters"] == {}
