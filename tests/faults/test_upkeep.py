"""Backups, `firefight doctor` and `firefight forget`, on the real process."""

import gzip
from pathlib import Path

from benchmarks.standin import stored
from benchmarks.standin.process import until
from benchmarks.standin.responses import error

RELEASED = Path(__file__).parents[1] / "formats" / "schema-3-json-1.db.gz"


def backups(host):
    return sorted(host.database.parent.glob("firefight.db-backups/*.db"))


async def test_an_upgrade_is_backed_up_first_and_a_restart_makes_no_second_copy(host):
    host.database.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    host.discord.fail("* /channels/*", lambda _: error(403))
    for _ in range(2):
        await host.start()
        await host.bot.stop()
    assert [stored.query(copy, "PRAGMA user_version") for copy in backups(host)] == [[3]]
    assert stored.query(host.database, "PRAGMA user_version") > [3]


async def test_a_backup_that_fails_does_not_stop_play(host):
    (blocked := host.database.with_name("blocked")).write_text("a file, not a folder")
    await host.start(FIREFIGHT_BACKUPS=str(blocked))
    await until(lambda: "play goes on" in host.bot.output)
    assert "Razor" in (await host.hurt(await host.fight())).public
    code, said = await host.run("doctor", FIREFIGHT_BACKUPS=str(blocked))
    assert (code, "PROBLEM  Backups" in said) == (1, True)


async def test_the_doctor_passes_a_running_bot_and_changes_nothing(host):
    code, said = await host.run("doctor", FIREFIGHT_DATABSE="typo")
    assert (code, "no setting FIREFIGHT_DATABSE" in said) == (0, True)
    assert list(host.database.parent.iterdir()) == []
    await host.start()
    await until(lambda: backups(host))
    code, said = await host.run("doctor")
    assert (code, [line.split()[0] for line in said.splitlines()[:6]]) == (0, ["ok"] * 6), said
    assert host.discord.gateway.logins == 1


async def test_the_doctor_names_each_problem(host):
    host.database.write_bytes(gzip.decompress(RELEASED.read_bytes())[:40_000])
    code, said = await host.run("doctor", DISCORD_TOKEN="wrong")
    assert code == 1
    assert "firefight restore" in said
    assert "did not accept DISCORD_TOKEN" in said


async def test_forget_asks_and_erases_one_server_with_the_bot_stopped(live):
    ours, theirs = await live.fight(), await live.fight(live.channel(guild=2 << 22))
    assert "already running" in (await live.run("forget", str(ours.guild), "--yes"))[1]
    await live.bot.stop()
    live.discord.rest.interactions.clear()
    assert "holds nothing of server 5" in (await live.run("forget", "5"))[1]
    code, said = await live.run("forget", str(ours.guild))
    assert (code, "1 campaign" in said, "Nothing was erased" in said) == (1, True, True)
    assert (await live.run("forget", str(ours.guild), "--yes"))[0] == 0
    assert stored.query(live.database, "SELECT DISTINCT guild FROM log") == [theirs.guild]
    assert (await live.state(ours), bool(await live.state(theirs))) == (None, True)
