"""Layouts of notes, tables and lists in which a number could land in the wrong place."""

import json

import pytest

from bot.sheet import facts
from engine import sheets
from engine.core.errors import RuleError

ANA = "# Ana\nBody 4, Agility 5, Strength 5\n"


def read(text, game="sr4"):
    return [facts(each) for each in sheets.read(text.encode(), game)]


def sheet_of(text, game):
    [found] = sheets.read(text.encode(), game)
    return found.fighter.sheet


def listed(text, game):
    return [entry.text for entry in sheets.read_list(text.encode(), game).entries]


def told(sheet):
    return " ".join(sheet["warnings"])


@pytest.mark.parametrize(
    "table",
    [
        "|Attribute|Value|Attribute|Value|\n|-|-|-|-|\n|Body|5|Reaction|6|\n|Agility|4|||",
        "|Attribute|Base|Mod|\n|-|-|-|\n|Body|3|+2|\n|Agility|4||\n|Reaction|7|-1|",
        "| |BOD|AGI|REA|\n|-|-|-|-|\n|Natural|4|4|3|\n|Augmented|5| |6|",
        "| Body | Logic | Agility | Reaction |\n|-|-|-|-|\n| 5 || 4 | 6 |",
        "5 4 6\nBody Agility Reaction",
        '{| class="wikitable"\n|-\n! Body\n! Agility\n! Reaction\n|-\n| 5\n|id=a|4\n| 6\n|}',
        "<table><tr><th>Body</th><th>Agility</th><th>Reaction</th></tr>"
        "<tr><td>5</td><td><p>4</p></td><td>6</td></tr></table>",
    ],
)
def test_each_number_of_a_table_goes_to_its_own_attribute(table):
    [sheet] = read(f"# Zed\n{table}")
    assert [sheet["attributes"][name] for name in ("body", "agility", "reaction")] == [5, 4, 6]
    assert sheet["name"] == "Zed"


def test_a_dice_pool_is_no_rating():
    [sheet] = read(f"{ANA}|Skill|Dice Pool|\n|-|-|\n|Blades|9|")
    assert not sheet["skills"]
    assert "Blades" in told(sheet)


def test_a_table_of_armor_holds_no_attributes():
    [sheet] = read(f"{ANA}|Armor|B|I|Worn|\n|-|-|-|-|\n|Duster|6|2|yes|\n|Suit|10|8|no|")
    assert (sheet["armor"], sheet["attributes"]["intuition"]) == ([6, 2], 3)
    assert sheet["notes"] == ["Suit (not worn)"]


@pytest.mark.parametrize("game", ["sr2", "sr4"])
@pytest.mark.parametrize(
    "text",
    [
        "Body 5\nLined Coat: Ballistic 4, Impact 2",
        "Body 5\nArmor: 4 ballistic / 2 impact",
        "Body 5\nBallistic 4, Impact 2",
        "Name,Body,Strength,Ballistic,Impact\nAl,5,4,4,2",
    ],
)
def test_the_sides_of_armor_by_name(text, game):
    assert read(text, game)[0]["armor"] == [4, 2]


def test_a_total_of_armor_holds_the_gear_that_is_listed_apart():
    [sheet] = read(f"{ANA}Armor (B/I): 9/8\nGear: Armor Jacket, Helmet")
    assert (sheet["armor"], "Helmet" in told(sheet)) == ([9, 8], True)
    assert read(f"{ANA}Armor 6/4, helmet +1/+2")[0]["armor"] == [7, 6]
    assert read(f"{ANA}Armor 1/1\nGear: Duster Coat (6/4)")[0]["armor"] == [6, 4]


@pytest.mark.parametrize(
    "line",
    [
        "Age 32, Pistols 4",
        "Role: Sniper; Pistols 4",
        "Knowledge Skills: Gangs 3; Active Skills: Pistols 4",
        "Contacts: a fixer,\na barman\nPistols 4",
    ],
)
def test_an_idle_label_takes_no_skill_with_it(line):
    assert read(ANA + line)[0]["skills"] == {"pistols": 4}


def test_a_weapon_under_an_idle_heading_is_named():
    [sheet] = read(f"{ANA}## Appearance\nTall, with 2 scars.\nCleaver (6P, AP -1, reach 1)")
    assert ("Cleaver" in told(sheet), "scars" in told(sheet)) == (True, False)


@pytest.mark.parametrize(
    ("text", "game", "rating"),
    [
        ("Al\nB A R S\n3 3 3 3\n\nBo\nB A R S\n5 4 4 3", "sr4", "body"),
        ("Al\nBr 3, Ag 2\n\nBo\nBr 5, Ag 4", "genesys", "brawn"),
        ("Role,Body,Agility,Reaction\nAl,3,3,3\nBo,5,5,5", "sr4", "body"),
        ("Name,Body,Agility\nAl,3,3\nBo,5,5\nTotal,8,8", "sr4", "body"),
    ],
)
def test_two_opponents_stay_two(text, game, rating):
    found = [(each["name"], each["attributes"][rating]) for each in read(text, game)]
    assert found == [("Al", 3), ("Bo", 5)]


def test_a_table_without_names_asks_for_them():
    with pytest.raises(RuleError, match="column `name`"):
        read("Body,Agility,Reaction,Skills\n4,3,4,Pistols 2\n5,5,4,Clubs 3")


@pytest.mark.parametrize(
    "text",
    [
        "Body 4\n## Weapons\n### Bark\n- Damage: 10M\n- Weight: 2\n- Mode: SS\n- Ammo: 6",
        "Body 4\nBark - 10M - SS - 6(c)",
        "Body 4\nBark | 10M | SS | 6(c)",
        "Name,Body,Quickness,Weapon,Damage,Mode,Ammo\nAl,4,4,Bark,10M,SS,6",
    ],
)
def test_a_weapons_numbers_in_lines_or_cells_of_their_own(text):
    [gun] = sheet_of(text, "sr2").weapons
    assert (gun.name, str(gun.damage), gun.ammo) == ("Bark", "10M", 6)


def test_damage_below_a_skill_makes_no_weapon_of_it():
    [sheet] = read(f"{ANA}Pistols 2\nDamage: 3")
    assert (sheet["skills"], sheet["weapons"]) == ({"pistols": 2}, [])


def test_weapons_that_a_word_joins():
    [sheet] = read(f"{ANA}Weapons: Zip (5P, SA, RC 1(2)) and cleaver (6P, +1 Reach)")
    assert ([each["name"].lower() for each in sheet["weapons"]], told(sheet)) == (
        ["zip", "cleaver"],
        "",
    )


@pytest.mark.parametrize(
    "text",
    [
        "| Soak | W. Threshold | M/R Defense |\n|-|-|-|\n| 4 | 15 | 1 \\| 2 |",
        "Soak 4\nWounds: 3/15\nDefense: Melee 1, Ranged 2",
    ],
)
def test_a_threshold_and_two_defences(text):
    sheet = sheet_of(f"Brawn 2\n\n{text}", "genesys")
    assert (sheet.wound_threshold, sheet.melee_defence, sheet.ranged_defence) == (15, 1, 2)
    assert not sheet.skills


def test_dice_before_reaction_and_a_metatype_in_the_name():
    sheet = sheet_of("Tusk (Troll)\nBody 9\nInitiative: 2d6+5", "sr2")
    assert (sheet.reaction, sheet.initiative_dice, sheet.metatype) == (5, 2, "troll")


@pytest.mark.parametrize("ap", ["-2", "(2)", "2-"])
def test_a_lists_columns_of_accessories_and_ticks(ap):
    text = (
        f"Name,Class,DV,AP,Mode,Accessories,Laser,Cost\nZip,Light Pistol,5P,{ap},SA,smartgun,yes,9"
    )
    assert listed(text, "sr4") == [
        "weapon Zip (5P, AP -2, SA, light pistol, ammo 10, smartgun, laser)"
    ]


def test_a_lists_columns_of_ranges():
    text = "Name,Damage,Mode,Short,Medium,Long,Extreme\nZip,6L,SA,0-4,5-9,10-20,21-35"
    assert "ranges 4/9/20/35" in listed(text, "sr2")[0]


def adversary(**more):
    rated = {"brawn": 3, "cunning": 2}
    data = {"name": "Toll", "type": "rival", "characteristics": rated, **more}
    return read(json.dumps([data]), "genesys")[0]


def test_an_adversarys_lists_may_be_words():
    sheet = adversary(skills="Melee 2, Cool 1", talents="Adversary 2, Grit", weapons="Awl, Rasp")
    assert (sheet["skills"], sheet["adversary"]) == ({"melee": 2, "cool": 1}, 2)
    assert sheet["awaited"] == ["Awl", "Rasp"]


def test_no_ranks_are_not_one_rank():
    assert not adversary(skills=[{"name": "Cool", "ranks": 0}])["skills"]


def test_a_weapon_may_be_described_or_say_crit():
    sheet = adversary(
        weapons=[
            {"name": "Claws", "description": "Brawl; Damage 5; Critical 3; Range [Engaged]"},
            {"name": "Sling", "skill": "Ranged", "damage": 4, "crit": 5, "range": "Short"},
        ]
    )
    assert [(w["name"], w["critical"]) for w in sheet["weapons"]] == [("Claws", 3), ("Sling", 5)]


def test_a_rating_that_is_no_number_is_named():
    sheet = adversary(characteristics={"brawn": None, "cunning": 2}, derived={"soak": "4 or 6"})
    assert '"4 or 6"' in told(sheet)
