"""`firefight restore`, and backups of older formats."""

import gzip
import shutil
from contextlib import closing
from itertools import count

import pytest

from bot.lock import only_bot
from engine.core.errors import Stale
from tests.formats.write import FOLDER
from tests.harness import Table
from tests.more import reach


def test_it_replaces_a_crashed_database_and_retires_what_came_after(firefight, t, tmp_path):
    live = tmp_path / "live.db"
    t.duel()
    t.wait(t.engine.back_up(tmp_path / "friday.db"))
    discarded = t("gm: /attack as:Tank target:Razor", "6 6 6 6")
    t("gm: /damage target:Tank amount:6")
    for part in ("", "-wal"):  # As a kill leaves them.
        shutil.copy(f"{t.path}{part}", f"{live}{part}")
    code, out, _ = firefight("restore", "friday.db", FIREFIGHT_DATABASE="live.db")
    assert (code, "live.db-replaced-1" in out) == (0, True)
    with closing(Table(live)) as restored, closing(Table(tmp_path / "live.db-replaced-1")) as old:
        restored._ids = count(1000)
        assert (restored.boxes("Tank"), old.boxes("Tank")) == ((0, 0), (6, 0))
        assert restored.wait(restored.engine.trackers.behind()) == [restored.fight.id]
        restored("gm: /attack as:Tank target:Razor", "6 6 6 6")
        for label in ("Soak", "Fix"):
            with pytest.raises(Stale):
                restored.press("gm", reach(discarded, label))


@pytest.mark.parametrize("content", [None, b"", b"no database at all, whatever its name says"])
def test_what_is_no_backup_changes_nothing(firefight, t, tmp_path, content):
    t.duel()
    if content is not None:
        (tmp_path / "friday.db").write_bytes(content)
    code, _, err = firefight("restore", "friday.db", FIREFIGHT_DATABASE=str(t.path))
    assert (code, "friday.db" in err, "Traceback" in err) == (1, True, False)
    assert not list(tmp_path.glob("*-re*"))


def test_it_is_refused_while_the_bot_runs(firefight, t):
    with only_bot(t.path):
        code, _, err = firefight("restore", str(t.path), FIREFIGHT_DATABASE=str(t.path))
    assert (code, "already running" in err) == (1, True)


def test_an_old_database_is_backed_up_as_it_is_and_restored_as_new(firefight, tmp_path):
    old = gzip.decompress((FOLDER / "schema-1-json-1.db.gz").read_bytes())
    (tmp_path / "firefight.db").write_bytes(old)
    assert firefight("backup", "friday.db")[0] == 0
    assert (tmp_path / "firefight.db").read_bytes() == old
    assert firefight("restore", "friday.db")[0] == 0
    assert "Lurker" in firefight("show", "101")[1]
