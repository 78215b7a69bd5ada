"""Long, repetitive input gives the right sheet or a refusal. benchmarks/reading.py times it."""

import json

import pytest

from engine import sheets
from engine.core.errors import RuleError
from engine.core.names import words_in_reach
from engine.core.text import clean
from engine.kit.ranges import read_band

EXPORT = "Firefight character, format 1\nsystem: sr2\n"


def adversary(**more):
    return {"name": "Thug", "type": "rival", "characteristics": {"brawn": 2}, **more}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("body 5" + "\n" * 1_000_000 + "quickness 4", "too long"),
        ("body 5\n" + "~\n" * 14_000, "too many lines"),
        ("body 5\n\n" * 2001, "the most is 2000"),
        (EXPORT * 2001, "the most is 2000"),
        (EXPORT + "body 5," * 300_000, "too much for one import"),
        (f'<character xmlns="{"a" * 1000}"/>', "namespace"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals(text, cause):
    with pytest.raises(RuleError, match=cause):
        sheets.read(text.encode(), "sr2")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("body 5\n" + "word " * 5600, "prose"),
        (EXPORT + "body 5\n" + "weapon Uzi III\n" * 400, "at most 20 weapons"),
        (EXPORT + "body 5\n" * 501, "at most 500 entries"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_too_much_is_named_and_the_rest_is_read(text, told):
    [found] = sheets.read(text.encode(), "sr2")
    assert found.fighter.sheet.body == 5
    assert any(told in warning for warning in found.warnings)


def test_blank_lines_in_an_export_change_nothing():
    spaced = EXPORT + "\n" * 40_000 + "body 5"
    assert sheets.read(spaced.encode()) == sheets.read(f"{EXPORT}body 5".encode())


def test_every_sheet_of_a_list_loses_only_its_unreadable_entry():
    found = sheets.read(json.dumps([adversary(skills={"brawl": 999, "cool": 1})] * 12).encode())
    assert len(found) == 12
    assert all('"brawl 999" is skipped' in " ".join(each.warnings) for each in found)


def test_the_sheets_of_a_list_are_trimmed_to_the_limits():
    armed = adversary(weapons=[{"name": "Club", "damage": 3, "skill": "melee"}] * 21)
    found = sheets.read(json.dumps([armed] * 11).encode())
    assert [len(each.fighter.sheet.weapons) for each in found] == [20] * 11
    assert all("is skipped: A sheet holds at most 20" in each.warnings[-1] for each in found)


def test_a_pile_of_accents_is_cut_short_and_other_runs_stay():
    assert clean("x" + "\u0316" * 1000) == "x" + "\u0316" * 30
    assert clean("🟨" * 50 + "剃" * 50) == "🟨" * 50 + "剃" * 50


def test_the_longest_name_is_within_reach():
    assert words_in_reach(["Guard", "2", "perception"]) == 3
    assert words_in_reach(["a"] * 2000) == 80


def test_a_long_fraction_of_a_metre():
    assert read_band("10." + "0" * 3000 + "1", {"short": 10, "long": 20}) == "long"
