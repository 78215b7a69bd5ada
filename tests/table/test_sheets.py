"""`/character`, and the GM's library."""

import pytest

from engine.core.errors import RuleError
from engine.systems import GAMES

BLOCK = b"Razor\nBody 5, Quickness 4, Firearms 6, Ares Predator"


def begin(t, system="sr2"):
    t(f"gm: /campaign create name:Seattle system:{system}")
    return t


def save(t, who, raw, *options):
    return t.press(who, t.ask(who, "preview_import", raw, *options).button("Save"))


def test_nothing_is_saved_before_save_and_save_works_once(t):
    preview = begin(t).ask("ann", "preview_import", BLOCK)
    assert "Razor" not in t.ask("ann", "characters").private
    with pytest.raises(RuleError):
        t.press("bob", preview.button("Save"))
    t.restart()
    t.press("ann", preview.button("Save"))
    assert "Razor · yours" in t.ask("ann", "characters").private
    with pytest.raises(RuleError, match="saved already"):
        t.press("ann", preview.button("Save"))


def test_importing_again_in_mid_fight_keeps_wounds_and_can_be_undone(t):
    save(begin(t), "ann", BLOCK)
    t("gm: /init start system:sr2")
    t("ann: /init join")
    t("gm: /damage target:Razor amount:3")
    save(t, "ann", BLOCK.replace(b"Body 5", b"Body 7"))
    [razor] = t.fight.fighters.values()
    assert (razor.sheet.body, t.boxes("Razor")) == (7, (3, 0))
    t("gm: /undo")
    assert t.fight.fighters[razor.id].sheet.body == 5


def test_a_character_is_its_players(t):
    save(begin(t), "ann", BLOCK)
    t.refused("bob: /character edit name:Razor stats:'body 1'", "Only their player")
    for method, what in (("preview_import", BLOCK), ("ask_to_delete", "Razor")):
        with pytest.raises(RuleError, match=r"someone else's|Only their player"):
            t.ask("bob", method, what)
    with pytest.raises(RuleError, match="not yours"):
        t.press("bob", t.ask("ann", "ask_to_delete", "Razor").button("Delete for good"))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_an_export_brings_a_wounded_character_to_another_campaign(t, game):
    stock = next(each.name for each in game.stock if each.player)
    begin(t, game.key)(f"ann: /character create name:Vic stats:'{stock}'")
    t("gm: /damage target:Vic amount:2" + " location:chest armor:0" * (game.key == "mutant"))
    [file] = t.ask("ann", "export_character").reply.files
    shown = t.ask("ann", "character").private
    assert b"condition" in file.data
    t("gm: /campaign create name:Denver")
    save(t, "ann", file.data)
    assert t.ask("ann", "character").private == shown


def test_saved_npcs_are_the_gms_alone(t):
    said = begin(t)("gm: /character create name:Dragon stats:'body 15'")
    assert not said.public
    t.refused("ann: /character create name:Pet stats:'body 1' npc:true", "Only a GM")
    seen = [t.ask("ann", *ask).private for ask in (("characters",), ("log",), ("search", "body"))]
    assert "Dragon" not in "".join(seen)
    assert t.ask("ann", "suggest", "character show", "name", "", {}) == []
    t("gm: /init start system:sr2")
    t("gm: /init add name:drag count:2")
    assert [(f.name, f.sheet.body) for f in t.fight.fighters.values()] == [
        ("Dragon 1", 15),
        ("Dragon 2", 15),
    ]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_a_roster_brings_the_same_opponents_back(t, game):
    def cast():
        return [(f.name, f.sheet, f.hidden, f.side, f.group) for f in t.fight.fighters.values()]

    foe = next(each.name for each in game.stock if not each.player)
    t(f"gm: /init start system:{game.key}")
    t(f"gm: /init add name:Thug stats:'{foe}' count:3 group:true")
    t(f"gm: /init add name:Lurker stats:'{foe}' hidden:true side:ally")
    first = cast()
    t("gm: /character roster name:Ambush")
    t("gm: /init end")
    t(f"gm: /init start system:{game.key}")
    assert "Lurker" not in t("gm: /init add name:Ambush").public
    assert cast() == first
