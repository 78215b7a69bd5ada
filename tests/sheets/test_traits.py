"""Traits count once, however a sheet is edited."""

import pytest

from engine.core.errors import RuleError
from engine.systems import game_of


def edited(system, first, *changes):
    game = game_of(system)
    fighter = game.fighter_type(id=1, name="X", sheet=game.read_sheet(first).sheet)
    for text in changes:
        fighter = fighter.with_sheet(game.read_sheet(text, fighter).sheet)
    return fighter.sheet


@pytest.mark.parametrize(
    ("first", "change", "threshold"),
    [
        ("wounds 14, Toughened 1", "Toughened 1", 14),
        ("wounds 14, Toughened 1", "Toughened 2", 16),
        ("wounds 14, Toughened 1", "no Toughened", 12),
        ("wounds 14, Toughened 1", "Toughened 2, wounds 17", 17),
        ("wounds 14, Toughened 1", "agility 3", 14),
        ("brawn 2, Toughened 1", "wounds 15", 15),
        ("brawn 2, Toughened 1", "Toughened 2", 16),
    ],
)
def test_a_total_holds_its_traits_once(first, change, threshold):
    assert edited("genesys", first, change).wound_threshold == threshold


def test_an_upgraded_implant_replaces_the_old_one_in_the_totals():
    sheet = edited("sr4", "reaction 4 (5), passes 2, Wired Reflexes 1", "Wired Reflexes 2")
    assert "Rea 6" in str(
        game_of("sr4").sheet_lines(game_of("sr4").fighter_type(id=1, name="X", sheet=sheet))
    )
    assert sheet.passes == 3


@pytest.mark.parametrize(
    ("system", "crash"),
    [("sr2", "3 strain"), ("sr4", "3 strain"), ("mutant", "3 stun"), ("genesys", "0")],
)
def test_a_crash_that_could_not_be_dealt_is_refused(system, crash):
    with pytest.raises(RuleError):
        edited(system, f"drug Buzz (damage +1, crash {crash})")
