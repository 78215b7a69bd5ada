"""A database written by each format version opens whole, and its fights play on."""

import gzip
import json
import sqlite3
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


def test_npcs_that_were_saved_as_text_become_sheets(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress((FOLDER / "schema-3-json-1.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as old, old:
        for name, stats in (("Vic", "body 7\nweapon Uzi III (6M, BF, SMG, ammo 24)"), ("Odd", "?")):
            entry = {"name": name, "members": [{"name": name, "stats": stats}]}
            row = (name.lower(), json.dumps({"v": 1, "data": entry}))
            old.execute(
                "INSERT INTO library (campaign, game, key, doc) VALUES (1, 'sr2', ?, ?)", row
            )
    with closing(Table(path)) as t:
        t._ids, channel = count(10_000), CHANNELS["sr2"]
        stored = "SELECT json_extract(doc, '$.data.members[0].{}') FROM library WHERE key = '{}'"
        assert t.query(stored.format("sheet.data.body", "vic")) == [(7,)]
        assert t.query(stored.format("stats", "vic")) == [("",)]
        assert t.query(stored.format("stats", "odd")) == [("?",)], "what cannot be read is kept"
        t("gm: /init add name:Vic", channel=channel, home=channel)
        assert t.wait(t.engine.state(channel))["fighters"]["Vic"]["ammo"] == {"Uzi III": 24}
