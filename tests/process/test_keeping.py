"""Which backups are kept, and what stops a start."""

import gzip
import sqlite3
import ssl
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import Mock

import aiohttp
import pytest

from bot import backups, settings
from bot.backups import DAY, Backups
from bot.connecting import explain
from engine.services import Engine, StoreError, check_sqlite
from engine.store import database

MONDAY = datetime(2026, 1, 5, 12, tzinfo=UTC)


@pytest.fixture
async def path(tmp_path):
    await (await Engine.open(tmp_path / "game.db")).close()
    return tmp_path / "game.db"


async def test_a_week_of_days_and_a_month_of_weeks_are_kept(path, tmp_path):
    now = MONDAY
    keeper = Backups(path, tmp_path, lambda: now)
    (tmp_path / "game-friday.db").write_text("the host's own")
    for half_days in range(2 * 59 + 1):
        now = MONDAY + half_days * DAY / 2
        await keeper.daily()
        assert now - min(keeper.existing()) <= 31 * DAY
    days = [(made - MONDAY).days for made in keeper.existing()]
    assert days == [35, 42, 49, *range(53, 60)]
    assert (tmp_path / "game-friday.db").exists()


async def test_a_copy_that_is_damaged_is_not_kept_and_costs_no_older_one(
    path, tmp_path, monkeypatch, caplog
):
    folder, back_up = tmp_path / "backups", backups.back_up
    await Backups(path, folder, lambda: MONDAY).daily()
    before = sorted(folder.glob("*"))

    async def onto_a_bad_disk(source, copy):
        await back_up(source, copy)
        copy.write_bytes(copy.read_bytes()[:-5000] + b"x" * 5000)

    monkeypatch.setattr(backups, "back_up", onto_a_bad_disk)
    await Backups(path, folder, lambda: MONDAY + 99 * DAY).daily()
    assert (sorted(folder.glob("*")), "damaged" in caplog.text) == (before, True)


@pytest.mark.parametrize(("value", "folder"), [("", "a.db-backups"), ("OFF", None), ("b", "b")])
def test_the_folder_is_a_setting(monkeypatch, tmp_path, value, folder):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIREFIGHT_DATABASE", "a.db")
    monkeypatch.setenv("FIREFIGHT_BACKUPS", value)
    assert settings.load().backup_folder == (folder and Path(folder))


async def test_a_migration_over_several_versions_is_all_or_nothing(tmp_path, monkeypatch):
    old = tmp_path / "old.db"
    first = Path(__file__).parents[1] / "formats" / "schema-1-json-1.db.gz"
    old.write_bytes(gzip.decompress(first.read_bytes()))

    def contents():
        with closing(sqlite3.connect(old)) as connection:
            return [*connection.iterdump(), *connection.execute("PRAGMA user_version")]

    before, scripts = contents(), [*database.migrations(), "SELECT no_such_function();"]
    monkeypatch.setattr(database, "migrations", lambda: scripts)
    with pytest.raises(StoreError):
        await Engine.open(old)
    assert contents() == before


def test_an_old_or_bare_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 0))
    check_sqlite()
    monkeypatch.setitem(database._PARTS, "FTS5", "CREATE VIRTUAL TABLE words USING absent(word)")
    with pytest.raises(StoreError, match="without FTS5"):
        check_sqlite()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 33, 9))
    with pytest.raises(StoreError, match=r"needs 3\.34"):
        check_sqlite()


def test_a_missing_root_certificate_is_told_from_a_dead_network():
    untrusted = aiohttp.ClientConnectorCertificateError(Mock(), ssl.SSLCertVerificationError())
    dead = aiohttp.ClientConnectorError(Mock(), OSError(101, "Network is unreachable"))
    assert ["Install Certificates" in explain(error) for error in (untrusted, dead)] == [1, 0]
    assert "Check the network" in explain(dead)


async def test_an_upgrade_that_keeps_failing_keeps_one_copy(tmp_path):
    old, released = tmp_path / "old.db", Path(__file__).parents[1] / "formats"
    old.write_bytes(gzip.decompress((released / "schema-3-json-1.db.gz").read_bytes()))
    for restart in range(3):
        keeper = Backups(old, tmp_path / "backups", lambda n=restart: MONDAY + n * DAY / 5000)
        await keeper.before_upgrade()
    assert len(keeper.existing()) == 1


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"FIREFIGHT_LOG": "."}, "is a folder"),
        ({"FIREFIGHT_DATABASE": "."}, "is a folder"),
        ({"FIREFIGHT_BACKUPS": "~no-such-user"}, "home folder"),
        ({"FIREFIGHT_BACKUPS": "."}, "firefight restore firefight-2026-01-05-120000.db"),
    ],
)
def test_the_doctor_names_a_slip_in_the_settings(firefight, tmp_path, setting, words):
    (tmp_path / "firefight-2026-01-05-120000.db").touch()
    code, said, _ = firefight("doctor", **setting)
    assert (code, words in said) == (1, True)
