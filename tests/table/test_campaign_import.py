"""A campaign export is restored, and can touch nothing but the new campaign."""

import asyncio
import contextlib
import gzip
import json
import random
from pathlib import Path

import pytest

from engine.core import commands
from engine.core.errors import RuleError
from engine.render import exports
from engine.store.restoring import Builder
from engine.systems import presets
from tests.harness import Said, Table
from tests.more import every_button, reach
from tests.table.random_play import Play

RELEASED = Path(__file__).parents[1] / "formats" / "campaign-export-1.jsonl.gz"
TABLES = ("campaigns", "channels", "characters", "library", "encounters", "fighters", "log")


@pytest.fixture
def other(tmp_path):
    """Another bot, which has a campaign of its own in channel 7."""
    with contextlib.closing(Table(tmp_path / "other.db")) as table:
        table("cy: /init start system:sr4 name:Bystander", channel=7, home=7)
        table("bob: /init join", channel=7, home=7)
        yield table


def parts(t):
    files = t.ask("gm", "export_campaign").reply.files
    return [(file.name, file.data) for file in files if file.name.endswith("jsonl")]


def upload(t, name, data, who="gm"):
    return Said(t.wait(t.engine.imports.preview(t.call(who), name, data)))


def restore(t, files, who="gm"):
    return t.tap(who, [upload(t, *file, who) for file in files][-1], "Save")


def log_of(t, who):
    [file] = t.ask(who, "export_log", "json").reply.files
    chapters = json.loads(file.data)["chapters"]
    for chapter in chapters:
        chapter["entries"] = [e for e in chapter["entries"] if e["command"] != "campaign import"]
    return [chapter for chapter in chapters if chapter["entries"]]


def rows_of_the_bystander(t):
    own = {"campaigns": "id = 1", "fighters": "encounter = 1"}
    return [
        t.query(f"SELECT * FROM {name} WHERE {own.get(name, 'campaign = 1')}") for name in TABLES
    ]


@pytest.mark.parametrize("system", presets())
def test_all_comes_back_on_another_bot(t, other, system):
    t("bob: /log note text:early private:true")
    play = Play(t, system, 1, rulings=False)
    t("gm: /character roster name:Crew")
    t("gm: /campaign rules rule:auto_pass value:on")
    t("ann: /log note text:'<@3> https://example.com/a' private:true")
    for _ in range(80):
        with contextlib.suppress(RuleError):
            said = t.run(*play.next())
            if "Fix" in every_button(said):
                t.run("gm", commands.Fix(entry=reach(said, "Fix").ticket, answers={"other": "+1"}))
    untouched = rows_of_the_bystander(other)
    assert "is restored" in restore(other, parts(t)).public
    other.restart()
    for who in ("gm", "ann"):
        assert log_of(other, who) == log_of(t, who)
        assert other.ask(who, "recap").private == t.ask(who, "recap").private
    assert other.ask("gm", "rules", None).private == t.ask("gm", "rules", None).private
    assert other.ask("ann", "export_character").reply.files[0].data == (
        t.ask("ann", "export_character").reply.files[0].data
    ), "with the wounds of the open fight"
    assert "Nothing in the log" in other.ask("bob", "search", "example").private
    assert "example" in other.ask("ann", "search", "example").private
    other(f"gm: /init start system:{system}")
    assert "Ann joins" in other("ann: /init join").public
    assert "join" in other("gm: /init add name:Crew").public
    assert rows_of_the_bystander(other) == untouched


def test_a_deleted_campaign_comes_back_with_its_thread_still_private(t):
    t("gm: /campaign create name:Seattle")
    t("ann: /log note text:heron", channel=101)
    files = parts(t)
    t.tap("gm", t.ask("gm", "ask_to_delete_campaign"), "Delete for good")
    restore(t, files)
    assert ["heron" in t.ask(who, "log").private for who in ("gm", "ann", "bob")] == [1, 1, 0]


def test_beside_the_original_it_gets_a_number_and_only_a_gm_may_bring_it(t):
    t("gm: /campaign create name:Seattle")
    [file] = parts(t)
    with pytest.raises(RuleError, match="Only a GM"):
        upload(t, *file, who="ann")
    shown = upload(t, *file)
    assert "This channel leaves Seattle" in shown.private
    assert "Seattle 2 is restored" in t.tap("gm", shown, "Save").public
    with pytest.raises(RuleError, match="saved already"):
        t.tap("gm", shown, "Save")
    assert "plays Seattle" in t("gm: /campaign use name:Seattle").public


@pytest.mark.parametrize("renamed", [False, True])
def test_parts_come_in_any_order_and_over_a_restart(t, other, monkeypatch, renamed):
    t.duel()
    for n in range(30):
        t(f"gm: /log note text:n{n}")
    wanted = log_of(t, "gm")
    with monkeypatch.context() as patch:
        patch.setattr(exports, "MAX_BYTES", 9000)
        *files, last = parts(t)[::-1]
    assert len(files) > 2
    for name, data in (files[0], *files):
        shown = upload(other, "copy.jsonl" if renamed else name, data)
        assert ("Still needed" in shown.private, shown.labels) == (True, [])
    other.restart()
    restore(other, [last])
    assert log_of(other, "gm") == wanted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_on_windows_reads_alike(t, other, encoding):
    t.duel()("gm: /log note text:Zoë")
    [(name, data)] = parts(t)
    restore(other, [(name, data.decode().replace("\n", "\r\n").encode(encoding))])
    assert log_of(other, "gm") == log_of(t, "gm")


def test_an_export_of_the_first_release_imports(other):
    restore(other, [("old.jsonl", gzip.decompress(RELEASED.read_bytes()))])
    pages = {who: other.ask(who, "log").private for who in ("gm", "ann", "bob")}
    assert [who for who, page in pages.items() if "diary" in page] == ["bob"]
    assert [who for who, page in pages.items() if "Alley" in page] == ["gm", "ann"]
    assert [who for who, page in pages.items() if "Lurker" in page] == ["gm"]
    assert "Physical 3" in other.ask("ann", "status", None).private
    assert "Crew" in other.ask("gm", "characters").private


def test_a_save_that_is_cut_short_leaves_nothing_and_can_be_pressed_again(t, other, monkeypatch):
    [file] = parts(t.duel())
    shown = upload(other, *file)
    with monkeypatch.context() as patch, pytest.raises(TypeError):  # noqa: PT012
        patch.setattr(Builder, "finish", None)
        other.tap("gm", shown, "Save")
    other.restart()
    other.wait(other.engine.imports.clear_away(1000))
    other.wait(other.engine.finish_erasures())
    assert other.query("SELECT count(*), max(campaign) FROM log") == [(2, 1)]
    assert "is restored" in other.tap("gm", shown, "Save").public


def test_files_that_are_never_saved_are_dropped_after_a_day(t, other):
    upload(other, *parts(t.duel())[0])
    for now, left in ((1000 + 86_000, 1), (1000 + 87_000, 0)):
        other.wait(other.engine.imports.clear_away(now))
        assert other.query("SELECT count(*) FROM uploads") == [(left,)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"v": 1', '"v": 99', "newer"),
        ('"table": "fighters"', '"table": "notes"', "Line 5"),
        ('"body": 3', '"body": 999999999', "impossibly large"),
        ("heron", "\ue006javascript:alert(1)\ue004", "link"),
        ("heron", "\ue003soon\ue004", "link"),
        ("heron", "\\ud800", "no row"),
        ('"at": 1000', '"at": 1e99', "at"),
        ('"system": "sr2"', '"system": "chess"', "Line 1"),
        ("}}\n", "\n", "not JSON"),
    ],
)
def test_a_tampered_file_is_refused(t, other, old, new, cause):
    t.duel("body 3")("gm: /log note text:heron")
    [(name, data)] = parts(t)
    assert old in data.decode()
    with pytest.raises(RuleError, match=cause):
        upload(other, name, data.decode().replace(old, new).encode())
    assert other.query("SELECT count(*) FROM uploads") == [(0,)]


@pytest.mark.parametrize(
    "raw", [b"", b"Firefight character, format 1", b"[]", b"[" * 9999, b"\x89PNG\0"]
)
def test_what_is_no_export_is_refused(other, raw):
    with pytest.raises(RuleError, match="jsonl"):
        upload(other, "x.jsonl", raw)


def test_odd_values_give_a_refusal_or_a_campaign_that_reads(t, other):
    t.duel()("ann: /attack target:Tank")
    t("gm: /character roster name:Crew")
    [(name, data)] = parts(t)
    untouched, pick, restored = rows_of_the_bystander(other), random.Random(0), 0

    def spots(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from spots(node[key])

    for _ in range(150):
        rows = [json.loads(line) for line in data.splitlines()]
        row = pick.choice(rows)
        node, key = pick.choice(list(spots(row))[: pick.choice([12, 9999])])
        node[key] = pick.choice([None, 0, 1, 2, -1, 2**70, "", "x", [], {}])
        with contextlib.suppress(RuleError):
            restore(other, [(name, "\n".join(map(json.dumps, rows)).encode())])
            restored += 1
            for method in ("log", "characters", "export_campaign", "recap"):
                other.ask("gm", method)
            other.ask("gm", "export_log", "html")
    assert restored > 20
    assert rows_of_the_bystander(other) == untouched


def test_each_file_says_which_part_it_is_whatever_its_name(t, other, monkeypatch):
    t("gm: /campaign create name:'Harlequin part 1 of 3'")
    assert upload(other, *parts(t)[0]).labels == ["Save"]
    t.duel()
    monkeypatch.setattr(exports, "MAX_BYTES", 5000)
    assert "Still needed" in upload(other, "backup.jsonl", parts(t)[0][1]).private


def test_the_public_log_follows_to_another_channel_of_the_same_server(t):
    t("gm: /campaign create name:Seattle", channel=200, home=200)
    t("gm: /log note text:heron", channel=200, home=200)
    file = t.ask("gm", "export_campaign", channel=200, home=200).reply.files[0]
    restore(t, [(file.name, file.data)])
    assert "heron" in t.ask("bob", "log").private


def test_an_entry_too_long_to_index_quickly_is_refused(t, other):
    t.duel()("gm: /log note text:heron")
    [(name, data)] = parts(t)
    with pytest.raises(RuleError, match="longer than any"):
        upload(other, name, data.replace(b"heron", b"heron " * 250_000))


def test_a_campaign_is_not_deleted_under_its_export(t):
    t("gm: /campaign create name:Seattle")
    ticket = t.ask("gm", "ask_to_delete_campaign").button("Delete for good").ticket

    async def at_once():
        both = (
            t.engine.export_campaign(t.call("gm")),
            t.engine.erase(t.call("gm"), ticket, "campaign"),
        )
        return await asyncio.gather(*both, return_exceptions=True)

    exported, deleted = t.wait(at_once())
    assert (bool(exported.files), "being written" in str(deleted)) == (True, True)
