"""Notes as people keep them: Markdown, wiki pages, HTML and spreadsheets."""

import pytest

from bot.sheet import facts
from engine import sheets
from engine.core.errors import RuleError

SHAMAN = """---
tags: [pc]
---
# Alder - Character Sheet

## Basic Information
- **Metatype**: Dwarf
- **Age**: 34
- **Height**: 1.2 m

## Attributes
| Attribute | Base | Augmented |
|---|---|---|
| Body | 4 | 6 |
| Quickness | 3 | |
| Willpower | 7 | |

- **Magic**: 5
- **Initiative**: 3 + 2D6

### Dice Pools
- Combat: 8
- Magic: 7
- Karma Pool: 3

## Karma
- **Total Karma Earned**: 155
- **Karma**: 12
- **Nuyen**: 14,500

## Skills
| Skill | Attribute | Rating | Pool |
|---|---|---|---|
| Sorcery | Willpower | 7 | 14 |

- **Firearms**: 3

### Knowledge Skills
- Salish 3

## Spells
| Spell | Force | Drain |
|---|---|---|
| Mana Bolt | 6 | (F/2)S |
| Blur | 3 | [(F/2)+1]L |

## Cyberware
- **Cybereyes**: low-light, flare compensation
- Muscle Replacement 2

## Weapons
| Name | Type | Damage | Mode | Ammo | Conceal |
|---|---|---|---|---|---|
| Bark | Heavy Pistol | 9M | SA | 16(c) | 5 |

## Armor
- Lined Coat (4/2)

## Vehicles
### Scorpion
Handling 4, Body 3, Armor 0

## Background
He grew up an elf among trolls, with a knife, and was converted from SR3.
"""
DOCKS = """# At the docks

## Thug [Minion]
| Brawn | Agility | Intellect |
|:-:|:-:|:-:|
| 3 | 2 | 1 |

| Soak | Wound Threshold | M/R Defense |
|:-:|:-:|:-:|
| 4 | 5 | 0/1 |

**Skills (group only):** Brawl, Ranged (Light)
**Talents:** None
## Vex (Nemesis)
Brawn 2, Willpower 4
**Skills:** Lightsaber (Willpower) 3 YYYG, Cool 2 (🟡🟡🟢)
**Talents:** Adversary 2, Parry 3 (when hit in melee, suffer 3 strain to take 5 damage less)
**Abilities:**
- **Terrifying:** Whoever sees him makes a fear check, at Hard difficulty.

**Equipment:** Saber (Lightsaber; Damage 8; Critical 2; Range [Engaged]), robes (+1 soak)
**Weapons:** Arc pistol
"""
WIKI = """== Latch ==
'''Metatype:''' [[Elf]]
{| class="wikitable"
! B !! A !! R !! S !! I
|-
| 5 || 5 (7) || 4 (6) || 3 || 4
|}
*Initiative (Matrix): 8(11) (7)
*Initiative Passes (Astral): 2 (3)
*Armor (B/I): 6/4 (8/6)
*Pistols (Semi-Automatics) 5 (+2)
"""


def read(text, game=None):
    return [facts(each) for each in sheets.read(text.encode(), game)]


def test_a_players_whole_sheet():
    [found] = sheets.read(SHAMAN.encode())
    sheet = found.fighter.sheet
    assert (found.fighter.name, sheet.metatype, sheet.magic) == ("Alder", "dwarf", 5)
    assert (sheet.body, sheet.quickness, sheet.willpower, sheet.initiative_dice) == (6, 3, 7, 2)
    assert (sheet.combat_pool, sheet.stated_magic_pool, sheet.stated_karma) == (8, 7, 3)
    assert sheet.skills == {"sorcery": 7, "firearms": 3}
    assert [(s.name, s.force, s.drain[0]) for s in sheet.spells] == [
        ("Mana Bolt", 6, 0),
        ("Blur", 3, 1),
    ]
    assert [(w.name, str(w.damage), w.ammo) for w in sheet.weapons] == [("Bark", "9M", 16)]
    assert (sheet.armor.ballistic, sheet.vision) == (4, ("cybernetic low-light",))
    assert {"Cybereyes", "Scorpion"} <= set(sheet.notes)
    assert "Muscle Replacement 2" in [trait.name for trait in sheet.traits]


def test_what_has_no_bearing_on_a_fight_is_one_line():
    [warning] = read(SHAMAN)[0]["warnings"]
    assert all(name in warning for name in ("age", "height", "nuyen", "background", "karma earned"))


def test_several_opponents_under_headings():
    thug, vex = read(DOCKS)
    assert (thug["name"], thug["type"], thug["soak"], thug["defence"]) == (
        "Thug",
        "minion",
        4,
        [0, 1],
    )
    assert (set(thug["skills"]), thug["notes"]) == ({"brawl", "ranged light"}, [])
    assert (vex["name"], vex["type"], vex["adversary"], vex["soak"]) == ("Vex", "nemesis", 2, 3)
    assert vex["skills"] == {"lightsaber": 3, "cool": 2}
    assert [(w["name"], w["skill"]) for w in vex["weapons"]] == [("Saber", "lightsaber")]
    assert (vex["notes"], vex["awaited"]) == (["Terrifying"], ["Arc pistol"])
    assert any(trait.startswith("Parry 3") for trait in vex["traits"])


def test_a_wiki_page():
    [sheet] = read(WIKI)
    assert (sheet["name"], sheet["attributes"]["agility"]) == ("Latch", 7)
    assert (sheet["initiative"], sheet["passes"], sheet["armor"]) == (11, 2, [8, 6])
    assert sheet["skills"] == {"pistols": 5}
    assert "pistols (semi-automatics) +2" in sheet["traits"]


def test_a_web_page():
    [sheet] = read(
        "<!DOCTYPE html><html><style>p {top: 0}</style><h1>Moth</h1><table>\n"
        "<tr><th>Body</th><th>Agility</th></tr>\n<tr><td>5</td><td>4</td></tr></table>"
        "<p><b>Skills:</b> Pistols 4, Dodge&nbsp;2<br>Armor: 6/4</p>"
    )
    assert (sheet["name"], sheet["attributes"]["body"], sheet["armor"]) == ("Moth", 5, [6, 4])
    assert (sheet["skills"], sheet["warnings"]) == ({"pistols": 4, "dodge": 2}, ())


@pytest.mark.parametrize(
    "text",
    [
        'Name,Body,Quickness,Armor,Weapons\nAl,4,5,5/3,Uzi III\nBo,6,2,2/1,"Uzi III, Knife"\n',
        "Mooks;;\n\nNAME;BOD;QUI;Armor;Weapons\nAl;4,0;5;5/3;Uzi III\n;;;;\n"
        "Bo;6;2;2/1;Uzi III, Knife",
        "Name\tBody\tQuickness\tArmor\tWeapon 1\tWeapon 2\nAl\t4\t5\t5/3\tUzi III\t\n"
        "Bo\t6\t2\t2/1\tUzi III\tKnife",
        "|Name|Body|Quickness|Armor|Weapons|\n|-|-|-|-|-|\n|Al|4|5|5/3|Uzi III|\n"
        "|Bo|6|2|2/1|Uzi III, Knife|",
        "| |Al|Bo|\n|-|-|-|\n|Body|4|6|\n|Quickness|5|2|\n|Armor|5/3|2/1|\n"
        "|Weapons|Uzi III|Uzi III, Knife|",
    ],
)
def test_a_table_with_an_npc_to_a_row_or_a_column(text):
    found = [
        (c["name"], c["attributes"]["body"], c["armor"], len(c["weapons"])) for c in read(text)
    ]
    assert found == [("Al", 4, [5, 3], 1), ("Bo", 6, [2, 1], 2)]


def test_a_row_with_too_many_cells_is_named_and_not_guessed_at():
    [al] = read("Name,Skills,Body,Quickness\nAl,Firearms 3,4,5\nBo,Firearms 2, Stealth 3,6,2")
    assert any("Line 3" in warning and "Bo" in warning for warning in al["warnings"])


@pytest.mark.parametrize(
    "line",
    [
        "Body count 4500",
        "Quickness 900",
        "Armor 7",
        "Zip (6X, SS)",
        "Cop, Guard",
        "(never closed",
        "[15 (clip), laser sight]",
        "<div class='a'>",
        "x" * 900,
    ],
)
def test_no_line_refuses_the_sheet(line):
    [sheet] = read(f"Body 5, Strength 6\n\n{line}\n\nFirearms 5", "sr2")
    assert (sheet["attributes"]["body"], sheet["skills"]["firearms"]) == (5, 5)


def test_a_rating_that_is_given_twice_keeps_the_first_and_says_so():
    [sheet] = read("Body 5, Strength 6\nStrength 2", "sr2")
    assert (sheet["attributes"]["strength"], "given before" in sheet["warnings"][0]) == (6, True)


@pytest.mark.parametrize("written", ["4(6)+2D6", "4+1D6 (6+2D6)", "6+1D6 (2D6)"])
def test_an_augmented_initiative(written):
    [sheet] = read(f"B5(6) Q4 S5, Init {written}", "sr2")
    assert (sheet["attributes"]["body"], sheet["initiative"], sheet["initiative_dice"]) == (6, 6, 2)


def test_notes_without_a_rating_are_refused():
    with pytest.raises(RuleError, match="no character"):
        read("# Moth\nHeight: 180\nTalents: Grit", "genesys")
