"""`/character forget` removes what it says that it does, from every stored byte."""

import asyncio
import contextlib
from dataclasses import replace

import pytest

from engine.core import commands
from engine.core.errors import RuleError
from engine.store import erasures
from engine.store.sql import unzipped
from engine.systems import GAMES
from tests import harness
from tests.table.random_play import Play
from tests.table.test_campaigns import DELETE, stored
from tests.table.test_secrets_in_play import BLADES

ID, NAME, HEIRLOOM = 812345678901234567, "Wilhelmina", "Qwixotl"


@pytest.fixture(autouse=True)
def wilhelmina(monkeypatch):
    monkeypatch.setitem(harness.USERS, NAME.lower(), ID)


def everything(t):
    """Every stored value, unpacked, and then the raw file."""
    tables = t.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'log_search'")
    rows = (
        row
        for [name] in tables
        if "log_search_" not in name
        for row in t.query(f"SELECT * FROM {name}")
    )
    values = (unzipped(v) if isinstance(v, bytes) else str(v) for row in rows for v in row)
    return ("\n".join(values) + stored(t).decode(errors="replace")).lower()


def forget(t):
    return t.tap("wilhelmina", t.ask("wilhelmina", "ask_to_forget"), DELETE)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_nothing_of_the_sheet_the_id_or_the_name_is_left(t, game):
    stock = next(each.name for each in game.stock if each.player)
    t(f"wilhelmina: /campaign create name:C system:{game.key}")
    for who, user in (("wilhelmina", 1), ("gm", ID)):
        t.run(
            who, commands.Appoint(user=user, name=NAME if user == ID else "Gm", remove=user == ID)
        )
    t(f"wilhelmina: /character create name:Razor stats:'{stock}'")
    t(f"gm: /character edit name:Razor stats:'weapon {HEIRLOOM} ({BLADES[game.key]})'")
    play = Play(t, game.key, 1, rulings=False)
    t("wilhelmina: /init join")
    t("wilhelmina: /init set who:Razor field:away value:false")
    t("wilhelmina: /undo")
    t(f"gm: /init set who:Razor field:stats value:'weapon {HEIRLOOM} 2 ({BLADES[game.key]})'")
    t(f"gm: /log note text:'<@{ID}> and <@!{ID}> owe me'")
    t("wilhelmina: /log note text:heron")
    t.ask("wilhelmina", "edit_form")
    for _ in range(60):
        who, command = play.next()
        with contextlib.suppress(RuleError):
            if HEIRLOOM not in command.model_dump_json():
                t.run(who, command)
    t("gm: /init end")
    assert all(word.lower() in everything(t) for word in (str(ID), NAME, HEIRLOOM))

    assert "What stays" in forget(t).private
    assert [word for word in (str(ID), NAME, HEIRLOOM) if word.lower() in everything(t)] == []
    assert "Note by A player" in t.ask("bob", "search", "heron").private
    assert "@A player and @A player owe me" in t.ask("bob", "search", "owe").private
    assert "undone by A player" in t.ask("gm", "search", "Razor back").private
    assert "Razor" in t.ask("bob", "recap").private
    t(f"gm: /init start system:{game.key}")
    assert "joins" in t("ann: /init join").public


def test_a_fight_that_they_left_plays_on_and_cannot_bring_them_back(t):
    t.duel()("wilhelmina: /init join character:Hex stats:'weapon Uzi III'")
    t("gm: /attack as:Hex target:Tank")
    t("gm: /init remove who:Hex")
    t("gm: /damage target:Razor amount:1")
    forget(t)
    assert str(ID) not in everything(t)
    t("gm: /undo")
    assert t.boxes("Razor") == (0, 0)
    t.refused("gm: /undo", "nothing to undo")


def test_a_namesake_keeps_their_name(t):
    t.duel()("wilhelmina: /log note text:one")
    t.wait(t.engine.run(replace(t.call("bob"), user_name=NAME), commands.Note(text="two")))
    forget(t)
    assert f"Note by {NAME}" in t.ask("gm", "search", "two").private


@pytest.mark.parametrize("batches", [0, 2])
@pytest.mark.parametrize("asking", ["ask_to_forget", "ask_to_delete_campaign"])
def test_an_erasure_that_is_cut_short_is_finished_after_a_restart(t, monkeypatch, asking, batches):
    monkeypatch.setattr(erasures, "ENTRIES", 2)
    t("gm: /campaign create name:C")
    for n in range(20):
        t(f"wilhelmina: /log note text:n{n}")
    who = "gm" if "campaign" in asking else "wilhelmina"
    advance, left = erasures.advance, iter(range(batches))

    async def crashing(sql, erasure):
        if next(left, None) is None:
            raise asyncio.CancelledError
        return await advance(sql, erasure)

    with monkeypatch.context() as patched, pytest.raises(asyncio.CancelledError):  # noqa: PT012
        patched.setattr(erasures, "advance", crashing)
        t.tap(who, t.ask(who, asking), DELETE)
    t.restart()
    assert NAME.lower() in everything(t)
    t.wait(t.engine.finish_erasures())
    assert [word for word in (str(ID), NAME.lower()) if word in everything(t)] == []


def test_no_sheet_is_left_in_the_gms_form_or_of_a_deleted_character(t):
    t("gm: /campaign create name:C system:sr2")
    t("wilhelmina: /character create name:Razor stats:Mercenary")
    t(f"gm: /character edit name:Razor stats:'weapon {HEIRLOOM} ({BLADES['sr2']})'")
    t.ask("gm", "edit_form", "Razor")
    t.tap("wilhelmina", t.ask("wilhelmina", "ask_to_delete", "Razor"), DELETE)
    forget(t)
    assert HEIRLOOM.lower() not in everything(t)


def test_another_players_namesake_keeps_its_sheet(t):
    t("gm: /campaign create name:C system:sr2")
    t("wilhelmina: /character create name:Razor stats:Mercenary")
    t("bob: /character create name:Razor stats:'agility 4, pistols 3' system:sr4")
    forget(t)
    assert "Razor's sheet" in t.ask("bob", "search", "Razor sheet").private


def test_a_private_note_that_nobody_could_read_any_more_goes(t):
    t("wilhelmina: /log note text:heron private:true")
    t("gm: /campaign create name:C system:sr2")
    forget(t)
    assert "heron" not in everything(t)


def test_a_note_is_deleted_where_there_is_no_campaign(t):
    t("wilhelmina: /log note text:heron")
    t("wilhelmina: /log note text:egret")
    t.tap("wilhelmina", t.ask("wilhelmina", "ask_to_delete_note", "hero"), DELETE)
    assert ("heron" in everything(t), "egret" in everything(t)) == (False, True)
