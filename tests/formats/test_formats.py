"""A database written by each format version opens whole, and its fights play on."""

import gzip
import json
from contextlib import closing
from itertools import count

import pytest

from engine.store.database import migrations
from tests.formats.write import CHANNELS, FOLDER, name_of_todays
from tests.harness import Table

KEPT = sorted(path.stem for path in FOLDER.glob("*.json"))


def test_every_version_is_kept():
    assert name_of_todays() in KEPT, "run python -m tests.formats.write"
    assert {int(name.split("-")[1]) for name in KEPT} == set(range(1, len(migrations()) + 1))


@pytest.mark.parametrize("system", CHANNELS)
@pytest.mark.parametrize("name", KEPT)
def test_it_opens_and_plays_on(tmp_path, name, system):
    path, channel = tmp_path / "old.db", CHANNELS[system]
    path.write_bytes(gzip.decompress((FOLDER / f"{name}.db.gz").read_bytes()))
    written = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))[system]
    here = {"channel": channel, "home": channel}
    with closing(Table(path)) as t:
        t._ids = count(10_000)

        def state():
            return t.wait(t.engine.state(channel))

        def found(who, words):
            return bool(t.ask(who, "search", words, **here).reply.private[0].sections)

        assert state() == written
        assert [found(who, "Lurker") for who in ("gm", "ann")] == [True, False]
        assert found("ann", "Nausea")
        assert t.ask("ann", "export_log", "html", **here).reply.files
        lines = ["gm: /soak as:all"] * bool(written["waiting"]) + ["gm: /pass to:turn"]
        for line in lines:
            t(line, **here)
        assert (state()["round"], state()["waiting"]) == (written["round"] + 1, [])
        t(f"gm: /undo steps:{len(lines)}", **here)
        assert state() == written
        t("gm: /undo steps:2", **here)
        harm = (sum(s["fighters"]["Ann"]["damage"].values()) for s in (state(), written))
        assert next(harm) < next(harm), "the old snapshots are restored"
        assert "Docks ends" in t("gm: /init end", **here).public
        assert t.query("PRAGMA integrity_check") == [("ok",)]
