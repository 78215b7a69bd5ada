"""What is declared once holds everywhere, and alike in every game."""

import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from typing import Annotated
from unittest.mock import Mock

import pytest

from engine import sheets
from engine.core.content import PACKAGED
from engine.core.errors import RuleError
from engine.core.game import Stock
from engine.kit import fields
from engine.kit.stats import Stat, Stats
from engine.systems import GAMES, game_of
from engine.systems.sr4 import sheet_text
from engine.systems.sr4.gear import PIECES, Piece
from engine.systems.sr4.sheet import Sheet
from engine.systems.sr4.state import Fighter
from tests.arena import Arena
from tests.harness import Table

EVERY_GAME = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)


@pytest.fixture
def t():
    return Arena()


def begin(t, game):
    t(f"gm: /init start system:{game}")
    t("ann: /init join")
    t(f"gm: /init add name:Foe stats:'{game_of(game).stock[0].name}'")
    t("gm: /init roll")


def test_one_declaration_adds_a_stat():
    class Lucky(Sheet):
        luck: Annotated[int, Stat("luck", 1, 9, ("fortune",))] = 1

    class Reader(sheet_text.Reader):
        blank, stats = Lucky(), Stats(Lucky)

    sheet = Reader.parse("Fortune: 4").sheet
    assert (sheet.luck, Reader.stats.shown(sheet)) == (4, ["luck 4"])
    assert "luck 4" in Reader.stats.write(sheet)
    fighter = Fighter(id=1, name="Vic", sheet=sheet)
    assert (
        fields.on_sheet({}, Reader)["luck"](
            Mock(**{"fight.content": PACKAGED}), fighter, "7"
        ).sheet.luck
        == 7
    )


@EVERY_GAME
def test_every_stat_is_read_and_written_back(game):
    for stat in game.reader.stats:
        value = min(stat.high, 3) + (stat.high > 3)
        for name in (stat.name, *stat.aliases):
            sheet = game.read_sheet(f"{name} {value}").sheet
            assert stat.of(sheet) == value, name
        assert game.read_sheet(", ".join(game.write_sheet(sheet))).sheet == sheet


@EVERY_GAME
def test_a_campaigns_own_weapon_and_fighter_lie_over_the_packaged_ones(t, game):
    weapons = import_module(f"engine.systems.{game.key}.weapon_text").WEAPONS
    first, *_ = weapons
    own = Stock(name="Enforcer Prime", about="", stats=f"{game.example_stats}, weapon Thunder")
    content = PACKAGED.with_rows(weapons, {"Thunder": first.but(name="Thunder")})
    content = content.with_rows(game.reader.stock, {own.name: own})
    begin(t, game.key)
    t.fight = replace(t.fight, content=content)
    t("gm: /init add name:'Enforcer Prime'")
    assert t.fighter("Enforcer Prime").sheet.weapons[-1] == first.but(name="Thunder")
    assert content[weapons].exact(first.name) == first
    assert weapons.exact("Thunder") is None


def test_gear_and_stock_are_not_read_until_they_are_needed():
    program = (
        "import sys; opened = []\n"
        "sys.addaudithook(lambda event, given: event == 'open' and opened.append(str(given[0])))\n"
        "import engine.systems\n"
        "print([p for p in opened if p.endswith(('gear.toml', 'stock.toml', 'spells.toml'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"[]"


@EVERY_GAME
@pytest.mark.parametrize("typed", ["short range", "Short Range", "2.5 m"])
def test_a_range_is_typed_alike_in_every_game(t, game, typed):
    begin(t, game.key)
    t(f"gm: /attack as:Ann target:Foe range:'{typed}'")
    assert t.result.actors == (t.fighter("Ann").id,)


def test_sr4_remembers_the_range_that_it_used(t):
    """A heavy pistol's short range ends at 5 m."""
    begin(t, "sr4")
    for options in ("range:5.5", ""):
        t(f"gm: /attack as:Ann target:Foe weapon:Predator {options}")
        [struck] = [event for event in t.result.events if getattr(event, "attack", None)]
        assert ("medium range", -2) in [term[:2] for term in struck.attack.terms]
        t("gm: /heal target:Foe")


@pytest.mark.parametrize("mods", ["edge,+2", "edge, +2", "+2;Edge"])
def test_sr4_first_aid_spends_edge_however_the_list_is_typed(t, mods):
    begin(t, "sr4")
    t("gm: /damage target:Ann amount:3")
    edge = t.fighter("Ann").edge
    t(f"gm: /heal as:Ann target:Ann method:'first aid' mods:'{mods}'")
    assert t.fighter("Ann").edge == edge - 1


@EVERY_GAME
def test_a_gm_may_load_more_than_the_clip_holds(t, game):
    begin(t, game.key)
    t("gm: /init set who:Ann field:ammo value:99")
    assert 99 in t.of("Ann")["ammo"].values()


@pytest.mark.parametrize(
    ("game", "text", "skill"),
    [
        ("sr2", "Body 4, Firearms (Pistols) 5", "firearms"),
        ("sr2", "Body 4, Firearms (Pistols) 5 (7)", "firearms"),
        ("sr4", "Body 4, Pistols (Revolvers) 5", "pistols"),
        ("sr4", "Body 4, Pistols 5 (7 Revolvers)", "pistols"),
        ("sr4", "Body 4\nActive Skills: Pistols 5", "pistols"),
    ],
)
def test_typed_stats_hold_the_skill_that_an_import_reads(game, text, skill):
    [imported] = sheets.read(text.encode(), game)
    typed = game_of(game).read_sheet(text).sheet
    assert typed.skills == imported.fighter.sheet.skills == {skill: 5}


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys"])
def test_a_target_that_a_group_has_no_member_for_is_named(t, system):
    t(f"gm: /init start system:{system}")
    for name in ("ann", "bob", "cy"):
        t(f"{name}: /init join")
    t(f"gm: /init add name:Foe count:2 group:true stats:'{game_of(system).stock[0].name}'")
    said = t("gm: /attack as:Foe target:'Ann, Bob, Cy'").public
    assert ("Cy was named" in said, "Bob was named" in said) == (True, False)


def test_a_group_in_melee_takes_a_pool_for_each_target(t):
    t("gm: /init start system:sr2")
    t("ann: /init join")
    t("bob: /init join")
    t("gm: /init add name:Foe count:2 group:true stats:'armed combat 5, weapon Katana'")
    t("gm: /init roll")
    t("gm: /attack as:Foe target:'Ann, Bob' pool:'2, 1'")
    assert [t.fighter(f"Foe {n}").stance.pool_spent for n in (1, 2)] == [2, 1]


@pytest.mark.parametrize(("system", "word"), [("sr4", "weapon"), ("genesys", "shot")])
def test_a_stray_word_is_no_action(t, system, word):
    begin(t, system)
    t.refused(f"gm: /action name:{word} as:Ann", "no action")


def test_a_bonus_can_be_set_below_zero(t):
    begin(t, "mutant")
    t("gm: /init set who:Ann field:'damage bonus' value:-1")
    assert t.fighter("Ann").sheet.damage_bonus == -1


def test_a_plus_sign_on_a_mutant_rating_is_the_rating():
    assert game_of("mutant").read_sheet("avoid +2").sheet.avoid == 2


def test_a_rival_has_no_strain_threshold_to_set(t):
    t("gm: /init start system:genesys")
    t("gm: /init add name:Foe stats:'rival, brawn 3'")
    t.refused("gm: /init set who:Foe field:'strain threshold' value:9", "no strain threshold")


def test_init_set_reads_the_campaigns_own_armor(t):
    begin(t, "sr4")
    t.fight = replace(t.fight, content=PACKAGED.with_rows(PIECES, {"dragon hide": Piece(12, 9)}))
    t("gm: /init set who:Ann field:armor value:'Dragon Hide'")
    assert t.fighter("Ann").sheet.armor == (12, 9)


@pytest.mark.parametrize("system", ["sr2", "sr4", "mutant"])
def test_an_overloaded_gun_survives_export_and_needs_no_reload(tmp_path, system):
    with closing(Table(tmp_path / "test.db")) as t:
        begin(t, system)
        t("gm: /damage target:Ann amount:2")
        t("gm: /init set who:Ann field:ammo value:200")
        with pytest.raises(RuleError, match=r"no reloading|is full"):
            t("gm: /action name:reload as:Ann")
        [file] = t.wait(t.engine.export_character(t.call("ann"))).files
        [read] = sheets.read(file.data, system)
        assert (read.fighter.harm, read.fighter.loaded(read.fighter.weapon(None))) == (2, 200)


def test_a_saved_npc_enters_with_its_warnings(tmp_path):
    with closing(Table(tmp_path / "test.db")) as t:
        t("gm: /init start system:sr2")
        t("gm: /character create name:Brute stats:'body 9, weapon Ares Predator'")
        assert "Without Firearms" in t("gm: /init add name:Brute").private


def test_a_hidden_target_that_a_group_leaves_out_is_named_to_the_gm_alone(t):
    t("gm: /init start system:sr2")
    t("ann: /init join")
    t("bob: /init join")
    t("gm: /init add name:Zzyzx stats:Guard hidden:true side:ally")
    t("gm: /init add name:Foe count:2 group:true stats:Guard")
    said = t("gm: /attack as:Foe target:'Ann, Bob, Zzyzx'")
    assert ("was named" in said.public, "Zzyzx was named" in said.private) == (False, True)
