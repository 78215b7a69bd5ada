"""Renaming a character, handing it over, swapping it in, and a roster's export."""

import pytest

from engine.core.commands import EditCharacter
from engine.core.errors import RuleError
from engine.core.fighters import View
from tests.harness import USERS

RAZOR = b"Razor\nBody 7, Quickness 4, Firearms 6"


def hand(t, name, to, by="gm"):
    return t.run(by, EditCharacter(name=name, player=USERS[to], player_name=to.title()))


def owners(t):
    return {fighter.name: fighter.owner for fighter in t.fight.fighters.values()}


def test_a_rename_in_mid_fight_keeps_the_wounds_and_can_be_undone(t):
    t.duel()
    t("gm: /damage target:Razor amount:2")
    t("ann: /character edit rename:Edge")
    assert (t.current, t.boxes("Edge")) == ("Edge", (2, 0))
    t("ann: /undo")
    assert t.current == "Razor"
    t("ann: /character edit rename:Blade stats:'body 8'")
    t("gm: /init end")
    t.restart()
    assert "Bod 8" in t.ask("ann", "character", "Blade").private


def test_a_name_that_is_taken_is_refused_but_a_hidden_one_is_not_given_away(t):
    t.duel()
    t("gm: /init add name:Lurker stats:Guard hidden:true")
    t.refused("ann: /character edit rename:Tank", "Tank is in that fight")
    t.refused("bob: /character edit name:Razor rename:Mine", "Only their player")
    t("ann: /character edit rename:Lurker")
    assert t.fight.find("Lurker", View(gm=True)).owner == USERS["ann"]
    assert len(set(owners(t))) == 3


def test_a_gm_hands_an_import_to_a_player(t):
    t("gm: /init start system:sr2")
    t.press("gm", t.ask("gm", "preview_import", RAZOR).button("Save"))
    assert "<@3> plays Razor" in hand(t, "Razor", "bob").public
    t("bob: /init join")
    assert (owners(t), t.query("SELECT count(*) FROM library")) == ({"Razor": USERS["bob"]}, [(0,)])


def test_a_hit_that_waits_goes_to_the_new_player(t):
    t.duel()
    t.dice.queue.extend([6] * 4)
    t("gm: /attack as:Tank target:Razor")
    with pytest.raises(RuleError, match="GM"):
        hand(t, "Razor", "bob", by="ann")
    hand(t, "Razor", "bob")
    t.refused("ann: /soak")
    t("bob: /soak")
    t("gm: /init end")
    assert "yours" in t.ask("bob", "characters").private


@pytest.mark.parametrize("how", ["button", "join", "by name"])
def test_a_player_who_tapped_join_swaps_in_their_import(t, how):
    t("gm: /init start system:sr2")
    t.press("ann", t.pinned.button("Join"))
    saved = t.press("ann", t.ask("ann", "preview_import", RAZOR).button("Save"))
    if how == "button":
        t.press("ann", saved.button("Play as Razor"))
    else:
        t("ann: /init join" + " character:Razor" * (how == "by name"))
    assert list(owners(t)) == ["Razor"]
    t.refused("ann: /init join", "already in this fight")
    t("ann: /undo")
    assert list(owners(t)) == ["Ann"]


def test_there_is_no_swapping_after_initiative(t):
    t.duel()
    t("ann: /character create name:Spare stats:Guard")
    t.refused("ann: /init join character:Spare", "already in this fight")


def test_a_roster_comes_back_as_a_roster_and_says_what_it_replaces(t):
    t("gm: /init start system:sr2")
    t("gm: /init add name:Guard count:3 group:true")
    t("gm: /init add name:Lurker stats:Cop hidden:true side:ally")
    before = [(f.name, f.group, f.side, f.hidden, f.sheet) for f in t.fight.fighters.values()]
    assert "replaces" not in t("gm: /character roster name:Ambush").private
    assert "replaces the saved roster Ambush" in t("gm: /character roster name:Ambush").private
    [file] = t.ask("gm", "export_character", "Ambush").reply.files
    assert "replaces the saved roster Ambush" in t.ask("gm", "preview_import", file.data).private
    t("gm: /init end")
    t("gm: /campaign create name:First")
    t("gm: /campaign create name:Second")
    t.press("gm", t.ask("gm", "preview_import", file.data).button("Save"))
    t("gm: /character edit name:Ambush rename:Trap")
    t("gm: /init start system:sr2")
    t("gm: /init add name:Trap")
    assert [
        (f.name, f.group, f.side, f.hidden, f.sheet) for f in t.fight.fighters.values()
    ] == before


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys", "mutant"])
def test_notes_are_on_the_gms_screen_and_kept_from_players(t, system):
    t(f"gm: /init start system:{system}")
    said = t('gm: /init add name:Foe stats:"Guard, talent Second Wind 2, nuyen 4500"')
    assert "nuyen 4500" in said.private
    assert "Second Wind 2" in t.press("gm", t.pinned.button("GM screen")).private
    assert "Second Wind" not in said.public + t.ask("ann", "status", "Foe").private
