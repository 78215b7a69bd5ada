"""Stat blocks as people post them."""

import pytest

from bot.sheet import facts
from engine import sheets
from engine.core.errors import RuleError


def read(text, game=None):
    return [facts(each) for each in sheets.read(text.encode(), game)]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_two_blocks_are_two_characters(gap):
    both = read(f"Guard{gap}Body 3, Quickness 3\n\nCaptain{gap}Body 6, Quickness 5")
    assert [(c["name"], c["attributes"]["body"]) for c in both] == [("Guard", 3), ("Captain", 6)]


def test_blocks_that_run_together_are_refused():
    with pytest.raises(RuleError, match="more than once"):
        read("Guard\nBody 3, Quickness 3\nCaptain\nBody 6, Quickness 5")


@pytest.mark.parametrize(
    ("game", "text", "skill"),
    [
        ("sr4", "Pistols 4 (9)", "pistols"),
        ("sr4", "Pistols (Revolvers) 4 (6)", "pistols"),
        ("sr2", "Firearms (Pistols) 4 (6)", "firearms"),
        ("sr2", "Firearms 4 (Pistols 6)", "firearms"),
    ],
)
def test_brackets_raise_an_attribute_but_never_a_skill(game, text, skill):
    [sheet] = read(f"Body 4 (5), Strength 4 [6], {text}", game)
    assert (sheet["attributes"]["body"], sheet["attributes"]["strength"]) == (5, 6)
    assert sheet["skills"] == {skill: 4}
    told = " ".join((*sheet["warnings"], *sheet["assumed"]))
    assert text in told or sheet["traits"] == ["pistols (revolvers) +2"]


@pytest.mark.parametrize(
    ("game", "posted", "plain"),
    [
        (
            "sr4",
            "Body 4, 2 IP, Ares Predator IV (6P, -2 AP)",
            "Body 4, passes 2, Ares Predator IV (6P, AP -2)",
        ),
        (
            "sr2",
            "B Q S E Armor\n4 5 6 2 5/3",
            "body 4, quickness 5, strength 6, essence 2, armor 5/3",
        ),
        ("sr2", "```\n\x1b[32mBody 4\x1b[0m\n```", "body 4"),
        (
            "genesys",
            "Brawn 3, W. Threshold 18, M/R Defense 0 | 1",
            "brawn 3, wounds 18, defence 0/1",
        ),
        (
            "genesys",
            "Brawn 3 Agility 4 Soak 5 Talents: Adversary 2 (upgrade)",
            "brawn 3, agility 4, soak 5, adversary 2",
        ),
        ("mutant", "MST 13, Actions/round 4, Avoid/Parry 7", "mst 13, actions 4, avoid 7, parry 7"),
        (
            "mutant",
            "MST 13\nBody points: Head 4, Chest 8\nArmor: Head 3",
            "mst 13, bp head 4, bp chest 8, av head 3",
        ),
    ],
)
def test_common_notations(game, posted, plain):
    [one], [other] = (sheets.read(text.encode(), game) for text in (posted, plain))
    assert (one.fighter.sheet, one.warnings) == (other.fighter.sheet, ())


def test_a_block_whose_lines_discord_has_joined_keeps_its_title():
    [sheet] = read("Old Latch Body 4 Agility 5 Skills: Pistols 4", "sr4")
    assert (sheet["name"], sheet["attributes"]["body"]) == ("Old Latch", 4)
    assert (sheet["skills"], sheet["warnings"]) == ({"pistols": 4}, ())
