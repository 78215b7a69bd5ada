from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import RuleError
from engine.systems.sr2.gear import GEAR
from engine.systems.sr2.sheet import Sheet
from engine.systems.sr2.sheet_text import STOCK, lines, read
from engine.systems.sr2.weapon_text import write

FULL = (
    "body 5, quickness 4, strength 4, intelligence 3, willpower 3, reaction 7, initiative dice 2, "
    "firearms 5, unarmed combat 3, armor 5/3, smartlink, weapon Ares Predator, "
    "weapon Zip Gun (6L, SS, light pistol, ammo 1)"
)


def test_a_whole_sheet():
    reading = read(FULL)
    sheet = reading.sheet
    assert (sheet.body, sheet.reaction, sheet.initiative_dice, sheet.combat_pool) == (5, 7, 2, 5)
    assert sheet.skills == {"firearms": 5, "unarmed combat": 3}
    assert (sheet.armor.ballistic, sheet.armor.impact, sheet.sight) == (5, 3, "smartlink")
    assert [write(gun) for gun in sheet.weapons] == [
        "Ares Predator (9M, SA, heavy pistol, ammo 15)",
        "Zip Gun (6L, SS, light pistol, ammo 1)",
    ]
    assert (reading.assumed, reading.warnings) == (("Charisma 3",), ())


@pytest.mark.parametrize(
    "text",
    [
        FULL.upper().replace("ZIP GUN", "Zip Gun"),
        FULL.replace(", ", "; "),
        "B5 Q4 S4 I3 W3\r\nInit 7+2D6\r\n\r\nFirearms: 5\r\nunarmed=3\r\nArmor Jacket\r\n"
        "Smartlink\r\nAres Predator\r\nZip Gun (6L, SS, light pistol, 1(c))",
        FULL.replace("body 5", "- **Body**:\u00a04 (5)").replace("Zip Gun", "“Zip Gun”"),
    ],
)
def test_other_ways_to_type_the_same_sheet(text):
    assert read(text).sheet.but(natural_body=None) == read(FULL).sheet


def test_what_is_left_out_gets_a_default_that_is_named():
    reading = read("firearms 2")
    assert (reading.sheet.body, reading.sheet.reaction, reading.sheet.initiative_dice) == (3, 3, 1)
    assert "Body, Quickness" in reading.assumed[0]
    assert {"no armor", "no gun", "one initiative die"} <= set(reading.assumed)


def test_what_is_not_understood_is_named():
    reading = read("body 4, sparkle, bdy 5, weapon Ares Predatr")
    assert reading.warnings[0].startswith('"sparkle" was not understood')
    assert "Did you mean Ares Predator" in reading.warnings[1]
    assert "Did you mean body?" in reading.warnings[2]
    assert reading.sheet.awaited == ("Ares Predatr",)
    assert read("weapon Ares Predator", reading.sheet).sheet.awaited == ()


@pytest.mark.parametrize(
    ("text", "ratings"),
    [
        ("vest, jacket", (5, 3)),
        ("helmet, armor lined coat", (5, 3)),
        ("armor 6/4, helmet", (7, 5)),
        ("ballistic 4, impact 2", (4, 2)),
    ],
)
def test_the_best_armor_counts_and_a_helmet_adds(text, ratings):
    armor = read(text).sheet.armor
    assert (armor.ballistic, armor.impact) == ratings


def test_wired_reflexes_and_bonus_dice():
    sheet = read("wired reflexes 2, firearms 5 +2").sheet
    assert (sheet.reaction, sheet.initiative_dice, sheet.bonus_dice) == (7, 3, {"firearms": 2})


def test_two_guns_of_one_name_are_kept_apart():
    guns = read("weapon Uzi III, weapon Uzi III").sheet.weapons
    assert [gun.name for gun in guns] == ["Uzi III", "Uzi III 2"]


def test_magic_is_read_and_what_a_fight_does_not_use_is_kept():
    sheet = read("essence 2.5, spell Mana Bolt 5, astral pool 3").sheet
    assert (sheet.magic, sheet.spells[0].force, sheet.notes) == (2, 5, ("astral pool 3",))


def test_changes_keep_the_rest_of_the_sheet():
    sheet = read("body 6, no smartlink, no Zip Gun, weapon Uzi III", read(FULL).sheet).sheet
    assert (sheet.body, sheet.reaction, sheet.sight) == (6, 7, None)
    assert [gun.name for gun in sheet.weapons] == ["Ares Predator", "Uzi III"]


def test_a_stock_name_is_the_base_wherever_it_stands():
    sheet = read("body 9, guard").sheet
    assert (sheet.body, sheet.reaction, sheet.skills["firearms"]) == (9, 2, 3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("weapon Zip Gun (6X, SS)", "not a damage code"),
        ("body 0", "Body must be"),
        ("body -2", "Body must be"),
        ("firearms 5000", "0 to 100"),
        ("initiative dice 50", "1 to 10"),
        ("armor 5", "5/3"),
        ("armor 5/3 +1/+1", "entry of its own"),
        ("body 4, " + "(" * 500, "too long"),
        ("hello there", "was not understood"),
        ("Guard, Cop", "Keep one"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(RuleError, match=words):
        read(text)


@pytest.mark.parametrize("stock", list(STOCK), ids=lambda stock: stock.name)
def test_stock_fighters_are_read_whole_and_armed(stock):
    reading = read(stock.name)
    assert (reading.warnings, reading.assumed) == ((), ())
    assert reading.sheet.weapons


def test_there_are_eight_or_more_opponents():
    assert sum(not stock.player for stock in STOCK) >= 8


@pytest.mark.parametrize("gun", GEAR.weapons, ids=lambda gun: gun.name)
def test_a_gun_as_it_is_shown_reads_back(gun):
    assert read(f"weapon {write(gun.but(name='Mine'))}").sheet.weapons == (gun.but(name="Mine"),)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Guard, armor vest", "Armor 2/1"),
        ("Guard, ballistic 6", "Armor 6/3"),
        ("Guard, helmet", "Armor 5/4"),
        ("Guard, reaction +2", "Initiative 4+1D6"),
        ("Guard, wired reflexes II", "Initiative 6+3D6"),
        ("Guard, quickness 6, intelligence 6", "Initiative 6+1D6"),
        ("Street Samurai", "Initiative 9+3D6"),
        ("Street Samurai, Wired Reflexes (3)", "Initiative 11+4D6"),
        ("q5, i5, wired reflexes 2, reaction +1", "Initiative 10+3D6"),
        ("initiative 5+1d6 (9+3d6)", "Initiative 9+3D6"),
        ("smartgun link, laser sight", "smartlink"),
        ("secure jacket 5/3, riot helmet +1/+2", "Armor 6/5"),
        ("ballistic armor 5", "Armor 5/0"),
        ("Body 5 Quickness 4 (6) Strength 4", "Bod 5 · Qui 6 · Str 4"),
        ("Body: 5 | Skills: Firearms 6", "Firearms 6"),
        ("firearms 1, Ares Predator: 9M", "Ares Predator (9M, SA, heavy pistol, ammo 15)"),
        ("firearms 1, weapon Uzi (6M)", "Uzi (6M, BF, SMG, ammo 24)"),
    ],
)
def test_what_an_entry_comes_to(text, shown):
    reading = read(text)
    assert (shown in "\n".join(lines(reading.sheet)), reading.warnings) == (True, ())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("reaction 5, wired reflexes 2", "Reaction stays 5"),
        ("body 5 (6), dermal plating 1", "added to Body 6"),
        ("body 3, initiative +2d6", "not understood"),
        ("body 3, AK-97", "not understood"),
        ("weapon Ares Predator (15, 5)", '"5" on the Ares Predator'),
        ("pistols 6, weapon Ares Predator", "Without Firearms"),
        ("origami 2", "changes nothing else"),
    ],
)
def test_a_number_that_may_be_wrong_is_warned_of(text, words):
    assert words in " ".join(read(text).warnings)


def test_a_gun_added_to_a_stock_sheet_is_the_one_in_hand():
    assert read("Guard, weapon Uzi III").sheet.weapons[0].name == "Uzi III"


PIECES = [
    *FULL.split(),
    "(",
    ")",
    "[",
    ",",
    ";",
    "\n",
    "/",
    "+",
    "-",
    "no",
    "9" * 30,
    "bonus",
    "d6",
    "²",
    "elf",
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_any_text_gives_a_valid_sheet_or_a_refusal(text):
    with suppress(RuleError):
        sheet = read(text).sheet
        assert Sheet.model_validate_json(sheet.model_dump_json()) == sheet
