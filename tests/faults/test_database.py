"""A clear message, and no damage."""

import json
import re
import resource
import sqlite3
from contextlib import closing

import pytest

from benchmarks.standin import stored
from benchmarks.standin.process import until
from engine.services import StoreError
from engine.store.database import Database


async def test_a_failure_in_mid_transaction_changes_nothing_and_can_be_found_in_the_log(host):
    log = host.database.with_name("firefight.log")
    await host.start(FIREFIGHT_LOG=str(log))
    channel = await host.fight()
    host.sql("CREATE TRIGGER t BEFORE INSERT ON snapshots BEGIN SELECT RAISE(ABORT, 'oops'); END")
    failed = await host.shoot(channel)
    assert (failed.public, host.applied([failed]), await host.fired(channel)) == ("", [], 0)
    host.sql("DROP TRIGGER t")
    assert "Razor" in (await host.shoot(channel)).public
    await host.bot.stop()
    [reference] = re.findall(r"reference \W*(\w+)", failed.private)
    for text in (host.bot.output, log.read_text()):
        assert "oops" in text.partition(reference)[2]


async def test_a_disk_that_takes_no_more_is_named_and_play_goes_on_once_it_does(live):
    channel = await live.fight()
    before = resource.prlimit(live.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(live.bot.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    failed = await live.shoot(channel)
    assert (failed.public, "disk" in failed.private) == ("", True)
    assert "Razor" in (await live.say(channel, "status", who="Razor")).private
    # A tracker that cannot be put on record must not stay beside the one that is.
    known = set(channel.messages)
    await live.say(channel, "init show")
    await until(lambda: live.discord.served("DELETE *"))
    resource.prlimit(live.bot.pid, resource.RLIMIT_FSIZE, before)
    assert "Razor" in (await live.shoot(channel)).public
    await live.bot.stop()
    assert (await live.fired(channel), len(channel.messages)) == (1, len(known))
    assert ("disk" in live.bot.output, "Traceback" in live.bot.output) == (True, False)


async def test_a_full_disk_is_called_full(tmp_path):
    database = await Database.open(tmp_path / "a.db")
    try:
        async with database.transaction() as sql:
            await sql.run("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="disk is full"):
            async with database.transaction() as sql:
                await sql.run("INSERT INTO notes VALUES ('big', zeroblob(100000))")
        assert await database.reads.rows("SELECT * FROM notes") == []
    finally:
        await database.close()


async def test_everyone_is_told_in_time_that_the_database_is_locked(live):
    channel = await live.fight()
    with closing(sqlite3.connect(live.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        shots = [await live.fire(channel) for _ in range(5)]
        assert all(["locked" in (await shot.answer()).private for shot in shots])
    assert "Razor" in (await live.shoot(channel)).public
    assert await live.fired(channel) == 1


async def test_a_tracker_edit_that_could_not_be_put_on_record_is_tried_again(live):
    channel = await live.fight()
    slow = live.discord.hold("PATCH *")
    await live.hurt(channel)
    await until(lambda: slow.hits)
    with closing(sqlite3.connect(live.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        slow.lift()
        await until(lambda: "locked" in live.bot.output)
    await live.caught_up()
    assert "Traceback" not in live.bot.output


async def test_damage_that_is_met_in_play_is_named(live):
    channel = await live.fight()
    await live.bot.stop()
    [page] = stored.query(live.database, "SELECT rootpage FROM sqlite_master WHERE name='fighters'")
    [size] = stored.query(live.database, "PRAGMA page_size")
    with live.database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    await live.start()
    for answer in (await live.shoot(channel), await live.say(channel, "status")):
        assert "damaged" in answer.private
    code, output = await live.run("backup", "copy.db")
    assert (code, "damaged" in output) == (1, True)
    live.database.unlink()


@pytest.mark.parametrize("words", ["damaged", "newer Firefight"])
async def test_a_file_that_cannot_be_used_is_named_at_start_and_left_alone(host, words):
    await (await Database.open(host.database)).close()
    if words == "damaged":
        host.database.write_bytes(host.database.read_bytes()[:5000])
    else:
        host.sql("PRAGMA user_version = 999")
    before = host.database.read_bytes()
    code, output = await host.run()
    assert (code, words in output, "Traceback" in output) == (1, True, False)
    assert (host.database.read_bytes(), host.discord.served("*")) == (before, 0)


async def test_a_second_bot_is_refused_but_show_and_backup_work(live):
    channel = await live.fight()
    link = live.database.with_name("link.db")
    link.symlink_to(live.database)
    second = await live.launch(FIREFIGHT_DATABASE=str(link))
    show, backup = await live.launch("show", str(channel.id)), await live.launch("backup", "b.db")
    assert [await process.exit_code() for process in (second, show, backup)] == [1, 0, 0]
    assert "already running" in second.output
    assert json.loads(show.output)["current"] == "Razor"
    assert stored.applied(link.with_name("b.db")) == stored.applied(live.database)
    assert "Razor" in (await live.shoot(channel)).public
    assert live.discord.gateway.logins == 1
