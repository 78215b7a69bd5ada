"""Search, recaps and exports."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from engine.render import exports
from engine.store.database import APPLICATION_ID, migrations
from engine.store.sql import Connection
from engine.systems import GAMES
from tests.harness import Table

# 6 successes against none stage 9M to Deadly: 10 boxes.
KILL = ("ann: /attack target:Tank", "5 5 5 5 5 5   1 2 2 2 2")
FORMATS = ["html", "markdown", "json"]


def exported(t, who, kind):
    return "".join(file.data.decode() for file in t.ask(who, "export_log", kind).reply.files)


def test_two_fights_share_wounds_search_and_recaps(t):
    t.duel()("gm: /damage target:Razor amount:1")
    t(*KILL)
    t("ann: /log note text:'Owed 500 to Zoë'")
    ending = t("gm: /init end").public
    assert "Tank fell to Razor" in ending
    assert "Razor: landed 1 wound · took 1" in ending
    assert "Best roll: Razor, 6 successes on 6 dice" in ending
    t("gm: /init start system:sr2 name:Docks")
    t("ann: /init join")
    assert (t.boxes("Razor"), t.of("Razor")["ammo"]) == ((1, 0), {"Ares Predator": 14})
    assert "Owed 500" in t.ask("bob", "search", "ZOE owe").private
    assert "dealt 10 · took 1" in t.ask("gm", "recap", "1").private
    assert "Tank" not in t.ask("gm", "recap").private
    assert "Tank" not in t.ask("ann", "log", None, "Docks").private


def test_an_undone_step_is_in_the_log_and_not_in_the_recap(t):
    t.duel()(*KILL)
    t("gm: /undo")
    assert "fell" not in t.ask("gm", "recap").private
    assert "undone by Gm" in t.ask("ann", "search", "shoots").private


@pytest.mark.parametrize("kind", FORMATS)
def test_a_player_gets_only_what_they_saw(t, kind):
    t.duel()("gm: /init add name:Lurker stats:Guard hidden:true")
    t("gm: /damage target:Lurker amount:10")
    t("gm: /log note text:trapdoor private:true")
    t("bob: /log note text:betrayal private:true")
    for word, readers in (("Lurker", ["gm"]), ("trapdoor", ["gm"]), ("betrayal", ["gm", "bob"])):
        for who in ("gm", "ann", "bob"):
            assert (word in exported(t, who, kind)) == (who in readers)
            assert bool(t.ask(who, "search", word).reply.private[0].sections) == (who in readers)
    assert "Lurker" not in t("gm: /init end").public


def test_a_players_chart_of_an_npc_follows_only_its_word(t):
    t.duel()("gm: /damage target:Tank amount:4")
    charts = (
        json.loads(exported(t, who, "json"))["chapters"][0]["health"] for who in ("gm", "ann")
    )
    assert [chart[1]["points"][-1][1] for chart in charts] == [0.6, 0.5]


def test_names_and_notes_stay_text(t):
    t("gm: /init start system:sr2 name:'<img src=x>'")
    t("ann: /init join character:'<script>a' stats:Guard")
    t("ann: /log note text:'[link](http://x) `<i>` # big'")
    page, markdown = exported(t, "gm", "html"), exported(t, "gm", "markdown")
    assert not [tag for tag in ("<img", "<script", "<i>") if tag in page]
    assert all(text in markdown for text in (r"\[link\](<http://x>)", r"\<i\>", r"\# big"))


@pytest.mark.parametrize("text", ['"', "a OR b", "for_gm:x", "NEAR(a", "* ^ é"])
def test_a_search_is_words_and_never_syntax(t, text):
    said = t.duel().ask("ann", "search", f"zzz {text}")
    assert "Nothing in the log" in said.private


def test_a_large_export_is_split_into_whole_files(t, monkeypatch):
    monkeypatch.setattr(exports, "MAX_BYTES", 3000)
    t("gm: /campaign create name:Long")
    for n in range(40):
        t(f"gm: /log note text:n{n}")
    files = t.ask("gm", "export_log", "json").reply.files
    entries = [e for f in files for c in json.loads(f.data)["chapters"] for e in c["entries"]]
    assert len(files) > 1
    assert max(len(file.data) for file in files) <= 3000
    assert [e["cards"][0]["lines"] for e in entries[1:]] == [[f"n{n}"] for n in range(40)]


def test_a_log_from_before_the_index_is_searchable(t, tmp_path):
    t.duel()
    with closing(sqlite3.connect(tmp_path / "old.db", factory=Connection)) as old:
        old.executescript(
            f"{migrations()[0]} PRAGMA user_version = 1; PRAGMA application_id = {APPLICATION_ID};"
        )
        old.execute("ATTACH ? AS new", (str(t.path),))
        for table in ("campaigns", "channels", "encounters", "fighters", "log"):
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
            old.execute(f"INSERT INTO {table} SELECT {columns} FROM new.{table}")
        old.execute("UPDATE main.log SET doc = json_remove(unzipped(doc), '$.data.trace')")
        old.commit()
    with closing(Table(tmp_path / "old.db")) as upgraded:
        assert upgraded.ask("ann", "search", "razor").reply.private[0].sections
        assert "Nothing has happened" in upgraded.ask("ann", "recap").private


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_in_every_game_what_is_dealt_is_what_is_taken(t, game):
    stock = next(each.name for each in game.stock if each.player)
    t(f"gm: /init start system:{game.key}")
    t(f"gm: /init add name:Hunter stats:'{stock}' side:ally")
    t(f"gm: /init add name:Prey stats:'{stock}'")
    t("gm: /init roll")
    for _ in range(20):
        if not (taken := sum(t.of("Prey")["damage"].values())):
            t("gm: /attack as:Hunter target:Prey")
            t("gm: /pass to:turn")
    told = t.ask("gm", "recap").private
    assert re.search(f"Hunter: .* dealt {taken}$", told, re.M)
    assert re.search(f"Prey: .* took {taken}$", told, re.M)


def test_a_fall_is_told_though_healed_and_who_rejoins_is_one_fighter(t):
    t.duel()(*KILL)
    for line in (
        "heal target:Tank amount:all",
        "damage target:Razor amount:1",
        "init remove who:Razor",
    ):
        t(f"gm: /{line}")
    t("ann: /init join")
    told = t.ask("gm", "recap").private
    assert ("Tank fell to Razor" in told, told.count("Razor: ")) == (True, 1)


def test_old_entries_keep_to_their_thread_and_their_author(t, tmp_path):
    """Schema 3 recorded neither an entry's thread nor whether there was a campaign yet."""
    alley = {"channel": 101, "home": 100}
    t("bob: /log note text:diary private:true")
    t("gm: /campaign create name:Seattle")
    t("gm: /init start system:sr2 name:Alley", **alley)
    t("ann: /init join character:Razor stats:Mercenary", **alley)
    with closing(sqlite3.connect(tmp_path / "old.db", factory=Connection)) as old:
        marks = f"PRAGMA user_version = 3; PRAGMA application_id = {APPLICATION_ID};"
        old.executescript("".join(migrations()[:3]) + marks)
        old.execute("ATTACH ? AS new", (str(t.path),))
        for table in ("campaigns", "channels", "encounters", "fighters", "log"):
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
            old.execute(f"INSERT INTO {table} SELECT {columns} FROM new.{table}")
        old.commit()
    with closing(Table(tmp_path / "old.db")) as upgraded:
        pages = {who: upgraded.ask(who, "log").private for who in ("gm", "ann", "bob")}
        assert [who for who, page in pages.items() if "Razor" in page] == ["gm", "ann"]
        assert [who for who, page in pages.items() if "diary" in page] == ["bob"]
        assert "Razor" in upgraded.ask("bob", "log", **alley).private
