"""Several campaigns, and a group's say over its data."""

import asyncio
import json

import pytest

from engine.core.errors import RuleError
from tests import harness

DELETE = "Delete for good"


def stored(t):
    return b"".join(file.read_bytes() for file in t.path.parent.glob("test.db*"))


def test_a_channel_changes_campaign_and_back(t):
    t.duel()("gm: /campaign create name:Seattle")
    t.refused("gm: /campaign create name:Denver", "`/init end`")
    t("gm: /init end")
    t.refused("ann: /campaign create name:Denver", "Only a GM")
    t("gm: /campaign create name:Denver")
    assert "Razor" not in t.ask("ann", "characters").private
    t.refused("gm: /undo steps:1", "nothing to undo")
    t.refused("ann: /campaign use name:Seattle", "campaign of yours", channel=7, home=7)
    t("gm: /campaign use name:Seattle")
    assert "Razor" in t.ask("ann", "characters").private


def test_the_gm_alone_exports_everything(t):
    data, sheets = t.duel().ask("gm", "export_campaign").reply.files
    tables = [json.loads(line)["table"] for line in data.data.splitlines()]
    assert [tables.count(name) for name in ("log", "fighters", "characters")] == [4, 2, 1]
    assert b"name: Razor" in sheets.data
    with pytest.raises(RuleError, match="Only a GM"):
        t.ask("ann", "export_campaign")


def test_deleting_asks_and_then_leaves_nothing_in_the_file(t):
    t("bob: /init start system:sr2 name:Bystander", channel=7, home=7)
    t.duel()("ann: /log note text:xylophone")
    t("gm: /init end")
    button = t.ask("gm", "ask_to_delete_campaign").button(DELETE)
    assert b"xylophone" in stored(t)
    with pytest.raises(RuleError, match="Only a GM"):
        t.press("ann", button)
    t.press("gm", button)
    assert not [word for word in (b"ylophone", b"Razor", b"razor") if word in stored(t)]
    assert t.ask("bob", "search", "bystander", channel=7, home=7).reply.private[0].sections


def test_a_player_is_forgotten(t, monkeypatch):
    monkeypatch.setitem(harness.USERS, "ann", 812345678901234567)
    t.duel()("ann: /attack target:Tank", "1 2 2 2 2 2")
    t("gm: /attack as:Tank target:Razor", "5 5 5 5")
    t("ann: /roll what:3 private:true")
    with pytest.raises(RuleError, match="in a fight"):
        t.ask("ann", "ask_to_forget")
    t("gm: /init end")
    t.press("ann", t.ask("ann", "ask_to_forget").button(DELETE))
    assert b"812345678901234567" not in stored(t)
    assert t.query("SELECT * FROM log WHERE user = 812345678901234567") == []
    assert "Razor" not in t.ask("gm", "characters").private
    assert "A player" in t.ask("gm", "log").private


def test_a_fight_without_players_is_ended_by_its_name_from_elsewhere(t):
    for channel, name in ((101, "Alley"), (102, "Docks")):
        t(f"gm: /init start system:sr2 name:{name}", channel=channel)
        t("gm: /init add name:Guard", channel=channel)
    offered = t.ask("gm", "suggest", "init end", "of", "", {})
    assert [choice.value for choice in offered] == ["1. Alley", "2. Docks"]
    t.refused("ann: /init end of:Alley", "Only a GM")
    assert "`/undo` in its own channel" in t("gm: /init end of:alley").private
    t.refused("gm: /init end of:Alley", "2. Docks")
    assert "Docks ends" in t("gm: /init end of:'2. Docks'").private


def test_a_member_has_one_export_at_a_time(t):
    t.duel()

    async def at_once():
        asked = (t.engine.export_log(t.call(who), "html") for who in ("ann", "ann", "bob"))
        return await asyncio.gather(*asked, return_exceptions=True)

    first, second, other = t.wait(at_once())
    assert (bool(first.files), bool(other.files)) == (True, True)
    assert "still being written" in str(second)
    assert t.ask("ann", "export_log", "html").reply.files
