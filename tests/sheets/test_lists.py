"""Lists of gear, as a compendium reads them."""

import json

import pytest

from engine import sheets
from engine.core.errors import RuleError
from engine.sheets.lists import write_list
from tests.sheets.samples import content, needs_samples

REAL = [
    "refuse/weapon-list.json",
    *(f"compendium/chummer-{name}.xml" for name in ("weapons", "armor", "spells")),
    "compendium/genesysref-pack.json",
]


def texts(text, game=None):
    return [entry.text for entry in sheets.read_list(text.encode(), game).entries]


@pytest.mark.parametrize(
    ("game", "table", "entries"),
    [
        (
            "sr4",
            "Name,Class,DV,AP,Mode,Ammo,Cost\nBolt,Heavy Pistol,6P,-2,SA/BF,20(c),900",
            ["weapon Bolt (6P, AP -2, SA/BF, heavy pistol, ammo 20)"],
        ),
        (
            "sr2",
            "Gear;;\nname;damage;type;ballistic;impact\nPike;(Str+2)M;melee;;\nDuster;;;5,0;3",
            ["weapon Pike ((Str+2)M, melee)", "armor Duster (5/3)"],
        ),
        (
            "genesys",
            "| Name | Skill | Dam | Crit | Range | Special |\n|-|-|-|-|-|-|\n"
            "| Pike | Melee (Heavy) | +3 | 4 | Engaged | Pierce 1, Knockdown |",
            ["weapon Pike (melee heavy, damage +3, crit 4, engaged, pierce 1, knockdown)"],
        ),
        (
            "mutant",
            "kind,name,details\nmodifier,fog,-3\narmor,Coat,chest 2\ntrait,Quick,actions +1",
            ["modifier fog -3", "armor Coat (chest 2)", "trait Quick (actions +1)"],
        ),
    ],
)
def test_tables(game, table, entries):
    assert texts(table, game) == entries


def test_a_row_that_cannot_be_read_is_named_and_the_others_count():
    table = "name,damage\nBolt,6P\nDud,soon\n,7P\nOdd,5P,more\nBolt,7P"
    found = sheets.read_list(table.encode(), "sr4")
    assert [entry.row["dv"] for entry in found.entries] == [7]
    told = " ".join(found.warnings)
    assert all(words in told for words in ("Dud", "Line 4", "Line 5", "twice"))


def test_a_plus_that_a_spreadsheet_may_have_dropped_is_pointed_out():
    found = sheets.read_list(b"name,skill,damage\nPike,Melee,3", "genesys")
    assert "Brawn+3" in found.warnings[0]


def test_a_book_of_genesysref():
    pike = {"name": "Pike", "type": "weapon", "skill": {"name": "Melee"}, "damage": "+2"}
    book = {
        "gear": [
            pike | {"critical": 3, "range": "engaged", "special": [{"name": "Pierce", "value": 2}]},
            {"name": "Mail", "type": "armor", "defense": 1, "soak": "+2"},
            {"name": "Rope", "type": "gear"},
        ],
        "talent": [{"name": "Grit"}],
    }
    assert texts(json.dumps(book)) == [
        "weapon Pike (melee, damage +2, crit 3, engaged, pierce 2)",
        "armor Mail (defence 1, soak 2)",
        "trait Grit",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "no list of gear"),
        ("<character><name>A</name></character>", "/character import"),
        ('[{"name": "A", "characteristics": {"brawn": 2}}]', "/character import"),
        ("name,body,agility,armor\nA,3,3,6/4", "/character import"),
        ("Firefight character, format 1\nsystem: sr4\nweapon AK-97", "/character import"),
        ("Firefight compendium, format 2\nsystem: sr4\narmor A (1/1)", "newer"),
        ("weapon Nothing", "needs its damage"),
        ('[{"name": "A", "skill": "Melee", "damage": 3}]', "for Genesys"),
        ("armor A (1/1)\n" * 10_001, "holds 10000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        texts(text, "sr4")


@needs_samples
@pytest.mark.parametrize("name", REAL)
def test_a_real_list_survives_our_own_export(name):
    entries = sheets.read_list(content(name)).entries
    assert sheets.read_list("\n".join(write_list(entries)).encode()).entries == entries


@needs_samples
def test_every_weapon_of_chummers_table_is_read_or_named():
    found = sheets.read_list(content(REAL[1]))
    rows = {entry.name: entry.row for entry in found.entries}
    skipped = [warning for warning in found.warnings if "is skipped" in warning]
    twice = [warning for warning in found.warnings if "twice" in warning]
    assert 776 - 2 <= len(rows) + len(skipped) + len(twice) <= 776, "a few may be exact repeats"
    alpha = rows["Ares Alpha"]
    assert (alpha["dv"], alpha["ammo"], alpha["compensation"], alpha["smartgun"]) == (
        6,
        42,
        2,
        True,
    )
