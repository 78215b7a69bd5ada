import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import RuleError
from engine.systems.genesys import weapon_text
from engine.systems.genesys.sheet_text import STOCK, read


def test_a_whole_sheet():
    reading = read(
        "brawn 2, agility 3, willpower 2, presence 2, ranged light 2, cool 1, soak 3, wounds 12, "
        "strain 11, defence 0/1, weapon Heavy pistol"
    )
    sheet = reading.sheet
    assert (sheet.soak, sheet.wound_threshold, sheet.strain_threshold) == (3, 12, 11)
    assert (sheet.defence(melee=True), sheet.defence(melee=False)) == (0, 1)
    assert sheet.skills == {"ranged light": 2, "cool": 1}
    assert (reading.warnings, reading.assumed) == ((), ("Intellect and Cunning 2",))


def test_what_is_left_out_follows_from_the_characteristics():
    sheet = read("brawn 4, willpower 3, armor Plate").sheet
    assert (sheet.soak, sheet.wound_threshold, sheet.strain_threshold) == (6, 14, 13)
    assert (sheet.characteristic("agility"), sheet.defence(melee=False)) == (2, 1)


def test_a_stat_block_as_books_print_it():
    reading = read(
        "Rival\nBrawn 3 Agility 4\nSoak: 4; Wound Threshold: 13\nM/R Defense: 1 / 0\n"
        "Skills: Cool 2, Ranged (Light) 2, Knowledge (Lore) 1\nTalents: Adversary 1\n"
        "Equipment: Sabre (Melee; Damage +2; Critical 2; Range [Engaged]; Defensive 1)"
    )
    sheet = reading.sheet
    assert reading.warnings == ()
    assert (sheet.kind, sheet.adversary, sheet.defence(melee=True)) == ("rival", 1, 1)
    assert sheet.skills == {"cool": 2, "ranged light": 2, "knowledge lore": 1}
    [sabre] = sheet.weapons
    assert (sabre.damage, sabre.adds_brawn, sabre.crit, sabre.rating("defensive")) == (
        2,
        True,
        2,
        1,
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("brawn 3, agilty 3", "Did you mean agility"),
        ("brawn 3, weapon Phaser", "no stock weapon"),
        ("weapon Gun (7, sparkly)", "sparkly"),
        ("rival, strain 12", "not used"),
        ("brawn 3, cool", "had no rank"),
    ],
)
def test_what_is_not_understood_is_named(text, words):
    assert words in " ".join(read(text).warnings)


@pytest.mark.parametrize(
    "text", ["brawn 0", "armor 2", "weapon Gun (7, pierce)", "hello", "soak +1"]
)
def test_what_cannot_be_right_is_refused(text):
    with pytest.raises(RuleError):
        read(text)


@pytest.mark.parametrize(
    ("name", "skill", "damage", "crit", "band", "qualities"),
    [
        ("Knife", "melee", 1, 3, "engaged", {}),
        ("Greataxe", "melee heavy", 4, 3, "engaged", {"cumbersome": 3, "pierce": 2, "vicious": 1}),
        ("Revolver", "ranged", 6, 4, "medium", {"accurate": 1}),
        ("Shotgun", "ranged heavy", 8, 3, "short", {"blast": 4, "knockdown": 1, "vicious": 2}),
    ],
)
def test_stock_weapons(name, skill, damage, crit, band, qualities):
    w = weapon_text.WEAPONS.find(name)
    assert (w.skill, w.damage, w.crit, w.range, w.qualities) == (
        skill,
        damage,
        crit,
        band,
        qualities,
    )


def test_the_stock_is_understood_and_holds_eight_opponents_of_all_kinds():
    readings = [read(stock.stats) for stock in STOCK]
    assert [reading.warnings for reading in readings if reading.warnings] == []
    kinds = [reading.sheet.kind for reading in readings if reading.sheet.kind]
    assert (len(kinds) >= 8, set(kinds)) == (True, {"minion", "rival", "nemesis"})
    for weapon in (weapon for reading in readings for weapon in reading.sheet.weapons):
        assert weapon_text.read(weapon_text.write(weapon)).weapon == weapon


PIECES = st.sampled_from(
    [*"(),;/+-:[] 0123", "weapon ", "armor ", "crit ", "melee", "brawn ", "def"]
)


@given(st.text(max_size=60) | st.lists(PIECES, max_size=20).map("".join))
def test_any_text_gives_a_sheet_or_a_refusal(text):
    try:
        assert read(text).sheet.wound_threshold > 0
    except RuleError as refusal:
        assert str(refusal)  # noqa: PT017
